"""`spike`: a finite value that is far beyond all that its element has shown, or one that is diverging."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from isaaclab_capture.checks.base import Check, RunContext
from isaaclab_capture.checks.numbers.growth import growing_since, is_diverging
from isaaclab_capture.checks.numbers.judge import FieldJudge
from isaaclab_capture.checks.numbers.state_jumps import StateJumps
from isaaclab_capture.checks.numbers.trails import Trail
from isaaclab_capture.checks.window import Field, Window
from isaaclab_capture.data.arrays import index_of
from isaaclab_capture.data.fields import CHAIN, Role
from isaaclab_capture.data.finding import Finding, Severity
from isaaclab_capture.data.places import place_of

_JUDGED_ROLES = tuple(role for role in CHAIN if role is not Role.SIMULATOR_STATE)  # which has `StateJumps`
_DIVERGING_FOR = 64  # steps after its last large value, in which all else in an env belongs to its divergence
_LEAST_RISE = 8  # times, for another field to be where a divergence began
_SAME_START = 2  # steps; within these the order of events decides, since an observation may echo the action


def _is_judged(field: Field) -> bool:
    spec = field.spec
    if spec.role not in _JUDGED_ROLES or spec.may_show_sky or not (spec.is_float or spec.role is Role.REWARD):
        return False
    return len(field.rows) > 0 or field.kept_peaks is not None


@dataclass(frozen=True)
class _Rise:
    """One element of one env, from where it began to grow."""

    field: Field
    element: int
    trail: Trail
    start: int
    peak: float

    @property
    def first_step(self) -> int:
        return self.trail.step(self.start)

    @property
    def values(self) -> tuple[float, float]:
        """The first and the last."""
        return float(self.trail.values[self.start, self.element]), float(self.trail.values[-1, self.element])

    @property
    def index(self) -> tuple[int, ...]:
        if not self.field.has_elements:
            return ()
        return index_of(self.element, self.field.spec.shape)

    def is_marked(self) -> bool:
        first, last = self.values
        is_large = abs(last) >= max(_LEAST_RISE * abs(first), self.peak)
        return is_large and is_diverging(self.trail.magnitudes(self.element)[self.start :], abs(first))


class SpikeCheck(Check):
    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        self._judges: dict[str, FieldJudge] = {}
        self._diverging_until = np.full(len(context.env_ids), -1)
        self._divergences: dict[int, Finding] = {}
        self._told: set[int] = set()
        self._state_jumps = StateJumps()

    def check(self, window: Window) -> Iterator[Finding]:
        self._told = set()
        fields = list(filter(_is_judged, window.fields))
        judges = [self._judge_of(field) for field in fields]
        for field, judge in zip(fields, judges, strict=True):
            yield from judge.follow(window, field)
        for field, judge in zip(fields, judges, strict=True):
            judge.trails.keep(field)
        for state in window.numbers(Role.SIMULATOR_STATE):
            yield from self._state_jumps.follow(window, state)

    def _judge_of(self, field: Field) -> FieldJudge:
        judge = self._judges.get(field.spec.name)
        if judge is None or judge.width != field.measured[1].shape[2]:
            judge = FieldJudge(field, self.context, self._diverging_until, self._diverges)
            self._judges[field.spec.name] = judge
        return judge

    def _diverges(self, window: Window, field: Field, row: int, env: int, element: int) -> Iterator[Finding]:
        step = int(window.steps[row])
        if self._diverging_until[env] < step:
            self._divergences[env] = self._trace(window, field, row, env, element)
            self._told.discard(env)
            for judge in self._judges.values():
                judge.events.forget_envs([env], step)
        self._diverging_until[env] = max(self._diverging_until[env], step + _DIVERGING_FOR)
        if env not in self._told:  # once in a window, so that it stays one incident for as long as it lasts
            self._told.add(env)
            yield replace(self._divergences[env], last_step=step)

    def _trace(self, window: Window, field: Field, row: int, env: int, element: int) -> Finding:
        """Follow a divergence back, through all of the env's fields, to the one that moved first."""
        seen = self._rise(window, field, row, env, element)
        assert seen is not None
        others = (self._rise(window, other, row, env) for other in filter(_is_judged, window.fields))
        rises = [seen, *(rise for rise in others if rise is not None and rise.is_marked())]
        earliest = min(rise.first_step for rise in rises)
        first_rises = [rise for rise in rises if rise.first_step <= earliest + _SAME_START]
        origin = min(first_rises, key=lambda rise: CHAIN.index(rise.field.spec.role))

        detail = f"It is growing by a steady factor, and is usually within ±{origin.peak:.3g}."
        if origin.field is not field:
            detail += f" {place_of(field.spec, seen.index).label} followed, to {seen.values[1]:.3g}."
        return Finding(
            "spike",
            origin.field.spec,
            [env],
            origin.first_step,
            "grew from {:.3g} to {:.3g}".format(*origin.values),
            element=origin.index,
            detail=detail,
            severity=Severity.DOUBTFUL,
            probation=0,
        )

    def _rise(self, window: Window, field: Field, row: int, env: int, element: int | None = None) -> _Rise | None:
        """That of `element`, or else of the one that is furthest past its peak."""
        judge = self._judges[field.spec.name]
        trail = judge.trails.up_to(window, field, row, env)
        if trail is None:
            return None
        peaks = judge.scales.peak
        if element is None:
            element = int((np.abs(trail.values[-1]) / judge.scales.suspicious).argmax())
        peak = float(peaks[element])
        return _Rise(field, element, trail, growing_since(trail.magnitudes(element), peak), peak)
