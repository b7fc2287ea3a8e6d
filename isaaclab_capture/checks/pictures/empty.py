"""When a view that shows nothing is a fault: the rule that `blank` and `nonfinite` share."""

from collections.abc import Callable, Iterator

import numpy as np

from isaaclab_capture.checks.base import RunContext
from isaaclab_capture.checks.pictures.views import StreamViews
from isaaclab_capture.checks.streaks import Span, Streaks, spans
from isaaclab_capture.checks.thresholds import THRESHOLDS
from isaaclab_capture.data.arrays import Mask
from isaaclab_capture.data.finding import Finding, Severity


class EmptyViews:
    """Follows one kind of emptiness in one stream. `describe` is given a position along K, and an env.

    A view that became empty at its edge, or plain by degrees, may have lost sight of the robot, and waits for a reset.
    """

    def __init__(self, context: RunContext, kind: str, describe: Callable[[StreamViews, int, int], str]) -> None:
        self._context = context
        self._kind = kind
        self._describe = describe
        # In a recording, each empty picture is a sample that would be trained on.
        self._samples_needed = 1 if context.is_recorded else THRESHOLDS.lasting_samples - 1
        self._first_step: int | None = None
        self._has_been_shown = np.zeros(len(context.env_ids), bool)
        self._empty = Streaks()
        self._unexcused = Streaks()
        self._warming_up: list[Finding] = []

    def follow(self, views: StreamViews, is_empty: Mask) -> Iterator[Finding]:
        """Yield the findings among a window's samples, of which the (K,N) `is_empty` says which show nothing."""
        steps, is_shown = views.steps[views.samples], ~is_empty
        if self._first_step is None:
            self._first_step = int(views.steps[0])
            is_shown[0] &= steps[0] > 0 or views.spec.sensor == ""  # that of `reset()` may be from before the start
        has_been_shown = np.logical_or.accumulate(is_shown, axis=0) | self._has_been_shown
        warms_up = is_empty & ~has_been_shown & (steps - self._first_step < self._context.warm_up_steps)[:, None]
        if (warms_up[:-1] & is_shown[1:]).any() or any(is_shown[0, each.envs].any() for each in self._warming_up):
            self._context.note(f"The first images are {self._kind}, which is taken as the renderer warming up.")
        self._has_been_shown, self._warming_up = has_been_shown[-1], []
        if not is_empty.any():
            self._empty.end()
            self._unexcused.end()
            return
        self._context.doubt(views.spec)
        lengths, onsets = self._empty.extend(is_empty, steps)
        if envs := np.flatnonzero(warms_up[-1]).tolist():
            self._warming_up = [self._finding(views, Span(envs, int(onsets[-1, envs].min()), len(steps) - 1))]
        outlasts_reset = views.starts[views.samples] != views.still_from_episode
        may_have_left = views.may_have_left & (not self._context.is_recorded)
        is_black = np.maximum(views.statistics.high, -views.statistics.low) <= THRESHOLDS.dim * views.white
        is_sure = outlasts_reset | (views.stopped_suddenly & (is_black | self._context.is_recorded))
        unexcused = is_empty & (outlasts_reset | ((views.stopped_suddenly | is_black) & ~may_have_left))
        _, onsets = self._unexcused.extend(unexcused, steps)
        for span in spans(unexcused & ~warms_up & (lengths >= self._samples_needed), onsets):
            finding = self._finding(views, span)
            if not is_sure[span.last, span.envs].any():
                finding.severity, finding.probation = Severity.DOUBTFUL, 0  # it may face a plain wall, or fade out
            yield finding

    def finish(self) -> list[Finding]:
        """A recording in which the picture never came has not shown a warm-up."""
        return self._warming_up if self._context.is_recorded else []

    def _finding(self, views: StreamViews, span: Span) -> Finding:
        message, last_step = self._describe(views, span.last, span.envs[0]), views.steps[views.samples][span.last]
        return Finding(self._kind, views.spec, span.envs, span.onset, message, last_step=last_step)
