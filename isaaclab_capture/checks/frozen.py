"""`frozen`: a picture stays exactly the same while its env moves on.

A stretch of looks with one picture is a *hold*. Every camera holds at times: it is slower than the simulation, or the
robot rests, or moves by less than a pixel.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from isaaclab_capture.checks.base import Check, RunContext
from isaaclab_capture.checks.detectors import changed_rows
from isaaclab_capture.checks.looks import LookBefore, Looks, PictureHistory
from isaaclab_capture.checks.window import Window
from isaaclab_capture.checks.witness import Witness, values_at
from isaaclab_capture.data.arrays import Floats, Integers, Mask
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.data.finding import Finding

_FEWEST_REPEATS = 4  # looks; fewer can be a gait that is in step with them
_FEWEST_ROWS = 7  # a real camera drops a few frames now and then
_USUAL_HOLDS = 2  # a hold must last longer than this many of the camera's usual ones
_RANGE_ROWS = 64  # the witness must move within so many rows, or a slow drift would add up to a move
# A camera is restless if this share of its pictures last one row, of at least so many.
_RESTLESS_SHARE = 0.9
_RESTLESS_PICTURES = 4


@dataclass(frozen=True)
class _Hold:
    """One that is long enough to be a fault."""

    env: int
    first_step: int
    last_step: int
    rows: int
    """From the picture's first look to its last."""
    env_moved: bool
    """The witness has clearly moved."""
    env_stirred: bool
    """There is weaker evidence, which counts only against a restless camera."""


class _HoldLengths:
    """For how many rows the pictures of one camera have lasted."""

    def __init__(self) -> None:
        self._counts: Counter[int] = Counter()

    def add(self, lengths: Integers) -> None:
        self._counts.update(lengths.tolist())

    def convict(self, hold: _Hold) -> bool:
        others = self._counts - Counter([hold.rows + 1])
        total = others.total()
        is_restless = total >= _RESTLESS_PICTURES and others[1] >= _RESTLESS_SHARE * total
        has_evidence = hold.env_moved or (hold.env_stirred and is_restless)
        return has_evidence and hold.rows + 1 > _USUAL_HOLDS * _median(others)


def _median(counts: Counter[int]) -> int:
    seen = 0
    for length in sorted(counts):
        seen += counts[length]
        if 2 * seen >= counts.total():
            return length
    return 1


class _OpenHolds:
    """The current hold of each of N envs. All arrays are (N,), and mean nothing where `repeats` is 0."""

    def __init__(self, num_envs: int, width: int) -> None:
        self.repeats, self.rows, self.first_step, self.last_step = np.zeros((4, num_envs), np.int64)
        self.stirs = np.zeros(num_envs, np.int64)
        """Repeats at which the state changed at all or, without a state, the action."""
        self.restarted, self.abrupt, self.moved, self.excused = np.zeros((4, num_envs), bool)
        self.low, self.high = np.zeros((2, num_envs, width))
        """(N,D): the witness's range over the last `range_rows`."""
        self.range_rows = np.zeros(num_envs, np.int64)

    def begin(self, envs: Mask, values: Floats) -> None:
        self.rows[envs] = self.stirs[envs] = 0
        self.restarted[envs] = self.moved[envs] = False
        self.begin_range(envs, values)

    def begin_range(self, envs: Mask, values: Floats) -> None:
        self.low[envs] = self.high[envs] = values[envs]
        self.range_rows[envs] = 0

    @property
    def is_long(self) -> Mask:
        return (self.repeats >= _FEWEST_REPEATS) & (self.rows >= _FEWEST_ROWS)


class _Camera:
    """The holds of one stream."""

    def __init__(self, spec: FieldSpec, context: RunContext) -> None:
        self._spec = spec
        self._is_recorded = context.is_recorded
        self._num_envs = len(context.env_ids)
        self._lengths = _HoldLengths()
        self._open = _OpenHolds(self._num_envs, 0)
        self._ended: list[_Hold] = []
        self._has_changed = np.zeros(self._num_envs, bool)
        self._witness: Witness | None = None
        self._earlier_stirring = LookBefore()

    def follow(self, window: Window, looks: Looks) -> Iterator[Finding]:
        witness = self._witness = looks.witness
        if self._open.low.shape != witness.values.shape[1:]:
            self._open = _OpenHolds(*witness.values.shape[1:])
        stirs = self._stirs(window, looks)
        self._has_changed |= looks.changed.any(axis=0)
        held = looks.repeats & ~looks.empty  # an empty picture is another check's finding
        # A picture that the end of an episode cut short says nothing about the camera.
        gives_way = looks.changed & ~looks.restarts
        if not held.any() and not self._open.repeats.any():
            self._lengths.add(np.repeat(looks.gaps, gives_way.sum(axis=1)))
            return

        holds = self._open
        for position in range(len(held)):
            is_held = held[position]
            lengths = np.where(holds.repeats > 0, holds.rows, 0) + looks.gaps[position]
            self._lengths.add(lengths[gives_way[position]])
            self._end(witness, ~is_held)
            if not is_held.any():
                continue
            begins = is_held & (holds.repeats == 0)
            holds.begin(begins, witness.earlier_values[position])
            holds.abrupt[begins] = looks.stops_abruptly[position, begins]
            holds.stirs += stirs[position]
            holds.restarted |= looks.restarts[position]
            self._extend(looks, position, is_held, begins)
        if not self._is_recorded:
            yield from self._findings(self._long_holds(witness, holds.is_long & holds.moved))

    def _stirs(self, window: Window, looks: Looks) -> Mask:
        """(K,N): whether anything but the picture differs from the look before. Only a recording can make use of it."""
        if not self._is_recorded:
            return np.zeros(looks.repeats.shape, bool)
        values = looks.witness.values
        if looks.witness.is_reward:
            values = values_at(window.numbers(Role.ACTION), looks.rows, self._num_envs)
        earlier = self._earlier_stirring.shift(values)
        width = values.shape[2]
        if not width or not looks.repeats.any():
            return np.ones(looks.repeats.shape, bool)
        return changed_rows(earlier.reshape(-1, width), values.reshape(-1, width)).reshape(looks.repeats.shape)

    def _extend(self, looks: Looks, position: int, is_held: Mask, begins: Mask) -> None:
        holds, values = self._open, looks.witness.values[position]
        holds.repeats += is_held
        holds.rows += looks.gaps[position]
        holds.range_rows += looks.gaps[position]
        holds.first_step[begins | holds.excused] = looks.steps[position]
        holds.last_step[:] = looks.steps[position]
        holds.excused = looks.has_left[position]
        np.minimum(holds.low, values, out=holds.low)
        np.maximum(holds.high, values, out=holds.high)
        if position in looks.spaced:
            self._weigh_witness(looks.witness, holds.is_long)
            holds.begin_range(holds.range_rows >= _RANGE_ROWS, values)

    def _weigh_witness(self, witness: Witness, envs: Mask) -> None:
        holds = self._open
        if not envs.any():
            return
        moved = witness.clearly_differ(holds.low[envs], holds.high[envs])
        if witness.is_reward:
            # A reward can vary while nothing moves, or never vary at all. A reset is the better evidence.
            restarted = holds.restarted[envs]
            moved &= restarted | witness.drifts.any()
            moved |= restarted & self._has_changed[envs]
        holds.moved[envs] |= moved

    def _end(self, witness: Witness, envs: Mask) -> None:
        if self._is_recorded and (judged := envs & self._open.is_long).any():
            self._weigh_witness(witness, judged)
            self._ended += self._long_holds(witness, judged)
        self._open.repeats[envs] = 0

    def _long_holds(self, witness: Witness, envs: Mask) -> list[_Hold]:
        holds = self._open
        # A robot comes to rest by degrees. Where the witness could show that, only a sudden stop is suspect.
        could_show_rest = not witness.is_reward or witness.drifts.any()
        stirred = (holds.stirs >= _FEWEST_ROWS) & (holds.abrupt | (not could_show_rest))
        chosen = envs & ~holds.excused & (holds.moved | stirred)
        columns = (holds.first_step, holds.last_step, holds.rows, holds.moved, stirred)
        rows = zip(np.flatnonzero(chosen).tolist(), *(column[chosen].tolist() for column in columns), strict=True)
        return [_Hold(*row) for row in rows]

    def finish(self) -> Iterator[Finding]:
        """A recording is judged here, when the camera's usual hold is known."""
        if self._witness is not None:
            self._end(self._witness, np.ones(self._num_envs, bool))
        return self._findings(self._ended)

    def _findings(self, holds: list[_Hold]) -> Iterator[Finding]:
        alike: defaultdict[_Hold, list[int]] = defaultdict(list)
        for hold in holds:
            alike[replace(hold, env=0)].append(hold.env)
        message = "stays exactly the same while the env moves on"
        for hold, envs in alike.items():
            if self._lengths.convict(hold):
                yield Finding("frozen", self._spec, envs, hold.first_step, message, last_step=hold.last_step)


class FrozenCheck(Check):
    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        self._history = context.shared(PictureHistory)
        self._cameras: dict[FieldSpec, _Camera] = {}

    def check(self, window: Window) -> Iterator[Finding]:
        for looks in self._history.looks(window):
            if not looks.spec.shows_the_scene:
                continue
            if looks.spec not in self._cameras:
                self._cameras[looks.spec] = _Camera(looks.spec, self.context)
            yield from self._cameras[looks.spec].follow(window, looks)

    def finish(self) -> Iterator[Finding]:
        for camera in self._cameras.values():
            yield from camera.finish()
