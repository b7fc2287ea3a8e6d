"""Tracks from arrays that hold episodes end to end, as zarr and npz files do."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from isaaclab_capture.data.arrays import HostArray, Mask
from isaaclab_capture.datasets.format import DatasetError, DatasetFormat
from isaaclab_capture.datasets.limits import check_sample_size
from isaaclab_capture.datasets.named_fields import COUNTING_ROLES, ROLES
from isaaclab_capture.datasets.schema import Schema
from isaaclab_capture.datasets.slab_cache import SlabCache, joined
from isaaclab_capture.datasets.stored_array import StoredArray, row_bytes
from isaaclab_capture.datasets.tables import Table, padded
from isaaclab_capture.datasets.tracks import BlockReader, FieldPath, Track, field_name
from isaaclab_capture.datasets.unwritten import cut_unwritten

_MAX_SLAB_BYTES = 128 * 2**20  # for each field, so that memory stays flat
_LISTED = 40  # lines, about a screenful
# The first of these that a dataset has gets the role.
_USUAL_NAMES = {
    "state": ("observation", "observations", "obs", "state", "states"),
    "next_state": ("next_observation", "next_observations", "next_obs"),
    "action": ("action", "actions", "acts"),
    "reward": ("reward", "rewards", "rews"),
    "done": ("done", "dones"),
    "terminated": ("terminated", "terminals", "terminations", "is_terminal"),
    "truncated": ("truncated", "timeouts", "truncations"),
}


class UnreadableRows(DatasetError):
    """Some rows of an array are lost, and the others may still be read."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


class Slabs:
    """Reads an array in pieces of whole chunks, and keeps the last one, which the episodes share."""

    def __init__(self, name: str, array: StoredArray, chunk_rows: int = 1) -> None:
        self.name = name
        self.array = array
        self.row_bytes = row_bytes(array)
        check_sample_size(name, self.row_bytes)
        self._cache = SlabCache(len(self), row_bytes=self.row_bytes, chunk_rows=chunk_rows, most_bytes=_MAX_SLAB_BYTES)
        self._chunk_rows = chunk_rows
        self._losses: dict[range, UnreadableRows] = {}
        """In the slab that is held."""

    def __len__(self) -> int:
        return self.array.shape[0]

    def read(self, start: int, stop: int) -> tuple[HostArray, dict[range, UnreadableRows]]:
        """A new array of rows that all exist, and why some of them are only filler."""
        pieces = []
        losses: dict[range, UnreadableRows] = {}
        for piece in self._cache.pieces(start, stop, self._load):
            pieces.append(piece)
            losses |= {rows: why for rows, why in self._losses.items() if rows.start < stop and start < rows.stop}
        return joined(pieces), losses

    def _load(self, rows: range) -> HostArray:
        self._losses = {}
        try:
            return self.array[rows.start : rows.stop]
        except UnreadableRows:
            return self._salvage(rows)

    def _salvage(self, rows: range) -> HostArray:
        values = np.zeros((len(rows), *self.array.shape[1:]), self.array.dtype)
        step = self._chunk_rows if self._chunk_rows > 1 else len(rows)
        for at in range(0, len(rows), step):
            chunk = rows[at : at + step]
            try:
                values[at : at + step] = self.array[chunk.start : chunk.stop]
            except UnreadableRows as why:
                self._losses[chunk] = why
        return values


class _Part:
    """The rows of one track, as a `Column`."""

    def __init__(self, dataset: DatasetFormat, key: FieldPath, slabs: Slabs, rows: range) -> None:
        self.row_bytes = slabs.row_bytes
        self._flag = dataset.flag
        self._field = field_name(key)
        self._slabs = slabs
        self._rows = rows
        self._flagged: set[str] = set()

    def read(self, start: int, stop: int) -> tuple[HostArray, Mask]:
        first = self._rows.start + start
        end = max(first, min(self._rows.start + stop, self._rows.stop, len(self._slabs)))
        if first == end:
            nothing = np.empty((0, *self._slabs.array.shape[1:]), self._slabs.array.dtype)
            return padded(nothing, stop - start)
        values, losses = self._slabs.read(first, end)
        values, present = padded(values, stop - start)
        for rows, why in losses.items():
            present[max(0, rows.start - first) : rows.stop - first] = False
            if str(why) not in self._flagged:
                self._flagged.add(str(why))
                self._flag(why.kind, self._field, str(why), max(0, rows.start - self._rows.start))
        return values, present


@dataclass(frozen=True)
class Columns:
    """The arrays of a dataset, by the field that each becomes."""

    dataset: DatasetFormat
    by_field: Mapping[FieldPath, Slabs]

    def counter(self) -> Slabs:
        """The array whose rows count the samples: the actions, if there are any."""
        for role in COUNTING_ROLES:
            for key, slabs in self.by_field.items():
                if key[0] == role:
                    return slabs
        raise DatasetError("it has no states, actions or rewards. Name them with --fields.")

    def written(self, length: int) -> int:
        arrays = [slabs.array for slabs in self.by_field.values() if len(slabs) >= length]
        try:
            return cut_unwritten(arrays, length, self.counter().name, self.dataset.flag_overall)
        except UnreadableRows:
            return length  # they are flagged where they are read

    def check_lengths(self, expected: int, source: str, state_surplus: tuple[int, ...] = (0,)) -> None:
        for key, slabs in self.by_field.items():
            if len(slabs) - expected not in (state_surplus if key[0] == "state" else (0,)):
                self.dataset.flag_overall("length", slabs.name, f"has {len(slabs):,} rows, but {source} {expected:,}")

    def open(self, table: Table, rows_of: Callable[[FieldPath], range]) -> BlockReader:
        """Fill `table` with some rows of each field."""
        for key, slabs in self.by_field.items():
            table.add(key, _Part(self.dataset, key, slabs, rows_of(key)), stored=self.by_field)
        return table.blocks

    def episode(
        self, number: int, table: Table, start: int, state_rows: range | None = None, promised: int = 0
    ) -> Track:
        """One that fills `table` with the rows from `start`, of which there should be `promised`.

        The `state` may have other rows, and one more.
        """

        def rows_of(key: FieldPath) -> range:
            return state_rows if state_rows is not None and key[0] == "state" else range(start, start + table.length)

        def open_track() -> BlockReader:
            expected = max(table.length, promised)
            for key, slabs in self.by_field.items():
                held = max(0, len(slabs) - rows_of(key).start)
                if held < expected:
                    message = f"has only {held:,} of the episode's {expected:,} rows"
                    self.dataset.flag("length", field_name(key), message, held)
            return self.open(table, rows_of)

        return Track(table.length, open_track, "step {}".format, str(number), startup=number == 0)

    def flat(self) -> list[Track]:
        """One track, whose episodes are parted by done flags."""
        counter = self.counter()
        columns = self._without_side_arrays(len(counter))
        columns.check_lengths(len(counter), f"{counter.name} has", state_surplus=(0, 1))
        length = columns.written(len(counter))
        rows = range(length + (length == len(counter)))
        opener = partial(columns.open, Table(length, many_episodes=True), lambda _: rows)
        return [Track(length, opener, "row {}".format, startup=True)]

    def _without_side_arrays(self, rows: int) -> "Columns":
        """An array with no role and another length, such as `obs_mean`, describes the dataset and not its steps."""
        kept = {}
        for key, slabs in self.by_field.items():
            if key[0] in ROLES or len(slabs) == rows:
                kept[key] = slabs
            else:
                self.dataset.note(f"{slabs.name} has {len(slabs):,} rows for {rows:,} steps, and is not read.")
        return Columns(self.dataset, kept)


def by_roles(dataset: DatasetFormat, arrays: Mapping[str, Slabs], roles: Mapping[str, str]) -> Columns:
    """`roles` gives the field for a stored name, or for all names beneath it. The others keep theirs."""
    schema = Schema(roles)
    return Columns(dataset, {schema.rename(tuple(name.split("/"))): slabs for name, slabs in arrays.items()})


def usual_roles(arrays: Mapping[str, Slabs]) -> dict[str, str]:
    """The roles that go by their usual names."""
    tops = {name.split("/")[0] for name in arrays}
    roles = {}
    for role, names in _USUAL_NAMES.items():
        for name in [name for name in names if name in tops][:1]:
            roles[name] = role
    return roles


def named_roles(fields: Mapping[str, str], arrays: Mapping[str, Slabs]) -> dict[str, str] | None:
    """The roles that `--fields` gives, or None if it names what these arrays lack."""
    roles = {path.strip("/"): role for role, path in fields.items() if role in ROLES}
    has_all = all(any(f"{name}/".startswith(f"{path}/") for name in arrays) for path in roles)
    return roles if roles and has_all else None


def contents(arrays: Mapping[str, Slabs]) -> str:
    """What there is, and how to name it."""
    lines = [f"  {name!r}  {slabs.array.shape} {slabs.array.dtype}" for name, slabs in arrays.items()]
    if len(lines) > _LISTED:
        lines[_LISTED:] = ["  ..."]
    return "\n".join(["It holds:", *lines, "Name its fields, as in: --fields state=NAME action=NAME reward=NAME"])
