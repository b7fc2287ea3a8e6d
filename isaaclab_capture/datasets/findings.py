"""Collecting a dataset's findings, each with its place."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from isaaclab_capture.data.arrays import Mask
from isaaclab_capture.data.ignored import Ignored
from isaaclab_capture.datasets.kinds import is_ignored
from isaaclab_capture.datasets.result import Finding, SampleIndex, episode_title
from isaaclab_capture.datasets.stretches import stretches_of


class Findings:
    """A fault that lasts through consecutive samples of a track is one finding, in whatever pieces it is added."""

    def __init__(self, index: SampleIndex, ignored: Ignored) -> None:
        self._ignored = ignored
        self._index = index
        self.notices: list[Finding] = []
        self._separate: list[Finding] = []
        self._spans: defaultdict[tuple[str, str], list[tuple[int, int, str]]] = defaultdict(list)

    def add(self, finding: Finding) -> None:
        """One that is never joined with another."""
        self._separate.append(finding)

    def placed(self, kind: str, field: str, sample: int, count: int, message: str) -> Finding:
        file, episode, where = self._index.locate(sample)
        return Finding(kind, file, episode, where, sample, count, field, message)

    def notice(self, kind: str, field: str, first: int, last: int, message: str) -> None:
        """Say that the samples from `first` to `last` are worth a look."""
        self.notices.append(self.placed(kind, field, first, last - first + 1, message))

    def notice_overall(self, kind: str, field: str, sample: int, message: str) -> None:
        """Say something of the whole file that holds `sample`."""
        self.notices.append(Finding.overall(kind, self._index.locate(sample).file, field, message))

    def name_episode(self, sample: int, *, seen_from: int) -> str:
        """The episode of `sample`, with its file unless that is the file of `seen_from`."""
        file, episode, _ = self._index.locate(sample)
        name = episode_title(episode)
        return name if file == self._index.locate(seen_from).file else f"{name} of {file}"

    def add_span(self, kind: str, field: str, first: int, last: int, message: str) -> None:
        """Flag the samples from `first` to `last`."""
        spans = self._spans[kind, field]
        if spans and self._continues(spans[-1], first):
            spans[-1] = spans[-1][0], max(spans[-1][1], last), spans[-1][2]
        else:
            spans.append((first, last, message))

    def add_mask(self, kind: str, field: str, first: int, mask: Mask, describe: Callable[[int], str]) -> None:
        """Flag some rows of a block that starts at sample `first`. `describe` is asked about a stretch's first row."""
        for start, stop in stretches_of(mask) if mask.any() else ():
            self.add_span(kind, field, first + start, first + stop - 1, describe(start))

    def _continues(self, span: tuple[int, int, str], sample: int) -> bool:
        first, last, _ = span
        return first <= sample <= last + 1 and not self._index.track_starts(last, sample)

    def is_wanted(self, kind: str, field: str) -> bool:
        return not is_ignored(self._ignored, kind, field)

    def _reported(self, findings: list[Finding]) -> list[Finding]:
        wanted = [finding for finding in findings if self.is_wanted(finding.kind, finding.field)]
        return sorted(wanted, key=lambda finding: np.inf if finding.sample is None else finding.sample)

    def notices_in_order(self) -> list[Finding]:
        return self._reported(self.notices)

    def in_order(self) -> list[Finding]:
        """All of them, by their first sample. Call it once, at the end."""
        added, self._spans = self._spans, defaultdict(list)
        for (kind, field), spans in added.items():
            for first, last, message in sorted(spans, key=lambda span: span[0]):
                self.add_span(kind, field, first, last, message)
        joined = []
        for (kind, field), spans in self._spans.items():
            for first, last, message in spans:
                for start, stop in pairwise([first, *self._index.track_starts(first, last), last + 1]):
                    joined.append(self.placed(kind, field, start, stop - start, message))
        findings = [*self._separate, *self._without_echoes(joined)]
        return self._reported(findings)

    def _without_echoes(self, findings: list[Finding]) -> list[Finding]:
        """A fault in a stored `next_state` that the following sample's `state` has too is the same one."""
        of_state = defaultdict(list)
        for finding in findings:
            if finding.field.split("/")[0] == "state" and finding.sample is not None:
                of_state[finding.kind, f"next_{finding.field}"].append((finding.sample, finding.sample + finding.count))

        def is_echo(finding: Finding) -> bool:
            spans = of_state.get((finding.kind, finding.field))
            if not spans or finding.sample is None:
                return False
            following = finding.sample + 1
            position = bisect_right(spans, (following, np.inf)) - 1
            in_same_track = not self._index.track_starts(finding.sample, following)
            return position >= 0 and following < spans[position][1] and in_same_track

        return [finding for finding in findings if not is_echo(finding)]
