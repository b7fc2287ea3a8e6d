"""How a picture came to a stop. A robot that drives out of view leaves a still or empty picture too."""

from collections import deque
from typing import NamedTuple

import numpy as np

from isaaclab_capture.checks.window import Field
from isaaclab_capture.data.arrays import Array, HostArray, Integers, Mask, to_host

_LARGE_CHANGE = 0.25  # of the pixels; a robot at the edge of the view covers less
_EDGE = 0.5  # of the way from the picture's middle to its border
_NOT_LEFT = np.iinfo(np.int64).min


class _EarlierLook(NamedTuple):
    thumbnail: Array | None
    episode_starts: Integers


def _changed_pixels(before: HostArray, after: HostArray) -> Mask:
    """Two (M,h,w,C) to (M,h,w). NaN equals NaN."""
    differs = before != after
    if before.dtype.kind == "f":
        differs &= ~(np.isnan(before) & np.isnan(after))
    return np.asarray(np.logical_or.reduce([differs[..., channel] for channel in range(differs.shape[-1])]))


def _judge_change(changed: Mask) -> tuple[Mask, Mask]:
    """(M,h,w) to two (M,): whether the change is large, and whether it is small with its centre near an edge."""
    _, height, width = changed.shape
    counts = changed.sum(axis=(1, 2))
    vertical = changed.sum(axis=2) @ np.linspace(-1, 1, height)
    horizontal = changed.sum(axis=1) @ np.linspace(-1, 1, width)
    is_large = counts >= _LARGE_CHANGE * height * width
    is_near_edge = np.maximum(np.abs(vertical), np.abs(horizontal)) > _EDGE * counts
    return is_large, is_near_edge & ~is_large


class Departures:
    """Follows one stream. A departure excuses an env until its picture changes or its episode ends."""

    def __init__(self, num_envs: int) -> None:
        self._earlier: deque[_EarlierLook] = deque(maxlen=2)
        self._just_changed = np.zeros(num_envs, bool)
        self._left_in_episode = np.full(num_envs, _NOT_LEFT)

    def follow(self, field: Field, episode_starts: Integers, changed: Mask, is_empty: Mask) -> tuple[Mask, Mask]:
        """From (K,N) each to two (K,N): the robot has left the view; the picture stops here, after a large change."""
        has_left, stops_abruptly = np.zeros((2, *changed.shape), bool)
        changed_before = np.concatenate([self._just_changed[None], changed[:-1]])
        empties = changed & is_empty
        stops = ~changed & changed_before

        def look(position: int) -> _EarlierLook:
            if position < 0:
                return self._earlier[position]
            return _EarlierLook(field.thumbnail(int(field.rows[position])), episode_starts[position])

        if empties.any() or stops.any() or (self._left_in_episode != _NOT_LEFT).any():
            for position in range(len(changed)):
                self._left_in_episode[changed[position]] = _NOT_LEFT
                if empties[position].any():
                    self._judge(look(position - 1), look(position), empties[position])
                if stops[position].any():
                    stops_abruptly[position] = self._judge(look(position - 2), look(position), stops[position])
                has_left[position] = self._left_in_episode == episode_starts[position]
        self._earlier.extend([look(position) for position in range(len(changed))[-2:]])
        self._just_changed = changed[-1]
        return has_left, stops_abruptly

    def _judge(self, before: _EarlierLook, after: _EarlierLook, chosen: Mask) -> Mask:
        """Note which of the `chosen` envs have left. Returns (N,): those whose change was large."""
        is_large = np.zeros(len(chosen), bool)
        if before.thumbnail is None or after.thumbnail is None or before.thumbnail.shape != after.thumbnail.shape:
            return is_large
        envs = np.flatnonzero(chosen).tolist()
        changed = _changed_pixels(to_host(before.thumbnail[envs]), to_host(after.thumbnail[envs]))
        is_large[envs], has_left = _judge_change(changed)
        self._left_in_episode[envs] = np.where(has_left, before.episode_starts[envs], _NOT_LEFT)
        return is_large
