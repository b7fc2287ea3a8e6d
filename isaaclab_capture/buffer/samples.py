"""Reading samples from the files again after a check, and drawing the frames around them."""

import glob
import operator
import os
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from isaaclab_capture.base.files import StrPath, make_parent, write_bytes, writing
from isaaclab_capture.datasets.format import DatasetError
from isaaclab_capture.datasets.opening import Formats, reading
from isaaclab_capture.datasets.result import CheckResult, FileResult
from isaaclab_capture.datasets.scan import progress_bar
from isaaclab_capture.datasets.tracks import (
    BlockReader,
    FieldPath,
    Sample,
    Track,
    describe_field,
    field_name,
    has_numbers,
    nest,
)
from isaaclab_capture.display.standard import Reading, StandardPainter
from isaaclab_capture.errors import OutputError
from isaaclab_capture.storage.png import encode_png


class SampleReader:
    """Reads samples by number. The last file and track stay open, so ascending order is the fastest."""

    def __init__(self, result: CheckResult) -> None:
        self.element_names: Mapping[str, tuple[str, ...]] = {}
        """By field, the names of its elements in the file that was read last."""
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
            raise DatasetError(f"{file.path}: it has lost samples since the check. Check it again.")
        self._file = file

    def read(self, sample: int) -> Sample:
        return self._read_in_track(sample, 1)[0]

    def read_range(self, samples: range) -> list[Sample]:
        """Read consecutive samples, a block at a time."""
        rows: list[Sample] = []
        while len(rows) < len(samples):
            rows += self._read_in_track(samples[len(rows)], len(samples) - len(rows))
        return rows

    def _read_in_track(self, sample: int, most: int) -> list[Sample]:
        """Read up to `most` samples from `sample` on, as far as one block reaches."""
        path = self._result.locate(sample).file
        file = next(file for file in self._result.files if sample < file.first_sample + file.samples)
        if file is not self._file:
            self._open(file)
        with reading(path):
            position = bisect_right(self._track_starts, sample - file.first_sample) - 1
            track = self._tracks[position]
            if self._reader is None or self._reader[0] is not track:
                self._reader = track, track.open()
            offset = sample - file.first_sample - self._track_starts[position]
            block = next(self._reader[1](offset, min(offset + most, track.length)))
            return [block.sample(row) for row in range(len(block))]


def read_samples(result: CheckResult, samples: Iterable[int]) -> Iterator[dict[str, Any]]:
    """Read samples from the checked files again.

    Args:
        result: From `check_buffer`.
        samples: The samples' numbers, such as `result.abnormal`. Ascending order is the fastest.

    Yields:
        Each sample as nested dicts, as `TrainingBuffer` holds it. The arrays have no batch axis, and are the caller's.

    Raises:
        DatasetError: A file can't be read, or has lost samples since the check.
    """
    with closing(SampleReader(result)) as reader:
        for sample in samples:
            yield nest(reader.read(operator.index(sample)))


class SampleFrame(NamedTuple):
    """One image of one sample, drawn."""

    sample: int
    field: str
    # (H, W, 3) uint8 RGB, and the caller's. Depth, ids and floats are drawn as in a capture.
    pixels: NDArray[np.uint8]


def read_picture(key: FieldPath, value: Any, painter: StandardPainter, *, bgr: bool) -> Reading | None:
    """Prepare one sample's field for `painter`, or None if it is no image. With `bgr`, red and blue are swapped."""
    if not has_numbers(value) or not (spec := describe_field(key, np.asarray(value)[None])).is_picture:
        return None
    images = spec.channels_last(value[None])
    per_frame = spec.frame_channels
    if bgr and per_frame in (3, 4):
        frames = images.reshape(*images.shape[:3], spec.frames, per_frame)
        images, per_frame = frames[..., [2, 1, 0]].reshape(*images.shape[:3], -1), 3
    if spec.frames == 1:
        return painter.read(images)
    return painter.read(images, per_frame if per_frame in (3, 4) else 1)


def _frames(
    number: int, sample: Sample, central: bool, bgr: bool, painters: dict[FieldPath, StandardPainter]
) -> Iterator[SampleFrame]:
    # Sorted so that `state` comes before `next_state`.
    for key in sorted(sample, key=lambda key: (key[0] == "next_state", key)):
        if key[0] == "next_state" and not central and ("state", *key[1:]) in sample:
            continue  # the next sample has it
        painter = painters.setdefault(key, StandardPainter("dataset", key[-1]))
        if (picture := read_picture(key, sample[key], painter, bgr=bgr)) is not None:
            yield SampleFrame(number, field_name(key), painter.paint(picture).copy())


def _has_pictures(result: CheckResult) -> bool:
    for stats in result.fields:
        example = np.broadcast_to(np.zeros((), "u1" if stats.dtype == "uint8" else "f4"), (1, *stats.shape))
        if describe_field(tuple(stats.name.split("/")), example).is_picture:
            return True
    return False


def frames_around(
    result: CheckResult, samples: Iterable[int], *, context: int = 2, bgr: bool = False
) -> Iterator[tuple[int, list[SampleFrame]]]:
    """Draw the images of some samples, and of their neighbours in the same episode.

    Args:
        result: From `check_buffer`. Its files are read again.
        samples: The samples' numbers.
        context: How many neighbours to take on either side.
        bgr: The files hold blue first, as OpenCV does.

    Yields:
        Each sample's number, and its frames in order of time. A frame has its `sample`, its `field`, and (H,W,3) uint8
            RGB `pixels` that the caller owns.
    """
    with closing(SampleReader(result)) as reader:
        for sample in map(int, samples):
            place = result.locate(sample)
            painters: dict[FieldPath, StandardPainter] = {}
            frames: list[SampleFrame] = []
            for near in range(max(0, sample - context), min(result.total, sample + context + 1)):
                if result.locate(near)[:2] == place[:2]:
                    frames += _frames(near, reader.read(near), near == sample, bgr, painters)
            yield sample, frames


def check_image_folder(folder: StrPath, *, overwrite: bool) -> str:
    folder = os.path.expanduser(folder)
    if not folder or os.path.isfile(folder):
        raise OutputError(f"{folder!r} is not a folder. Name a folder for the images.")
    if not overwrite and glob.glob("sample_[0-9]*", root_dir=folder):
        raise OutputError(f"{folder} has the images of an earlier check. Choose another folder, or pass --overwrite.")
    return folder


def save_images(
    result: CheckResult, folder: StrPath, *, bgr: bool = False, overwrite: bool = False, progress: bool = False
) -> int:
    """Save the frames around each abnormal sample, and around the start of each finding, as PNG files.

    Args:
        result: From `check_buffer`. Its files are read again.
        folder: Where to write them, under names such as `sample_000049/000047_state.png`.
        bgr: The files hold blue first, as OpenCV does.
        overwrite: Allow a folder that has the images of an earlier check.
        progress: Show a progress bar on a terminal.

    Returns:
        How many files were written.
    """
    folder = check_image_folder(folder, overwrite=overwrite)
    if not _has_pictures(result):
        return 0
    written = 0
    beginnings = {each.sample for finding in result.findings for each in finding.occurrences if each.sample is not None}
    flagged = sorted(beginnings.union(result.abnormal.tolist()))
    samples = progress_bar("[Save]", len(flagged), shown=progress, items=flagged)
    for sample, frames in frames_around(result, samples, bgr=bgr):
        taken: set[str] = set()
        for frame in frames:
            name = f"{frame.sample:06d}_" + "".join(c if c.isalnum() else "_" for c in frame.field[:50])
            while name.casefold() in taken:
                name += "_"
            taken.add(name.casefold())
            path = os.path.join(folder, f"sample_{sample:06d}", f"{name}.png")
            with writing(path):
                make_parent(path)
                write_bytes(path, encode_png(frame.pixels), replace=overwrite)
        written += len(frames)
    return written
