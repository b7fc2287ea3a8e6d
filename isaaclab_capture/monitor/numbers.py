"""Checks of every action, reward and observation: `nonfinite` and `spike`."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from isaaclab_capture.checks.detectors import Mask, beyond_threshold, first_nonfinite, nonfinite_images, nonfinite_rows
from isaaclab_capture.data.arrays import Array, is_float, to_host
from isaaclab_capture.monitor.finding import Finding, name_envs
from isaaclab_capture.monitor.ring import NumberRing, Row

PEAK = "peak of "
"""Before a field's name in the ring: the field isn't kept, only each env's largest magnitude."""

# Multiples of the largest magnitude so far, or of 1 if that is larger.
_SUSPICIOUS = 100
_CERTAIN = 5_000
_CERTAIN_AT_FIRST = 100_000
_FIRST_STEPS = 16
_LAG = 64
PROBATION = 2000
"""Steps in which a suspicious value may prove itself by recurring."""


@dataclass
class _Suspect:
    finding: Finding
    magnitude: float
    largest_since: float
    calm_since: bool = False

    def recurs_in(self, peaks: NDArray[Any]) -> bool:
        """A like value elsewhere, or after a calm, is a bonus or a penalty. A blow-up passes by without either."""
        alike = set(np.flatnonzero((peaks >= self.magnitude / 3) & (peaks <= self.magnitude * 3)).tolist())
        return bool(alike if self.calm_since else alike - set(self.finding.env_ids))


class _Scale:
    """The largest magnitude that a field has shown. It lags, so that a steady blow-up can't drag it along."""

    def __init__(self) -> None:
        self.peak = 0.0
        self.steps = 0
        self.suspect: _Suspect | None = None
        self._recent = self._older = 0.0

    @property
    def suspicious_above(self) -> float:
        return _SUSPICIOUS * max(self.peak, 1.0)

    @property
    def certain_above(self) -> float:
        return (_CERTAIN_AT_FIRST if self.steps < _FIRST_STEPS else _CERTAIN) * max(self.peak, 1.0)

    def is_calm(self, magnitude: float) -> bool:
        """False for NaN too."""
        near_suspect = self.suspect is not None and magnitude >= self.suspect.magnitude / 3
        return self.steps > 0 and magnitude <= self.suspicious_above and not near_suspect

    def accept(self, magnitude: float, steps: int) -> None:
        self._recent = max(self._recent, magnitude)
        if self.steps < _FIRST_STEPS:
            self.peak = self._recent
        elif (self.steps + steps) // _LAG > self.steps // _LAG:
            self.peak, self._older = max(self.peak, self._older), self._recent
        self.steps += steps

    def learn(self, peaks: NDArray[Any], step: int, suspect: Callable[[Mask], Finding]) -> Finding | None:
        """Take in one row's (N,) magnitudes, of which none is certainly wrong. Returns a new doubtful finding."""
        largest, new = float(peaks.max()), None
        if (old := self.suspect) is not None:
            old.finding.withdrawn |= old.recurs_in(peaks)
            old.largest_since = max(old.largest_since, largest)
            old.calm_since = largest < old.magnitude / 3
            if old.finding.withdrawn or step - old.finding.step > PROBATION:
                self.peak = max(self.peak, old.magnitude if old.finding.withdrawn else old.largest_since)
                self.suspect = None
        if self.steps >= _FIRST_STEPS and largest > self.suspicious_above:
            if self.suspect is None:
                new = suspect(peaks > self.suspicious_above)
                self.suspect = _Suspect(new, largest, largest)
            largest = 0.0
        self.accept(largest, 1)
        return new


def peaks_of(values: Array) -> Array:
    """(N,...) floats to each env's largest magnitude, on the same device; NaN if it holds one."""
    if isinstance(values, torch.Tensor):
        return torch.linalg.vector_norm(values.unsqueeze(-1), math.inf, list(range(1, values.ndim + 1)))  # type: ignore[no-any-return]
    axes = tuple(range(1, values.ndim))
    return np.asarray(np.maximum(values.max(axes), -values.min(axes)))


def nan_where_empty(images: Array) -> Array:
    """(N,...) floats to (N,) on the same device: NaN for an image without any finite value, and otherwise 0."""
    if isinstance(images, torch.Tensor):
        return torch.where(images.isfinite().flatten(1).any(dim=1), 0.0, math.nan)
    return np.where(nonfinite_images(images), np.nan, 0.0)


def _quote(field: str, values: NDArray[Any], index: Sequence[Any]) -> str:
    place = f"[{', '.join(map(str, index))}]" if index else ""
    return f"{field}{place} is {values[tuple(index)]:.6g}"


def _magnitudes(values: NDArray[Any]) -> NDArray[np.float64]:
    return np.asarray(np.where(np.isfinite(values), np.abs(values.astype(np.float64)), 0))


def _where(env_ids: list[int]) -> str:
    return f"env {env_ids[0]}" + (f" (also {name_envs(env_ids[1:])})" if env_ids[1:] else "")


class NumberChecks:
    """Two passes over a batch settle that it is healthy; only one that isn't is read back and searched."""

    def __init__(self, ring: NumberRing, reward_threshold: float | None, skies: set[str]) -> None:
        self._ring = ring
        self._threshold = reward_threshold
        self._scales: dict[str, _Scale] = {}
        self._skies = skies
        self._last_bad_observation: tuple[int, list[int]] | None = None

    def check(self, rows: Sequence[Row], unkept: dict[str, Array]) -> list[Finding]:
        """Check consecutive rows of one batch. `unkept` has the last row's fields that are too large for the ring."""
        troubled = {}
        for name, ring in self._ring.fields.items():
            if name == "reward" or is_float(ring):
                block = self._ring.block(name, rows)
                if not self._is_calm(name, block, len(rows)):
                    troubled[name] = to_host(block)
        # In the order of events: the action goes in before the env answers.
        names = sorted(troubled, key=lambda name: (not name.startswith("action"), name == "reward"))
        findings: list[Finding] = []
        for index, row in enumerate(rows if names else ()):
            action_was_bad: set[int] = set()
            for name in names:
                if row.is_step or "observation" in name:
                    values, field = troubled[name][index], name.removeprefix(PEAK)
                    whole = values if field == name else unkept.get(field) if row is rows[-1] else None
                    findings += self._nonfinite(field, values, whole, row, action_was_bad)
                    findings += self._spikes(field, self._scales[name], values, whole, row)
        return findings

    def _is_calm(self, name: str, block: Array, steps: int) -> bool:
        magnitude = max(float(block.max()), -float(block.min()))
        scale = self._scales.get(name) or self._scales.setdefault(name, _Scale())
        limit = self._threshold if name == "reward" else None
        if not scale.is_calm(magnitude) or (limit and beyond_threshold(to_host(block), limit).any()):
            return False
        scale.accept(magnitude, steps)
        if scale.suspect:
            scale.suspect.calm_since = True
        return True

    def _nonfinite(
        self, field: str, values: NDArray[Any], whole: Array | None, row: Row, action_was_bad: set[int]
    ) -> Iterator[Finding]:
        """`values` are the field's, or their peaks; `whole` is the field, if it is still at hand."""
        env_ids = np.flatnonzero(nonfinite_rows(values)).tolist()
        if not env_ids:
            return
        what = f"{field} holds NaN or inf"
        if whole is not None:
            example = to_host(whole[env_ids[0]])
            what = _quote(field, example, first_nonfinite(example) or ())
        if field.startswith("action"):
            action_was_bad.update(env_ids)
            cause = "The action went bad first: the observations before it were finite."
            if self._skies:
                cause = (
                    f"The action went bad first, unless the policy took NaN or inf from the sky in {min(self._skies)}."
                )
            if self._last_bad_observation and row.global_step - self._last_bad_observation[0] <= 100:
                step, earlier = self._last_bad_observation
                cause = f"The env went bad first: {name_envs(earlier)} gave a non-finite observation at step {step}."
        elif action_was_bad.issuperset(env_ids):
            cause = "The action went bad first."
        else:
            cause = "The env went bad first: " + (
                "its action was finite." if row.is_step else "this came from reset()."
            )
        if field.startswith("observation"):
            self._last_bad_observation = row.global_step, env_ids
        message = f"{what} in {_where(env_ids)} at step {row.global_step}. {cause}"
        yield Finding("nonfinite", field, env_ids, row.global_step, message)

    def _spikes(
        self, field: str, scale: _Scale, values: NDArray[Any], whole: Array | None, row: Row
    ) -> Iterator[Finding]:
        peaks = _magnitudes(values).reshape(len(values), -1).max(axis=1)
        if not scale.steps:
            scale.peak = float(np.median(peaks))  # with no past, the other envs are the measure
        history = f"the largest magnitude before was {scale.peak:.3g}"

        def finding(offending: Mask, reason: str, doubtful: bool = False) -> Finding:
            env_ids = sorted(np.flatnonzero(offending).tolist(), key=lambda env_id: -peaks[env_id])
            what = f"{field} reaches a magnitude of {peaks[env_ids[0]]:.6g}"
            if whole is not None:
                example = to_host(whole[env_ids[0]])
                what = _quote(field, example, np.unravel_index(_magnitudes(example).argmax(), example.shape))
            message = f"{what} in {_where(env_ids)} at step {row.global_step}; {reason}."
            return Finding("spike", field, env_ids, row.global_step, message, doubtful=doubtful)

        offending, reason = peaks > scale.certain_above, history
        if field == "reward" and self._threshold:
            over = beyond_threshold(values, self._threshold) & np.isfinite(values)
            offending, reason = offending | over, f"the threshold is {self._threshold:g}" if over.any() else history
        if offending.any():
            yield finding(offending, reason)
            if scale.suspect and offending[scale.suspect.finding.env_ids].any():  # it was this one's beginning
                scale.suspect.finding.withdrawn, scale.suspect = True, None
        lone = partial(finding, reason=f"{history}, and it has not recurred", doubtful=True)
        if doubtful := scale.learn(np.where(offending, 0, peaks), row.global_step, lone):
            yield doubtful
