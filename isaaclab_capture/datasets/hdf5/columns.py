"""HDF5 datasets that have time as their first axis."""

import math

import h5py
import numpy as np

from isaaclab_capture.data.arrays import HostArray, Mask
from isaaclab_capture.datasets.hdf5.file import Hdf5File, check_stored
from isaaclab_capture.datasets.hdf5.values import read_rows
from isaaclab_capture.datasets.images import ImageDecoder, first_picture
from isaaclab_capture.datasets.limits import check_sample_size
from isaaclab_capture.datasets.tracks import FieldPath, field_name

_MIN_SLAB_BYTES = 2**18  # a smaller read costs mostly h5py's own time
_MAX_SLAB_BYTES = 32 * 2**20  # for each field, so that memory stays flat
# Rows of varying length declare no size; this stands in for it.
_RAGGED_ROW_BYTES = 2**12


class Hdf5Column:
    """One dataset, as a field of a track. Sample i is row `first + i`; of a (T, V, ...) dataset, that row's `env`."""

    def __init__(
        self,
        hdf5: Hdf5File,
        key: FieldPath,
        dataset: h5py.Dataset,
        first: int = 0,
        env: int | None = None,
        stored: Mask | None = None,
        *,
        written: int | None = None,
    ) -> None:
        self._dataset = dataset
        self._first, self._env, self._stored = first, env, stored
        ragged = dataset.dtype.hasobject
        elements = math.prod(dataset.shape[1 if env is None else 2 :])
        self.row_bytes: int = elements * (_RAGGED_ROW_BYTES if ragged else dataset.dtype.itemsize)
        check_sample_size(dataset.name, self.row_bytes)
        check_stored(dataset, written)
        # Reading part of a chunk costs as much as all of it, so whole chunks are read and kept, if they fit.
        depth, size = dataset.chunks[0] if dataset.chunks else 1, max(1, self.row_bytes)
        self._slab_rows = max(1, min(math.ceil(_MIN_SLAB_BYTES / (depth * size)) * depth, _MAX_SLAB_BYTES // size))
        self._slab: tuple[int, HostArray] | None = None
        self._decoder: ImageDecoder | None = None
        if (picture := self._first_picture()) is not None:
            self._decoder = ImageDecoder(field_name(key), picture, hdf5.flag)
            self.row_bytes = max(self.row_bytes, picture.nbytes)

    def _first_picture(self) -> HostArray | None:
        """A decoded row, if the rows are image files."""
        dataset = self._dataset
        padded = dataset.ndim == 2 and dataset.dtype == np.uint8
        if self._env is None and (padded or (dataset.ndim == 1 and dataset.dtype.kind in "OS")):
            probes = {0, len(dataset) // 2, len(dataset) - 1} if len(dataset) else ()
            return first_picture((dataset[i] for i in probes), dataset.name)
        return None

    def _rows(self, start: int, stop: int) -> HostArray:
        pieces = []
        for at in range(start - start % self._slab_rows, stop, self._slab_rows):
            if self._slab is None or self._slab[0] != at:
                self._slab = None  # freed before the next is read
                end = min(at + self._slab_rows, len(self._dataset))
                if self._env is None:
                    self._slab = (at, read_rows(self._dataset, at, end, text=self._decoder is None))
                else:
                    self._slab = (at, self._dataset[at:end, self._env])
            # A copy, since a view would keep its slab alive.
            pieces.append(self._slab[1][max(0, start - at) : stop - at].copy())
        return pieces[0] if len(pieces) == 1 else np.concatenate(pieces)

    def read(self, start: int, stop: int) -> tuple[HostArray, Mask]:
        """The values of some samples, (n, ...), and which samples have one, (n,)."""
        start, stop = start + self._first, stop + self._first
        low, high = max(start, 0), min(stop, len(self._dataset))
        present = np.zeros(stop - start, dtype=bool)
        if low >= high:
            return present, present
        inside = slice(low - start, high - start)
        present[inside] = True if self._stored is None else self._stored[low:high]
        values = self._rows(low, high)
        if self._decoder is not None:
            values = self._decoder.decode(values, low - self._first, present[inside])
        if len(values) < len(present):
            padded = np.zeros((len(present), *values.shape[1:]), values.dtype)
            padded[inside] = values
            values = padded
        return values, present
