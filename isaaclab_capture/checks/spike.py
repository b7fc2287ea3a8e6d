"""`spike`: a finite value that is far beyond its element's scale."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from isaaclab_capture.checks.base import Check, RunContext
from isaaclab_capture.checks.detectors import beyond_threshold
from isaaclab_capture.checks.scales import REWARD_ROLES, Scale, Scales
from isaaclab_capture.checks.streaks import Streaks, spans
from isaaclab_capture.checks.thresholds import THRESHOLDS
from isaaclab_capture.checks.window import Field, Window
from isaaclab_capture.data.arrays import Array, Floats, Integers, Mask, index_of, to_host
from isaaclab_capture.data.fields import CHAIN, Role
from isaaclab_capture.data.finding import Finding, Severity

_MOST_ELEMENTS = 16  # of a field, that are brought to the host for all envs


def _is_judged(field: Field) -> bool:
    spec = field.spec
    if spec.role not in CHAIN or spec.may_show_sky or not (spec.is_float or spec.role is Role.REWARD):
        return False
    return len(field.rows) > 0 or field.kept_peaks is not None


def _finite(values: Floats) -> Floats:
    return np.where(values < np.inf, values, 0)


def _may_spike(field: Field, scale: Scale) -> Mask:
    """(D,). A NaN hides its element's extremes, and so must be looked behind."""
    return ~(field.magnitudes <= scale.bars)


def _with_final_rewards_apart(window: Window, field: Field) -> Field:
    """A reward as two elements: that of an ordinary step, and that of one that terminates its episode."""
    if field.spec.role is not Role.REWARD or field.spec.shape or not field.has_elements:
        return field
    terminated, rewards = window.flags("terminated"), field.numpy()
    both = np.zeros((2, *rewards.shape), rewards.dtype)
    both[0] = rewards
    if terminated is not None:
        final = np.flatnonzero(terminated[field.rows])
        both[1].flat[final], both[0].flat[final] = rewards.flat[final], 0
    apart = Field(field.spec, rewards, field.rows)
    apart.extremes = both.min(axis=(1, 2)).astype(np.float64), both.max(axis=(1, 2)).astype(np.float64)
    apart.measured = field.rows, np.moveaxis(both, 0, 2)
    return apart


def _peaks_by_env(values: Array) -> Floats:
    """(R,N,E) to (N,E)."""
    return np.asarray(_finite(np.abs(to_host(values).astype(np.float64))).max(axis=0))


def _outlier_bars(peaks: Floats) -> Floats:
    """(N,E) to (E,): what is far beyond the peaks of all but a few envs."""
    typical = np.sort(peaks, axis=0)[-1 - len(peaks) // THRESHOLDS.envs_per_outlier]
    return np.asarray(THRESHOLDS.departure * np.maximum(typical, THRESHOLDS.least_scale))


def _outlying_envs(window: Window) -> Mask:
    """(N,): the few whose state is far beyond the others'. A designed bonus or penalty leaves the state ordinary."""
    is_outlying = np.zeros(window.episode_starts.shape[1], bool)
    for field in filter(_is_judged, window.numbers(Role.SIMULATOR_STATE)):
        # The sample only says where to look, since the first envs may share a terrain.
        if elements := np.flatnonzero(field.magnitudes > _outlier_bars(_peaks_by_env(field.sample))).tolist():
            peaks = _peaks_by_env(field.measured[1][..., elements])
            is_outlying |= (peaks > _outlier_bars(peaks)).any(axis=1)
    return is_outlying


class SpikeCheck(Check):
    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        self._scales = context.shared(Scales)
        self._frozen_until = 0
        self._weights: dict[str, float] = {}
        self._early: list[tuple[Window, Field, Scale]] = []
        """A recording's first rows, if they came too few at a time to give a scale. They are judged at its end."""

    def check(self, window: Window) -> Iterator[Finding]:
        learnable = []
        for field in filter(_is_judged, window.fields):
            if field.spec.role is Role.REWARD and self.context.reward_threshold is not None:
                yield from self._beyond_threshold(window, field, self.context.reward_threshold)
            field = _with_final_rewards_apart(window, field)
            scale, peaks = self._scale_of(field), _finite(field.magnitudes)
            is_learnt_first = self.context.is_recorded and scale.spans < THRESHOLDS.moved_spans
            if is_learnt_first:  # or nothing at the start of a file could be judged
                self._learn_recorded(field, scale, THRESHOLDS.scale_spans)
                if scale.spans < THRESHOLDS.moved_spans and field.has_elements and field.spec.role not in REWARD_ROLES:
                    kept = Field(field.spec, np.array(field.numpy()), field.rows)
                    self._early.append((replace(window, fields=()), kept, scale))
                    continue
            if field.spec.role is Role.REWARD_TERMS and (
                scale.spans % THRESHOLDS.moved_spans == 0 or _may_spike(field, scale).any()
            ):
                self._follow_weights(field, scale)
            if (may_spike := _may_spike(field, scale)).any():
                yield from self._spikes(window, field, scale, peaks)
            scale.add_range(*field.extremes, ~may_spike)
            learnable += [] if is_learnt_first else [(field, scale, peaks)]
        if window.first_row < self._frozen_until:
            return
        # With many envs, a fault that is there from the start comes in every span, and would become the scale.
        is_early = not self.context.is_recorded and window.first_row < THRESHOLDS.moved_spans * THRESHOLDS.span_rows
        if is_early and (is_outlying := _outlying_envs(window)).any():
            for field, _, peaks in learnable:
                np.minimum(peaks, _peaks_by_env(field.measured[1])[~is_outlying].max(axis=0, initial=0), out=peaks)
        for _, scale, peaks in learnable:
            scale.add(peaks, len(window))

    def finish(self) -> list[Finding]:
        with np.errstate(all="ignore"):
            early = [each for each in self._early if _may_spike(*each[1:]).any()]
            return [
                found
                for window, field, scale in early
                for found in self._spikes(window, field, scale, _finite(field.magnitudes))
            ]

    def _scale_of(self, field: Field) -> Scale:
        scale = self._scales.get(field.spec)
        if scale is None or len(scale.values) != len(field.magnitudes):
            sizes = _finite(np.abs(field.sample.astype(np.float64))).max(axis=2)
            first_size = float(np.sort(sizes, axis=None)[(sizes.size - 1) // 2])
            scale = self._scales[field.spec] = Scale(field.spec, len(field.magnitudes), first_size)
        return scale

    def _learn_recorded(self, field: Field, scale: Scale, most_spans: int) -> None:
        values = to_host(field.measured[1])
        pieces = np.array_split(values, min(len(values), most_spans))
        if field.spec.role not in REWARD_ROLES:  # a long piece would hold a glitch, if those are common
            pieces = [piece[: THRESHOLDS.span_rows] for piece in pieces]
        scale.add_spans(_finite(np.array([np.abs(piece).max(axis=(0, 1)) for piece in pieces], np.float64)))

    def _follow_weights(self, field: Field, scale: Scale) -> None:
        before, self._weights = self._weights, dict(self.context.reward_weights())
        if before and before != self._weights and len(field.spec.terms) == len(scale.values):
            names = [term.name for term in field.spec.terms]
            scale.multiply(
                np.array([abs(self._weights.get(name, 0) / (before.get(name) or np.inf)) or 1 for name in names])
            )

    def _spikes(self, window: Window, field: Field, scale: Scale, peaks: Floats) -> Iterator[Finding]:
        """Yield a field's spikes, and set their elements' `peaks` to 0, so that no outlier enters a scale."""
        (beyond,) = _may_spike(field, scale).nonzero()
        elements = beyond[np.argsort(scale.bars[beyond] / peaks[beyond], kind="stable")[:_MOST_ELEMENTS]]
        rows, measured = field.measured
        values = to_host(measured[..., elements.tolist()]).astype(np.float64)
        sizes, bars, certain_bars = _finite(np.abs(values)), scale.bars[elements], scale.certain_bars[elements]
        if field.spec.role is Role.REWARD:
            bars, certain_bars = _reward_bars(window, rows, values, elements == 1, bars, certain_bars)
        elif self.context.is_recorded:
            certain_bars = np.minimum(certain_bars, THRESHOLDS.certain_if_recorded / THRESHOLDS.spike * bars)
            certain_bars[scale.values[elements] == 0] = np.inf
        if field.spec.role in REWARD_ROLES:  # a rare bonus may be very large, and a final penalty large
            designed = np.where(values > 0, THRESHOLDS.without_scale, THRESHOLDS.certain * _is_final(window, rows))
            bars = np.where(scale.values[elements] == 0, np.maximum(bars, designed), bars)
            certain_bars = np.where(values > 0, THRESHOLDS.designed_reward * certain_bars, certain_bars)
        if not (sizes > bars).any():
            return
        peaks[beyond] = 0
        if scale.values[elements].any():
            self._frozen_until = window.first_row + len(window) + THRESHOLDS.frozen_rows
        for finding, element in _findings(window, field, values, sizes / bars, elements, sizes > certain_bars):
            usual = scale.values[element]
            finding.detail = f"It is usually within ±{usual:.3g}." if usual else "It had hardly moved before."
            yield finding

    def _beyond_threshold(self, window: Window, field: Field, threshold: float) -> Iterator[Finding]:
        if field.spec.name != "reward" or field.magnitude < threshold / 2:
            return
        values = to_host(field.measured[1])
        is_beyond = beyond_threshold(values, threshold) & np.isfinite(values)
        for finding, _ in _findings(
            window, field, values, np.where(is_beyond, 2.0, 0.0), np.arange(values.shape[2]), is_beyond
        ):
            finding.detail = f"That reaches the threshold of {threshold:g}."
            yield finding


def _is_final(window: Window, rows: Integers) -> Mask:
    """(R,N,1): the steps that end an episode."""
    is_final = np.zeros(window.episode_starts.shape, bool)
    for flags in (window.flags("terminated"), window.flags("truncated")):
        is_final |= False if flags is None else flags
    return is_final[rows, :, None]


def _reward_bars(
    window: Window, rows: Integers, rewards: Floats, is_final: Mask, bars: Floats, certain_bars: Floats
) -> tuple[Floats, Floats]:
    """The (R,N,E) bars of a reward, for a spike and a certain one. Where its terms explain it, they are judged."""
    may_be_designed = (rewards > 0) | is_final
    factor = np.where(may_be_designed, THRESHOLDS.designed_reward, 1.0)
    for terms in window.numbers(Role.REWARD_TERMS):
        if np.array_equal(terms.rows, rows):
            factor[np.abs(terms.numpy().sum(axis=2, keepdims=True)) >= np.abs(rewards) / 2] = np.inf
    least = np.where(may_be_designed, THRESHOLDS.spike * THRESHOLDS.least_scale, 0)
    return factor * np.maximum(bars, least), factor * certain_bars


def _findings(
    window: Window, field: Field, values: Floats, ratios: Floats, elements: Integers, is_certain: Mask
) -> Iterator[tuple[Finding, int]]:
    """A finding and its element for each stretch of rows in which `ratios` pass 1. The arrays are (R,N,E) or (E,)."""
    rows, worst = field.measured[0], ratios.max(axis=2)
    _, onsets = Streaks().extend(worst > 1, np.arange(len(rows)))
    for envs, first, last in spans(worst > 1, onsets):
        stretch = ratios[first : last + 1, envs]
        envs.insert(0, envs.pop(int(stretch.max(axis=(0, 2)).argmax())))
        column = int(ratios[first, envs[0]].argmax())
        own = values[first : last + 1, envs[0], column]
        finding = Finding(
            "spike",
            field.spec,
            envs,
            window.steps[rows[first]],
            f"is {own[0]:.6g}",
            last_step=window.steps[rows[last]],
            element=index_of(elements[column], field.spec.shape) if field.has_elements and field.spec.shape else (),
            severity=Severity.CERTAIN if is_certain[first : last + 1, envs].any() else Severity.DOUBTFUL,
            probation=0,
            worst=float(own[_finite(np.abs(own)).argmax()]),
        )
        yield finding, int(elements[column])
