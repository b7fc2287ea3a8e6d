"""`constant`: a reward, a term, or elements of an observation, have never varied."""

from collections.abc import Iterator

import numpy as np

from isaaclab_capture.checks.base import RunContext
from isaaclab_capture.checks.notices.base import MOST_NAMED, NoticeCheck, is_joint_motion, terms_of
from isaaclab_capture.checks.scales import Ranges
from isaaclab_capture.checks.thresholds import THRESHOLDS
from isaaclab_capture.checks.window import Window
from isaaclab_capture.data.arrays import Floats, Integers, Mask, index_of, name_index
from isaaclab_capture.data.describe import COMMAND_WORDS, GOAL_WORDS, has_word
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.data.finding import Finding
from isaaclab_capture.data.terms import Term

_FOR_REWARD = "Unless it is sparse or only counts steps, look at how it is computed."
_FOR_TERM = "Its weight is positive, so look at how it is computed, and whether the policy can get there."
_FOR_OBSERVATION = "Look for a sensor or a term that is not updated."


class ConstantCheck(NoticeCheck):
    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        self._ranges = context.shared(Ranges)
        self._rewards: set[float] = set()
        """The first two different ones."""
        self._starts: Integers | None = None

    def follow(self, window: Window) -> None:
        self._ranges.follow(window)
        if len(self._rewards) < 2:
            self._follow_rewards(window)

    def _follow_rewards(self, window: Window) -> None:
        """A step that only resets its env has a reward of 0, which is not the task's."""
        starts = window.episode_starts
        before = np.concatenate([starts[:1] if self._starts is None else self._starts, starts[:-1]])
        self._starts = starts[-1:]
        only_resets = starts != before
        for ended in (window.flags("terminated"), window.flags("truncated")):
            only_resets &= False if ended is None else ~ended
        for field in window.numbers(Role.REWARD)[:1]:
            rewards = field.numpy()[~only_resets[field.rows]]
            self._rewards.update((float(rewards.min()), float(rewards.max())) if rewards.size else ())

    def notices(self) -> Iterator[Finding]:
        for spec, low, high in self._ranges.of.values():
            if spec.role is Role.REWARD and len(self._rewards) == 1:
                yield self.notice("constant", spec, f"has been {min(self._rewards):g} at every step", _FOR_REWARD)
            elif spec.role in (Role.OBSERVATION, Role.STATE):
                yield from self._of_observation(spec, low, low == high)
            elif spec.role is Role.REWARD_TERMS and self._ranges.rows >= THRESHOLDS.well_into_training:
                weights = dict(self.context.reward_weights().items())
                for term, span in spec.spans():
                    if weights.get(term.name, 0) > 0 and not (low[span].any() or high[span].any()):
                        yield self.notice("constant", spec, "has never been earned", _FOR_TERM, term.name)

    def _of_observation(self, spec: FieldSpec, values: Floats, is_constant: Mask) -> Iterator[Finding]:
        for term, elements in terms_of(spec):
            if self._is_odd(term, is_constant[elements]):
                message = _describe(term, values[elements], np.flatnonzero(is_constant[elements]))
                yield self.notice("constant", spec, message, _FOR_OBSERVATION, term.name or None)

    def _is_odd(self, term: Term, is_constant: Mask) -> bool:
        """A command may be fixed, and so may a part of most terms: a passive joint's torque, or a goal's rotation."""
        if not term.name:
            return int(is_constant.sum()) > self._fixed_commands()
        if has_word(term.name, GOAL_WORDS):
            return False
        return bool(is_constant.any() and (is_joint_motion(term) or is_constant.all()))

    def _fixed_commands(self) -> int:
        """How many elements of the commands in the simulator's state have never varied."""
        return sum(
            int((low[span] == high[span]).sum())
            for spec, low, high in self._ranges.of.values()
            if spec.role is Role.SIMULATOR_STATE and spec.is_float
            for term, span in spec.spans()
            if has_word(term.name, COMMAND_WORDS)
        )


def _describe(term: Term, values: Floats, elements: Integers) -> str:
    if not term.shape:
        return f"has been {values[0] or 0:.4g} at every step"
    named = []
    for element in elements[:MOST_NAMED]:
        index = index_of(element, term.shape)
        named.append(f"{name_index(index, term.element_names)} is {values[element] or 0:.4g}")
    if len(elements) > MOST_NAMED:
        named.append("and so on")
    return f"has never varied in {len(elements)} of its {len(values)} elements: {', '.join(named)}"
