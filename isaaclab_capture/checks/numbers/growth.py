"""Telling a divergence from other ways of getting large. A series is the (R,) magnitudes of one element of one env."""

import math

import numpy as np

from isaaclab_capture.data.arrays import Floats

_FEWEST_ROWS = 6  # an impact builds up too, but sooner
_LEAST_GROWTH = 4  # times; less doesn't show how it grows
# A divergence multiplies at a steady rate, so the second half of its factor takes about as long as the first.
_MOST_SLOWING = 1.4  # a fall takes twice as long, and a drift longer still
_MOST_QUICKENING = 4  # beyond this, a jump has followed a creep
_NOISY_ROWS = 4  # a noisy series is taken at its largest over so many


def _envelope(series: Floats) -> Floats:
    padded = np.concatenate([np.full(_NOISY_ROWS - 1, series[0]), series])
    return np.asarray(np.lib.stride_tricks.sliding_window_view(padded, _NOISY_ROWS).max(axis=1))


def _rise_above(series: Floats, level: float) -> int:
    """The position from which `series` has stayed above `level`."""
    below = np.flatnonzero(series <= level)
    return int(below[-1]) + 1 if len(below) else 0


def is_diverging(series: Floats, usual: float) -> bool:
    """Whether it has been multiplying at a steady rate since it passed its `usual` peak."""
    envelope = _envelope(series)
    base, top = max(usual, float(envelope.min())), float(envelope[-1])
    if not base or top < _LEAST_GROWTH * base:
        return False
    start, middle = _rise_above(envelope, base), _rise_above(envelope, math.sqrt(base) * math.sqrt(top))
    first_half, second_half = middle - start, len(series) - middle
    is_steady = first_half / _MOST_QUICKENING <= second_half <= _MOST_SLOWING * first_half + 1
    return is_steady and first_half + second_half >= _FEWEST_ROWS


def growing_since(series: Floats, usual: float) -> int:
    """Where the growth that ends `series` began: where it left `usual`, or earlier if it rose steadily."""
    start = min(_rise_above(_envelope(series), usual), len(series) - 1)
    while start > 1 and series[start - 2] < series[start - 1] < series[start]:
        start -= 1
    return start


def climbing_since(series: Floats, usual: float) -> int:
    """The position from which each value has been above both `usual` and the one before."""
    start = len(series) - 1
    while start > 0 and usual < series[start - 1] < series[start]:
        start -= 1
    return start
