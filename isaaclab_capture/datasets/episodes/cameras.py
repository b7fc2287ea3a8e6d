"""A camera's view against the frame before, and against what it shows in other episodes."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from isaaclab_capture.data.arrays import HostArray, Integers, Mask
from isaaclab_capture.datasets.episodes.base import EpisodeRule, Extents, Piece, Steps, Tally
from isaaclab_capture.datasets.episodes.thumbnails import NOTICEABLE, SPOILINGS, Spoiling, distance, gaps
from isaaclab_capture.datasets.findings import Findings
from isaaclab_capture.datasets.format import UNCHECKED
from isaaclab_capture.datasets.tracks import FieldPath, field_name

_CUT = 4 * NOTICEABLE  # a smaller change of the whole picture may be motion, or a change of exposure
_BETTER = 6  # times closer to the frame before, once a fault is undone
# The change into a stale episode's second frame is so many times that into its first, and any later one.
_BEYOND_FIRST = 4
_BEYOND_LATER = 2
_FEWEST_STEPS = 10  # that show how fast the picture usually changes
_LEAST_JUMP = 0.002  # on average over a picture: a small object that moves
_FEWEST_EPISODES = 3  # so that two can outvote one
_WARM_UP_FRAMES = 3  # so many may be black while a renderer starts
_TELLING = 3  # times a cell's spread over the episodes: a fault must change it by more for it to have a vote
_FEWEST_CELLS = 0.2  # of the picture must have a vote, so that no object's place decides
_NEAR = 1 / 3  # of that change: so near to the usual view must a cell come, once the fault is undone
_MOST_CELLS = 0.55  # of the votes; the robot covers some cells in any episode
_DARK = 0.1  # of full brightness; a sensor behind a lens cap stays below it
_DARKER = 4  # times, than the camera's other episodes
_BUT_FOR_A_SPECK = 0.95  # of the cells


class _Turn(NamedTuple):
    position: int
    spoiling: Spoiling


class Cuts:
    """Follows one camera."""

    def __init__(self) -> None:
        self._steps = Steps()
        self._turns: list[_Turn] = []
        self._was_step = True
        # For each episode: the change into its first frame, that into its second, and the largest later one.
        self._changes = Tally(np.maximum)

    def follow(self, position: int, episodes: Integers, cells: HostArray, present: Mask) -> None:
        """Take the (n,12,12,3) thumbnails of the samples from `position` on."""
        earlier, is_step = self._steps.before(episodes, cells, present)
        changes = np.abs(cells - earlier).mean(axis=(1, 2, 3))
        is_second = is_step & ~np.concatenate([[self._was_step], is_step[:-1]])
        self._was_step = bool(is_step[-1])
        self._changes.add(episodes, changes[:, None] * np.stack([~is_step, is_second, is_step & ~is_second], axis=1))
        for row in np.flatnonzero(is_step & (changes > NOTICEABLE)).tolist():
            self._explain(position + row, earlier[row], cells[row])

    def _explain(self, position: int, earlier: HostArray, later: HostArray) -> None:
        gap = distance(later, earlier)
        if gap < _CUT or np.ptp(earlier, axis=(0, 1)).max() < _CUT:  # black is the inverse of white, and no more
            return
        spoiling = min(SPOILINGS, key=lambda spoiling: distance(spoiling.undo(later), earlier))
        if spoiling.is_certain and _BETTER * distance(spoiling.undo(later), earlier) < gap:
            self._turns.append(_Turn(position, spoiling))

    def report(self, field: str, extents: Extents, findings: Findings) -> set[int]:
        """Returns the episodes in which the picture flips or changes its colours."""
        turned = set()
        turns = list(reversed(self._turns))
        while turns:
            position, spoiling = turns.pop()
            first = extents.origin + position
            episode = extents.episode_of(first)
            last = extents.span(episode)[1]
            if turns and turns[-1].spoiling is spoiling and extents.origin + turns[-1].position <= last:
                last = extents.origin + turns.pop().position - 1  # there it turns back
            findings.add_span(spoiling.kind, field, first, last, f"{spoiling.wording}, against the frame before")
            turned.add(episode)
        self._report_stale(field, extents, findings, turned)
        return turned

    def _report_stale(self, field: str, extents: Extents, findings: Findings, turned: set[int]) -> None:
        episodes, changes = self._changes.result()
        into_first, into_second, later = changes.T
        is_stale = into_second > np.maximum(_BEYOND_FIRST * into_first, _BEYOND_LATER * later)
        is_stale &= into_second > _LEAST_JUMP
        is_stale &= (extents.lengths[episodes] >= _FEWEST_STEPS) & (later > 0)
        is_stale &= np.diff(episodes, prepend=episodes[0]) == 1
        is_stale &= ~np.isin(episodes, list(turned))
        for first in extents.firsts[episodes[is_stale]].tolist():
            message = "still shows the old episode on the first frame after a reset. Render again after resets"
            findings.add_span("stale_reset", field, first, first, message)


class _Usual(NamedTuple):
    view: HostArray
    """(12,12,3)."""
    spread: HostArray
    """(12,12): how far a cell is from that in the median episode. Varied scenes prove nothing."""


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

    def leave_out(self, episodes: set[int]) -> None:
        self.means = self.means[[episode not in episodes for episode in self.episodes]]
        self.episodes = [episode for episode in self.episodes if episode not in episodes]

    def usual(self, chosen: Mask) -> _Usual:
        """Going by the (K,) `chosen` episodes."""
        view = np.median(self.means[chosen], axis=0)
        return _Usual(view, np.median(gaps(self.means[chosen], view), axis=0))

    def distances(self, view: HostArray) -> HostArray:
        """(K,)."""
        return np.asarray(gaps(self.means, view).mean(axis=(1, 2)))

    def guess(self, way: str) -> _Usual:
        """Going by all episodes, or by the half that is most like the first or the median. The rest may be faulty."""
        distances = self.distances(self.means[0] if way == "first" else np.median(self.means, axis=0))
        return self.usual(distances <= np.quantile(distances, 1 if way == "all" else 0.5, method="lower"))


def _likeness(views: HostArray, other: HostArray) -> HostArray:
    """(K,): in pattern, whatever the brightness. Only its order for one view means anything."""
    pattern = other - other.mean()
    return np.asarray((views * pattern).sum(axis=(1, 2, 3)) / np.linalg.norm(pattern))


def _support(restored: HostArray, healthy: HostArray, camera: _Usual) -> HostArray:
    """(K,): the share of cells in which each of the `restored` views is what `camera` usually shows.

    `healthy` is what the same restoring makes of a view that had no fault.
    """
    change = gaps(healthy, camera.view)
    votes = change > NOTICEABLE + _TELLING * camera.spread
    if votes.mean() < _FEWEST_CELLS:
        return np.zeros(len(restored))
    is_near = gaps(restored, camera.view) < _NEAR * change
    has_its_pattern = _likeness(restored, camera.view) > _likeness(restored, healthy)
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
        turned = {key: cuts.report(field_name(key), extents, self.findings) for key, cuts in self._cuts.items()}
        for key, views in self._views.items():
            views.leave_out(self._find_dark(key, extents))
        for key, views in self._views.items():
            if len(views.episodes) >= _FEWEST_EPISODES:
                self._find_spoiled(key, extents, explained=turned[key])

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

    def _explain(self, key: FieldPath, usual: Mapping[FieldPath, _Usual]) -> dict[int, tuple[Spoiling, FieldPath]]:
        """By their position, the episodes that become a usual view once a fault is undone; each with whose view."""
        faults = [(spoiling, key) for spoiling in SPOILINGS]
        for other in sorted(usual.keys() - {key}):
            faults.append((Spoiling("swapped", f"shows the view of {field_name(other)}", np.asarray), other))
        means = self._views[key].means
        support = np.stack(
            [_support(fault.undo(means), fault.undo(usual[key].view), usual[own]) for fault, own in faults]
        )
        found = np.flatnonzero(support.max(axis=0) >= _MOST_CELLS).tolist()
        return {position: faults[support[:, position].argmax()] for position in found}

    def _spoiled(self, key: FieldPath, way: str) -> dict[int, tuple[Spoiling, FieldPath]]:
        """Suspects are found against a guess, and confirmed against all the other episodes."""
        cameras = {other: views for other, views in self._views.items() if len(views.episodes) >= _FEWEST_EPISODES}
        guesses = {other: views.guess(way) for other, views in cameras.items()}
        suspects = [cameras[key].episodes[position] for position in self._explain(key, guesses)]
        healthy = {other: ~np.isin(views.episodes, suspects) for other, views in cameras.items()}
        if not suspects or 2 * len(suspects) > len(healthy[key]):
            return {}
        return self._explain(
            key, {other: cameras[other].usual(chosen) for other, chosen in healthy.items() if chosen.any()}
        )

    def _find_spoiled(self, key: FieldPath, extents: Extents, explained: set[int]) -> None:
        """An odd view may be another scene. It is a fault only if undoing one makes it a usual view."""
        views, field = self._views[key], field_name(key)
        spoiled = max((self._spoiled(key, way) for way in ("first", "median", "all")), key=len)
        is_healthy = ~np.isin(np.arange(len(views.episodes)), list(spoiled))
        if not spoiled or not is_healthy.any():
            return
        distances = np.where(is_healthy, views.distances(views.usual(is_healthy).view), np.inf)
        reference = extents.span(views.episodes[distances.argmin()])[0]
        for position, (fault, own) in spoiled.items():
            if views.episodes[position] not in explained:
                first, last = extents.span(views.episodes[position])
                message = f"{fault.wording}, going by the other episodes"
                cause = frozenset({key, own}) if own != key else None  # two cameras that trade places
                self.findings.add_span(
                    fault.kind,
                    field,
                    first,
                    last,
                    message,
                    is_certain=fault.is_certain,
                    reference=reference,
                    cause=cause,
                )
        if 2 * sum(fault.is_certain for fault, _ in spoiled.values()) == len(is_healthy):
            message = "differs in just half of the episodes. See which half is right"
            for episode in np.array(views.episodes)[is_healthy].tolist():
                self.findings.add_span(UNCHECKED, field, *extents.span(episode), message, is_certain=False)
