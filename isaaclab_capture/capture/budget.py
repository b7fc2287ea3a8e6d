"""Spreading a disk budget over a run of unknown length."""

import math

# Of the free space. Planning for more would put a large window off for ever, and leave that space unused.
_LARGEST_PLANNED_SHARE = 0.25


class Budget:
    """Decides which windows are kept.

    The first half of the budget is spent freely. From the step t0 at which that is gone, the run may have used
    `limit * (1 - (t0/t)^(1/3) / 2)` by step t: what is left halves each time the run gets eight times longer.
    The last window takes what remains, and is cut short.
    """

    def __init__(self, limit: int) -> None:
        self.limit = limit or math.inf
        self.next_step: float = 0
        """No window that starts before this global step will be kept, so its sensors needn't be read."""
        self._half_step: float | None = None
        self._largest_window = 0

    def window_ended(self, cost: int, used: int, global_step: int) -> None:
        """Plan the next window. `cost` is the room that this one needed, and `used` all that is spent."""
        self._largest_window = max(self._largest_window, cost)
        left_now = 1 - used / self.limit
        left_after = left_now - min(self._largest_window / self.limit, left_now * _LARGEST_PLANNED_SHARE)
        if left_now <= 0:
            self.use_up()
        elif left_after < 0.5:
            if self._half_step is None:
                # A resumed run may be far past the half: it joins the curve where it stands.
                self._half_step = max(global_step, 1) * min(2 * left_now, 1) ** 3
            self.next_step = max(self.next_step, self._half_step / (2 * left_after) ** 3)

    def use_up(self) -> None:
        self.next_step = math.inf
