"""Which steps are captured."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Schedule:
    """Windows of `length` steps, one every `interval` steps of an episode."""

    length: int
    interval: int

    def captures(self, step: int) -> bool:
        return step % self.interval < self.length

    def starts_window(self, step: int) -> bool:
        """Windows that would overlap are laid end to end, so that each still has `length` steps."""
        return step % max(self.interval, self.length) == 0
