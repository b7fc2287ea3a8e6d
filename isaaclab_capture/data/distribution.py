"""How many numbers are spread, in bounded memory."""

import numpy as np

from isaaclab_capture.base.json_numbers import JsonObject, json_number
from isaaclab_capture.data.arrays import Floats, HostArray

_MOST_SAMPLES = 4096  # half as many still place a percentile to within about one rank in a hundred
_PERCENTILES = (5, 25, 50, 75, 95)


class Distribution:
    """The extremes and the mean are exact. Past `_MOST_SAMPLES`, percentiles come from every n-th value."""

    def __init__(self) -> None:
        self.count = 0
        self._sum = 0.0
        self._lowest = np.inf
        self._highest = -np.inf
        self._sample: Floats = np.empty(0)
        self._stride = 1

    def add(self, numbers: HostArray) -> None:
        """Those that are not finite are left out."""
        values = numbers[np.isfinite(numbers)].astype(np.float64)
        if not len(values):
            return
        first = -self.count % self._stride
        self._sample = np.concatenate([self._sample, values[first :: self._stride]])
        while len(self._sample) > _MOST_SAMPLES:
            self._sample = self._sample[::2]
            self._stride *= 2
        self.count += len(values)
        self._sum += float(values.sum())
        self._lowest = min(self._lowest, float(values.min()))
        self._highest = max(self._highest, float(values.max()))

    def record(self, *, with_percentiles: bool = True) -> JsonObject | None:
        if not self.count:
            return None
        numbers = {"min": self._lowest, "mean": self._sum / self.count, "max": self._highest}
        if with_percentiles:
            # Not `np.percentile`, which imports modules at its first call, and that may be in a signal handler.
            values = np.interp(_PERCENTILES, np.linspace(0, 100, len(self._sample)), np.sort(self._sample))
            numbers.update({f"p{rank}": value for rank, value in zip(_PERCENTILES, values.tolist(), strict=True)})
        return {name: json_number(value) for name, value in numbers.items()}
