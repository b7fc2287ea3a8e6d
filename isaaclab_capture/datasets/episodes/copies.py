"""`duplicate`: an episode has the very states and actions of an earlier one."""

import hashlib
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from isaaclab_capture.data.arrays import HostArray
from isaaclab_capture.datasets.episodes.base import EpisodeRule, Extents, Piece
from isaaclab_capture.datasets.episodes.thumbnails import NOTICEABLE
from isaaclab_capture.datasets.findings import Findings
from isaaclab_capture.datasets.tracks import FieldPath, is_state

_FEWEST_STEPS = 8  # shorter episodes can agree by chance


class _Print(NamedTuple):
    digest: bytes
    is_continuous: bool
    """Some of the numbers are floats, with or beside which there is an observation."""
    views: dict[FieldPath, HostArray]
    """A thumbnail of each camera's first frame."""


class CopyRule(EpisodeRule):
    def __init__(self, findings: Findings) -> None:
        super().__init__(findings)
        self._prints: list[_Print] = []
        self._episode = 0
        self._begin()

    def _begin(self) -> None:
        self._hashes: defaultdict[FieldPath, hashlib._Hash] = defaultdict(hashlib.sha256)
        self._views: dict[FieldPath, HostArray] = {}
        self._has_floats = False

    def follow(self, piece: Piece) -> None:
        pictures = [key for key, spec in piece.stored.items() if is_state(key) and spec.is_picture]
        # Encoding changes a video's pixels, so pictures tell episodes apart only where no numbers do.
        observed = piece.states or pictures
        has_floats = bool(observed) and any(piece.stored[key].is_float for key in observed + piece.actions)
        starts = np.flatnonzero(np.diff(piece.episodes, prepend=-1)).tolist()
        for start, stop in pairwise([*starts, len(piece.block)]):
            if piece.episodes[start] != self._episode:
                self._end()
            self._has_floats |= has_floats
            for key in observed + piece.actions:
                self._hashes[key].update(piece.block.fields[key][start:stop].tobytes())
            for key, cells in piece.thumbnails.items():
                if key not in self._views and piece.block.has(key)[start]:
                    self._views[key] = cells[start].astype(np.float16)

    def _end(self) -> None:
        digest = b"".join(self._hashes[key].digest()[:8] for key in sorted(self._hashes))
        self._prints.append(_Print(digest, self._has_floats, self._views))
        self._episode += 1
        self._begin()

    def judge(self, extents: Extents) -> None:
        self._end()
        originals: dict[bytes, int] = {}
        for episode, print_ in enumerate(self._prints):
            if print_.digest and extents.lengths[episode] >= _FEWEST_STEPS:
                original = originals.setdefault(print_.digest, episode)
                if original != episode:
                    self._report(episode, original, extents)

    def _report(self, episode: int, original: int, extents: Extents) -> None:
        first, last = extents.span(episode)
        other = self.findings.name_episode(extents.span(original)[0], seen_from=first)
        message = f"repeats {other}, value for value"
        copy, source = self._prints[episode], self._prints[original]
        cameras = copy.views.keys() & source.views.keys()
        if any(np.abs(copy.views[key] - source.views[key]).mean() > NOTICEABLE for key in cameras):
            self.findings.notice("duplicate", "episode", first, last, f"{message}, with other pictures, as in a replay")
        elif not copy.is_continuous:
            self.findings.notice("duplicate", "episode", first, last, f"{message}, which so simple a task may allow")
        else:
            self.findings.add(self.findings.placed("duplicate", "episode", first, last - first + 1, message))
