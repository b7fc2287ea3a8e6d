"""`statistics`: the stored statistics, by which a policy normalises its inputs, are not those of the data."""

import json
import math
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.data.arrays import Floats, HostArray, Integers
from isaaclab_capture.datasets.damage import read_json, typed
from isaaclab_capture.datasets.format import DatasetError, DatasetFormat
from isaaclab_capture.datasets.formats.arrow import ARROW_ERRORS
from isaaclab_capture.datasets.formats.lerobot.catalogue import EpisodeEntry, flag_lost, json_lines
from isaaclab_capture.datasets.formats.lerobot.info import Feature, Info
from isaaclab_capture.datasets.tracks import Block, field_name, has_numbers, is_action, is_state

_OF_EPISODES = "meta/episodes_stats.jsonl"
_OF_ALL = "meta/stats.json"
_COMPUTE_LINE = "Compute the episode's line with LeRobot's `compute_episode_stats`"
_QUANTILES = {"q01": 0.01, "q10": 0.1, "q50": 0.5, "q90": 0.9, "q99": 0.99}
_WHOLE = -1  # stands for all elements

ReadEpisodes = Callable[[], Iterable[Mapping[str, HostArray]]]
"""Reads the (T,...) columns of each episode again."""
_OF_SPREAD = 0.1  # how far a figure may be off, in standard deviations
_OF_SIZE = 0.002  # and beside that, of the largest value: LeRobot sums squares in float32
_OF_NOTHING = 1e-6
_OF_PICTURES = 0.08  # on 0 to 1; their statistics are of some frames only, from before the encoding
_LINES = 32  # of each frame, which give its mean colour


class Figures(NamedTuple):
    """The statistics that one metadata file stores."""

    file: str
    by_feature: JsonObject
    """Such as `{"action": {"mean": [...]}}`. Empty if none are stored."""


_NONE = Figures("", {})


class StoredStatistics:
    """2.0 has them for all episodes, 2.1 for each, and 3.0 both. An episode's are read when they are needed."""

    def __init__(self, dataset: DatasetFormat, info: Info) -> None:
        self._dataset = dataset
        self._has_lines = info.version == "2.1"
        self._offsets: dict[int, int] = {}
        self._last_table: tuple[str, pa.Table | None] = "", None
        if self._has_lines:
            lines = json_lines(dataset, _OF_EPISODES)
            self._offsets = {typed(record, "episode_index", int, _OF_EPISODES): at for at, record in lines}

    def of_episode(self, entry: EpisodeEntry) -> Figures:
        if entry.number in self._offsets:
            with (self._dataset.path / _OF_EPISODES).open("rb") as file:
                file.seek(self._offsets[entry.number])
                return Figures(_OF_EPISODES, typed(json.loads(file.readline()), "stats", dict, _OF_EPISODES))
        if self._offsets:
            self._dataset.flag("statistics", "episode", f"has no line in {_OF_EPISODES}. {_COMPUTE_LINE}")
        return _NONE if entry.listed_in is None else self._from_table(entry.listed_in, entry.number)

    def _from_table(self, name: str, number: int) -> Figures:
        if self._last_table[0] != name:
            self._last_table = name, None
            try:
                with pq.ParquetFile(self._dataset.path / name) as file:
                    self._last_table = name, file.read()
            except ARROW_ERRORS:
                self._dataset.flag_overall("corrupt", name, "has damaged statistics. Download it again")
        if (table := self._last_table[1]) is None:
            return _NONE
        (row,) = table.slice(pc.index(table["episode_index"], number).as_py(), 1).to_pylist()
        by_feature: defaultdict[str, JsonObject] = defaultdict(dict)
        for column, value in row.items():
            if column.startswith("stats/") and value is not None:
                feature, _, figure = column.removeprefix("stats/").rpartition("/")
                by_feature[feature][figure] = value
        return Figures(name, by_feature)

    def of_all(self) -> Figures:
        if self._has_lines:
            return _NONE
        try:
            return Figures(_OF_ALL, read_json(self._dataset.path, _OF_ALL))
        except DatasetError:
            flag_lost(self._dataset, _OF_ALL)
        return _NONE


class Moments:
    """The running mean, deviation and extremes of each of a feature's D elements, or of a picture's channels."""

    def __init__(self) -> None:
        self.count = 0
        self._sums: Floats = np.zeros(())
        self._squares: Floats = np.zeros(())
        self._low: Floats = np.full((), np.inf)
        self._high: Floats = np.full((), -np.inf)

    def add(self, rows: HostArray) -> None:
        """(n,D), with n of 1 or more. Another D than before is a finding of its own, and is left out."""
        if self.count and rows.shape[1:] != self._sums.shape:
            return
        exact = rows.astype(np.float64)
        self.count += len(exact)
        with np.errstate(all="ignore"):
            self._sums = self._sums + exact.sum(axis=0)
            self._squares = self._squares + np.square(exact).sum(axis=0)
        self._low = np.minimum(self._low, exact.min(axis=0))
        self._high = np.maximum(self._high, exact.max(axis=0))

    def figures(self) -> dict[str, Floats]:
        with np.errstate(all="ignore"):
            mean = self._sums / self.count
            std = np.sqrt(np.maximum(self._squares / self.count - mean**2, 0))
        return {"mean": mean, "std": std, "min": self._low, "max": self._high}


def _mean_colours(pictures: HostArray) -> HostArray:
    """(n,H,W,C) bytes to (n,C) on 0 to 1."""
    stride = -(-pictures.shape[1] // _LINES)
    lines = pictures[:, (stride - 1) // 2 :: stride]
    return np.asarray(lines.sum(axis=1, dtype=np.uint16).mean(axis=1) / lines.shape[1] / 255)


def _bounds(figures: Mapping[str, Floats]) -> Iterator[tuple[str, Floats, Floats]]:
    """The (D,) lowest and highest that each figure can be.

    LeRobot's versions merge the episodes' quantiles in different ways. Each way keeps a quantile within the extremes,
    and a low one no further above the mean than Cantelli's inequality allows, or a high one below it.
    """
    for name, values in figures.items():
        yield name, values, values
    for name, share in _QUANTILES.items() if "std" in figures else ():
        reach = figures["std"] * math.sqrt(min(share, 1 - share) / max(share, 1 - share))
        low = figures["min"] if share <= 0.5 else figures["mean"] - reach
        yield name, low, figures["max"] if share >= 0.5 else figures["mean"] + reach


def _disagreements(feature: Feature, moments: Moments, stored: Mapping[str, object]) -> dict[int, str]:
    """Compare the `stored` figures with the data. For each wrong element, says which figure is wrong first."""
    figures = moments.figures()
    size = np.maximum(np.abs(figures["min"]), np.abs(figures["max"]))
    tolerance = _OF_SPREAD * figures["std"] + _OF_SIZE * size + _OF_NOTHING
    names = feature.names
    if feature.is_picture:
        figures = {"mean": figures["mean"]}
        tolerance = np.full_like(tolerance, _OF_PICTURES)
        names = ("red", "green", "blue")
    wrong: dict[int, str] = {}
    for figure, low, high in _bounds(figures):
        if figure not in stored:
            continue
        try:
            stated = np.array(stored[figure], np.float64).reshape(-1)
        except (TypeError, ValueError):
            return {_WHOLE: f"a {figure} that is no list of numbers"}
        if len(feature.shape) > 1 and stated.shape != low.shape:
            continue  # writers differ in which axes they reduce
        if stated.shape != low.shape:
            return {_WHOLE: f"a {figure} of {len(stated)} elements, but the data has {len(low)}"}
        with np.errstate(invalid="ignore"):
            is_wrong = np.isfinite(tolerance) & ~((low - tolerance <= stated) & (stated <= high + tolerance))
        for at in np.flatnonzero(is_wrong).tolist():
            name = names[at] if len(names) == len(low) else at
            actual = f"has {low[at]:.4g}" if low is high else f"allows {low[at]:.4g} to {high[at]:.4g}"
            wrong.setdefault(at, f"a {figure} of {stated[at]:.4g} for [{name}], but the data {actual}")
    return wrong


def _are_relative(feature: Feature, stored: Mapping[str, object], lengths: Integers, episodes: ReadEpisodes) -> bool:
    """Whether they are those of `recompute_stats(relative_action=True)`: of all chunks of actions, less the state.

    The `count` gives the size of a chunk. Some joints, such as a gripper, may be left absolute.
    """
    sizes = range(1, int(lengths.max(initial=0)) + 1)
    for size in (size for size in sizes if [size * np.maximum(lengths - size + 1, 0).sum()] == stored.get("count")):
        absolute, relative = Moments(), Moments()
        for columns in episodes():
            actions, states = (columns.get(name, np.empty(0)) for name in ("action", "observation.state"))
            if actions.ndim != 2 or states.ndim != 2 or states.shape[1] < actions.shape[1]:
                return False
            chunks = len(actions) - size + 1
            for step in range(size if chunks > 0 else 0):
                absolute.add(actions[step : step + chunks])
                relative.add(actions[step : step + chunks] - states[:chunks, : actions.shape[1]])
        if not _disagreements(feature, absolute, stored).keys() & _disagreements(feature, relative, stored).keys():
            return True
    return False


def _is_normalised(feature: Feature) -> bool:
    return (is_state(feature.key) or is_action(feature.key)) and not feature.is_depth


def _rows_of(feature: Feature, block: Block) -> HostArray | None:
    """(n,D): what a block adds to the statistics of a feature, if anything."""
    values = block.fields.get(feature.key)
    if values is None or not has_numbers(values):
        return None
    if not feature.is_picture:
        return values.reshape(len(values), -1)
    if values.ndim == 4 and values.dtype == np.uint8:
        return _mean_colours(values)[block.has(feature.key)]
    return None


class StatisticsCheck:
    """Follows the episodes in order, and compares each one's figures and then those of all."""

    def __init__(self, dataset: DatasetFormat, info: Info) -> None:
        self._dataset = dataset
        self._features = [feature for feature in info.features.values() if _is_normalised(feature)]
        self._stored = StoredStatistics(dataset, info)
        self._is_version_3 = info.shares_files
        # LeRobot's training looks up every camera's. Trainers of the older versions often do without.
        self._needed = {feature for feature in self._features if info.shares_files or not feature.is_picture}
        self._lengths: list[int] = []
        self._of_episode: defaultdict[Feature, Moments] = defaultdict(Moments)
        self._of_all: defaultdict[Feature, Moments] = defaultdict(Moments)

    def add(self, block: Block) -> None:
        for feature in self._features:
            if (rows := _rows_of(feature, block)) is not None and len(rows):
                self._of_episode[feature].add(rows)
                self._of_all[feature].add(rows)

    def end_episode(self, entry: EpisodeEntry, length: int) -> None:
        self._lengths.append(length)
        stored = self._stored.of_episode(entry)
        for feature, wrong in _compare(
            self._of_episode, stored, length, needed=() if self._is_version_3 else self._needed
        ):
            remedy = _COMPUTE_LINE
            if self._is_version_3:
                remedy = f"Training reads only {_OF_ALL}, but deleting, splitting or merging rebuilds that from these"
            message = f"{stored.file} has {wrong}. {remedy}"
            field = field_name(feature.key)
            self._dataset.flag("statistics", field, message, cause=field, is_notice=self._is_version_3)
        self._of_episode.clear()

    def end_dataset(self, length: int, episodes: ReadEpisodes) -> None:
        """Compare the statistics of the whole dataset, for which the metadata lists `length` rows."""
        stored = self._stored.of_all()
        for feature, wrong in _compare(self._of_all, stored, length, needed=self._needed):
            remedy = "Run LeRobot's `recompute_stats`" if self._is_version_3 else "Compute the statistics again"
            if feature.is_picture:  # which `recompute_stats` leaves as they are
                colour = np.round(self._of_all[feature].figures()["mean"], 3).reshape(-1, 1, 1).tolist()
                remedy = f"Give this camera the mean {colour} there"
            elif feature.name == "action" and isinstance(figures := stored.by_feature.get("action"), dict):
                if _are_relative(feature, figures, np.array(self._lengths), episodes):
                    self._dataset.note(f"{_OF_ALL} has the statistics of actions relative to the state.")
                    continue
                remedy += ", with `relative_action` if the policy uses that" * self._is_version_3
            self._dataset.flag_overall("statistics", field_name(feature.key), f"{stored.file} has {wrong}. {remedy}")


def _compare(
    measured: Mapping[Feature, Moments], stored: Figures, length: int, *, needed: Container[Feature]
) -> Iterator[tuple[Feature, str]]:
    """The features whose stored figures are wrong, with what is wrong."""
    for feature, moments in measured.items() if stored.file else ():
        figures = stored.by_feature.get(feature.name)
        if not figures or not isinstance(figures, dict):
            if feature in needed and moments.count:
                yield feature, "no statistics for this feature"
        elif moments.count == length:  # or else the data can't show what is right
            yield from [(feature, wrong) for wrong in _disagreements(feature, moments, figures).values()][:1]
