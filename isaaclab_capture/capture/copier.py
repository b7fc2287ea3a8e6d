"""Copying the captured envs out of a batch of images."""

import weakref
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch

from isaaclab_capture.capture.pool import Buffer, BufferForm
from isaaclab_capture.data.arrays import Array, HostArray, dtype_name
from isaaclab_capture.data.trees import stack_envs
from isaaclab_capture.data.views import envs_within
from isaaclab_capture.display.grid import copy_pixels


def _with_alpha(values: Array) -> Array:
    """The four-channel buffer that an `rgb` view was cut from, if any: it copies many times faster."""
    if values.ndim != 4 or values.shape[-1] != 3:
        return values
    wide = (*values.shape[:-1], 4)
    if isinstance(values, np.ndarray):
        base = values.base
        shares = isinstance(base, np.ndarray) and base.ctypes.data == values.ctypes.data
        return base if shares and base is not None and (base.shape, base.strides) == (wide, values.strides) else values
    end = values.storage_offset() + sum((size - 1) * step for size, step in zip(wide, values.stride(), strict=True))
    if values.stride()[-2:] == (4, 1) and end < values.untyped_storage().nbytes() // values.element_size():
        return values.as_strided(wide, values.stride())
    return values


def _has_gaps(shape: Sequence[int], strides: Sequence[int]) -> bool:
    """Whether these are RGB pixels with room between them, of which NumPy's own copy would take one at a time."""
    is_rgb = len(shape) == 4 and shape[-1] == 3
    return is_rgb and min(strides[1:3]) > 3 * strides[-1] > 0


class Copier:
    """The quickest way to copy some envs out of one (N,...) array, worked out once for as long as that lives.

    It keeps `values` alive, and never writes to it. An array with too few envs gives those that it has.
    """

    def __init__(self, values: Array, env_ids: Sequence[int]) -> None:
        self._values = values
        self._address = values.data_ptr() if isinstance(values, torch.Tensor) else 0
        self._shape = values.shape
        self.env_ids = envs_within(env_ids, len(values))
        bfloat = isinstance(values, torch.Tensor) and values.dtype == torch.bfloat16
        source = _with_alpha(values.detach() if isinstance(values, torch.Tensor) else values)
        if isinstance(source, torch.Tensor):
            source = source.view(torch.int16) if bfloat else source
            source = source.numpy() if source.is_cpu else source
        # Copying in the order of memory keeps a permuted view, such as NCHW over NHWC, as fast as any other.
        strides = source.strides if isinstance(source, np.ndarray) else source.stride()
        order = (0, *sorted(range(1, source.ndim), key=lambda axis: -abs(strides[axis])))
        self.unpack = Unpacker(tuple(order.index(axis) for axis in range(source.ndim)), values.shape[-1], bfloat)
        self._copy: Callable[[HostArray, HostArray], None] = (
            copy_pixels if _has_gaps(source.shape, strides) else np.copyto
        )
        source = source.transpose(order) if isinstance(source, np.ndarray) else source.permute(order)
        first, count = self.env_ids[0], len(self.env_ids)
        self._is_run = self.env_ids == tuple(range(first, first + count))
        self._source = source[first : first + count] if self._is_run else source
        self.cuda_device = source.device if isinstance(source, torch.Tensor) and source.is_cuda else None
        dtype = np.dtype(dtype_name(source.dtype)) if isinstance(source, torch.Tensor) else source.dtype
        self.form = BufferForm((count, *source.shape[1:]), dtype, self.cuda_device is not None)
        self.nbytes = self.form.nbytes
        address = source.ctypes.data if isinstance(source, np.ndarray) else source.data_ptr()
        self.pixels = (address, strides, count, values.shape[1:-1], dtype, self.cuda_device)
        """Equal for two copiers of the same pixels, as of `rgb` and `rgba`. The larger copy then serves both."""

    def fits(self, values: Array) -> bool:
        """Whether `values` is still the same buffer."""
        same = values is self._values and values.shape == self._shape
        return same and (isinstance(values, np.ndarray) or values.data_ptr() == self._address)

    def copy_into(self, buffer: Buffer) -> None:
        """On CUDA the copy is only queued, on the device's current stream."""
        source = self._source
        if isinstance(source, np.ndarray):
            if self._is_run:
                self._copy(buffer.array, source)
            else:
                for view, env_id in zip(buffer.array, self.env_ids, strict=True):
                    self._copy(view, source[env_id])
            return
        chosen = source if self._is_run else stack_envs(source, self.env_ids)
        target = torch.from_numpy(buffer.array) if buffer.tensor is None else buffer.tensor
        target.copy_(chosen, non_blocking=buffer.tensor is not None)


class Copiers:
    """Keeps a copier for each buffer that the env fills again and again, and none for an array that is new each time.

    A copier keeps the images of all envs alive, which only the former are anyway.
    """

    def __init__(self) -> None:
        self._kept: dict[tuple[str, str], Copier] = {}
        self._last_values: dict[tuple[str, str], weakref.ref[Array]] = {}

    def get(self, stream: tuple[str, str], values: Array, env_ids: Sequence[int]) -> Copier:
        copier = self._kept.get(stream)
        if copier is not None and copier.fits(values):
            return copier
        self._kept.pop(stream, None)
        copier = Copier(values, env_ids)
        last = self._last_values.get(stream)
        if last is not None and last() is values:
            self._kept[stream] = copier
        self._last_values[stream] = weakref.ref(values)
        return copier

    def clear(self) -> None:
        self._kept.clear()


class Unpacker(NamedTuple):
    """Undoes a copier's shortcuts on the writer's thread. It holds nothing of the env's."""

    axes: tuple[int, ...]
    last_size: int
    bfloat: bool

    def __call__(self, buffer: Buffer) -> HostArray:
        values = buffer.array.transpose(self.axes)[..., : self.last_size]
        return (values.view(np.uint16).astype(np.uint32) << 16).view(np.float32) if self.bfloat else values
