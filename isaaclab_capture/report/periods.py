"""A capture's periods for the page: how its episodes went over training, and what each reward term has paid."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.data.arrays import Floats, Integers, Mask
from isaaclab_capture.data.episodes import TERMINATED, TRUNCATED
from isaaclab_capture.report.files import CaptureFiles, check_version
from isaaclab_capture.report.frames.episodes import Outcomes
from isaaclab_capture.report.output import shown_number
from isaaclab_capture.storage.run_layout import EPISODE_VERSION

_MOST_EPISODES = 1500  # dots in a chart; more would only cover each other
_FIGURES = ("mean", "p5", "p25", "p75", "p95")

_MOST_STRETCHES = 200  # in the chart
_END_SHARE = 0.1  # of a run's steps, which stand for its start and for how it does lately
# A term pays for a way of ending if its total is a fixed multiple of the number of those endings.
_MULTIPLE_TOLERANCE = 0.02
_MATCHING_SHARE = 0.9  # of the periods; after a resume, some endings are not counted
_FEWEST_MATCHES = 4
_LEAST_VARIATION = 1.2  # of the rate of endings; at an even rate, any constant term would match


def _spread(stored: JsonObject | None) -> JsonObject | None:
    return None if stored is None else {name: shown_number(float(stored[name])) for name in _FIGURES}


def shown_period(line: JsonObject) -> JsonObject:
    return {
        "first": int(line["first_step"]),
        "last": int(line["last_step"]),
        "envs": int(line["envs"]),
        "episodes": int(line["episodes"]),
        "nonfinite": int(line["nonfinite_returns"]),
        "return": _spread(line["return"]),
        "length": _spread(line["length"]),
        "endedBy": [(name, int(count)) for name, count in line["ended_by"].items()],
    }


def _later_keys(line: JsonObject) -> JsonObject:
    """The keys of a period that release 0.2.0 did not write, as floats, of which any may be NaN."""
    terms = {
        str(name): {key: float(term[key]) for key in ("mean", "mean_abs", *["weight"] * ("weight" in term))}
        for name, term in line.get("terms", {}).items()
    }
    numbers = {key: float("nan" if line.get(key) is None else line[key]) for key in ("time", "reward_per_step")}
    return numbers | {"terms": terms}


def read_period_lines(paths: Sequence[Path], files: CaptureFiles) -> list[JsonObject]:
    """The sound lines of a capture's `periods.jsonl` files, in the order of their steps."""
    lines = []
    for path in paths:
        for line in files.json_lines(path):
            with files.tolerating(path.name):
                check_version(line, EPISODE_VERSION, "a line")
                period = shown_period(line)
                steps = {"first_step": period["first"], "last_step": period["last"]}
                lines.append(line | steps | _later_keys(line))
    return sorted(lines, key=lambda line: line["first_step"])


def sampled_episodes(outcomes: Outcomes) -> JsonObject:
    """The captured envs' whole episodes or, of very many, every n-th."""
    stride = len(outcomes) // _MOST_EPISODES + 1
    episodes = [
        {
            "last": outcome.began + outcome.length,
            "length": outcome.length,
            "return": shown_number(outcome.episode_return),
        }
        for of_env in outcomes.of_env.values()
        for outcome in of_env[::stride]
    ]
    return {"count": len(outcomes), "stride": stride, "lacksLongOnes": outcomes.has_sums, "episodes": episodes}


class _Periods:
    """P lines of `periods.jsonl` that have terms, as (P,) arrays."""

    def __init__(self, lines: Sequence[JsonObject]) -> None:
        self.lines = lines
        self.first, self.last = (np.array([line[key] for line in lines]) for key in ("first_step", "last_step"))
        self.steps = self.last - self.first + 1
        few = (self.last[-1] - self.first[0]) * _END_SHARE
        self.is_early, self.is_late = self.first <= self.first[0] + few, self.last >= self.last[-1] - few
        self.stretches = np.array_split(np.arange(len(lines)), min(len(lines), _MOST_STRETCHES))

    def of_term(self, name: str, key: str, absent: float = 0.0) -> Floats:
        return np.array([line["terms"].get(name, {}).get(key, absent) for line in self.lines], float)

    def mean(self, values: Floats, chosen: Mask | Integers) -> float | None:
        """The mean of (P,) `values` over the steps of the `chosen` periods, leaving out what is not finite."""
        is_known = np.isfinite(values[chosen])
        steps = self.steps[chosen][is_known]
        return float(shown_number(values[chosen][is_known] @ (steps / steps.sum()))) if steps.sum() else None

    def curve(self, values: Floats) -> list[float | None]:
        return [self.mean(values, stretch) for stretch in self.stretches]


def _weight_changes(periods: _Periods, weights: Floats) -> list[JsonObject]:
    """The changes of a term's weight, each with its span of steps. Those in consecutive periods are one."""
    changes: list[JsonObject] = []
    for index in np.flatnonzero(np.abs(np.diff(weights)) > 0) + 1:
        if not changes or changes[-1]["last"] != periods.last[index - 1]:
            changes.append({"first": int(periods.first[index]), "from": shown_number(weights[index - 1])})
        changes[-1].update(last=int(periods.last[index]), to=shown_number(weights[index]))
    return changes


def _pay_for_ending(periods: _Periods, means: Floats, since: int) -> JsonObject | None:
    """The `cause` of ending early that a term pays for, and the `amount`, as far as the periods after `since` show."""
    is_used = (periods.first > since) & np.isfinite(means)
    samples = periods.steps * np.array([float(line["envs"]) for line in periods.lines])
    for cause in dict.fromkeys([TERMINATED, *periods.lines[-1]["ended_by"]]):
        counts = np.array([float(line["ended_by"].get(cause, 0)) for line in periods.lines])
        terminated = np.array([float(line["ended_by"].get(TERMINATED, 0)) for line in periods.lines])
        if cause == TRUNCATED or (counts > terminated).any():  # a time-out is not early
            continue
        rates, paid = (counts / samples)[is_used], means[is_used]
        if not rates.any() or not (amount := float(np.median(paid[rates > 0] / rates[rates > 0]))):
            continue
        matches = np.isclose(paid, amount * rates, rtol=_MULTIPLE_TOLERANCE, atol=0)
        matched = rates[matches]
        is_enough = matches.mean() >= _MATCHING_SHARE and np.count_nonzero(matched) >= _FEWEST_MATCHES
        if is_enough and matched.max() > _LEAST_VARIATION * matched.min():
            return {"cause": cause, "amount": shown_number(amount)}
    return None


def _term(periods: _Periods, name: str) -> JsonObject:
    means, sizes = periods.of_term(name, "mean"), periods.of_term(name, "mean_abs")
    weights = periods.of_term(name, "weight", np.nan)
    changes = _weight_changes(periods, weights)
    return {
        "name": name,
        "means": periods.curve(means),
        "early": {"mean": periods.mean(means, periods.is_early), "size": periods.mean(sizes, periods.is_early)},
        "late": {"mean": periods.mean(means, periods.is_late), "size": periods.mean(sizes, periods.is_late)},
        "wasEarned": bool(sizes.any()),
        "nonfinite": int(np.count_nonzero(~np.isfinite(means))),
        "weight": None if np.isnan(weights[-1]) else shown_number(weights[-1]),
        "changes": changes,
        "forEnding": _pay_for_ending(periods, means, changes[-1]["last"] if changes else 0),
    }


def describe_terms(lines: Sequence[JsonObject]) -> JsonObject | None:
    """The Rewards view's data, from `read_period_lines`, or None without terms. Means are for one step of one env."""
    lines = [line for line in lines if line["terms"]]
    if not lines:
        return None
    periods = _Periods(lines)
    rewards = np.array([line["reward_per_step"] for line in lines], float)
    names = dict.fromkeys(name for line in lines for name in line["terms"])
    return {
        "stretches": [(int(periods.first[each[0]]), int(periods.last[each[-1]])) for each in periods.stretches],
        "earlyUntil": int(periods.last[periods.is_early][-1]),
        "lateSince": int(periods.first[periods.is_late][0]) - 1,
        "rewards": periods.curve(rewards),
        "lateReward": periods.mean(rewards, periods.is_late),
        "terms": [_term(periods, name) for name in names],
    }
