"""One look at all envs of a stream, reduced on its own device to a few numbers for each env."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from isaaclab_capture.arrays import Array, is_float, to_host
from isaaclab_capture.checks.detectors import Mask, blank_images, nonfinite_images

_PROBE = 16  # pixels a side
_CHUNK = 2**23  # values worked on at a time, which bounds the temporary memory


@dataclass(frozen=True)
class Look:
    """All arrays are (N,), but for `state`."""

    step: int
    prints: NDArray[np.int64]
    """Equal exactly where the whole images are; a thin pole that moves would slip through a sample."""
    blank: Mask
    nonfinite: Mask
    brightness: NDArray[np.float64] | None
    """None for values that go below zero."""
    state: NDArray[np.float64]
    """(N,D): what is known of each env besides its images."""
    episodes: NDArray[np.int64]


@lru_cache(maxsize=16)
def _weights(size: int, device: torch.device) -> Any:
    # A generator of its own: training's random numbers must stay untouched.
    weights = np.random.default_rng(0).integers(-(2**31), 2**31, size, np.int32) | 1
    return weights if device.type == "cpu" else torch.from_numpy(weights).to(device)


def _chunks(count: int, images: Array) -> list[slice]:
    step = max(_CHUNK // int(np.prod(images.shape[1:])), 1)
    return [slice(start, start + step) for start in range(0, count, step)]


def fingerprints(images: Array) -> NDArray[np.int64]:
    """(N,H,W,C) to (N,): a sum of the values' bits under random weights."""
    sums: list[Any] = []
    for chunk in _chunks(len(images), images):
        block = images[chunk]
        bits: Any
        if isinstance(block, torch.Tensor):
            bits = block.float().view(torch.int32) if is_float(block) else block.to(torch.int32)
            weights = _weights(bits[0].numel(), block.device)
        else:
            bits = block.astype(np.float32, copy=False).view(np.int32) if is_float(block) else block
            weights = _weights(bits[0].size, torch.device("cpu"))
        if is_float(block):
            bits = bits ^ (bits >> 16)  # round numbers differ only in their top bits
        sums.append((bits.reshape(len(block), -1) * weights).sum(1))
    return np.concatenate([to_host(part) for part in sums]).astype(np.int64)


def _confirmed(
    detector: Callable[[NDArray[Any]], Mask], images: Array, probe: NDArray[Any], known: Mask, verdicts: Mask
) -> Mask:
    """`detector` on whole images, but only those that the probe suspects and that have changed."""
    found = detector(probe)
    unknown = np.flatnonzero(found & ~known)
    found &= verdicts | ~known
    for chunk in _chunks(len(unknown), images):
        found[unknown[chunk]] = detector(to_host(images[unknown[chunk].tolist()]))
    return found


def take_look(
    images: Array, step: int, state: NDArray[np.float64], episodes: NDArray[np.int64], previous: Look | None
) -> Look:
    """Reduce (N,H,W,C) `images`. On a GPU this waits for it."""
    prints = fingerprints(images)
    probe = to_host(images[:, :: max(images.shape[1] // _PROBE, 1), :: max(images.shape[2] // _PROBE, 1)])
    known = np.zeros(len(images), bool) if previous is None else prints == previous.prints
    blank = _confirmed(blank_images, images, probe, known, previous.blank if previous else known)
    nonfinite = _confirmed(nonfinite_images, images, probe, known, previous.nonfinite if previous else known)
    colour = probe[..., :3].reshape(len(probe), -1)
    if is_float(colour):
        colour = np.nan_to_num(colour, posinf=0, neginf=0)
    brightness = colour.mean(axis=1, dtype=np.float64) if colour.min() >= 0 else None
    return Look(step, prints, blank, nonfinite, brightness, state, episodes)
