"""The few numbers by which pictures are judged. They are computed where the pictures are, with NumPy or torch."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from isaaclab_capture.data.arrays import Array

CELLS = 8
"""Along each side of a *sketch*, which has the mean colour of each cell."""

_LINES_OF_A_CELL = 4  # that a sketch is made from. A sample's other statistics have all lines
_VALUES_AT_A_TIME = 2**22  # bounds the temporary memory
_WORKING_SKETCHES = 16  # of bytes, that the floats of one take while it is compared


class PictureStatistics(NamedTuple):
    """Statistics of F frames of N envs, the last K of which are samples: float32, in the pictures' units."""

    brightness: Any
    contrast: Any
    """(F,N): the sketch's mean magnitude, and its widest range in one channel."""
    change: Any
    largest_change: Any
    largest_inside: Any
    change_beyond_light: Any
    """(F,N): the cells' difference from the frame before. Its mean, its largest, its largest without the
    outermost cells, and the mean that is left once the frame before is made equally bright."""
    change_at_border: Any
    """(F,N): the largest of the pixels there."""
    sketches: Any
    """(K,N,8,8,C), with up to 3 channels."""
    low: Any
    high: Any
    spread: Any
    roughness: Any
    finite_share: Any
    """(K,N): of the pixels. `spread` is the widest range in one channel, `roughness` the mean step between lines."""
    mean_gap: Any
    largest_gap: Any
    """(K,N): the pixels' difference from the sample before."""


def in_pieces(count: int, pictures: Array) -> list[slice]:
    """Slices over `count` of (M,h,w,C) `pictures`, each small enough to be copied."""
    size = max(_VALUES_AT_A_TIME // math.prod(pictures.shape[1:]), 1)
    return [slice(start, start + size) for start in range(0, count, size)]


def _library(array: Array) -> Any:
    if isinstance(array, np.ndarray):
        return np
    import torch  # loaded already, by whoever made the tensor

    return torch


def _floats(array: Any) -> Any:
    return array.astype(np.float32, copy=False) if isinstance(array, np.ndarray) else array.float()


def plain(pictures: Array) -> Any:
    """(M,h,w,C) as NumPy's bytes, or else as float32 with 0 for what is not finite. It may be the same array."""
    if isinstance(pictures, np.ndarray) and pictures.dtype == np.uint8:
        return pictures
    with np.errstate(over="ignore", invalid="ignore"):
        values = _floats(pictures)
        if isinstance(values, np.ndarray):  # whose own `nan_to_num` makes five passes
            return values if np.isfinite(values.sum()) else np.where(np.isfinite(values), values, np.float32(0))
    return values.nan_to_num(nan=0, posinf=0, neginf=0)


def _gaps(one: Any, other: Any) -> Any:
    """The absolute difference. Bytes stay bytes, which is several times faster."""
    if one.dtype == np.uint8:
        gaps = np.maximum(one, other)
        gaps -= np.minimum(one, other)
        return gaps
    return abs(one - other)


def _sum_of_lines(pictures: Any, axis: int) -> Any:
    """NumPy adds bytes into 16 bits far faster than into floats. A thumbnail has too few lines to overflow."""
    if pictures.dtype == np.uint8 and pictures.shape[axis] <= 256:
        return pictures.sum(axis, dtype=np.uint16)
    return _floats(pictures).sum(axis)


def _mean(pictures: Any) -> Any:
    """(M,h,w,C) to (M,)."""
    return _floats(_sum_of_lines(pictures, 1)).mean((1, 2)) / max(pictures.shape[1], 1)


def _sketch(pictures: Any) -> Any:
    """(M,h,w,C) to (8,8,C,M), of its middle where 8 doesn't divide a side. A smaller picture is enlarged.

    The pictures come last, since NumPy is slow along short axes.
    """
    for axis in (1, 2):
        if (side := pictures.shape[axis]) < CELLS:
            pictures = pictures[(slice(None),) * axis + ([cell * side // CELLS for cell in range(CELLS)],)]
    count, height, width, channels = pictures.shape
    (lines, top), (columns, left) = divmod(height, CELLS), divmod(width, CELLS)
    bands = pictures[:, top // 2 : top // 2 + CELLS * lines].reshape(count, CELLS, lines, width, channels)
    bands = _sum_of_lines(bands, 2)[:, :, left // 2 : left // 2 + CELLS * columns, :3]
    bands = _library(bands).moveaxis(bands, 0, 3)
    if isinstance(bands, np.ndarray):
        bands = np.ascontiguousarray(bands, np.float32)
    return bands.reshape(CELLS, CELLS, columns, -1, count).sum(2) / (lines * columns)


def _extremes(pictures: Any) -> tuple[Any, Any]:
    """(M,h,w,C) to the (M,C) lowest and highest, without alpha. Whole lines come first, which is faster."""
    library = _library(pictures)
    low, high = library.amin(pictures, 1).swapaxes(1, 2), library.amax(pictures, 1).swapaxes(1, 2)
    if library is np:
        low, high = np.ascontiguousarray(low), np.ascontiguousarray(high)
    return _floats(library.amin(low, 2))[:, :3], _floats(library.amax(high, 2))[:, :3]


def difference(one: Array, other: Array) -> tuple[Any, Any]:
    """Two (M,h,w,C) to the (M,) mean gap between their pixels, less what is a change of light, and the largest."""
    one, other = plain(one), plain(other)
    gaps = _gaps(one, other)
    return abs(_mean(gaps) - abs(_mean(one) - _mean(other))), _largest(gaps)


def _largest(values: Any) -> Any:
    return _floats(_library(values).amax(values.reshape(len(values), -1), 1))


def _change_at_border(frames: Any) -> Any:
    """(F+1,N,h,w,C) to (F,N): the largest gap between pixels, in one channel and on two lines near each side."""
    library, channel = _library(frames), frames[..., frames.shape[4] // 3]
    height, width = channel.shape[2:]
    lines = [channel[:, :, line] for depth in (0, height // 32) for line in (depth, -1 - depth)]
    lines += [channel[:, :, :, column] for depth in (0, width // 32) for column in (depth, -1 - depth)]
    border = library.concatenate(lines, 2)
    return _floats(library.amax(_gaps(border[1:], border[:-1]), 2))


def of_pixels(pictures: Array) -> list[Any]:
    """(M,h,w,C) to the (M,) `low`, `high`, `spread`, `roughness` and `finite_share` of `PictureStatistics`."""
    library, values = _library(pictures), plain(pictures)
    low, high = _extremes(values)
    is_float = pictures.dtype.kind == "f" if isinstance(pictures, np.ndarray) else pictures.is_floating_point()
    finite_share = _floats(library.isfinite(pictures)).mean((1, 2, 3)) if is_float else library.ones_like(low[:, 0])
    roughness = _mean(_gaps(values[:, 1:], values[:, :-1]))
    return [library.amin(low, 1), library.amax(high, 1), library.amax(high - low, 1), roughness, finite_share]


def measure(frames: Sequence[Array], before: Array, samples: Array) -> PictureStatistics:
    """Nothing here waits for a GPU.

    Args:
        frames: (f,N,h,w,C) arrays, which together are the F frames and one before them.
        before: (K,N,h,w,C), the sample before each of `samples`.
        samples: (K,N,h,w,C).
    """
    library, values_of_a_frame = _library(samples), max(math.prod(samples.shape[2:]), _WORKING_SKETCHES * CELLS**2 * 3)
    size = max(_VALUES_AT_A_TIME // (sum(map(len, frames)) * values_of_a_frame), 1)
    parts, stride = [], max(samples.shape[2] // (CELLS * _LINES_OF_A_CELL), 1)
    for envs in (slice(start, start + size) for start in range(0, samples.shape[1], size)):
        joined = library.concatenate([each[:, envs, ::stride] for each in frames])
        parts.append(_measure(joined, before[:, envs], samples[:, envs]))
    return (
        parts[0]
        if len(parts) == 1
        else PictureStatistics(*(library.concatenate(each, 1) for each in zip(*parts, strict=True)))
    )


def _measure(frames: Any, before: Any, samples: Any) -> PictureStatistics:
    library, (count, num_envs, *shape) = _library(samples), samples.shape
    frames = plain(frames)
    cells = _sketch(frames.reshape(-1, *frames.shape[2:]))
    cells = cells.reshape(*cells.shape[:3], len(frames), num_envs)
    earlier, later, of_a_sketch = cells[..., :-1, :], cells[..., 1:, :], (0, 1, 2)
    brightness, gaps = abs(cells).mean(of_a_sketch), abs(later - earlier)
    gain = brightness[1:] / (brightness[:-1] + 1e-30)
    now = samples.reshape(-1, *shape)
    return PictureStatistics(
        brightness[1:],
        library.amax(library.amax(later, (0, 1)) - library.amin(later, (0, 1)), 0),
        gaps.mean(of_a_sketch),
        library.amax(gaps, of_a_sketch),
        library.amax(gaps[1:-1, 1:-1], of_a_sketch),
        abs(later - gain * earlier).mean(of_a_sketch),
        _change_at_border(frames),
        library.stack([library.moveaxis(cells[..., sample, :], 3, 0) for sample in range(-count, 0)]),
        *(each.reshape(count, num_envs) for each in (*of_pixels(now), *difference(before.reshape(-1, *shape), now))),
    )
