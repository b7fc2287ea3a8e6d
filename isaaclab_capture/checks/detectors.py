"""Tests for bad values, shared by live training and by the check of a dataset.

Every function takes NumPy arrays with the batch first, changes none of them, and accepts an empty batch.
"""

import math

import numpy as np

from isaaclab_capture.data.arrays import HostArray, Mask, index_of

# Images are first compared on a grid of about this many pixels a side, which settles nearly all healthy ones.
_PROBE = 8
_ROUNDING = 1e-4  # absolute and relative: float32's, and the jitter of a body at rest
_FEWEST_FOR_BOUNDS = 5  # so that a middle is left when each end is trimmed
_TRIMMED_SHARE = 10  # one in so many, at each end
_SPREADS = 3.0
_LEAST_SPREAD = 1e-6  # of the median, so that rounding is no outlier among equal values


def _all_per_row(flags: HostArray) -> Mask:
    return np.asarray(flags.all(axis=tuple(range(1, flags.ndim))))


def _equal(a: HostArray, b: HostArray) -> Mask:
    equal: Mask = a == b
    if a.dtype.kind in "fc" and b.dtype.kind in "fc":
        equal |= np.isnan(a) & np.isnan(b)
    return equal


def _probe(images: HostArray) -> HostArray:
    return images[:, :: max(1, images.shape[1] // _PROBE), :: max(1, images.shape[2] // _PROBE)]


def nonfinite_rows(batch: HostArray) -> Mask:
    """(N, ...) -> (N,) bool: the row holds a NaN or an infinity. Only floats can."""
    found = np.zeros(len(batch), dtype=bool)
    if batch.dtype.kind not in "fc":
        return found
    rows = batch.reshape(len(batch), math.prod(batch.shape[1:]))
    with np.errstate(over="ignore", invalid="ignore"):
        suspects = np.flatnonzero(~np.isfinite(np.einsum("ij->i", rows)))
    # A sum of finite values can overflow, so a hit gets a closer look.
    found[suspects] = ~_all_per_row(np.isfinite(rows[suspects]))
    return found


def first_nonfinite(row: HostArray) -> tuple[int, ...] | None:
    """The index of the first NaN or infinity in one row of any shape (`()` for a scalar), or None."""
    finite = np.isfinite(row)
    return None if finite.all() else index_of(finite.argmin(), finite.shape)


def identical_rows(a: HostArray, b: HostArray) -> Mask:
    """Two (N, ...) of one shape, images or not -> (N,) bool: row i is the same in both. NaN equals NaN."""
    if a.ndim < 4:
        return _all_per_row(_equal(a, b))
    found = _all_per_row(_equal(_probe(a), _probe(b)))
    if found.all():
        return _all_per_row(_equal(a, b))
    found[found] = _all_per_row(_equal(a[found], b[found]))
    return found


def changed_rows(before: HostArray, after: HostArray) -> Mask:
    """Two (N, ...) of one shape -> (N,) bool: row i differs by more than rounding, or the jitter of a body at rest.

    The tolerance is both absolute and relative, and applies to floats alone. NaN equals NaN.
    """
    found = ~identical_rows(before, after)
    if before.dtype.kind == "f" and after.dtype.kind == "f" and found.any():
        with np.errstate(over="ignore", invalid="ignore"):
            close = np.isclose(before[found], after[found], rtol=_ROUNDING, atol=_ROUNDING, equal_nan=True)
        found[found] = ~_all_per_row(close)
    return found


def beyond_threshold(rewards: HostArray, threshold: float) -> Mask:
    """Any shape -> bool of that shape: `abs(reward) >= threshold`, or the reward is NaN."""
    if rewards.dtype.kind != "f":
        rewards = rewards.astype(np.float64)
    # In the rewards' own precision: a float32 0.7 is less than the float64 0.7, and has to count all the same.
    with np.errstate(over="ignore"):
        limit = rewards.dtype.type(threshold)
    if threshold > 0:
        limit = max(limit, np.finfo(rewards.dtype).smallest_subnormal)
    return np.asarray(~(np.abs(rewards) < limit))


def robust_bounds(values: HostArray) -> tuple[float, float]:
    """The closed range in which values are usual; infinite if fewer than five are finite.

    The range reaches `_SPREADS` times the width of the middle 80% past either end of that middle. It then follows
    an unbroken tail outward, as skewed rewards have one: only a value over twice as far from the median as the one
    before it is cut off. Up to a tenth of the values on each side may be wrong.
    """
    ordered = np.sort(values[np.isfinite(values)].astype(np.float64))
    if len(ordered) < _FEWEST_FOR_BOUNDS:
        return -math.inf, math.inf
    trim = math.ceil(len(ordered) / _TRIMMED_SHARE)
    low, median, high = (float(ordered[i]) for i in (trim, len(ordered) // 2, -1 - trim))
    margin = _SPREADS * max(high - low, _LEAST_SPREAD * abs(median))
    return -_end_of_tail(-ordered[::-1], -median, margin - low), _end_of_tail(ordered, median, high + margin)


def _end_of_tail(ordered: HostArray, median: float, fence: float) -> float:
    tail = ordered[np.searchsorted(ordered, fence, side="right") - 1 :]
    distance = tail / 2 - median / 2  # halved, so that the largest floats don't overflow
    breaks = np.flatnonzero(distance[1:] / 2 > distance[:-1])
    return max(fence, float(tail[breaks[0] if len(breaks) else -1]))


def robust_outliers(values: HostArray) -> Mask:
    """(N,) -> (N,) bool: the value is outside `robust_bounds`, or is not finite."""
    low, high = robust_bounds(values)
    exact = values.astype(np.float64)
    return np.asarray(~np.isfinite(exact) | (exact < low) | (exact > high))
