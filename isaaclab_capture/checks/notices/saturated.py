"""`saturated` and `growing_actions`: most actions or efforts lie at their limits, or the actions keep growing."""

from array import array
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from isaaclab_capture.checks.base import RunContext
from isaaclab_capture.checks.notices.base import MOST_NAMED, NoticeCheck
from isaaclab_capture.checks.thresholds import THRESHOLDS
from isaaclab_capture.checks.window import Window
from isaaclab_capture.data.arrays import Floats
from isaaclab_capture.data.describe import describe_vector
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.data.finding import Finding

_MOTORS = describe_vector("motors", Role.OTHER, (), "float32")


class SaturatedCheck(NoticeCheck):
    kinds = ("growing_actions",)

    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        self._spec: FieldSpec | None = None
        self._values = 0
        self._saturated = 0
        self._sizes = array("f")
        """The typical magnitude of an action in each window."""
        self._driven: Counter[str] = Counter()
        self._at_limit: Counter[str] = Counter()

    @cached_property
    def _bounds(self) -> tuple[Floats, Floats] | None:
        """The action's bounds, read at the first action: a trainer sets `clip_actions` after the env is wrapped."""
        return self.context.action_bounds()

    def follow(self, window: Window) -> None:
        for names, driven, at_limit in window.motors:
            self._driven.update(dict(zip(names, driven.tolist(), strict=True)))
            self._at_limit.update(dict(zip(names, at_limit.tolist(), strict=True)))
        for field in window.numbers(Role.ACTION):
            if not field.spec.is_float or field.spec.key:
                continue
            sample, self._spec = field.sample, field.spec
            self._sizes.append(float(np.abs(sample[-1], dtype=np.float32).mean()))
            if self._bounds is not None and len(self._bounds[0]) in (1, sample.shape[2]):
                low, high = self._bounds
                self._values += sample.size
                self._saturated += int(np.count_nonzero((sample <= low) | (sample >= high)))

    def notices(self) -> Iterator[Finding]:
        yield from self._growth()
        yield from self._of_motors()
        if self._spec is None or self._bounds is None or self._saturated <= THRESHOLDS.half * self._values:
            return
        low, high = self._bounds
        share = self._saturated / self._values
        message = f"lies on or outside its bounds ({low.min():g} to {high.max():g}) in {share:.0%} of its values"
        yield self.notice(
            "saturated", self._spec, message, "Look at the action's scale, and the policy's first spread."
        )

    def _of_motors(self) -> Iterator[Finding]:
        """An effort of 0 doesn't count, so that passive joints hide nothing."""
        driven, at_limit = self._driven.total(), self._at_limit.total()
        if driven >= THRESHOLDS.enough and at_limit > THRESHOLDS.half * driven:
            worst = ", ".join(f"`{name}`" for name, count in self._at_limit.most_common(MOST_NAMED) if count)
            message = f"are at their limits in {at_limit / driven:.0%} of their efforts, most often {worst}"
            advice = "Look at the action's scale, the motors' stiffness, and the limits themselves."
            yield self.notice("saturated", _MOTORS, message, advice)

    def _growth(self) -> Iterator[Finding]:
        count = min(len(self._sizes) // 8, THRESHOLDS.scale_spans)
        if self._spec is None or count < THRESHOLDS.moved_spans:
            return
        ends = count, 3 * len(self._sizes) // 4, len(self._sizes)
        first, earlier, now = (sorted(self._sizes[end - count : end])[count // 2] for end in ends)
        if np.inf > now > max(THRESHOLDS.grown * first, THRESHOLDS.still_growing * earlier, THRESHOLDS.least_scale):
            message = f"has grown from a typical size of {first:.3g} to {now:.3g}, and goes on growing"
            advice = "Nothing may charge for an action beyond its clip. Look at the entropy bonus and the penalties."
            yield self.notice("growing_actions", self._spec, message, advice)
