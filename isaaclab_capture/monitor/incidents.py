"""From findings to incidents: a fault is one incident, whichever fields and envs it reaches and however often."""

import time
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from isaaclab_capture.base.messages import counted, list_briefly, warn
from isaaclab_capture.base.sizes import format_size
from isaaclab_capture.base.worker import Worker
from isaaclab_capture.data.arrays import Integers
from isaaclab_capture.data.fields import Role
from isaaclab_capture.data.finding import Finding, Severity, name_envs
from isaaclab_capture.data.ignored import Ignored, rule_for
from isaaclab_capture.data.places import place_of
from isaaclab_capture.monitor.causes import Causes, TracedCause, is_traceable
from isaaclab_capture.monitor.incident_files import DISK_LIMIT, IncidentFiles, IncidentLine
from isaaclab_capture.monitor.sheet import Recording
from isaaclab_capture.rollout.clip import Clip
from isaaclab_capture.rollout.pipeline import Rollout

RECORDED_ENVS = 8
"""How many envs an incident's recording has: enough to see whether their faults are alike."""

_SAME_EVENT_STEPS = 16  # within which a further bad number in an env belongs to the last
_SAME_PICTURE_STEPS = 100  # the same for pictures, whose faults take several samples to show
_ROLLOUT_STEPS = 100  # in which a bad observation or reward can still reach the actions, through an update
_MOST_TRACES = 8  # in one block. Further findings join the incident that has reached their field
_GROWTH_PER_REWRITE = 1.25  # of a line's envs, so that all rewrites of the file add up to a few times its size
_SECONDS_PER_REWRITE = 10.0
_LONGEST_LABEL = 72  # characters, so that a first sentence stays under 200
_MOST_NAMED = 4
_INTERMITTENT = ("stale_reset", "flicker")  # the ring has the frames only of their latest occurrence
_NEVER = np.iinfo(np.int64).min


def subject(finding: Finding) -> str:
    if finding.spec.terms:
        return place_of(finding.spec, finding.element, finding.term).label
    name = finding.field if finding.term is None else f"{finding.field} term `{finding.term}`"
    return name + finding.spec.name_element(finding.element)


def with_muting(sentence: str, finding: Finding) -> str:
    return f"{sentence} (To mute: --capture_anomalies_ignore {rule_for(finding.kind, finding.path)})"


def _is_about_pictures(finding: Finding) -> bool:
    return finding.spec.is_picture and not is_traceable(finding)


def _first_step(finding: Finding) -> int:
    """The step that a finding is reported at. Only one about numbers can be at step 0, the first reset."""
    return max(finding.step, _is_about_pictures(finding))


def _explain(cause: TracedCause) -> str:
    """What happened and where to look in one sentence, and then the evidence."""
    finding, label = cause.finding, subject(cause.finding)
    label = label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 3]}..."
    if _is_about_pictures(finding):
        source = "that camera" if finding.spec.role is Role.SENSOR else "what makes it"
        sentences = [
            f"In {name_envs(finding.envs)}, {label} {finding.message}, so look at {source}.",
            f"First seen at step {_first_step(finding)}.",
        ]
    else:
        first, *others = finding.envs  # the message quotes the first one's value
        when = "since" if finding.message.startswith("grew") else "at"
        advice = f"{cause.reason}, so {cause.advice}" if cause.advice else ""
        sentences = [f"{label} {finding.message} in env {first} {when} step {finding.step}{advice}."]
        sentences += [f"It is also in {name_envs(others)}."] * bool(others)
    return " ".join(filter(None, [*sentences, *cause.evidence]))


@dataclass(eq=False)
class TrackedFault:
    """A first finding, with all that has joined it."""

    finding: Finding
    explanation: str
    suspect: str | None
    is_certain: bool
    began_at: float
    """A wall time. A checkpoint from before this is from before the trouble."""
    last_seen: Integers
    """(N,): the last step at which each env had it."""
    first_steps: dict[int, int] = field(default_factory=dict)
    """The step at which each env first had it."""
    count: int = 0
    counted_step: int = -1
    reached: dict[str, str] = field(default_factory=dict)
    """The labels of the fields and terms that it has shown in, by their kind and path."""
    worst: Finding | None = None
    poisons_learner: bool = False
    recording: Recording | None = None
    before: Clip | None = None
    """For a collapse, a clip from before it."""
    line: IncidentLine | None = None
    """Its line in `incidents.jsonl`, as last written."""
    written_at: float = 0.0

    def add(self, finding: Finding, *, is_recurrence: bool) -> None:
        if is_recurrence and finding.step > self.counted_step:
            self.count, self.counted_step = self.count + 1, finding.step
        further = [env for env in finding.envs if env not in self.first_steps]
        # A finding in pictures that also has known envs began with those.
        has_spread = _is_about_pictures(finding) and len(further) < len(finding.envs)
        step = finding.end_step if has_spread else _first_step(finding)
        self.first_steps.update(dict.fromkeys(further, step))
        self.last_seen[finding.envs] = np.maximum(self.last_seen[finding.envs], finding.end_step)
        if (key := f"{finding.kind}:{finding.path}") not in self.reached:
            label = place_of(finding.spec, (), finding.term).label
            self.reached[key] = label if finding.kind == self.finding.kind else f"{label} ({finding.kind})"
        if finding.worst is not None and (self.worst is None or abs(finding.worst) > abs(self.worst.worst or 0)):
            self.worst = finding

    def message(self) -> str:
        sentences = [self.explanation]
        if others := list(self.reached.values())[1:]:
            sentences.append(f"It has also reached {list_briefly(others, _MOST_NAMED)}.")
        if self.count > 1:
            sentences.append(f"It has happened {self.count:,} times, in {counted(len(self.first_steps), 'env')}.")
        if (
            (worst := self.worst) is not None
            and f"{worst.worst:.6g}" not in self.explanation
            and f"{worst.worst:.3g}" not in self.explanation
        ):
            where = f"{subject(worst)} at {worst.worst:.3g}, in env {worst.envs[0]} by step {worst.end_step}"
            sentences.append(f"The worst was {where}.")
        return with_muting(" ".join(sentences), self.finding)


def _is_same_fault(known: Finding, new: Finding) -> bool:
    """Whether `new`, in the same envs and at about the same time, is only an effect of `known`."""
    if (known.kind, known.path) == (new.kind, new.path):
        return True
    if not (_is_about_pictures(known) and _is_about_pictures(new)):
        return is_traceable(known) and is_traceable(new)
    if new.spec.role is Role.OBSERVATION:  # which is usually made from a camera's output
        return known.spec.role is not Role.OBSERVATION or known.field == new.field
    return known.spec.sensor == new.spec.sensor


class Incidents:
    """Joins findings into incidents, on the training thread. `worker` writes their files."""

    def __init__(
        self, files: IncidentFiles, worker: Worker, rollout: Rollout, causes: Causes, ignored: Ignored
    ) -> None:
        self.published: list[TrackedFault] = []
        self._files = files
        self._worker = worker
        self._rollout = rollout
        self._causes = causes
        self._ignored = ignored
        self._faults: dict[object, TrackedFault] = {}
        self._pending: list[tuple[Finding, TrackedFault]] = []
        """Doubtful findings that their checks may yet withdraw."""
        self._unpublished: list[TrackedFault] = []
        self._outdated: set[TrackedFault] = set()
        self._traces = 0
        self._reasons_to_stop: list[str] = []

    def add(self, findings: list[Finding]) -> None:
        """Take the findings of one block."""
        self._traces = 0
        streams = [form.spec for form in self._rollout.rings.thumbnails.streams.values()]

        def order(finding: Finding) -> tuple[int, ...]:
            """Numbers in the order of events, and then pictures. The first to be told explains the others."""
            if _is_about_pictures(finding):
                return 1, streams.index(finding.spec) if finding.spec in streams else len(streams)
            return 0, finding.step, finding.spec.place_in_chain

        for finding in sorted(findings, key=order):
            if finding.severity is Severity.DOUBTFUL and finding.probation:
                self._pending.append((finding, self._new_fault(self._causes.trace(finding))))
            else:
                self._admit(finding)

    def _admit(self, finding: Finding, prepared: TrackedFault | None = None) -> None:
        fault, observed, is_recurrence = self._ongoing(finding), finding, False
        if fault is None:
            is_recurrence = True
            fault = self._having_reached(finding) if self._traces >= _MOST_TRACES else None
        if fault is None:
            self._traces += is_traceable(finding)
            cause = TracedCause(finding) if prepared else self._causes.trace(finding)
            observed = cause.finding
            if self._ignored.covers(observed.kind, observed.path):
                return
            fault = self._poisoned_the_learner(cause)
            is_recurrence = fault is None
            fault = fault or self._fault_of(cause, prepared)
        fault.add(observed, is_recurrence=is_recurrence)
        if observed is not finding:
            fault.add(finding, is_recurrence=False)
        if fault.line is not None:
            self._outdated.add(fault)
        if finding.severity is Severity.CERTAIN:
            self._note_certainty(fault, finding)

    def _ongoing(self, finding: Finding) -> TrackedFault | None:
        gap = _SAME_PICTURE_STEPS if _is_about_pictures(finding) else _SAME_EVENT_STEPS
        for fault in reversed(self._faults.values()):
            if _is_same_fault(fault.finding, finding) and fault.last_seen[finding.envs].max() >= finding.step - gap:
                return fault
        return None

    def _having_reached(self, finding: Finding) -> TrackedFault | None:
        key = f"{finding.kind}:{finding.path}"
        return next((fault for fault in reversed(self._faults.values()) if key in fault.reached), None)

    def _poisoned_the_learner(self, cause: TracedCause) -> TrackedFault | None:
        """The earlier fault that has spoilt the weights, if `cause` is of actions that are not finite."""
        if (cause.finding.kind, cause.finding.spec.role) != ("nonfinite", Role.ACTION):
            return None
        since = cause.finding.step - _ROLLOUT_STEPS
        faults = reversed(self._faults.values())
        return next((fault for fault in faults if fault.poisons_learner and fault.last_seen.max() >= since), None)

    def _fault_of(self, cause: TracedCause, prepared: TrackedFault | None) -> TrackedFault:
        """The known or new fault of a cause: by kind and suspect, and by path for a term or without a suspect."""
        finding = cause.finding
        suspect = "policy" if cause.suspect == "learner" else cause.suspect  # whose weights go on doing harm
        # The groups of an actor and a critic share their terms.
        place = (finding.spec.role is Role.OBSERVATION and finding.term) or finding.path
        key = finding.kind, suspect, place if cause.suspect in ("term", None) else ""
        for other in self._faults.values():  # what goes bad at any step also does so at a reset
            is_same_place = (other.finding.kind, other.finding.path) == (finding.kind, finding.path)
            if is_same_place and "reset" in (suspect, other.suspect):
                return other
        if key not in self._faults:
            self._faults[key] = prepared or self._new_fault(cause)
            self._unpublished.append(self._faults[key])
        return self._faults[key]

    def _new_fault(self, cause: TracedCause) -> TrackedFault:
        finding = cause.finding
        began_at = self.time_of(finding.step - (cause.suspect in ("learner", "policy")))  # an update precedes it
        last_seen = np.full(self._rollout.target.num_envs, _NEVER)
        fault = TrackedFault(finding, _explain(cause), cause.suspect, False, began_at, last_seen)
        fault.poisons_learner = finding.kind == "nonfinite" and self._causes.reaches_the_learner(finding)
        return fault

    def time_of(self, global_step: int) -> float:
        """When that step returned or, of one that the ring has forgotten, about when at the latest pace."""
        rows = self._rollout.rings.rows
        for row in reversed(rows):
            if row.global_step <= global_step and row.is_step:
                return row.time
        pace = (rows[-1].time - rows[0].time) / max(rows[-1].global_step - rows[0].global_step, 1)
        return rows[0].time - pace * max(rows[0].global_step - global_step, 0)

    def _note_certainty(self, fault: TrackedFault, finding: Finding) -> None:
        """Mark a fault as certain. One that is known stops training now, and at each step that hands on a NaN."""
        is_poison = (
            finding.kind == "nonfinite" and is_traceable(finding) and finding.spec.role is not Role.SIMULATOR_STATE
        )
        if fault.line is not None and (is_poison or not fault.is_certain):
            self._reasons_to_stop.append(f"{_explain(TracedCause(finding))} It began as this: {fault.explanation}")
        fault.is_certain = True

    def advance(self, now: int, *, rows_after: int = 0, is_last: bool = False) -> list[str]:
        """Publish what is due, and return the sentences of what leaves no doubt.

        Args:
            rows_after: How many steps after a fault its recording may wait for.
            is_last: Nothing is held back any longer, since the program may end.
        """
        for finding, fault in list(self._pending):
            is_over = is_last or now - finding.step >= finding.probation
            if finding.withdrawn or is_over:
                self._pending.remove((finding, fault))
            if not finding.withdrawn:
                self._record(fault, now, 0 if is_over else rows_after)
                if is_over:
                    self._admit(finding, fault)
        reasons, self._reasons_to_stop = self._reasons_to_stop, []
        for fault in list(self._unpublished):
            self._record(fault, now, rows_after)
            if fault.recording is not None:
                self._unpublished.remove(fault)
                printed = self._publish(fault)
                reasons += [printed] * fault.is_certain
        return reasons

    def _record(self, fault: TrackedFault, now: int, rows_after: int) -> None:
        finding = fault.finding
        if fault.recording is None and now - finding.step >= rows_after:
            marked_step = finding.end_step if finding.kind in _INTERMITTENT else _first_step(finding)
            env_ids = finding.envs + sorted(fault.first_steps.keys() - set(finding.envs))
            fault.recording = Recording(self._rollout.rings.cut_recent(env_ids[:RECORDED_ENVS]).clip(), marked_step)

    def add_own(
        self,
        finding: Finding,
        explanation: str,
        recording: Recording | None,
        *,
        began_at: float,
        suspect: str | None = None,
        blamed: Finding | None = None,
        before: Clip | None = None,
        **keys: object,
    ) -> TrackedFault:
        """Publish at once an incident that no check has found. `blamed` gives it a term and values."""
        last_seen = np.full(self._rollout.target.num_envs, _NEVER)
        fault = TrackedFault(
            finding, explanation, suspect, True, began_at, last_seen, recording=recording, before=before
        )
        fault.add(finding, is_recurrence=True)
        self._publish(fault, blamed, keys)
        return fault

    def recur(self, fault: TrackedFault) -> None:
        """Count another occurrence of a fault from `add_own`."""
        fault.count += 1
        self._outdated.add(fault)

    def _publish(
        self, fault: TrackedFault, blamed: Finding | None = None, keys: dict[str, object] | None = None
    ) -> str:
        """Print an incident and have its files written. Returns what was printed."""
        finding, recording, blamed = fault.finding, fault.recording, blamed or fault.finding
        place = place_of(blamed.spec, blamed.element, blamed.term)
        before, fault.recording, fault.before = fault.before, None, None
        fault.line = IncidentLine(
            finding.kind,
            finding.field,
            (),
            _first_step(finding),
            "",
            blamed.term,
            values=recording and recording.clip.paths.get(place.dataset),
            element=place.element,
            time=round(time.time(), 3),
            suspect=fault.suspect,
            further_keys=keys or {},
        )
        self.published.append(fault)
        name = recording and self._files.reserve(finding.kind, recording, before)
        line = self._current_line(fault)
        number = len(self.published)
        self._worker.submit(partial(self._files.add, number, line, recording, name, fault.began_at, before))
        where = ""
        if name:
            where = f" Open {(self._files.folder / name).with_suffix('.png')}; the .hdf5 beside it has the steps."
        elif recording:
            where = f" It is not recorded: {self._files.folder} has reached its limit of {format_size(DISK_LIMIT)}."
        explanation, muting = line.message.rsplit(" (To mute: ", 1)
        printed = f"Incident ({finding.kind}): {explanation}{where} (To mute: {muting}"
        warn(printed)
        return printed

    def _current_line(self, fault: TrackedFault) -> IncidentLine:
        assert fault.line is not None
        env_ids = tuple(sorted(fault.first_steps))
        first_steps = tuple(fault.first_steps[env] for env in env_ids)
        fault.line = replace(
            fault.line, env_ids=env_ids, first_steps=first_steps, message=fault.message(), count=fault.count
        )
        fault.written_at = time.monotonic()
        return fault.line

    def update_lines(self, *, at_once: bool) -> None:
        """Write how faults have spread and recurred: once they have markedly more envs, or after a while."""
        for fault in list(self._outdated):
            written = fault.line
            assert written is not None
            has_spread = len(fault.first_steps) >= _GROWTH_PER_REWRITE * len(written.env_ids)
            if at_once or has_spread or time.monotonic() > fault.written_at + _SECONDS_PER_REWRITE:
                self._outdated.remove(fault)
                if (line := self._current_line(fault)) != written:
                    self._worker.submit(partial(self._files.update, self.published.index(fault) + 1, line))
