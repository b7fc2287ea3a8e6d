"""The flight recorder's memory: the recent rows (resets and steps) of all envs, on the device that they came from."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from isaaclab_capture.data.arrays import Array, to_host
from isaaclab_capture.display.grid import copy_pixels

BATCH = 8
"""Rows that are checked together. On a GPU, nothing is read back in between."""
MOST_ROWS = 12 * BATCH
FEWEST_ROWS = 2 * BATCH
STEP_FRAMES = 3 * BATCH
LOOK_FRAMES = 6


@dataclass(eq=False)
class Row:
    number: int
    global_step: int
    is_step: bool
    reset_mask: NDArray[np.bool_] | None = None
    episodes: NDArray[np.int64] | None = None
    began: NDArray[np.int64] | None = None
    """With `episodes`, (N,) and known once the row has been checked."""


def _zeros(shape: tuple[int, ...], like: Array) -> Array:
    if isinstance(like, np.ndarray):
        return np.zeros(shape, like.dtype)
    with torch.inference_mode(False):  # or it could not be filled outside that mode
        return torch.zeros(shape, dtype=like.dtype, device=like.device)


def _widened(ring: Array, dtype: Any) -> Array:
    if isinstance(ring, np.ndarray):
        return ring.astype(np.promote_types(ring.dtype, dtype), copy=False)
    with torch.inference_mode(False):
        return ring.to(torch.promote_types(ring.dtype, dtype))


class NumberRing:
    """Each field as (rows, N, ...). Row r lies in slot `r % depth`, so a batch never wraps round."""

    def __init__(self, num_envs: int) -> None:
        self.num_envs = num_envs
        self.depth = 0
        """With `allowance`, in bytes, it is set before the first `store`."""
        self.allowance = 0
        self.fields: dict[str, Array] = {}
        self.rows: deque[Row] = deque()

    def add(self, row: Row) -> None:
        """Complete a row. The oldest is let go early, since the next action is about to take its slot."""
        self.rows.append(row)
        if len(self.rows) >= self.depth:
            self.rows.popleft()

    @property
    def nbytes(self) -> int:
        return sum(values.nbytes for values in self.fields.values())

    def store(self, name: str, number: int, values: Array, *, always: bool = False) -> bool:
        """Copy (N,...) `values` from `nearby` into a row. False if the field doesn't fit."""
        ring = self.fields.get(name)
        if (
            ring is None
            or ring.shape[2:] != values.shape[1:]
            or isinstance(ring, np.ndarray) != isinstance(values, np.ndarray)
        ):
            self.fields.pop(name, None)
            if not always and self.nbytes + values.nbytes * self.depth > self.allowance:
                return False
            ring = self.fields[name] = _zeros((self.depth, self.num_envs, *values.shape[1:]), values)
        elif ring.dtype != values.dtype:  # as when a reward is an integer now and then
            ring = self.fields[name] = _widened(ring, values.dtype)
        ring[number % self.depth] = values  # type: ignore[assignment]
        return True

    def clear(self, prefixes: tuple[str, ...], number: int) -> None:
        for name, ring in self.fields.items():
            if name.startswith(prefixes):
                ring[number % self.depth] = 0

    def block(self, name: str, rows: Sequence[Row]) -> Array:
        """A view of consecutive rows of one batch."""
        start = rows[0].number % self.depth
        return self.fields[name][start : start + len(rows)]

    def extract(self, rows: Sequence[Row], env_ids: list[int]) -> dict[str, NDArray[Any]]:
        """Host copies of every field, as (T,V,...)."""
        slots = [row.number % self.depth for row in rows]
        return {name: to_host(ring[:, env_ids][slots]) for name, ring in self.fields.items()}


class FrameRing:
    """One stream's frames, thinned to every `stride`-th pixel: those of the last looks, and maybe of the last steps."""

    def __init__(self, like: Array, every_step: bool, allowance: int) -> None:
        count, height, width, channels = like.shape
        slots = LOOK_FRAMES + every_step * STEP_FRAMES
        pixels = allowance // (slots * count * channels * like.itemsize)
        fitting = (s for s in range(1, max(height, width) + 1) if -(-height // s) * -(-width // s) <= pixels)
        self.stride = next(fitting, 0)
        """0 if not even one pixel fits."""
        sides = (-(-height // self.stride), -(-width // self.stride)) if self.stride else (0, 0)
        self.frames = _zeros((slots, count, *sides, channels), like)
        self._held: list[int | None] = [None] * slots
        self._looks = self._steps = 0

    def store(self, number: int, images: Array, look: bool) -> None:
        """Keep the (N,H,W,C) images of row `number`."""
        if not self.stride:
            return
        if look:
            slot, self._looks = self._looks % LOOK_FRAMES, self._looks + 1
        else:
            slot, self._steps = LOOK_FRAMES + self._steps % STEP_FRAMES, self._steps + 1
        thumbnails = images if self.stride == 1 else images[:, :: self.stride, :: self.stride]
        if isinstance(self.frames, np.ndarray):
            copy_pixels(self.frames[slot], to_host(thumbnails))
        else:
            self.frames[slot] = torch.as_tensor(thumbnails)
        self._held[slot] = number

    def look_back(self, looks: int, env_ids: list[int]) -> NDArray[Any]:
        """A host copy of some envs' (V,h,w,C) frames from `looks` looks before the last."""
        return to_host(self.frames[(self._looks - 1 - looks) % LOOK_FRAMES][env_ids])

    def slots(self) -> dict[int, int]:
        """Where each row that is still held lies in `frames`."""
        return {number: slot for slot, number in enumerate(self._held) if number is not None}

    def extract(self, env_ids: list[int]) -> dict[int, NDArray[Any]]:
        """Host copies, as (V,h,w,C) by row."""
        frames = to_host(self.frames[:, env_ids])
        return {number: frames[slot] for number, slot in self.slots().items()}
