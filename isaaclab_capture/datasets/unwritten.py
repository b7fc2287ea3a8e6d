"""`unwritten`: arrays that were sized in advance, and whose last rows nobody filled."""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence

import numpy as np

from isaaclab_capture.data.arrays import HostArray
from isaaclab_capture.datasets.columns import StoredArray, row_bytes
from isaaclab_capture.datasets.limits import MAX_SAMPLE_BYTES, MAX_SAMPLES
from isaaclab_capture.datasets.tables import rows_per_block

_FEWEST_ROWS = 8  # fewer rows of zeros at the end are padding
_FEWEST_ROWS_IF_ALL = 1000  # a short table of nothing but zeros is left to the other rules
_WIDEST_SEARCHED = 1024  # bytes in a row. Wider arrays, such as pictures, are only probed


def _filled(rows: HostArray) -> HostArray:
    """The positions of the rows that are not all 0."""
    return np.flatnonzero(rows.reshape(len(rows), -1).any(axis=1))


def _is_searchable(array: StoredArray) -> bool:
    return array.dtype.kind in "biuf" and 0 < row_bytes(array) <= MAX_SAMPLE_BYTES


def _is_empty(array: StoredArray, row: int) -> bool:
    return not array[row : row + 1].any()


def ends_in_zeros(array: StoredArray, length: int) -> bool:
    """Whether the last of the first `length` rows are all 0."""
    if length < _FEWEST_ROWS or length > MAX_SAMPLES or not _is_searchable(array):
        return False
    return all(_is_empty(array, row) for row in range(length - _FEWEST_ROWS, length))


def _written_rows(array: StoredArray, known: int, length: int) -> int:
    """The row after the last filled one, which is at least `known`."""
    if row_bytes(array) > _WIDEST_SEARCHED:
        if _is_empty(array, known):
            return known
        return bisect_left(range(length), True, lo=known, key=lambda row: _is_empty(array, row))
    size = rows_per_block(row_bytes(array))
    written = known
    for start in range(known, length, size):
        filled = _filled(array[start : min(start + size, length)])
        if len(filled):
            written = start + int(filled[-1]) + 1
    return written


def cut_unwritten(arrays: Sequence[StoredArray], length: int, name: str, flag: Callable[[str, str, str], None]) -> int:
    """How many of the `length` rows of a table hold data. If that is not all, the rest are flagged."""
    arrays = sorted(filter(_is_searchable, arrays), key=row_bytes)
    # Whole numbers alone may all be 0 in earnest, as in the first cell of a grid world.
    vectors = [array for array in arrays if math.prod(array.shape[1:]) > 1]
    if not vectors or not all(ends_in_zeros(array, length) for array in arrays):
        return length
    written = 0
    for array in arrays:
        written = _written_rows(array, written, length)
    if not written:
        if length >= _FEWEST_ROWS_IF_ALL:
            flag("unwritten", name, f"has {length:,} rows, which are all zeros in every field. Record it again")
        return length
    if all(_is_empty(array, max(0, written - 2)) and _is_empty(array, written - 1) for array in vectors):
        return length  # rows of zeros came before the last reward or flag too, and so say nothing
    flag(
        "unwritten",
        name,
        f"has room for {length:,} rows, but only the first {written:,} hold data. The rest are zeros, and are left "
        "out here. Cut them off before training",
    )
    return written
