"""An array on disk as a column of a track: read some chunks at a time, with its image files decoded."""

import io
import math
from collections.abc import Iterator
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from PIL import Image

from isaaclab_capture.data.arrays import HostArray, Mask
from isaaclab_capture.datasets.damage import check_sample_size
from isaaclab_capture.datasets.format import DatasetError, DatasetFormat
from isaaclab_capture.datasets.tracks import FieldPath, field_name

_MIN_SLAB_BYTES = 2**18  # a smaller read costs mostly the library's own time
_MAX_SLAB_BYTES = 128 * 2**20  # for each field, so that memory stays flat
_RAGGED_ITEM_BYTES = 2**12  # stands in for the size of a value of varying length
_PROBED_ROWS = 8  # from the start, beside the middle and the end, so that a damaged image decides nothing
_SIGNATURES = (b"\xff\xd8\xff", b"\x89PNG\r\n\x1a\n", b"II*\0", b"MM\0*")


class StoredArray(Protocol):
    """An array on disk, as h5py and zarr give one. Its first axis is time."""

    @property
    def shape(self) -> tuple[int, ...]: ...

    @property
    def dtype(self) -> np.dtype[Any]: ...

    def __getitem__(self, rows: slice, /) -> HostArray: ...


class UnreadableRows(DatasetError):
    """Some rows of an array are lost, and the others may still be read."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


def row_bytes(array: StoredArray) -> int:
    return math.prod(array.shape[1:]) * (_RAGGED_ITEM_BYTES if array.dtype.hasobject else array.dtype.itemsize)


def is_encoded(row: object) -> bool:
    """Whether a value is the bytes of a JPEG, PNG or TIFF file."""
    if isinstance(row, np.ndarray) and row.ndim == 1 and row.dtype == np.uint8:
        row = row[:8].tobytes()
    return isinstance(row, bytes) and row.startswith(_SIGNATURES)


def decode_image(row: HostArray | bytes, name: str) -> HostArray | None:
    """The pixels of an image file, which zeros may follow; None if it is corrupt."""
    try:
        with Image.open(io.BytesIO(bytes(row)), formats=["JPEG", "PNG", "TIFF"]) as image:
            check_sample_size(name, image.width * image.height * len(image.getbands()))
            return np.asarray(image.convert("RGB") if image.mode == "P" else image)
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        return None


def as_text(values: HostArray) -> HostArray:
    """An array of bytes as one of `str`."""
    text = [value.decode(errors="backslashreplace") for value in values.flat]
    return np.array(text, dtype=object).reshape(values.shape)


class Slabs:
    """Reads an array's rows in slabs of whole chunks, and keeps the last: part of a chunk costs as much as all."""

    def __init__(self, name: str, array: StoredArray, chunk_rows: int = 1, most_bytes: int = _MAX_SLAB_BYTES) -> None:
        self.name = name
        self.array = array
        size = max(1, row_bytes(array))
        check_sample_size(name, size)
        self._chunk_rows = chunk_rows
        self._slab_rows = max(1, min(math.ceil(_MIN_SLAB_BYTES / (chunk_rows * size)) * chunk_rows, most_bytes // size))
        self._start = -1
        self._values: HostArray | None = None
        self._losses: dict[range, UnreadableRows] = {}

    def __len__(self) -> int:
        return self.array.shape[0]

    @cached_property
    def picture(self) -> HostArray | None:
        """A decoded row, if the rows are image files."""
        axes, dtype = len(self.array.shape), self.array.dtype
        if not len(self) or not ((axes == 2 and dtype == np.uint8) or (axes == 1 and dtype.kind in "OS")):
            return None
        pictures = (decode_image(row, self.name) for row in self._probes() if is_encoded(row))
        return next((picture for picture in pictures if picture is not None), None)

    def _probes(self) -> Iterator[Any]:
        for row in sorted({*range(min(_PROBED_ROWS, len(self))), len(self) // 2, len(self) - 1}):
            yield self.read(row, row + 1)[0][0]

    def read(self, start: int, stop: int) -> tuple[HostArray, dict[range, UnreadableRows]]:
        """Read rows that all exist into a new array. Also gives the ranges that hold only filler, and why."""
        pieces = []
        losses: dict[range, UnreadableRows] = {}
        for at in range(start - start % self._slab_rows, stop, self._slab_rows):
            if self._values is None or at != self._start:
                self._values = None  # freed before the next is read
                self._values = self._load(range(at, min(at + self._slab_rows, len(self))))
                self._start = at
            pieces.append(self._values[max(0, start - at) : stop - at].copy())  # a view would keep its slab alive
            losses |= {rows: why for rows, why in self._losses.items() if rows.start < stop and start < rows.stop}
        return pieces[0] if len(pieces) == 1 else np.concatenate(pieces), losses

    def _load(self, rows: range) -> HostArray:
        self._losses = {}
        try:
            return self.array[rows.start : rows.stop]
        except UnreadableRows:
            values = np.zeros((len(rows), *self.array.shape[1:]), self.array.dtype)
        step = self._chunk_rows if self._chunk_rows > 1 else len(rows)
        for at in range(0, len(rows), step):
            chunk = rows[at : at + step]
            try:
                values[at : at + step] = self.array[chunk.start : chunk.stop]
            except UnreadableRows as why:
                self._losses[chunk] = why
        return values


class StoredColumn:
    """One field of one track. What can't be read or decoded is flagged, and is absent from its sample.

    Args:
        rows: The array's row for each sample. They may reach past either of its ends.
        stored: For each of the array's rows, whether it holds a value.
    """

    def __init__(
        self, dataset: DatasetFormat, key: FieldPath, slabs: Slabs, rows: range, stored: Mask | None = None
    ) -> None:
        self.row_bytes = max(row_bytes(slabs.array), 0 if slabs.picture is None else slabs.picture.nbytes)
        self._dataset = dataset
        self._field = field_name(key)
        self._slabs = slabs
        self._rows = rows
        self._stored = stored
        self._flagged: set[object] = set()

    def read(self, start: int, stop: int) -> tuple[HostArray, Mask]:
        first = self._rows.start + start
        low, high = max(first, 0), min(self._rows.start + stop, self._rows.stop, len(self._slabs))
        present = np.zeros(stop - start, bool)
        if low >= high:
            return present, present
        inside = slice(low - first, high - first)
        present[inside] = True if self._stored is None else self._stored[low:high]
        values, losses = self._slabs.read(low, high)
        for rows, why in losses.items():
            present[max(0, rows.start - first) : rows.stop - first] = False
            self._flag(why.kind, str(why), max(0, rows.start - self._rows.start))
        if self._slabs.picture is not None:
            values = self._decode(values, self._slabs.picture, low - self._rows.start, present[inside])
        elif values.size and isinstance(values.flat[0], bytes):
            values = as_text(values)
        if len(values) == len(present):
            return values, present
        padded = np.zeros((len(present), *values.shape[1:]), values.dtype)
        padded[inside] = values
        return padded, present

    def _decode(self, files: HostArray, like: HostArray, offset: int, present: Mask) -> HostArray:
        """(n,) files to new (n,...) pictures. The (n,) `present` is cleared where there is none like `like`."""
        pictures = np.zeros((len(files), *like.shape), like.dtype)
        for row in np.flatnonzero(present).tolist():
            picture = None if files[row] is None else decode_image(files[row], self._field)
            present[row] = picture is not None and picture.shape == like.shape
            if picture is None:
                self._flag("corrupt", "the compressed image can't be decoded", offset + row)
            elif not present[row]:
                self._flag("shape", f"is {picture.shape}, not {like.shape}", offset + row)
            else:
                pictures[row] = picture
        return pictures

    def _flag(self, kind: str, message: str, offset: int) -> None:
        if (message, offset) not in self._flagged:  # a row at the edge of a block is read twice
            self._flagged.add((message, offset))
            self._dataset.flag(kind, self._field, message, offset)
