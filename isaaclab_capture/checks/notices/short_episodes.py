"""`short_episodes`: nearly all episodes end within a few steps, in all envs or in some."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from isaaclab_capture.checks.base import RunContext
from isaaclab_capture.checks.notices.base import EPISODES, NoticeCheck
from isaaclab_capture.checks.thresholds import THRESHOLDS
from isaaclab_capture.checks.window import Window
from isaaclab_capture.data.episodes import TERMINATED, TRUNCATED
from isaaclab_capture.data.finding import Finding, name_envs


class ShortEpisodesCheck(NoticeCheck):
    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        self._episodes, self._short = np.zeros((2, len(context.env_ids)), np.int64)
        self._causes: Counter[str] = Counter()
        """How many short episodes each cause has ended."""

    def follow(self, window: Window) -> None:
        if window.ended is None:
            return
        np.add.at(self._episodes, window.ended.envs, 1)
        if (is_short := window.ended.lengths <= THRESHOLDS.few_steps).any():
            np.add.at(self._short, window.ended.envs[is_short], 1)
            for cause, flags in window.ended.causes().items():
                self._causes[cause] += int(np.count_nonzero(flags & is_short))

    def notices(self) -> Iterator[Finding]:
        is_mostly_short = self._short >= THRESHOLDS.nearly_always * np.maximum(self._episodes, 1)
        is_affected = is_mostly_short & ((self._episodes >= THRESHOLDS.enough) | is_mostly_short.all())
        count, short = self._episodes[is_affected].sum(), self._short[is_affected].sum()
        if count < THRESHOLDS.enough:
            return
        by_term = self._causes.copy()
        if by_term.pop(TERMINATED, 0) >= by_term.pop(TRUNCATED, 0):
            ending, advice = TERMINATED, "Look at the conditions for termination, and whether envs start inside them."
        else:
            ending, advice = TRUNCATED, "Look at the time limit, and whether its counter is reset."
        term = next((name for name, times in by_term.most_common(1) if times), None)
        cause = f"as `{ending}`" if term is None else f"ended by `{term}`"
        message = f"end within {THRESHOLDS.few_steps} steps in {short} of {count} cases, mostly {cause}"
        envs = np.flatnonzero(is_affected).tolist()
        if not is_affected.all():
            message = f"of {name_envs(self.context.env_ids[env] for env in envs)} {message}"
            advice += f" Look at what sets these {len(envs)} of {len(is_affected)} envs apart, such as their terrain."
        yield replace(self.notice("short_episodes", EPISODES, message, advice, term), envs=envs)
