"""From findings to incidents: a lasting or widespread fault is one, however often it is seen."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from functools import partial

from isaaclab_capture.base.messages import inform, warn
from isaaclab_capture.base.sizes import format_size
from isaaclab_capture.base.worker import Worker
from isaaclab_capture.data.fields import Role
from isaaclab_capture.data.finding import PROBATION_STEPS, Finding, Severity
from isaaclab_capture.data.ignored import EXCEPTION
from isaaclab_capture.data.incident import Incident
from isaaclab_capture.monitor.evidence import DISK_LIMIT, Evidence
from isaaclab_capture.monitor.recording import Recording
from isaaclab_capture.monitor.wording import first_step, is_about_numbers

_STEPS_AFTER = 4  # that a recording waits for, to show what the fault led to
_RECORDED_ENVS = 8  # enough to see whether they have it alike
_QUIET_STEPS = 100  # without a sighting, after which a fault counts as over


class Patience(Enum):
    """What an incident may wait for before it is published."""

    STEPS_AFTER = "the steps after the fault, and a doubtful finding's probation"
    PROBATION_ONLY = "only a doubtful finding's probation"
    NONE = "nothing, since the run is over"


@dataclass(eq=False)
class _Fault:
    """A finding, with all later sightings of it."""

    finding: Finding
    message: str
    env_ids: set[int]
    last_seen: int
    quiet_steps: float
    recording: Recording | None = None
    number: int | None = None
    """Among the incidents, once it is published."""

    @property
    def is_doubtful(self) -> bool:
        return self.finding.severity is Severity.DOUBTFUL


def _explains(known: Finding, new: Finding) -> bool:
    """Whether `new`, in the envs of `known`, is just another face of it."""
    if is_about_numbers(known) or is_about_numbers(new):
        return known.kind == new.kind and Role.SENSOR not in (known.spec.role, new.spec.role)
    if new.spec.role is Role.OBSERVATION:  # which is usually made from a camera's output
        return known.spec.role is not Role.OBSERVATION or known.field == new.field
    if known.spec.sensor != new.spec.sensor:
        return False
    return known.kind in (new.kind, "blank") or new.kind == "stale_reset"


class Incidents:
    """Runs on the training thread; `worker` writes the evidence. `cut` copies some envs out of the flight recorder."""

    def __init__(self, evidence: Evidence, worker: Worker, cut: Callable[[list[int]], Recording]) -> None:
        self.count = 0
        self._evidence = evidence
        self._worker = worker
        self._cut = cut
        self._latest: dict[tuple[str, str], _Fault] = {}
        self._unpublished: list[_Fault] = []
        self._noticed: set[tuple[str, str, str | None]] = set()

    def add(self, finding: Finding, message: str, now: int) -> None:
        if finding.severity is Severity.NOTICE:
            self._notice(finding, message)
        elif finding.severity is Severity.DOUBTFUL:
            self._unpublished.append(_Fault(finding, message, set(finding.envs), now, 0))
        elif self._unexplained_envs(finding, now):
            key = finding.kind, finding.field
            self._latest[key] = _Fault(finding, message, set(finding.envs), now, self._quiet_steps(finding))
            self._unpublished.append(self._latest[key])

    def _notice(self, finding: Finding, message: str) -> None:
        key = finding.kind, finding.field, finding.term
        if key not in self._noticed:
            self._noticed.add(key)
            inform(f"Notice ({finding.kind}): {message}")

    def _unexplained_envs(self, finding: Finding, now: int) -> set[int]:
        """Count `finding` as a sighting of the faults that it belongs to. Returns the envs that are left over."""
        envs = set(finding.envs)
        for key, fault in self._latest.items():
            if now - fault.last_seen > fault.quiet_steps:
                continue
            if key == (finding.kind, finding.field):
                self._spread(fault, envs)
            elif not (envs & fault.env_ids and _explains(fault.finding, finding)):
                continue
            fault.last_seen = now
            envs -= fault.env_ids
        return envs

    def _quiet_steps(self, finding: Finding) -> float:
        if finding.kind == "stale_reset":  # it shows only now and then, and is still there in between
            return math.inf
        earlier = self._latest.get((finding.kind, finding.field))
        # A fault that comes and goes is reported ever more rarely.
        return _QUIET_STEPS if earlier is None else 2 * earlier.quiet_steps

    def _spread(self, fault: _Fault, env_ids: set[int]) -> None:
        if env_ids <= fault.env_ids:
            return
        fault.env_ids |= env_ids
        if fault.number is not None:
            self._worker.submit(partial(self._evidence.widen, fault.number, sorted(fault.env_ids)))

    def advance(self, now: int, patience: Patience) -> list[str]:
        """Publish what is due, and return the lines of those that leave no doubt."""
        lines = []
        for fault in list(self._unpublished):
            if fault.finding.withdrawn:
                self._unpublished.remove(fault)
                continue
            age = now - fault.finding.step
            may_wait = patience is Patience.STEPS_AFTER or (fault.is_doubtful and patience is not Patience.NONE)
            if fault.recording is None and (age >= _STEPS_AFTER or not may_wait):
                fault.recording = self._cut(self._envs_to_record(fault))
            is_on_probation = fault.is_doubtful and may_wait and age < PROBATION_STEPS
            if fault.recording is None or is_on_probation:
                continue
            self._unpublished.remove(fault)
            line = self._publish(fault, fault.recording)
            if not fault.is_doubtful:
                lines.append(line)
        return lines

    def _envs_to_record(self, fault: _Fault) -> list[int]:
        first = fault.finding.envs
        env_ids = first + sorted(fault.env_ids - set(first))
        return env_ids if fault.finding.kind == EXCEPTION else env_ids[:_RECORDED_ENVS]

    def _publish(self, fault: _Fault, recording: Recording) -> str:
        finding = fault.finding
        self.count += 1
        fault.number = self.count
        fault.recording = None
        env_ids = tuple(sorted(fault.env_ids))
        incident = Incident(finding.kind, finding.field, env_ids, first_step(finding), fault.message, finding.term)
        name = self._evidence.reserve(finding.kind, recording)
        self._worker.submit(partial(self._evidence.add, fault.number, incident, recording, name))
        if name is None:
            where = f"It is not recorded: {self._evidence.folder} has reached its limit of {format_size(DISK_LIMIT)}."
        else:
            where = f"Open {(self._evidence.folder / name).with_suffix('.png')}; the .hdf5 beside it has the steps."
        line = f"Incident ({finding.kind}): {fault.message} {where}"
        warn(line)
        return line
