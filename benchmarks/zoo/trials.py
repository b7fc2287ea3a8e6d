"""One fault, planted in one trace: was it found in time?"""

import zlib
from typing import NamedTuple

import numpy as np

from benchmarks.zoo.envs import Entry
from benchmarks.zoo.faults import FAULTS, offers, pictures_of
from benchmarks.zoo.replay import watch
from benchmarks.zoo.traces import Trace

STEPS_ALLOWED = 100
RESETS_ALLOWED = 5
_STEPS_TO_JUDGE_A_RESET = 30  # the two after it, the wait for the next look, and that for the recording
_FIRST_STEPS = (100, 300)


class Outcome(NamedTuple):
    found: bool
    others: list[dict]
    """Incidents about envs or steps without the fault."""


def _deadline(trace: Trace, fault: str, start: int, envs: np.ndarray) -> int | None:
    if "stale_reset" not in FAULTS[fault].kinds:
        return start + STEPS_ALLOWED
    resets = trace.begins[start:, envs].cumsum(axis=0).min(axis=1)
    late_enough = np.flatnonzero(resets >= RESETS_ALLOWED)
    return start + max(late_enough[0] + _STEPS_TO_JUDGE_A_RESET, STEPS_ALLOWED) if len(late_enough) else None


def _changes_pictures(healthy: Trace, faulty: Trace, start: int, envs: np.ndarray) -> bool:
    return not np.array_equal(*(pictures_of(trace)[start : faulty.steps + 1, envs] for trace in (healthy, faulty)))


def trial(trace: Trace, entry: Entry, fault: str, *, in_all: bool, noise: bool) -> Outcome | None:
    """None if the trace can't have the fault: it lacks the field or the resets, or the fault changes nothing."""
    plant, kinds, needs = FAULTS[fault]
    is_in_pictures = needs in ("picture", "photo")
    if needs not in offers(trace) or (noise and not (is_in_pictures and "photo" in offers(trace))):
        return None
    generator = np.random.default_rng([zlib.crc32(fault.encode()), in_all, noise, int(trace.begins.sum())])
    start = int(generator.integers(*_FIRST_STEPS))
    envs = np.arange(trace.num_envs) if in_all else generator.integers(trace.num_envs, size=1)
    deadline = _deadline(trace, fault, start, envs)
    if deadline is None or deadline >= trace.steps:
        return None
    faulty = trace.copy_up_to(deadline)
    plant(faulty, start, envs)
    if is_in_pictures and not _changes_pictures(trace, faulty, start, envs):
        return None

    incidents = watch(faulty, entry.stacked_by, noise=noise)
    about_it = [one for one in incidents if set(one["env_ids"]) & set(envs.tolist()) and one["told_at"] >= start]
    found = any(one["kind"] in kinds and one["told_at"] <= deadline for one in about_it)
    return Outcome(found, [one for one in incidents if one not in about_it])
