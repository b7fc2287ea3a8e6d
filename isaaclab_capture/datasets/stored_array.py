"""An array on disk, of which only some rows are read at a time."""

import math
from typing import Any, Protocol

import numpy as np

from isaaclab_capture.data.arrays import HostArray


class StoredArray(Protocol):
    """As h5py and zarr give one. Its first axis is time."""

    @property
    def shape(self) -> tuple[int, ...]: ...

    @property
    def dtype(self) -> np.dtype[Any]: ...

    def __getitem__(self, rows: slice, /) -> HostArray: ...


def row_bytes(array: StoredArray) -> int:
    return math.prod(array.shape[1:]) * array.dtype.itemsize
