"""Sudden changes of a camera's whole picture: it flips or changes its colours, or only now leaves the last episode."""

from typing import NamedTuple

import numpy as np

from isaaclab_capture.data.arrays import HostArray, Integers, Mask
from isaaclab_capture.datasets.episodes.base import Extents, Steps, Tally
from isaaclab_capture.datasets.episodes.thumbnails import NOTICEABLE, SPOILINGS, Spoiling, distance
from isaaclab_capture.datasets.findings import Findings

_CUT = 4 * NOTICEABLE  # a smaller change of the whole picture may be motion, or a change of exposure
_BETTER = 6  # times closer to the frame before, once a fault is undone
# The change into a stale episode's second frame is so many times that into its first, and any later one.
_BEYOND_FIRST = 4
_BEYOND_LATER = 2
_FEWEST_STEPS = 10  # that show how fast the picture usually changes
_LEAST_JUMP = 0.002  # on average over a picture: a small object that moves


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
