"""Checks of every action, reward and observation: `nonfinite` and `spike`."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from isaaclab_capture.arrays import Array, is_float, to_host
from isaaclab_capture.checks.detectors import beyond_threshold, first_nonfinite, nonfinite_rows
from isaaclab_capture.checks.finding import Finding, name_envs
from isaaclab_capture.checks.ring import NumberRing, Row

TOTAL = "total of "
"""Before a field's name in the ring: it is too large to keep, so only each env's sum is there."""

# Multiples of the largest magnitude so far, or of 1 if that is larger.
_SUSPICIOUS = 100
_CERTAIN = 5_000
_CERTAIN_AT_FIRST = 100_000
_FIRST_STEPS = 16
_LAG = 16


class _Scale:
    """The largest magnitude that a field has shown. It lags, so that a steady blow-up can't drag it along."""

    def __init__(self) -> None:
        self.peak = 0.0
        self.steps = 0
        self.suspect: tuple[Finding, float] | None = None
        self._recent = self._older = 0.0

    @property
    def calm_below(self) -> float:
        if self.steps == 0:
            return -1.0
        limit = _SUSPICIOUS * max(self.peak, 1.0)
        return limit if self.suspect is None else min(limit, self.suspect[1] / 3)

    @property
    def certain_above(self) -> float:
        if self.steps == 0:
            return np.inf
        return (_CERTAIN_AT_FIRST if self.steps < _FIRST_STEPS else _CERTAIN) * max(self.peak, 1.0)

    def accept(self, magnitude: float, steps: int) -> None:
        self._recent = max(self._recent, magnitude)
        if self.steps < _FIRST_STEPS:
            self.peak = self._recent
        elif (self.steps + steps) // _LAG > self.steps // _LAG:
            self.peak, self._older = max(self.peak, self._older), self._recent
        self.steps += steps


def totals(values: Array) -> Array:
    """(N,...) floats to (N,) sums on the same device, which are finite only if all the values are."""
    if isinstance(values, torch.Tensor):
        return values.unsqueeze(-1).sum(list(range(1, values.ndim + 1)), dtype=torch.float32)
    with np.errstate(all="ignore"):
        return np.asarray(np.einsum(values, range(values.ndim), [0], dtype=np.promote_types(values.dtype, "f4")))


def _element(name: str, index: Sequence[Any] | None) -> str:
    return f"{name}[{', '.join(map(str, index))}]" if index else name


def _where(env_ids: list[int]) -> str:
    return f"env {env_ids[0]}" + (f" (also {name_envs(env_ids[1:])})" if env_ids[1:] else "")


class NumberChecks:
    """Two passes over a batch settle that it is healthy; only one that isn't is read back and searched."""

    def __init__(self, ring: NumberRing, reward_threshold: float | None) -> None:
        self._ring = ring
        self._threshold = reward_threshold
        self._scales: dict[str, _Scale] = {}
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
                    values = troubled[name][index]
                    whole = unkept.get(name.removeprefix(TOTAL)) if row is rows[-1] else None
                    findings += self._nonfinite(name, values, whole, row, action_was_bad)
                    findings += () if name.startswith(TOTAL) else self._spikes(name, values, row)
        return findings

    def _is_calm(self, name: str, block: Array, steps: int) -> bool:
        low, high = float(block.min()), float(block.max())
        magnitude = max(high, -low)  # NaN in, NaN out, and then no comparison holds
        if name.startswith(TOTAL):
            return bool(magnitude < np.inf)
        scale = self._scales.get(name) or self._scales.setdefault(name, _Scale())
        limit = self._threshold if name == "reward" else None
        if not magnitude <= scale.calm_below or (limit and beyond_threshold(to_host(block), limit).any()):
            return False
        scale.accept(magnitude, steps)
        return True

    def _nonfinite(
        self, name: str, values: NDArray[Any], whole: Array | None, row: Row, action_was_bad: set[int]
    ) -> Iterator[Finding]:
        env_ids = np.flatnonzero(nonfinite_rows(values)).tolist()
        if not env_ids:
            return
        field = name.removeprefix(TOTAL)
        if name == field or whole is not None:
            example = np.asarray(to_host((values if whole is None else whole)[env_ids[0]]))
            if (index := first_nonfinite(example)) is None:
                return  # only the sum overflowed
            what = f"{_element(field, index)} is {example[index]}"
        else:
            what = f"{field} holds NaN or inf"
        if field.startswith("action"):
            action_was_bad.update(env_ids)
            cause = "The action went bad first: the observations before it were finite."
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

    def _spikes(self, name: str, values: NDArray[Any], row: Row) -> Iterator[Finding]:
        scale = self._scales[name]
        magnitudes = np.nan_to_num(np.abs(values.astype(np.float64)), nan=0, posinf=0).reshape(len(values), -1)
        peaks = magnitudes.max(axis=1)

        def finding(offending: NDArray[np.bool_], reason: str, doubtful: bool = False) -> Finding:
            env_ids = sorted(np.flatnonzero(offending).tolist(), key=lambda env_id: -peaks[env_id])
            index = np.unravel_index(magnitudes[env_ids[0]].argmax(), values.shape[1:]) if values.ndim > 1 else ()
            what = f"{_element(name, index)} is {values[env_ids[0]][index]:.6g}"
            message = f"{what} in {_where(env_ids)} at step {row.global_step}; {reason}."
            return Finding("spike", name, env_ids, row.global_step, message, doubtful=doubtful)

        history = f"the largest magnitude before was {scale.peak:.3g}"
        offending = peaks > scale.certain_above
        reason = history
        if name == "reward" and self._threshold:
            over = beyond_threshold(values, self._threshold) & np.isfinite(values)
            offending, reason = offending | over, f"the threshold is {self._threshold:g}" if over.any() else history
        if offending.any():
            yield finding(offending, reason)
        largest = float(peaks[~offending].max(initial=0))
        if scale.suspect and float(peaks.max()) >= scale.suspect[1] / 3:
            # It recurs, as a bonus or a penalty does; or a worse one has just been reported.
            scale.suspect[0].withdrawn = True
            scale.peak = max(scale.peak, scale.suspect[1])
            scale.suspect = None
        if scale.steps >= _FIRST_STEPS and largest > scale.calm_below:
            lone = finding((peaks > scale.calm_below) & ~offending, f"{history}, and it has not recurred", True)
            scale.suspect, largest = (lone, largest), 0.0
            yield lone
        scale.accept(largest, 1)
