"""What envs hand over: tensors, arrays, proxies and plain numbers, alone or nested in dicts and tuples."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

import numpy as np
import torch

from isaaclab_capture.data.arrays import Array, HostArray, aligned_array, dtype_name, is_numeric, library_of, to_host

Tree: TypeAlias = object

# The key of an observation that is a bare array, as Isaac Lab names the policy's input.
BARE_KEY = "policy"


def is_warp_array(value: object) -> bool:
    warp = sys.modules.get("warp")  # Loaded by whoever made such an array.
    return warp is not None and isinstance(value, warp.array)


def as_array(value: object) -> Array:
    """`value` as a tensor or an array that shares its memory where it can. Proxies are read through `.torch`."""
    if isinstance(value, (torch.Tensor, np.ndarray)):
        return value
    tensor = sys.modules["warp"].to_torch(value) if is_warp_array(value) else getattr(value, "torch", None)
    return tensor if isinstance(tensor, torch.Tensor) else np.asarray(value)


def numpy_unless_on_gpu(value: object) -> Array:
    """`value` as NumPy unless it is on a GPU, maybe in the same memory. Small operations cost less than torch's."""
    if type(value) is np.ndarray:
        return value
    array = value if type(value) is torch.Tensor else as_array(value)
    if isinstance(array, np.ndarray):
        return array
    if array.is_cuda:
        return array.detach() if array.requires_grad else array
    try:
        return array.numpy()
    except (TypeError, RuntimeError):  # on another device, bfloat16, or part of a graph
        return to_host(array)


def leaves(tree: Tree, key: str = "") -> list[tuple[str, Array]]:
    """The numeric arrays in nested dicts, TensorDicts and tuples, with their keys joined by `/`."""
    if isinstance(tree, (np.ndarray, torch.Tensor)):
        return [(key, tree)] if is_numeric(tree) else []
    if tree is None:
        return []
    if isinstance(tree, tuple):
        tree = dict(enumerate(tree))
    if not isinstance(tree, (dict, Mapping)):
        return leaves(as_array(tree), key)
    found = []
    for name, branch in tree.items():
        found += leaves(branch, f"{key}/{name}" if key else str(name))
    return found


def _as_bytes(tensor: torch.Tensor) -> torch.Tensor:
    """A lone element counts as contiguous whatever its stride, which a view of another type then refuses."""
    return tensor.contiguous().as_strided((tensor.numel(),), (1,)).view(torch.uint8)


def stack_envs(batch: torch.Tensor, env_ids: Iterable[int]) -> torch.Tensor:
    """A copy of some rows. It needs no index tensor, whose upload would wait for the GPU."""
    return torch.stack([batch[env_id] for env_id in env_ids])


def to_host_together(arrays: Sequence[Array]) -> list[HostArray]:
    """`to_host` of each, with a single wait for a GPU."""
    tensors = {index: array for index, array in enumerate(arrays) if isinstance(array, torch.Tensor)}
    if len(tensors) < 2 or len({tensor.device for tensor in tensors.values()}) > 1:
        return [to_host(array) for array in arrays]
    tensors = {index: tensor.float() if tensor.dtype is torch.bfloat16 else tensor for index, tensor in tensors.items()}
    widest_first = sorted(tensors, key=lambda index: -tensors[index].element_size())  # which keeps each one aligned
    packed = to_host(torch.cat([_as_bytes(tensors[index]) for index in widest_first]))
    results, start = list(arrays), 0
    for index in widest_first:
        tensor = tensors[index]
        results[index] = packed[start : start + tensor.nbytes].view(dtype_name(tensor.dtype)).reshape(tensor.shape)
        start += tensor.nbytes
    return [to_host(result) for result in results]


def concatenated(parts: Sequence[Array]) -> Array:
    """Join arrays along the first axis, on their own device. A single part is returned as it is."""
    return parts[0] if len(parts) == 1 else library_of(parts[0]).concatenate(parts)


def copy_of(array: Array) -> Array:
    return array.copy() if isinstance(array, np.ndarray) else array.clone()


def zeros_like(like: Array, shape: tuple[int, ...]) -> Array:
    """Zeros of `shape`, with the library, dtype and device of `like`."""
    if isinstance(like, np.ndarray):
        return aligned_array(shape, like.dtype, np.zeros)
    with torch.inference_mode(False):  # or it could not be filled outside that mode
        return torch.zeros(shape, dtype=like.dtype, device=like.device)


def is_capturing_graph() -> bool:
    """Whether this thread is capturing a CUDA graph, which a wait for the GPU would break."""
    return torch.cuda.is_initialized() and torch.cuda.is_current_stream_capturing()
