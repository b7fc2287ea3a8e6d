"""`saturated` and `growing_actions`: most actions lie on or outside their bounds, or their size keeps growing."""

from array import array
from collections.abc import Iterator

import numpy as np

from isaaclab_capture.checks.base import RunContext
from isaaclab_capture.checks.notices.base import NoticeCheck
from isaaclab_capture.checks.thresholds import THRESHOLDS
from isaaclab_capture.checks.window import Window
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.data.finding import Finding

_MOST = 0.5


class SaturatedCheck(NoticeCheck):
    kinds = ("growing_actions",)

    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        self._spec: FieldSpec | None = None
        self._values = 0
        self._saturated = 0
        self._sizes = array("f")
        """The typical magnitude of an action in each window."""

    def follow(self, window: Window) -> None:
        for field in window.numbers(Role.ACTION):
            if not field.spec.is_float or field.spec.key:
                continue
            sample, self._spec = field.sample, field.spec
            self._sizes.append(float(np.abs(sample[-1], dtype=np.float32).mean()))
            if self.context.action_bounds is not None and sample.shape[2] == len(self.context.action_bounds[0]):
                low, high = self.context.action_bounds
                self._values += sample.size
                self._saturated += int(np.count_nonzero((sample <= low) | (sample >= high)))

    def notices(self) -> Iterator[Finding]:
        yield from self._growth()
        if self._spec is None or self.context.action_bounds is None or self._saturated <= _MOST * self._values:
            return
        low, high = self.context.action_bounds
        share = self._saturated / self._values
        message = f"lies on or outside its bounds ({low.min():g} to {high.max():g}) in {share:.0%} of its values"
        yield self.notice(
            "saturated", self._spec, message, "Look at the action's scale, and the policy's first spread."
        )

    def _growth(self) -> Iterator[Finding]:
        count = min(len(self._sizes) // 8, THRESHOLDS.scale_spans)
        if self._spec is None or count < THRESHOLDS.moved_spans:
            return
        ends = count, 3 * len(self._sizes) // 4, len(self._sizes)
        first, earlier, now = (sorted(self._sizes[end - count : end])[count // 2] for end in ends)
        if now > max(THRESHOLDS.grown * first, THRESHOLDS.still_growing * earlier, THRESHOLDS.least_scale):
            message = f"has grown from a typical size of {first:.3g} to {now:.3g}, and goes on growing"
            advice = "Nothing may charge for an action beyond its clip. Look at the entropy bonus and the penalties."
            yield self.notice("growing_actions", self._spec, message, advice)
