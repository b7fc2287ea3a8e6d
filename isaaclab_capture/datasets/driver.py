"""The dataset driver of the checks: stored samples become windows, and findings get their samples back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from isaaclab_capture.checks.base import SIMULATOR_WARM_UP_STEPS, RunContext
from isaaclab_capture.checks.runner import CheckRunner, InstalledChecks
from isaaclab_capture.checks.window import Field, Window
from isaaclab_capture.data.arrays import HostArray, Integers, Mask
from isaaclab_capture.data.finding import Finding, Severity
from isaaclab_capture.datasets.findings import Findings, name_elements
from isaaclab_capture.datasets.format import UNCHECKED, RecordedRollout
from isaaclab_capture.datasets.tables import rows_per_block
from isaaclab_capture.datasets.tracks import (
    REWARD,
    Block,
    FieldPath,
    FieldSpecs,
    field_name,
    has_numbers,
    is_of_whole_scene,
    next_of,
    stored_numbers,
)

_DEMO_WARM_UP_STEPS = 3  # a demonstration starts when a person is ready, with the renderer long since running
_MOST_ELEMENTS = 64  # that a finding keeps from one block
_FEWEST_ROWS_FOR_NOTICES = 20  # in fewer, much stays the same by chance

_OF_SINGLE_SAMPLES = ("blank", "constant", "faint", "nonfinite", "spike")  # kinds that need no order in time

Note = Callable[[str], None]


def _sentence(finding: Finding) -> str:
    """What follows the field's name in a dataset's finding."""
    parts = []
    if finding.term is not None:
        parts.append(f"term `{finding.term}`")
    if finding.element:
        parts.append(f"element {finding.spec.name_element(finding.element)}")
    text = " ".join([*parts, finding.message])
    return f"{text}. {finding.detail.removesuffix('.')}" if finding.detail else text


def _is_reported(notice: Finding) -> bool:
    key = tuple(notice.field.split("/"))
    return key[0] != "next_state" and not (notice.kind == "constant" and is_of_whole_scene(key))


class Checks(InstalledChecks):
    """The installed checks. `lately_failed` has the names of those that have raised, until a run reports them."""

    def __init__(self) -> None:
        super().__init__()
        self.lately_failed: set[str] = set()

    def failed(self, name: str, error: Exception, context: RunContext) -> None:
        super().failed(name, error, context)
        self.lately_failed.add(name)


class _Run(ABC):
    """One stretch of recorded time, shown to all checks."""

    def __init__(
        self,
        installed: Checks,
        findings: Findings,
        note: Note,
        env_ids: Sequence[int],
        warm_up_steps: int,
        *,
        is_lossy: bool = False,
    ) -> None:
        self.note = note
        self._installed = installed
        self._findings = findings
        self._rows = 0
        self._first_sample = 0
        self._failed: set[tuple[str, int]] = set()
        self._doubtful: list[Finding] = []
        self._noticed: set[tuple[str, str, str | None]] = set()
        context = RunContext(
            env_ids=env_ids,
            is_recorded=True,
            is_lossy=is_lossy,
            warm_up_steps=warm_up_steps,
            note=lambda text: self.note(text),
        )
        self._checks = CheckRunner(installed, context)

    def _show(self, steps: Integers, is_step: Mask, episode_starts: Integers, fields: list[Field]) -> None:
        window = Window(self._rows, steps, is_step, episode_starts, fields)
        self._rows += len(window)
        self._take(self._checks.check(window))

    def finish(self) -> None:
        self._take(self._checks.finish())
        for finding in self._doubtful:
            if not finding.withdrawn:
                self._settle_doubt(finding)
        if self._rows >= _FEWEST_ROWS_FOR_NOTICES:
            self._take(list(filter(_is_reported, self._checks.notices())))

    def _take(self, findings: list[Finding]) -> None:
        while self._installed.lately_failed:
            name = self._installed.lately_failed.pop()
            if (name, self._first_sample) not in self._failed:
                self._failed.add((name, self._first_sample))
                message = f"the {name} check failed, and may have missed faults ({self._installed.failures[name]})"
                self._findings.notice_overall(UNCHECKED, "file", self._first_sample, message, cause=name)
        for finding in findings:
            if finding.severity is Severity.NOTICE:
                self._notice(finding)
            elif finding.severity is Severity.DOUBTFUL:
                self._doubtful.append(finding)
            elif (finding.kind, finding.field) != ("nonfinite", field_name(REWARD)):  # that is listed as abnormal
                self._place(finding)

    def _is_first_of_its_kind(self, finding: Finding) -> bool:
        key = finding.kind, finding.field, finding.term
        is_first = key not in self._noticed
        self._noticed.add(key)
        return is_first

    def _notice(self, finding: Finding) -> None:
        if self._is_first_of_its_kind(finding):
            self._findings.notice_overall(
                finding.kind, finding.field, self._first_sample, _sentence(finding), (finding.field, finding.term)
            )

    @abstractmethod
    def _place(self, finding: Finding) -> None:
        """Add it to the findings, under its samples."""

    @abstractmethod
    def _settle_doubt(self, finding: Finding) -> None: ...


class SampleRun(_Run):
    """The samples of one file, as one env that goes through its episodes. A window's steps are the samples' numbers."""

    def __init__(
        self,
        installed: Checks,
        findings: Findings,
        note: Note,
        specs: FieldSpecs,
        *,
        may_warm_up: bool,
        is_lossy: bool = False,
    ) -> None:
        super().__init__(installed, findings, note, [0], _DEMO_WARM_UP_STEPS if may_warm_up else 0, is_lossy=is_lossy)
        self.is_in_order = True
        self._specs = specs
        self._fields: list[Field] = []
        self._first_of_fields = 0
        self._episode_start = 0
        self._last_sample = 0

    def check(self, block: Block, first: int) -> None:
        fields = [self._field(key, values).only(block.has(key)) for key, values in stored_numbers(block).items()]
        samples = first + np.arange(len(block))
        episode_starts = np.maximum.accumulate(np.where(block.follows, self._episode_start, samples))
        self._episode_start = int(episode_starts[-1])
        self._show_samples(samples, episode_starts, fields)
        self._check_extras(block, first)

    def _show_samples(self, samples: Integers, episode_starts: Integers, fields: list[Field]) -> None:
        if not self._rows:
            self._first_sample = int(samples[0])
        self._last_sample = int(samples[-1])
        self._fields, self._first_of_fields = fields, int(samples[0])
        self._show(samples, np.ones(len(samples), bool), episode_starts[:, None], fields)
        self._fields = []

    def _take(self, findings: list[Finding]) -> None:
        super()._take([each for each in findings if self.is_in_order or each.kind in _OF_SINGLE_SAMPLES])

    def finish(self) -> None:
        if self._rows:  # or there is no sample to put a notice at
            super().finish()

    def _field(self, key: FieldPath, values: HostArray) -> Field:
        return Field(self._specs.of(key, values), values[:, None], np.arange(len(values)))

    def _check_extras(self, block: Block, first: int) -> None:
        """Values outside the sequence, such as a last observation, are a run of one row."""
        for row in {row for row, _, _ in block.extras}:
            extras = [(key, values) for at, key, values in block.extras if at == row and has_numbers(values)]
            sample = np.array([first + row])
            alone = SampleRun(self._installed, self._findings, self.note, self._specs, may_warm_up=False)
            alone._show_samples(sample, sample, [self._field(key, values) for key, values in extras])
            alone.finish()

    def _span(self, finding: Finding) -> tuple[int, int]:
        first, last = np.clip([finding.step, finding.end_step], self._first_sample, self._last_sample).tolist()
        return first, max(first, last)

    def _place(self, finding: Finding) -> None:
        elements = self._elements(finding)
        self._findings.add_span(
            finding.kind, finding.field, *self._span(finding), _sentence(finding), elements=elements
        )

    def _elements(self, finding: Finding) -> dict[int, str]:
        """The elements at fault, by name. A check names one, and all that are not finite in its samples are added."""
        spec = finding.spec
        if not finding.element or spec.is_picture or len(finding.element) != len(spec.shape):
            return {}
        elements = [int(np.ravel_multi_index(finding.element, spec.shape, mode="clip"))]
        for field in self._fields if finding.kind == "nonfinite" else ():
            if field.spec == spec:
                samples = self._first_of_fields + field.rows
                values = field.numpy()[(finding.step <= samples) & (samples <= finding.end_step)]
                elements += np.flatnonzero(~np.isfinite(values).all(axis=(0, 1)))[:_MOST_ELEMENTS].tolist()
        return name_elements(spec, elements)

    def _notice(self, finding: Finding) -> None:
        (super()._notice if finding.last_step is None else self._settle_doubt)(finding)

    def _settle_doubt(self, finding: Finding) -> None:
        """Make a doubtful finding a notice: a file may hold one episode, in which a rare event can't recur."""
        first, last = self._span(finding)
        self._findings.add_span(
            finding.kind,
            finding.field,
            first,
            last,
            _sentence(finding),
            is_certain=False,
            elements=self._elements(finding),
            cause=finding.field,
        )
        if self._is_first_of_its_kind(finding) and self._findings.is_wanted(finding.kind, finding.field):
            self.note(f"Notice ({finding.kind}) at sample #{finding.step}: {finding.field} {_sentence(finding)}.")


class RolloutRun(_Run):
    """Envs that were recorded side by side, perhaps in many files. They are judged as the live run was."""

    def __init__(self, installed: Checks, findings: Findings, note: Note, first: RecordedRollout) -> None:
        has_just_started = first.global_steps[0] <= 1 or not first.is_step[0]
        super().__init__(installed, findings, note, first.env_ids, SIMULATOR_WARM_UP_STEPS if has_just_started else 0)
        self._run = first.run
        self._paths: dict[str, FieldPath] = {}
        self._last_global_step = int(first.global_steps[0])
        self._unplaced: list[Finding] = []
        # For each row so far: its step in the windows, whether it is a step, and its (N,) samples.
        self._steps: list[Integers] = [np.array([-1])]
        self._is_step: list[Mask] = []
        self._samples: list[Integers] = []

    def goes_on_in(self, rollout: RecordedRollout) -> bool:
        return rollout.run == self._run and bool(rollout.global_steps[0] >= self._last_global_step)

    def check(self, rollout: RecordedRollout, first_sample: int) -> None:
        """Show all of a file, whose samples are numbered from `first_sample`."""
        # A reset has the global step of the row before it, but needs a step of its own to be found again.
        advances = np.maximum(np.diff(rollout.global_steps, prepend=self._last_global_step), 1)
        steps = self._steps[-1][-1] + np.cumsum(advances)
        self._last_global_step = int(rollout.global_steps[-1])
        self._first_sample = first_sample
        self._steps.append(steps)
        self._is_step.append(rollout.is_step)
        self._samples.append(first_sample + rollout.samples)
        self._paths.update(rollout.paths)
        size = rows_per_block(rollout.row_bytes)
        for start in range(0, len(steps), size):
            rows = slice(start, min(start + size, len(steps)))
            fields = rollout.read(rows.start, rows.stop)
            self._show(steps[rows], rollout.is_step[rows], rollout.episode_starts[rows], fields)

    def _place(self, finding: Finding) -> None:
        self._unplaced.append(finding)

    def _settle_doubt(self, finding: Finding) -> None:
        self._place(finding)

    def finish(self) -> None:
        super().finish()
        steps = np.concatenate(self._steps[1:])
        is_step = np.concatenate(self._is_step)
        samples = np.concatenate(self._samples)
        for finding, env, first_step, last_step in _joined_by_env(self._unplaced):
            first, stop = np.searchsorted(steps, [first_step, last_step + 1])
            if first == stop:
                continue
            path = self._paths.get(finding.field, (finding.field,))
            # What a step has returned is its sample's `next_state`.
            name = field_name(next_of(path) if path[0] == "state" and is_step[first] else path)
            flagged = np.unique(samples[first:stop, env])
            for stretch in np.split(flagged, np.flatnonzero(np.diff(flagged) > 1) + 1):
                self._findings.add_span(finding.kind, name, int(stretch[0]), int(stretch[-1]), _sentence(finding))


def _joined_by_env(findings: list[Finding]) -> Iterator[tuple[Finding, int, int, int]]:
    """Join the findings of a lasting fault, which each window repeats: (finding, env, first step, last step)."""
    open_spans: dict[tuple[str, str, int], tuple[Finding, int, int, int]] = {}
    for finding in sorted(findings, key=lambda finding: finding.step):
        for env in finding.envs:
            key = finding.kind, finding.field, env
            first, first_step, last_step = finding, finding.step, finding.end_step
            if key in open_spans:
                earlier, _, earlier_first, earlier_last = open_spans[key]
                if first_step <= earlier_last + 1:
                    first, first_step, last_step = earlier, earlier_first, max(last_step, earlier_last)
                else:
                    yield open_spans[key]
            open_spans[key] = first, env, first_step, last_step
    yield from open_spans.values()
