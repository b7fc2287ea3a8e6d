"""`static_stack`: the frames of a stack are copies of one, though the picture moves."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from isaaclab_capture.checks.base import RunContext
from isaaclab_capture.checks.notices.base import NoticeCheck
from isaaclab_capture.checks.pictures.history import PictureHistory
from isaaclab_capture.checks.pictures.looks import Looks
from isaaclab_capture.checks.pictures.pixels import differ, plain
from isaaclab_capture.checks.window import Field, Window
from isaaclab_capture.data.fields import FieldSpec
from isaaclab_capture.data.finding import Finding

_SAMPLED_ENVS = 8
_FEWEST_SIGHTINGS = 3


class StaticStackCheck(NoticeCheck):
    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        self._history = context.shared(PictureHistory)
        self._sightings: Counter[FieldSpec] = Counter()
        self._healthy: set[FieldSpec] = set()

    def follow(self, window: Window) -> None:
        for looks in self._history.looks(window):
            if looks.spec.frames > 1 and looks.spec not in self._healthy:
                field = next(field for field in window.fields if field.spec == looks.spec)
                for position in looks.spaced:
                    self._examine(looks, field, position)

    def _examine(self, looks: Looks, field: Field, position: int) -> None:
        spec = looks.spec
        has_just_moved = looks.held_since[position] == looks.numbers[position]
        is_filled = looks.steps[position] - looks.episode_starts[position] >= spec.frames  # a reset pads it with copies
        envs = np.flatnonzero(has_just_moved & is_filled & ~looks.empty[position])[:_SAMPLED_ENVS]
        if not len(envs):
            return
        stacks = plain(spec.channels_last(field.values[position][envs]))
        if differ(stacks[..., : -spec.frame_channels], stacks[..., spec.frame_channels :]).any():
            self._healthy.add(spec)
        self._sightings[spec] += 1

    def notices(self) -> Iterator[Finding]:
        for spec, count in self._sightings.items():
            if count >= _FEWEST_SIGHTINGS and spec not in self._healthy:
                message = f"is a stack of {spec.frames} frames that are all the same, though the picture moves"
                advice = "Look for a buffer that is stacked without being copied."
                yield self.notice("static_stack", spec, message, advice)
