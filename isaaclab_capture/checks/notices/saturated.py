"""`saturated`: most actions lie outside their bounds, or on them."""

from collections.abc import Iterator

import numpy as np

from isaaclab_capture.checks.base import RunContext
from isaaclab_capture.checks.notices.base import NoticeCheck
from isaaclab_capture.checks.window import Window
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.data.finding import Finding

_MOST = 0.5


class SaturatedCheck(NoticeCheck):
    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        self._spec: FieldSpec | None = None
        self._values = 0
        self._saturated = 0

    def follow(self, window: Window) -> None:
        if self.context.action_bounds is None:
            return
        low, high = self.context.action_bounds
        for field in window.numbers(Role.ACTION):
            if field.spec.is_float and not field.spec.key and field.measured[1].shape[2] == len(low):
                sample = field.sample
                self._spec = field.spec
                self._values += sample.size
                self._saturated += int(np.count_nonzero((sample <= low) | (sample >= high)))

    def notices(self) -> Iterator[Finding]:
        if self._spec is None or self.context.action_bounds is None or self._saturated <= _MOST * self._values:
            return
        low, high = self.context.action_bounds
        share = self._saturated / self._values
        message = f"lies on or outside its bounds ({low.min():g} to {high.max():g}) in {share:.0%} of its values"
        yield self.notice(
            "saturated", self._spec, message, "Look at the action's scale, and the policy's first spread."
        )
