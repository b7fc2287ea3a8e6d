"""`duplicate`: an episode has the very states and actions of another."""

import hashlib
from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from isaaclab_capture.data.arrays import HostArray
from isaaclab_capture.datasets.episodes.base import EpisodeBlock, EpisodeRule, EpisodeSpans
from isaaclab_capture.datasets.episodes.thumbnails import NOTICEABLE
from isaaclab_capture.datasets.findings import Findings
from isaaclab_capture.datasets.tracks import FieldPath, is_state

_FEWEST_STEPS = 8  # shorter episodes can agree by chance


class _Fingerprint(NamedTuple):
    digest: bytes
    is_continuous: bool
    """Some of the numbers are floats, with or beside which there is an observation."""
    views: dict[FieldPath, HostArray]
    """A thumbnail of each camera's first frame."""


class Copy(NamedTuple):
    """One of several equal episodes, by its first and last sample."""

    first: int
    last: int
    content: _Fingerprint


class CopyRule(EpisodeRule):
    """Adds each group of equal episodes to `groups`."""

    def __init__(self, findings: Findings, groups: list[list[Copy]]) -> None:
        super().__init__(findings)
        self._groups = groups
        self._fingerprints: list[_Fingerprint] = []
        self._episode = 0
        self._begin()

    def _begin(self) -> None:
        self._hashes: defaultdict[FieldPath, hashlib._Hash] = defaultdict(hashlib.sha256)
        self._views: dict[FieldPath, HostArray] = {}
        self._has_floats = False

    def follow(self, batch: EpisodeBlock) -> None:
        pictures = [key for key, spec in batch.stored.items() if is_state(key) and spec.is_picture]
        # Encoding changes a video's pixels, so pictures tell episodes apart only where no numbers do.
        observed = batch.states or pictures
        has_floats = bool(observed) and any(batch.stored[key].is_float for key in observed + batch.actions)
        starts = np.flatnonzero(np.diff(batch.episodes, prepend=-1)).tolist()
        for start, stop in pairwise([*starts, len(batch.block)]):
            if batch.episodes[start] != self._episode:
                self._end()
            self._has_floats |= has_floats
            for key in observed + batch.actions:
                self._hashes[key].update(batch.block.fields[key][start:stop].tobytes())
            for key, cells in batch.thumbnails.items():
                if key not in self._views and batch.block.has(key)[start]:
                    self._views[key] = cells[start].astype(np.float16)

    def _end(self) -> None:
        digest = b"".join(self._hashes[key].digest()[:8] for key in sorted(self._hashes))
        self._fingerprints.append(_Fingerprint(digest, self._has_floats, self._views))
        self._episode += 1
        self._begin()

    def judge(self, spans: EpisodeSpans) -> None:
        self._end()
        alike = defaultdict(list)
        for episode, fingerprint in enumerate(self._fingerprints):
            if fingerprint.digest and spans.lengths[episode] >= _FEWEST_STEPS:
                alike[fingerprint.digest].append(Copy(*spans.span(episode), fingerprint))
        self._groups += [group for group in alike.values() if len(group) > 1]


def report_copies(groups: list[list[Copy]], findings: Findings, advice_at: Callable[[int], str]) -> None:
    """Add a finding for each copy. The original of a group is its first episode that is fit to train on."""
    for group in groups:
        original = min(group, key=lambda copy: ("keep", "unchecked", "drop").index(advice_at(copy.first)))
        for first, last, content in (copy for copy in group if copy is not original):
            views = original.content.views
            cameras = content.views.keys() & views.keys()
            doubt = ""
            if any(np.abs(content.views[key] - views[key]).mean() > NOTICEABLE for key in cameras):
                doubt = ", with other pictures, as in a replay"
            elif not content.is_continuous:
                doubt = ", which so simple a task may allow"
            message = f"repeats {findings.name_episode(original.first, seen_from=first)}, value for value{doubt}"
            findings.add_span(
                "duplicate", "episode", first, last, message, is_certain=not doubt, reference=original.first
            )
