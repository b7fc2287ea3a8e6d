"""An episode's rows in a parquet file that may hold many, and whether they agree with the metadata."""

import math
from collections.abc import Iterator, Mapping
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from isaaclab_capture.data.arrays import HostArray, is_numeric
from isaaclab_capture.datasets.episodes.clocks import OFF_RATE
from isaaclab_capture.datasets.format import DatasetFormat
from isaaclab_capture.datasets.formats.arrow import to_numpy
from isaaclab_capture.datasets.formats.lerobot.catalogue import EpisodeEntry
from isaaclab_capture.datasets.formats.lerobot.info import INFO_FILE, TOLERANCE, Info
from isaaclab_capture.datasets.tracks import field_name

_BUFFER_BYTES = 2**20  # without one, a column is read a whole row group at a time


def open_parquet(path: Path) -> pq.ParquetFile:
    return pq.ParquetFile(path, buffer_size=_BUFFER_BYTES, pre_buffer=False)


def rows_by_episode(path: Path) -> dict[int, range]:
    """Where each episode's rows begin and end, going by the table's own `episode_index`."""
    with open_parquet(path) as file:
        numbers = to_numpy(file.read(["episode_index"], use_threads=False)["episode_index"]).reshape(-1)
    starts = np.flatnonzero(np.diff(numbers, prepend=-1)).tolist()
    rows: dict[int, range] = {}
    for start, stop in pairwise([*starts, len(numbers)]):
        number = int(numbers[start])
        rows[number] = max(rows.get(number, range(0)), range(start, stop), key=len)
    return rows


class Cursor:
    """Goes through some columns of a file, and keeps only the batches that the last read touched."""

    def __init__(self, file: pq.ParquetFile, columns: list[str], batch_rows: int) -> None:
        self._file = file
        self._columns = columns
        self._batch_rows = batch_rows
        sizes = [file.metadata.row_group(group).num_rows for group in range(file.num_row_groups)]
        self._group_starts = np.cumsum([0, *sizes])
        self._coming: Iterator[pa.RecordBatch] | None = None
        self._held: list[pa.RecordBatch] = []
        self._start = self._stop = 0
        """The rows that are held."""

    def read(self, start: int, stop: int) -> pa.Table:
        """The rows must exist, and be at least one."""
        group = int(np.searchsorted(self._group_starts, start, side="right")) - 1
        group_start = int(self._group_starts[group])
        coming, self._coming = self._coming, None  # after an error, the next read begins afresh
        if coming is None or start < self._start or group_start > self._stop:
            coming = self._batches(group)
            self._held = []
            self._start = self._stop = group_start
        while True:
            while self._held and self._start + len(self._held[0]) <= start:
                self._start += len(self._held.pop(0))
            if self._stop >= stop:
                break
            self._held.append(next(coming))
            self._stop += len(self._held[-1])
        self._coming = coming
        return pa.Table.from_batches(self._held).slice(start - self._start, stop - start)

    def _batches(self, first_group: int) -> Iterator[pa.RecordBatch]:
        """A batch never spans two groups, so that damage in one costs no other."""
        for group in range(first_group, self._file.num_row_groups):
            yield from self._file.iter_batches(self._batch_rows, [group], self._columns, use_threads=False)


def check_table(
    dataset: DatasetFormat, info: Info, entry: EpisodeEntry, columns: Mapping[str, HostArray], tasks: set[int]
) -> None:
    """Flag where an episode's (T,...) `columns`, which hold no pictures, disagree with the metadata."""
    for name, values in columns.items():
        feature = info.features.get(name)
        if feature is not None and is_numeric(values) and math.prod(values.shape[1:]) != math.prod(feature.shape):
            message = f"is {values.shape[1:]} in {entry.table}, but {INFO_FILE} has the shape {feature.shape}"
            dataset.flag("shape", field_name(feature.key), message)
    scalars = {name: values for name, values in columns.items() if values.ndim == 1 and is_numeric(values)}
    _check_numbering(dataset, entry, scalars)
    if tasks and "task_index" in scalars and (unknown := set(scalars["task_index"].tolist()) - tasks):
        dataset.flag("index", "task_index", f"is {min(unknown)}, which is not among the dataset's tasks")
    if "timestamp" in scalars:
        _check_drift(dataset, info, scalars["timestamp"])


def _check_numbering(dataset: DatasetFormat, entry: EpisodeEntry, scalars: Mapping[str, HostArray]) -> None:
    for name, values in scalars.items():
        steps = np.arange(len(values))
        if name == "episode_index":
            expected = np.full(len(values), entry.number)
        elif name == "frame_index":
            expected = steps
        elif name == "index":
            expected = steps + (values[0] if entry.indices is None else entry.indices.start)
        else:
            continue
        for row in np.flatnonzero(values != expected)[:1].tolist():
            dataset.flag("index", name, f"is {values[row]} in {entry.table}, where {expected[row]} belongs", row)
    if entry.indices is not None and entry.length is not None and len(entry.indices) != entry.length:
        message = f"spans {len(entry.indices):,} rows in meta/episodes, but the length there is {entry.length:,}"
        dataset.flag("index", "dataset_to_index", message)


def _check_drift(dataset: DatasetFormat, info: Info, times: HostArray) -> None:
    """Flag timestamps that drift from the frame rate. A single step that is off is left to the `time` rule."""
    errors = times.astype(np.float64) - np.arange(len(times)) / info.fps
    if (np.abs(np.diff(errors)) * info.fps >= OFF_RATE).any():
        return
    is_wrong = np.abs(errors) * info.fps >= OFF_RATE
    if not info.shares_files:  # version 2 tests each step as it loads, and version 3 only finds frames by it
        is_wrong[1:] |= np.abs(np.diff(errors)) > TOLERANCE
    for row in np.flatnonzero(is_wrong)[:1].tolist():
        message = (
            f"is {times[row]:.4f}, but at {info.fps:g} frames a second this step is at {row / info.fps:.4f}. Set it "
            "to frame_index / fps"
        )
        dataset.flag("time", "timestamp", message, row, cause="timestamp")
