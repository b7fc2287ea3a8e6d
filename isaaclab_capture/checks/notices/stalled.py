"""`stalled`: a reward term, or a part of an observation, was changing and has stopped at once in all envs."""

from collections.abc import Iterator

import numpy as np

from isaaclab_capture.checks.base import RunContext
from isaaclab_capture.checks.notices.base import NoticeCheck, is_joint_motion, name_elements, terms_of
from isaaclab_capture.checks.thresholds import THRESHOLDS
from isaaclab_capture.checks.window import SAMPLED_ENVS, Window
from isaaclab_capture.data.arrays import HostArray, Integers
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.data.finding import Finding

_FOR_REWARD = "Look at what it reads, and at any curriculum or event that acts at that step."
_FOR_OBSERVATION = "Look for a sensor or a buffer that is no longer updated."


class _ElementChanges:
    """When each of one field's D elements last changed, from one sampled step to the next."""

    def __init__(self, spec: FieldSpec, values: HostArray, step: int) -> None:
        """`values` are (M,D)."""
        self.spec = spec
        self.values, self.step, self.first_step = values.copy(), step, step
        self.changed_at = np.full(values.shape[1], step)
        self.streaks = np.zeros(values.shape[1], np.int64)
        """For how many samples in a row, up to its last change, each had changed in many envs."""

    def add(self, values: HostArray, step: int, episode_starts: Integers) -> None:
        goes_on = episode_starts <= self.step  # a reset may renew what a step doesn't
        if envs := np.count_nonzero(goes_on):
            counts = np.count_nonzero((values != self.values)[goes_on], axis=0)
            streaks = (self.streaks * (self.changed_at >= self.step) + 1) * (counts >= min(THRESHOLDS.enough, envs))
            self.streaks = np.where(counts, streaks, self.streaks)
            self.changed_at[counts > 0] = step
        else:  # nothing can be compared, which shows no standstill
            self.changed_at[self.changed_at >= self.step] = step
        self.values, self.step = values.copy(), step


class StalledCheck(NoticeCheck):
    """A penalty that the policy learns to avoid grows rare before it ends, and so has no streak."""

    is_for_datasets = False

    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        self._changes: dict[str, _ElementChanges] = {}
        self._next_row = 0

    def follow(self, window: Window) -> None:
        if window.first_row < self._next_row or not window.is_step[-1]:
            return
        self._next_row = window.first_row + THRESHOLDS.span_rows
        step, starts = int(window.steps[-1]), window.episode_starts[-1, :SAMPLED_ENVS]
        for field in window.numbers(Role.OBSERVATION, Role.REWARD_TERMS):
            known = self._changes.get(field.spec.name)
            if known is not None and known.spec is field.spec:
                known.add(field.sample[-1], step, starts)
            elif field.has_elements:
                self._changes[field.spec.name] = _ElementChanges(field.spec, field.sample[-1], step)

    def notices(self) -> Iterator[Finding]:
        # What happens only at some point of each episode has had its turn by then.
        longest = THRESHOLDS.well_into_training
        wait = min(max(self.context.episode_limit or longest // 4, THRESHOLDS.frozen_rows), longest)
        for known in self._changes.values():
            is_stalled = (known.streaks > THRESHOLDS.beyond_chance) & (known.step - known.changed_at >= wait)
            if is_stalled.any():
                yield from self._describe(known, np.flatnonzero(is_stalled))
            if known.spec.role is Role.OBSERVATION and known.step - known.first_step >= wait:
                yield from self._never_moved(known)

    def _never_moved(self, known: _ElementChanges) -> Iterator[Finding]:
        """Masses and gains are rightly drawn once for an env. A term that is alike in all envs has its own notice."""
        for term, elements in terms_of(known.spec):
            is_held = (known.changed_at[elements] == known.first_step).all()
            if is_held and is_joint_motion(term) and np.ptp(known.values[:, elements].astype(np.float64), axis=0).any():
                message = f"differs between envs, but has never varied within an episode{self.in_sample}"
                yield self.notice("constant", known.spec, message, _FOR_OBSERVATION, term.name)

    def _describe(self, known: _ElementChanges, stalled: Integers) -> Iterator[Finding]:
        is_reward = known.spec.role is Role.REWARD_TERMS
        weights = dict(self.context.reward_weights().items()) if is_reward else {}
        for term, elements in terms_of(known.spec):
            positions = np.flatnonzero(np.isin(elements, stalled))
            if not len(positions) or weights.get(term.name) == 0:
                continue
            values, since = known.values[:, elements[positions]], known.changed_at[elements[positions]].max()
            part = "" if len(positions) == len(elements) else f" in {name_elements(term, positions)}"
            state = f"has stayed at {values.max() or 0:.4g}" if values.min() == values.max() else "has stood still"
            message = f"varied{part} until about step {since:,}, and {state} since{self.in_sample or ', in all envs'}"
            advice = _FOR_REWARD if is_reward else _FOR_OBSERVATION
            yield self.notice("stalled", known.spec, message, advice, term.name or None)
