"""Judging the values of one field: which are beyond doubt, which are on probation, and which are diverging."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from isaaclab_capture.checks.base import RunContext
from isaaclab_capture.checks.detectors import FEWEST_ENVS, beyond_threshold
from isaaclab_capture.checks.numbers.growth import climbing_since, is_diverging
from isaaclab_capture.checks.numbers.rare_events import Excursion, RareEvents
from isaaclab_capture.checks.numbers.scales import FIRST_ROWS, Scales
from isaaclab_capture.checks.numbers.trails import Trails
from isaaclab_capture.checks.window import Field, Window
from isaaclab_capture.data.arrays import Floats, HostArray, Integers, Mask, index_of, to_host
from isaaclab_capture.data.fields import Role
from isaaclab_capture.data.finding import Finding, Severity

_VALUES_AT_A_TIME = 2**16  # of a window that is not calm, about so many are tried together
_MOST_ROWS_AT_A_TIME = 16
_COMPARED_ENVS = 256
_UPPER_QUARTILE = 0.75
_AHEAD_OF_PEERS = 8  # times; poles that fall over together diverge too, but none is so far ahead
_BEYOND_FIELD = 2  # times the field's peak, for an observation: a pole that falls stays among its sister elements
_BEYOND_EPISODES = 8  # the same, if all envs go there, though whole episodes have not
_MOST_ENVS = 0.5  # once these have ended an episode, the scale knows how episodes end
_WILD_ACTION = 3.0  # policies are scaled to about ±1, and a controller may well go from 0.01 to that
_FIRST_REWARDS = 50  # times the upper quartile of the envs; more is not taken into the first scale
_EXAMINED_AGAIN = 1.2  # times the size at which an env was last found not to diverge
_ROUNDED_DOWN = 0.99  # a user's threshold is compared in the reward's own precision
_CLIMBING_ABOVE = 2  # times the element's peak


@dataclass(frozen=True)
class _Row:
    """One row of a field under a closer look. Of the elements, it has the H that pass their watch in some env."""

    window: Window
    field: Field
    row: int
    elements: Integers
    """(H,)."""
    values: Floats
    """(N,H), with 0 for what is not finite, or is known to be designed."""

    @property
    def step(self) -> int:
        return int(self.window.steps[self.row])

    def worst(self, envs: Mask, bars: Floats) -> tuple[list[int], int]:
        """`envs` with the furthest past the (H,) `bars` first, and that one's column."""
        chosen = np.flatnonzero(envs)
        ratios = np.abs(self.values[chosen]) / bars
        order = np.argsort(-ratios.max(axis=1), kind="stable")
        return chosen[order].tolist(), int(ratios[order[0]].argmax())


Diverges = Callable[[Window, Field, int, int, int], Iterator[Finding]]
"""Told of a divergence: the window, the field, the row, the env and the element."""


def _finite_magnitudes(values: HostArray) -> Floats:
    """(M,D) to (D,), passing over NaN."""
    highs, lows = np.fmax.reduce(values).astype(np.float64), np.fmin.reduce(values).astype(np.float64)
    return np.asarray(np.fmax(np.fmax(highs, -lows), 0))


def _upper_quartile(values: Floats) -> float:
    return float(np.sort(values)[int(_UPPER_QUARTILE * (len(values) - 1))])


class FieldJudge:
    """`diverging_until` is (N,) steps, and shared by the judges of all fields."""

    def __init__(self, field: Field, context: RunContext, diverging_until: Integers, diverges: Diverges) -> None:
        num_envs = len(context.env_ids)
        self.width: int = field.measured[1].shape[2]
        self._role = field.spec.role
        self.scales = Scales(self._role, self.width, num_envs)
        self.trails = Trails()
        self.events = RareEvents(self.scales, num_envs, self._role)
        is_own_reward = self._role is Role.REWARD and field.has_elements  # of a normaliser's, only peaks are kept
        self._threshold = context.reward_threshold if is_own_reward else None
        self._diverging_until = diverging_until
        self._diverges = diverges
        self._examined_at = np.zeros(num_envs)
        self._first_starts = np.zeros(num_envs, np.int64)

    def follow(self, window: Window, field: Field) -> Iterator[Finding]:
        """Two passes over a window settle that it is calm; only one that isn't is read back and searched."""
        rows, measured = field.measured
        if not self.scales.rows:
            self._first_starts = window.episode_starts[0]
            first = np.abs(to_host(measured[0, :_COMPARED_ENVS]).astype(np.float64))
            self.scales.start(np.where(np.isfinite(first), first, 0))
        self.scales.sample(field)
        if self._is_calm(field.magnitudes):
            self.scales.accept(field.magnitudes, len(rows))
        else:
            self._examined_at /= _EXAMINED_AGAIN
            yield from self._search(window, field)
        self.events.settle(int(window.steps[-1]))

    def _is_calm(self, magnitudes: Floats) -> bool:
        if self._threshold is not None and not magnitudes.max() < _ROUNDED_DOWN * self._threshold:
            return False
        is_first_reward = self._role is Role.REWARD and self.scales.rows < FIRST_ROWS
        return not is_first_reward and bool((magnitudes <= self.scales.watched).all())

    def _search(self, window: Window, field: Field) -> Iterator[Finding]:
        rows, measured = field.measured
        size = min(max(_VALUES_AT_A_TIME // (measured.shape[1] * self.width), 1), _MOST_ROWS_AT_A_TIME)
        for start in range(0, len(rows), size):
            values = to_host(measured[start : start + size])
            magnitudes = _finite_magnitudes(values.reshape(-1, self.width))
            if self._is_calm(magnitudes):
                self.scales.accept(magnitudes, len(values))
                continue
            for row, batch in zip(rows[start : start + size].tolist(), values, strict=True):
                yield from self._judge_row(window, field, row, batch)

    def _judge_row(self, window: Window, field: Field, row: int, batch: HostArray) -> Iterator[Finding]:
        magnitudes = _finite_magnitudes(batch)
        elements = np.flatnonzero((magnitudes > self.scales.watched) | (self._role is Role.REWARD))
        if len(elements):
            values = batch[:, elements].astype(np.float64)
            values[~np.isfinite(values)] = 0
            is_certain = self._is_certain(batch[:, elements], values)
            values[self.events.is_designed(values) & ~is_certain[:, None]] = 0
            closer = _Row(window, field, row, elements, values)
            is_usual = yield from self._judge_envs(closer, is_certain)
            magnitudes[elements] = self._usual_magnitudes(np.abs(values[is_usual]))
        self.scales.accept(magnitudes, 1)

    def _is_certain(self, raw: HostArray, values: Floats) -> Mask:
        is_beyond = np.abs(values) > self.scales.certain
        if self._threshold is not None:
            is_beyond |= beyond_threshold(raw, self._threshold) & np.isfinite(raw)
        return np.asarray(is_beyond.any(axis=1))

    def _usual_magnitudes(self, sizes: Floats) -> Floats:
        """(M,H) to (H,). A penalty that some env has at once must not pass for the reward's ordinary scale."""
        largest = sizes.max(axis=0, initial=0)
        if self._role is Role.REWARD and self.scales.rows < FIRST_ROWS and len(sizes) >= FEWEST_ENVS:
            bar = _FIRST_REWARDS * _upper_quartile(sizes.max(axis=1))
            return np.asarray(np.where(sizes <= bar, sizes, 0).max(axis=0) if bar else largest)
        return np.asarray(largest)

    def _judge_envs(self, closer: _Row, is_certain: Mask) -> Generator[Finding, None, Mask]:
        """Returns the (N,) envs whose values count as usual."""
        sizes = np.abs(closer.values)
        if is_certain.any():
            yield self._certain_finding(closer, is_certain)
        if self.scales.rows < FIRST_ROWS:
            return ~is_certain
        is_watched = (sizes > self.scales.watched[closer.elements]).any(axis=1)
        if is_watched.any():
            yield from self._look_for_divergence(closer, is_watched & ~is_certain)
        is_known = is_certain | (self._diverging_until >= closer.step)
        is_above = (sizes > self.scales.suspicious[closer.elements]).any(axis=1) & ~is_known
        if is_above.any():
            yield from self._put_on_probation(closer, is_above)
        return ~is_above & ~is_known

    def _certain_finding(self, closer: _Row, is_certain: Mask) -> Finding:
        envs, column = closer.worst(is_certain, np.ones(len(closer.elements)))
        self.events.forget_envs(envs, closer.step)
        finding = self._describe(closer, envs, column, Severity.CERTAIN)
        if abs(closer.values[envs[0], column]) <= self.scales.certain:
            finding.detail = f"The threshold is {self._threshold:g}."
        return finding

    def _look_for_divergence(self, closer: _Row, is_watched: Mask) -> Iterator[Finding]:
        sizes = np.abs(closer.values).max(axis=1)
        is_diverging_already = self._diverging_until >= closer.step
        candidates = is_watched & (is_diverging_already | (sizes > _EXAMINED_AGAIN * self._examined_at))
        for group in (candidates & is_diverging_already, candidates & ~is_diverging_already):
            if not group.any():
                continue
            (env, *_), column = closer.worst(group, self.scales.watched[closer.elements])
            self._examined_at[env] = sizes[env]
            if is_diverging_already[env] or self._is_diverging(closer, env, column):
                yield from self._diverges(closer.window, closer.field, closer.row, env, int(closer.elements[column]))

    def _is_diverging(self, closer: _Row, env: int, column: int) -> bool:
        scales, element = self.scales, int(closer.elements[column])
        value, peers = closer.values[env, column], np.abs(closer.values[:_COMPARED_ENVS, column])
        is_alone = len(peers) >= FEWEST_ENVS and abs(value) > _AHEAD_OF_PEERS * _upper_quartile(peers)
        if self._role is Role.ACTION:
            is_unusual = abs(value) > _WILD_ACTION
        elif self._role in (Role.REWARD, Role.REWARD_TERMS):
            # Shaping often grows by a steady factor as a goal comes near, so only a penalty counts.
            is_unusual = is_alone and value < 0
        else:
            has_restarted = closer.window.episode_starts[closer.row] != self._first_starts
            knows_whole_episodes = has_restarted.mean() > _MOST_ENVS
            beyond_field = abs(value) / (scales.peak.max() or np.inf)
            is_unusual = beyond_field > _BEYOND_FIELD and is_alone
            is_unusual |= beyond_field > _BEYOND_EPISODES and knows_whole_episodes
        if not is_unusual and abs(value) <= scales.far_beyond_all:
            return False
        trail = self.trails.up_to(closer.window, closer.field, closer.row, env)
        return trail is not None and is_diverging(trail.magnitudes(element), float(scales.peak[element]))

    def _put_on_probation(self, closer: _Row, is_above: Mask) -> Iterator[Finding]:
        begins = self.events.begins_event(closer.step, is_above)
        if self.events.are_common():
            magnitudes = np.zeros(self.width)
            magnitudes[closer.elements] = np.abs(closer.values[is_above]).max(axis=0)
            self.events.accept_as_usual(magnitudes)
            return
        for group, judge in ((is_above & ~begins, self.events.worsen), (begins, self.events.add)):
            if group.any():
                envs, column = closer.worst(group, self.scales.suspicious[closer.elements])
                value, element = float(closer.values[envs[0], column]), int(closer.elements[column])
                excursion = Excursion(closer.step, envs[0], element, value, _ends_episode(closer, envs[0]))
                yield from judge(excursion, partial(self._describe, closer, envs, column, Severity.DOUBTFUL))

    def _describe(self, closer: _Row, envs: list[int], column: int, severity: Severity) -> Finding:
        field, element, value = closer.field, int(closer.elements[column]), closer.values[envs[0], column]
        peak = float(self.scales.peak[element])
        index, message = _locate(field, closer.row, envs[0], element, value)
        finding = Finding("spike", field.spec, envs, closer.step, message, element=index, severity=severity)
        finding.detail = f"It is usually within ±{peak:.3g}."

        trail = self.trails.up_to(closer.window, field, closer.row, envs[0])
        assert trail is not None
        start = climbing_since(trail.magnitudes(element), _CLIMBING_ABOVE * peak)
        if start < len(trail.values) - 1:
            finding.step, finding.last_step = trail.step(start), closer.step
            finding.message = f"grew from {trail.values[start, element]:.3g} to {value:.3g}"
        if severity is Severity.DOUBTFUL:
            finding.detail += " It has not recurred at that size, as a bonus, a penalty or an impact would."
        return finding


def _ends_episode(closer: _Row, env: int) -> bool:
    flags = (closer.window.flags(name) for name in ("terminated", "truncated"))
    return any(ended is not None and ended[closer.row, env] for ended in flags)


def _locate(field: Field, row: int, env: int, element: int, value: float) -> tuple[tuple[int, ...], str]:
    """The index of a measured element in the field's own shape, and what it is."""
    if field.has_elements:
        return index_of(element, field.spec.shape), f"is {value:.6g}"
    batch = field.at(row)
    if batch is None:
        return (), f"reaches a magnitude of {value:.6g}"
    values = to_host(batch[env : env + 1])[0].astype(np.float64)
    index = index_of(np.abs(values).argmax(), values.shape)
    return index, f"is {values[index]:.6g}"
