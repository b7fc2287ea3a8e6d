"""Arrow's columns as NumPy arrays, for the formats that are built on it. Import it only when one is read."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from isaaclab_capture.data.arrays import HostArray
from isaaclab_capture.datasets.columns import Slabs, StoredColumn
from isaaclab_capture.datasets.format import DatasetFormat
from isaaclab_capture.datasets.tables import Table
from isaaclab_capture.datasets.tracks import FieldPath, field_name

ARROW_ERRORS = (pa.ArrowException, OSError)
"""What reading a damaged parquet or Arrow file raises."""


def _is_list(kind: pa.DataType) -> bool:
    return bool(pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind))


def to_numpy(column: pa.Array | pa.ChunkedArray) -> HostArray:
    """(n,...). A null is NaN among numbers. Text, bytes and lists that make no table of numbers are objects."""
    array = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
    if isinstance(array, pa.ExtensionArray):
        array = array.storage
    if _is_list(array.type) and len(array) and (table := _as_table(array)) is not None:
        return table
    return np.asarray(array.to_numpy(zero_copy_only=False))


def _as_table(lists: pa.Array) -> HostArray | None:
    """A column of lists as an (n,width,...) array. None unless all hold numbers, and equally many."""
    extremes = pc.min_max(pc.list_value_length(lists)).as_py()
    width = extremes["max"]
    if width is None or extremes["min"] != width:
        return None
    values = to_numpy(lists.flatten())
    if values.dtype == object:
        return None
    values = values.reshape(len(lists) - lists.null_count, width, *values.shape[1:])
    if not lists.null_count:
        return values
    filled = np.full((len(lists), *values.shape[1:]), np.nan, np.result_type(values, np.float32))
    filled[to_numpy(lists.is_valid())] = values
    return filled


class ImageFiles:
    """A `StoredArray` of `length` image files, of which `read` gives those from `start` up to `stop`."""

    dtype = np.dtype(object)

    def __init__(self, length: int, read: Callable[[int, int], HostArray]) -> None:
        self.shape = (length,)
        self._read = read

    def __getitem__(self, rows: slice) -> HostArray:
        return self._read(*rows.indices(self.shape[0])[:2])

    def add_to(self, table: Table, key: FieldPath, dataset: DatasetFormat) -> None:
        slabs = Slabs(field_name(key), self)
        if slabs.picture is None:
            dataset.flag("corrupt", slabs.name, "has no image that can be decoded as JPEG, PNG or TIFF")
        else:
            table.add(key, StoredColumn(dataset, key, slabs, range(len(slabs))))
