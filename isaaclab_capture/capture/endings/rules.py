"""The rules of `--capture_endings`. Each holds what fits it best so far in the period."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from isaaclab_capture.data.arrays import Floats, Integers
from isaaclab_capture.data.episodes import TERMINATED, TRUNCATED, Ended, Episode
from isaaclab_capture.errors import ConfigError
from isaaclab_capture.rollout.clip import Cut
from isaaclab_capture.rollout.memory import TYPICAL, TYPICAL_CHOICES

_WORST = "worst"
_BEST = "best"
_FOR_ANY_ENV = (_WORST, _BEST, TERMINATED, TRUNCATED, TYPICAL)
_SAMPLED_RETURNS = 2048  # which place a median to about one percentile


def check_rules(rules: Sequence[str], terms: Iterable[str]) -> None:
    """`terms` are the names of the env's termination terms."""
    terms = list(terms)
    for rule in rules:
        if rule in _FOR_ANY_ENV or rule in terms:
            continue
        others = "This env names no termination terms"
        if terms:
            others = f"This env's termination terms work too: {', '.join(terms)}"
        raise ConfigError(
            f"{rule!r} is neither a rule nor a termination term (--capture_endings). "
            f"Choose from: {', '.join(_FOR_ANY_ENV)}. {others}."
        )


class Choice(NamedTuple):
    episode: Episode
    cut: Cut


class Highest:
    """The first episode with the highest score. `length` is that of a recording."""

    def __init__(self, rule: str, length: int) -> None:
        self.choice: Choice | None = None
        self._rule = rule
        self._length = length
        self._score = 0.0

    def _scores(self, ended: Ended) -> Floats:
        """(E,), with NaN for an episode that the rule doesn't take."""
        if self._rule == _WORST:
            return -_returns(ended)
        if self._rule == _BEST:
            return ended.returns
        # The latest of those that fill a recording or, failing any, of the longest.
        fit = np.minimum(ended.lengths, self._length) + (1 - 1 / (1 + ended.global_steps))
        return np.where(ended.causes().get(self._rule, False), fit, np.nan)

    def consider(self, ended: Ended, candidates: Integers, cut: Callable[[Episode], Cut]) -> None:
        """`candidates` are the places in `ended` of those whose env can be `cut`."""
        scores = self._scores(ended)
        fitting = candidates[~np.isnan(scores[candidates])]
        if len(fitting):
            index = int(fitting[scores[fitting].argmax()])
            if self.choice is None or scores[index] > self._score:
                self.choice = None  # frees the old cut before the new one is made
                episode = ended.episode(index)
                self.choice, self._score = Choice(episode, cut(episode)), float(scores[index])


class Typical:
    """The episode whose return is nearest in rank to the median of all envs' episodes.

    The median moves while a policy learns. So beside the nearest so far, it holds a few that are spread over the ranks.
    """

    def __init__(self) -> None:
        self._held: list[Choice] = []
        self._returns = np.zeros(0)
        """A sorted random sample: those that drew the lowest `_lots`."""
        self._lots = np.zeros(0)
        self._random = np.random.default_rng(0)

    def _ranks(self, returns: Floats | Sequence[float]) -> Floats:
        """From -1 to 1, with 0 at the median."""
        values = np.where(np.isnan(returns), -np.inf, returns)
        both = np.searchsorted(self._returns, values, "left") + np.searchsorted(self._returns, values, "right")
        return both / len(self._returns) - 1

    @property
    def choice(self) -> Choice | None:
        if not self._held:
            return None
        return self._held[int(np.abs(self._ranks([held.episode.episode_return for held in self._held])).argmin())]

    def _sample(self, returns: Floats) -> None:
        returns, lots = np.r_[self._returns, returns], np.r_[self._lots, self._random.random(len(returns))]
        if len(lots) > _SAMPLED_RETURNS:
            kept = np.argpartition(lots, _SAMPLED_RETURNS)[:_SAMPLED_RETURNS]
            returns, lots = returns[kept], lots[kept]
        order = np.argsort(returns)
        self._returns, self._lots = returns[order], lots[order]

    def consider(self, ended: Ended, candidates: Integers, cut: Callable[[Episode], Cut]) -> None:
        self._sample(_returns(ended))
        if not len(candidates):
            return
        episode = ended.episode(int(candidates[np.abs(self._ranks(ended.returns[candidates])).argmin()]))
        if len(self._held) == TYPICAL_CHOICES:
            ranks = self._ranks([each.episode_return for each in (*(held.episode for held in self._held), episode)])
            order = np.argsort(ranks, kind="stable")
            with_ends = np.r_[-1, ranks[order], 1]
            gaps = np.empty(len(ranks))  # that each would leave
            gaps[order] = with_ends[2:] - with_ends[:-2]
            gaps[np.abs(ranks).argmin()] = np.inf
            if gaps[-1] == gaps.min():
                return
            del self._held[int(gaps.argmin())]
        self._held.append(Choice(episode, cut(episode)))


def _returns(ended: Ended) -> Floats:
    """Nothing is worse than a return that is no number."""
    return np.where(np.isnan(ended.returns), -np.inf, ended.returns)


def start_rules(rules: Sequence[str], length: int) -> dict[str, Highest | Typical]:
    return {rule: Typical() if rule == TYPICAL else Highest(rule, length) for rule in rules}
