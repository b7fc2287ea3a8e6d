"""`short_episodes`: nearly all episodes end within a few steps."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from isaaclab_capture.checks.base import RunContext
from isaaclab_capture.checks.notices.base import EPISODES, NoticeCheck
from isaaclab_capture.checks.window import Window
from isaaclab_capture.data.episodes import TERMINATED, TRUNCATED
from isaaclab_capture.data.finding import Finding

_FEW_STEPS = 5
_FEWEST_EPISODES = 10
_NEARLY_ALL = 0.9


class ShortEpisodesCheck(NoticeCheck):
    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        self._episodes = 0
        self._short: Counter[str] = Counter()
        """By each way of ending."""

    def follow(self, window: Window) -> None:
        if window.ended is None:
            return
        self._episodes += len(window.ended)
        if (is_short := window.ended.lengths <= _FEW_STEPS).any():
            for cause, flags in window.ended.causes().items():
                self._short[cause] += int(np.count_nonzero(flags & is_short))

    def notices(self) -> Iterator[Finding]:
        by_term = self._short.copy()
        terminated, truncated = by_term.pop(TERMINATED, 0), by_term.pop(TRUNCATED, 0)
        count, short = self._episodes, terminated + truncated
        if count < _FEWEST_EPISODES or short < _NEARLY_ALL * count:
            return
        if terminated >= truncated:
            ending, advice = TERMINATED, "Look at the conditions for termination, and whether envs start inside them."
        else:
            ending, advice = TRUNCATED, "Look at the time limit, and whether its counter is reset."
        term = next((name for name, times in by_term.most_common(1) if times), None)
        cause = f"as `{ending}`" if term is None else f"ended by `{term}`"
        message = f"end within {_FEW_STEPS} steps in {short} of {count} cases, mostly {cause}"
        yield self.notice("short_episodes", EPISODES, message, advice, term)
