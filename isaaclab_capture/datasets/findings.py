"""Collecting a dataset's findings, each with its place, and leaving out those that `--ignore` names."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from isaaclab_capture.base.messages import list_briefly
from isaaclab_capture.data.arrays import Mask, index_of
from isaaclab_capture.data.fields import FieldSpec
from isaaclab_capture.data.ignored import Ignored, kinds_of_checks
from isaaclab_capture.datasets.format import UNCHECKED
from isaaclab_capture.datasets.opening import Formats
from isaaclab_capture.datasets.result import Finding, SampleIndex, episode_title

_OF_FILES = {"corrupt", "discontinuity", "dtype", "gap", "length", "link", "missing", "shape", "unread", "unwritten"}
_MOST_NAMED = 6  # elements; it keeps a message to a line
_OF_EPISODES = {"colours", "dead", "failed", "flipped", "idle", "jump", "odd_length", "swapped", "time"}


def stretches_of(mask: Mask, fewest: int = 1) -> Iterator[tuple[int, int]]:
    """The start and the stop of each stretch of at least `fewest` True."""
    if not mask.any():  # as nearly always
        return iter(())
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    starts, stops = edges[::2], edges[1::2]
    is_long = stops - starts >= fewest
    return zip(starts[is_long].tolist(), stops[is_long].tolist(), strict=True)


def parse_ignored(rules: str | Iterable[str], formats: Formats) -> Ignored:
    """Parse `--ignore`. Each of `rules` may be a comma list."""
    lists = [rules] if isinstance(rules, str) else rules
    single = [rule for text in lists for rule in text.split(",") if rule.strip()]
    return Ignored.parse(single, kinds_of_checks() | _OF_FILES | _OF_EPISODES | {UNCHECKED} | formats.kinds)


def name_elements(spec: FieldSpec, elements: Iterable[int]) -> dict[int, str]:
    """Flattened elements, each with what a message calls it."""
    return {element: spec.name_element(index_of(element, spec.shape or (1,))) for element in elements}


@dataclass(slots=True)
class _Span:
    first: int
    last: int
    message: str
    elements: dict[int, str]
    reference: int | None
    cause: Hashable

    def describe(self) -> str:
        unnamed = [name for name in self.elements.values() if name not in self.message]
        return f"{self.message}. It also affects {list_briefly(unnamed, _MOST_NAMED)}" if unnamed else self.message


def _by_cause(findings: list[Finding]) -> list[Finding]:
    """Join those of one cause. The same words twice in an episode are two events."""
    groups: dict[Hashable, list[Finding]] = {}
    repeats: Counter[Hashable] = Counter()
    for finding in findings:
        cause = finding.cause
        if cause is None:
            words = finding.kind, finding.field, finding.message
            repeats[words, finding.file, finding.episode] += 1
            cause = words, repeats[words, finding.file, finding.episode]
        groups.setdefault((finding.kind, cause), []).append(finding)
    return [replace(first, others=tuple(others)) if others else first for first, *others in groups.values()]


class Findings:
    """Collects findings. A fault in consecutive samples of a track becomes one, in whatever pieces it is added."""

    def __init__(self, index: SampleIndex, ignored: Ignored) -> None:
        self._ignored = ignored
        self._index = index
        self._notices: list[Finding] = []
        self._separate: list[Finding] = []
        self._spans: defaultdict[tuple[str, str], list[_Span]] = defaultdict(list)

    def add(self, finding: Finding, *, is_certain: bool = True) -> None:
        """Add a finding that is not to be joined with its neighbours. One that is not certain is a notice."""
        (self._separate if is_certain else self._notices).append(finding)

    def placed(self, kind: str, field: str, sample: int, count: int, message: str) -> Finding:
        file, episode, where = self._index.locate(sample)
        return Finding(kind, file, episode, where, sample, count, field, message)

    def notice_overall(self, kind: str, field: str, sample: int, message: str, cause: Hashable = None) -> None:
        """Say something of the whole file that holds `sample`."""
        self._notices.append(Finding.overall(kind, self._index.locate(sample).file, field, message, cause))

    def name_episode(self, sample: int, *, seen_from: int) -> str:
        """The episode of `sample`, with its file unless that is the file of `seen_from`."""
        file, episode, _ = self._index.locate(sample)
        name = episode_title(episode)
        return name if file == self._index.locate(seen_from).file else f"{name} of {file}"

    def add_span(
        self,
        kind: str,
        field: str,
        first: int,
        last: int,
        message: str,
        *,
        is_certain: bool = True,
        elements: Mapping[int, str] | None = None,
        reference: int | None = None,
        cause: Hashable = None,
    ) -> None:
        """Flag the samples from `first` to `last`. `elements` has the names of those at fault; see also `Finding`."""
        span = _Span(first, last, message, dict(elements or {}), reference, cause)
        if is_certain:
            self._extend(self._spans[kind, field], span)
        else:
            self._notices.append(self._of_span(kind, field, span, first, last + 1))

    def _of_span(self, kind: str, field: str, span: _Span, start: int, stop: int) -> Finding:
        finding = self.placed(kind, field, start, stop - start, span.describe())
        finding.elements, finding.reference, finding.cause = tuple(span.elements), span.reference, span.cause
        return finding

    def add_mask(self, kind: str, field: str, first: int, mask: Mask, message: str) -> None:
        """Flag some rows of a block that starts at sample `first`."""
        for start, stop in stretches_of(mask):
            self.add_span(kind, field, first + start, first + stop - 1, message)

    def _extend(self, spans: list[_Span], span: _Span) -> None:
        before = spans[-1] if spans else None
        is_next = before is not None and before.first <= span.first <= before.last + 1
        if before and is_next and span.reference is None and not self._index.track_starts(before.last, span.first):
            before.last = max(before.last, span.last)
            before.elements |= span.elements
        else:
            spans.append(span)

    def is_wanted(self, kind: str, field: str) -> bool:
        """A field may be ignored by its end, as `wrist` stands for `state/images/wrist`."""
        starts = [0, *(separator.end() for separator in re.finditer(r"[/.]", field))]
        return not any(self._ignored.covers(kind, field[start:]) for start in starts)

    def _reported(self, findings: list[Finding]) -> list[Finding]:
        wanted = [finding for finding in findings if self.is_wanted(finding.kind, finding.field)]
        return _by_cause(sorted(wanted, key=lambda finding: np.inf if finding.sample is None else finding.sample))

    def notices_in_order(self) -> list[Finding]:
        return self._reported(self._notices)

    def in_order(self) -> list[Finding]:
        """The findings so far, joined by cause and sorted by their first sample."""
        joined = []
        for (kind, field), added in self._spans.items():
            spans: list[_Span] = []
            for span in sorted(added, key=lambda span: span.first):
                self._extend(spans, span)
            for span in spans:
                edges = [span.first, *self._index.track_starts(span.first, span.last), span.last + 1]
                joined += [self._of_span(kind, field, span, start, stop) for start, stop in pairwise(edges)]
        findings = [*self._separate, *self._without_repeats(joined)]
        return self._reported(findings)

    def _without_repeats(self, findings: list[Finding]) -> list[Finding]:
        """Drop the findings in a stored `next_state` that the following sample's `state` has too."""
        of_state = defaultdict(list)
        for finding in findings:
            if finding.field.split("/")[0] == "state" and finding.sample is not None:
                of_state[finding.kind, f"next_{finding.field}"].append((finding.sample, finding.sample + finding.count))

        def is_repeat(finding: Finding) -> bool:
            spans = of_state.get((finding.kind, finding.field))
            if not spans or finding.sample is None:
                return False
            following = finding.sample + 1
            position = bisect_right(spans, (following, np.inf)) - 1
            in_same_track = not self._index.track_starts(finding.sample, following)
            return position >= 0 and following < spans[position][1] and in_same_track

        return [finding for finding in findings if not is_repeat(finding)]
