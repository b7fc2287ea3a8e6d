"""Reading the values of a dataset, with ISA-L where it is gzipped: that is most of the time a check takes."""

import itertools
import math

import h5py
import numpy as np
from isal import isal_zlib

from isaaclab_capture.data.arrays import HostArray
from isaaclab_capture.datasets.columns import Slabs, as_text
from isaaclab_capture.datasets.damage import check_sample_size
from isaaclab_capture.datasets.formats.hdf5.file import check_stored

# Below this, Python's work per chunk outweighs the faster inflation.
_MIN_CHUNK_BYTES = 2048
_MAX_SLAB_BYTES = 32 * 2**20  # for each field, so that memory stays flat
_REMEMBERED = 4  # enough to find a `state` among the pictures of the sample before it, with two cameras

Chunks = list[tuple[tuple[int, ...], bytes]]


def _gzip_chunks(dataset: h5py.Dataset, start: int, stop: int) -> Chunks | None:
    """The stored chunks that cover some rows, by corner; None unless each is plain deflate of NumPy's own bytes."""
    chunk = dataset.chunks
    if not chunk or dataset.dtype.kind not in "iuf" or math.prod(chunk) * dataset.dtype.itemsize < _MIN_CHUNK_BYTES:
        return None
    plist = dataset.id.get_create_plist()
    if [plist.get_filter(i)[0] for i in range(plist.get_nfilters())] != [h5py.h5z.FILTER_DEFLATE]:
        return None
    if dataset.id.get_type() != h5py.h5t.py_create(dataset.dtype):
        return None
    spans = [range(start - start % chunk[0], stop, chunk[0])]
    spans += [range(0, size, step) for size, step in zip(dataset.shape[1:], chunk[1:], strict=True)]
    read = dataset.id.read_direct_chunk
    chunks = []
    for corner in itertools.product(*spans):
        try:
            skipped_filters, data = read(corner)
        except (RuntimeError, OSError):  # never written: HDF5 knows the fill value
            return None
        if skipped_filters:
            return None
        chunks.append((corner, data))
    return chunks


def _inflate(dataset: h5py.Dataset, chunks: Chunks, start: int, stop: int) -> HostArray:
    shape, dtype = dataset.chunks, dataset.dtype
    size = math.prod(shape) * dtype.itemsize
    out = np.empty((stop - start, *dataset.shape[1:]), dtype)
    for corner, data in chunks:
        stream = isal_zlib.decompressobj()
        try:
            raw = stream.decompress(data, size + 1)
        except isal_zlib.error:  # type: ignore[misc]  # its stub calls the class an instance
            raw = b""
        if len(raw) != size or not stream.eof:
            raise OSError(f"a compressed chunk of {dataset.name} is corrupt")
        skip = max(0, start - corner[0])
        rows = slice(corner[0] + skip - start, corner[0] + shape[0] - start)
        target = out[(rows, *(slice(at, at + n) for at, n in zip(corner[1:], shape[1:], strict=True)))]
        target[...] = np.ndarray(shape, dtype, raw)[skip:][tuple(map(slice, target.shape))]
    return out


def read_rows(dataset: h5py.Dataset, start: int, stop: int) -> HostArray:
    """`dataset[start:stop]`."""
    chunks = _gzip_chunks(dataset, start, stop)
    return _inflate(dataset, chunks, start, stop) if chunks else np.asarray(dataset[start:stop])


class _Rows:
    """A dataset as a `StoredArray`; or of a (T,V,...) one, the rows of one `env`."""

    def __init__(self, dataset: h5py.Dataset, env: int | None) -> None:
        self._dataset, self._env = dataset, env
        self.shape = dataset.shape if env is None else (len(dataset), *dataset.shape[2:])
        self.dtype = dataset.dtype

    def __getitem__(self, rows: slice) -> HostArray:
        if self._env is None:
            return read_rows(self._dataset, *rows.indices(self.shape[0])[:2])
        return np.asarray(self._dataset[rows, self._env])


def slabs_of(name: str, dataset: h5py.Dataset, *, rows: int | None = None, env: int | None = None) -> Slabs:
    """A reader of a dataset, or of one `env` of it. `rows` is how many will be read, if not all."""
    slabs = Slabs(name, _Rows(dataset, env), dataset.chunks[0] if dataset.chunks else 1, _MAX_SLAB_BYTES)
    check_stored(dataset, rows)
    return slabs


def boxed(value: object) -> HostArray:
    """A batch of one Python object."""
    box = np.empty(1, dtype=object)
    box[0] = value
    return box


class WholeReader:
    """Reads datasets whole. One that is stored just like the last few is not inflated again."""

    def __init__(self) -> None:
        self._recent: list[tuple[object, HostArray]] = []

    def read(self, dataset: h5py.Dataset) -> HostArray:
        """(1, *dataset.shape). It may be an array that was returned before."""
        check_sample_size(dataset.name, dataset.nbytes)
        check_stored(dataset)
        if dataset.shape in ((), (0,)) and dataset.dtype.kind == "V" and not dataset.dtype.names:
            return boxed(dataset[()].tobytes())
        if not dataset.shape:
            value = dataset[()]
            if isinstance(value, bytes):
                return boxed(value.decode(errors="backslashreplace"))
            return np.asarray(value)[None]
        chunks = _gzip_chunks(dataset, 0, len(dataset))
        if not chunks:
            whole: HostArray = dataset[:][None]
            return as_text(whole) if h5py.check_string_dtype(dataset.dtype) else whole
        stored = (dataset.shape, dataset.dtype, dataset.chunks, chunks)
        values = next((values for seen, values in self._recent if seen == stored), None)
        if values is None:
            values = _inflate(dataset, chunks, 0, len(dataset))[None]
            self._recent = [(stored, values), *self._recent][:_REMEMBERED]
        return values
