"""Reducing a field to one number for each env or each element, on its own device."""

import math

import numpy as np

from isaaclab_capture.data.arrays import Array, Floats, HostArray, dtype_name, to_host
from isaaclab_capture.data.fields import FieldSpec

_NOT_REDUCED_BY_TORCH = ("uint16", "uint32", "uint64")
_FOLDED_ROWS = 64  # NumPy reduces long rows several times faster than short ones
_CACHED_BYTES = 2**19  # a piece of this size is still in the cache for its second pass
_FEWEST_TO_FOLD = 1024  # rows; with fewer, the second reduction costs more than that saves


def lowest_and_highest(values: Array) -> tuple[Array, Array]:
    """(T,N,D) to two (D,), on the same device. Two passes, and no copy."""
    width = values.shape[2]
    rows = values.reshape(-1, width)
    if not isinstance(rows, np.ndarray):
        rows = rows.double() if dtype_name(rows.dtype) in _NOT_REDUCED_BY_TORCH else rows
        return rows.amin(0), rows.amax(0)
    if width > 1 and len(rows) >= _FEWEST_TO_FOLD:
        rows = _folded_extremes(rows)
    return rows.min(axis=0), rows.max(axis=0)


def extremes_of(values: Array) -> tuple[Floats, Floats]:
    """`lowest_and_highest`, on the host."""
    low, high = lowest_and_highest(values)
    return to_host(low).astype(np.float64), to_host(high).astype(np.float64)


def _folded_extremes(rows: HostArray) -> HostArray:
    """(M,D) to far fewer rows, which have the same extremes."""
    width = rows.shape[1]
    whole = len(rows) - len(rows) % _FOLDED_ROWS
    folded = rows[:whole].reshape(-1, _FOLDED_ROWS * width)
    count = max(_CACHED_BYTES // folded[0].nbytes, _FOLDED_ROWS)
    parts = [rows[whole:]]
    for start in range(0, len(folded), count):
        piece = folded[start : start + count]
        parts += [piece.min(axis=0).reshape(-1, width), piece.max(axis=0).reshape(-1, width)]
    return np.concatenate(parts)


def largest_magnitude(values: Array) -> float:
    """NaN if `values` hold one. Two passes, and no copy."""
    return max(float(values.max()), -float(values.min()))


def peaks_of(spec: FieldSpec, batch: Array) -> Array:
    """(N,...) to (N,) floats: each env's largest magnitude, which is not finite if one of its values is not.

    A picture that may show sky has no meaningful largest value. It gives NaN without any finite pixel, and otherwise 0.
    """
    if spec.may_show_sky:
        return _nan_where_empty(spec.channels_last(batch))
    axes = tuple(range(1, batch.ndim))
    if isinstance(batch, np.ndarray):
        floats = batch if batch.dtype.kind == "f" else batch.astype(np.float64)
        return np.asarray(np.maximum(floats.max(axes), -floats.min(axes)))
    tensor = batch if batch.is_floating_point() else batch.float()
    return tensor.amax(axes).maximum(-tensor.amin(axes)) if axes else tensor.abs()


def _nan_where_empty(images: Array) -> Array:
    if isinstance(images, np.ndarray):
        is_empty = np.asarray(~np.isfinite(images[:, -1]).any(axis=(1, 2)))  # the last line settles nearly all
        is_empty[is_empty] = ~np.isfinite(images[is_empty]).any(axis=(1, 2, 3))
        return np.where(is_empty, np.nan, 0.0)
    return images.new_zeros(len(images)).masked_fill_(~images.isfinite().flatten(1).any(dim=1), math.nan)
