"""The table of episodes: their lengths, returns and outcomes, and which to drop."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from isaaclab_capture.data.arrays import is_numeric
from isaaclab_capture.datasets.findings import Findings
from isaaclab_capture.datasets.format import UNCHECKED
from isaaclab_capture.datasets.result import EpisodeRow, Finding, SampleIndex
from isaaclab_capture.datasets.tracks import Block, FieldPath, Track, any_per_row

_SUCCESS_NAMES = ("success", "is_success", "next.success")
# These say that what surrounds an episode is wrong, and are fixed there.
_NO_REASON_TO_DROP = ("gap", "statistics", "index", "unwritten")


def _is_success(key: FieldPath) -> bool:
    return key[-1] in _SUCCESS_NAMES and key[0] != "next_state"


class EpisodeTable:
    def __init__(self, index: SampleIndex) -> None:
        self.episodes: list[EpisodeRow] = []
        self._index = index
        self._filled: list[EpisodeRow] = []
        self._firsts: list[int] = []
        """The episodes that have samples, and the first of each."""

    def begin_track(self, track: Track, file: str, first: int) -> None:
        """A track with a name is one episode, even if it has no sample."""
        if track.episode is not None:
            self.episodes.append(EpisodeRow(file, track.episode, first, success=track.success))

    def add(self, track: Track, block: Block, first: int) -> None:
        starts = ~block.follows
        starts[0] |= block.offset == 0
        starts &= track.episode is None  # one with a name has its row already
        edges = sorted({0, *np.flatnonzero(starts).tolist()})
        if starts[0]:
            self._begin(first)
        rows = [self.episodes[-1], *(self._begin(first + edge) for edge in edges[1:])]
        for episode, (start, stop) in zip(rows, pairwise([*edges, len(block)]), strict=True):
            episode.samples += stop - start
        for key, values in block.fields.items():
            if key[0] == "reward" and is_numeric(values):
                with np.errstate(all="ignore"):
                    rewards = values.reshape(len(block), -1).sum(axis=1, dtype=np.float64)
                    totals = np.add.reduceat(np.where(block.has(key), rewards, 0), edges)
                for episode, total in zip(rows, totals.tolist(), strict=True):
                    episode.return_ = (episode.return_ or 0.0) + total
            elif _is_success(key) and is_numeric(values) and track.success is None:
                reached = np.logical_or.reduceat(any_per_row(values) & block.has(key), edges)
                for episode, success in zip(rows, reached.tolist(), strict=True):
                    episode.success = episode.success or success
        # A flag that is stored with the observations has one more row than there are samples.
        last = (values for row, key, values in block.extras if row == len(block) - 1 and key[-1] in _SUCCESS_NAMES)
        if track.success is None and any(is_numeric(values) and values.any() for values in last):
            rows[-1].success = True

    def _begin(self, first: int) -> EpisodeRow:
        file, name, _ = self._index.locate(first)
        self.episodes.append(EpisodeRow(file, name, first))
        return self.episodes[-1]

    def report_failures(self, findings: Findings) -> None:
        for row in self.episodes:
            if row.success is False and row.samples:
                notice = findings.placed(
                    "failed", "episode", row.first_sample, row.samples, "is marked as not successful"
                )
                notice.where = row.episode
                findings.add(notice, is_certain=False)

    def assign_findings(self, findings: Iterable[Finding], notices: Iterable[Finding]) -> None:
        """Set each episode's count of findings, its reasons to drop it and its notices, replacing earlier ones."""
        self._filled = [episode for episode in self.episodes if episode.samples]
        self._firsts = [episode.first_sample for episode in self._filled]
        without_samples: defaultdict[tuple[str, str], list[EpisodeRow]] = defaultdict(list)
        of_file: defaultdict[str, list[EpisodeRow]] = defaultdict(list)
        for episode in self.episodes:
            episode.findings, episode.reasons, episode.notices = 0, (), ()
            of_file[episode.file].append(episode)
            if not episode.samples:
                without_samples[episode.file, episode.episode].append(episode)

        def touched_by(finding: Finding) -> Iterable[EpisodeRow]:
            touched: list[EpisodeRow] = []
            for each in finding.occurrences:
                if each.sample is not None:
                    touched += self._between(each.sample, each.sample + each.count - 1) if each.episode else []
                elif each.kind == UNCHECKED and not each.episode:
                    touched += of_file[each.file]
                else:
                    touched += without_samples[each.file, each.episode]
            return {id(episode): episode for episode in touched}.values()

        for finding in findings:
            for episode in touched_by(finding):
                episode.findings += 1
                if finding.kind not in (*_NO_REASON_TO_DROP, *episode.reasons):
                    episode.reasons += (finding.kind,)
        for notice in notices:
            for episode in touched_by(notice):
                episode.notices += (notice.kind,) * (notice.kind not in episode.notices)
        for episode in self._filled:
            if not np.isfinite(episode.return_ or 0) and "nonfinite" not in episode.reasons:
                episode.reasons += ("nonfinite",)

    def _between(self, first: int, last: int) -> list[EpisodeRow]:
        return self._filled[bisect_right(self._firsts, first) - 1 : bisect_right(self._firsts, last)]

    def advice_at(self, sample: int) -> str:
        """The advice for the episode of `sample`, as of the last `assign_findings`."""
        return self._between(sample, sample)[0].advice
