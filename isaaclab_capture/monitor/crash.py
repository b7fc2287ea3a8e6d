"""Incidents that no check finds: `step()` raises, or the program does outside it, as a learner with NaNs does."""

import re
import time
import traceback

import numpy as np

from isaaclab_capture.base.exit_cause import came_from_reset
from isaaclab_capture.checks.scales import Scales
from isaaclab_capture.data.arrays import index_of, to_host
from isaaclab_capture.data.describe import describe_vector
from isaaclab_capture.data.fields import Role
from isaaclab_capture.data.finding import Finding
from isaaclab_capture.data.ignored import CRASH, EXCEPTION
from isaaclab_capture.data.peaks import peaks_of
from isaaclab_capture.data.places import place_of
from isaaclab_capture.monitor.causes import is_traceable, observation_with_sky
from isaaclab_capture.monitor.incidents import RECORDED_ENVS, Incidents, TrackedFault
from isaaclab_capture.monitor.sheet import Recording
from isaaclab_capture.rollout.pipeline import Rollout

_LONGEST_QUOTED_ERROR = 300  # characters; the traceback has the rest
_LATEST_ROWS = 2  # the action that was given last, and what it was chosen from
_SEEN_BY_A_LEARNER = (Role.ACTION, Role.OBSERVATION, Role.REWARD_TERMS, Role.REWARD)
_RECENT_STEPS = 2000  # an older incident has been trained past, and says less than what is growing now
_GROWN_LATELY = 5  # times its scale; the largest of many ordinary values hardly doubles
_GROWN_SINCE_START = 50  # times; a policy that learns to run does make its numbers several times larger
_ERRORS_OF_NUMBERS = (ArithmeticError, AssertionError, RuntimeError, ValueError)
_OF_THE_MACHINE = re.compile(r"out of memory|CUDA error|CUBLAS|CUDNN|NCCL|can't allocate|No space left", re.IGNORECASE)

STEP_CALL = describe_vector("step", Role.OTHER, (), "bool")
PROGRAM = describe_vector("program", Role.OTHER, (), "bool")
"""What an exception is filed under, and what a crash is."""


def origin_of(error: BaseException) -> object:
    """A key that is the same for an exception that the same line raises again, as in a program that goes on."""
    *_, (frame, line) = traceback.walk_tb(error.__traceback__)
    return type(error), frame.f_code.co_filename, line


def _quoted(error: BaseException) -> str:
    """Its first line, since torch goes on with whole tensors."""
    return str(error).strip().partition("\n")[0][:_LONGEST_QUOTED_ERROR].rstrip(".: ")


def _most_extreme_envs(rollout: Rollout, count: int) -> list[int]:
    """Up to `count` envs, in order of their ids: those furthest from the rest in the last rows of any field."""
    scores = np.zeros(rollout.target.num_envs)
    latest = [row.number for row in rollout.rings.recent_rows()[-_LATEST_ROWS:]]
    for column in rollout.rings.recent.columns.values() if count < len(scores) else ():
        for row in column.present(latest) if column.spec.role in _SEEN_BY_A_LEARNER else ():
            values = column.take([row])[0]
            peaks = to_host(values if column.form.shape != column.spec.shape else peaks_of(column.spec, values))
            peaks = np.nan_to_num(peaks, nan=np.inf, posinf=np.inf)
            with np.errstate(all="ignore"):
                scores = np.fmax(scores, peaks / (np.median(peaks) or 1))
    return sorted(np.argsort(-scores, kind="stable")[:count].tolist())


def report_exception(error: Exception, rollout: Rollout, incidents: Incidents) -> TrackedFault:
    step, all_envs = rollout.global_step + 1, list(range(rollout.target.num_envs))
    what = f"raised {type(error).__name__}"
    explanation = f"step() {what} at step {step}, so look at its traceback. It says: {_quoted(error)}."
    recorded = _most_extreme_envs(rollout, rollout.rings.envs_in_one_clip())
    if len(recorded) < len(all_envs):
        explanation += f" (For lack of memory, the recording has the {len(recorded)} envs with the wildest numbers.)"
    recording = Recording(rollout.rings.cut_recent(recorded).clip(), step)
    finding = Finding(EXCEPTION, STEP_CALL, all_envs, step, what)
    return incidents.add_own(finding, explanation, recording, began_at=incidents.time_of(step - 1))


def _find_growth(rollout: Rollout, scales: Scales) -> Finding | None:
    """The element that has grown most without being a spike, in the env where it is largest. Its message is whole."""
    growths = []
    for column in rollout.rings.recent.columns.values():
        spec, scale = column.spec, scales.get(column.spec)
        rows = column.present(row.number for row in rollout.rings.recent_rows()[-_LATEST_ROWS:])
        if scale is None or not rows or spec.role not in _SEEN_BY_A_LEARNER or column.form.shape != spec.shape:
            continue
        sizes = np.nan_to_num(np.abs(to_host(column.take(rows)).astype(np.float64)), posinf=0).max(axis=0)
        sizes = sizes.reshape(len(sizes), -1)
        now = sizes.max(axis=0)
        usual, first = (
            each if len(each) == len(now) else each.max(keepdims=True) for each in (scale.values, scale.first)
        )
        for earlier, least in ((np.maximum(usual, first), _GROWN_LATELY), (first, _GROWN_SINCE_START)):
            factors = np.divide(now, earlier, out=np.zeros(len(now)), where=(earlier > 0) & (now >= first.max()))
            if factors[element := int(factors.argmax())] >= least:
                index, env = index_of(element, spec.shape), int(sizes[:, element].argmax())
                change = f"its largest magnitude went from {earlier[element]:.3g} to {now[element]:.3g}"
                message = f"{place_of(spec, index).label} was growing: {change}."
                finding = Finding("growth", spec, [env], rollout.global_step, message, element=index)
                growths.append((spec.role is not Role.REWARD, factors[element], finding))  # a term before its sum
    return max(growths, key=lambda growth: growth[:2])[2] if growths else None


def _without_a_culprit(rollout: Rollout, incidents: Incidents, *, is_all_checked: bool) -> tuple[str | None, str, str]:
    """The suspect, where to look, and the evidence."""
    if incidents.published:
        return None, "see the incidents before this one", "Nothing was found in the env's latest numbers."
    if sky := observation_with_sky(rollout.rings.recent):
        evidence = f"Nothing was found in the env's numbers, but the policy may take NaN or inf from the sky in {sky}."
        return None, "look at what the policy is given", evidence
    if not is_all_checked:
        return None, "look at its traceback", "Nothing was found in the env's data, but not all of it was checked."
    evidence = "The env's actions, observations and rewards were finite and ordinary, so look at the learner's losses."
    return "learner", "look at the learner, and its learning rate", evidence


def report_crash(
    error: BaseException, rollout: Rollout, incidents: Incidents, scales: Scales, *, is_all_checked: bool
) -> None:
    """Publish the incident of a crash outside `step()`, with the evidence and the envs that show it best."""
    step, what = rollout.global_step, f"raised {type(error).__name__}"

    def explanation(advice: str, evidence: str) -> str:
        return (
            f"The program {what} outside step() after step {step}, so {advice}. It says: {_quoted(error)}. {evidence}"
        )

    is_of_numbers = isinstance(error, _ERRORS_OF_NUMBERS) and not _OF_THE_MACHINE.search(str(error))
    if isinstance(error, SystemExit):  # which has no traceback
        told = f"The program exited with an error after step {step}, so look at what it printed last."
        told += f" It called exit({error.code!r})."[:_LONGEST_QUOTED_ERROR]
        incidents.add_own(Finding(CRASH, PROGRAM, [], step, what), told, None, began_at=time.time())
        return
    if not is_of_numbers or step == rollout.first_step:
        reason = "No step had been taken" if is_of_numbers else "That is no error of numbers"
        told = explanation("look at its traceback", f"{reason}, so the env's data is not blamed.")
        incidents.add_own(Finding(CRASH, PROGRAM, [], step, what), told, None, began_at=time.time())
        return
    began_at = incidents.time_of(step)  # a checkpoint since then may have the weights that failed
    earlier = [fault for fault in incidents.published if is_traceable(fault.finding)]
    fault = max(earlier, key=lambda fault: fault.last_seen.max(), default=None)
    blamed = _find_growth(rollout, scales)
    if fault is not None and (blamed is None or step - fault.last_seen.max() <= _RECENT_STEPS):
        blamed, suspect, began_at = fault.finding, fault.suspect, fault.began_at
        told = explanation(
            "start with the incident before it", f"The env's data had gone wrong before: {fault.explanation}"
        )
    elif came_from_reset(error):
        blamed, suspect = None, "reset"
        told = explanation("look at its traceback", "It was raised within the env's reset().")
    elif blamed is not None:
        suspect = {Role.ACTION: "policy", Role.REWARD_TERMS: "term"}.get(blamed.spec.role)
        told = explanation("look at what was growing", blamed.message)
    else:
        suspect, advice, evidence = _without_a_culprit(rollout, incidents, is_all_checked=is_all_checked)
        told = explanation(advice, evidence)
    culprit = blamed.envs[:1] if blamed else []
    envs = list(dict.fromkeys([*culprit, *_most_extreme_envs(rollout, RECORDED_ENVS)]))[:RECORDED_ENVS]
    is_in_ring = blamed is not None and blamed.step >= rollout.rings.recent_rows()[0].global_step
    recording = Recording(rollout.rings.cut_recent(envs).clip(), blamed.step if blamed and is_in_ring else step)
    finding = Finding(CRASH, PROGRAM, envs, step, what)
    incidents.add_own(finding, told, recording, began_at=began_at, suspect=suspect, blamed=blamed)
