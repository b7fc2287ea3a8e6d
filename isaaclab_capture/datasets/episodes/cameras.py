"""A camera's view against the frame before, and against what it shows in other episodes."""

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

import numpy as np

from isaaclab_capture.base.messages import counted
from isaaclab_capture.data.arrays import HostArray, Integers, Mask
from isaaclab_capture.datasets.episodes.base import (
    EpisodeBlock,
    EpisodeReduction,
    EpisodeRule,
    EpisodeSpans,
    PreviousRows,
)
from isaaclab_capture.datasets.episodes.thumbnails import IMAGE_FAULTS, NOTICEABLE, ImageFault, distance, gaps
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
_VOTING_SPREADS = 3  # times a cell's spread over the episodes: a fault must change it by more for it to have a vote
_FEWEST_CELLS = 0.2  # of the picture must have a vote, so that no object's place decides
_NEAR = 1 / 3  # of that change: so near to the usual view must a cell come, once the fault is undone
_MOST_CELLS = 0.55  # of the votes; the robot covers some cells in any episode
_MOST_COMPARED = 64  # episodes that tell what is usual, since that is worked out for each suspect
_DARK = 0.1  # of full brightness; a sensor behind a lens cap stays below it
_DARKER = 4  # times, than the camera's other episodes
_DARK_SHARE = 0.95  # of the cells, so that a speck of light doesn't count


class _FaultOnset(NamedTuple):
    position: int
    fault: ImageFault


class _FrameChanges:
    """Finds sudden flips, colour changes and stale first frames in one camera's consecutive frames."""

    def __init__(self) -> None:
        self._steps = PreviousRows()
        self._onsets: list[_FaultOnset] = []
        self._was_step = True
        # For each episode: the change into its first frame, that into its second, and the largest later one.
        self._changes = EpisodeReduction(np.maximum)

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
        fault = min(IMAGE_FAULTS, key=lambda fault: distance(fault.undo(later), earlier))
        if fault.is_certain and _BETTER * distance(fault.undo(later), earlier) < gap:
            self._onsets.append(_FaultOnset(position, fault))

    def report(self, field: str, spans: EpisodeSpans, findings: Findings) -> set[int]:
        """Add the findings, and return the episodes within which the picture flips or changes its colours."""
        turned = set()
        onsets = list(reversed(self._onsets))
        while onsets:
            position, fault = onsets.pop()
            first = spans.origin + position
            episode = spans.episode_of(first)
            last = spans.span(episode)[1]
            if onsets and onsets[-1].fault is fault and spans.origin + onsets[-1].position <= last:
                last = spans.origin + onsets.pop().position - 1  # there it turns back
            findings.add_span(fault.kind, field, first, last, f"{fault.wording}, against the frame before")
            turned.add(episode)
        self._report_stale(field, spans, findings, turned)
        return turned

    def _report_stale(self, field: str, spans: EpisodeSpans, findings: Findings, turned: set[int]) -> None:
        episodes, changes = self._changes.result()
        into_first, into_second, later = changes.T
        is_stale = into_second > np.maximum(_BEYOND_FIRST * into_first, _BEYOND_LATER * later)
        is_stale &= into_second > _LEAST_JUMP
        is_stale &= (spans.lengths[episodes] >= _FEWEST_STEPS) & (later > 0)
        is_stale &= np.diff(episodes, prepend=episodes[0]) == 1
        is_stale &= ~np.isin(episodes, list(turned))
        for first in spans.firsts[episodes[is_stale]].tolist():
            message = "still shows the old episode on the first frame after a reset. Render again after resets"
            findings.add_span("stale_reset", field, first, first, message)


class _Usual(NamedTuple):
    """What a camera shows in most episodes."""

    view: HostArray
    """(12,12,3): the median thumbnail."""
    spread: HostArray
    """(12,12): how far a cell is from that in the median episode. Varied scenes prove nothing."""


class _Candidate(NamedTuple):
    """A fault that may explain odd views, and for each of K episodes the share of cells that support it."""

    fault: ImageFault
    support: HostArray
    cause: frozenset[FieldPath] | None = None
    """The two cameras, if they trade places."""


class _MeanViews:
    """The mean picture of one camera in each of K episodes."""

    def __init__(self) -> None:
        self.sums = EpisodeReduction(np.add)
        self.counts = EpisodeReduction(np.add)

    @cached_property
    def episodes(self) -> list[int]:
        return [int(episode) for episode in self.counts.result()[0]]

    @cached_property
    def means(self) -> HostArray:
        """The (K,12,12,3) mean thumbnails."""
        return np.asarray(self.sums.result()[1] / self.counts.result()[1][:, None, None, None])

    def leave_out(self, episodes: set[int]) -> None:
        self.means = self.means[[episode not in episodes for episode in self.episodes]]
        self.episodes = [episode for episode in self.episodes if episode not in episodes]


def _usual(views: HostArray) -> _Usual:
    view = np.median(views, axis=0)
    return _Usual(view, np.median(gaps(views, view), axis=0))


def _distances(views: HostArray, view: HostArray) -> HostArray:
    """The (K,) mean distances of K thumbnails from `view`."""
    return np.asarray(gaps(views, view).mean(axis=(1, 2)))


def _minority(flags: Mask) -> Mask:
    """(K,1,1,1): the smaller of two sides, or of equal ones that without the first episode."""
    is_inverted = 2 * flags.sum() + flags[0] > len(flags)
    return np.asarray((flags != is_inverted)[:, None, None, None])


def _aligned(fault: ImageFault, views: HostArray) -> HostArray:
    """All K views turned the same way, so that they are the same however many have the fault."""
    anchor, undone = views[_distances(views, np.median(views, axis=0)).argmin()], fault.undo(views)
    return np.where(_minority(_distances(undone, anchor) < _distances(views, anchor)), undone, views)


def _usual_unswapped(one: _MeanViews, other: _MeanViews) -> tuple[_Usual, _Usual]:
    """The usual views of two cameras, after the episodes in which they have traded places are put back."""
    _, in_one, in_other = np.intersect1d(one.episodes, other.episodes, return_indices=True)
    if len(in_one) < _FEWEST_EPISODES:
        return _usual(one.means), _usual(other.means)
    ours, theirs = one.means[in_one], other.means[in_other]
    anchor = _distances(ours, theirs).argmax()
    kept, traded = (
        _distances(a, ours[anchor]) + _distances(b, theirs[anchor]) for a, b in ((ours, theirs), (theirs, ours))
    )
    is_swapped = _minority(traded < kept)
    return _usual(np.where(is_swapped, theirs, ours)), _usual(np.where(is_swapped, ours, theirs))


def _likeness(views: HostArray, other: HostArray) -> HostArray:
    """(K,): how alike `views` and `other` are in pattern, whatever their brightness. Only for comparing two."""
    pattern = other - other.mean()
    return np.asarray((views * pattern).sum(axis=(1, 2, 3)) / np.linalg.norm(pattern))


def _support(restored: HostArray, healthy: HostArray, camera: _Usual) -> HostArray:
    """(K,): the share of cells in which each of the `restored` views is what `camera` usually shows.

    `healthy` is what the same restoring makes of a view that had no fault.
    """
    change = gaps(healthy, camera.view)
    votes = change > NOTICEABLE + _VOTING_SPREADS * camera.spread
    if votes.mean() < _FEWEST_CELLS:
        return np.zeros(len(restored))
    is_near = gaps(restored, camera.view) < _NEAR * change
    has_its_pattern = _likeness(restored, camera.view) > _likeness(restored, healthy)
    return np.asarray(is_near[:, votes].mean(axis=1) * has_its_pattern)


def _support_of(fault: ImageFault, views: HostArray) -> HostArray:
    """(K,): the support for `fault` in each view, against a usual view that the suspects alone can't have set."""

    def against(others: HostArray, chosen: Mask | slice) -> HostArray:
        usual = _usual(others[:: -(-len(others) // _MOST_COMPARED)])
        return _support(fault.undo(views[chosen]), fault.undo(usual.view), usual)

    aligned = _aligned(fault, views)
    support = against(aligned, slice(None))
    is_suspect = support >= _MOST_CELLS
    if is_suspect.any() and not is_suspect.all():
        for at in np.flatnonzero(is_suspect).tolist():
            (support[at],) = against(np.delete(aligned, at, axis=0), slice(at, at + 1))
        support[is_suspect] *= against(views[~is_suspect], is_suspect) >= _MOST_CELLS / 2
    return support


class CameraRule(EpisodeRule):
    """`blank`, `flipped`, `colours`, `swapped` and `stale_reset`, by comparing a camera's episodes."""

    def __init__(self, findings: Findings) -> None:
        super().__init__(findings)
        self._views: defaultdict[FieldPath, _MeanViews] = defaultdict(_MeanViews)
        self._frame_changes: defaultdict[FieldPath, _FrameChanges] = defaultdict(_FrameChanges)

    def follow(self, batch: EpisodeBlock) -> None:
        for key, cells in batch.thumbnails.items():
            present = batch.block.has(key)
            self._views[key].sums.add(batch.episodes[present], cells[present])
            self._views[key].counts.add(batch.episodes[present], np.ones(present.sum(), np.float32))
            self._frame_changes[key].follow(batch.position, batch.episodes, cells, present)

    def judge(self, spans: EpisodeSpans) -> None:
        # What one fault explains is left out of the next search, so that it can't pass for a usual view.
        for key, views in self._views.items():
            turned = self._frame_changes[key].report(field_name(key), spans, self.findings)
            views.leave_out(turned | self._find_dark(key, spans))
            if len(views.episodes) >= _FEWEST_EPISODES:
                candidates = [_Candidate(fault, _support_of(fault, views.means)) for fault in IMAGE_FAULTS]
                views.leave_out(self._report(key, candidates, spans))
        cameras = [key for key, views in self._views.items() if len(views.episodes) >= _FEWEST_EPISODES]
        for key in cameras:
            self._report(key, [self._swap(key, other) for other in cameras if other != key], spans)

    def _find_dark(self, key: FieldPath, spans: EpisodeSpans) -> set[int]:
        views = self._views[key]
        levels = np.quantile(np.abs(views.means).max(axis=3), _DARK_SHARE, axis=(1, 2))
        usual = np.quantile(levels, 0.5, method="higher")
        is_dark = (levels < _DARK) & (_DARKER * levels < usual) & (usual > _DARK)
        is_dark &= views.counts.result()[1] > _WARM_UP_FRAMES
        dark = {views.episodes[position] for position in np.flatnonzero(is_dark)}
        for episode in sorted(dark):
            message = "is nearly all black throughout, though this camera is lit in other episodes"
            self.findings.add_span("blank", field_name(key), *spans.span(episode), message)
        return dark

    def _swap(self, key: FieldPath, other: FieldPath) -> _Candidate:
        ours, theirs = _usual_unswapped(self._views[key], self._views[other])
        fault = ImageFault("swapped", f"shows the view of {field_name(other)}", np.asarray)
        return _Candidate(fault, _support(self._views[key].means, ours.view, theirs), frozenset({key, other}))

    def _report(self, key: FieldPath, candidates: list[_Candidate], spans: EpisodeSpans) -> set[int]:
        """An odd view may be another scene. It is a fault only if undoing one makes it usual. Returns the episodes."""
        views, field = self._views[key], field_name(key)
        support = np.reshape([each.support for each in candidates], (-1, len(views.episodes)))
        is_spoiled = (support >= _MOST_CELLS).any(axis=0)
        if is_spoiled.all() or not is_spoiled.any():
            return set()
        healthy = np.array(views.episodes)[~is_spoiled].tolist()
        likest = _distances(views.means[~is_spoiled], _usual(views.means[~is_spoiled]).view).argmin()
        reference = spans.span(healthy[likest])[0]
        spoiled = {views.episodes[at]: candidates[support[:, at].argmax()] for at in np.flatnonzero(is_spoiled)}
        others = counted(len(healthy), "other episode")
        for episode, (fault, _, cause) in spoiled.items():
            self.findings.add_span(
                fault.kind,
                field,
                *spans.span(episode),
                f"{fault.wording}, compared with {others}. See which are right: the fault may be in the others",
                is_certain=fault.is_certain,
                reference=reference,
                cause=cause,
            )
        differing = sum(each.fault.is_certain for each in spoiled.values())
        if differing >= len(healthy):
            message = f"differs in {differing:,} other episodes, and the data can't tell which are right"
            for episode in healthy:
                self.findings.add_span(UNCHECKED, field, *spans.span(episode), message, is_certain=False)
        return set(spoiled)
