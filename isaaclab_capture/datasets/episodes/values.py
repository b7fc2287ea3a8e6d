"""An episode's states and actions against those of the others: all zeros, a joint that is stuck, a wild action."""

from collections import defaultdict

import numpy as np

from isaaclab_capture.data.arrays import Mask, index_of
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.datasets.episodes.base import EpisodeRule, Extents, Piece, Steps, Tally
from isaaclab_capture.datasets.findings import Findings

_FEWEST_STEPS = 5  # in fewer, anything may rest
# How many of the other episodes' samples must not be 0. Contact forces mostly are, and actions may be at times.
_NOT_ZERO_ELSEWHERE = {Role.STATE: 0.9, Role.ACTION: 0.5}
_MOVES_ELSEWHERE = 0.9  # of the other episodes, for an element to be stuck in one
_MOST_JOINTS = 256  # a wider field is a map or a point cloud
_MOST_NAMED = 6
_WILD = 1000  # times the usual size of an action, or times 1 if that is less


class _Field:
    """What each episode shows of one field of floats."""

    def __init__(self) -> None:
        self.steps = Steps()
        self.counts = Tally(np.add)
        """(3,): the samples, those that are not all 0, and the sum of the logarithms of their sizes from 1 up."""
        self.moves = Tally(np.logical_or)
        """(D,)."""
        self.peaks = Tally(np.maximum)
        """The largest size, with its sample's position as the imaginary part."""


def _name_elements(spec: FieldSpec, chosen: Mask) -> str:
    elements = np.flatnonzero(chosen)
    indices = (index_of(element, spec.shape or (1,)) for element in elements[:_MOST_NAMED])
    names = ", ".join(map(spec.name_element, indices))
    if len(elements) > _MOST_NAMED:
        names += f" and {len(elements) - _MOST_NAMED} more"
    return f"element {names} never moves" if len(elements) == 1 else f"elements {names} never move"


class ValueRule(EpisodeRule):
    def __init__(self, findings: Findings) -> None:
        super().__init__(findings)
        self._fields: defaultdict[FieldSpec, _Field] = defaultdict(_Field)

    def follow(self, piece: Piece) -> None:
        positions = piece.position + np.arange(len(piece.block))
        for key in piece.states + piece.actions:
            if not piece.stored[key].is_float:
                continue
            field = self._fields[piece.stored[key]]
            rows, present = piece.rows(key), piece.block.has(key)
            sizes = np.abs(rows).max(axis=1).astype(np.float64)
            sizes[~np.isfinite(sizes)] = 1
            counts = np.stack([present, sizes > 0, np.log(np.maximum(sizes, 1))], axis=1)
            field.counts.add(piece.episodes[present], counts[present])
            field.peaks.add(piece.episodes[present], (sizes + 1j * positions)[present])
            if rows.shape[1] <= _MOST_JOINTS:
                earlier, is_step = field.steps.before(piece.episodes, rows, present)
                field.moves.add(piece.episodes[present], ((rows != earlier) & is_step[:, None])[present])

    def judge(self, extents: Extents) -> None:
        for spec, field in self._fields.items():
            self._find_zeros(spec, field, extents)
            if np.prod(spec.shape) <= _MOST_JOINTS:
                self._find_stuck(spec, field, extents)
            if spec.role is Role.ACTION:
                self._find_wild(spec, field, extents)

    def _find_zeros(self, spec: FieldSpec, field: _Field, extents: Extents) -> None:
        episodes, counts = field.counts.result()
        samples, not_zero, _ = counts.T
        is_zero = not_zero == 0
        if is_zero.all() or not_zero.sum() < _NOT_ZERO_ELSEWHERE[spec.role] * samples[~is_zero].sum():
            return
        # Where most episodes have none, it is rather something that only some tasks use.
        report = self.findings.add_span if 2 * is_zero.sum() <= len(episodes) else self.findings.notice
        for episode in episodes[is_zero & (samples >= _FEWEST_STEPS)].tolist():
            report("dead", spec.name, *extents.span(episode), "is all 0 throughout, unlike in other episodes")

    def _find_stuck(self, spec: FieldSpec, field: _Field, extents: Extents) -> None:
        episodes, moves = field.moves.result()
        is_judged = (extents.lengths[episodes] >= _FEWEST_STEPS) & moves.any(axis=1)
        episodes, moves = episodes[is_judged], moves[is_judged]
        if not len(episodes):
            return
        never = np.asarray(~moves.any(axis=0))
        if never.any() and spec.role is Role.ACTION:  # the `constant` check says so of states
            self.findings.notice_overall("constant", spec.name, extents.origin, _name_elements(spec, never))
        is_stuck = ~moves & ~never & (moves.sum(axis=0) >= _MOVES_ELSEWHERE * (len(episodes) - 1))
        for position in np.flatnonzero(is_stuck.any(axis=1)):
            message = f"{_name_elements(spec, is_stuck[position])} in this episode, unlike in others"
            self.findings.notice("constant", spec.name, *extents.span(int(episodes[position])), message)

    def _find_wild(self, spec: FieldSpec, field: _Field, extents: Extents) -> None:
        """The `spike` check knows only what came before a value, and so is lenient at the start of a file."""
        samples, _, logarithms = field.counts.result()[1].sum(axis=0)
        usual = np.exp(logarithms / samples)
        peaks = field.peaks.result()[1]
        is_wild = peaks.real > _WILD * usual
        if is_wild.sum() > max(1, len(peaks) / 2):
            return  # the actions are of that size
        for peak in peaks[is_wild].tolist():
            sample = extents.origin + int(peak.imag)
            message = f"reaches a size of {peak.real:.3g}, where up to {usual:.3g} is usual"
            self.findings.add_span("spike", spec.name, sample, sample, message)
