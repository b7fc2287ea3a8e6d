"""HDF5 datasets that have time as their first axis."""

import math

import h5py
import numpy as np

from isaaclab_capture.data.arrays import HostArray, Mask
from isaaclab_capture.datasets.hdf5.file import Hdf5File, check_stored
from isaaclab_capture.datasets.hdf5.values import read_rows
from isaaclab_capture.datasets.images import ImageDecoder, first_picture
from isaaclab_capture.datasets.limits import check_sample_size
from isaaclab_capture.datasets.slab_cache import SlabCache, joined
from isaaclab_capture.datasets.tracks import FieldPath, field_name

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
        chunk_rows = dataset.chunks[0] if dataset.chunks else 1
        self._cache = SlabCache(
            len(dataset), row_bytes=self.row_bytes, chunk_rows=chunk_rows, most_bytes=_MAX_SLAB_BYTES
        )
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

    def _load(self, rows: range) -> HostArray:
        if self._env is None:
            return read_rows(self._dataset, rows.start, rows.stop, text=self._decoder is None)
        return np.asarray(self._dataset[rows.start : rows.stop, self._env])

    def read(self, start: int, stop: int) -> tuple[HostArray, Mask]:
        """The values of some samples, (n, ...), and which samples have one, (n,)."""
        start, stop = start + self._first, stop + self._first
        low, high = max(start, 0), min(stop, len(self._dataset))
        present = np.zeros(stop - start, dtype=bool)
        if low >= high:
            return present, present
        inside = slice(low - start, high - start)
        present[inside] = True if self._stored is None else self._stored[low:high]
        values = joined(list(self._cache.pieces(low, high, self._load)))
        if self._decoder is not None:
            values = self._decoder.decode(values, low - self._first, present[inside])
        if len(values) < len(present):
            padded = np.zeros((len(present), *values.shape[1:]), values.dtype)
            padded[inside] = values
            values = padded
        return values, present
