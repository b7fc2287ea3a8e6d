"""The recent rows of some fields, on the device that they came from.

On a GPU each launch counts, so the fields that arrive together and have one dtype lie side by side in a (T,N,D) table,
which one operation fills. On the host each field has an array of its own, since a plain copy is quickest there.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import torch

from isaaclab_capture.data.arrays import Array, HostArray, library_of, to_host
from isaaclab_capture.data.fields import FieldSpec
from isaaclab_capture.data.peaks import lowest_and_highest
from isaaclab_capture.data.trees import concatenated, copy_of, zeros_like
from isaaclab_capture.display.grid import copy_pixels

_EMPTY = -1
_FOLDED_VALUES = 4096  # side by side; NumPy reduces long rows several times faster than short ones
_FEWEST_FOLDS = 16  # with fewer, a block of the field stays in the cache anyway


class Batch(NamedTuple):
    """One field of one row. The arrays are the env's own, and valid until its next call."""

    key: str
    """Unique among a ring's fields."""
    spec: FieldSpec
    shape: tuple[int, ...]
    """Of one env's value."""
    parts: Sequence[Array]
    """One (N,*shape) array, or several (N,k) that lie side by side. On a GPU, k may be left out if it is 1."""


@dataclass(frozen=True, eq=False)
class Form:
    """What a ring must know of a field to make room for it."""

    spec: FieldSpec
    shape: tuple[int, ...]
    like: Array
    """An empty array of its library, dtype and device."""
    group: str
    """The fields of a group are stored in one call."""

    @property
    def nbytes(self) -> int:
        """Of one env's value."""
        return math.prod(self.shape) * self.like.itemsize


class Excerpt(NamedTuple):
    """A copy of R rows of one field, on the ring's device."""

    spec: FieldSpec
    rows: list[int]
    values: Array
    """(R,V,...)."""


class Column:
    """One field as (depth,N,*shape) `values`. Row r lies in slot `r % depth`, if `rows` has r there."""

    def __init__(self, form: Form, values: Array) -> None:
        self.form = form
        self.spec = form.spec
        self.values = values
        self.slots: list[Any] = list(values)
        self.rows = [_EMPTY] * len(values)
        self.folded: HostArray | None = None
        """(depth,2,F), for a large field on the host: the extremes among every n-th env, taken while it is cached."""

    def present(self, rows: Iterable[int]) -> list[int]:
        """Those of `rows` that it has."""
        return [row for row in rows if row >= 0 and self.rows[row % len(self.rows)] == row]

    def pieces(self, rows: Sequence[int]) -> list[slice]:
        """The slots of ascending `rows`, in unbroken runs."""
        slots = [row % len(self.rows) for row in rows]
        if slots[-1] - slots[0] == rows[-1] - rows[0] == len(rows) - 1:
            return [slice(slots[0], slots[-1] + 1)]
        breaks = [0, *(np.flatnonzero(np.diff(slots) != 1) + 1).tolist(), len(slots)]
        return [slice(slots[start], slots[stop - 1] + 1) for start, stop in pairwise(breaks)]

    def take(self, rows: Sequence[int], envs: slice | int = slice(None)) -> Array:
        """(R,N,*shape) for ascending `rows` that it has. It is a view of the ring where they lie together."""
        first, count = rows[0] % len(self.rows) if rows else 0, len(rows)
        if not rows or (rows[-1] - rows[0] == count - 1 and first + count <= len(self.rows)):
            return self.values[first : first + count, envs]
        return concatenated([self.values[piece, envs] for piece in self.pieces(rows)])

    def padded(self, rows: Sequence[int], envs: slice | int = slice(None)) -> Array:
        """`take` for any ascending `rows`, with 0 in those that it lacks."""
        present = self.present(rows)
        if len(present) == len(rows):
            return self.take(rows, envs)
        zeros = library_of(self.values).zeros_like(self.values[:1, envs])
        return concatenated([self.take([row], envs) if row in present else zeros for row in rows])

    def extremes(self, rows: Sequence[int]) -> tuple[Array, Array]:
        """The lowest and the highest value of each element in `rows`: two flat (D,) on the ring's device."""
        width = math.prod(self.form.shape)
        if self.folded is not None:
            folded = concatenated([self.folded[piece] for piece in self.pieces(rows)])
            low, high = np.min(folded[:, 0], axis=0), np.max(folded[:, 1], axis=0)
            return low.reshape(-1, width).min(axis=0), high.reshape(-1, width).max(axis=0)
        return lowest_and_highest(self.take(rows).reshape(len(rows), -1, width))

    def excerpt(self, rows: Iterable[int], envs: slice | list[int]) -> Excerpt:
        """A copy of those of `rows` that it has. It needs no index tensor, whose upload would wait for a GPU."""
        present = self.present(rows)
        if isinstance(envs, slice):
            return Excerpt(self.spec, present, copy_of(self.take(present, envs)))
        chosen = library_of(self.values).stack([self.values[:, env] for env in envs], 1)
        pieces = self.pieces(present) if present else [slice(0)]
        return Excerpt(self.spec, present, concatenated([chosen[piece] for piece in pieces]))


class _Table(NamedTuple):
    keys: tuple[str, ...]
    values: Array
    """(depth,N,D), or the one column's own."""
    slots: list[Any]


class Ring:
    """The last `depth` rows of the first `num_envs` envs. Only the training thread uses it."""

    def __init__(self, *, folds_extremes: bool = False) -> None:
        self.depth = 0
        self.num_envs = 0
        self.columns: dict[str, Column] = {}
        self._folds_extremes = folds_extremes
        self._tables: dict[str, _Table] = {}
        """That of each column."""

    @property
    def nbytes(self) -> int:
        return sum(column.values.nbytes for column in self.columns.values())

    def store(self, row: int, batches: Sequence[Batch]) -> None:
        """Copy the first envs of each batch that it has a column for."""
        if not self.columns:
            return
        slot, count = row % self.depth, self.num_envs
        on_device: dict[str, Sequence[Any]] = {}
        for key, spec, _, given in batches:
            parts: Sequence[Any] = given
            column = self.columns.get(key)
            if column is None:
                continue
            if parts[0].shape[0] != count:
                parts = [part[:count] for part in parts]
            target = column.slots[slot]
            column.rows[slot] = _EMPTY  # in case the copy is interrupted
            if type(target) is not np.ndarray:
                on_device[key] = parts
                continue
            if len(parts) > 1:
                np.concatenate(parts, axis=1, out=target, casting="unsafe")
            elif spec.axes is not None and target.ndim == 4 and not parts[0].flags.c_contiguous:
                copy_pixels(target, parts[0])
            else:
                target[...] = parts[0]
            if column.folded is not None:
                source = parts[0] if len(parts) == 1 and parts[0].flags.c_contiguous else target
                folded = source.reshape(-1, column.folded.shape[2])
                np.minimum.reduce(folded, out=column.folded[slot, 0])
                np.maximum.reduce(folded, out=column.folded[slot, 1])
            column.rows[slot] = row
        while on_device:
            self._fill_table(row, on_device)

    def _fill_table(self, row: int, waiting: dict[str, Sequence[Any]]) -> None:
        """Store the first of `waiting` and the others of its table, and take them out."""
        slot, table = row % self.depth, self._tables[next(iter(waiting))]
        keys = [key for key in table.keys if key in waiting]
        if len(keys) == len(table.keys) > 1:
            parts = [part.flatten(1) if part.ndim > 2 else part for key in keys for part in waiting.pop(key)]
            torch.column_stack(parts, out=table.slots[slot])
        for key in keys:
            if key in waiting:
                first, *others = waiting.pop(key)
                target = self.columns[key].slots[slot]
                if others:
                    torch.column_stack([first, *others], out=target)
                else:
                    target.copy_(first if first.ndim == target.ndim else first[:, None])
            self.columns[key].rows[slot] = row

    def copy_rows(self, source: "Ring", rows: Sequence[int]) -> None:
        """Take over what `source` has of `rows`, for the columns that both have."""
        for key, column in self.columns.items():
            other = source.columns.get(key)
            present = other.present(rows) if other is not None else []
            if other is None or not present:
                continue
            values: Any = other.take(present, slice(self.num_envs))
            for piece in column.pieces(present):
                count = piece.stop - piece.start
                column.values[piece], column.rows[piece] = values[:count], present[:count]
                values, present = values[count:], present[count:]

    def lay_out(self, depth: int, num_envs: int, forms: Mapping[str, Form]) -> None:
        """Make room for `forms`, by key. What it has of them already is kept, as far as it fits."""
        groups: defaultdict[object, list[str]] = defaultdict(list)
        for key, form in forms.items() if depth and num_envs else ():
            is_alone = isinstance(form.like, np.ndarray) or form.spec.is_image
            groups[key if is_alone else (form.group, form.like.dtype, form.like.device)].append(key)
        is_resized = (depth, num_envs) != (self.depth, self.num_envs)
        new_tables = [keys for keys in groups.values() if is_resized or not self._has_table(keys, forms)]
        changed = {key for keys in new_tables for key in keys}
        # Through the host, since old and new tables may not fit the device together.
        carried = {key: _carry(self.columns[key], depth, num_envs) for key in changed & self.columns.keys()}
        unchanged = {key for keys in groups.values() for key in keys} - changed
        self.columns = {key: self.columns[key] for key in unchanged}
        self._tables = {key: self._tables[key] for key in unchanged}
        self.depth, self.num_envs = depth, num_envs
        with torch.inference_mode(False):  # or they could not be filled outside that mode
            for keys in new_tables:
                self._add_table({key: forms[key] for key in keys})
        self.columns = {key: self.columns[key] for key in forms if key in self.columns}
        for key, old in carried.items():
            _put_back(self.columns[key], *old)

    def _has_table(self, keys: list[str], forms: Mapping[str, Form]) -> bool:
        table = self._tables.get(keys[0])
        return table is not None and table.keys == tuple(keys) and all(self.columns[k].form is forms[k] for k in keys)

    def _add_table(self, forms: Mapping[str, Form]) -> None:
        widths = [math.prod(form.shape) for form in forms.values()]
        values = zeros_like(next(iter(forms.values())).like, (self.depth, self.num_envs, sum(widths)))
        table, start = _Table(tuple(forms), values, list(values)), 0
        for (key, form), width in zip(forms.items(), widths, strict=True):
            column = Column(form, values[:, :, start : start + width].reshape(self.depth, self.num_envs, *form.shape))
            self.columns[key], self._tables[key], start = column, table, start + width
            folded_envs = math.gcd(self.num_envs, 2 ** (_FOLDED_VALUES // width).bit_length() // 2 or 1)
            is_large = self.num_envs >= _FEWEST_FOLDS * folded_envs and 4 * folded_envs * width >= _FOLDED_VALUES
            if self._folds_extremes and is_large and isinstance(values, np.ndarray) and values.dtype.kind == "f":
                column.folded = np.zeros((self.depth, 2, folded_envs * width), values.dtype)


def _carry(column: Column, depth: int, num_envs: int) -> tuple[Form, list[int], HostArray]:
    """A host copy of the rows that a ring of that size can take."""
    rows = sorted(row for row in column.rows if row > max(max(column.rows) - depth, _EMPTY))
    if not rows or num_envs > column.values.shape[1]:
        return column.form, [], np.zeros(0)
    return column.form, rows, to_host(column.take(rows, slice(num_envs))).copy()


def _put_back(column: Column, old: Form, rows: list[int], values: HostArray) -> None:
    """Fill a new column from the old one. Of a vector that has gained terms, the new ones were 0."""
    if rows and column.spec.terms != old.spec.terms and old.spec.terms and len(old.shape) == 1:
        spans = dict(old.spec.spans())
        joined = np.zeros((*values.shape[:2], *column.form.shape), values.dtype)
        for term, span in column.spec.spans():
            joined[..., span] = values[..., spans[term]] if term in spans else 0
        values = joined
    if values.shape[2:] != column.form.shape:
        return
    for row, batch in zip(rows, values, strict=False):
        slot = row % len(column.rows)
        target = column.slots[slot]
        target[...] = batch if isinstance(target, np.ndarray) else torch.as_tensor(batch, device=target.device)
        if column.folded is not None:
            folded = target.reshape(-1, column.folded.shape[2])
            column.folded[slot] = folded.min(axis=0), folded.max(axis=0)
        column.rows[slot] = row
