"""`flicker`: again and again within its episodes, a view goes blank or changes its light, and comes back."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from isaaclab_capture.checks.base import Check, RunContext
from isaaclab_capture.checks.pictures.motion import MotionEvidence
from isaaclab_capture.checks.pictures.views import Pictures, StreamViews
from isaaclab_capture.checks.thresholds import THRESHOLDS
from isaaclab_capture.checks.window import LONGEST_SAMPLE_GAP, Window
from isaaclab_capture.data.arrays import Floats, Integers
from isaaclab_capture.data.fields import FieldSpec
from isaaclab_capture.data.finding import Finding, Severity

_NEVER = -(2**62)


class _Dropouts:
    """When one stream's views went blank or changed their light. The arrays are (N,), but for `_steps`."""

    def __init__(self, num_envs: int, motion: MotionEvidence) -> None:
        self._motion = motion
        self._last: tuple[Floats, Floats] | None = None
        self._out_since = np.full(num_envs, _NEVER)
        self._went_darker, self._went_blank = np.zeros((2, num_envs), bool)
        self._blanks_in_a_row = np.zeros(num_envs, np.int64)
        self._steps = np.full((2 * THRESHOLDS.dropouts, num_envs), _NEVER)
        """The steps of each env's last dropouts, from the oldest."""

    def follow(self, views: StreamViews) -> Iterator[Finding]:
        statistics, faint = views.statistics, THRESHOLDS.faint * views.white
        now = statistics.brightness, statistics.contrast
        brightness, contrast = (
            np.concatenate([last, each[:-1]])
            for last, each in zip(self._last or [each[:1] for each in now], now, strict=True)
        )
        self._last = statistics.brightness[-1:], statistics.contrast[-1:]
        is_darker = statistics.brightness < brightness
        is_jump = np.abs(statistics.brightness - brightness) > THRESHOLDS.moved * np.maximum(
            statistics.brightness, brightness
        )
        # Not just a thing that vanishes from a plain background, as it may between the pixels of a thumbnail.
        is_black = (statistics.brightness <= faint) & ((brightness > faint) | (not views.is_thinned))
        is_large = statistics.change > THRESHOLDS.dim * views.white
        is_flat, was_flat = statistics.contrast <= faint, contrast <= faint
        goes_blank = is_flat & ~was_flat & ((is_black & is_jump) | (is_large & views.has_light))
        for frame in np.flatnonzero(goes_blank.any(axis=1)).tolist():  # a sketch may miss a thin line
            envs = np.flatnonzero(goes_blank[frame])
            goes_blank[frame, envs] = views.spread_of(frame, envs) <= THRESHOLDS.dim * views.white
        is_relit = is_jump & (statistics.change_beyond_light < (1 - THRESHOLDS.nearly_all) * statistics.change)
        is_relit &= (statistics.change > faint) & views.has_light
        if not (goes_blank | is_relit).any() and (self._out_since == _NEVER).all():
            return
        for frame, step in enumerate(views.steps.tolist()):
            self._out_since[~views.goes_on[frame] | (step - LONGEST_SAMPLE_GAP > self._out_since)] = _NEVER
            is_out = self._out_since > _NEVER
            relit_back = is_relit[frame] & (is_darker[frame] != self._went_darker)
            if (returns := is_out & np.where(self._went_blank, ~is_flat[frame], relit_back)).any():
                yield from self._come_back(views, np.flatnonzero(returns))
            leaves = (goes_blank[frame] | is_relit[frame]) & ~is_out & views.goes_on[frame] & ~was_flat[frame]
            self._out_since[leaves] = step
            self._went_darker[leaves], self._went_blank[leaves] = is_darker[frame, leaves], goes_blank[frame, leaves]

    def _come_back(self, views: StreamViews, envs: Integers) -> Iterator[Finding]:
        self._steps[:, envs] = np.vstack([self._steps[1:, envs], self._out_since[envs]])
        self._out_since[envs] = _NEVER
        self._blanks_in_a_row[envs] = np.where(self._went_blank[envs], self._blanks_in_a_row[envs] + 1, 0)
        of_light = Severity.DOUBTFUL if self._motion.has_state else Severity.NOTICE  # games flash on purpose
        for is_blank, what in ((True, "goes blank"), (False, "jumps in brightness")):
            steps = self._steps[THRESHOLDS.dropouts * is_blank :, envs]
            is_often = steps[-1] - steps[0] < THRESHOLDS.flicker_steps
            if (chosen := is_often & ((self._blanks_in_a_row[envs] >= THRESHOLDS.dropouts) == is_blank)).any():
                told = steps[:, chosen][:, 0].tolist()
                yield Finding(
                    "flicker",
                    views.spec,
                    envs[chosen].tolist(),
                    told[0],
                    f"{what} and comes back, as at steps {', '.join(map(str, told))}",
                    last_step=told[-1],
                    severity=Severity.CERTAIN if is_blank else of_light,
                    probation=0,
                )


class FlickerCheck(Check):
    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        self._pictures = context.shared(Pictures)
        self._streams: dict[FieldSpec, _Dropouts] = defaultdict(
            lambda: _Dropouts(len(context.env_ids), self._pictures.motion)
        )

    def check(self, window: Window) -> Iterator[Finding]:
        for views in self._pictures.of_scene(window):
            yield from self._streams[views.spec].follow(views)
