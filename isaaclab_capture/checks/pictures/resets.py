"""How a stream's picture changes around each reset. A reset makes it jump, and a stale frame makes the jump late."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from isaaclab_capture.checks.pictures.film import Film, Timeline
from isaaclab_capture.checks.pictures.history import Footage
from isaaclab_capture.checks.pictures.pixels import change_beyond, differ, noise_between
from isaaclab_capture.data.arrays import Floats, HostArray, Integers

_ROWS_AFTER = 2  # a reset, that are needed to judge it
_MOST_RESETS = 64  # that are measured in one row, so that thousands at once cost no more
# A jump is late if the change on the step after the reset is at least these multiples:
_OF_CHANGE_AT_RESET = 1.25  # a stale frame is one ordinary step from the last, so this needs only a margin
_OF_NEXT_CHANGE = 2.0  # or the episode simply starts with fast motion
_OF_USUAL_JUMP = 0.4  # or it is too small to be a reset's
_OF_LARGEST_MOVE = 1.5  # and then it is clear, since no step within an episode has come near it
_GLARING = 3.0  # times the largest move and the change at the reset
_MOST_LATE = 16  # of one film, since each takes a closer look
_NEARBY_ROWS = 8  # on each side of a reset, which show how the env moves just then
_AS_LARGE = 0.8
_JUMP_SMOOTHING = 0.1  # the usual jump follows about the last ten groups of resets


class Timing(IntEnum):
    UNCLEAR = 0
    FRESH = 1
    LATE = 2
    CLEARLY_LATE = 3
    GLARINGLY_LATE = 4


class Resets(NamedTuple):
    """M resets, in the order of their steps."""

    steps: Integers
    envs: Integers
    timings: Integers


def _rows_with_resets(film: Film, timeline: Timeline) -> Iterator[tuple[int, Integers]]:
    """Each newly complete row that begins episodes, with their envs. It has an unbroken row before, and two after."""
    first = max(film.new_numbers[0] - _ROWS_AFTER - timeline.first, 1)
    stop = film.new_numbers[-1] - _ROWS_AFTER - timeline.first + 1
    if stop <= first:
        return
    before, reset, after, later = (slice(first + offset, stop + offset) for offset in range(-1, _ROWS_AFTER + 1))
    starts, steps = timeline.episode_starts, timeline.steps
    begins = (starts[reset] != starts[before]) & (starts[reset] == starts[later])
    is_unbroken = (steps[reset] - steps[before] <= 1) & (steps[later] - steps[reset] == _ROWS_AFTER)
    is_unbroken &= timeline.is_step[after] & timeline.is_step[later]
    for position in np.flatnonzero(is_unbroken & begins.any(axis=1)).tolist():
        number = timeline.first + first + position
        if all(row in film for row in range(number - 1, number + _ROWS_AFTER + 1)):
            envs = begins[position].nonzero()[0]
            yield number, envs[:: -(-len(envs) // _MOST_RESETS)]


def _moves_so_anyway(footage: Footage, number: int, env: int) -> bool:
    """Whether the change after a reset at row `number` is one that the env also makes in mid-episode.

    An agent that always turns first makes the same large change after every reset. A repeated frame has no such excuse.
    """
    film, starts = footage.film, footage.timeline.starts

    nearby = film.between(number - _NEARBY_ROWS, number + _NEARBY_ROWS)
    followers = [row for row in nearby if row - 1 in film and row != number + 1]
    rows = [number, number + 1, *(row for row in followers if starts(row - 1)[env] == starts(row)[env])]
    frames = film.gather([(row + offset, np.array([env])) for offset in (-1, 0) for row in rows])
    before, after = frames[: len(rows)], frames[len(rows) :]
    at_reset, after_reset, *ordinary = change_beyond(before, after, noise_between(before, after)).tolist()
    return bool(at_reset > 0 and max(ordinary, default=0) >= _AS_LARGE * after_reset)


class ResetTimer:
    """Follows one stream."""

    def __init__(self) -> None:
        self.changes_every_step = False
        """It has been seen to. A camera that is slower than the simulation is late by design."""
        self._very_first: HostArray | None = None
        self._usual_jump = 0.0
        self._largest_move = 0.0

    def follow(self, footage: Footage) -> Resets | None:
        film, timeline = footage.film, footage.timeline
        if film.new_numbers[0] == 0 and not timeline.is_step[0]:
            self._very_first = film.take(0).copy()
        if not self.changes_every_step:
            self._watch_pace(film, timeline)
        rows = list(_rows_with_resets(film, timeline))
        if not rows:
            return None
        steps = np.concatenate([np.full(len(envs), timeline.step(number)) for number, envs in rows])
        envs = np.concatenate([envs for _, envs in rows])
        offsets = range(-1, _ROWS_AFTER + 1)
        gathered = film.gather([(number + offset, envs) for offset in offsets for number, envs in rows])
        frames = list(gathered.reshape(len(offsets), len(envs), *gathered.shape[1:]))
        timings = self._time(frames)
        is_late = timings >= Timing.LATE
        if is_late.any():
            timings[is_late] = self._reconsider(footage, timings[is_late], envs[is_late], [f[is_late] for f in frames])
        numbers = np.concatenate([np.full(len(envs), number) for number, envs in rows])
        late = np.flatnonzero(timings >= Timing.LATE)
        timings[late[_MOST_LATE:]] = Timing.UNCLEAR
        for index in late[:_MOST_LATE].tolist():
            if _moves_so_anyway(footage, int(numbers[index]), int(envs[index])):
                timings[index] = Timing.FRESH
        return Resets(steps, envs, timings)

    def _watch_pace(self, film: Film, timeline: Timeline) -> None:
        last = film.numbers[-1]
        if last - 1 in film and last - 2 in film:
            oldest, middle, newest = (film.take(number) for number in range(last - 2, last + 1))
            is_one_episode = timeline.starts(last - 2) == timeline.starts(last)
            self.changes_every_step = bool((differ(oldest, middle) & differ(middle, newest) & is_one_episode).any())

    def _time(self, frames: list[HostArray]) -> Integers:
        """From the four (M,h,w,C) frames around each reset."""
        noise = noise_between(frames[2], frames[3])
        at_reset, after, later = (change_beyond(frames[row], frames[row + 1], noise) for row in range(3))
        self._learn(np.maximum(at_reset, after), later)
        self.changes_every_step |= bool(np.any((after > 0) & (later > 0)))

        stands_out = (after > _OF_NEXT_CHANGE * later) & (after > _OF_USUAL_JUMP * self._usual_jump)
        is_late = (after > _OF_CHANGE_AT_RESET * at_reset) & (stands_out | (at_reset == 0))
        is_clear = is_late & (after > _OF_LARGEST_MOVE * self._largest_move) & (self._largest_move > 0)
        timings = np.full(len(after), Timing.UNCLEAR, np.int64)
        timings[at_reset > after] = Timing.FRESH
        timings[is_late] = Timing.LATE
        timings[is_clear] = Timing.CLEARLY_LATE
        timings[is_clear & (after > _GLARING * np.maximum(at_reset, self._largest_move))] = Timing.GLARINGLY_LATE
        return timings

    def _reconsider(self, footage: Footage, timings: Integers, envs: Integers, frames: list[HostArray]) -> Integers:
        """A light that goes out is no late jump. Nor is a frame stale that equals the very first, which had no past."""
        timings = np.where(footage.exposure.is_blank(frames[2]), Timing.UNCLEAR, timings)
        if self._very_first is not None and self._very_first.shape[1:] == frames[1].shape[1:]:
            timings[~differ(self._very_first[envs], frames[1])] = Timing.UNCLEAR
        return timings

    def _learn(self, jumps: Floats, moves: Floats) -> None:
        median = float(np.sort(jumps)[(len(jumps) - 1) // 2])
        weight = _JUMP_SMOOTHING if self._usual_jump else 1.0
        self._usual_jump += weight * (median - self._usual_jump)
        self._largest_move = max(self._largest_move, float(moves.max()))
