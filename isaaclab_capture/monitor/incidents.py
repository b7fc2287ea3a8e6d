"""From findings to incidents: a lasting or widespread fault is one, however often it is seen."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from functools import partial
from typing import NamedTuple

from isaaclab_capture.base.messages import warn
from isaaclab_capture.base.sizes import format_size
from isaaclab_capture.base.worker import Worker
from isaaclab_capture.data.fields import Role
from isaaclab_capture.data.finding import Finding, Severity
from isaaclab_capture.data.places import place_of
from isaaclab_capture.monitor.evidence import DISK_LIMIT, Evidence
from isaaclab_capture.monitor.sheet import Recording
from isaaclab_capture.monitor.wording import first_step, is_about_numbers, with_muting
from isaaclab_capture.rollout.pipeline import Rollout
from isaaclab_capture.sinks.base import Incident

_INTERMITTENT = ("stale_reset", "flicker")  # they show only now and then, and are still there in between
RECORDED_ENVS = 8  # enough to see whether they have a fault alike
_GROWTH_PER_REWRITE = 1.25  # of a line's envs, so that all rewrites of the file add up to a few times its size
_SECONDS_PER_REWRITE = 10.0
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
    tell: Callable[[], str]
    """Gives the message. It must first be called before the ring moves on."""
    last_seen: int
    is_certain: bool
    """Some sighting of it has left no doubt."""
    quiet_steps: float = 0
    recording: Recording | None = None
    number: int | None = None
    """Among the incidents, once it is published."""
    line: str = ""
    written: tuple[int, float] = (0, 0.0)
    """How many envs its line has, and since when."""
    latest: Finding | None = None
    """The last sighting of the same kind and field, if there has been another."""
    first_steps: dict[int, int] = field(init=False)
    """By env."""

    def __post_init__(self) -> None:
        self.first_steps = dict.fromkeys(self.finding.envs, first_step(self.finding))

    def spread(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """Its envs in order, and the first step of each."""
        env_ids = tuple(sorted(self.first_steps))
        return env_ids, tuple(self.first_steps[env] for env in env_ids)


class NumbersIncident(NamedTuple):
    finding: Finding
    message: str


def _key(finding: Finding) -> tuple[str, str]:
    return finding.kind, finding.path


def _is_about_a_value(finding: Finding) -> bool:
    return is_about_numbers(finding) and finding.spec.role is not Role.OTHER


def _explains(known: Finding, new: Finding) -> bool:
    """Whether `new`, in the envs of `known`, is just another face of it."""
    if is_about_numbers(known) or is_about_numbers(new):
        return known.kind == new.kind and Role.SENSOR not in (known.spec.role, new.spec.role)
    if new.spec.role is Role.OBSERVATION:  # which is usually made from a camera's output
        return known.spec.role is not Role.OBSERVATION or known.field == new.field
    if known.spec.sensor != new.spec.sensor:
        return False
    is_about_light = {known.kind, new.kind} == {"outlier", "shift"}
    return known.kind in (new.kind, "blank") or new.kind == "stale_reset" or is_about_light


class Incidents:
    """Runs on the training thread; `worker` writes the evidence, which is cut from `rollout`."""

    def __init__(self, evidence: Evidence, worker: Worker, rollout: Rollout) -> None:
        self.count = 0
        self.about_numbers: NumbersIncident | None = None
        """The latest that is about numbers, rather than about what a camera shows."""
        self._evidence = evidence
        self._worker = worker
        self._rollout = rollout
        self._latest: dict[tuple[str, str], _Fault] = {}
        self._on_probation: list[_Fault] = []
        self._unpublished: list[_Fault] = []
        self._now_certain: list[str] = []
        self._outdated: set[_Fault] = set()

    def add(self, finding: Finding, tell: Callable[[], str], now: int) -> None:
        fault = _Fault(finding, tell, now, finding.severity is Severity.CERTAIN)
        if not fault.is_certain and finding.probation:
            fault.tell()
            self._on_probation.append(fault)
        else:
            self._admit(fault, now)

    def _admit(self, fault: _Fault, now: int) -> None:
        finding = fault.finding
        if self._unexplained_envs(fault):
            fault.tell()
            fault.last_seen, fault.quiet_steps = now, self._quiet_steps(finding)
            self._latest[_key(finding)] = fault
            self._unpublished.append(fault)

    def _unexplained_envs(self, new: _Fault) -> set[int]:
        """Count `new` as a sighting of the faults that it belongs to. Returns the envs that are left over."""
        envs = set(new.first_steps)
        for key, fault in self._latest.items():
            if new.last_seen - fault.last_seen > fault.quiet_steps:  # not now, since it may have been on probation
                continue
            if key == _key(new.finding):
                self._spread(fault, envs, new.finding)
                fault.latest = new.finding
            elif not (envs & fault.first_steps.keys() and _explains(fault.finding, new.finding)):
                continue
            if new.is_certain and not fault.is_certain:
                fault.is_certain = True
                self._now_certain += [f"{new.tell()} It began as this: {fault.line}"] if fault.line else []
            fault.last_seen = max(fault.last_seen, new.last_seen)
            envs -= fault.first_steps.keys()
        return envs

    def _quiet_steps(self, finding: Finding) -> float:
        if finding.kind in _INTERMITTENT:
            return math.inf
        earlier = self._latest.get(_key(finding))
        # A fault that comes and goes is reported ever more rarely.
        return _QUIET_STEPS if earlier is None else 2 * earlier.quiet_steps

    def _spread(self, fault: _Fault, env_ids: set[int], sighting: Finding) -> None:
        further = env_ids - fault.first_steps.keys()
        if not further:
            return
        # A sighting that also has known envs began with them.
        step = first_step(sighting) if further.issuperset(sighting.envs) else sighting.end_step
        fault.first_steps.update(dict.fromkeys(further, step))
        if fault.number is not None:
            self._outdated.add(fault)

    def update_lines(self, *, at_once: bool) -> None:
        """Write the envs that faults have spread to: once there are markedly more, or after a while."""
        for fault in list(self._outdated):
            envs, when = fault.written
            if (
                at_once
                or len(fault.first_steps) >= _GROWTH_PER_REWRITE * envs
                or time.monotonic() > when + _SECONDS_PER_REWRITE
            ):
                assert fault.number is not None
                self._outdated.remove(fault)
                fault.written = len(fault.first_steps), time.monotonic()
                self._worker.submit(partial(self._evidence.widen, fault.number, *fault.spread()))

    def advance(self, now: int, patience: Patience) -> list[str]:
        """Publish what is due, and return the lines of those that leave no doubt."""
        for fault in list(self._on_probation):
            self._try(fault, now, patience)
        lines, self._now_certain = self._now_certain, []
        for fault in list(self._unpublished):
            self._record(fault, now, may_wait=patience is Patience.STEPS_AFTER)
            if fault.recording is not None:
                self._unpublished.remove(fault)
                self._publish(fault, fault.recording)
                lines += [fault.line] * fault.is_certain
        return lines

    def _try(self, fault: _Fault, now: int, patience: Patience) -> None:
        """A doubtful finding is recorded while the ring still has it, and admitted unless it is withdrawn in time."""
        finding = fault.finding
        is_over = patience is Patience.NONE or now - finding.step >= finding.probation
        if finding.withdrawn or is_over:
            self._on_probation.remove(fault)
        if not finding.withdrawn:
            self._record(fault, now, may_wait=not is_over)
            if is_over:
                self._admit(fault, now)

    def _record(self, fault: _Fault, now: int, *, may_wait: bool) -> None:
        plan, finding = self._rollout.plan, fault.finding
        if fault.recording is not None or (may_wait and now - finding.step < plan.rows_after):
            return
        marked_step = first_step(finding)
        if finding.kind in _INTERMITTENT:  # the ring has only the frames of its latest sighting
            finding = fault.latest or finding
            marked_step = finding.end_step
        env_ids = finding.envs + sorted(fault.first_steps.keys() - set(finding.envs))
        fault.recording = Recording(self._rollout.cut_recent(env_ids[:RECORDED_ENVS]).clip(), marked_step)

    def add_recorded(
        self, finding: Finding, message: str, env_ids: list[int], marked_step: int, blamed: Finding | None = None
    ) -> None:
        """Publish a finding at once, with a recording of the caller's choice. `blamed` gives it a term and values."""
        recording = Recording(self._rollout.cut_recent(env_ids).clip(), marked_step)
        self._publish(_Fault(finding, lambda: message, finding.step, is_certain=True), recording, blamed)

    def _publish(self, fault: _Fault, recording: Recording, blamed: Finding | None = None) -> None:
        finding, message = fault.finding, fault.tell()
        self.count += 1
        fault.number = self.count
        fault.written = len(fault.first_steps), time.monotonic()
        fault.recording = None
        if _is_about_a_value(finding):
            self.about_numbers = NumbersIncident(finding, message)
        blamed = blamed or finding
        place = place_of(blamed.spec, blamed.element, blamed.term)
        env_ids, first_steps = fault.spread()
        incident = Incident(
            finding.kind,
            finding.field,
            env_ids,
            first_step(finding),
            with_muting(message, finding),
            blamed.term,
            values=recording.clip.paths.get(place.dataset),
            element=place.element,
            first_steps=first_steps,
        )
        name = self._evidence.reserve(finding.kind, recording)
        self._worker.submit(partial(self._evidence.add, fault.number, incident, recording, name))
        if name is None:
            where = f"It is not recorded: {self._evidence.folder} has reached its limit of {format_size(DISK_LIMIT)}."
        else:
            where = f"Open {(self._evidence.folder / name).with_suffix('.png')}; the .hdf5 beside it has the steps."
        fault.line = f"Incident ({finding.kind}): {with_muting(f'{message} {where}', finding)}"
        warn(fault.line)
