"""When a view that shows nothing is a fault: the rule that `blank` and `nonfinite` share."""

from collections.abc import Callable, Iterator

import numpy as np

from isaaclab_capture.checks.base import RunContext
from isaaclab_capture.checks.pictures.looks import Looks
from isaaclab_capture.checks.streaks import Span, Streaks, spans
from isaaclab_capture.checks.window import SAMPLE_EVERY
from isaaclab_capture.data.arrays import Mask
from isaaclab_capture.data.finding import Finding

# A live run shows one picture in 16, so a lone empty look may be a fade or a passing wall. A recording shows all, and
# each empty one is a sample that would be trained on.
_LIVE_LOOKS = 3


class EmptyViews:
    """Follows one kind of emptiness in one stream. `describe` is given a position along K, and an env."""

    def __init__(self, context: RunContext, kind: str, describe: Callable[[Looks, int, int], str]) -> None:
        self._context = context
        self._kind = kind
        self._describe = describe
        self._looks_needed = 1 if context.is_recorded else _LIVE_LOOKS
        self._first_step = 0
        self._latest_warm_up_onset = 0
        self._has_seen_a_look = False
        self._empty = Streaks()
        self._unexcused = Streaks()
        self._warming_up: list[Finding] = []

    def follow(self, looks: Looks, is_empty: Mask) -> Iterator[Finding]:
        """`is_empty` is (K,N)."""
        if not self._has_seen_a_look:
            self._has_seen_a_look = True
            first_look = int(looks.steps[0])
            unseen_steps = 0 if self._context.is_recorded else SAMPLE_EVERY - 1
            self._first_step = first_look - unseen_steps
            # The picture of `reset()` may be left over from before the renderer was started.
            self._latest_warm_up_onset = first_look + (not looks.is_step[0])
        if any(not is_empty[0, finding.envs].all() for finding in self._warming_up):
            self._note_warm_up()
        self._warming_up = []
        if not is_empty.any():
            self._empty.end()
            self._unexcused.end()
            return
        lengths, onsets = self._empty.extend(is_empty, looks.steps)
        unexcused = is_empty & ~looks.has_left
        _, unexcused_onsets = self._unexcused.extend(unexcused, looks.steps)
        is_early = looks.steps - self._first_step < self._context.warm_up_steps
        warms_up = is_empty & (onsets <= self._latest_warm_up_onset) & is_early[:, None]
        if (warms_up[:-1] & ~is_empty[1:]).any():
            self._note_warm_up()
        if envs := np.flatnonzero(warms_up[-1]).tolist():
            self._warming_up = [self._finding(looks, Span(envs, int(onsets[-1, envs].min()), len(is_empty) - 1))]
        for span in spans(unexcused & ~warms_up & (lengths >= self._looks_needed), unexcused_onsets):
            yield self._finding(looks, span)

    def finish(self) -> list[Finding]:
        """A recording in which the picture never came has not shown a warm-up."""
        return self._warming_up if self._context.is_recorded else []

    def _note_warm_up(self) -> None:
        self._context.note(f"The first images are {self._kind}, which is taken as the renderer warming up.")

    def _finding(self, looks: Looks, span: Span) -> Finding:
        message = self._describe(looks, span.last, span.envs[0])
        return Finding(self._kind, looks.spec, span.envs, span.onset, message, last_step=looks.steps[span.last])
