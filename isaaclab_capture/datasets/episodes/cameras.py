"""`blank`, `swapped`, `flipped` and `colours`: an episode's view against what its camera usually shows."""

from collections import defaultdict
from functools import cached_property

import numpy as np

from isaaclab_capture.data.arrays import HostArray
from isaaclab_capture.datasets.episodes.base import EpisodeRule, Extents, Piece, Tally
from isaaclab_capture.datasets.episodes.cuts import Cuts
from isaaclab_capture.datasets.episodes.thumbnails import NOTICEABLE, SPOILINGS, Spoiling, gaps
from isaaclab_capture.datasets.findings import Findings
from isaaclab_capture.datasets.tracks import FieldPath, field_name

_FEWEST_EPISODES = 3  # so that two can outvote one
_WARM_UP_FRAMES = 3  # so many may be black while a renderer starts
_TELLING = 3  # times a cell's spread over the episodes: a fault must change it by more for it to have a vote
_FEWEST_CELLS = 0.2  # of the picture must have a vote, so that no object's place decides
_NEAR = 1 / 3  # of that change: so near to the usual view must a cell come, once the fault is undone
_MOST_CELLS = 0.55  # of the votes; the robot covers some cells in any episode
_DARK = 0.1  # of full brightness; a sensor behind a lens cap stays below it
_DARKER = 4  # times, than the camera's other episodes
_BUT_FOR_A_SPECK = 0.95  # of the cells


class _Views:
    """The mean picture of one camera in each of K episodes."""

    def __init__(self) -> None:
        self.sums = Tally(np.add)
        self.counts = Tally(np.add)

    @cached_property
    def episodes(self) -> list[int]:
        return [int(episode) for episode in self.counts.result()[0]]

    @cached_property
    def means(self) -> HostArray:
        """(K,12,12,3)."""
        return np.asarray(self.sums.result()[1] / self.counts.result()[1][:, None, None, None])

    @cached_property
    def usual(self) -> HostArray:
        return np.asarray(np.median(self.means, axis=0))

    @cached_property
    def spread(self) -> HostArray:
        """(12,12): how far a cell is from the usual in the median episode. Varied scenes prove nothing."""
        return np.asarray(np.median(gaps(self.means, self.usual), axis=0))


def _likeness(views: HostArray, other: HostArray) -> HostArray:
    """(K,): in pattern, whatever the brightness. Only its order for one view means anything."""
    pattern = other - other.mean()
    return np.asarray((views * pattern).sum(axis=(1, 2, 3)) / np.linalg.norm(pattern))


def _support(restored: HostArray, healthy: HostArray, camera: _Views) -> HostArray:
    """(K,): the share of cells in which each of the `restored` views is what `camera` usually shows.

    `healthy` is what the same restoring makes of a view that had no fault.
    """
    change = gaps(healthy, camera.usual)
    votes = change > NOTICEABLE + _TELLING * camera.spread
    if votes.mean() < _FEWEST_CELLS:
        return np.zeros(len(restored))
    is_near = gaps(restored, camera.usual) < _NEAR * change
    has_its_pattern = _likeness(restored, camera.usual) > _likeness(restored, healthy)
    return np.asarray(is_near[:, votes].mean(axis=1) * has_its_pattern)


class CameraRule(EpisodeRule):
    def __init__(self, findings: Findings) -> None:
        super().__init__(findings)
        self._views: defaultdict[FieldPath, _Views] = defaultdict(_Views)
        self._cuts: defaultdict[FieldPath, Cuts] = defaultdict(Cuts)

    def follow(self, piece: Piece) -> None:
        for key, cells in piece.thumbnails.items():
            present = piece.block.has(key)
            self._views[key].sums.add(piece.episodes[present], cells[present])
            self._views[key].counts.add(piece.episodes[present], np.ones(present.sum(), np.float32))
            self._cuts[key].follow(piece.position, piece.episodes, cells, present)

    def judge(self, extents: Extents) -> None:
        for key, views in self._views.items():
            turned = self._cuts[key].report(field_name(key), extents, self.findings)
            dark = self._find_dark(key, extents)
            if len(views.episodes) >= _FEWEST_EPISODES:
                self._find_spoiled(key, extents, explained=turned | dark)

    def _find_dark(self, key: FieldPath, extents: Extents) -> set[int]:
        views = self._views[key]
        levels = np.quantile(np.abs(views.means).max(axis=3), _BUT_FOR_A_SPECK, axis=(1, 2))
        usual = np.quantile(levels, 0.5, method="higher")
        is_dark = (levels < _DARK) & (_DARKER * levels < usual) & (usual > _DARK)
        is_dark &= views.counts.result()[1] > _WARM_UP_FRAMES
        dark = {views.episodes[position] for position in np.flatnonzero(is_dark)}
        for episode in sorted(dark):
            message = "is nearly all black throughout, though this camera is lit in other episodes"
            self.findings.add_span("blank", field_name(key), *extents.span(episode), message)
        return dark

    def _find_spoiled(self, key: FieldPath, extents: Extents, explained: set[int]) -> None:
        """An odd view may be another scene. It is a fault only if undoing one makes it a usual view."""
        views = self._views[key]
        faults = [(spoiling, views) for spoiling in SPOILINGS]
        for other, others in self._views.items():
            if other != key and len(others.episodes) >= _FEWEST_EPISODES:
                faults.append((Spoiling("swapped", f"shows the view of {field_name(other)}", np.asarray), others))
        support = np.stack([_support(fault.undo(views.means), fault.undo(views.usual), own) for fault, own in faults])
        for position in np.flatnonzero(support.max(axis=0) >= _MOST_CELLS):
            episode = views.episodes[position]
            if episode not in explained:
                fault, _ = faults[support[:, position].argmax()]
                report = self.findings.add_span if fault.is_certain else self.findings.notice
                message = f"{fault.wording}, going by the other episodes"
                report(fault.kind, field_name(key), *extents.span(episode), message)
