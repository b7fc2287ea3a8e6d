"""The flight recorder's pictures."""

import numpy as np
import torch

from isaaclab_capture.data.arrays import Array, HostArray, to_host
from isaaclab_capture.display.grid import copy_pixels
from isaaclab_capture.monitor.number_ring import BATCH_ROWS, zeros_like

_STEP_FRAMES = 3 * BATCH_ROWS  # back to the look before, and to a reset just before that
_LOOK_FRAMES = 6  # the five that show a freeze, and one from before it


def frames_kept(every_step: bool) -> int:
    return _LOOK_FRAMES + every_step * _STEP_FRAMES


def _thinned(side: int, stride: int) -> int:
    return -(-side // stride)


class FrameRing:
    """One stream's frames, thinned to every n-th pixel: those of the last looks, and maybe of the last steps."""

    def __init__(self, like: Array, every_step: bool, allowance: int) -> None:
        num_envs, height, width, channels = like.shape
        slots = frames_kept(every_step)
        most_pixels = allowance // (slots * num_envs * channels * like.itemsize)
        strides = range(1, max(height, width) + 1)
        fitting = (stride for stride in strides if _thinned(height, stride) * _thinned(width, stride) <= most_pixels)
        self._stride = next(fitting, None)
        sides = (0, 0) if self._stride is None else (_thinned(height, self._stride), _thinned(width, self._stride))
        self._frames = zeros_like(like, (slots, num_envs, *sides, channels))
        self._rows: list[int | None] = [None] * slots
        self._looks = 0
        self._steps = 0

    def store_look(self, number: int, frames: Array) -> None:
        """Keep the (N,H,W,C) frames of row `number`."""
        self._store(self._looks % _LOOK_FRAMES, number, frames)
        self._looks += 1

    def store_step(self, number: int, frames: Array) -> None:
        self._store(_LOOK_FRAMES + self._steps % _STEP_FRAMES, number, frames)
        self._steps += 1

    def _store(self, slot: int, number: int, frames: Array) -> None:
        if self._stride is None:  # not even one pixel fits
            return
        thumbnails = frames if self._stride == 1 else frames[:, :: self._stride, :: self._stride]
        if isinstance(self._frames, np.ndarray):
            copy_pixels(self._frames[slot], to_host(thumbnails))
        else:
            self._frames[slot] = torch.as_tensor(thumbnails)
        self._rows[slot] = number

    def at(self, number: int) -> Array | None:
        """The ring's own (N,h,w,C) frames of a row, if it still holds them."""
        return self._frames[self._rows.index(number)] if number in self._rows else None

    def extract(self, env_ids: list[int]) -> dict[int, HostArray]:
        """Host copies, as (V,h,w,C) by row."""
        frames = to_host(self._frames[:, env_ids])
        return {number: frames[slot] for slot, number in enumerate(self._rows) if number is not None}
