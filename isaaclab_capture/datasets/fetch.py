"""Going back to the files for single samples, after a check."""

import operator
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import accumulate
from typing import Any

from isaaclab_capture.datasets.hdf5.layouts import read_layout
from isaaclab_capture.datasets.hdf5.source import DatasetError, Source, reading
from isaaclab_capture.datasets.result import CheckResult, FileResult
from isaaclab_capture.datasets.tracks import BlockReader, Row, Track, nest


class SampleReader:
    """Reads samples by number. The last file and track stay open, so ascending order is the fastest."""

    def __init__(self, result: CheckResult) -> None:
        self._result = result
        self._open: tuple[FileResult, Source, list[Track], list[int]] | None = None
        self._reader: tuple[Track, BlockReader] | None = None

    def close(self) -> None:
        if self._open is not None:
            self._open[1].close()
        self._open = self._reader = None

    def _tracks(self, file: FileResult) -> tuple[list[Track], list[int]]:
        if self._open is None or self._open[0] is not file:
            self.close()
            source = Source(file.path)
            try:
                _, tracks = read_layout(source, self._result.named_fields)
            except BaseException:
                source.close()
                raise
            self._open = (file, source, tracks, [0, *accumulate(track.length for track in tracks)])
        return self._open[2:]

    def row(self, sample: int) -> Row:
        path = self._result.locate(sample).file
        file = next(file for file in self._result.files if sample < file.first_sample + file.samples)
        with reading(path):
            tracks, starts = self._tracks(file)
            if starts[-1] < file.samples:
                raise DatasetError("it has lost samples since the check. Check it again.")
            position = bisect_right(starts, sample - file.first_sample) - 1
            if self._reader is None or self._reader[0] is not tracks[position]:
                self._reader = (tracks[position], tracks[position].open())
            offset = sample - file.first_sample - starts[position]
            return next(self._reader[1](offset, offset + 1)).row(0)


def read_samples(result: CheckResult, samples: Iterable[int]) -> Iterator[dict[str, Any]]:
    """The samples with these numbers, as `TrainingBuffer` would hold them. The arrays are the caller's."""
    with closing(SampleReader(result)) as reader:
        for sample in samples:
            yield nest(reader.row(operator.index(sample)))
