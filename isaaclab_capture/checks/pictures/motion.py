"""Evidence, besides its pictures, that an env has moved or differs from another: its state, actions and rewards."""

from collections import deque

import numpy as np

from isaaclab_capture.checks.thresholds import THRESHOLDS
from isaaclab_capture.checks.window import Field, Window, is_sample_row
from isaaclab_capture.data.arrays import Floats, HostArray, Integers, Mask
from isaaclab_capture.data.fields import Role

_KEPT_ROWS = 64  # of actions and rewards
_ACTION_BINS = 64


def _at_every_row(window: Window, field: Field) -> HostArray:
    """(T,N,D) float32: its first elements. A row that lacks them has those of the next, and what is wild is 0."""
    values = field.leading
    if len(values) != len(window):
        values = values[np.searchsorted(field.rows, np.arange(len(window))).clip(max=len(values) - 1)]
    return np.nan_to_num(values.astype(np.float32), posinf=0, neginf=0)


class MotionEvidence:
    """The *state* is the observations that are no pictures; without any, the simulator's; failing that, the reward."""

    def __init__(self, num_envs: int) -> None:
        self.has_state = False
        self.states: HostArray = np.zeros((1, num_envs, 0), np.float32)
        """(T,N,D), in the latest window."""
        self._num_envs = num_envs
        self._history: deque[tuple[int, HostArray, HostArray]] = deque()
        """Without a state: the first row of each recent window, its (T,N,A) actions in bins, and its (T,N) rewards."""
        self._used_actions = np.zeros(_ACTION_BINS, bool)
        self._last_sample: tuple[HostArray, Integers] | None = None
        self._in_a_row = self._between_samples = self._largest_travel = np.zeros(0)

    def follow(self, window: Window) -> None:
        before = self.states[-1]
        fields = [field for field in window.numbers(Role.OBSERVATION, Role.STATE) if field.kept_peaks is None]
        fields = fields or [
            field for field in window.numbers(Role.SIMULATOR_STATE) if field.spec.is_float and field.has_elements
        ]
        self.has_state = bool(fields)
        parts = [_at_every_row(window, field) for field in fields or window.numbers(Role.REWARD)]
        self.states = np.concatenate([np.zeros((len(window), self._num_envs, 0), np.float32), *parts], axis=2)
        if not self.has_state:
            self._follow_actions(window)
        if self.states.shape[1:] != before.shape:
            if self.states.shape[2]:
                self._in_a_row = self._between_samples = self._largest_travel = np.zeros(self.states.shape[2])
                self._last_sample = None
            before = self.states[0]
        for row in range(len(window)):
            if is_sample_row(window.first_row + row) and self.states.shape[2]:
                self._learn(self.states[row - 1] if row else before, self.states[row], window.episode_starts[row])

    def _learn(self, before: HostArray, state: HostArray, starts: Integers) -> None:
        if self._last_sample is not None and (goes_on := starts == self._last_sample[1]).any():
            travel = np.abs(state - self._last_sample[0])[goes_on].mean(axis=0)
            self._in_a_row = self._in_a_row + np.abs(state - before)[goes_on].mean(axis=0)
            self._between_samples = self._between_samples + travel
            self._largest_travel = np.maximum(self._largest_travel, travel)
        self._last_sample = state.copy(), starts

    def is_far(self, distances: Floats, *, has_moved_in_view: bool, is_recorded: bool = False) -> Mask:
        """(M,D) to (M,): over 40% of the elements have gone a quarter as far as between two lively samples.

        If some elements drift as a pose does, only those count, since noise goes as far in one row as in many.
        """
        if distances.shape[1] != len(self._largest_travel):
            return np.zeros(len(distances), bool)
        drifts = THRESHOLDS.most * self._between_samples > self._in_a_row
        counts = drifts if drifts.any() or not self.has_state else self._largest_travel > 0
        if self.has_state and not self._largest_travel.any():
            counts, has_moved_in_view = np.asarray(distances.any(axis=0)), False
        least = THRESHOLDS.least_move if has_moved_in_view else THRESHOLDS.visible_move
        is_moving = counts & (THRESHOLDS.moved * self._largest_travel > least)
        if is_recorded and is_moving.any():  # demonstrations often leave an arm at rest, which would outvote the other
            counts = is_moving
        is_far = distances[:, counts] > np.maximum(THRESHOLDS.moved * self._largest_travel[counts], least)
        return np.asarray(is_far.sum(axis=1) > (1 - THRESHOLDS.most) * np.count_nonzero(counts))

    def _follow_actions(self, window: Window) -> None:
        actions, rewards = window.numbers(Role.ACTION), window.numbers(Role.REWARD)
        if not (actions and rewards and actions[0].has_elements):
            return
        values = _at_every_row(window, actions[0])[..., 0]
        bins = np.round(2 * values).clip(-2, 2) if actions[0].spec.is_float and (values % 1).any() else 2 * values
        bins = bins.astype(np.int64) % (_ACTION_BINS - 1)
        self._used_actions[bins] = True
        while len(self._history) > 1 and window.first_row - self._history[1][0] >= _KEPT_ROWS:
            self._history.popleft()
        self._history.append((window.first_row, bins, self.states[..., 0]))

    def _recent(self, envs: Integers, first_row: int, last_row: int) -> tuple[Integers, Floats]:
        """The (R,M) actions and rewards after `first_row` and up to `last_row`, as far as they are kept."""
        if not self._history:
            return np.zeros((0, len(envs)), np.int64), np.zeros((0, len(envs)))
        offset = self._history[0][0]
        rows = slice(max(first_row + 1 - offset, 0), max(last_row + 1 - offset, 0))
        actions = np.concatenate([each[:, envs] for _, each, _ in self._history])
        return actions[rows], np.concatenate([each[:, envs] for _, _, each in self._history])[rows]

    def has_tried_most(self, envs: Integers, first_row: int, last_row: int) -> Mask:
        """(M,): it has taken most of the actions that the run has. Many a button does nothing at a given place."""
        actions = np.sort(self._recent(envs, first_row, last_row)[0], axis=0)
        tried = 1 + np.count_nonzero(actions[1:] != actions[:-1], axis=0)
        return np.asarray(tried >= max(THRESHOLDS.nearly_all * np.count_nonzero(self._used_actions), 2))

    def act_apart(self, envs: Integers, others: Integers, first_row: int, last_row: int) -> Mask:
        """(M,), for pairs: they have taken different actions."""
        ours, theirs = (self._recent(side, first_row, last_row)[0] for side in (envs, others))
        return np.asarray((ours != theirs).any(axis=0))

    def earn_apart(self, envs: Integers, others: Integers, first_row: int, last_row: int) -> Mask:
        """(M,), for pairs: one has earned clearly more than the other."""
        ours, theirs = (self._recent(side, first_row, last_row)[1].sum(axis=0) for side in (envs, others))
        return np.asarray(np.abs(ours - theirs) > THRESHOLDS.moved * np.maximum(np.abs(ours), np.abs(theirs)))
