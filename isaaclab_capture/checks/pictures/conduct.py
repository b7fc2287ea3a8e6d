"""Witnesses for envs without a state: what each has tried, and what it has been paid.

The methods take M envs, and judge each between its own first row and a last row that all share.
"""

from collections import deque

import numpy as np

from isaaclab_capture.checks.window import Field, Window
from isaaclab_capture.data.arrays import HostArray, Integers, Mask, to_host
from isaaclab_capture.data.fields import Role

_MOST_ELEMENTS = 4  # of each env's action; the others would tell the same
_KEPT_ROWS = 64  # enough for the shortest hold that counts in a live run
_MOST_CHOICES = 64  # more whole numbers than this are taken as amounts
# Games have many buttons that do nothing at a given place, and walls stop a few more.
_SHARE_OF_CHOICES = 0.8
_SHARE_OF_RANGE = 1 / 3  # a few dozen normal draws span nearly half of what a million do
_SAME_REWARD = 0.1  # relative; a body at rest jitters
_ROUNDING = 1e-3
_RARE = 0.2  # of the rows; a reward that changes more often may be noise, or the cost of an action


class _RecentValues:
    """The first elements of one field."""

    def __init__(self) -> None:
        self._pieces: deque[tuple[Integers, HostArray]] = deque()

    def add(self, window: Window, field: Field) -> HostArray:
        """Returns the new (K,N,A) values."""
        values = to_host(field.measured[1][..., :_MOST_ELEMENTS]).copy()
        while self._pieces:
            numbers, oldest = self._pieces[0]
            if numbers[-1] >= window.first_row - _KEPT_ROWS and oldest.shape[2] == values.shape[2]:
                break
            self._pieces.popleft()
        self._pieces.append((window.first_row + field.rows, values))
        return values

    def between(self, envs: Integers, first_rows: Integers, last_row: int) -> HostArray:
        """(R,M,A), with R of 1 or more. Each env's first value stands in for the rows before it."""
        if self._pieces:
            numbers = np.concatenate([numbers for numbers, _ in self._pieces])
            wanted = (numbers > first_rows.min()) & (numbers <= last_row)
        if not self._pieces or not wanted.any():
            return np.zeros((1, len(envs), 0))
        values = np.concatenate([values[:, envs] for _, values in self._pieces])[wanted]
        firsts = np.searchsorted(numbers[wanted], first_rows, side="right")
        positions = np.arange(len(values))[:, None].clip(firsts).clip(max=len(values) - 1)
        return np.take_along_axis(values, positions[..., None], axis=0)


def _are_apart(rewards: HostArray, others: HostArray) -> Mask:
    with np.errstate(invalid="ignore"):
        return np.asarray(~np.isclose(rewards, others, rtol=_SAME_REWARD, atol=_ROUNDING, equal_nan=True))


def _happens_rarely(events: Mask) -> Mask:
    """(R,M,A) to (M,): at some rows, but at few."""
    counts = events.any(axis=2).sum(axis=0)
    return np.asarray((counts > 0) & (counts <= _RARE * len(events)))


class Conduct:
    """Follows a run's first action field, and its reward."""

    def __init__(self) -> None:
        self._actions = _RecentValues()
        self._rewards = _RecentValues()
        self._low = self._high = np.zeros(0)
        self._choices: set[float] | None = set()
        """The whole numbers that the run has used, or None if its actions are amounts."""

    def follow(self, window: Window) -> None:
        for field in window.numbers(Role.REWARD)[:1]:
            self._rewards.add(window, field)
        for field in window.numbers(Role.ACTION)[:1]:
            self._note_choices(self._actions.add(window, field))
            low, high = (extreme[:_MOST_ELEMENTS] for extreme in field.extremes)
            if low.shape == self._low.shape:
                low, high = np.fmin(self._low, low), np.fmax(self._high, high)
            self._low, self._high = low, high

    def _note_choices(self, values: HostArray) -> None:
        if self._choices is None:
            return
        self._choices.update(np.unique(values).astype(float).tolist())
        if len(self._choices) > _MOST_CHOICES or not all(choice.is_integer() for choice in self._choices):
            self._choices = None

    def has_tried_much(self, envs: Integers, first_rows: Integers, last_row: int) -> Mask:
        """(M,): it has used most of the actions that the run has."""
        values = self._actions.between(envs, first_rows, last_row)
        is_used = self._high > self._low
        if not values.size or not is_used.any():
            return np.zeros(len(envs), bool)
        if self._choices is None:
            with np.errstate(invalid="ignore", over="ignore"):
                has_tried = np.ptp(values, axis=0) >= _SHARE_OF_RANGE * (self._high - self._low)
        else:
            choices = np.array(list(self._choices))[:, None]
            offered = ((choices >= self._low) & (choices <= self._high)).sum(axis=0)
            ordered = np.sort(values, axis=0)
            has_tried = 1 + (ordered[1:] != ordered[:-1]).sum(axis=0) >= _SHARE_OF_CHOICES * offered
        return np.asarray(has_tried[:, is_used].all(axis=1))

    def has_scored(self, envs: Integers, first_rows: Integers, last_row: int) -> Mask:
        """(M,): its reward has been steady, but for a few steps at which something must have happened."""
        rewards = self._rewards.between(envs, first_rows, last_row)
        events = _are_apart(rewards, rewards[:1])
        return np.asarray(_happens_rarely(events) & ~events[-1].any(axis=1))

    def differs(self, envs: Integers, others: Integers, first_rows: Integers, last_row: int) -> tuple[Mask, Mask]:
        """Two (M,), for pairs of envs: both have tried much, in different ways; one has scored without the other."""
        actions = [self._actions.between(side, first_rows, last_row) for side in (envs, others)]
        rewards = [self._rewards.between(side, first_rows, last_row) for side in (envs, others)]
        act_apart = np.asarray(np.not_equal(*actions).any(axis=(0, 2)))
        for side in (envs, others):
            act_apart &= self.has_tried_much(side, first_rows, last_row)
        return act_apart, _happens_rarely(_are_apart(*rewards))
