"""How a picture came to a stop. A robot that drives out of view leaves a still or empty picture too."""

from collections.abc import Iterator

import numpy as np

from isaaclab_capture.checks.pictures.film import Film, Timeline
from isaaclab_capture.checks.pictures.pixels import gaps_between, noise_between
from isaaclab_capture.data.arrays import Floats, HostArray, Integers, Mask

_LARGE_CHANGE = 0.25  # of the pixels; a robot at the edge of the view covers less
# Both of the way from the picture's middle to its border.
_NEAR_EDGE = 0.5
_AT_EDGE = 0.88
_APPROACH_ROWS = 4  # for so long a robot that leaves has been near the edge, and nothing else has moved
_SHORTEST_STOP = 3  # rows; shorter holds are too many to be judged
_NOT_LEFT = np.iinfo(np.int64).min


def _changed_pixels(before: HostArray, after: HostArray) -> Mask:
    """Two (M,h,w,C) to (M,h,w)."""
    exceeds = gaps_between(before, after) > noise_between(before, after).astype(before.dtype)[:, None, None, None]
    return np.asarray(np.logical_or.reduce([exceeds[..., channel] for channel in range(exceeds.shape[-1])]))


def _profiles(changed: Mask) -> Iterator[tuple[Integers, Floats]]:
    """Toward each of the four edges: the (M,side) changed pixels at each place, and the places from -1 to 1."""
    for counts in (changed.sum(axis=1), changed.sum(axis=2)):
        places = np.linspace(-1, 1, counts.shape[1])
        yield counts, places
        yield counts, -places


def _is_near_an_edge(changed: Mask) -> Mask:
    """(M,h,w) to (M,): the change is small, and its centre is near an edge, if there is any."""
    is_near = [(counts * (places - _NEAR_EDGE)).sum(axis=1) >= 0 for counts, places in _profiles(changed)]
    return np.asarray(np.any(is_near, axis=0) & ~_is_large(changed))


def _is_at_an_edge(changed: Mask) -> Mask:
    """The change touches an edge, and all of it lies on that side."""
    found = np.zeros(len(changed), bool)
    for counts, places in _profiles(changed):
        found |= counts[:, places >= _AT_EDGE].any(axis=1) & ~counts[:, places < 0].any(axis=1)
    return found


def _is_large(changed: Mask) -> Mask:
    return np.asarray(changed.mean(axis=(1, 2)) >= _LARGE_CHANGE)


class Departures:
    """Follows one stream. A departure excuses an env until its picture changes or its episode ends."""

    def __init__(self, num_envs: int) -> None:
        self._judged_hold = np.full(num_envs, -1)
        self._left_in_episode = np.full(num_envs, _NOT_LEFT)
        self._was_large = np.zeros(num_envs, bool)
        self._was_empty = np.zeros((1, num_envs), bool)

    def follow(
        self, film: Film, timeline: Timeline, numbers: Integers, held_since: Integers, is_empty: Mask
    ) -> tuple[Mask, Mask]:
        """Two (K,N): the robot has left the view; the hold began with a change of much of the picture."""
        has_left, is_abrupt = np.zeros((2, *held_since.shape), bool)
        has_stopped = is_empty | (numbers[:, None] - held_since >= _SHORTEST_STOP)
        stays_empty = is_empty & np.concatenate([self._was_empty, is_empty[:-1]])
        self._was_empty = is_empty[-1:]
        for position in np.flatnonzero(has_stopped.any(axis=1)).tolist():
            since, stopped = held_since[position], has_stopped[position]
            is_new = stopped & (since != self._judged_hold) & ~stays_empty[position]
            for first_row in set(since[is_new].tolist()):
                self._judge(film, timeline, first_row, np.flatnonzero(is_new & (since == first_row)))
            has_left[position] = stopped & (self._left_in_episode == timeline.starts(numbers[position]))
            is_abrupt[position] = stopped & self._was_large
        return has_left, is_abrupt

    def excuse_all(self, number: int, episode_starts: Integers) -> None:
        """Any robot may have left the view unseen, before the holds that begin at row `number`."""
        self._judged_hold[:] = number
        self._left_in_episode[:] = episode_starts
        self._was_large[:] = False

    def _judge(self, film: Film, timeline: Timeline, first_row: int, envs: Integers) -> None:
        self._judged_hold[envs] = first_row
        self._left_in_episode[envs] = _NOT_LEFT
        self._was_large[envs] = False
        row_before = film.before(first_row)
        if row_before is None or first_row not in film:
            return
        after = film.take(first_row, envs)
        changed = _changed_pixels(film.take(row_before, envs), after)
        self._was_large[envs] = _is_large(changed)
        leaves = _is_near_an_edge(changed)
        if first_row - row_before == 1:  # whereas at the look before, the robot may have been some way from the edge
            leaves &= _is_at_an_edge(changed)
        approach = film.between(first_row - _APPROACH_ROWS - 1, row_before)
        if leaves.any() and approach:
            leaves &= _is_near_an_edge(_changed_pixels(film.take(approach[0], envs), after))
        self._left_in_episode[envs] = np.where(leaves, timeline.starts(row_before)[envs], _NOT_LEFT)
