"""Comparing pictures that may be noisy. All take (M,h,w,C) pictures as `plain` gives them, and change none."""

import numpy as np

from isaaclab_capture.data.arrays import Array, Floats, HostArray, Mask, to_host
from isaaclab_capture.data.peaks import largest_magnitude

# A difference is measured on so many lines. Noise is everywhere, whereas motion leaves most neighbours alike.
_NOISE_LINES = 8
_NOISE_QUANTILE = 0.9
_NOISE_REACH = 4  # times that quantile: the largest of a million normal draws, also where clipping hides half of them
_MOST_NOISE = 1 / 6  # of a picture's contrast; a texture that moves is as rough as noise, but far stronger
_MOST_NEW_EDGES = 1 / 3  # that motion makes in one scene
_WIDEST_BYTES = 255  # the most contrast that they can have
_GOOD_PART = 0.2
_NEARLY_ALL = 0.93  # a game that changes its colours leaves its score and more as they are
_LARGEST_VALUE = 1e30  # so that sums of float32 stay finite


def plain(pictures: Array) -> HostArray:
    """On the host, as bytes or else as float32 with 0 for what is not finite. It may share the caller's memory."""
    values = to_host(pictures)
    if values.dtype == np.uint8:
        return values
    with np.errstate(over="ignore"):
        values = values.astype(np.float32, copy=False)
    if values.size and not largest_magnitude(values) < _LARGEST_VALUE:
        values = np.where(np.abs(values) < _LARGEST_VALUE, values, np.float32(0))
    return values


def lines_of(pictures: Array, count: int) -> Array:
    """A view of up to `count` evenly spread lines of (...,h,w,C). Whole lines are far quicker to read than a grid."""
    stride = -(-pictures.shape[-3] // count)
    return pictures[..., (stride - 1) // 2 :: stride, :, :]


def _flat(pictures: HostArray) -> HostArray:
    return pictures.reshape(len(pictures), -1)


def gaps_between(one: HostArray, other: HostArray) -> HostArray:
    """The absolute difference of each value. Bytes stay bytes."""
    gaps = np.maximum(one, other)
    gaps -= np.minimum(one, other)
    return np.asarray(gaps)


def contrast(pictures: HostArray) -> Floats:
    """(M,): from the lowest value to the highest."""
    flat = _flat(pictures)
    return np.asarray(np.subtract(flat.max(axis=1), flat.min(axis=1), dtype=np.float64))


def noise_reach(lines: HostArray) -> Floats:
    """(M,): how far the noise in some signed `lines` can reach, going by how much neighbouring pixels differ."""
    steps = _flat(np.abs(lines[:, :, 1:] - lines[:, :, :-1]))
    reach = np.zeros(len(lines))
    rank = int(_NOISE_QUANTILE * steps.shape[1])
    # The others' quantile is 0, and NumPy needn't sort them.
    is_noisy = (steps == 0).sum(axis=1, dtype=np.int32) <= rank
    if steps.size and is_noisy.any():
        reach[is_noisy] = _NOISE_REACH * np.sort(steps[is_noisy], axis=1)[:, rank].astype(np.float64)
    return reach


def noise_in(pictures: HostArray) -> Floats:
    """(M,): the reach of the noise in pictures that show nothing else."""
    return noise_reach(to_host(lines_of(pictures, _NOISE_LINES)).astype(np.float32))


def noise_between(one: HostArray, other: HostArray) -> Floats:
    """(M,): the largest gap that noise accounts for. It is 0 for a renderer without noise."""
    signed = np.int16 if one.dtype == other.dtype == np.uint8 else np.float32
    reach = noise_reach(np.subtract(lines_of(one, _NOISE_LINES), lines_of(other, _NOISE_LINES), dtype=signed))
    return np.minimum(reach, _MOST_NOISE * contrast(other)) if reach.any() else reach


def differ(one: HostArray, other: HostArray) -> Mask:
    """(M,): some pixel differs by more than noise. A single one is enough."""
    largest = _flat(gaps_between(one, other)).max(axis=1)
    differs: Mask = largest > 0
    is_unclear = differs & (largest <= _MOST_NOISE * _WIDEST_BYTES) if one.dtype == np.uint8 else differs.copy()
    if is_unclear.any():
        is_unclear &= largest <= _MOST_NOISE * contrast(other)
    if is_unclear.any():
        differs[is_unclear] = largest[is_unclear] > noise_between(one[is_unclear], other[is_unclear])
    return differs


def change_beyond(one: HostArray, other: HostArray, noise: Floats) -> Floats:
    """(M,): the sum of the gaps that exceed each pair's `noise`."""
    gaps = _flat(gaps_between(one, other))
    if noise.any():
        gaps *= gaps > noise.astype(gaps.dtype)[:, None]
    return np.asarray(gaps.sum(axis=1, dtype=np.uint32 if gaps.dtype == np.uint8 else np.float32), np.float64)


def _edges(pictures: HostArray) -> Mask:
    """(M,h-1,w-1): where neighbouring pixels differ by more than noise can."""
    least = (_MOST_NOISE * contrast(pictures))[:, None, None, None]
    corner = pictures[:, :-1, :-1]
    gaps = np.maximum(gaps_between(corner, pictures[:, 1:, :-1]), gaps_between(corner, pictures[:, :-1, 1:]))
    return np.asarray((gaps > least).any(axis=3))


def show_one_scene(before: HostArray, after: HostArray) -> Mask:
    """(M,): whatever has become of the colours, most edges of `after` lie at or beside those of `before`."""
    old, new = np.pad(_edges(before), ((0, 0), (1, 1), (1, 1))), _edges(after)
    _, height, width = new.shape
    shifts = [old[:, down : down + height, right : right + width] for down in range(3) for right in range(3)]
    added = new & ~np.logical_or.reduce(shifts)
    # A part that is lost leaves one new edge, along a line or a column.
    straight_cut = np.maximum(*(added.sum(axis=axis).max(axis=1, initial=0) for axis in (1, 2)))
    return np.asarray(added.sum(axis=(1, 2)) - straight_cut <= _MOST_NEW_EDGES * new.sum(axis=(1, 2)))


def change_everywhere(before: HostArray, after: HostArray) -> Mask:
    """(M,): nearly every pixel that is lit in either has changed by a good part of its value."""
    old, new = (pictures[..., :3].astype(np.float32) for pictures in (before, after))
    brighter = np.maximum(np.abs(old), np.abs(new)).max(axis=3)
    is_lit = brighter > _MOST_NOISE * brighter.max(axis=(1, 2), keepdims=True)
    has_changed = np.abs(new - old).max(axis=3) > _GOOD_PART * brighter
    return np.asarray((has_changed & is_lit).sum(axis=(1, 2)) >= _NEARLY_ALL * is_lit.sum(axis=(1, 2)))
