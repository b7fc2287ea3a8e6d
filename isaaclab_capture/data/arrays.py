"""NumPy arrays and torch tensors, treated alike. Nothing here imports torch, so datasets are checked without it."""

import math
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, Union

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import torch

HostArray: TypeAlias = NDArray[Any]
Array: TypeAlias = Union["torch.Tensor", HostArray]
Mask: TypeAlias = NDArray[np.bool_]
Integers: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]

_CACHE_LINE = 64  # bytes; torch aligns to it, and a large copy takes a third less time if both sides do


def aligned_array(shape: tuple[int, ...], dtype: np.dtype[Any], make: Callable[..., HostArray] = np.empty) -> HostArray:
    """An array from `make` that starts at a cache line, which NumPy's own need not."""
    size = math.prod(shape) * dtype.itemsize
    memory = make(size + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + size].view(dtype).reshape(shape)


def library_of(array: Array) -> Any:
    """NumPy or torch, for the functions that they have in common."""
    return np if isinstance(array, np.ndarray) else sys.modules["torch"]  # loaded by whoever made the tensor


def as_floats(array: Array) -> Any:
    """As float32, on its own device. It may be the same array."""
    return array.astype(np.float32, copy=False) if isinstance(array, np.ndarray) else array.float()


def to_host(array: Array) -> HostArray:
    """`array` in NumPy, where it may share the caller's memory. It waits for a GPU, and widens bfloat16."""
    if isinstance(array, np.ndarray):
        return array
    if array.element_size() < 4 and dtype_name(array.dtype) == "bfloat16":
        array = array.float()
    return array.numpy(force=True)


def dtype_name(dtype: object) -> str:
    """A dtype's name, which is the same for NumPy and torch, such as "uint8"."""
    return dtype.name if isinstance(dtype, np.dtype) else str(dtype).removeprefix("torch.")


def is_numeric(array: Array) -> bool:
    """Whether it holds real numbers or flags."""
    return array.dtype.kind in "buif" if isinstance(array, np.ndarray) else not array.is_complex()


def index_of(element: int | np.integer[Any], shape: tuple[int, ...]) -> tuple[int, ...]:
    """Where an element of the flattened array lies in one of `shape`."""
    return tuple(map(int, np.unravel_index(element, shape)))


def name_index(index: tuple[int, ...], names: Sequence[str] = ()) -> str:
    """An index in words: `[3]`, `[7, 9, 2]`, or `[elbow]` in a vector with `names`. Empty for a scalar."""
    if len(index) == 1 and names:
        return f"[{names[index[0]]}]"
    return str(list(index)) if index else ""
