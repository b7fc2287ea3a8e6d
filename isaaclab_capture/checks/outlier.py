"""`outlier`: one env's view is far brighter or darker than those of the others."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from isaaclab_capture.checks.base import Check, RunContext
from isaaclab_capture.checks.detectors import robust_outliers
from isaaclab_capture.checks.looks import Looks, PictureHistory
from isaaclab_capture.checks.streaks import Streaks, spans
from isaaclab_capture.checks.window import Window
from isaaclab_capture.data.arrays import Floats, HostArray, Mask
from isaaclab_capture.data.fields import FieldSpec, Modality
from isaaclab_capture.data.finding import Finding

_LOOKS = 4  # in a row; something that passes close to the camera is gone by then
_FEWEST_ENVS = 4  # so that three can outvote one
_RATIO = 1.6  # to the median; more than what is in view usually accounts for
# So few envs tell little of their spread. It then takes a larger ratio, and the rest must agree closely.
_FEW_ENVS = 8
_RATIO_AMONG_FEW = 2.0
_AGREEMENT_AMONG_FEW = 0.1


def _brightness(probes: HostArray) -> Floats | None:
    """(N,h,w,C) to (N,). None for values that go below zero, whose ratios mean nothing."""
    colours = probes[..., :3].reshape(len(probes), -1)
    if colours.dtype.kind == "f":
        colours = np.where(np.isfinite(colours), colours, 0)
    return np.asarray(colours.mean(axis=1, dtype=np.float64)) if colours.min() >= 0 else None


def _beyond_ratio(values: Floats, median: float, ratio: float) -> Mask:
    return (values > ratio * median) | (ratio * values < median)


def _odd_ones(values: Floats, median: float) -> Mask:
    is_far = _beyond_ratio(values, median, _RATIO)
    if is_far.any() and len(values) < _FEW_ENVS:
        others_agree = np.ptp(values[~is_far]) <= _AGREEMENT_AMONG_FEW * median
        is_far &= _beyond_ratio(values, median, _RATIO_AMONG_FEW) & others_agree
    if not is_far.any():
        return is_far
    # The median is added so that four envs make the five values that the detector needs.
    return is_far & robust_outliers(np.append(values, median))[:-1]


class OutlierCheck(Check):
    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        self._history = context.shared(PictureHistory)
        self._streaks: dict[FieldSpec, Streaks] = defaultdict(Streaks)

    def check(self, window: Window) -> Iterator[Finding]:
        if len(self.context.env_ids) < _FEWEST_ENVS:
            return
        for looks in self._history.looks(window):
            for position in looks.spaced if looks.spec.modality is Modality.COLOUR else ():
                yield from self._judge(looks, position)

    def _judge(self, looks: Looks, position: int) -> Iterator[Finding]:
        streaks = self._streaks[looks.spec]
        brightness = _brightness(looks.probe[position])
        is_lit = ~looks.empty[position]
        if brightness is None or is_lit.sum() < _FEWEST_ENVS:
            streaks.end()
            return
        lit = brightness[is_lit]
        median = float(np.sort(lit)[len(lit) // 2])
        is_odd = np.zeros((1, len(brightness)), bool)
        is_odd[0, is_lit] = _odd_ones(lit, median)
        if not is_odd.any():
            streaks.end()
            return
        step = looks.steps[position]
        lengths, onsets = streaks.extend(is_odd, np.array([step]))
        for envs, onset, _ in spans((lengths >= _LOOKS) & ~looks.has_left[position], onsets):
            message = f"is lit unlike the rest (mean {brightness[envs[0]]:.3g} against {median:.3g})"
            yield Finding("outlier", looks.spec, envs, onset, message, last_step=step)
