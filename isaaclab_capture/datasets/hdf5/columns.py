"""Blocks of samples from datasets that have time as their first axis."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import h5py
import numpy as np

from isaaclab_capture.checks.detectors import Array, Mask
from isaaclab_capture.datasets.hdf5.source import Source, check_sample_size, check_stored
from isaaclab_capture.datasets.hdf5.values import decode_image, is_encoded, read_rows
from isaaclab_capture.datasets.tracks import DONE, REWARD, Block, Key, any_per_row, field_name, is_numeric, next_of

_BLOCK_BYTES = 4 * 2**20
_MIN_SLAB_BYTES = 2**18
_MAX_SLAB_BYTES = 32 * 2**20
# Rows of varying length declare no size; this stands in for it.
_RAGGED_ROW_BYTES = 2**12
_END_FLAGS = (DONE, ("terminated",), ("truncated",))


class Column:
    """One dataset, as a field of a track. Sample i is row `first + i`; of a (T, V, ...) dataset, that row's `env`."""

    def __init__(
        self,
        source: Source,
        key: Key,
        dataset: h5py.Dataset,
        first: int = 0,
        env: int | None = None,
        stored: Mask | None = None,
    ) -> None:
        self._source, self._name, self._dataset = source, field_name(key), dataset
        self._first, self._env, self._stored = first, env, stored
        ragged = dataset.dtype.hasobject
        elements = math.prod(dataset.shape[1 if env is None else 2 :])
        self.row_bytes: int = elements * (_RAGGED_ROW_BYTES if ragged else dataset.dtype.itemsize)
        check_sample_size(dataset.name, self.row_bytes)
        check_stored(dataset)
        # Reading part of a chunk costs as much as all of it, so whole chunks are read and kept, if they fit.
        depth, size = dataset.chunks[0] if dataset.chunks else 1, max(1, self.row_bytes)
        self._slab_rows = max(1, min(math.ceil(_MIN_SLAB_BYTES / (depth * size)) * depth, _MAX_SLAB_BYTES // size))
        self._slab: tuple[int, Array] | None = None
        self._picture = self._first_picture()
        self._undecoded: set[int] = set()
        if self._picture is not None:
            self.row_bytes = max(self.row_bytes, self._picture.nbytes)

    def _first_picture(self) -> Array | None:
        """A decoded row, if the rows are image files."""
        dataset = self._dataset
        padded = dataset.ndim == 2 and dataset.dtype == np.uint8
        if self._env is None and (padded or (dataset.ndim == 1 and dataset.dtype.kind in "OS")):
            for i in {0, len(dataset) // 2, len(dataset) - 1} if len(dataset) else ():
                row = dataset[i]
                if is_encoded(row) and (picture := decode_image(row, dataset.name)) is not None:
                    return picture
        return None

    def _rows(self, start: int, stop: int) -> Array:
        pieces = []
        for at in range(start - start % self._slab_rows, stop, self._slab_rows):
            if self._slab is None or self._slab[0] != at:
                self._slab = None  # freed before the next is read
                end = min(at + self._slab_rows, len(self._dataset))
                if self._env is None:
                    self._slab = (at, read_rows(self._dataset, at, end, text=self._picture is None))
                else:
                    self._slab = (at, self._dataset[at:end, self._env])
            # A copy, since a view would keep its slab alive.
            pieces.append(self._slab[1][max(0, start - at) : stop - at].copy())
        return pieces[0] if len(pieces) == 1 else np.concatenate(pieces)

    def _decode(self, rows: Array, like: Array, offset: int, present: Mask) -> Array:
        pictures = np.zeros((len(rows), *like.shape), like.dtype)
        for i, row in enumerate(rows):
            picture = decode_image(row, self._dataset.name)
            if picture is not None and picture.shape == like.shape:
                pictures[i] = picture
                continue
            present[i] = False
            if offset + i not in self._undecoded:  # a row at the edge of a block is read twice
                self._undecoded.add(offset + i)
                if picture is None:
                    self._source.flag("corrupt", self._name, "the compressed image can't be decoded", offset + i)
                else:
                    self._source.flag("shape", self._name, f"is {picture.shape}, not {like.shape}", offset + i)
        return pictures

    def read(self, start: int, stop: int) -> tuple[Array, Mask]:
        """The values of some samples, (n, ...), and which samples have one, (n,)."""
        start, stop = start + self._first, stop + self._first
        low, high = max(start, 0), min(stop, len(self._dataset))
        present = np.zeros(stop - start, dtype=bool)
        if low >= high:
            return present, present
        inside = slice(low - start, high - start)
        present[inside] = True if self._stored is None else self._stored[low:high]
        values = self._rows(low, high)
        if self._picture is not None:
            values = self._decode(values, self._picture, low - self._first, present[inside])
        if len(values) < len(present):
            padded = np.zeros((len(present), *values.shape[1:]), values.dtype)
            padded[inside] = values
            values = padded
        return values, present


@dataclass
class Table:
    """The columns of one track."""

    length: int
    columns: dict[Key, Column] = field(default_factory=dict)
    # The `state` fields whose following row is the `next_state`.
    shifted: set[Key] = field(default_factory=set)
    # Other fields that have a row after the last sample's.
    longer: set[Key] = field(default_factory=set)
    # Values of the track as a whole, (m, ...) each.
    constants: dict[Key, Array] = field(default_factory=dict)
    # Done flags part the episodes.
    many_episodes: bool = False
    # A row was stored with the step that led to it, so a fault in it belongs to that step's `next_state`.
    after_step: bool = False

    def blocks(self, start: int, stop: int) -> Iterator[Block]:
        rows = max(1, _BLOCK_BYTES // max(1, sum(column.row_bytes for column in self.columns.values())))
        ended = True
        for at in range(start, stop, rows):
            end = min(at + rows, stop)
            block = Block(at, follows=np.ones(end - at, dtype=bool))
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

    def _add_states(self, block: Block, key: Key, ends: Mask) -> None:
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


def _add_extra(block: Block, row: int, key: Key, values: Array, present: Mask) -> None:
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
