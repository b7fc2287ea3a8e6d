"""`short_episodes`: nearly all episodes end within a few steps."""

from collections.abc import Iterator

from isaaclab_capture.checks.episode_totals import EPISODES, FEW_STEPS
from isaaclab_capture.checks.notices.base import EpisodeNoticeCheck
from isaaclab_capture.data.finding import Finding

_FEWEST_EPISODES = 10
_NEARLY_ALL = 0.9


class ShortEpisodesCheck(EpisodeNoticeCheck):
    def notices(self) -> Iterator[Finding]:
        totals = self._totals
        count, short = totals.lengths.count, totals.short_terminated + totals.short_truncated
        if count < _FEWEST_EPISODES or short < _NEARLY_ALL * count:
            return
        if totals.short_terminated >= totals.short_truncated:
            ending, advice = "terminated", "Look at the conditions for termination, and whether envs start inside them."
        else:
            ending, advice = "truncated", "Look at the time limit, and whether its counter is reset."
        term = next((name for name, times in totals.short_by_term.most_common(1) if times), None)
        cause = f"as `{ending}`" if term is None else f"ended by `{term}`"
        message = f"end within {FEW_STEPS} steps in {short} of {count} cases, mostly {cause}"
        yield self.notice("short_episodes", EPISODES, message, advice, term)
