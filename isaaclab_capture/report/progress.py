"""How a capture's episodes went over training."""

from collections.abc import Sequence
from pathlib import Path

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.report.frames.returns import Outcomes
from isaaclab_capture.report.outlet import shown_number
from isaaclab_capture.report.reading import Reading, check_version
from isaaclab_capture.storage.run_layout import EPISODE_VERSION

_MOST_EPISODES = 1500  # dots in a chart; more would only cover each other
_FIGURES = ("mean", "p5", "p25", "p75", "p95")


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
    """Those that release 0.2.0 did not write, as floats, of which any may be NaN."""
    terms = {
        str(name): {key: float(term[key]) for key in ("mean", "mean_abs", *["weight"] * ("weight" in term))}
        for name, term in line.get("terms", {}).items()
    }
    numbers = {key: float("nan" if line.get(key) is None else line[key]) for key in ("time", "reward_per_step")}
    return numbers | {"terms": terms}


def read_period_lines(paths: Sequence[Path], reading: Reading) -> list[JsonObject]:
    """The sound lines of a capture's `periods.jsonl` files, in the order of their steps."""
    lines = []
    for path in paths:
        for line in reading.json_lines(path):
            with reading.tolerating(path.name):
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
