"""How the episodes of one period, or of a part of one, are spread, in bounded memory."""

from collections import Counter

import numpy as np

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.capture.episodes.ended import Ended
from isaaclab_capture.data.distribution import Distribution


class Spread:
    def __init__(self) -> None:
        self._returns = Distribution()
        self._lengths = Distribution()
        self._causes: Counter[str] = Counter()

    @property
    def episodes(self) -> int:
        return self._lengths.count

    def add(self, ended: Ended, chosen: slice) -> None:
        self._returns.add(ended.returns[chosen])
        self._lengths.add(ended.lengths[chosen])
        for cause, flags in ended.causes().items():
            self._causes[cause] += int(np.count_nonzero(flags[chosen]))

    def record(self) -> JsonObject:
        return {
            "episodes": self.episodes,
            "nonfinite_returns": self.episodes - self._returns.count,
            "return": self._returns.record(),
            "length": self._lengths.record(),
            "ended_by": dict(self._causes),
        }
