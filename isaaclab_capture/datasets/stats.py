"""Statistics of fields and rewards, gathered a block at a time."""

import math
from collections import Counter
from functools import cache
from typing import Any

import numpy as np

from isaaclab_capture.data.arrays import HostArray, is_numeric
from isaaclab_capture.datasets.result import FieldStats, Histogram

Signature = tuple[tuple[int, ...], str]
_ROUNDING = 1e-14  # relative, of a few float64 operations
_BINS = 10
_PIECE = 2**16


@cache  # NumPy takes several microseconds for a name
def _dtype_name(dtype: np.dtype[Any]) -> str:
    return dtype.name


def signature(values: HostArray) -> Signature:
    """The shape and dtype of one sample's value."""
    if values.dtype == object and values.size:
        first = values.flat[0]
        return values.shape[1:], "ragged" if isinstance(first, np.ndarray) else type(first).__name__
    return values.shape[1:], _dtype_name(values.dtype)


def _moments(values: HostArray) -> tuple[float, float]:
    """The mean and the sum of squared deviations of a flat array."""
    if values.dtype == np.uint8:
        # Exact, and without a trip through float: 2**16 squares of a byte fit in 32 bits.
        total = int(values.sum(dtype=np.uint32))
        squares = int(np.square(values, dtype=np.uint16).sum(dtype=np.uint32))
        return total / len(values), squares - total * total / len(values)
    deviations = values.astype(np.float64)
    mean = float(deviations.mean())
    deviations -= mean
    return mean, float(np.einsum("i,i", deviations, deviations))


class RunningStats:
    """The running statistics of one field."""

    def __init__(self) -> None:
        self.signatures: Counter[Signature] = Counter()
        self._count = self._nonfinite = 0
        self._min, self._max, self._mean, self._deviation = math.inf, -math.inf, 0.0, 0.0

    @property
    def usual(self) -> Signature:
        return self.signatures.most_common(1)[0][0]

    def add(self, values: HostArray, form: Signature, line_step: int = 1) -> None:
        """Take in (n, ...) values; of pictures, perhaps only the lines that are `line_step` apart."""
        self.signatures[form] += len(values)
        if not is_numeric(values):
            return
        if line_step > 1:
            values = values[:, line_step // 2 :: line_step]
        flat = values.reshape(-1)
        with np.errstate(over="ignore", invalid="ignore"):
            for start in range(0, len(flat), _PIECE):
                self._add_piece(flat[start : start + _PIECE])

    def _add_piece(self, piece: HostArray) -> None:
        low, high = float(piece.min()), float(piece.max())
        if not math.isfinite(high - low):
            finite = piece[np.isfinite(piece)]
            self._nonfinite += len(piece) - len(finite)
            if not len(finite):
                return
            piece, low, high = finite, float(finite.min()), float(finite.max())
        mean, deviation = _moments(piece)
        share, shift = len(piece) / (self._count + len(piece)), mean - self._mean
        self._deviation += deviation + shift * shift * self._count * share
        self._mean += shift * share
        self._count += len(piece)
        self._min, self._max = min(self._min, low), max(self._max, high)

    def result(self, name: str) -> FieldStats:
        figures = (self._min, self._max, self._mean, math.sqrt(self._deviation / max(1, self._count)))
        low, high, mean, std = (value + 0.0 if self._count and math.isfinite(value) else None for value in figures)
        return FieldStats(name, self.signatures.total(), *self.usual, self._nonfinite, low, high, mean, std)


def histogram(rewards: HostArray) -> Histogram:
    finite = rewards[np.isfinite(rewards)]
    if not len(finite):
        return Histogram()
    share = np.linspace(0, 1, _BINS + 1)
    low, high = finite.min(), finite.max()
    # Weighted ends, since the width itself can overflow.
    edges = low * (1 - share) + high * share
    # An inner edge that should be 0 comes out as 4e-16, which would put rewards of 0 into the bin below.
    edges[1:-1][np.abs(edges[1:-1]) < _ROUNDING * max(-low, high)] = 0
    edges = np.unique(np.clip(edges, low, high))
    if len(edges) == 1:
        return Histogram([float(low), float(high)], [len(finite)])
    return Histogram(edges.tolist(), np.histogram(finite, edges)[0].tolist())
