"""`frozen`, for lossy video. An encoder redraws a still picture differently, so its pixels can't be compared."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from isaaclab_capture.data.arrays import Floats, HostArray
from isaaclab_capture.datasets.episodes.base import EpisodeRule, Extents, Piece
from isaaclab_capture.datasets.findings import Findings
from isaaclab_capture.datasets.tracks import FieldPath, field_name

_REDRAWN = 0.04  # how far a cell of a still picture's thumbnail wanders in H.264 at LeRobot's quality
_FEWEST_STEPS = 20  # in fewer, a slow arm changes the picture no more than the encoder does
_FEWEST_CHANGES = 20  # that show how far the state moves before this camera sees it
_FAR = 4  # times that far
_MOST_ELEMENTS = 0.6  # more than half, since one of two arms may be out of view
_FEW_EPISODES = 1 / 3  # if more have it, the robot does such things out of view


class _Still(NamedTuple):
    first: int
    last: int
    episode: int
    travel: Floats
    """(D,): the range of each element of the state meanwhile."""


class _Camera:
    def __init__(self) -> None:
        self.long: list[_Still] = []
        self.changes = 0
        self.travel_between_changes: Floats = np.zeros(())
        self._anchor: HostArray | None = None
        self._first = self._last = self._episode = -1
        self._low = self._high = np.zeros(())

    def follow(self, position: int, episode: int, cells: HostArray, state: Floats) -> None:
        goes_on = episode == self._episode and position == self._last + 1
        if goes_on and np.abs(cells - self._anchor).max() <= _REDRAWN:
            self._low = np.fmin(self._low, state)
            self._high = np.fmax(self._high, state)
            self._last = position
            return
        if not self.end() and goes_on:
            travel = np.fmax(self._high, state) - np.fmin(self._low, state)
            self.travel_between_changes = self.travel_between_changes + np.nan_to_num(travel)
            self.changes += 1
        self._anchor = cells.copy()
        self._first = self._last = position
        self._episode = episode
        self._low = self._high = state

    def end(self) -> bool:
        """Returns whether the picture has been still for long."""
        is_long = self._last - self._first >= _FEWEST_STEPS
        if is_long:
            self.long.append(_Still(self._first, self._last, self._episode, self._high - self._low))
        return is_long


class StillRule(EpisodeRule):
    def __init__(self, findings: Findings) -> None:
        super().__init__(findings)
        self._cameras: defaultdict[tuple[FieldPath, int], _Camera] = defaultdict(_Camera)

    def follow(self, piece: Piece) -> None:
        if not piece.traits.is_video or not piece.states:
            return
        states = np.concatenate([piece.rows(key) for key in piece.states], axis=1, dtype=np.float64)
        for key, cells in piece.thumbnails.items():
            camera = self._cameras[key, states.shape[1]]
            shows_something = np.ptp(cells, axis=(1, 2)).max(axis=1) > 2 * _REDRAWN  # or else it is `blank`
            for row in np.flatnonzero(piece.block.has(key) & shows_something).tolist():
                camera.follow(piece.position + row, int(piece.episodes[row]), cells[row], states[row])

    def judge(self, extents: Extents) -> None:
        for (key, _), camera in self._cameras.items():
            camera.end()
            if camera.changes < _FEWEST_CHANGES or not camera.travel_between_changes.any():
                continue
            usual = camera.travel_between_changes / camera.changes
            moves = usual > 0
            frozen = [
                still for still in camera.long if np.mean(still.travel[moves] > _FAR * usual[moves]) >= _MOST_ELEMENTS
            ]
            is_rare = len({still.episode for still in frozen}) <= max(1, _FEW_EPISODES * len(extents.lengths))
            report = self.findings.add_span if is_rare else self.findings.notice
            for still in frozen:
                message = "stays the same, but for the video's noise, while most of the state moves far"
                report(
                    "frozen", field_name(key), extents.origin + still.first + 1, extents.origin + still.last, message
                )
