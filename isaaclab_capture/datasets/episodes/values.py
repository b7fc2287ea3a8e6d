"""An episode's states and actions against those of the others: all zeros, a joint that is stuck, a wild action."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from isaaclab_capture.data.arrays import HostArray, Integers, Mask, index_of
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.datasets.episodes.base import EpisodeRule, Extents, Piece, Steps, Tally
from isaaclab_capture.datasets.findings import Findings
from isaaclab_capture.datasets.tracks import FieldPath

_FEWEST_STEPS = 5  # in fewer, anything may rest
# How many of the other episodes' samples must not be 0. Contact forces mostly are, and actions may be at times.
_NOT_ZERO_ELSEWHERE = {Role.STATE: 0.9, Role.ACTION: 0.5}
_MOVES_ELSEWHERE = 0.9  # of the other episodes, for an element to be stuck in one
_MOST_JOINTS = 256  # a wider field is a map or a point cloud
_MOST_NAMED = 6  # keeps a message to one line
_WILD = 1000  # times the usual size of an action, or times 1 if that is less


class _Peak(NamedTuple):
    size: float
    position: int


class _Field:
    """What each episode shows of one field of floats. A sample's size is that of its largest element."""

    def __init__(self) -> None:
        self.steps = Steps()
        self.samples = Tally(np.add)
        self.not_zero = Tally(np.add)
        """The samples that are not all 0."""
        self.moves = Tally(np.logical_or)
        """(D,)."""
        self.logarithms = 0.0
        """The sum over all samples, of their sizes from 1 up."""
        self.peaks: dict[int, _Peak] = {}
        """By episode, of those that are large enough to be wild."""

    def add_sizes(self, episodes: Integers, positions: Integers, sizes: HostArray) -> None:
        """Each is (n,)."""
        self.samples.add(episodes, np.ones(len(sizes), np.int64))
        self.not_zero.add(episodes, (sizes > 0).astype(np.int64))
        self.logarithms += float(np.log(np.maximum(sizes, 1)).sum())
        for episode in np.unique(episodes[sizes > _WILD]).tolist():
            start, stop = np.searchsorted(episodes, [episode, episode + 1])
            row = start + sizes[start:stop].argmax()
            peak = _Peak(float(sizes[row]), int(positions[row]))
            self.peaks[episode] = max(self.peaks.get(episode, peak), peak, key=lambda each: each.size)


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
        self._action_keys: set[FieldPath] = set()

    def follow(self, piece: Piece) -> None:
        positions = piece.position + np.arange(len(piece.block))
        self._action_keys.update(piece.actions)
        for key in piece.states + piece.actions:
            if not piece.stored[key].is_float:
                continue
            field = self._fields[piece.stored[key]]
            rows, present = piece.rows(key), piece.block.has(key)
            sizes = np.abs(rows).max(axis=1).astype(np.float64)
            sizes[~np.isfinite(sizes)] = 1
            field.add_sizes(piece.episodes[present], positions[present], sizes[present])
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
        episodes, samples = field.samples.result()
        _, not_zero = field.not_zero.result()
        is_zero = not_zero == 0
        if is_zero.all() or not_zero.sum() < _NOT_ZERO_ELSEWHERE[spec.role] * samples[~is_zero].sum():
            return
        # Where most episodes have none, it is rather something that only some tasks use.
        is_rare = 2 * is_zero.sum() <= len(episodes)
        # An episode may have no use for one control among others, such as a gripper.
        is_one_control = spec.role is Role.ACTION and np.prod(spec.shape) == 1 and len(self._action_keys) > 1
        report = self.findings.add_span if is_rare and not is_one_control else self.findings.notice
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
        episodes, samples = field.samples.result()
        usual = np.exp(field.logarithms / samples.sum())
        wild = [peak for peak in field.peaks.values() if peak.size > _WILD * usual]
        if len(wild) > max(1, len(episodes) / 2):
            return  # the actions are of that size
        for peak in wild:
            sample = extents.origin + peak.position
            message = f"reaches a size of {peak.size:.3g}, where up to {usual:.3g} is usual"
            self.findings.add_span("spike", spec.name, sample, sample, message)
