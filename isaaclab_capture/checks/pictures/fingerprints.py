"""Hashes of whole pictures. A sample of the pixels would miss a thin pole that moves."""

import math
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from isal import isal_zlib

from isaaclab_capture.data.arrays import Array, Integers, to_host
from isaaclab_capture.display.grid import copy_pixels

if TYPE_CHECKING:
    import torch

_VALUES_AT_A_TIME = 2**21  # bounds the temporary memory


def in_pieces(count: int, images: Array) -> list[slice]:
    """Slices over `count` of `images`, each small enough to be copied."""
    size = max(_VALUES_AT_A_TIME // math.prod(images.shape[1:]), 1)
    return [slice(start, start + size) for start in range(0, count, size)]


def fingerprints(images: Array) -> Integers:
    """(M,H,W,C) to (M,): a CRC on the host, and a randomly weighted sum on a GPU."""
    if not isinstance(images, np.ndarray):
        return np.concatenate([to_host(_weighted_sums(images[piece])) for piece in in_pieces(len(images), images)])
    if images.flags.c_contiguous:
        return np.array([isal_zlib.crc32(image) for image in images], np.int64)
    packed = np.empty(images.shape[1:], images.dtype)
    hashes = np.empty(len(images), np.int64)
    for index, image in enumerate(images):
        copy_pixels(packed, image)
        hashes[index] = isal_zlib.crc32(packed.data)
    return hashes


def _weighted_sums(images: "torch.Tensor") -> "torch.Tensor":
    import torch  # loaded already, by whoever made the tensor

    bits = images.float().view(torch.int32) if images.is_floating_point() else images.to(torch.int32)
    bits = (bits ^ (bits >> 16)).flatten(1)  # round floats differ only in their top bits
    return (bits * _weights(bits.shape[1], bits.device)).sum(dim=1)


@lru_cache(maxsize=16)
def _weights(size: int, device: "torch.device") -> "torch.Tensor":
    import torch

    generator = np.random.default_rng(0)  # its own: training's random numbers must stay untouched
    odd_numbers = generator.integers(-(2**31), 2**31, size, np.int32) | 1
    return torch.from_numpy(odd_numbers).to(device)
