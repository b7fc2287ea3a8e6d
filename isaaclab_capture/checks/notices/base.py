"""What the checks that only give notices share."""

from abc import abstractmethod
from collections.abc import Iterable

from isaaclab_capture.checks.base import Check, RunContext
from isaaclab_capture.checks.episode_totals import EpisodeTotals
from isaaclab_capture.checks.window import Window
from isaaclab_capture.data.fields import FieldSpec
from isaaclab_capture.data.finding import Finding, Severity


class NoticeCheck(Check):
    """It follows the windows in silence, and speaks only when it is asked for its `notices`."""

    def check(self, window: Window) -> Iterable[Finding]:
        self.follow(window)
        return ()

    @abstractmethod
    def follow(self, window: Window) -> None: ...

    def notice(self, kind: str, spec: FieldSpec, message: str, advice: str, term: str | None = None) -> Finding:
        """One about all envs."""
        envs = list(range(len(self.context.env_ids)))
        return Finding(kind, spec, envs, 0, message, term=term, detail=advice, severity=Severity.NOTICE)


class EpisodeNoticeCheck(NoticeCheck):
    """One that goes by the totals of all episodes."""

    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        self._totals = context.shared(EpisodeTotals)

    def follow(self, window: Window) -> None:
        self._totals.follow(window)
