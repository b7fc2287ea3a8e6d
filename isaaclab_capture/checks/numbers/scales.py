"""What each element of a field has shown, and from that how large a value must be to stand out."""

import numpy as np

from isaaclab_capture.checks.window import Field
from isaaclab_capture.data.arrays import Floats
from isaaclab_capture.data.fields import Role

FIRST_ROWS = 16
"""Until then the scales are mostly unknown."""

_LAG_ROWS = 64  # before a magnitude counts as usual, so that a blow-up can't drag the scale along
_FEWEST_VALUES = 256  # of an element, for it to be judged on its own scale
_SAMPLED_ENVS = 32  # that tell an element's typical magnitude

# Multiples of an element's own peak.
_WATCHED_ACTION = 4  # a policy's outputs have light tails
_WATCHED = 16  # early enough to see a divergence build, and beyond what learning adds in a lag
_SUSPICIOUS = 50  # beyond a first fall or impact in the healthy runs of `benchmarks.zoo`
_PER_TAIL = 3  # times its peak over its typical magnitude: an element with a heavy tail may well go as far again
_MOST_SUSPICIOUS = 1000  # or a heavy tail would hide any blow-up
_MOST_FOR_REWARD = 100  # its heavy tail is usually a sparse bonus, which says nothing about blow-ups
# An element that is 0, or below this share of its field's peak, is at rest and has no scale of its own.
_AT_REST = 1e-5
_OF_MIDDLE_ELEMENT = 0.5  # less is what a thing at rest gives when it is pushed
# A reward term with a heavier tail is a bonus or a penalty, which may have any size. It is judged within the sum.
_SPARSE_TERM = 100

# Multiples of the whole field's peak or, where nothing tells the units, of 1.
_SUSPICIOUS_AT_REST = 100
_CERTAIN = 5_000  # more than a bonus or an impact is
_CERTAIN_AT_FIRST = 100_000
_LARGEST_DESIGNED_REWARD = 20_000  # in its own units


class Scales:
    """One field of D elements. The arrays are (D,), and are replaced rather than changed."""

    def __init__(self, role: Role, width: int, num_envs: int) -> None:
        self.rows = 0
        self.peak = np.zeros(width)
        """The largest magnitudes, but for those of the last 64 to 128 rows."""
        self.newest_peak = np.zeros(width)
        self._lagging_peak = np.zeros(width)
        self._role = role
        self._num_envs = num_envs
        self._total = np.zeros(width)
        self._samples = 0
        self._wants_sample = True
        self._set_bars()

    def _set_bars(self) -> None:
        field_peak = float(self.peak.max())
        self.unit = max(field_peak, 1.0)
        typical = self._total / max(self._samples, 1)
        is_known = self.rows >= FIRST_ROWS and self.rows * self._num_envs >= _FEWEST_VALUES
        self.has_own_scale = (self.peak > _AT_REST * field_peak) & (typical > 0) & is_known
        self.tail = np.divide(self.peak, typical, out=np.full(len(typical), np.inf), where=typical > 0)
        """How many times its typical magnitude each peak is."""

        self.far_beyond_all = _SUSPICIOUS_AT_REST * self.unit
        self.suspicious = np.full(len(typical), self.far_beyond_all)
        self.watched = self.suspicious.copy()
        """Up to here a value needs no closer look."""
        own = self.has_own_scale
        if own.any():
            peak, tail = self.peak[own], self.tail[own]
            least = _OF_MIDDLE_ELEMENT * np.median(peak)
            watched = _WATCHED_ACTION if self._role is Role.ACTION else _WATCHED
            most = _MOST_FOR_REWARD if self._role is Role.REWARD else _MOST_SUSPICIOUS
            self.suspicious[own] = np.maximum(peak * np.clip(_PER_TAIL * tail, _SUSPICIOUS, most), least)
            self.watched[own] = np.maximum(peak * watched, least)

        self.certain = (_CERTAIN if self.rows >= FIRST_ROWS else _CERTAIN_AT_FIRST) * self.unit
        if self._role in (Role.REWARD, Role.REWARD_TERMS):
            self.certain = max(self.certain, _LARGEST_DESIGNED_REWARD)
        if self._role is Role.REWARD_TERMS:
            is_sparse = ~own | (self.tail > _SPARSE_TERM)
            self.suspicious[is_sparse] = self.watched[is_sparse] = self.certain
        self.watched = np.minimum(self.watched, self.certain)

    def start(self, first: Floats) -> None:
        """With no past, the other envs are the measure. `first` is the (N,D) magnitudes of some in the first row."""
        self.raise_to(np.sort(first, axis=0)[(len(first) - 1) // 2])

    def sample(self, field: Field) -> None:
        """Learn the typical magnitudes from a window, if it is time to."""
        if not self._wants_sample:
            return
        self._wants_sample = self.rows < _LAG_ROWS
        sample = np.abs(field.sample[:_LAG_ROWS, :_SAMPLED_ENVS].astype(np.float64)).reshape(-1, len(self.peak))
        usual = sample[(sample <= self.watched).all(axis=1)]
        self._total += usual.sum(axis=0)
        self._samples += len(usual)

    def accept(self, magnitudes: Floats, rows: int) -> None:
        """Take in some rows, whose largest usual values are `magnitudes`."""
        self.newest_peak = np.maximum(self.newest_peak, magnitudes)
        lags_passed = (self.rows + rows) // _LAG_ROWS - self.rows // _LAG_ROWS
        is_early = self.rows < FIRST_ROWS or self.rows * self._num_envs < _FEWEST_VALUES
        self.rows += rows
        if is_early or lags_passed > 1:
            self._lagging_peak = self.newest_peak
        if is_early or lags_passed:
            self.peak = np.maximum(self.peak, self._lagging_peak)
            self._lagging_peak = self.newest_peak
            self._wants_sample = True
            self._set_bars()

    def raise_to(self, magnitudes: Floats) -> None:
        """Count `magnitudes` as usual at once."""
        self.peak = np.maximum(self.peak, magnitudes)
        self.newest_peak = np.maximum(self.newest_peak, magnitudes)
        self._set_bars()
