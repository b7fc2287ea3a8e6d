"""Which envs are lit unlike the rest: `outlier` reports them, and `shift` leaves them to it."""

from collections import defaultdict

import numpy as np

from isaaclab_capture.checks.base import RunContext
from isaaclab_capture.checks.pictures.views import StreamViews
from isaaclab_capture.checks.thresholds import THRESHOLDS
from isaaclab_capture.data.arrays import Mask
from isaaclab_capture.data.fields import FieldSpec


def _median(values: np.ndarray) -> np.ndarray:
    return np.asarray(np.partition(values, len(values) // 2, axis=0)[len(values) // 2])


class LightOutliers:
    """Compares each env's brightness with the median env's. Get it from `RunContext.shared`."""

    def __init__(self, context: RunContext) -> None:
        self._spreads: dict[FieldSpec, float] = defaultdict(float)
        """By stream: how far an env's light usually is from the median, as the logarithm of a ratio."""
        self._odd: dict[tuple[FieldSpec, int], Mask] = {}
        self._rows: dict[FieldSpec, int] = {}

    def odd(self, views: StreamViews, position: int) -> Mask:
        """(N,) at a spaced sample: in nearly all cells, it is far brighter or darker than envs usually differ."""
        if self._rows.get(views.spec) != views.rows[-1]:
            self._rows[views.spec] = int(views.rows[-1])
            self._odd = {key: odd for key, odd in self._odd.items() if key[0] != views.spec}
            self._odd |= {(views.spec, each): self._judge(views, each) for each in views.spaced}
        return self._odd[views.spec, position]

    def _judge(self, views: StreamViews, position: int) -> Mask:
        is_odd, shown = np.zeros(views.empty.shape[1], bool), np.flatnonzero(~views.empty[position])
        if len(shown) < THRESHOLDS.fewest_envs:
            return is_odd
        levels = np.log(views.statistics.brightness[views.samples][position, shown] + np.float32(1e-30))
        distances = levels - _median(levels)
        spread, usual = float(_median(np.abs(distances))), self._spreads[views.spec]
        self._spreads[views.spec] = usual + (spread - usual) * THRESHOLDS.smoothing if usual else spread
        bar = max(np.log(THRESHOLDS.odd_light), THRESHOLDS.odd_spreads * max(usual, spread))
        if (is_far := np.abs(distances) > bar).any():
            cells = np.abs(views.statistics.sketches[position, shown]).mean(axis=3).reshape(len(shown), -1)
            typical, odd = _median(cells), cells[is_far]
            is_lit = typical > THRESHOLDS.dim * typical.mean()  # the others have no light to lose
            agrees = np.sign(distances[is_far, None]) * (odd - typical) > THRESHOLDS.moved * np.minimum(odd, typical)
            is_odd[shown[is_far]] = agrees[:, is_lit].sum(axis=1) >= max(THRESHOLDS.whole * is_lit.sum(), 1)
        return is_odd
