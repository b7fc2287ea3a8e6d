"""The table of episodes: their lengths, returns and outcomes, and which to drop."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from isaaclab_capture.data.arrays import is_numeric
from isaaclab_capture.datasets.result import Episode, Finding, SampleIndex
from isaaclab_capture.datasets.tracks import Block, FieldPath, Track, any_per_row

_SUCCESS_NAMES = ("success", "is_success", "next.success")
# These say that what surrounds an episode is wrong, and are mended there.
_NO_REASON_TO_DROP = ("gap", "statistics", "index", "unwritten")


def _is_success(key: FieldPath) -> bool:
    return key[-1] in _SUCCESS_NAMES and key[0] != "next_state"


class EpisodeTable:
    def __init__(self, index: SampleIndex) -> None:
        self.episodes: list[Episode] = []
        self._index = index
        self._track: Track | None = None
        self._has_begun = False

    def begin_track(self, track: Track, file: str, first: int) -> None:
        """A track with a name is one episode, even if it has no sample."""
        self._track = track
        self._has_begun = track.episode is not None
        if track.episode is not None:
            self.episodes.append(Episode(file, track.episode, first, success=track.success))

    def add(self, block: Block, first: int) -> None:
        assert self._track is not None
        starts = ~block.follows & (self._track.episode is None)
        starts[0] |= not self._has_begun
        self._has_begun = True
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
            elif _is_success(key) and is_numeric(values) and self._track.success is None:
                reached = np.logical_or.reduceat(any_per_row(values) & block.has(key), edges)
                for episode, success in zip(rows, reached.tolist(), strict=True):
                    episode.success = episode.success or success

    def _begin(self, first: int) -> Episode:
        file, name, _ = self._index.locate(first)
        self.episodes.append(Episode(file, name, first))
        return self.episodes[-1]

    def failures(self) -> list[Finding]:
        """A notice for each episode that is marked as failed."""
        message = "is marked as not successful"
        return [
            Finding("failed", row.file, row.episode, row.episode, row.first_sample, row.samples, "episode", message)
            for row in self.episodes
            if row.success is False and row.samples
        ]

    def blame(self, findings: Iterable[Finding]) -> None:
        """Count each finding in the episodes that it touches."""
        filled = [episode for episode in self.episodes if episode.samples]
        firsts = [episode.first_sample for episode in filled]
        empty = {(episode.file, episode.episode): [episode] for episode in self.episodes if not episode.samples}
        for finding in findings:
            if finding.sample is None:
                touched = empty.get((finding.file, finding.episode), [])
            else:
                last = finding.sample + finding.count - 1
                touched = filled[bisect_right(firsts, finding.sample) - 1 : bisect_right(firsts, last)]
            for episode in touched:
                episode.findings += 1
                if finding.kind not in (*_NO_REASON_TO_DROP, *episode.reasons):
                    episode.reasons += (finding.kind,)
        for episode in filled:
            if not np.isfinite(episode.return_ or 0) and "nonfinite" not in episode.reasons:
                episode.reasons += ("nonfinite",)
