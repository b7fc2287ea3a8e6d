"""From the wall clock to training steps."""

import math
from collections.abc import Sequence

import numpy as np

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.data.arrays import Floats

_LAST_UPDATE_SECONDS = 60  # after the last step, in which a trainer may still log and save


def steps_at(times: Floats, periods: Sequence[JsonObject], run: JsonObject | None) -> Floats:
    """The training step at each of (T,) wall times, or NaN for one outside the captured training.

    Args:
        periods: Lines of `periods.jsonl`. Between their times, the pace is taken to be even.
        run: The record of the latest process, from a summary.
    """
    timed = [period for period in periods if math.isfinite(period["time"])]
    known = [(period["time"], period["last_step"]) for period in timed]
    first_step = timed[0]["first_step"] - 1 if timed else max((period["last_step"] for period in periods), default=0)
    if run is not None:
        # No step was taken between two processes.
        known.append((run["opened"], max((step for time, step in known if time < run["opened"]), default=first_step)))
        if run["steps"] > max(step for _, step in known):
            known.append((max(run["updated"], max(known)[0]), run["steps"]))
    if len(known) < 2:
        return np.full(len(times), np.nan)
    clock, steps = np.array(sorted(known), float).T
    if first_step < steps[0] < steps[1]:  # an earlier process, whose start is not recorded
        start = clock[0] - (steps[0] - first_step) * (clock[1] - clock[0]) / (steps[1] - steps[0])
        clock, steps = np.r_[start, clock], np.r_[first_step, steps]
    placed = np.interp(times, clock, np.maximum.accumulate(steps), left=np.nan)
    return np.where(times <= clock[-1] + _LAST_UPDATE_SECONDS, placed, np.nan)
