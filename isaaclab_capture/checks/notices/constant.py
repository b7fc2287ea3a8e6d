"""`constant`: a reward, or elements of an observation, have never varied."""

from collections.abc import Iterator

import numpy as np

from isaaclab_capture.checks.base import RunContext
from isaaclab_capture.checks.notices.base import NoticeCheck
from isaaclab_capture.checks.numbers.ranges import Ranges
from isaaclab_capture.checks.window import Window
from isaaclab_capture.data.arrays import Floats, Integers
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.data.finding import Finding

_MOST_NAMED = 6  # elements; it keeps a notice to a line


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
                advice = "Unless it is sparse or only counts steps, look at how it is computed."
                yield self.notice("constant", spec, f"has been {min(self._rewards):g} at every step", advice)
            elif spec.role in (Role.OBSERVATION, Role.STATE) and (low == high).any():
                advice = "Look for a sensor or a term that is not updated."
                yield self.notice("constant", spec, _describe(spec, low, np.flatnonzero(low == high)), advice)


def _describe(spec: FieldSpec, values: Floats, elements: Integers) -> str:
    if not spec.shape:
        return f"has been {values[0]:g} at every step"
    named = []
    for element in elements[:_MOST_NAMED]:
        index = tuple(map(int, np.unravel_index(element, spec.shape)))
        named.append(f"{spec.name_element(index)} is {values[element] or 0:.4g}")
    if len(elements) > _MOST_NAMED:
        named.append("and so on")
    return f"has never varied in {len(elements)} of its {len(values)} elements: {', '.join(named)}"
