"""One folder's captured steps, and their form in the page."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.report.site import shown_number
from isaaclab_capture.storage.index import read_index

EpisodeStep = tuple[int, int]
"""The grid's episode and step, which no two rows of a folder share."""
View = tuple[int, int, int, float | str | None, str]
"""An env, its own episode and step, its reward, and how its episode ended at this step ("" if it did not)."""

_LONGEST_SEGMENT = 1000
_SHORTEST_WINDOW = 50


def ending(terminated: bool, truncated: bool) -> str:
    return "terminated" if terminated else "truncated" if truncated else ""


@dataclass(slots=True)
class PageRow:
    global_step: int | None = None
    views: list[View] = field(default_factory=list)
    frames: dict[str, JsonObject] = field(default_factory=dict)
    """By stream. `src` is the picture's address, and `at` its place if that is a clip; the rest is for the caption."""


def _caption(facts: JsonObject) -> JsonObject:
    caption = {"nonfinite": facts["nonfinite"]} if facts["nonfinite"] else {}
    if facts["tone"] == "depth" and "range" not in facts:  # the annotated style draws its own key
        caption["white"] = shown_number(facts["scale"])
    return caption


def _view(view: JsonObject) -> View:
    reward = None if view["reward"] is None else shown_number(float(view["reward"]))
    return view["env"], view["episode"], view["step"], reward, ending(view["terminated"], view["truncated"])


class PageRows:
    """The index says what each step was, and any of the formats may add its pictures."""

    def __init__(self) -> None:
        self.by_key: dict[EpisodeStep, PageRow] = {}
        self.formats: Counter[str] = Counter()
        """How many of the pictures each format gave."""
        self.unreadable: list[tuple[str, str]] = []
        """Files that could not be used in full, and why."""
        self._offsets: dict[int, int] = {}

    def read_index(self, path: Path) -> None:
        odd = 0
        for line in read_index(path):
            try:
                episode, step, global_step = int(line["episode"]), int(line["step"]), int(line["global_step"])
                frames = {name: _caption(facts) for name, facts in line["streams"].items()}
                self.by_key[episode, step] = PageRow(global_step, [_view(view) for view in line["views"]], frames)
                self._offsets[episode] = global_step - step
            except (AttributeError, KeyError, TypeError, ValueError):
                odd += 1
        if odd:
            self.unreadable.append((path.name, f"{odd:,} of its lines are not those of a captured step"))

    def key_at(self, episode: int, global_step: int) -> EpisodeStep:
        """Ask in order of time: without an index, an episode's first frame is taken as its reset."""
        return episode, global_step - self._offsets.setdefault(episode, global_step)

    def lacks(self, key: EpisodeStep, stream: str) -> bool:
        return key not in self.by_key or "src" not in self.by_key[key].frames.get(stream, ())

    def add(self, key: EpisodeStep, stream: str, source: str, **picture: object) -> None:
        """Give a frame that lacks one the `picture` from the format `source`."""
        if key not in self.by_key:
            self.by_key[key] = PageRow()
        self.by_key[key].frames.setdefault(stream, {}).update(picture)
        self.formats[source] += 1

    def in_order(self) -> list[tuple[EpisodeStep, PageRow]]:
        for (episode, step), row in self.by_key.items():
            if row.global_step is None and episode in self._offsets:
                row.global_step = self._offsets[episode] + step
        return sorted(self.by_key.items())


def _starts(keys: list[EpisodeStep]) -> Iterator[int]:
    start = 0
    for position, (episode, step) in enumerate(keys):
        length, (last_episode, last_step) = position - start, keys[position - 1]
        gap = step > last_step + 1 and length >= _SHORTEST_WINDOW
        if not position or episode != last_episode or gap or length == _LONGEST_SEGMENT:
            start = position
            yield start


def _earned(rows: list[tuple[EpisodeStep, PageRow]], start: int, end: int) -> float | str | None:
    """The leading env's reward. With same-step autoreset an episode's last reward is on the next one's step 0."""
    rewards = [row.views[0][3] for (_, step), row in rows[start:end] if step and row.views]
    if end < len(rows):
        (_, last), ((_, step), following) = rows[end - 1], rows[end]
        if not step and following.views and following.global_step == (last.global_step or 0) + 1:
            rewards.append(following.views[0][3])
    numbers = [float(reward) for reward in rewards if reward is not None]
    return shown_number(sum(numbers)) if numbers else None


def segments(rows: list[tuple[EpisodeStep, PageRow]]) -> list[list[Any]]:
    """What the player holds at a time: an episode, or one window of a long one.

    Each is [first row, rows, episode, first step, first global step, reward, whether it has a picture].
    """
    starts = list(_starts([key for key, _ in rows]))
    found = []
    for start, end in zip(starts, [*starts[1:], len(rows)], strict=False):
        (episode, step), first = rows[start]
        pictured = any("src" in frame for _, row in rows[start:end] for frame in row.frames.values())
        found.append([start, end - start, episode, step, first.global_step, _earned(rows, start, end), int(pictured)])
    return found
