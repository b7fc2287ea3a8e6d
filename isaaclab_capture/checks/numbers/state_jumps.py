"""A simulator's state that explodes. If that ends the episode, no observation need ever show it."""

from collections.abc import Iterator

import numpy as np

from isaaclab_capture.checks.window import Field, Window
from isaaclab_capture.data.arrays import Floats, index_of, to_host
from isaaclab_capture.data.finding import Finding, Severity

# Times an element's peak or, as a state is in metres and seconds, times 1. A thing that is parked out of the way, or
# that falls for ever, stays below.
_EXPLODED = 2000


class StateJumps:
    """Its findings never stop training, since the learner may not be shown any of it."""

    def __init__(self) -> None:
        self._peak: Floats | None = None

    def follow(self, window: Window, field: Field) -> Iterator[Finding]:
        rows, measured = field.measured
        if self._peak is None or self._peak.shape != field.magnitudes.shape:
            self._peak = np.nan_to_num(np.abs(to_host(measured[0])).max(axis=0), posinf=0).astype(np.float64)
            self._peak[field.spec.counters] = np.inf
        bars = _EXPLODED * np.maximum(self._peak, 1)
        is_usual = field.magnitudes <= bars
        self._peak = np.where(is_usual, np.maximum(self._peak, field.magnitudes), self._peak)
        if is_usual.all():
            return
        for row, batch in zip(rows, measured, strict=True):
            values = to_host(batch)
            ratios = np.where(np.isfinite(values), np.abs(values) / bars, 0)
            envs = np.flatnonzero(ratios.max(axis=1) > 1)
            if len(envs):
                element = int(ratios[envs[0]].argmax())
                yield Finding(
                    "spike",
                    field.spec,
                    list(envs),
                    window.steps[row],
                    f"is {values[envs[0], element]:.6g}",
                    element=index_of(element, field.spec.shape),
                    detail=f"It is usually within ±{self._peak[element]:.3g}.",
                    severity=Severity.DOUBTFUL,
                    probation=0,
                )
