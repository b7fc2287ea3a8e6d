"""What the checks that only give notices share."""

from abc import abstractmethod
from collections.abc import Iterable

from isaaclab_capture.checks.base import Check
from isaaclab_capture.checks.window import Window
from isaaclab_capture.data.describe import describe_vector
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.data.finding import Finding, Severity

EPISODES = describe_vector("episodes", Role.OTHER, (), "int64")
"""What a notice about them is filed under."""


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
