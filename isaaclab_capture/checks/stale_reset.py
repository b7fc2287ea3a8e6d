"""`stale_reset`: the first frame of an episode still shows the one before.

A reset makes the picture jump. If the jump comes a step late, the frame at the reset was the old episode's.
"""

from collections import defaultdict
from collections.abc import Iterator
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
    """The M envs that began an episode in one row."""

    step: int
    envs: list[int]
    changes: Floats
    """(M,3): how much the picture changed at the reset, and on each of the two steps after."""


def _changes(frames: HostArray) -> Floats:
    """(4,M,h,w,C) to (M,3): the sum of the absolute differences from each frame to the next."""
    flat = frames.reshape(*frames.shape[:2], -1)
    is_bytes = flat.dtype == np.uint8
    if not is_bytes:
        flat = np.where(np.isfinite(flat), flat, 0).astype(np.float32, copy=False)
    gaps = np.maximum(flat[1:], flat[:-1]) - np.minimum(flat[1:], flat[:-1])  # bytes stay bytes
    return np.asarray(gaps.sum(axis=2, dtype=np.uint32 if is_bytes else np.float32), np.float64).T


class _Camera:
    """Judges the resets of one stream in groups, since a median needs several."""

    def __init__(self, spec: FieldSpec, num_envs: int) -> None:
        self.last_thumbnails: list[Array | None] = []
        self.groups: defaultdict[int, list[_Resets]] = defaultdict(list)
        """Those not yet judged, by the stretch of `LOOK_EVERY` rows that they were complete in."""
        self._spec = spec
        self._usual_jump = 0.0
        self._largest_move = 0.0
        self._streaks = np.zeros(num_envs, np.int64)

    def judge(self, before_stretch: float) -> Iterator[Finding]:
        for stretch in [stretch for stretch in self.groups if stretch < before_stretch]:
            group = self.groups.pop(stretch)
            envs = [env for resets in group for env in resets.envs]
            steps = np.array([resets.step for resets in group for _ in resets.envs])
            is_stale = self._are_stale(envs, np.concatenate([resets.changes for resets in group]))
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

    def resets(self) -> Iterator[tuple[int, list[int]]]:
        """Each row with a new episode that has an unbroken row before it and two steps after, and those envs."""
        before, reset, after, later = (slice(start, len(self.steps) + start - 3) for start in range(_ROWS_AROUND))
        begins = self.episode_starts[reset] != self.episode_starts[before]
        if not begins.any():
            return
        begins &= self.episode_starts[reset] == self.episode_starts[later]
        is_unbroken = (self.steps[reset] - self.steps[before] <= 1) & (self.steps[later] - self.steps[reset] == 2)
        is_unbroken &= self.is_step[after] & self.is_step[later]
        for position in np.flatnonzero(is_unbroken & begins.any(axis=1)).tolist():
            yield position + 1, np.flatnonzero(begins[position]).tolist()


class StaleResetCheck(Check):
    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        self._history = context.shared(PictureHistory)
        self._cameras: dict[FieldSpec, _Camera] = {}
        self._earlier: _Timeline | None = None

    def check(self, window: Window) -> Iterator[Finding]:
        fields = [field for field in window.fields if field.spec.shows_the_scene]
        if not fields:
            self._earlier = None
            return
        self._history.looks(window)  # which tell the copies
        timeline = self._extend_timeline(window)
        resets = list(timeline.resets()) if len(timeline.steps) >= _ROWS_AROUND else []
        for field in fields:
            if field.spec in self._history.copies:
                self._cameras.pop(field.spec, None)
                continue
            if field.spec not in self._cameras:
                self._cameras[field.spec] = _Camera(field.spec, len(self.context.env_ids))
            camera = self._cameras[field.spec]
            _measure(camera, field, window, timeline, resets)
            yield from camera.judge((window.first_row + len(window)) // LOOK_EVERY)

    def finish(self) -> Iterator[Finding]:
        for camera in self._cameras.values():
            yield from camera.judge(np.inf)

    def _extend_timeline(self, window: Window) -> _Timeline:
        timeline = _Timeline(window.steps, window.is_step, window.episode_starts)
        if self._earlier is not None:
            timeline = _Timeline(*(np.concatenate(parts) for parts in zip(self._earlier, timeline, strict=True)))
        last = slice(1 - _ROWS_AROUND, None)
        self._earlier = _Timeline(timeline.steps[last], timeline.is_step[last], timeline.episode_starts[last])
        return timeline


def _measure(
    camera: _Camera, field: Field, window: Window, timeline: _Timeline, resets: list[tuple[int, list[int]]]
) -> None:
    """Add the `resets` that have all four frames to the camera's groups."""
    earlier_rows = len(timeline.steps) - len(window)

    def thumbnail(row: int) -> Array | None:
        """By the window's row, which is negative for one of the windows before."""
        if row >= 0:
            return field.thumbnail(row)
        return camera.last_thumbnails[row] if -row <= len(camera.last_thumbnails) else None

    for position, envs in resets:
        rows = range(position - earlier_rows - 1, position - earlier_rows + 3)
        frames = [frame for frame in map(thumbnail, rows) if frame is not None]
        if len(frames) == _ROWS_AROUND and len({frame.shape for frame in frames}) == 1:
            changes = _changes(np.stack([to_host(frame[envs]) for frame in frames]))
            stretch = (window.first_row + rows[-1]) // LOOK_EVERY
            camera.groups[stretch].append(_Resets(int(timeline.steps[position]), envs, changes))
    camera.last_thumbnails = [thumbnail(row) for row in range(len(window) + 1 - _ROWS_AROUND, len(window))]
