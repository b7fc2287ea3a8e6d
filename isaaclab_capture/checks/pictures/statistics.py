"""The few numbers by which pictures are judged. They are computed where the pictures are, with NumPy or torch."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from isaaclab_capture.data.arrays import Array, as_floats, library_of

CELLS = 8
"""Along each side of a *sketch*, which has the mean colour of each cell."""

_LINES_OF_A_CELL = 4  # that a sketch is made from. A sample's other statistics have all lines
_LEAST_VALUES = 12 * CELLS**2  # that the work on a frame takes, however small it is
_VALUES_ON_THE_HOST = 2**21  # at a time, so that the temporary arrays stay in the cache
_VALUES_ON_A_GPU = 2**22  # where only their memory counts, and each piece costs launches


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


def in_pieces(count: int, pictures: Array, values_of_each: int = 0) -> list[slice]:
    """Slices over `count` of (M,h,w,C) `pictures`, each small enough to be copied.

    `values_of_each` is what the work on one of the `count` takes, if that is not one picture.
    """
    most = _VALUES_ON_THE_HOST if isinstance(pictures, np.ndarray) else _VALUES_ON_A_GPU
    size = max(most // (values_of_each or math.prod(pictures.shape[1:])), 1)
    return [slice(start, start + size) for start in range(0, count, size)]


def _is_float(array: Any) -> bool:
    return bool(array.dtype.kind == "f" if isinstance(array, np.ndarray) else array.is_floating_point())


def _joined(parts: Sequence[Any], axis: int) -> Any:
    """A copy that lies in the order of its axes. NumPy's own would lie as the parts do."""
    if not isinstance(parts[0], np.ndarray):
        return library_of(parts[0]).concatenate(parts, axis)
    shape = list(parts[0].shape)
    shape[axis] = sum([part.shape[axis] for part in parts])
    return np.concatenate(parts, axis, out=np.empty(shape, parts[0].dtype))


def plain(pictures: Array) -> Any:
    """Pictures as NumPy's bytes, or else as float32 with 0 for what is not finite. It may be the same array."""
    if not _is_float(pictures):
        return pictures if pictures.dtype == np.uint8 else as_floats(pictures)
    with np.errstate(over="ignore", invalid="ignore"):
        values = as_floats(pictures)
        if isinstance(values, np.ndarray):  # whose own `nan_to_num` makes five passes
            is_finite = np.isfinite(values)
            return values if is_finite.all() else np.where(is_finite, values, np.float32(0))
    return values.nan_to_num(nan=0, posinf=0, neginf=0)


def _gaps(one: Any, other: Any) -> Any:
    """The absolute difference. Bytes stay bytes, which is several times faster."""
    if one.dtype == np.uint8:
        gaps = np.maximum(one, other)
        gaps -= np.minimum(one, other)
        return gaps
    return abs(one - other)


def _sum(values: Any, axis: int) -> Any:
    """NumPy adds bytes into 16 bits far faster than into floats, where they are too few to overflow."""
    if values.dtype == np.uint8 and values.shape[axis] <= 256:
        return values.sum(axis, np.uint16)
    return as_floats(values).sum(axis)


def _mean(pictures: Any) -> Any:
    """(M,h,w,C) to (M,)."""
    return as_floats(_sum(pictures, 1)).sum((1, 2)) / max(math.prod(pictures.shape[1:]), 1)


def _in_cells(values: Any, axis: int) -> tuple[Any, int]:
    """Sum an axis into 8 cells, and say how many values each has. It takes the middle, and enlarges a short axis."""
    before, side = (slice(None),) * axis, values.shape[axis]
    if side < CELLS:
        return library_of(values).stack([values[(*before, cell * side // CELLS)] for cell in range(CELLS)], axis), 1
    count, rest = divmod(side, CELLS)
    middle = values[(*before, slice(rest // 2, rest // 2 + CELLS * count))]
    return _sum(middle.reshape(*values.shape[:axis], CELLS, count, *values.shape[axis + 1 :]), axis + 1), count


def _sketches(lines: Any) -> Any:
    """(h,M,w,C) to (8,8,C,M). The pictures come last, since NumPy is slow along short axes."""
    bands, height = _in_cells(lines, 0)
    bands = library_of(bands).moveaxis(bands[..., :3], 1, 3)
    cells, width = _in_cells(np.ascontiguousarray(bands, np.float32) if isinstance(bands, np.ndarray) else bands, 1)
    cells /= height * width
    return cells


def _border(lines: Any) -> Any:
    """(h,M,w,C) to (L,M): the pixels of one channel on two lines near each side."""
    channel = lines[..., lines.shape[3] // 3]
    height, _, width = channel.shape
    parts = [channel[line].T for depth in {0, height // 32} for line in (depth, -1 - depth)]
    return _joined(parts + [channel[..., column] for depth in {0, width // 32} for column in (depth, -1 - depth)], 0)


def _extremes(pictures: Any) -> tuple[Any, Any]:
    """(M,h,w,C) to the (M,C) lowest and highest, without alpha. Whole lines come first, which is faster."""
    library = library_of(pictures)
    low, high = library.amin(pictures, 1).swapaxes(1, 2), library.amax(pictures, 1).swapaxes(1, 2)
    if library is np:
        low, high = np.ascontiguousarray(low), np.ascontiguousarray(high)
    return as_floats(library.amin(low, 2))[:, :3], as_floats(library.amax(high, 2))[:, :3]


def difference(one: Array, other: Array) -> tuple[Any, Any]:
    """Two (M,h,w,C) to the (M,) mean gap between their pixels, less what is a change of light, and the largest."""
    one, other = plain(one), plain(other)
    gaps = _gaps(one, other)
    return abs(_mean(gaps) - abs(_mean(one) - _mean(other))), _largest(gaps)


def _largest(values: Any) -> Any:
    return as_floats(library_of(values).amax(values.reshape(len(values), -1), 1))


def of_pixels(pictures: Array) -> list[Any]:
    """(M,h,w,C) to the (M,) `low`, `high`, `spread`, `roughness` and `finite_share` of `PictureStatistics`."""
    library, values = library_of(pictures), plain(pictures)
    low, high = _extremes(values)
    finite_share = library.ones_like(low[:, 0])
    if _is_float(pictures) and values is not pictures:  # `plain` hands back only what is all finite
        finite_share = as_floats(library.isfinite(pictures)).mean((1, 2, 3))
    roughness = _mean(_gaps(values[:, 1:], values[:, :-1]))
    return [library.amin(low, 1), library.amax(high, 1), library.amax(high - low, 1), roughness, finite_share]


def measure(frames: Sequence[Array], before: Array, samples: Array) -> PictureStatistics:
    """Nothing here waits for a GPU.

    Args:
        frames: (f,N,h,w,C) arrays, which together are the F frames and one before them.
        before: (K,N,h,w,C), the sample before each of `samples`.
        samples: (K,N,h,w,C).
    """
    library, (count, num_envs, *shape) = library_of(samples), samples.shape
    before, samples = before.reshape(-1, *shape), samples.reshape(-1, *shape)
    of_samples = [
        (*of_pixels(samples[piece]), *difference(before[piece], samples[piece]))
        for piece in in_pieces(len(samples), samples)
    ]
    stride = max(shape[0] // (CELLS * _LINES_OF_A_CELL), 1)
    lines = [each[:, :, ::stride].swapaxes(0, 2).swapaxes(1, 2) for each in frames]
    values_of_an_env = sum(map(len, frames)) * max(math.prod(shape) // stride, _LEAST_VALUES)
    of_frames = [
        _of_frames(plain(_joined([each[:, :, envs] for each in lines], 1)), count)
        for envs in in_pieces(num_envs, samples, values_of_an_env)
    ]
    return PictureStatistics(
        *(library.concatenate(parts, 1) for parts in zip(*of_frames, strict=True)),
        *(library.concatenate(parts).reshape(count, num_envs) for parts in zip(*of_samples, strict=True)),
    )


def _of_frames(lines: Any, samples: int) -> tuple[Any, ...]:
    """(h,F+1,N,w,C) to the `PictureStatistics` up to `sketches`."""
    library, (height, count, num_envs, width, channels) = library_of(lines), lines.shape
    lines = lines.reshape(height, count * num_envs, width, channels)
    cells, border = _sketches(lines), _border(lines)
    # The frames lie one after another along the last axis, so that the one before is always N places back.
    earlier, later, of_a_sketch = cells[..., :-num_envs], cells[..., num_envs:], (0, 1, 2)
    brightness, gaps = abs(cells).mean(of_a_sketch), abs(later - earlier)
    gain = brightness[num_envs:] / (brightness[:-num_envs] + 1e-30)
    statistics = (
        brightness[num_envs:],
        library.amax(library.amax(later, (0, 1)) - library.amin(later, (0, 1)), 0),
        gaps.mean(of_a_sketch),
        library.amax(gaps, of_a_sketch),
        library.amax(gaps[1:-1, 1:-1], of_a_sketch),
        abs(later - gain * earlier).mean(of_a_sketch),
        as_floats(library.amax(_gaps(border[:, num_envs:], border[:, :-num_envs]), 0)),
    )
    sketches = _joined([library.moveaxis(cells[..., -samples * num_envs :], 3, 0)], 0)  # a copy, which frees the rest
    return *(each.reshape(-1, num_envs) for each in statistics), sketches.reshape(samples, num_envs, CELLS, CELLS, -1)
