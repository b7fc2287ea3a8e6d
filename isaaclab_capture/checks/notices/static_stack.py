"""`static_stack`: the frames of a stack are copies of one, though the picture moves."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from isaaclab_capture.checks.base import RunContext
from isaaclab_capture.checks.notices.base import NoticeCheck
from isaaclab_capture.checks.pictures.views import Pictures, StreamViews
from isaaclab_capture.checks.thresholds import THRESHOLDS
from isaaclab_capture.checks.window import Window
from isaaclab_capture.data.arrays import to_host
from isaaclab_capture.data.fields import FieldSpec
from isaaclab_capture.data.finding import Finding

_SAMPLED_ENVS = 8


class StaticStackCheck(NoticeCheck):
    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        self._pictures = context.shared(Pictures)
        self._samples_seen: Counter[FieldSpec] = Counter()
        self._healthy: set[FieldSpec] = set()

    def follow(self, window: Window) -> None:
        for views in self._pictures.of(window):
            for position in views.spaced if views.spec.frames > 1 and views.spec not in self._healthy else ():
                self._examine(views, position)

    def _examine(self, views: StreamViews, position: int) -> None:
        spec, frame = views.spec, views.samples.start + position
        has_just_moved = (views.still_since[position] == views.rows[frame]) & views.follows[frame]
        is_filled = views.steps[frame] - views.starts[frame] >= spec.frames  # a reset pads it with copies
        envs = np.flatnonzero(has_just_moved & is_filled & ~views.empty[position])[:_SAMPLED_ENVS]
        if not len(envs):
            return
        stacks = to_host(spec.channels_last(views.field.values[position][envs]))
        if not np.array_equal(
            stacks[..., : -spec.frame_channels], stacks[..., spec.frame_channels :], equal_nan=spec.is_float
        ):
            self._healthy.add(spec)
        self._samples_seen[spec] += 1

    def notices(self) -> Iterator[Finding]:
        for spec, count in self._samples_seen.items():
            if count >= THRESHOLDS.beyond_chance and spec not in self._healthy:
                message = f"is a stack of {spec.frames} frames that are all the same, though the picture moves"
                advice = "Look for a buffer that is stacked without being copied."
                yield self.notice("static_stack", spec, message, advice)
