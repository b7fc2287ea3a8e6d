"""From stored arrays to tracks, for HDF5, zarr and npz alike, without rows at the end that were never written."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from isaaclab_capture.datasets.columns import Slabs, StoredArray, StoredColumn, UnreadableRows, row_bytes
from isaaclab_capture.datasets.damage import MAX_SAMPLE_BYTES, MAX_SAMPLES
from isaaclab_capture.datasets.fields import COUNTING_ROLES, ROLES
from isaaclab_capture.datasets.format import UNCHECKED, DatasetError, DatasetFormat
from isaaclab_capture.datasets.tables import Table, rows_per_block
from isaaclab_capture.datasets.tracks import BlockReader, FieldPath, Track, any_per_row, field_name

_FEWEST_ROWS = 8  # fewer rows of zeros at the end are padding
_FEWEST_ROWS_IF_ALL = 1000  # a short table of nothing but zeros is left to the other rules
_WIDEST_SEARCHED = 1024  # bytes in a row. Wider arrays, such as pictures, are only probed

Arrays = Mapping[FieldPath, Slabs]
"""Stored arrays, by the field that each becomes."""


def _is_searchable(array: StoredArray) -> bool:
    return array.dtype.kind in "biuf" and 0 < row_bytes(array) <= MAX_SAMPLE_BYTES


def _is_empty(array: StoredArray, row: int) -> bool:
    return not array[row : row + 1].any()


def ends_in_zeros(array: StoredArray, length: int) -> bool:
    """Whether the last of the first `length` rows are all 0."""
    if length < _FEWEST_ROWS or length > MAX_SAMPLES or not _is_searchable(array):
        return False
    return all(_is_empty(array, row) for row in range(length - _FEWEST_ROWS, length))


def _end_of_data(array: StoredArray, known: int, length: int) -> int:
    """The row after the last filled one, which is at least `known`."""
    if row_bytes(array) > _WIDEST_SEARCHED:
        if _is_empty(array, known):
            return known
        return bisect_left(range(length), True, lo=known, key=lambda row: _is_empty(array, row))
    size = rows_per_block(row_bytes(array))
    written = known
    for start in range(known, length, size):
        filled = np.flatnonzero(any_per_row(array[start : min(start + size, length)]))
        if len(filled):
            written = start + int(filled[-1]) + 1
    return written


def written_rows(dataset: DatasetFormat, arrays: Arrays, length: int, name: str) -> int:
    """How many of the first `length` rows hold data. Those that were never written are flagged."""
    whole = [slabs.array for slabs in arrays.values() if len(slabs) >= length and _is_searchable(slabs.array)]
    whole.sort(key=row_bytes)
    # Whole numbers alone may all be 0 in earnest, as in the first cell of a grid world.
    vectors = [array for array in whole if math.prod(array.shape[1:]) > 1]
    try:
        if not vectors or not all(ends_in_zeros(array, length) for array in whole):
            return length
        written = 0
        for array in whole:
            written = _end_of_data(array, written, length)
        last_rows = range(written)[-2:]
        if written and all(_is_empty(array, row) for array in vectors for row in last_rows):
            return length  # rows of zeros came before the last reward or flag too, and so say nothing
    except UnreadableRows:
        return length  # they are flagged where they are read
    if written:
        message = (
            f"has room for {length:,} rows, but only the first {written:,} hold data. The rest are zeros, and are left "
            "out here. Cut them off before training"
        )
        dataset.flag_overall("unwritten", name, message)
    elif length >= _FEWEST_ROWS_IF_ALL:
        message = f"has {length:,} rows, which are all zeros in every field. Record it again"
        dataset.flag_overall("unwritten", name, message)
    return written or length


class Count(NamedTuple):
    """How many rows some arrays have, and how many of those are samples."""

    rows: int
    counted_by: str
    """The array that has so many: the actions, if there are any."""
    written: int
    """The number of samples."""


def count_rows(arrays: Arrays, surplus: Sequence[int]) -> Count | None:
    """Count the rows of the first role that `arrays` have. The states may have `surplus` more rows than that."""
    for role in COUNTING_ROLES:
        if counters := [slabs for key, slabs in arrays.items() if key[0] == role]:
            length = Counter(map(len, counters)).most_common(1)[0][0]
            rows = max(0, length - min(surplus) * (role == "state"))
            return Count(rows, next(slabs.name for slabs in counters if len(slabs) == length), rows)
    return None


def _flag_out_of_step(dataset: DatasetFormat, name: str) -> None:
    dataset.flag_overall(UNCHECKED, name, "has another number of rows than the rest, so any episode may be out of step")


def fill_table(
    dataset: DatasetFormat,
    table: Table,
    arrays: Arrays,
    count: Count,
    surplus: Sequence[int],
    with_reset: Container[FieldPath] = (),
) -> BlockReader:
    """Make whole arrays the columns of `table`, and flag those of a wrong length.

    Args:
        surplus: How many more rows than samples the states may have.
        with_reset: The fields whose first row belongs to the reset, and to no sample.
    """
    for key, slabs in arrays.items():
        rows = range(key in with_reset, len(slabs))
        # A field without a role may be stored with the actions, or with the observations.
        allowed = surplus if key[0] == "state" else (0,) if key[0] in ROLES else (0, *surplus)
        if len(rows) - count.rows not in allowed:
            expected = f", so {count.rows + 1:,} are expected" if 0 not in allowed else ""
            message = f"has {len(rows):,} rows, but {count.counted_by} has {count.rows:,}{expected}"
            (dataset.flag_overall if table.many_episodes else dataset.flag)("length", slabs.name, message)
            if table.many_episodes:
                _flag_out_of_step(dataset, slabs.name)
        if count.written < count.rows:
            rows = rows[: count.written]
        table.add(key, StoredColumn(dataset, key, slabs, rows), stored=arrays)
        if len(rows) > count.rows and key not in table.shifted:
            table.longer.add(key)
    return table.blocks


def flat_tracks(dataset: DatasetFormat, arrays: Arrays) -> list[Track]:
    """The one track of arrays whose episodes are parted by done flags."""
    if (count := count_rows(arrays, (0, 1))) is None:
        raise DatasetError("it has no states, actions or rewards. Name them with --fields.")
    kept = {}
    for key, slabs in arrays.items():
        if key[0] in ROLES or len(slabs) - count.rows in (0, 1):
            kept[key] = slabs
        else:  # such as `obs_mean`, which describes the dataset
            dataset.note(f"{slabs.name} has {len(slabs):,} rows for {count.rows:,} steps, and is not read.")
    count = count._replace(written=written_rows(dataset, kept, count.rows, count.counted_by))
    opener = partial(fill_table, dataset, Table(count.written, many_episodes=True), kept, count, (0, 1))
    return [Track(count.written, opener, "row {}".format, startup=True)]


def split_tracks(
    dataset: DatasetFormat,
    arrays: Arrays,
    edges: Sequence[int],
    source: str,
    *,
    has_last_states: bool = False,
    terminated: Sequence[bool] = (),
) -> list[Track]:
    """A track for each of E episodes that lie end to end.

    Args:
        edges: The E+1 rows at which they begin and end.
        source: What gives the edges, for messages.
        has_last_states: The states have one more row in each episode.
        terminated: (E,), if only this says how each ended.
    """
    extra = {key: has_last_states and key[0] == "state" for key in arrays}
    lengths = {key: len(slabs) - extra[key] * (len(edges) - 1) for key, slabs in arrays.items()}
    wrong = [arrays[key] for key, length in lengths.items() if length != edges[-1]]
    for slabs in wrong:
        message = f"has {len(slabs):,} rows, but {source} ends at {edges[-1]:,}"
        dataset.flag_overall("length", slabs.name, message, cause=source)
        if len(set(lengths.values())) > 1:
            _flag_out_of_step(dataset, slabs.name)
    written = written_rows(dataset, arrays, min(edges[-1], max(lengths.values())), source)

    def open_track(number: int, length: int) -> BlockReader:
        table = Table(length)
        if number < len(terminated):
            table.add_end_flags(is_terminated=terminated[number])
        promised = edges[number + 1] - edges[number]
        for key, slabs in arrays.items():
            first = edges[number] + extra[key] * number
            if (held := max(0, len(slabs) - first)) < promised:
                message = f"has only {held:,} of the episode's {promised:,} rows"
                dataset.flag("length", field_name(key), message, held, cause=source)
            rows = range(first, first + length + extra[key])
            table.add(key, StoredColumn(dataset, key, slabs, rows), stored=arrays)
        if length < promised and not wrong:
            dataset.flag("length", "episode", f"has only {length:,} of its {promised:,} rows written", cause=source)
        return table.blocks

    counts = (max(0, min(stop, written) - start) for start, stop in pairwise(edges))
    return [
        Track(length, partial(open_track, number, length), "step {}".format, str(number), startup=number == 0)
        for number, length in enumerate(counts)
    ]
