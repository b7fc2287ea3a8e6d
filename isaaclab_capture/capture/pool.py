"""Host buffers for the captured views, which are used again."""

import math
from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np
import torch

from isaaclab_capture.data.arrays import HostArray, aligned_array


class BufferForm(NamedTuple):
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    pinned: bool

    @property
    def nbytes(self) -> int:
        return math.prod(self.shape) * self.dtype.itemsize


class Buffer:
    """Host memory for one stream's views. `tensor` is the same memory, where it is pinned for CUDA."""

    def __init__(self, form: BufferForm) -> None:
        self.form = form
        self.tensor: torch.Tensor | None = None
        if form.pinned:
            # A tensor made in inference mode could not be filled outside it.
            with torch.inference_mode(False):
                dtype = torch.from_numpy(np.empty(0, form.dtype)).dtype
                self.tensor = torch.empty(form.shape, dtype=dtype, pin_memory=True, device="cpu")
        self.array: HostArray = aligned_array(form.shape, form.dtype) if self.tensor is None else self.tensor.numpy()


class Pool:
    """Spare buffers. Only the training thread uses it, so it needs no lock."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._allocated = 0
        self._spare: defaultdict[BufferForm, list[Buffer]] = defaultdict(list)

    def take(self, form: BufferForm) -> Buffer:
        if spare := self._spare[form]:
            return spare.pop()  # the one used last is likeliest to be in the cache
        if self._allocated + form.nbytes > self._limit:
            self.clear()
        self._allocated += form.nbytes
        return Buffer(form)

    def clear(self) -> None:
        """Free the spare buffers."""
        self._allocated -= sum(form.nbytes * len(buffers) for form, buffers in self._spare.items())
        self._spare.clear()

    def give_back(self, buffers: list[Buffer]) -> None:
        for buffer in buffers:
            self._spare[buffer.form].append(buffer)
