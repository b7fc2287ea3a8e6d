"""How a capture's episodes went over training."""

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


def read_periods(path: Path, reading: Reading) -> list[JsonObject]:
    periods = []
    for line in reading.json_lines(path):
        with reading.tolerating(path.name):
            check_version(line, EPISODE_VERSION, "a line")
            period = {
                "first": int(line["first_step"]),
                "last": int(line["last_step"]),
                "envs": int(line["envs"]),
                "episodes": int(line["episodes"]),
                "nonfinite": int(line["nonfinite_returns"]),
                "return": _spread(line["return"]),
                "length": _spread(line["length"]),
                "endedBy": [(name, int(count)) for name, count in line["ended_by"].items()],
            }
            periods.append(period)
    return periods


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
