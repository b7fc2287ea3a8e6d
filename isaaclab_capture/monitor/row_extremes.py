"""The extremes of a large field on the host, taken as each row is stored.

The env's buffer is in the cache just then. By the time of the checks it is not, and a pass takes three times as long.
"""

import math

import numpy as np

from isaaclab_capture.data.arrays import Array, HostArray

_FOLDED_VALUES = 1024  # side by side; NumPy reduces long rows several times faster than short ones
_FEWEST_FOLDS = 32  # with fewer, the field stays in the cache anyway, and this would take much of its memory again
_LEAST_SHARE = 0.25  # of those values, where the number of envs divides badly; shorter rows gain nothing


class RowExtremes:
    """For each slot, the lowest and highest values among every n-th env."""

    def __init__(self, like: HostArray, depth: int, folded_envs: int) -> None:
        self._width = like[0].size
        self._folded = (len(like) // folded_envs, folded_envs * self._width)
        self._lows, self._highs = np.zeros((2, depth, self._folded[1]), like.dtype)

    @classmethod
    def if_worthwhile(cls, like: Array, depth: int) -> "RowExtremes | None":
        """For (N,...) batches such as `like`."""
        if not isinstance(like, np.ndarray) or like.dtype.kind != "f" or like.ndim < 2:
            return None
        wanted = 2 ** max(math.ceil(math.log2(_FOLDED_VALUES / like[0].size)), 0)
        folded_envs = math.gcd(len(like), wanted)
        is_worthwhile = len(like) // folded_envs >= _FEWEST_FOLDS and folded_envs >= _LEAST_SHARE * wanted
        return cls(like, depth, folded_envs) if is_worthwhile else None

    def store(self, slot: int, batch: HostArray) -> None:
        folded = batch.reshape(self._folded)
        np.minimum.reduce(folded, out=self._lows[slot])
        np.maximum.reduce(folded, out=self._highs[slot])

    def over(self, slots: slice) -> tuple[HostArray, HostArray]:
        """Two (D,)."""
        lows, highs = self._lows[slots].min(axis=0), self._highs[slots].max(axis=0)
        return lows.reshape(-1, self._width).min(axis=0), highs.reshape(-1, self._width).max(axis=0)
