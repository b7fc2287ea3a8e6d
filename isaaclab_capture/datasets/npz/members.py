"""The arrays of an npz file, read a few rows at a time. NumPy's own reader would load each whole."""

import zipfile
import zlib
from typing import IO

import numpy as np
from numpy.lib import format as npy

from isaaclab_capture.data.arrays import HostArray
from isaaclab_capture.datasets.end_to_end import UnreadableRows
from isaaclab_capture.datasets.limits import check_sample_size
from isaaclab_capture.datasets.stored_array import row_bytes


class Member:
    """One `.npy` file in the archive, as a `StoredArray`. Going back in a compressed one reads it again."""

    def __init__(self, name: str, stream: IO[bytes]) -> None:
        self._name = name
        self._stream = stream
        is_first_version = npy.read_magic(stream) == (1, 0)
        read_header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
        self.shape, self._is_by_column, self.dtype = read_header(stream)
        self._data_start = stream.tell()

    def __getitem__(self, rows: slice) -> HostArray:
        start, stop, _ = rows.indices(self.shape[0])
        size = row_bytes(self)
        if self._is_by_column:  # its rows are scattered all over
            check_sample_size(f"{self._name}, which is in Fortran order,", size * self.shape[0])
            return self._read(0, size * self.shape[0]).reshape(self.shape, order="F")[rows]
        return self._read(start * size, (stop - start) * size).reshape(stop - start, *self.shape[1:])

    def _read(self, offset: int, size: int) -> HostArray:
        try:
            self._stream.seek(self._data_start + offset)
            data = self._stream.read(size)
        except (zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise UnreadableRows("corrupt", f"{self._name} is damaged in the archive. Copy it again") from error
        if len(data) < size:
            raise UnreadableRows("corrupt", f"{self._name} ends before its last row. Copy it again")
        return np.frombuffer(data, self.dtype)
