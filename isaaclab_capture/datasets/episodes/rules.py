"""Running the rules of episodes on each group of files that hold the same kind of data."""

from array import array

import numpy as np

from isaaclab_capture.datasets.episodes.base import EpisodeBlock, EpisodeRule, EpisodeSpans
from isaaclab_capture.datasets.episodes.cameras import CameraRule
from isaaclab_capture.datasets.episodes.clocks import ClockRule
from isaaclab_capture.datasets.episodes.copies import Copy, CopyRule
from isaaclab_capture.datasets.episodes.motion import MotionRule
from isaaclab_capture.datasets.episodes.values import ValueRule, find_odd_lengths
from isaaclab_capture.datasets.findings import Findings
from isaaclab_capture.datasets.tracks import Block, FieldSpecs

_RULES = (CameraRule, MotionRule, ValueRule, ClockRule)


class EpisodeRules:
    """Many layouts have a file for each episode, so files are judged together while their numbers keep their shapes."""

    def __init__(self, findings: Findings) -> None:
        self.copies: list[list[Copy]] = []
        """Groups of equal episodes."""
        self._findings = findings
        self._specs = FieldSpecs()
        self._period: float | None = None
        self._is_new_file = True
        self._form: object = None
        self._rules: list[EpisodeRule] = []
        self._firsts = array("q")
        self._stop = 0

    def begin_file(self, specs: FieldSpecs, period: float | None) -> None:
        self._specs, self._period = specs, period
        self._is_new_file = True

    def check(self, block: Block, first: int) -> None:
        if self._is_new_file:
            self._join_or_begin(block, first)
        starts = ~block.follows
        starts[0] |= self._is_new_file
        self._is_new_file = False
        episodes = len(self._firsts) - 1 + np.cumsum(starts)
        self._firsts.extend((first + np.flatnonzero(starts)).tolist())
        self._stop = first + len(block)
        batch = EpisodeBlock(block, episodes, first - self._firsts[0], self._specs, self._period)
        with np.errstate(all="ignore"):  # what is not finite has a check of its own
            for rule in self._rules:
                rule.follow(batch)

    def _join_or_begin(self, block: Block, first: int) -> None:
        batch = EpisodeBlock(block, np.zeros(len(block), np.int64), 0, self._specs, self._period)
        form = {key: batch.stored[key].shape for key in batch.states + batch.actions}
        if form != self._form or first != self._stop:
            self.finish()
            self._form = form
            self._rules = [CopyRule(self._findings, self.copies), *(rule(self._findings) for rule in _RULES)]

    def finish(self) -> None:
        if not self._rules:
            return
        firsts = np.array(self._firsts, np.int64)
        spans = EpisodeSpans(firsts, np.diff(firsts, append=self._stop))
        with np.errstate(all="ignore"):
            for rule in self._rules:
                rule.judge(spans)
        find_odd_lengths(spans, self._findings)
        self._rules = []
        self._firsts = array("q")
