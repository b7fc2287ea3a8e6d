"""Going back to the files for single samples, after a check."""

import operator
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from itertools import accumulate
from typing import Any

from isaaclab_capture.datasets.format import DatasetError
from isaaclab_capture.datasets.opening import Formats, reading
from isaaclab_capture.datasets.result import CheckResult, FileResult
from isaaclab_capture.datasets.tracks import BlockReader, Sample, Track, nest


class SampleReader:
    """Reads samples by number. The last file and track stay open, so ascending order is the fastest."""

    def __init__(self, result: CheckResult) -> None:
        self.element_names: Mapping[str, tuple[str, ...]] = {}
        """Of the fields of the file that was read last, where it has them."""
        self._result = result
        self._formats = Formats()
        self._opened = ExitStack()
        self._file: FileResult | None = None
        self._tracks: list[Track] = []
        self._track_starts: list[int] = []
        self._reader: tuple[Track, BlockReader] | None = None

    def close(self) -> None:
        self._file = None
        self._reader = None
        self._opened.close()

    def _open(self, file: FileResult) -> None:
        self.close()
        dataset, self._tracks = self._opened.enter_context(self._formats.open(file.path, self._result.named_fields))
        self.element_names = dataset.element_names
        self._track_starts = [0, *accumulate(track.length for track in self._tracks)]
        if self._track_starts[-1] < file.samples:
            raise DatasetError("it has lost samples since the check. Check it again.")
        self._file = file

    def read(self, sample: int) -> Sample:
        return self._read_in_track(sample, 1)[0]

    def read_range(self, samples: range) -> list[Sample]:
        """Consecutive ones, which are read together."""
        rows: list[Sample] = []
        while len(rows) < len(samples):
            rows += self._read_in_track(samples[len(rows)], len(samples) - len(rows))
        return rows

    def _read_in_track(self, sample: int, most: int) -> list[Sample]:
        """One block from `sample` on."""
        path = self._result.locate(sample).file
        file = next(file for file in self._result.files if sample < file.first_sample + file.samples)
        with reading(path):
            if file is not self._file:
                self._open(file)
            position = bisect_right(self._track_starts, sample - file.first_sample) - 1
            track = self._tracks[position]
            if self._reader is None or self._reader[0] is not track:
                self._reader = track, track.open()
            offset = sample - file.first_sample - self._track_starts[position]
            block = next(self._reader[1](offset, min(offset + most, track.length)))
            return [block.sample(row) for row in range(len(block))]


def read_samples(result: CheckResult, samples: Iterable[int]) -> Iterator[dict[str, Any]]:
    """The samples with these numbers, as `TrainingBuffer` would hold them. The arrays are the caller's."""
    with closing(SampleReader(result)) as reader:
        for sample in samples:
            yield nest(reader.read(operator.index(sample)))
