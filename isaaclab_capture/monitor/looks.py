"""One look at all envs of a stream, reduced on its own device to a few numbers for each env."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from isal import isal_zlib
from numpy.typing import NDArray

from isaaclab_capture.checks.detectors import Mask, blank_images, nonfinite_images
from isaaclab_capture.data.arrays import Array, is_float, to_host
from isaaclab_capture.display.grid import copy_pixels
from isaaclab_capture.monitor.state import State

_PROBE = 16  # pixels a side
_CHUNK = 2**23  # values worked on at a time, which bounds the temporary memory


@dataclass(frozen=True)
class Look:
    """All arrays are (N,)."""

    step: int
    prints: NDArray[np.int64]
    """Equal exactly where the whole images are; a thin pole that moves would slip through a sample."""
    blank: Mask
    nonfinite: Mask
    brightness: NDArray[np.float64] | None
    """None for values that go below zero."""
    state: State


def _chunks(count: int, images: Array) -> list[slice]:
    step = max(_CHUNK // math.prod(images.shape[1:]), 1)
    return [slice(start, start + step) for start in range(0, count, step)]


@lru_cache(maxsize=16)
def _weights(size: int, device: torch.device) -> torch.Tensor:
    # A generator of its own: training's random numbers must stay untouched.
    return torch.from_numpy(np.random.default_rng(0).integers(-(2**31), 2**31, size, np.int32) | 1).to(device)


def _weighted_sums(block: torch.Tensor) -> torch.Tensor:
    bits = block.float().view(torch.int32) if block.is_floating_point() else block.to(torch.int32)
    bits = (bits ^ (bits >> 16)).flatten(1)  # round floats differ only in their top bits
    return (bits * _weights(bits.shape[1], bits.device)).sum(dim=1)


def fingerprints(images: Array) -> NDArray[np.int64]:
    """(N,H,W,C) to (N,) hashes of whole images: a CRC on the CPU, and a randomly weighted sum on a GPU."""
    if isinstance(images, torch.Tensor):
        return to_host(torch.cat([_weighted_sums(images[chunk]) for chunk in _chunks(len(images), images)]))
    if images.flags.c_contiguous:
        return np.array([isal_zlib.crc32(view) for view in images], np.int64)
    packed = np.empty(images.shape[1:], images.dtype)
    prints = np.empty(len(images), np.int64)
    for index, view in enumerate(images):
        copy_pixels(packed, view)
        prints[index] = isal_zlib.crc32(packed.data)
    return prints


def _confirmed(
    detector: Callable[[NDArray[Any]], Mask], images: Array, probe: NDArray[Any], known: Mask, verdicts: Mask
) -> Mask:
    """`detector` on whole images, but only those that the probe suspects and that have changed."""
    found = detector(probe)
    if not found.any():
        return found
    unknown = np.flatnonzero(found & ~known)
    found &= verdicts | ~known
    for chunk in _chunks(len(unknown), images):
        found[unknown[chunk]] = detector(to_host(images[unknown[chunk].tolist()]))
    return found


def take_look(images: Array, prints: NDArray[np.int64], step: int, state: State, previous: Look | None) -> Look:
    """Reduce (N,H,W,C) `images`, whose fingerprints are `prints`. On a GPU this waits for it."""
    probe = to_host(images[:, :: max(images.shape[1] // _PROBE, 1), :: max(images.shape[2] // _PROBE, 1)])
    probe = np.ascontiguousarray(probe)
    known = np.zeros(len(images), bool) if previous is None else prints == previous.prints
    blank = _confirmed(blank_images, images, probe, known, previous.blank if previous else known)
    nonfinite = _confirmed(nonfinite_images, images, probe, known, previous.nonfinite if previous else known)
    colour = probe[..., :3].reshape(len(probe), -1)
    if is_float(colour):
        colour = np.where(np.isfinite(colour), colour, 0)
    brightness = colour.mean(axis=1, dtype=np.float64) if colour.min() >= 0 else None
    return Look(step, prints, blank, nonfinite, brightness, state)
