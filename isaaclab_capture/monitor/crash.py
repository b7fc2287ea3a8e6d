"""Incidents that no check finds: `step()` raises, or the program does outside it, as a learner with NaNs does."""

import sys
import threading
import traceback

from isaaclab_capture.checks.numbers.ranges import Ranges
from isaaclab_capture.data.describe import describe_vector
from isaaclab_capture.data.fields import Role
from isaaclab_capture.data.finding import Finding
from isaaclab_capture.data.ignored import CRASH, EXCEPTION
from isaaclab_capture.monitor.flight_recorder import FlightRecorder
from isaaclab_capture.monitor.growth import find_growth
from isaaclab_capture.monitor.incidents import Incidents
from isaaclab_capture.monitor.recording import RECORDED_ENVS, most_extreme_envs

# On its way through a `finally`, any other exception may be one that the program expects, as for a pruned trial.
_FAILURES = (ArithmeticError, AssertionError, RuntimeError, ValueError)
_SESSION = "isaaclab_capture.session"
_LONGEST_QUOTED_ERROR = 300  # characters; the traceback has the rest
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


def report_exception(error: Exception, recorder: FlightRecorder, incidents: Incidents) -> None:
    step, all_envs = recorder.global_step, list(range(recorder.ring.num_envs))
    what = f"raised {type(error).__name__}"
    sentence = f"step() {what} at step {step}: {_quoted(error)}."
    recorded = recorder.envs_that_fit()
    if len(recorded) < len(all_envs):
        sentence += f" (For lack of memory, the recording has the {len(recorded)} envs with the wildest numbers.)"
    incidents.add_recorded(Finding(EXCEPTION, STEP_CALL, all_envs, step, what), sentence, recorder.cut(recorded, step))


def _without_a_culprit(recorder: FlightRecorder, incidents: Incidents, *, is_all_checked: bool) -> str:
    if incidents.count:
        return "Nothing was found in the env's numbers, but see the incidents before this one."
    if sky := recorder.ring.observation_with_sky:
        return f"Nothing was found in the env's numbers, but the policy may take NaN or inf from the sky in {sky}."
    if not is_all_checked:
        return "Nothing was found in the env's data, but not all of it was checked."
    return "The env's actions, observations and rewards were finite and ordinary, so look at the learner."


def report_crash(
    error: Exception, recorder: FlightRecorder, incidents: Incidents, ranges: Ranges, *, is_all_checked: bool
) -> None:
    """Its message gives the evidence, and its recording the envs that show it best."""
    step, earlier = recorder.global_step, incidents.about_numbers
    blamed = find_growth(recorder.ring, ranges)
    if earlier is not None and (blamed is None or step - earlier.finding.end_step <= _RECENT_STEPS):
        blamed = earlier.finding
        evidence = f"The env's data had gone wrong before: {earlier.message}"
    elif blamed is not None:
        evidence = blamed.message
    else:
        evidence = _without_a_culprit(recorder, incidents, is_all_checked=is_all_checked)
    what = f"raised {type(error).__name__}"
    sentence = f"The program {what} outside step(), after step {step}: {_quoted(error)}. {evidence}"
    culprit = blamed.envs[:1] if blamed else []
    others = [env for env in most_extreme_envs(recorder.ring, RECORDED_ENVS) if env not in culprit]
    envs = [*culprit, *others][:RECORDED_ENVS]
    is_in_ring = blamed is not None and blamed.step >= recorder.ring.rows[0].global_step
    recording = recorder.cut(envs, blamed.step if blamed and is_in_ring else step)
    incidents.add_recorded(Finding(CRASH, PROGRAM, envs, step, what), sentence, recording, blamed)
