"""One field's recent steps."""

from typing import NamedTuple

import numpy as np
import torch

from isaaclab_capture.capture.endings.fields import Field
from isaaclab_capture.data.arrays import Array, HostArray, Integers, Mask, to_host
from isaaclab_capture.data.trees import copy_of, numpy_unless_on_gpu, zeros_like
from isaaclab_capture.display.grid import copy_pixels

_NO_STEP = -1


class Track(NamedTuple):
    """One env's values of a field over T steps, in a host copy."""

    field: Field
    values: HostArray
    """(T,...), and meaningless where they are not `present`."""
    present: Mask


class Column:
    """A ring of `depth` steps by `count` envs, on the device of `like`. Step s lies in slot `s % depth`."""

    def __init__(self, field: Field, like: Array, depth: int, count: int) -> None:
        self.field = field
        self._values = zeros_like(like, (depth, count, *like.shape[1:]))
        self._slots = list(self._values)
        self._steps = [_NO_STEP] * depth
        self._depth = depth
        self._count = count

    def store(self, step: int, batch: Array) -> bool:
        """Copy the first envs of an (N,...) batch. False if it has another form than the column."""
        values = numpy_unless_on_gpu(batch if batch.shape[0] == self._count else batch[: self._count])
        slot = step % self._depth
        target = self._slots[slot]
        if values.shape != target.shape:
            return False
        self._steps[slot] = _NO_STEP  # in case the copy is interrupted
        if not _copy(target, values, is_frame=self.field.is_frame):
            return False
        self._steps[slot] = step
        return True

    def forget(self, step: int) -> None:
        self._steps[step % self._depth] = _NO_STEP

    def latest(self, steps: int) -> list[tuple[int, Array]]:
        """The newest steps, each with a (count,...) copy of its values."""
        newest = sorted(step for step in self._steps if step != _NO_STEP)[-steps:]
        return [(step, copy_of(self._slots[step % self._depth])) for step in newest]

    def track(self, env: int, steps: Integers) -> Track:
        slots = steps % self._depth
        return Track(self.field, to_host(self._values[:, env])[slots], np.take(self._steps, slots) == steps)


def _copy(target: Array, values: Array, *, is_frame: bool) -> bool:
    """False if the values are on another device, or of a kind that `target` can't hold."""
    if isinstance(target, torch.Tensor):
        if not isinstance(values, torch.Tensor) or not torch.can_cast(values.dtype, target.dtype):
            return False
        target.copy_(values)
        return True
    if not isinstance(values, np.ndarray):
        return False
    if values.dtype != target.dtype and not np.can_cast(values.dtype, target.dtype, "same_kind"):
        return False
    if is_frame and not values.flags.c_contiguous:  # such as `rgb` cut from `rgba`
        copy_pixels(target, values)
    else:
        target[...] = values
    return True
