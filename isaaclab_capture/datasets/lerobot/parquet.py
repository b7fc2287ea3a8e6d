"""Reading some rows of a parquet file that may hold many episodes, and pictures."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from isaaclab_capture.datasets.arrow import to_numpy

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
