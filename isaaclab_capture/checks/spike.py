"""`spike`: a finite value that is far beyond all that its field has shown."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from isaaclab_capture.checks.base import Check, RunContext
from isaaclab_capture.checks.detectors import beyond_threshold
from isaaclab_capture.checks.window import Field, Window
from isaaclab_capture.data.arrays import Floats, Mask, to_host
from isaaclab_capture.data.fields import Role
from isaaclab_capture.data.finding import PROBATION_STEPS, Finding, Severity

# Multiples of the largest magnitude so far, or of 1 if that is larger.
_SUSPICIOUS = 100  # as a sparse bonus or a penalty may be
_CERTAIN = 5_000  # more than those are
_CERTAIN_AT_FIRST = 100_000  # while the scale is still mostly unknown
_FIRST_ROWS = 16
_LAG_ROWS = 64  # before a magnitude counts as usual, so that a steady blow-up can't drag the scale along
_ALIKE = 3  # two magnitudes within this ratio may be the same event
_ROWS_AT_A_TIME = 8  # of a window that is not calm, so many are tried together

_JUDGED_ROLES = (Role.ACTION, Role.OBSERVATION, Role.STATE, Role.REWARD)


@dataclass
class _Suspect:
    """A doubtful finding on probation."""

    finding: Finding
    magnitude: float
    largest_since: float
    calm_since: bool = False

    def is_near(self, magnitude: float) -> bool:
        return magnitude >= self.magnitude / _ALIKE

    def recurs_in(self, peaks: Floats) -> bool:
        """A like value elsewhere, or after a calm, is a bonus or a penalty. A blow-up passes by without either."""
        is_alike = (peaks >= self.magnitude / _ALIKE) & (peaks <= self.magnitude * _ALIKE)
        if not self.calm_since:
            is_alike[self.finding.envs] = False
        return bool(is_alike.any())


class _Scale:
    """The largest magnitude that a field has shown."""

    def __init__(self) -> None:
        self.peak = 0.0
        self.rows = 0
        self.suspect: _Suspect | None = None
        self._newest_peak = 0.0
        self._lagging_peak = 0.0

    @property
    def suspicious_above(self) -> float:
        return _SUSPICIOUS * max(self.peak, 1.0)

    @property
    def certain_above(self) -> float:
        multiple = _CERTAIN_AT_FIRST if self.rows < _FIRST_ROWS else _CERTAIN
        return multiple * max(self.peak, 1.0)

    def accept_if_calm(self, magnitude: float, rows: int) -> bool:
        """Take in some rows whose largest value is `magnitude`, unless they need a closer look, as NaN does."""
        if not self.rows or not magnitude <= self.suspicious_above:
            return False
        if self.suspect is not None:
            if self.suspect.is_near(magnitude):
                return False
            self.suspect.calm_since = True
        self.accept(magnitude, rows)
        return True

    def accept(self, magnitude: float, rows: int) -> None:
        self._newest_peak = max(self._newest_peak, magnitude)
        lags_passed = (self.rows + rows) // _LAG_ROWS - self.rows // _LAG_ROWS
        if self.rows < _FIRST_ROWS or lags_passed > 1:
            self.peak = max(self.peak, self._newest_peak)
        elif lags_passed:
            self.peak = max(self.peak, self._lagging_peak)
            self._lagging_peak = self._newest_peak
        self.rows += rows

    def try_suspect(self, peaks: Floats, step: int) -> None:
        """Withdraw the suspect if a row's (N,) `peaks` show it again, and let it go once its probation is over."""
        suspect = self.suspect
        if suspect is None:
            return
        largest = float(peaks.max())
        suspect.largest_since = max(suspect.largest_since, largest)
        if step - suspect.finding.step > PROBATION_STEPS:
            self.peak = max(self.peak, suspect.largest_since)
            self.suspect = None
        elif suspect.recurs_in(peaks):
            self.peak = max(self.peak, suspect.magnitude)
            self.withdraw_suspect()
        suspect.calm_since = not suspect.is_near(largest)

    def withdraw_suspect(self) -> None:
        if self.suspect is not None:
            self.suspect.finding.withdrawn = True
            self.suspect = None


@dataclass
class _FieldRow:
    """One row of a field, under a closer look."""

    field: Field
    row: int
    step: int
    peaks: Floats
    """(N,), and 0 for an env with a value that is not finite."""

    def finding(self, offending: Mask, detail: str, severity: Severity = Severity.CERTAIN) -> Finding:
        envs = sorted(np.flatnonzero(offending).tolist(), key=lambda env: -self.peaks[env])
        element: tuple[int, ...] = ()
        message = f"reaches a magnitude of {self.peaks[envs[0]]:.6g}"
        if (batch := self.field.at(self.row)) is not None:
            values = to_host(batch[envs[0] : envs[0] + 1])[0].astype(np.float64)
            element = tuple(map(int, np.unravel_index(np.abs(values).argmax(), values.shape)))
            message = f"is {values[element]:.6g}"
        spec = self.field.spec
        return Finding("spike", spec, envs, self.step, message, element=element, detail=detail, severity=severity)


class SpikeCheck(Check):
    """Two passes over a window settle that it is calm; only one that isn't is read back and searched."""

    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        self._scales: dict[str, _Scale] = defaultdict(_Scale)

    def check(self, window: Window) -> Iterator[Finding]:
        for field in window.fields:
            spec = field.spec
            if spec.role not in _JUDGED_ROLES or spec.may_show_sky or not (spec.is_float or spec.role is Role.REWARD):
                continue
            scale = self._scales[spec.name]
            count = len(field.rows if field.kept_peaks is None else field.kept_peaks)
            over_threshold = self._over_threshold(field)
            if count and (over_threshold is not None or not scale.accept_if_calm(field.magnitude, count)):
                yield from self._search(window, field, scale, over_threshold)

    def _over_threshold(self, field: Field) -> Mask | None:
        """(K,N): the finite rewards that reach the user's own threshold. None if none does."""
        threshold = self.context.reward_threshold
        if threshold is None or field.spec.role is not Role.REWARD:
            return None
        _, peaks = field.peaks
        is_over = beyond_threshold(peaks, threshold) & np.isfinite(peaks)
        return is_over if is_over.any() else None

    def _search(self, window: Window, field: Field, scale: _Scale, over_threshold: Mask | None) -> Iterator[Finding]:
        rows, raw_peaks = field.peaks
        peaks = np.where(np.isfinite(raw_peaks), raw_peaks, 0).astype(np.float64)
        starts = range(0, len(rows), _ROWS_AT_A_TIME)
        magnitudes = np.maximum.reduceat(peaks.max(axis=1), starts).tolist()
        for start, magnitude in zip(starts, magnitudes, strict=True):
            stop = min(start + _ROWS_AT_A_TIME, len(rows))
            if over_threshold is None and scale.accept_if_calm(magnitude, stop - start):
                continue
            for position in range(start, stop):
                row = _FieldRow(field, int(rows[position]), int(window.steps[rows[position]]), peaks[position])
                yield from self._judge(row, scale, None if over_threshold is None else over_threshold[position])

    def _judge(self, row: _FieldRow, scale: _Scale, over_threshold: Mask | None) -> Iterator[Finding]:
        if not scale.rows:
            scale.peak = float(np.median(row.peaks))  # with no past, the other envs are the measure
        history = f"The largest magnitude before was {scale.peak:.3g}"
        offending, detail = row.peaks > scale.certain_above, f"{history}."
        if over_threshold is not None and over_threshold.any():
            offending, detail = offending | over_threshold, f"The threshold is {self.context.reward_threshold:g}."
        if offending.any():
            yield row.finding(offending, detail)
            if scale.suspect is not None and offending[scale.suspect.finding.envs].any():
                scale.withdraw_suspect()  # it was the beginning of this one

        others = np.where(offending, 0, row.peaks)
        scale.try_suspect(others, row.step)
        largest = float(others.max())
        if scale.rows < _FIRST_ROWS or largest <= scale.suspicious_above:
            scale.accept(largest, 1)
            return
        if scale.suspect is None:
            doubtful = row.finding(
                others > scale.suspicious_above, f"{history}, and it has not recurred.", Severity.DOUBTFUL
            )
            scale.suspect = _Suspect(doubtful, largest, largest)
            yield doubtful
        scale.accept(0.0, 1)
