"""Blocks of samples from columns that have time as their first axis."""

from collections.abc import Callable, Container, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from isaaclab_capture.data.arrays import HostArray, Mask, is_numeric
from isaaclab_capture.datasets.damage import LostFile
from isaaclab_capture.datasets.format import DatasetError, DatasetFormat
from isaaclab_capture.datasets.tracks import DONE, REWARD, Block, BlockReader, FieldPath, Track, any_per_row, next_of

_BLOCK_BYTES = 4 * 2**20  # stays in the processor's cache while the checks pass over it
_END_FLAGS = (DONE, ("terminated",), ("truncated",))


def rows_per_block(row_bytes: int, block_bytes: int | None = None) -> int:
    return max(1, (block_bytes or _BLOCK_BYTES) // max(1, row_bytes))


class TrackColumn(Protocol):
    """One field of a track."""

    row_bytes: int

    def read(self, start: int, stop: int) -> tuple[HostArray, Mask]:
        """The values of some samples, (n, ...), and which samples have one, (n,). `stop` may be past the end."""


class ArrayColumn:
    """A field that is in memory, or mapped."""

    def __init__(self, values: HostArray) -> None:
        self._values = values
        self.row_bytes = values[:1].nbytes

    def read(self, start: int, stop: int) -> tuple[HostArray, Mask]:
        values = self._values[start:stop]
        present = np.arange(stop - start) < len(values)
        if not present.all():
            values = np.concatenate([values, np.zeros((stop - start - len(values), *values.shape[1:]), values.dtype)])
        return values, present


def episode_track(name: str, length: int, load: Callable[[], Mapping[str, ArrayLike]]) -> Track:
    """Make a track of one episode, which is in memory only while it is read.

    Args:
        name: The episode's name in findings.
        length: Its number of steps, T.
        load: Called when the track is read. It gives a (T,...) array of any dtype for each field: `state`, `action`,
            `reward`, `done`, or another name, with `/` for nested ones. A `state` may have T+1 rows. Without a
            `next_state`, that is the following `state`. The arrays may be mapped, and are never written to.
    """

    def open_track() -> BlockReader:
        table = Table(length)
        arrays = {tuple(field.split("/")): np.asarray(values) for field, values in load().items()}
        for path, values in arrays.items():
            if values.ndim:
                table.add(path, ArrayColumn(values), stored=arrays)
            if not values.ndim or len(values) not in (length, length + (path in table.shifted)):
                raise DatasetError(
                    f"{name} has {length:,} steps, but its {'/'.join(path)} has the shape {values.shape}."
                )
        return table.blocks

    return Track(length, open_track, partial("{}, step {}".format, name), name)


def lost_episode(dataset: DatasetFormat, name: str, loss: LostFile) -> Track:
    """A track without samples, which flags why when it is read."""

    def open_track() -> BlockReader:
        dataset.flag(loss.kind, "episode", loss.message, cause=loss.cause)
        return Table(0).blocks

    return Track(0, open_track, "step {}".format, name)


@dataclass
class Table:
    """The columns of one track."""

    length: int
    columns: dict[FieldPath, TrackColumn] = field(default_factory=dict)
    # The `state` fields whose following row is the `next_state`.
    shifted: set[FieldPath] = field(default_factory=set)
    # Other fields that have a row after the last sample's.
    longer: set[FieldPath] = field(default_factory=set)
    # Values of the track as a whole, (m, ...) each.
    constants: dict[FieldPath, HostArray] = field(default_factory=dict)
    # Done flags part the episodes.
    many_episodes: bool = False
    # A row was stored with the step that led to it, so a fault in it belongs to that step's `next_state`.
    after_step: bool = False
    # The size of a block, for samples so large that the usual one would hold too few.
    block_bytes: int | None = None
    # As in `Block`.
    full_shapes: dict[FieldPath, tuple[int, ...]] = field(default_factory=dict)

    def add(self, key: FieldPath, column: TrackColumn, *, stored: Container[FieldPath] = ()) -> None:
        """A `state` gives the `next_state` too, unless that is among the `stored` fields."""
        self.columns[key] = column
        if key[0] == "state" and next_of(key) not in stored:
            self.shifted.add(key)

    def add_end_flags(self, *, is_terminated: bool) -> None:
        """Add `terminated` and `truncated` to a single episode, of which it is only stored how it ended."""
        is_last = np.arange(self.length) == self.length - 1
        self.add(("terminated",), ArrayColumn(is_last & is_terminated))
        self.add(("truncated",), ArrayColumn(is_last & (not is_terminated)))

    def blocks(self, start: int, stop: int) -> Iterator[Block]:
        rows = rows_per_block(sum(column.row_bytes for column in self.columns.values()), self.block_bytes)
        ended = True
        for at in range(start, stop, rows):
            end = min(at + rows, stop)
            block = Block(at, follows=np.ones(end - at, dtype=bool), full_shapes=self.full_shapes)
            block.follows[0] = not ended
            for key, column in self.columns.items():
                if key not in self.shifted:
                    values, present = column.read(at, end)
                    single = values.size == len(values) and key in (REWARD, *_END_FLAGS)
                    block.put(key, values.reshape(-1) if single else values, present)
            ends = _add_done(block) & self.many_episodes
            block.follows[1:], ended = ~ends[:-1], bool(ends[-1])
            for key in self.columns:
                if key in self.shifted:
                    self._add_states(block, key, ends)
                elif key in self.longer and end == self.length:
                    _add_extra(block, end - at - 1, key, *self.columns[key].read(end, end + 1))
            if at == 0:
                block.extras += [(0, key, values) for key, values in self.constants.items()]
            yield block

    def _add_states(self, block: Block, key: FieldPath, ends: Mask) -> None:
        end = block.offset + len(block)
        values, present = self.columns[key].read(block.offset, end + 1)
        block.put(key, values[:-1], present[:-1])
        # After an episode's end, the following row starts another, unless it is the last observation of all.
        last = np.arange(block.offset, end) == self.length - 1
        block.put(next_of(key), values[1:], present[1:] & (~ends | last))
        block.derived.add(key if self.after_step else next_of(key))
        if self.after_step and block.offset == 0:
            _add_extra(block, 0, key, values[:1], present[:1])
        elif not self.after_step and end == self.length:
            _add_extra(block, len(block) - 1, next_of(key), values[-1:], present[-1:])


def _add_extra(block: Block, row: int, key: FieldPath, values: HostArray, present: Mask) -> None:
    if present[0]:
        block.extras.append((row, key, values))


def _add_done(block: Block) -> Mask:
    """Which samples end an episode. That becomes the field `done`, where a file keeps it as two flags."""
    ends, known = np.zeros((2, len(block)), dtype=bool)
    for key in _END_FLAGS:
        if key in block.fields and is_numeric(block.fields[key]):
            ends |= any_per_row(block.fields[key]) & block.has(key)
            known |= block.has(key)
    if DONE not in block.fields:
        block.put(DONE, ends, known)
    return np.asarray(ends)
