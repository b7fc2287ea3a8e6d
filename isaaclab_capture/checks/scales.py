"""The range of each element of a run's numbers, and its usual magnitude, which outliers can't raise."""

import numpy as np

from isaaclab_capture.checks.base import RunContext
from isaaclab_capture.checks.thresholds import THRESHOLDS
from isaaclab_capture.checks.window import Window
from isaaclab_capture.data.arrays import Floats, HostArray, Mask
from isaaclab_capture.data.fields import CHAIN, FieldSpec, Role

REWARD_ROLES = (Role.REWARD, Role.REWARD_TERMS)


class Ranges:
    """The lowest and highest value of each element. It is shared, and `follow` ignores a window that it has had."""

    def __init__(self, context: RunContext) -> None:
        self.of: dict[str, tuple[FieldSpec, Floats, Floats]] = {}
        """By the field's name, with (D,) arrays. An element's NaN costs it that window, and may leave it NaN."""
        self.rows = 0
        self._first_row = -1

    def follow(self, window: Window) -> None:
        if window.first_row == self._first_row:
            return
        self._first_row, self.rows = window.first_row, window.first_row + len(window.steps)
        for field in window.numbers(*CHAIN):
            low, high = field.extremes
            key = field.spec.name
            if field.spec.role is Role.SIMULATOR_STATE:  # which comes as several vectors
                key += f"/{field.spec.terms[0].name}"
            known = self.of.get(key)
            if known is not None and known[1].shape == low.shape:
                low, high = np.fmin(known[1], low), np.fmax(known[2], high)
            self.of[key] = field.spec, low, high


class Scale:
    """The scales of one field's D flattened elements, as (D,) arrays.

    An element's scale is the upper quartile of its peaks, over all envs, in its last spans of rows that were not all 0.
    """

    def __init__(self, spec: FieldSpec, width: int, first_size: float) -> None:
        """`first_size` stands for the field's scale until it has one."""
        self.values = np.zeros(width)
        """0 for an element that has hardly moved."""
        self.first = np.zeros(width)
        """The peaks of the first few spans."""
        self.spans = 0
        self._is_reward = spec.role in REWARD_ROLES
        self._least = THRESHOLDS.least_reward_scale if self._is_reward else THRESHOLDS.least_scale
        # A sparse reward has no scale, and is judged as one that may be designed.
        designed = THRESHOLDS.spike * THRESHOLDS.designed_reward
        self._without_scale = designed if self._is_reward else THRESHOLDS.without_scale
        self._peaks = np.zeros((THRESHOLDS.scale_spans, width))
        self._counts = np.zeros(width, np.int64)
        self._first_scales = np.zeros(width)
        self._low, self._high = np.full(width, np.inf), np.full(width, -np.inf)
        self._open, self._open_rows = np.zeros(width), 0
        # The terms of a reward have one unit, so they count as one term here.
        has_terms = spec.terms and spec.role not in REWARD_ROLES and width == sum(term.size for term in spec.terms)
        self._term_sizes = np.array([term.size for term in spec.terms if term.size] if has_terms else [width])
        self._set_bars(np.full(width, first_size))

    def _set_bars(self, sizes: Floats) -> None:
        starts = np.cumsum(self._term_sizes) - self._term_sizes
        of_term = np.repeat(np.maximum(np.maximum.reduceat(sizes, starts), 1), self._term_sizes)
        # What is small beside its term does no harm. A reward goes by its typical part, or a penalty would hide others.
        harmless = max(np.sort(sizes)[(len(sizes) - 1) // 2], 1) if self._is_reward else of_term
        scaled = np.maximum(THRESHOLDS.spike * np.maximum(self.values, self._least), harmless)
        self.bars: Floats = np.where(self.values > 0, scaled, self._without_scale * of_term)
        """Beyond which a value is a spike."""
        self._certain_bars = np.where(self.values > 0, THRESHOLDS.certain * of_term, np.inf)

    @property
    def certain_bars(self) -> Floats:
        """(D,): beyond which a spike is certain. It is infinite for what has hardly varied, such as a mask."""
        return np.where(self._high - self._low > THRESHOLDS.varied * self._least, self._certain_bars, np.inf)

    def add_range(self, low: Floats, high: Floats, is_ordinary: Mask) -> None:
        np.minimum(self._low, low, out=self._low, where=is_ordinary)
        np.maximum(self._high, high, out=self._high, where=is_ordinary)

    def add(self, peaks: Floats, rows: int) -> None:
        """Take the largest magnitudes of the next rows, with 0 for those that are not to count."""
        self._open, self._open_rows = np.maximum(self._open, peaks), self._open_rows + rows
        if self._open_rows >= THRESHOLDS.span_rows:
            self.add_spans(self._open[None])
            self._open, self._open_rows = np.zeros(len(peaks)), 0

    def add_spans(self, spans: Floats) -> None:
        """Take the (S,D) peaks of whole spans."""
        kept = THRESHOLDS.scale_spans
        for peaks in spans:
            (moved,) = peaks.nonzero()
            self._peaks[self._counts[moved] % kept, moved] = peaks[moved]
            self._counts[moved] += 1
            self.spans += 1
            if self.spans <= THRESHOLDS.moved_spans // 2:
                self.first = np.maximum(self.first, peaks)
        if self.spans <= kept or self.spans % 4 < len(spans):  # a quartile of many moves slowly
            self._update()

    def _update(self) -> None:
        ordered = np.sort(self._peaks, axis=0)
        quartiles = ordered[-1 - np.minimum(self._counts, len(ordered)) // 4, np.arange(ordered.shape[1])]
        is_young = (self._counts <= THRESHOLDS.scale_spans) | (self._first_scales == 0)
        self._first_scales = np.where(is_young, np.maximum(quartiles, THRESHOLDS.least_scale), self._first_scales)
        # A counter or a curriculum stays below this, and a steady blow-up doesn't.
        most = THRESHOLDS.spike * self._first_scales * np.maximum(self._counts / THRESHOLDS.scale_spans, 1) ** 2
        quartiles = np.minimum(quartiles, most)
        self.values = quartiles * (self._counts >= min(THRESHOLDS.moved_spans, self.spans))
        self._set_bars(quartiles)

    def multiply(self, factors: Floats) -> None:
        """Multiply the scales by (D,) `factors`, as when a curriculum changes the weights of reward terms."""
        self._peaks *= factors
        self.first, self._first_scales = self.first * factors, self._first_scales * np.maximum(factors, 1)
        self._update()

    def departures(self, values: HostArray) -> Floats:
        """(...,D) values as multiples of their scales. One that is not finite, or a spike without a scale, is inf."""
        sizes = np.abs(values.astype(np.float64))
        ratios = sizes / np.maximum(self.values, self._least / THRESHOLDS.departure) * (self.values > 0)
        return np.where((sizes <= self.bars) | ((self.values > 0) & (sizes < np.inf)), ratios, np.inf)


class Scales(dict[FieldSpec, Scale]):
    """The `Scale` of each field, which the `spike` check keeps. Get it from `RunContext.shared`."""

    def __init__(self, context: RunContext) -> None:
        super().__init__()
