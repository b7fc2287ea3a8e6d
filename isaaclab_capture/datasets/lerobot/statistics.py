"""`statistics`: the stored statistics, by which a policy normalises its inputs, are not those of the data."""

from collections import defaultdict
from collections.abc import Callable, Mapping

import numpy as np

from isaaclab_capture.data.arrays import Floats, HostArray, is_numeric
from isaaclab_capture.datasets.format import DatasetFormat
from isaaclab_capture.datasets.lerobot.info import Feature, Info
from isaaclab_capture.datasets.lerobot.stored_statistics import Figures, StoredStatistics
from isaaclab_capture.datasets.tracks import Block, field_name, is_action, is_state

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


def _disagreement(feature: Feature, moments: Moments, stored: Mapping[str, object]) -> str | None:
    figures = moments.figures()
    size = np.maximum(np.abs(figures["min"]), np.abs(figures["max"]))
    tolerance = _OF_SPREAD * figures["std"] + _OF_SIZE * size + _OF_NOTHING
    names = feature.names
    if feature.is_picture:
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


def _is_normalised(feature: Feature) -> bool:
    return (is_state(feature.key) or is_action(feature.key)) and not feature.is_depth


def _rows_of(feature: Feature, block: Block) -> HostArray | None:
    """(n,D): what a block adds to the statistics of a feature, if anything."""
    values = block.fields.get(feature.key)
    if values is None or not values.size or not is_numeric(values):
        return None
    if not feature.is_picture:
        return values.reshape(len(values), -1)
    if values.ndim == 4 and values.dtype == np.uint8:
        return _mean_colours(values)[block.has(feature.key)]
    return None


class Statistics:
    """Follows the episodes in order, and compares each one's figures and then those of all."""

    def __init__(self, dataset: DatasetFormat, info: Info) -> None:
        self._dataset = dataset
        self._features = [feature for feature in info.features.values() if _is_normalised(feature)]
        self._stored = StoredStatistics(dataset, info)
        self._of_episode: defaultdict[Feature, Moments] = defaultdict(Moments)
        self._of_all: defaultdict[Feature, Moments] = defaultdict(Moments)

    def add(self, block: Block) -> None:
        for feature in self._features:
            if (rows := _rows_of(feature, block)) is not None:
                self._of_episode[feature].add(rows)
                self._of_all[feature].add(rows)

    def end_episode(self, number: int, length: int) -> None:
        _compare(self._of_episode, self._stored.of_episode(number), length, self._dataset.flag)
        self._of_episode.clear()

    def end_dataset(self, length: int) -> None:
        """`length` is the number of rows that the metadata has for all episodes."""
        _compare(self._of_all, self._stored.of_all(), length, self._dataset.flag_overall)


def _compare(
    measured: Mapping[Feature, Moments], stored: Figures, length: int, flag: Callable[[str, str, str], None]
) -> None:
    for feature, moments in measured.items():
        is_whole = moments.count == length  # or else the data can't show what is right
        if is_whole and (wrong := _disagreement(feature, moments, stored.by_feature.get(feature.name) or {})):
            flag("statistics", field_name(feature.key), f"{stored.file} has {wrong}. Compute the statistics again")
