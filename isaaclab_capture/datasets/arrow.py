"""Arrow's columns as NumPy arrays, for the formats that are built on it. Import it only when one is read."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from isaaclab_capture.data.arrays import HostArray, Mask
from isaaclab_capture.datasets.images import Flag, ImageDecoder, first_picture
from isaaclab_capture.datasets.tables import padded

ARROW_ERRORS = (pa.ArrowException, OSError)
"""What reading a damaged parquet or Arrow file raises."""
_PROBED_ROWS = 8  # in which a picture that can be decoded is looked for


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
    """None unless they hold numbers, and all as many. Lists of text or records agree in length only by chance."""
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


class EncodedColumn:
    """A `Column` of `length` JPEG or PNG files, which `read_files` gives as an (n,) array."""

    def __init__(self, name: str, length: int, read_files: Callable[[int, int], HostArray], flag: Flag) -> None:
        self._length = length
        self._read_files = read_files
        self._decoder: ImageDecoder | None = None
        self.row_bytes = 0
        picture = first_picture(read_files(0, min(length, _PROBED_ROWS)), name)
        if picture is None:
            flag("corrupt", name, "the first images can't be decoded, so none is checked", 0)
        else:
            self._decoder = ImageDecoder(name, picture, flag)
            self.row_bytes = picture.nbytes

    def read(self, start: int, stop: int) -> tuple[HostArray, Mask]:
        if self._decoder is None:
            return padded(np.empty(0), stop - start)
        files, present = padded(self._read_files(start, min(stop, self._length)), stop - start)
        return self._decoder.decode(files, start, present), present
