"""`outlier`: one env's view is far brighter or darker than those of the others."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from isaaclab_capture.checks.base import Check, RunContext
from isaaclab_capture.checks.detectors import FEWEST_ENVS
from isaaclab_capture.checks.pictures.history import PictureHistory
from isaaclab_capture.checks.pictures.lighting import brightness_of, lit_unlike_the_rest, median_of
from isaaclab_capture.checks.pictures.looks import Looks
from isaaclab_capture.checks.streaks import Streaks, spans
from isaaclab_capture.checks.window import Window
from isaaclab_capture.data.arrays import HostArray
from isaaclab_capture.data.fields import FieldSpec, Modality
from isaaclab_capture.data.finding import Finding

_LOOKS = 4  # in a row; something that passes close to the camera is gone by then


class OutlierCheck(Check):
    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        self._history = context.shared(PictureHistory)
        self._streaks: dict[FieldSpec, Streaks] = defaultdict(Streaks)

    def check(self, window: Window) -> Iterator[Finding]:
        if len(self.context.env_ids) < FEWEST_ENVS:
            return
        for looks in self._history.looks(window):
            if looks.spec.modality is Modality.COLOUR and looks.spaced and not looks.exposure.holds_symbols:
                for position, patches in zip(looks.spaced, looks.patches, strict=True):
                    yield from self._judge(looks, position, patches)

    def _judge(self, looks: Looks, position: int, patches: HostArray) -> Iterator[Finding]:
        streaks = self._streaks[looks.spec]
        is_odd = lit_unlike_the_rest(patches, ~looks.empty[position])
        if not is_odd.any():
            streaks.end()
            return
        self.context.doubt(looks.spec)
        step = looks.steps[position]
        lengths, onsets = streaks.extend(is_odd[None], np.array([step]))
        brightness = brightness_of(np.abs(patches))
        usual = median_of(brightness[~looks.empty[position]])
        for envs, onset, _ in spans((lengths >= _LOOKS) & ~looks.has_left[position], onsets):
            message = f"is lit unlike the rest (mean {brightness[envs[0]]:.3g} against {usual:.3g})"
            yield Finding("outlier", looks.spec, envs, onset, message, last_step=step)
