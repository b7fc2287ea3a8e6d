"""What a stream's pictures look like wherever things are in them, and whether one looks unlike all before."""

from typing import NamedTuple

import numpy as np

from isaaclab_capture.data.arrays import HostArray, Mask

_COLUMN_STRIPS = 4
_BINS = 32
_MOST_COUNTED = 256  # values of each picture, for its histogram
# Both of white.
_LIT = 0.04  # what stays below this can't get darker
_BLACK = 0.02
_MARGIN = 0.25  # of a bound, by which a patch must pass its range

# How much must be new. A new room, level or time of day leaves more of a picture as it was.
_SHARE_OF_PATCHES = 0.75
_FEWEST_PATCHES = 0.25  # of all, where few are lit
_SHARE_OF_VALUES = 0.75
_LEAST_LIT = 0.2  # of the values; fewer may be one new object
_SHARE_OF_STRIPS = 1 / 3
_FEWEST_STRIPS = 2  # one may be a score that is switched off
_DIMMED = 0.5  # of the lowest that the brightest value has been
_DIMMED_LEVEL = 0.8  # the same for the mean, which a bright thing that is hidden hardly changes, and noise lifts
# What is enough for a closer look.
_UNUSUAL_LEVEL = 0.85
_UNUSUAL_VALUES = 0.2


class Appearance(NamedTuple):
    """Of N pictures, or without the first axis a bound on all that a stream has shown."""

    patches: HostArray
    """(N,P,C) mean colours."""
    histogram: HostArray
    """(N,B) shares of the values."""
    line_peaks: HostArray
    """(N,L): the largest magnitude in each sampled line."""
    column_peaks: HostArray
    """(N,4): the same, in strips from left to right."""
    peak: HostArray
    level: HostArray
    """Both (N,): the largest magnitude, and that of the patches on average."""


def appearance_of(lines: HostArray, patches: HostArray, span: tuple[float, float]) -> Appearance:
    """From (N,L,w,C) sampled `lines`. `span` is the range of the histogram, and must stay the same for a stream."""
    count = len(lines)
    magnitudes = (lines if lines.dtype == np.uint8 else np.abs(lines)).reshape(count, lines.shape[1], -1)
    line_peaks, by_column = magnitudes.max(axis=2), magnitudes.max(axis=1)
    starts = np.arange(_COLUMN_STRIPS) * by_column.shape[1] // _COLUMN_STRIPS
    column_peaks = np.maximum.reduceat(by_column, starts, axis=1)
    level = np.abs(patches).reshape(count, -1).mean(axis=1)
    return Appearance(patches, _histograms(lines, span), line_peaks, column_peaks, line_peaks.max(axis=1), level)


def _histograms(lines: HostArray, span: tuple[float, float]) -> HostArray:
    flat = lines.reshape(len(lines), -1)
    stride = flat.shape[1] // _MOST_COUNTED * lines.shape[-1] + 1  # so that it takes the channels by turns
    low, high = span
    bins = ((flat[:, ::stride] - np.float32(low)) * np.float32(_BINS / (high - low))).clip(0, _BINS - 1).astype(np.intp)
    bins += np.arange(0, _BINS * len(lines), _BINS)[:, None]
    counts = np.bincount(bins.ravel(), minlength=_BINS * len(lines)).reshape(len(lines), _BINS)
    return np.asarray(counts / bins.shape[1], np.float32)


class KnownLooks:
    """The range of a stream's appearance, over all envs and time."""

    def __init__(self, span: tuple[float, float]) -> None:
        low, high = self.span = span
        self.count = 0
        self._black_bin = min(int(-low * _BINS / (high - low)), _BINS - 1)
        self._low: Appearance | None = None
        self._high: Appearance | None = None

    def learn(self, now: Appearance, before: Appearance, envs: Mask) -> None:
        """Only what `envs` have shown at two looks in a row counts, so that a flash widens no range."""
        pairs = [(new[envs], old[envs]) for new, old in zip(now, before, strict=True)]
        lows = [np.maximum(*pair).min(axis=0) for pair in pairs]
        highs = [np.minimum(*pair).max(axis=0) for pair in pairs]
        self._low = Appearance(*map(np.minimum, self._low or lows, lows))
        self._high = Appearance(*map(np.maximum, self._high or highs, highs))
        self.count += 1

    def is_new(self, now: Appearance, white: float) -> Mask:
        """(N,): its colours or its values are nearly all new, or it has dimmed, or a part of it has gone black."""
        low, high = self._low, self._high
        assert low is not None
        assert high is not None
        is_new = _has_new_patches(now.patches, low.patches, high.patches, white)
        is_new |= self._share_of_new_values(now.histogram, high.histogram) >= _SHARE_OF_VALUES
        is_new |= (now.peak < _DIMMED * low.peak) & (now.level < _DIMMED_LEVEL * low.level) & (low.peak > _LIT * white)
        is_new |= _has_lost_strips(now.line_peaks, low.line_peaks, white)
        return is_new | _has_lost_strips(now.column_peaks, low.column_peaks, white)

    def is_unusual(self, now: Appearance) -> Mask:
        """(N,): its brightness or some of its values are new, which much that is healthy can make them."""
        assert self._low is not None
        assert self._high is not None
        is_outside = (now.level < _UNUSUAL_LEVEL * self._low.level) | (_UNUSUAL_LEVEL * now.level > self._high.level)
        return is_outside | (self._share_of_new_values(now.histogram, self._high.histogram) >= _UNUSUAL_VALUES)

    def _share_of_new_values(self, histogram: HostArray, most: HostArray) -> HostArray:
        allowed = np.convolve(most, np.ones(3), "same")  # noise moves a value to the next bin
        allowed[self._black_bin] = 1  # black stays black under most faults, and so tells nothing
        lit = 1 - histogram[:, self._black_bin]
        unseen = np.maximum(histogram - allowed, 0).sum(axis=1)
        return np.asarray(unseen / np.maximum(lit, _LEAST_LIT))


def _has_new_patches(patches: HostArray, low: HostArray, high: HostArray, white: float) -> Mask:
    is_outside = patches < low - _MARGIN * np.abs(low) - _BLACK * white
    is_outside |= patches > high + _MARGIN * np.abs(high) + _BLACK * white
    if not is_outside.any():
        return np.zeros(len(patches), bool)
    is_new = is_outside.any(axis=2)
    is_lit = np.maximum(low, -high).max(axis=1) > _LIT * white
    counted = np.maximum((is_lit | is_new).sum(axis=1), _FEWEST_PATCHES * len(is_lit))
    return np.asarray(is_new.sum(axis=1) >= _SHARE_OF_PATCHES * counted)


def _has_lost_strips(peaks: HostArray, least: HostArray, white: float) -> Mask:
    is_lit = least > _LIT * white
    lost = (peaks[:, is_lit] <= _BLACK * white).sum(axis=1)
    return np.asarray(lost >= max(_SHARE_OF_STRIPS * np.count_nonzero(is_lit), _FEWEST_STRIPS))
