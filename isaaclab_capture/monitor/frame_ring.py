"""The flight recorder's pictures."""

import numpy as np
import torch

from isaaclab_capture.checks.pictures.film import FRAMES_BEFORE
from isaaclab_capture.checks.window import LONGEST_LOOK_GAP
from isaaclab_capture.data.arrays import Array, HostArray, to_host
from isaaclab_capture.data.trees import zeros_like
from isaaclab_capture.display.grid import copy_pixels

_STEP_FRAMES = LONGEST_LOOK_GAP + FRAMES_BEFORE
_LOOK_FRAMES = 6  # the five that show a freeze, and one from before it
_WORKING_FRAMES = 8  # that the checks hold or make of a stream


def frames_needed(every_step: bool) -> int:
    return _LOOK_FRAMES + every_step * _STEP_FRAMES + _WORKING_FRAMES


def _thinned(side: int, stride: int) -> int:
    return -(-side // stride)


class FrameRing:
    """One stream's frames, thinned to every n-th pixel: those of the last looks, and maybe of the last steps."""

    def __init__(self, like: Array, every_step: bool, allowance: int) -> None:
        num_envs, height, width, channels = like.shape
        slots = frames_needed(every_step) - _WORKING_FRAMES
        most_pixels = allowance // (frames_needed(every_step) * num_envs * channels * like.itemsize)
        strides = range(1, max(height, width) + 1)
        fitting = (stride for stride in strides if _thinned(height, stride) * _thinned(width, stride) <= most_pixels)
        self.stride = next(fitting, strides[-1])  # one pixel, if not even that fits
        sides = _thinned(height, self.stride), _thinned(width, self.stride)
        self._frames = zeros_like(like, (slots, num_envs, *sides, channels))
        self.by_row: dict[int, Array] = {}
        """The ring's own (N,h,w,C) frames, by the number of their row."""
        self._slots = list(self._frames)
        self._rows: list[int] = [-1] * slots
        self.follows_a_rest = False
        """Whether the latest look does."""
        self._last_look: int | None = None
        self._looks = 0
        self._steps = 0

    @property
    def nbytes(self) -> int:
        return self._frames.nbytes

    @property
    def working_bytes(self) -> int:
        """That the checks need besides."""
        return _WORKING_FRAMES * self.nbytes // len(self._slots)

    @property
    def has_every_step(self) -> bool:
        """Whether there have been frames between the looks, at least for most steps."""
        return self._steps > self._looks * LONGEST_LOOK_GAP // 2

    def store_look(self, number: int, frames: Array) -> None:
        """Keep the (N,H,W,C) frames of row `number`."""
        self.follows_a_rest = self._last_look is not None and number - self._last_look > LONGEST_LOOK_GAP
        self._last_look = number
        self._store(self._looks % _LOOK_FRAMES, number, frames)
        self._looks += 1

    def store_step(self, number: int, frames: Array) -> None:
        self._store(_LOOK_FRAMES + self._steps % _STEP_FRAMES, number, frames)
        self._steps += 1

    def _store(self, slot: int, number: int, frames: Array) -> None:
        thumbnails = frames if self.stride == 1 else frames[:, :: self.stride, :: self.stride]
        target = self._slots[slot]
        if isinstance(target, np.ndarray):
            copy_pixels(target, to_host(thumbnails))
        else:
            target.copy_(torch.as_tensor(thumbnails, device=target.device))
        self.by_row.pop(self._rows[slot], None)
        self.by_row[number] = target
        self._rows[slot] = number

    def extract(self, env_ids: list[int]) -> dict[int, HostArray]:
        """Host copies, as (V,h,w,C) by row."""
        frames = to_host(self._frames[:, env_ids])
        return {number: frames[slot] for slot, number in enumerate(self._rows) if number >= 0}
