"""`nonfinite`: a NaN or an infinity or, in a picture that may show sky, no finite pixel at all."""

import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from isaaclab_capture.checks.base import Check, RunContext
from isaaclab_capture.checks.detectors import first_nonfinite
from isaaclab_capture.checks.pictures.empty import EmptyViews
from isaaclab_capture.checks.pictures.views import Pictures
from isaaclab_capture.checks.streaks import Streaks, spans
from isaaclab_capture.checks.window import Field, Window
from isaaclab_capture.data.arrays import to_host
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.data.finding import Finding

_NO_FINITE_PIXEL = "has no finite pixel"


def _may_be_empty_for_a_while(spec: FieldSpec) -> bool:
    """A camera may warm up, or lose sight of the robot. What the policy is given has no such excuse."""
    return spec.may_show_sky and spec.role is not Role.OBSERVATION


class NonfiniteCheck(Check):
    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        self._pictures = context.shared(Pictures)
        self._streams: dict[FieldSpec, EmptyViews] = defaultdict(
            lambda: EmptyViews(context, "nonfinite", lambda *_: _NO_FINITE_PIXEL)
        )

    def check(self, window: Window) -> Iterator[Finding]:
        for field in window.fields:
            spec = field.spec
            if not spec.is_float or spec.role is Role.POSE or _may_be_empty_for_a_while(spec):
                continue
            if not math.isfinite(field.magnitude):
                yield from self._bad_values(window, field)
        for views in self._pictures.of(window):
            if views.spec.is_float and _may_be_empty_for_a_while(views.spec):
                if self.context.is_recorded and (views.statistics.finite_share[~views.nonfinite] < 1).any():
                    self.context.note(
                        f"Non-finite pixels in {views.spec.name} are taken as sky, since others are finite."
                    )
                yield from self._streams[views.spec].follow(views, views.nonfinite)

    def finish(self) -> Iterator[Finding]:
        for stream in self._streams.values():
            yield from stream.finish()

    def _bad_values(self, window: Window, field: Field) -> Iterator[Finding]:
        rows, peaks = field.peaks
        is_bad = np.zeros(window.episode_starts.shape, bool)
        is_bad[rows] = ~np.isfinite(peaks)
        _, first_rows = Streaks().extend(is_bad, np.arange(len(window)))
        for envs, first_row, last_row in spans(is_bad, first_rows):
            element, message = _describe(field, first_row, envs[0])
            yield Finding(
                "nonfinite",
                field.spec,
                envs,
                window.steps[first_row],
                message,
                last_step=window.steps[last_row],
                element=element,
                detail="" if window.is_step[first_row] else "It came from reset().",
            )


def _describe(field: Field, row: int, env: int) -> tuple[tuple[int, ...], str]:
    """The first bad element and its value, as far as those are known."""
    if field.spec.may_show_sky:
        return (), _NO_FINITE_PIXEL
    batch = field.at(row)
    if batch is None:
        return (), "holds NaN or inf"
    values = to_host(batch[env : env + 1])[0]
    element = first_nonfinite(values) or ()
    return element, f"is {values[element]}"
