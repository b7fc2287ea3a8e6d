"""`stale_reset`: the first frame of an episode still shows the one before.

A reset makes the picture jump. If the jump comes a step late, the frame at the reset was the old episode's.
"""

import itertools
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from isaaclab_capture.checks.base import Check, RunContext
from isaaclab_capture.checks.looks import PictureHistory
from isaaclab_capture.checks.window import LOOK_EVERY, Field, Window
from isaaclab_capture.data.arrays import Array, Floats, HostArray, Integers, Mask, to_host
from isaaclab_capture.data.fields import FieldSpec
from isaaclab_capture.data.finding import Finding

_ROWS_AROUND = 4  # the one before a reset, its own, and two after

# A jump is late if the change on the step after the reset is at least these multiples:
_OF_CHANGE_AT_RESET = 1.25  # a stale frame is one ordinary step from the last, so this needs only a margin
_OF_NEXT_CHANGE = 2.0  # or the episode simply starts with fast motion
_OF_USUAL_JUMP = 0.4  # or it is too small to be a reset's
# One late jump convicts only between these. Below, it may be motion in a coarse picture; above, a light going out.
_OF_LARGEST_MOVE = 1.5
_MOST_OF_USUAL_JUMP = 4.0
_CONVICTING_STREAK = 3  # late jumps in a row, in one env
_JUMP_SMOOTHING = 0.1  # the usual jump follows about the last ten groups of resets


class _Resets(NamedTuple):
    """The envs that began an episode in one row."""

    row: int
    """In the current window; negative for one before it."""
    step: int
    envs: list[int]


class _Measured(NamedTuple):
    """M resets."""

    steps: list[int]
    envs: list[int]
    changes: Floats
    """(M,3): how much the picture changed at the reset, and on each of the two steps after."""


def _changes(flat: HostArray) -> Floats:
    """(4,M,values) to (M,3): the sum of the absolute differences from each frame to the next."""
    is_bytes = flat.dtype == np.uint8
    if not is_bytes:
        flat = np.where(np.isfinite(flat), flat, 0).astype(np.float32, copy=False)
    gaps = np.maximum(flat[1:], flat[:-1]) - np.minimum(flat[1:], flat[:-1])  # bytes stay bytes
    return np.asarray(gaps.sum(axis=2, dtype=np.uint32 if is_bytes else np.float32), np.float64).T


def _measure(resets: Iterable[_Resets], thumbnail: Callable[[int], Array | None]) -> _Measured | None:
    steps: list[int] = []
    envs: list[int] = []
    pieces: list[list[HostArray]] = [[] for _ in range(_ROWS_AROUND)]
    for reset in resets:
        frames = [frame for frame in map(thumbnail, range(reset.row - 1, reset.row + 3)) if frame is not None]
        if len(frames) < _ROWS_AROUND:
            continue
        steps += [reset.step] * len(reset.envs)
        envs += reset.envs
        first = reset.envs[0]
        chosen = slice(first, first + 1) if len(reset.envs) == 1 else reset.envs  # a slice costs no copy
        for piece, frame in zip(pieces, frames, strict=True):
            piece.append(to_host(frame[chosen]))
    if not envs:
        return None
    stacked = np.concatenate([frame for piece in pieces for frame in piece])
    return _Measured(steps, envs, _changes(stacked.reshape(_ROWS_AROUND, len(envs), -1)))


class _Camera:
    """Judges the resets of one stream in groups, since a median needs several."""

    def __init__(self, spec: FieldSpec, num_envs: int) -> None:
        self._last_thumbnails: dict[int, Array | None] = {}
        self._groups: defaultdict[int, list[_Measured]] = defaultdict(list)
        """Those not yet judged, by the stretch of `LOOK_EVERY` rows that they were complete in."""
        self._spec = spec
        self._usual_jump = 0.0
        self._largest_move = 0.0
        self._streaks = np.zeros(num_envs, np.int64)

    def measure(self, field: Field, window: Window, resets: list[_Resets]) -> None:
        """Take in those of `resets` that have all four frames."""

        def thumbnail(row: int) -> Array | None:
            kept = field.thumbnail(row)
            return self._last_thumbnails.get(row) if kept is None else kept

        def stretch(reset: _Resets) -> int:
            return (window.first_row + reset.row + 2) // LOOK_EVERY

        if field.kept_thumbnail is not None and thumbnail(len(window) - 2) is None:
            return  # live, and kept only at looks
        for number, group in itertools.groupby(resets, stretch):
            if measured := _measure(group, thumbnail):
                self._groups[number].append(measured)
        if field.kept_thumbnail is None:  # or the driver reaches back itself
            self._last_thumbnails = {row: thumbnail(len(window) + row) for row in range(1 - _ROWS_AROUND, 0)}

    def judge(self, before_stretch: float) -> Iterator[Finding]:
        for stretch in [stretch for stretch in self._groups if stretch < before_stretch]:
            group = self._groups.pop(stretch)
            envs = [env for measured in group for env in measured.envs]
            steps = np.array([step for measured in group for step in measured.steps])
            is_stale = self._are_stale(envs, np.concatenate([measured.changes for measured in group]))
            for step in dict.fromkeys(steps[is_stale].tolist()):
                yield Finding(
                    "stale_reset",
                    self._spec,
                    np.array(envs)[is_stale & (steps == step)].tolist(),
                    step,
                    "still shows the old episode on the first frame after a reset",
                    detail="Render again after resets.",
                )

    def _are_stale(self, envs: list[int], changes: Floats) -> Mask:
        at_reset, after, later = changes.T
        self._learn(np.maximum(at_reset, after), later)
        is_late = after > _OF_CHANGE_AT_RESET * at_reset
        is_late &= after > _OF_NEXT_CHANGE * later
        is_late &= after > _OF_USUAL_JUMP * self._usual_jump
        is_late &= (at_reset > 0) | (later > 0)  # a slower camera is late by design, and never changes twice running
        self._streaks[envs] = (self._streaks[envs] + 1) * is_late
        is_clear = after > _OF_LARGEST_MOVE * self._largest_move
        is_clear &= after < _MOST_OF_USUAL_JUMP * self._usual_jump
        return np.asarray(is_late & (is_clear | (self._streaks[envs] >= _CONVICTING_STREAK)))

    def _learn(self, jumps: Floats, moves: Floats) -> None:
        median = float(np.sort(jumps)[(len(jumps) - 1) // 2])
        weight = _JUMP_SMOOTHING if self._usual_jump else 1.0
        self._usual_jump += weight * (median - self._usual_jump)
        self._largest_move = max(self._largest_move, float(moves.max()))


class _Timeline(NamedTuple):
    """A window's rows, after the last few of the windows before."""

    steps: Integers
    is_step: Mask
    episode_starts: Integers

    def resets(self, rows_in_window: int) -> Iterator[_Resets]:
        """Each row with a new episode that has an unbroken row before it and two steps after."""
        if len(self.steps) < _ROWS_AROUND:
            return
        before, reset, after, later = (slice(start, len(self.steps) + start - 3) for start in range(_ROWS_AROUND))
        begins = self.episode_starts[reset] != self.episode_starts[before]
        if not begins.any():
            return
        begins &= self.episode_starts[reset] == self.episode_starts[later]
        is_unbroken = (self.steps[reset] - self.steps[before] <= 1) & (self.steps[later] - self.steps[reset] == 2)
        is_unbroken &= self.is_step[after] & self.is_step[later]
        for position in np.flatnonzero(is_unbroken & begins.any(axis=1)).tolist():
            row = position + 1 + rows_in_window - len(self.steps)
            yield _Resets(row, int(self.steps[position + 1]), begins[position].nonzero()[0].tolist())


class StaleResetCheck(Check):
    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        self._history = context.shared(PictureHistory)
        self._cameras: dict[FieldSpec, _Camera] = {}
        self._unexamined: deque[_Timeline] = deque()

    def check(self, window: Window) -> Iterator[Finding]:
        self._remember(window)
        fields = [field for field in window.pictures() if field.spec.shows_the_scene]
        if not fields:
            return
        self._history.looks(window)  # which tell the copies
        resets = list(self._take_timeline().resets(len(window)))
        for field in fields:
            if field.spec in self._history.copies:
                self._cameras.pop(field.spec, None)
                continue
            if field.spec not in self._cameras:
                self._cameras[field.spec] = _Camera(field.spec, len(self.context.env_ids))
            camera = self._cameras[field.spec]
            camera.measure(field, window, resets)
            yield from camera.judge((window.first_row + len(window)) // LOOK_EVERY)

    def finish(self) -> Iterator[Finding]:
        for camera in self._cameras.values():
            yield from camera.judge(np.inf)

    def _remember(self, window: Window) -> None:
        """Keep the rows until a window has pictures, but no further back than there can be thumbnails."""
        while sum(len(earlier.steps) for earlier in list(self._unexamined)[1:]) >= LOOK_EVERY + _ROWS_AROUND:
            self._unexamined.popleft()
        self._unexamined.append(_Timeline(window.steps, window.is_step, window.episode_starts))

    def _take_timeline(self) -> _Timeline:
        timeline = _Timeline(*(np.concatenate(parts) for parts in zip(*self._unexamined, strict=True)))
        last = slice(1 - _ROWS_AROUND, None)  # a reset in these rows is not complete yet
        self._unexamined = deque(
            [_Timeline(timeline.steps[last], timeline.is_step[last], timeline.episode_starts[last])]
        )
        return timeline
