"""A stream's recent frames, and what is known of the rows that they are from. Rows go by their number in the run."""

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from isaaclab_capture.checks.pictures.fingerprints import in_pieces
from isaaclab_capture.checks.pictures.pixels import lines_of, plain
from isaaclab_capture.checks.window import LONGEST_SAMPLE_GAP, Field, Window
from isaaclab_capture.data.arrays import Array, HostArray, Integers, Mask, to_host

FRAMES_BEFORE = 5
"""That a film has from before its new ones: enough for a reset, or the start of a hold, at the end of the last."""

_LONGEST_THUMBNAIL_SIDE = 256  # enough to keep a thin pole, and quick to compare
_TIMELINE_ROWS = 3 * LONGEST_SAMPLE_GAP  # back to the third look before


def _concatenated(parts: list[Array]) -> Array:
    """On their own device, so that a GPU is waited for once."""
    if isinstance(parts[0], np.ndarray):
        return np.concatenate(parts)
    import torch  # loaded already, by whoever made the tensors

    return torch.cat(parts)  # type: ignore[arg-type]


class Film:
    """Thumbnails of the newest frame. Live, a camera that the task doesn't read has them only at looks."""

    def __init__(self, frames: Mapping[int, Array], new_from: int, *, is_thinned: bool) -> None:
        self.is_thinned = is_thinned
        self._frames = frames
        self.numbers = sorted(frames)
        self.new_numbers = self.numbers[bisect_left(self.numbers, new_from) :]
        """Those that the stream's last film didn't have."""

    def __contains__(self, number: int) -> bool:
        return number in self._frames

    def take(self, number: int, envs: Integers | None = None) -> HostArray:
        """(M,h,w,C), as `plain` gives them. Those of all envs may be the driver's own memory."""
        frames = self._frames[number]
        return plain(frames if envs is None else frames[envs])

    def lines(self, numbers: list[int], count: int) -> Iterator[HostArray]:
        """Up to `count` lines of those frames, as (R,N,L,w,C) for a few rows at a time."""
        views = [lines_of(self._frames[number], count) for number in numbers]
        for piece in in_pieces(len(views), views[0][None]):
            yield plain(_concatenated([view[None] for view in views[piece]]))

    def gather(self, wanted: Sequence[tuple[int, Integers]]) -> HostArray:
        """What `take` gives for each row and its envs, end to end."""
        return plain(_concatenated([self._frames[number][envs] for number, envs in wanted]))

    def between(self, first: int, last: int) -> list[int]:
        """The rows that it has after `first` and before `last`."""
        return self.numbers[bisect_right(self.numbers, first) : bisect_left(self.numbers, last)]

    def before(self, number: int) -> int | None:
        position = bisect_left(self.numbers, number)
        return self.numbers[position - 1] if position else None


class FilmMaker:
    """Makes a film of each window of one stream. Where the driver keeps no thumbnails, it keeps the last few."""

    def __init__(self) -> None:
        self._tail: dict[int, Array] = {}
        self._next_number = 0

    def film(self, window: Window, field: Field) -> Film:
        frames = field.thumbnails
        if frames is None:
            numbers = (window.first_row + field.rows).tolist()
            thumbnails = _thumbnails(field)
            frames = self._tail | dict(zip(numbers, thumbnails, strict=True))
            own_copies = zip(numbers[-FRAMES_BEFORE:], thumbnails[-FRAMES_BEFORE:].copy(), strict=True)
            self._tail = dict([*self._tail.items(), *own_copies][-FRAMES_BEFORE:])
        whole_shape = field.spec.newest_frame(field.values[0]).shape
        film = Film(frames, self._next_number, is_thinned=frames[max(frames)].shape != whole_shape)
        self._next_number = window.first_row + len(window)
        return film


def _thumbnails(field: Field) -> HostArray:
    frames = field.spec.newest_frame(to_host(field.values))
    stride = -(-max(frames.shape[2:4]) // _LONGEST_THUMBNAIL_SIDE)
    return frames[:, :, ::stride, ::stride]


@dataclass(frozen=True)
class Timeline:
    """R consecutive rows, which end with the latest window's."""

    first: int
    steps: Integers
    is_step: Mask
    episode_starts: Integers
    """(R,N)."""

    def step(self, number: int) -> int:
        return int(self.steps[self._position(number)])

    def starts(self, number: int) -> Integers:
        """(N,)."""
        return np.asarray(self.episode_starts[self._position(number)])

    def _position(self, number: int) -> int:
        return max(number - self.first, 0)  # a stream that was absent for long is placed at the oldest row


class RecentRows:
    """Remembers the last few windows, but none of their fields."""

    def __init__(self) -> None:
        self._pieces: deque[Timeline] = deque()

    def follow(self, window: Window) -> None:
        while len(self._pieces) > 1 and window.first_row - self._pieces[1].first >= _TIMELINE_ROWS:
            self._pieces.popleft()
        self._pieces.append(Timeline(window.first_row, window.steps, window.is_step, window.episode_starts))

    def timeline(self) -> Timeline:
        return Timeline(
            self._pieces[0].first,
            np.concatenate([piece.steps for piece in self._pieces]),
            np.concatenate([piece.is_step for piece in self._pieces]),
            np.concatenate([piece.episode_starts for piece in self._pieces]),
        )
