"""Counting episodes and steps under each way that envs reset."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

Autoreset = Literal["same_step", "next_step", "disabled"]


class Episodes:
    """The episode and step of V envs, and of the grid that the first of them leads.

    `episodes`, and `began` (the global step at which each started), are (V,) and always count the env's own resets.
    They are replaced, never changed, so a caller may keep them. With `explicit`, the grid's `episode` and `step`
    count only calls of `reset()`.
    """

    def __init__(
        self, count: int, autoreset: Autoreset, *, explicit: bool = False, episode: int = 0, global_step: int = 0
    ) -> None:
        self.episode = episode
        self.step = 0
        self.global_step = global_step
        self.episodes = np.full(count, episode, np.int64)
        self.began = np.full(count, global_step, np.int64)
        self._autoreset = autoreset
        self._explicit = explicit
        self._due: NDArray[np.bool_] | None = None

    @property
    def steps(self) -> NDArray[np.int64]:
        return self.global_step - self.began

    def reset(self, mask: NDArray[np.bool_]) -> None:
        """Count a call of `reset()` for the envs in the (V,) `mask`."""
        if self._due is not None:
            self._due = self._due & ~mask
        self._begin(mask, leads=True)

    def advance(self, done: NDArray[np.bool_] | None) -> None:
        """Count a call of `step()`. `done` is (V,) and must not change afterwards; None if no env is done."""
        self.global_step += 1
        self.step += 1
        ended = done if done is not None and np.count_nonzero(done) else None
        if self._autoreset == "next_step":
            ended, self._due = self._due, ended
        if ended is not None and self._autoreset != "disabled":
            self._begin(ended, leads=not self._explicit)

    def _begin(self, mask: NDArray[np.bool_], leads: bool) -> None:
        (envs,) = mask.nonzero()  # of thousands, there are usually a few
        self.episodes, self.began = self.episodes.copy(), self.began.copy()
        self.episodes[envs] += 1
        self.began[envs] = self.global_step
        if leads and mask[0]:
            self.episode += 1
            self.step = 0
