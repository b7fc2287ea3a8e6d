"""The lengths, returns and endings of a run's whole episodes."""

from collections import Counter

import numpy as np

from isaaclab_capture.checks.base import RunContext
from isaaclab_capture.checks.window import Field, Window
from isaaclab_capture.data.arrays import Floats, HostArray, Integers, Mask, to_host
from isaaclab_capture.data.describe import describe_vector
from isaaclab_capture.data.distribution import Distribution
from isaaclab_capture.data.fields import Role

EPISODES = describe_vector("episodes", Role.OTHER, (), "int64")
"""What a notice about them is filed under."""

FEW_STEPS = 5


class EpisodeTotals:
    """Get it from `RunContext.shared`. `follow` may be given a window any number of times."""

    def __init__(self, context: RunContext) -> None:
        self.lengths = Distribution()
        self.returns = Distribution()
        self.terminated = 0
        self.truncated = 0
        """An episode with both flags counts as terminated."""
        self.short_terminated = 0
        self.short_truncated = 0
        """Those of `FEW_STEPS` or fewer."""
        self.by_term: Counter[str] = Counter()
        self.short_by_term: Counter[str] = Counter()
        """The same by termination term, of which an episode may have several."""
        self.ages = np.zeros(len(context.env_ids), np.int64)
        """(N,): the steps of each current episode."""
        self._starts: Integers | None = None
        self._returns = np.zeros(len(context.env_ids))
        self._first_row = -1

    def follow(self, window: Window) -> None:
        if window.first_row == self._first_row:
            return
        self._first_row = window.first_row
        terminated, truncated = window.flags("terminated"), window.flags("truncated")
        if terminated is None or truncated is None:
            return
        starts_before = window.episode_starts[0] if self._starts is None else self._starts
        self._starts = window.episode_starts[-1]
        self.ages = window.steps[-1] - self._starts

        terminations = window.numbers(Role.TERMINATION_TERMS)
        if terminations and not self.by_term:
            self.by_term.update({term.name: 0 for term in terminations[0].spec.terms})
        rewards, ends = _rewards(window), terminated | truncated
        envs = np.flatnonzero(ends.any(axis=0) | (self._starts != starts_before))
        earlier_returns = self._returns[envs]
        with np.errstate(invalid="ignore", over="ignore"):
            self._returns += rewards.sum(axis=0)
        if len(envs):
            starts = np.concatenate([starts_before[None, envs], window.episode_starts[:, envs]])
            ages = window.steps[:, None] - starts[:-1]
            self._count(ages, ends[:, envs], terminated[:, envs])
            for field in terminations:
                self._count_terms(field, ages[field.rows], ends[field.rows][:, envs], envs)
            is_cut = ends[:, envs] | (starts[1:] != starts[:-1])
            self._returns[envs] = self._add_returns(earlier_returns, rewards[:, envs], ends[:, envs], is_cut)

    def _count(self, ages: Integers, ends: Mask, terminated: Mask) -> None:
        """All are (T,M)."""
        lengths, is_terminated = ages[ends], terminated[ends]
        is_short = lengths <= FEW_STEPS
        self.lengths.add(lengths)
        self.terminated += int(np.count_nonzero(is_terminated))
        self.truncated += int(np.count_nonzero(~is_terminated))
        self.short_terminated += int(np.count_nonzero(is_short & is_terminated))
        self.short_truncated += int(np.count_nonzero(is_short & ~is_terminated))

    def _count_terms(self, field: Field, ages: Integers, ends: Mask, envs: Integers) -> None:
        """`ages` and `ends` are (K,M), for the field's rows and the M `envs`."""
        flags = to_host(field.values)[:, envs][ends]
        names = [term.name for term in field.spec.terms]
        self.by_term.update(dict(zip(names, flags.sum(axis=0).tolist(), strict=True)))
        self.short_by_term.update(dict(zip(names, flags[ages[ends] <= FEW_STEPS].sum(axis=0).tolist(), strict=True)))

    def _add_returns(self, running: Floats, rewards: HostArray, ends: Mask, is_cut: Mask) -> Floats:
        """Add those that end in (T,M) rows to the spread. `running` is (M,) before the rows, and the result after."""
        after_each = np.empty(rewards.shape)
        with np.errstate(invalid="ignore", over="ignore"):
            for row in range(len(rewards)):
                running = np.where(is_cut[row], 0, np.add(running, rewards[row], out=after_each[row]))
        self.returns.add(after_each[ends])
        return running


def _rewards(window: Window) -> HostArray:
    """(T,N), and 0 at a reset."""
    for field in window.numbers(Role.REWARD):
        if field.spec.shape == () and len(field.rows) == len(window):
            return to_host(field.values)
        if field.spec.shape == ():
            rewards = np.zeros(window.episode_starts.shape)
            rewards[field.rows] = to_host(field.values)
            return rewards
    return np.zeros(window.episode_starts.shape)
