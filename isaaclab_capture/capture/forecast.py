"""Saying early that frames will outgrow their budget, and which schedule would not."""

import math

from isaaclab_capture.base.messages import inform
from isaaclab_capture.base.sizes import format_size

_USUAL_RUN_STEPS = 100_000  # where the run's length isn't known: about 4,000 iterations of 24 steps
_SETTLING_STEPS = 200  # before which the first files and folders distort the rate
_URGENT_SHARE = 0.2  # of the free half; once that is gone, a rough rate is better than a late one
_MARGIN = 1.25  # since pictures get busier as a policy learns to move


def _rounded_up(value: float) -> int:
    """To two digits."""
    unit: int = 10 ** max(len(str(math.ceil(value))) - 2, 0)
    return math.ceil(value / unit) * unit


class Forecast:
    """The writer's thread keeps it. No window is skipped until half of `limit` is used, so that is what must last."""

    def __init__(self, limit: float, window_length: int, global_step: int) -> None:
        self.planned_steps: int | None = None
        """How long this run will be, if the program knows. Any thread may set it."""
        self.saved_steps = 0
        self._half = limit / 2
        self._window_length = window_length
        self._first_step = global_step
        self._used_at_start: int | None = None
        self._has_spoken = False

    def window_starts(self, global_step: int, used: int) -> None:
        """`used` is what the folder takes before that window."""
        if self._used_at_start is None:
            self._used_at_start = used
        steps, spent = global_step - self._first_step, used - self._used_at_start
        room = self._half - self._used_at_start
        if self._has_spoken or min(steps, spent, room, self.saved_steps) <= 0:
            return
        if steps < _SETTLING_STEPS and spent < room * _URGENT_SHARE:
            return
        run_steps = self.planned_steps or max(_USUAL_RUN_STEPS, _rounded_up(2 * steps))
        lasting_steps = steps * room / spent
        if lasting_steps < run_steps:
            self._has_spoken = True
            inform(
                f"At {format_size(spent / steps)} a step, frames will have used half their disk budget by about step "
                f"{self._first_step + _rounded_up(lasting_steps):,}, and windows are then kept ever more rarely. "
                + self._advice(run_steps, room - spent, spent / self.saved_steps)
            )

    def _advice(self, run_steps: int, room: float, step_cost: float) -> str:
        run = f"this run's {run_steps:,} steps" if self.planned_steps else f"a run of {run_steps:,} steps"
        # Whole windows, since short episodes tend to grow. The first window of a run is free of any spacing.
        window_cost = step_cost * self._window_length * _MARGIN
        gaps = max(math.floor(room / window_cost) - 1, 1)
        return f"--capture_env_sensors_every {_rounded_up(run_steps / gaps)} would make it last {run}."
