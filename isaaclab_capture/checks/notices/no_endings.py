"""`no_endings` and `timeout_as_failure`: episodes run on past the time limit, or it ends them as a failure would."""

import re
from collections.abc import Iterator

import numpy as np

from isaaclab_capture.checks.base import RunContext
from isaaclab_capture.checks.notices.base import EPISODES, NoticeCheck
from isaaclab_capture.checks.thresholds import THRESHOLDS
from isaaclab_capture.checks.window import Window
from isaaclab_capture.data.finding import Finding

_TIME_OUT = re.compile(r"time_?(out|limit)", re.IGNORECASE)


class NoEndingsCheck(NoticeCheck):
    kinds = ("timeout_as_failure",)

    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        self._ages = np.zeros(1, np.int64)
        self._at_limit = 0
        self._terminated = 0
        self._by_term: dict[str, int] = {}
        """How many of those each termination term has ended."""

    def follow(self, window: Window) -> None:
        self._ages = window.steps[-1] - window.episode_starts[-1]
        if (ended := window.ended) is None:
            return
        at_limit = np.abs(ended.lengths - (self.context.episode_limit or np.inf)) <= THRESHOLDS.limit_slack
        for name, flags in ended.terms.items():
            if _TIME_OUT.fullmatch(name):  # which also shows where the trainer has set the clock forward
                at_limit |= flags
        if at_limit.any():
            self._at_limit += int(np.count_nonzero(at_limit))
            self._terminated += int(np.count_nonzero(at_limit & ended.terminated))
            for name, flags in ended.terms.items():
                self._by_term[name] = self._by_term.get(name, 0) + int(np.count_nonzero(flags & at_limit))

    def notices(self) -> Iterator[Finding]:
        yield from self._overruns()
        fewest = max(THRESHOLDS.nearly_always * self._at_limit, THRESHOLDS.beyond_chance)
        if self._terminated >= fewest and not self.context.is_finite_horizon:
            term = max((name for name, count in self._by_term.items() if count >= fewest), default=None)
            message = f"that reach the time limit end as `terminated` in {self._terminated} of {self._at_limit} cases"
            message += "" if term is None else f", by the term `{term}`"
            advice = (
                "The learner then takes running out of time for a failure. Report it as `truncated`: give the term "
                '`time_out=True`, or pass it in `extras["time_outs"]`.'
            )
            yield self.notice("timeout_as_failure", EPISODES, message, advice, term)

    def _overruns(self) -> Iterator[Finding]:
        limit, longest = self.context.episode_limit, int(self._ages.max())
        if limit is None or longest <= limit + THRESHOLDS.limit_slack:
            return
        count = np.count_nonzero(self._ages > limit + THRESHOLDS.limit_slack)
        message = f"run on past the env's stated {limit} steps in {count} of {len(self._ages)} envs"
        advice = f"The longest is at step {longest}. Look at the time limit, and whether envs are reset when it is met."
        yield self.notice("no_endings", EPISODES, message, advice)
