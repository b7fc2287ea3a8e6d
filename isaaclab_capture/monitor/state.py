"""What is known of each env besides its images, and whether that has clearly changed."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from isaaclab_capture.checks.detectors import Mask, changed_rows
from isaaclab_capture.data.arrays import to_host
from isaaclab_capture.monitor.ring import NumberRing, Row

_MOST_VALUES = 256
_CLEAR_MOVE = 0.25  # of a value's usual change from one look to the next
_UNCALIBRATED_MOVE = 0.1


@dataclass(frozen=True)
class State:
    values: NDArray[np.float64]
    """(N,D): the observations that aren't images or, without any, the reward."""
    is_reward: bool
    smooth: Mask
    """(D,): which values drift as a pose does, rather than jump about as noise or an echo of the action does."""
    began: NDArray[np.int64]
    """(N,): the global step at which each env's episode started."""

    def differ(self, low: NDArray[Any], high: NDArray[Any], usual_move: NDArray[np.float64] | None) -> Mask:
        """(K,D) twice to (K,): half of the values that count are far apart, for how far they usually move."""
        gaps = np.abs(high - low)
        if usual_move is None or not usual_move.any():
            counts, far = gaps.max(axis=0) > 0, gaps > _UNCALIBRATED_MOVE
        else:
            counts, far = usual_move > 0, gaps > _CLEAR_MOVE * usual_move
        if (counts & self.smooth).any():
            counts &= self.smooth
        return np.asarray((2 * far[:, counts].sum(axis=1) >= max(counts.sum(), 1)) & changed_rows(low, high))


class StateReader:
    """Reads the state out of the ring at each look."""

    def __init__(self, ring: NumberRing) -> None:
        self._ring = ring
        self._last: State | None = None
        self._moves = np.zeros((2, 0))

    def read(self, before: Row, row: Row) -> State:
        """The state at `row`; `before` is the row before it."""
        assert row.began is not None
        names = [name for name in self._ring.fields if name.startswith("observation")]
        earlier, values = (self._values(names or list({"reward"} & self._ring.fields.keys()), r) for r in (before, row))
        if self._last is None or self._last.values.shape != values.shape:
            self._moves = np.zeros((2, values.shape[1]))
        elif (same_episode := row.began == self._last.began).any():
            self._moves += np.abs(np.stack([earlier, self._last.values]) - values)[:, same_episode].sum(axis=1)
        in_one_step, in_one_look = self._moves
        self._last = State(values, not names, in_one_step < 0.6 * in_one_look, row.began)
        return self._last

    def _values(self, names: list[str], row: Row) -> NDArray[np.float64]:
        count = self._ring.num_envs
        parts = [to_host(self._ring.block(name, [row]).reshape(count, -1)[:, :_MOST_VALUES]) for name in names]
        values = np.concatenate([np.empty((count, 0)), *parts], axis=1)[:, :_MOST_VALUES]
        return np.where(np.isfinite(values), values, 0)
