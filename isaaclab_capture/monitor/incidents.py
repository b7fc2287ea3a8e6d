"""From findings to incidents: a lasting or widespread fault is one, however often it is seen."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from isaaclab_capture.base.messages import warn
from isaaclab_capture.base.sizes import format_size
from isaaclab_capture.base.worker import Worker
from isaaclab_capture.monitor.evidence import DISK_LIMIT, Evidence
from isaaclab_capture.monitor.finding import Finding
from isaaclab_capture.monitor.numbers import PROBATION
from isaaclab_capture.monitor.recording import Recording
from isaaclab_capture.sources.observation import SENSOR as OBSERVATION

_STEPS_AFTER = 4
_RECORDED_ENVS = 8
_QUIET_STEPS = 100  # without a sighting, after which a fault counts as over


@dataclass(eq=False)
class _Incident:
    finding: Finding
    env_ids: set[int]
    last_seen: int
    quiet_steps: float
    recording: Recording | None = None
    published: Finding | None = None

    def explains(self, finding: Finding) -> bool:
        """Whether `finding`, in this incident's envs, is just another face of it."""
        own = self.finding
        if own.sensor is None or finding.sensor is None:
            return own.kind == finding.kind and (own.sensor or finding.sensor) in (None, OBSERVATION)
        if finding.sensor == OBSERVATION:  # an image observation is usually made from a camera's output
            return own.sensor != OBSERVATION or own.field == finding.field
        return own.sensor == finding.sensor and (own.kind in (finding.kind, "blank") or finding.kind == "stale_reset")


class Incidents:
    """Runs on the training thread; `worker` writes the evidence. `cut` copies some envs out of the flight recorder."""

    def __init__(self, evidence: Evidence, worker: Worker, cut: Callable[[list[int]], Recording]) -> None:
        self.count = 0
        self._evidence = evidence
        self._worker = worker
        self._cut = cut
        self._latest: dict[tuple[str, str], _Incident] = {}
        self._unpublished: list[_Incident] = []

    def add(self, finding: Finding, now: int) -> None:
        if finding.doubtful:
            self._unpublished.append(_Incident(finding, set(finding.env_ids), now, 0))
            return
        new = set(finding.env_ids)
        key = finding.kind, finding.field
        for other_key, other in self._latest.items():
            if now - other.last_seen > other.quiet_steps:
                continue
            if other_key == key or (other.explains(finding) and new & other.env_ids):
                other.last_seen = now
                if other_key == key and not new <= other.env_ids:
                    self._widen(other, new)
                new -= other.env_ids
        if new:
            # A fault that comes and goes is reported ever more rarely. A stale reset shows only now and then.
            quiet = 2 * self._latest[key].quiet_steps if key in self._latest else _QUIET_STEPS
            quiet = math.inf if finding.kind == "stale_reset" else quiet
            self._latest[key] = _Incident(finding, set(finding.env_ids), now, quiet)
            self._unpublished.append(self._latest[key])

    def _widen(self, incident: _Incident, env_ids: set[int]) -> None:
        incident.env_ids |= env_ids
        if incident.published:
            self._worker.submit(partial(self._evidence.widen, incident.published, sorted(incident.env_ids)))

    def advance(self, now: int, *, hurry: bool = False, final: bool = False) -> list[str]:
        """Publish what is due, and return the lines of those that leave no doubt.

        With `hurry`, recordings don't wait for the steps after. With `final`, no probation is waited out either.
        """
        lines = []
        for incident in list(self._unpublished):
            finding = incident.finding
            if finding.withdrawn:
                self._unpublished.remove(incident)
                continue
            age = now - finding.step
            if incident.recording is None and (age >= _STEPS_AFTER or final or (hurry and not finding.doubtful)):
                env_ids = finding.env_ids + sorted(incident.env_ids - set(finding.env_ids))
                incident.recording = self._cut(env_ids if finding.kind == "exception" else env_ids[:_RECORDED_ENVS])
            if incident.recording is not None and (not finding.doubtful or age >= PROBATION or final):
                self._unpublished.remove(incident)
                line = self._publish(incident, incident.recording)
                lines += [] if finding.doubtful else [line]
        return lines

    def _publish(self, incident: _Incident, recording: Recording) -> str:
        self.count += 1
        finding = incident.published = replace(incident.finding, env_ids=sorted(incident.env_ids))
        incident.recording = None
        name = self._evidence.reserve(finding.kind, recording)
        self._worker.submit(partial(self._evidence.add, finding, recording, name))
        if name is None:
            where = f"It is not recorded: {self._evidence.folder} has reached its limit of {format_size(DISK_LIMIT)}."
        else:
            where = f"Open {(self._evidence.folder / name).with_suffix('.png')}; the .hdf5 beside it has the steps."
        line = f"Incident ({finding.kind}): {finding.message} {where}"
        warn(line)
        return line
