"""`no_endings`: episodes run on past the length that the env states."""

from collections.abc import Iterator

import numpy as np

from isaaclab_capture.checks.notices.base import EPISODES, NoticeCheck
from isaaclab_capture.checks.window import Window
from isaaclab_capture.data.arrays import Integers
from isaaclab_capture.data.finding import Finding

_SLACK = 2  # steps; simulators differ in whether they count the first and the last


class NoEndingsCheck(NoticeCheck):
    _ages: Integers = np.zeros(1, np.int64)

    def follow(self, window: Window) -> None:
        self._ages = window.steps[-1] - window.episode_starts[-1]

    def notices(self) -> Iterator[Finding]:
        limit, longest = self.context.episode_limit, int(self._ages.max())
        if limit is None or longest <= limit + _SLACK:
            return
        count = np.count_nonzero(self._ages > limit + _SLACK)
        message = f"run on past the env's stated {limit} steps in {count} of {len(self._ages)} envs"
        advice = f"The longest is at step {longest}. Look at the time limit, and whether envs are reset when it is met."
        yield self.notice("no_endings", EPISODES, message, advice)
