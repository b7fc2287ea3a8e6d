"""Incidents that no check finds: `step()` raises, or the program does outside it, as a learner with NaNs does."""

import sys
import threading
import traceback

import numpy as np

from isaaclab_capture.checks.numbers.ranges import Ranges
from isaaclab_capture.data.arrays import to_host
from isaaclab_capture.data.describe import describe_vector
from isaaclab_capture.data.fields import Role
from isaaclab_capture.data.finding import Finding
from isaaclab_capture.data.ignored import CRASH, EXCEPTION
from isaaclab_capture.data.peaks import peaks_of
from isaaclab_capture.monitor.growth import find_growth
from isaaclab_capture.monitor.incidents import RECORDED_ENVS, Incidents
from isaaclab_capture.monitor.wording import observation_with_sky
from isaaclab_capture.rollout.pipeline import Rollout

# On its way through a `finally`, any other exception may be one that the program expects, as for a pruned trial.
_FAILURES = (ArithmeticError, AssertionError, RuntimeError, ValueError)
_SESSION = "isaaclab_capture.session"
_LONGEST_QUOTED_ERROR = 300  # characters; the traceback has the rest
_LATEST_ROWS = 2  # the action that was given last, and what it was chosen from
_SEEN_BY_A_LEARNER = (Role.ACTION, Role.OBSERVATION, Role.REWARD)
_RECENT_STEPS = 2000  # an older incident has been trained past, and says less than what is growing now

STEP_CALL = describe_vector("step", Role.OTHER, (), "bool")
PROGRAM = describe_vector("program", Role.OTHER, (), "bool")
"""What an exception is filed under, and what a crash is."""


def ending_exception() -> Exception | None:
    """The one from outside `step()` that the env is being closed on, if any. Ctrl-C and `exit()` are none."""
    is_exiting = not threading.main_thread().is_alive() and not hasattr(sys, "ps1")
    error = getattr(sys, "last_value", None) if is_exiting else sys.exc_info()[1]
    if not isinstance(error, Exception if is_exiting else _FAILURES):
        return None
    cause: BaseException | None = error
    while cause is not None:
        if not isinstance(cause, Exception) or _came_from_step(cause):
            return None
        cause = cause.__context__
    assert isinstance(error, Exception)
    return error


def _came_from_step(error: Exception) -> bool:
    """Then it has an incident of its own."""
    return any(frame.f_globals.get("__name__") == _SESSION for frame, _ in traceback.walk_tb(error.__traceback__))


def origin_of(error: Exception) -> object:
    """The same for an exception that the same line raises again, as in a program that catches it and goes on."""
    *_, (frame, line) = traceback.walk_tb(error.__traceback__)
    return type(error), frame.f_code.co_filename, line


def _quoted(error: Exception) -> str:
    return str(error)[:_LONGEST_QUOTED_ERROR].rstrip(".")


def _most_extreme_envs(rollout: Rollout, count: int) -> list[int]:
    """Up to `count` envs, in order of their ids: those furthest from the rest in the last rows of any field."""
    scores = np.zeros(rollout.target.num_envs)
    latest = [row.number for row in rollout.recent_rows()[-_LATEST_ROWS:]]
    for column in rollout.recent.columns.values() if count < len(scores) else ():
        for row in column.present(latest) if column.spec.role in _SEEN_BY_A_LEARNER else ():
            values = column.take([row])[0]
            peaks = to_host(values if column.form.shape != column.spec.shape else peaks_of(column.spec, values))
            peaks = np.nan_to_num(peaks, nan=np.inf, posinf=np.inf)
            with np.errstate(all="ignore"):
                scores = np.fmax(scores, peaks / (np.median(peaks) or 1))
    return sorted(np.argsort(-scores, kind="stable")[:count].tolist())


def report_exception(error: Exception, rollout: Rollout, incidents: Incidents) -> None:
    step, all_envs = rollout.global_step + 1, list(range(rollout.target.num_envs))
    what = f"raised {type(error).__name__}"
    sentence = f"step() {what} at step {step}: {_quoted(error)}."
    recorded = _most_extreme_envs(rollout, rollout.envs_in_one_clip())
    if len(recorded) < len(all_envs):
        sentence += f" (For lack of memory, the recording has the {len(recorded)} envs with the wildest numbers.)"
    incidents.add_recorded(Finding(EXCEPTION, STEP_CALL, all_envs, step, what), sentence, recorded, step)


def _without_a_culprit(rollout: Rollout, incidents: Incidents, *, is_all_checked: bool) -> str:
    if incidents.count:
        return "Nothing was found in the env's numbers, but see the incidents before this one."
    if sky := observation_with_sky(rollout.recent):
        return f"Nothing was found in the env's numbers, but the policy may take NaN or inf from the sky in {sky}."
    if not is_all_checked:
        return "Nothing was found in the env's data, but not all of it was checked."
    return "The env's actions, observations and rewards were finite and ordinary, so look at the learner."


def report_crash(
    error: Exception, rollout: Rollout, incidents: Incidents, ranges: Ranges, *, is_all_checked: bool
) -> None:
    """Its message gives the evidence, and its recording the envs that show it best."""
    step, earlier = rollout.global_step, incidents.about_numbers
    blamed = find_growth(rollout, ranges)
    if earlier is not None and (blamed is None or step - earlier.finding.end_step <= _RECENT_STEPS):
        blamed = earlier.finding
        evidence = f"The env's data had gone wrong before: {earlier.message}"
    elif blamed is not None:
        evidence = blamed.message
    else:
        evidence = _without_a_culprit(rollout, incidents, is_all_checked=is_all_checked)
    what = f"raised {type(error).__name__}"
    sentence = f"The program {what} outside step(), after step {step}: {_quoted(error)}. {evidence}"
    culprit = blamed.envs[:1] if blamed else []
    others = [env for env in _most_extreme_envs(rollout, RECORDED_ENVS) if env not in culprit]
    envs = [*culprit, *others][:RECORDED_ENVS]
    is_in_ring = blamed is not None and blamed.step >= rollout.recent_rows()[0].global_step
    marked_step = blamed.step if blamed and is_in_ring else step
    incidents.add_recorded(Finding(CRASH, PROGRAM, envs, step, what), sentence, envs, marked_step, blamed)
