"""Which steps are captured."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Schedule:
    """Windows of `length` steps, one every `interval` steps of an episode, and `every` training steps apart."""

    length: int
    interval: int
    every: int = 0

    def captures(self, step: int) -> bool:
        return step % self.interval < self.length

    def starts_window(self, step: int) -> bool:
        """Windows that would overlap are laid end to end, so that each still has `length` steps."""
        return step % max(self.interval, self.length) == 0

    def is_too_soon(self, global_step: int, last_start: int | None) -> bool:
        """Whether a window that opens now is passed over. `last_start` is that of the last one that was saved."""
        return last_start is not None and global_step - last_start < self.every
