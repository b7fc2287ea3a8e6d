"""The return over training, and when it has collapsed: the run had learned, and has lost most of that for a while."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from isaaclab_capture.checks.thresholds import THRESHOLDS

WEIGHT, ACTION, ENDING, TERM = "weight", "action", "ending", "term"
"""The kinds of figure. Of those that move together, the earlier one here is the likelier cause."""
Figure = tuple[str, str]
"""A kind, and the name of a term."""
REWARD: Figure = ("reward", "")

_MOST_POINTS = 2048  # since the best level; older ones are thinned
_FEWEST_POINTS = 3
_TRIMMED = 0.1


@dataclass(frozen=True)
class Point:
    """The steps up to `step`, in which at least one episode has ended."""

    step: int
    time: float
    episodes: int
    mean_return: float
    longest: int
    figures: Mapping[Figure, float]


class ReturnLevel(NamedTuple):
    """The return over the latest points, as a trimmed mean, and their trimmed mean distance from it."""

    value: float
    noise: float
    points: list[Point]

    def figure(self, figure: Figure) -> float:
        return float(np.median([point.figures.get(figure, 0) for point in self.points]))


class Move(NamedTuple):
    """A figure that has changed with a collapse, and the step at which it began to."""

    step: int
    figure: Figure
    before: float
    after: float


def _trimmed_mean(values: Sequence[float], weights: Sequence[int]) -> float:
    """A median would flip between the 0 and the 1 of a task that is won or lost."""
    total, before, kept = sum(weights), 0, []
    for value, weight in sorted(zip(values, weights, strict=True)):
        share = min((before + weight) / total, 1 - _TRIMMED) - max(before / total, _TRIMMED)
        kept += [(value, share)] * (share > 0)
        before += weight
    mean = sum([value * share for value, share in kept]) / sum([share for _, share in kept])
    return min(max(mean, kept[0][0]), kept[-1][0])  # so that equal values give exactly theirs


def _is_long_enough(steps: int, episodes: int, longest: int, times: int = 1) -> bool:
    """Envs that time out together leave only the failures in between, so a level covers a whole episode."""
    enough_steps = max(times * THRESHOLDS.level_steps, longest)
    return steps >= enough_steps and episodes >= times * THRESHOLDS.level_episodes


def _has_lasted(points: list[Point], steps: int = 0) -> bool:
    if not points or points[-1].step - points[0].step < steps:
        return False
    episodes, longest = sum(each.episodes for each in points), max(each.longest for each in points)
    return _is_long_enough(points[-1].step - points[0].step, episodes, longest, times=2)


class LearningCurve:
    """Follows the return from `first_step` on. `first_level` is that of an earlier process in the folder."""

    def __init__(self, first_step: int, first_level: float | None = None) -> None:
        self.first_level = first_level
        self.best: ReturnLevel | None = None
        self.level: ReturnLevel | None = None
        self.last_good: Point | None = None
        self._first_step = first_step
        self._points: list[Point] = []
        self._low: list[Point] = []
        self._beyond_a_dip: list[Point] = []
        """The latest points at which the level had fallen, and at which that was too late or too far for a dip."""
        self._is_collapsed = False

    def _start(self, best: float) -> float:
        """The first level, if the run has risen well above it. Otherwise it may have begun well, so it is at most 0."""
        assert self.first_level is not None
        return self.first_level if best > THRESHOLDS.risen * self.first_level else min(self.first_level, 0)

    def lost(self, value: float) -> float:
        """The share of the gain from the start to the best level."""
        assert self.best is not None
        return (self.best.value - value) / (self.best.value - self._start(self.best.value))

    def add(self, point: Point) -> bool:
        """Add a point, and say whether it completes a collapse. There is no other until the run has recovered."""
        self._points.append(point)
        if (level := self._latest_level()) is None:
            return False
        if self.first_level is None:
            self.first_level = level.value
        self.level = level
        has_learned = level.value - self._start(level.value) > THRESHOLDS.gain_over_noise * level.noise
        # Early returns below 0 rise and fall with the episodes' length, whatever is learned.
        has_learned &= level.value > 0 or point.step > THRESHOLDS.well_into_training
        if has_learned and (self.best is None or level.value >= self.best.value):
            self.best = level
            del self._points[: -len(level.points) - 1]
        elif len(self._points) > _MOST_POINTS + len(level.points):
            del self._points[1 : _MOST_POINTS // 2 : 2]
        if self.best is None:
            return False
        if self.lost(level.value) <= THRESHOLDS.still_good:
            self._is_collapsed = False
            good = (each for each in reversed(level.points) if self.lost(each.mean_return) <= THRESHOLDS.still_good)
            self.last_good = next(good)
        if self._is_collapsed or not self._has_fallen(level, self.best):
            self._low, self._beyond_a_dip = [], []
            return False
        self._low.append(point)
        self._beyond_a_dip = [] if self._may_be_a_dip(level, self.best) else [*self._beyond_a_dip, point]
        self._is_collapsed = _has_lasted(self._beyond_a_dip) or _has_lasted(self._low, THRESHOLDS.early_steps)
        return self._is_collapsed

    def _may_be_a_dip(self, level: ReturnLevel, best: ReturnLevel) -> bool:
        assert self.last_good is not None
        assert self.first_level is not None
        is_deep = best.value - level.value >= THRESHOLDS.early_collapse * (best.value - min(self.first_level, 0))
        return self.last_good.step <= THRESHOLDS.early_steps and not is_deep

    def _has_fallen(self, level: ReturnLevel, best: ReturnLevel) -> bool:
        if self.lost(level.value) < THRESHOLDS.collapse:
            return False
        # Episodes that reach a goal sooner earn less, with more in each step.
        before = best.figure(REWARD)
        earns_more = level.figure(REWARD) - before > THRESHOLDS.moved * abs(before)
        return not earns_more or level.value < 0 or self.lost(level.value) >= THRESHOLDS.early_collapse

    def _latest_level(self) -> ReturnLevel | None:
        episodes = longest = 0
        for count, point in enumerate(reversed(self._points), 1):
            episodes, longest = episodes + point.episodes, max(longest, point.longest)
            since = self._points[-count - 1].step if count < len(self._points) else self._first_step
            if count >= _FEWEST_POINTS and _is_long_enough(self._points[-1].step - since, episodes, longest):
                points = self._points[-count:]
                returns, weights = [each.mean_return for each in points], [each.episodes for each in points]
                value = _trimmed_mean(returns, weights)
                return ReturnLevel(value, _trimmed_mean([abs(each - value) for each in returns], weights), points)
        return None

    def moves(self) -> list[Move]:
        """What has changed markedly between the best level and the latest, from the first to begin."""
        assert self.level is not None
        moves = sorted(self._moves())
        lag = self.level.points[-1].step - self.level.points[0].step
        kinds = [WEIGHT, ACTION, ENDING, TERM]
        together = [move for move in moves if move.step <= moves[0].step + lag // 4]
        together.sort(key=lambda move: (kinds.index(move.figure[0]), -abs(move.after - move.before)))
        return [*together, *moves[len(together) :]]

    def _moves(self) -> Iterator[Move]:
        assert self.best is not None
        assert self.level is not None
        assert self.last_good is not None
        figures = {figure for level in (self.best, self.level) for figure in level.points[-1].figures} - {REWARD}
        ends = {figure: (self.best.figure(figure), self.level.figure(figure)) for figure in figures}
        all_terms = sum(
            abs(before) + max(before - after, 0) for (kind, _), (before, after) in ends.items() if kind == TERM
        )
        for figure, (before, after) in ends.items():
            has_moved = {
                WEIGHT: before != after,
                ACTION: abs(after - before) > THRESHOLDS.moved * before,
                ENDING: after - before > THRESHOLDS.moved,
                TERM: before - after > THRESHOLDS.moved * all_terms / 2,
            }
            if has_moved[figure[0]]:
                shares = np.array([point.figures.get(figure, 0) - before for point in self._points]) / (after - before)
                # The split that leaves the fewest points on the wrong side of a quarter of the way.
                first = int(np.argmin(np.cumsum(np.sign(np.r_[0, shares - THRESHOLDS.moved]))))
                step = self._points[min(first, len(shares) - 1)].step
                # A share among a few episodes is noisy, and an ending that costs shows in the return at once.
                yield Move(max(step, self.last_good.step) if figure[0] == ENDING else step, figure, before, after)
