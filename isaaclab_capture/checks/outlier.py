"""`outlier`: one env's view stays far brighter or darker than those of the others."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from isaaclab_capture.checks.base import Check, RunContext
from isaaclab_capture.checks.pictures.light import LightOutliers
from isaaclab_capture.checks.pictures.views import Pictures, StreamViews
from isaaclab_capture.checks.streaks import Streaks, spans
from isaaclab_capture.checks.thresholds import THRESHOLDS
from isaaclab_capture.checks.window import Window
from isaaclab_capture.data.fields import FieldSpec
from isaaclab_capture.data.finding import Finding, Severity


class OutlierCheck(Check):
    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        self._pictures = context.shared(Pictures)
        self._light = context.shared(LightOutliers)
        self._streaks: dict[FieldSpec, Streaks] = defaultdict(Streaks)

    def check(self, window: Window) -> Iterator[Finding]:
        for views in self._pictures.of(window) if len(self.context.env_ids) >= THRESHOLDS.fewest_envs else ():
            for position in views.spaced if views.has_light else ():
                yield from self._judge(views, position)

    def _judge(self, views: StreamViews, position: int) -> Iterator[Finding]:
        streaks, frame = self._streaks[views.spec], views.samples.start + position
        is_odd = self._light.odd(views, position)
        if not is_odd.any():
            streaks.end()
            return
        self.context.doubt(views.spec)
        lengths, onsets = streaks.extend(is_odd[None], views.steps[frame : frame + 1])
        brightness = views.statistics.brightness[frame]
        for envs, onset, _ in spans((lengths >= THRESHOLDS.lasting_samples) & ~views.may_have_left[position], onsets):
            is_certain = self.context.is_recorded or (views.starts[frame, envs] > onset).any()  # or it is a dark place
            yield Finding(
                "outlier",
                views.spec,
                envs,
                onset,
                f"is lit unlike the rest (mean {brightness[envs[0]]:.3g} against {np.median(brightness):.3g})",
                last_step=views.steps[frame],
                severity=Severity.CERTAIN if is_certain else Severity.DOUBTFUL,
                probation=0,
            )
