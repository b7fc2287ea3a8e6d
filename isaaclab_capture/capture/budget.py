"""Spreading a disk budget over a run of unknown length."""

import math

# Of the free space. Planning for more would put a large window off for ever, and leave that space unused.
_LARGEST_PLANNED_SHARE = 0.25
_LONGEST_GAP = 4 / 3  # times the steps so far, so that the last quarter of a run has a window
_LEAST_REACH = 32  # times the step at which half was used. A budget of few windows needs longer gaps to last so long


class Budget:
    """Decides which windows are kept.

    The first half of the budget is spent freely. From the step t0 at which that is gone, the run may have used
    `limit * (1 - (t0/t)^(1/3) / 2)` by step t: what is left halves each time the run gets eight times longer.
    Where that would leave a long gap, the windows that still fit are spaced by one factor instead.
    The last window takes what remains, and is cut short.
    """

    def __init__(self, limit: int) -> None:
        self.limit = limit or math.inf
        self.next_step: float = 0
        """No window that starts before this global step will be kept, so its sensors needn't be read."""
        self._half_step: float | None = None
        self._largest_window = 0
        self._gap = _LONGEST_GAP

    def window_ended(self, cost: int, used: int, global_step: int) -> None:
        """Plan the next window. `cost` is the room that this one needed, and `used` all that is spent."""
        self._largest_window = max(self._largest_window, cost)
        left_now = 1 - used / self.limit
        left_after = left_now - min(self._largest_window / self.limit, left_now * _LARGEST_PLANNED_SHARE)
        if left_now <= 0:
            self.use_up()
        elif left_after < 0.5:
            windows_left = (self.limit - used) // max(self._largest_window, 1)
            if self._half_step is None:
                self._gap = max(_LEAST_REACH ** (1 / max(windows_left, 1)), _LONGEST_GAP)
                # A resumed run may be far past the half: it joins the curve where it stands.
                self._half_step = max(global_step, 1) * min(2 * left_now, 1) ** 3
            on_the_curve = self._half_step / (2 * left_after) ** 3
            evenly_spaced = global_step * self._gap if windows_left and global_step else math.inf
            self.next_step = max(self.next_step, min(on_the_curve, evenly_spaced))

    def use_up(self) -> None:
        self.next_step = math.inf
