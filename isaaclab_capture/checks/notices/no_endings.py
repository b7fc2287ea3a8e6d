"""`no_endings`: episodes run on past the length that the env states."""

from collections.abc import Iterator

import numpy as np

from isaaclab_capture.checks.episode_totals import EPISODES
from isaaclab_capture.checks.notices.base import EpisodeNoticeCheck
from isaaclab_capture.data.finding import Finding

_SLACK = 2  # steps; simulators differ in whether they count the first and the last


class NoEndingsCheck(EpisodeNoticeCheck):
    def notices(self) -> Iterator[Finding]:
        limit, longest = self.context.episode_limit, int(self._totals.ages.max())
        if limit is None or longest <= limit + _SLACK:
            return
        count = np.count_nonzero(self._totals.ages > limit + _SLACK)
        message = f"run on past the env's stated {limit} steps in {count} of {len(self._totals.ages)} envs"
        advice = f"The longest is at step {longest}. Look at the time limit, and whether envs are reset when it is met."
        yield self.notice("no_endings", EPISODES, message, advice)
