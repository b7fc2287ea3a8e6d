"""`statistics`: the stored statistics, by which a policy normalises its inputs, are not those of the data."""

import json
from collections import defaultdict
from collections.abc import Callable, Mapping

import numpy as np

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.checks.pictures.pixels import lines_of
from isaaclab_capture.data.arrays import Floats, HostArray, to_host
from isaaclab_capture.datasets.format import DatasetFormat
from isaaclab_capture.datasets.lerobot.catalogue import json_lines
from isaaclab_capture.datasets.lerobot.info import Feature, Info
from isaaclab_capture.datasets.tracks import field_name, is_action, is_state

_OF_EPISODES = "meta/episodes_stats.jsonl"
_OF_ALL = "meta/stats.json"
_OF_SPREAD = 0.1  # how far a figure may be off, in standard deviations
_OF_SIZE = 0.002  # and beside that, of the largest value: LeRobot sums squares in float32
_OF_NOTHING = 1e-6
_OF_PICTURES = 0.08  # on 0 to 1; their statistics are of some frames only, from before the encoding
_LINES = 32  # of each frame, which give its mean colour


class Moments:
    """Of each of a feature's D elements, or of a picture's channels."""

    def __init__(self) -> None:
        self.count = 0
        self._sums: Floats = np.zeros(())
        self._squares: Floats = np.zeros(())
        self._low: Floats = np.full((), np.inf)
        self._high: Floats = np.full((), -np.inf)

    def add(self, rows: HostArray) -> None:
        """(n,D), with n of 1 or more."""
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
    lines = to_host(lines_of(pictures, _LINES))
    return np.asarray(lines.sum(axis=1, dtype=np.uint16).mean(axis=1) / lines.shape[1] / 255)


def _disagreement(feature: Feature, moments: Moments, stored: Mapping[str, object]) -> str | None:
    figures = moments.figures()
    size = np.maximum(np.abs(figures["min"]), np.abs(figures["max"]))
    tolerance = _OF_SPREAD * figures["std"] + _OF_SIZE * size + _OF_NOTHING
    names = feature.names
    if feature.dtype in ("image", "video"):
        figures = {"mean": figures["mean"]}
        tolerance = np.full_like(tolerance, _OF_PICTURES)
        names = ("red", "green", "blue")
    for figure, actual in figures.items():
        if figure not in stored:
            continue
        try:
            stated = np.array(stored[figure], np.float64).reshape(-1)
        except (TypeError, ValueError):
            return f"a {figure} that is no list of numbers"
        if len(feature.shape) > 1 and stated.shape != actual.shape:
            continue  # writers differ in which axes they reduce
        if stated.shape != actual.shape:
            return f"a {figure} of {len(stated)} elements, but the data has {len(actual)}"
        with np.errstate(invalid="ignore"):
            is_wrong = np.isfinite(tolerance) & ~(np.abs(stated - actual) <= tolerance)
        for element in np.flatnonzero(is_wrong)[:1].tolist():
            name = names[element] if len(names) == len(actual) else element
            return f"a {figure} of {stated[element]:.4g} for [{name}], but the data has {actual[element]:.4g}"
    return None


class Statistics:
    """Version 2.1 stores them for each episode. The others are read from those of the whole dataset."""

    def __init__(self, dataset: DatasetFormat, info: Info) -> None:
        self._dataset = dataset
        self._features = [feature for feature in info.features.values() if _is_normalised(feature)]
        self._is_by_episode = info.version == "2.1"
        self._moments: defaultdict[Feature, Moments] = defaultdict(Moments)
        self._offsets: dict[int, int] = {}
        if self._is_by_episode:
            lines = json_lines(dataset, _OF_EPISODES)
            self._offsets = {record["episode_index"]: at for at, record in lines if "episode_index" in record}

    def add(self, values_of: Callable[[Feature], HostArray | None]) -> None:
        """Take the next rows of an episode: (n,...) for each feature that has any."""
        for feature in self._features:
            values = values_of(feature)
            if values is None or not values.size or values.dtype.kind not in "biuf":
                continue
            if feature.dtype not in ("image", "video"):
                rows = values.reshape(len(values), -1)
            elif values.ndim == 4 and values.dtype == np.uint8:
                rows = _mean_colours(values)
            else:
                continue
            if self._moments[feature].count and rows.shape[1] != len(self._moments[feature].figures()["mean"]):
                continue  # a finding of its own
            self._moments[feature].add(rows)

    def end_episode(self, number: int, length: int) -> None:
        if not self._is_by_episode:
            return
        if number in self._offsets:
            with (self._dataset.path / _OF_EPISODES).open("rb") as file:
                file.seek(self._offsets[number])
                stored = json.loads(file.readline()).get("stats", {})
            self._report(stored, _OF_EPISODES, length, self._dataset.flag)
        elif self._offsets:
            self._dataset.flag("statistics", "episode", f"has no line in {_OF_EPISODES}. Compute them again")
        self._moments.clear()

    def end_dataset(self, length: int) -> None:
        """`length` is the number of rows that the metadata has for all episodes."""
        if self._is_by_episode:
            return
        try:
            stored = json.loads((self._dataset.path / _OF_ALL).read_bytes())
        except FileNotFoundError:
            self._dataset.flag_overall("missing", _OF_ALL, "is missing. Download it again")
        except ValueError:
            self._dataset.flag_overall("corrupt", _OF_ALL, "is damaged. Download it again")
        else:
            self._report(stored, _OF_ALL, length, self._dataset.flag_overall)

    def _report(self, stored: JsonObject, file: str, length: int, flag: Callable[[str, str, str], None]) -> None:
        for feature, moments in self._moments.items():
            # With rows missing, the data can't show what is right.
            if moments.count == length and (wrong := _disagreement(feature, moments, stored.get(feature.name) or {})):
                flag("statistics", field_name(feature.key), f"{file} has {wrong}. Compute the statistics again")


def _is_normalised(feature: Feature) -> bool:
    return (is_state(feature.key) or is_action(feature.key)) and not feature.is_depth
