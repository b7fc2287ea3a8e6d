"""Since when each env's picture has stayed the same. A stretch of rows with one picture is a *hold*."""

import numpy as np

from isaaclab_capture.checks.pictures.film import Film
from isaaclab_capture.checks.pictures.fingerprints import fingerprints, in_pieces
from isaaclab_capture.checks.pictures.pixels import differ
from isaaclab_capture.data.arrays import Array, HostArray, Integers, Mask


class Holds:
    """Follows one stream. A picture is compared with the first of its hold, so that a slow drift adds up."""

    def __init__(self, num_envs: int) -> None:
        self._since = np.zeros(num_envs, np.int64)
        self._anchors: HostArray | None = None
        self._last_look = -1
        self._fingerprints: dict[int, int] = {}

    def follow(self, film: Film, numbers: list[int], thumbnails: HostArray, pictures: Array) -> Integers:
        """(K,N): the row from which each look's picture has been shown.

        `thumbnails` are the film's (K,N,h,w,C) at the rows `numbers`, and `pictures` the same at full size.
        """
        since = np.empty(thumbnails.shape[:2], np.int64)
        all_change = _all_change(thumbnails)
        for position, number in enumerate(numbers):
            newest = thumbnails[position]
            if all_change[position] or self._anchors is None or self._anchors.shape != newest.shape:
                self._since[:] = number
                self._anchors = newest.copy()
                self._fingerprints = {}
            else:
                held = self._walk_back(film, number, newest, self._anchors)
                if film.is_thinned:
                    self._look_closer(number, held, newest, self._anchors, pictures[position])
            self._last_look = number
            since[position] = self._since
        return since

    def restart(self, number: int) -> None:
        """Begin a new hold in every env."""
        self._since[:] = number

    def _walk_back(self, film: Film, number: int, newest: HostArray, anchors: HostArray) -> Integers:
        """Find each env's latest change among all frames since the look before. Returns the envs without any."""
        held = np.arange(len(newest))
        latest, later = newest, number
        for earlier in [*reversed(film.between(self._last_look, number)), self._last_look]:
            frames = anchors[held] if earlier == self._last_look else film.take(earlier, held)
            differs = differ(frames, latest)
            if differs.any():
                self._since[held[differs]] = later
                held, latest = held[~differs], latest[~differs]
            if not len(held):
                break
            later = earlier
        kept = anchors[held]
        anchors[...] = newest
        anchors[held] = kept
        return held

    def _look_closer(self, number: int, held: Integers, newest: HostArray, anchors: HostArray, whole: Array) -> None:
        """Where thumbnails have no noise, any pixel between theirs that changes is motion too."""
        exact = held[(newest[held] == anchors[held]).all(axis=(1, 2, 3))]
        current: dict[int, int] = {}
        for piece in in_pieces(len(exact), whole):
            current.update(zip(exact[piece].tolist(), fingerprints(whole[exact[piece]]).tolist(), strict=True))
        moved = [env for env, value in current.items() if self._fingerprints.get(env, value) != value]
        self._since[moved] = number
        self._fingerprints = current


def _all_change(thumbnails: HostArray) -> Mask:
    """(K,): every env's picture differs from that of the look before in this window. It settles most of a dataset."""
    count, num_envs, *shape = thumbnails.shape
    changes = np.zeros(count, bool)
    if count > 1:
        flat = thumbnails.reshape(count * num_envs, *shape)
        changes[1:] = differ(flat[:-num_envs], flat[num_envs:]).reshape(count - 1, num_envs).all(axis=1)
    return changes
