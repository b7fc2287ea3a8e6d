"""An episode against the others: all zeros, a joint that is stuck, actions of another size, an odd length."""

from collections import defaultdict

import numpy as np

from isaaclab_capture.base.messages import list_briefly
from isaaclab_capture.data.arrays import HostArray, Integers
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.datasets.episodes.base import (
    EpisodeBlock,
    EpisodeReduction,
    EpisodeRule,
    EpisodeSpans,
    PreviousRows,
)
from isaaclab_capture.datasets.findings import Findings, name_elements
from isaaclab_capture.datasets.tracks import FieldPath

_FEWEST_STEPS = 5  # in fewer, anything may rest
# How many of the other episodes' samples must not be 0. Contact forces mostly are, and actions may be at times.
_NOT_ZERO_ELSEWHERE = {Role.STATE: 0.9, Role.ACTION: 0.5}
_MOST_JOINTS = 256  # a wider field is a map or a point cloud
_MOST_NAMED = 6  # keeps a message to one line
_OTHER_UNIT = 500  # times the usual size of an action, or times 1 if that is less
_FEWEST_EPISODES = 3  # so that two can outvote one
_ODD = 3  # times shorter or longer than any of the others


class _Field:
    """What each episode shows of one field of floats. A sample's size is that of its largest element."""

    def __init__(self) -> None:
        self.steps = PreviousRows()
        self.samples = EpisodeReduction(np.add)
        self.not_zero = EpisodeReduction(np.add)
        """The samples that are not all 0."""
        self.moves = EpisodeReduction(np.logical_or)
        """(D,): whether each element has moved."""
        self.logarithms = EpisodeReduction(np.add)
        """The sum of the logarithms of the samples' sizes, with those below 1 taken as 1."""

    def add_sizes(self, episodes: Integers, sizes: HostArray) -> None:
        """Add the (n,) `sizes` of some samples to the totals of their (n,) `episodes`."""
        self.samples.add(episodes, np.ones(len(sizes), np.int64))
        self.not_zero.add(episodes, (sizes > 0).astype(np.int64))
        self.logarithms.add(episodes, np.log(np.maximum(sizes, 1)))


def _never_move(elements: dict[int, str]) -> str:
    names = list_briefly(elements.values(), _MOST_NAMED)
    return f"element {names} never moves" if len(elements) == 1 else f"elements {names} never move"


class ValueRule(EpisodeRule):
    """`dead` for a field of zeros, `constant` for a stuck joint, and `spike` for actions in another unit."""

    def __init__(self, findings: Findings) -> None:
        super().__init__(findings)
        self._fields: defaultdict[FieldSpec, _Field] = defaultdict(_Field)
        self._action_keys: set[FieldPath] = set()

    def follow(self, batch: EpisodeBlock) -> None:
        self._action_keys.update(batch.actions)
        for key in batch.states + batch.actions:
            if not batch.stored[key].is_float:
                continue
            field = self._fields[batch.stored[key]]
            rows, present = batch.rows(key), batch.block.has(key)
            sizes = np.abs(rows).max(axis=1).astype(np.float64)
            sizes[~np.isfinite(sizes)] = 1
            field.add_sizes(batch.episodes[present], sizes[present])
            if rows.shape[1] <= _MOST_JOINTS:
                earlier, is_step = field.steps.before(batch.episodes, rows, present)
                field.moves.add(batch.episodes[present], ((rows != earlier) & is_step[:, None])[present])

    def judge(self, spans: EpisodeSpans) -> None:
        for spec, field in self._fields.items():
            self._find_zeros(spec, field, spans)
            if np.prod(spec.shape) <= _MOST_JOINTS:
                self._find_stuck(spec, field, spans)
            if spec.role is Role.ACTION:
                self._find_other_units(spec, field, spans)

    def _find_zeros(self, spec: FieldSpec, field: _Field, spans: EpisodeSpans) -> None:
        episodes, samples = field.samples.result()
        _, not_zero = field.not_zero.result()
        is_zero = not_zero == 0
        if is_zero.all() or not_zero.sum() < _NOT_ZERO_ELSEWHERE[spec.role] * samples[~is_zero].sum():
            return
        is_action, is_rare = spec.role is Role.ACTION, bool(2 * is_zero.sum() <= len(episodes))
        if is_action and len(self._action_keys) == 1:
            is_certain = True
        else:  # a field that most episodes lack, or one control among others such as a gripper, may be unused
            is_certain = is_rare and not (is_action and np.prod(spec.shape) == 1)
        for episode in episodes[is_zero & (samples >= _FEWEST_STEPS)].tolist():
            message = "is all 0 throughout, unlike in other episodes"
            self.findings.add_span("dead", spec.name, *spans.span(episode), message, is_certain=is_certain)

    def _find_stuck(self, spec: FieldSpec, field: _Field, spans: EpisodeSpans) -> None:
        episodes, moves = field.moves.result()
        is_judged = (spans.lengths[episodes] >= _FEWEST_STEPS) & moves.any(axis=1)
        episodes, moves = episodes[is_judged], moves[is_judged]
        if not len(episodes):
            return
        never = np.asarray(~moves.any(axis=0))
        if never.any() and spec.role is Role.ACTION:  # the `constant` check says so of states
            message = _never_move(name_elements(spec, np.flatnonzero(never).tolist()))
            self.findings.notice_overall("constant", spec.name, spans.origin, message)
        is_stuck = ~moves & (2 * moves.sum(axis=0) >= len(episodes))
        for position in np.flatnonzero(is_stuck.any(axis=1)):
            elements = name_elements(spec, np.flatnonzero(is_stuck[position]).tolist())
            first, last = spans.span(int(episodes[position]))
            message = f"{_never_move(elements)} in this episode, unlike in others"
            self.findings.add_span(
                "constant", spec.name, first, last, message, is_certain=False, elements=elements, cause=spec.name
            )

    def _find_other_units(self, spec: FieldSpec, field: _Field, spans: EpisodeSpans) -> None:
        """The `spike` check learns its scale from the start of each file, which may be such an episode."""
        episodes, samples = field.samples.result()
        sizes = np.exp(field.logarithms.result()[1] / samples)
        usual = np.quantile(sizes, 0.5, method="lower")
        for position in np.flatnonzero(sizes > _OTHER_UNIT * usual):
            message = f"has a size of about {sizes[position]:.3g} throughout, where up to {usual:.3g} is usual"
            self.findings.add_span("spike", spec.name, *spans.span(int(episodes[position])), message, cause=spec.name)


def find_odd_lengths(spans: EpisodeSpans, findings: Findings) -> None:
    """`odd_length`: an episode is far shorter or longer than the others."""
    lengths = spans.lengths
    usual = int(np.quantile(lengths, 0.5, method="higher"))
    is_odd = (lengths == 1) & (usual > 1)
    if len(lengths) >= _FEWEST_EPISODES:
        # A gap parts them, however many lie beyond it. The side with the median is the usual one.
        ordered = np.sort(lengths)
        for below in np.flatnonzero(ordered[1:] > _ODD * ordered[:-1]):
            is_odd |= (lengths > ordered[below]) != (usual > ordered[below])
    for episode in np.flatnonzero(is_odd).tolist():
        steps = "one step" if lengths[episode] == 1 else f"{lengths[episode]:,} steps"
        message = f"has {steps}, where the median is {usual:,}"
        findings.add_span("odd_length", "episode", *spans.span(episode), message, is_certain=False, cause="episode")
