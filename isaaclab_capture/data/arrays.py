"""Torch tensors, NumPy arrays and trees of them, treated alike."""

import operator
from collections.abc import Iterator, Mapping
from functools import reduce
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

Array = torch.Tensor | NDArray[Any]

# The key of an observation that is a bare array, as Isaac Lab names the policy's input.
BARE_KEY = "policy"


def as_array(value: Any) -> Array:
    """`value` as a tensor or an array that shares its memory where it can. Proxies are read through `.torch`."""
    if isinstance(value, (torch.Tensor, np.ndarray)):
        return value
    tensor = getattr(value, "torch", None)
    return tensor if isinstance(tensor, torch.Tensor) else np.asarray(value)


def nearby(value: Any) -> Array:
    """`value` as a NumPy array, unless it is on a GPU. It may share the caller's memory.

    NumPy's small operations cost a fraction of torch's, and start no threads.
    """
    array = value if type(value) is torch.Tensor else as_array(value)
    if isinstance(array, np.ndarray):
        return array
    if array.is_cuda:
        return array.detach()
    try:
        return array.numpy()
    except (TypeError, RuntimeError):  # on another device, bfloat16, or part of a graph
        return to_host(array)


def to_host(value: Any) -> NDArray[Any]:
    """`value` as a NumPy array, which may share the caller's memory. It waits for a GPU."""
    array = as_array(value)
    if isinstance(array, np.ndarray):
        return array
    return (array.float() if array.dtype == torch.bfloat16 else array).numpy(force=True)


def is_float(array: Array) -> bool:
    return array.is_floating_point() if isinstance(array, torch.Tensor) else array.dtype.kind == "f"


def is_numeric(array: Array) -> bool:
    return not array.is_complex() if isinstance(array, torch.Tensor) else array.dtype.kind in "buif"


def _by_key(value: Any) -> bool:
    """`isinstance(value, Mapping)`, which is slow to say no to the arrays that every step brings."""
    return type(value) not in (torch.Tensor, np.ndarray) and isinstance(value, Mapping)


def leaves(tree: Any, key: str = "") -> Iterator[tuple[str, Array]]:
    """The numeric arrays in nested dicts, TensorDicts and tuples, with their keys joined by `/`."""
    if isinstance(tree, (dict, tuple)) or _by_key(tree):
        for name, branch in enumerate(tree) if isinstance(tree, tuple) else tree.items():
            yield from leaves(branch, f"{key}/{name}" if key else str(name))
    elif is_numeric(array := as_array(tree)):
        yield key, array


def _flat(array: Array) -> Array:
    return array if array.ndim == 1 else array.reshape(-1)


def rewards_of(reward: Any) -> Array:
    """(N,) rewards, on their own device; those of several agents are summed."""
    if _by_key(reward):
        return reduce(operator.add, map(rewards_of, reward.values()))
    return _flat(nearby(reward))


def flags_of(flags: Any) -> Array:
    """(N,) done flags, on their own device; an env of several agents is done when all of them are."""
    if _by_key(flags):
        return reduce(operator.mul, map(flags_of, flags.values()))
    return _flat(nearby(flags))


def host_flags(flags: Any) -> NDArray[np.bool_]:
    return to_host(flags_of(flags)).astype(bool, copy=False)
