"""The looks at one stream: what all checks of pictures need to know of it, worked out once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from isaaclab_capture.checks.detectors import nonfinite_images
from isaaclab_capture.checks.pictures.departures import Departures
from isaaclab_capture.checks.pictures.exposure import Exposure
from isaaclab_capture.checks.pictures.film import Film, Timeline
from isaaclab_capture.checks.pictures.fingerprints import in_pieces
from isaaclab_capture.checks.pictures.holds import Holds
from isaaclab_capture.checks.pictures.pixels import lines_of, plain
from isaaclab_capture.checks.pictures.witness import Pace, Witness, WitnessReader
from isaaclab_capture.checks.window import LONGEST_SAMPLE_GAP, Field, Window, is_sample_row
from isaaclab_capture.data.arrays import Array, Floats, HostArray, Integers, Mask, to_host
from isaaclab_capture.data.fields import FieldSpec

_SAMPLED_LINES = 8  # enough to clear nearly every healthy picture, and to tell how its parts are lit
_PATCHES_IN_A_LINE = 4


@dataclass(frozen=True, kw_only=True)
class Looks:
    """One stream at the K rows of a window that have it. Arrays are (K,N) unless they say otherwise."""

    spec: FieldSpec
    film: Film
    timeline: Timeline
    exposure: Exposure
    pictures: Array
    """(K,N,H,W,C): the newest frames at full size, on the driver's device."""
    thumbnails: HostArray
    """(K,N,h,w,C), as `plain` gives them."""
    rows: Integers
    """(K,), in the window."""
    numbers: Integers
    """(K,), in the run."""
    steps: Integers
    """(K,)."""
    is_step: Mask
    """(K,)."""
    spaced: list[int]
    """The positions along K that are as far apart as the looks of a live run."""
    episode_starts: Integers
    restarts: Mask
    """A new episode has begun since the look before."""
    held_since: Integers
    """The row from which the picture has been the same, but for noise."""
    changed: Mask
    """At any row since the look before. The very first picture has not."""
    blank: Mask
    nonfinite: Mask
    """No pixel is finite."""
    featureless: Mask
    """Either of those, or a view of one symbol. Motion leaves no trace in it."""
    has_left: Mask
    """The robot is taken to have left the view."""
    stopped_abruptly: Mask
    """The picture holds, after a change of much of it."""
    witness: Witness
    may_be_stuck: bool
    """Some picture is empty, or is the same as at the look before."""

    @cached_property
    def empty(self) -> Mask:
        return self.blank | self.nonfinite

    @cached_property
    def lines(self) -> HostArray:
        """(S,N,L,w,C): a few lines of each picture at the S `spaced` looks, without alpha."""
        return to_host(lines_of(self.thumbnails, _SAMPLED_LINES))[self.spaced][..., :3]

    @cached_property
    def patches(self) -> HostArray:
        """(S,N,P,C): the mean colour in P parts of those lines."""
        lines = self.lines
        *batch, _, width, channels = lines.shape
        length = max(width // _PATCHES_IN_A_LINE, 1)
        parts = lines[:, :, :, : width // length * length].reshape(*batch, -1, length, channels)
        by_column = np.moveaxis(parts, 3, 0).astype(np.float32, order="C")  # so that long rows are added
        return np.asarray(by_column.sum(axis=0) / length)


class LookBefore:
    """For each of a window's K looks, what some array held at the look before."""

    def __init__(self) -> None:
        self._last: HostArray | None = None

    def shift(self, current: HostArray) -> HostArray:
        """(K,...) to (K,...). The first look of all, or of a new shape, is given its own."""
        first = current[:1]
        if self._last is not None and self._last.shape == first.shape:
            first = self._last
        self._last = current[-1:]
        return first if len(current) == 1 else np.concatenate([first, current[:-1]])


def _as_batch(pictures: Array) -> Array:
    """(K,N,...) to (K*N,...)."""
    return pictures.reshape(-1, *pictures.shape[2:])


class Onlooker:
    """Takes the looks at one stream, and remembers what it needs from each to the next."""

    def __init__(self, exposure: Exposure, num_envs: int) -> None:
        self._exposure = exposure
        self._holds = Holds(num_envs)
        self._departures = Departures(num_envs)
        self._pace = Pace(0)
        self._earlier_since = LookBefore()
        self._earlier_starts = LookBefore()
        self._earlier_values = LookBefore()
        self._last_number = -1
        self._last_spaced_number = -1

    def look(self, window: Window, field: Field, film: Film, timeline: Timeline, reader: WitnessReader) -> Looks:
        numbers = window.first_row + field.rows
        pictures = field.spec.newest_frame(field.values)
        thumbnails = _thumbnails(film, numbers.tolist(), pictures)
        self._exposure.follow(thumbnails)
        blank, nonfinite, uniform = self._emptiness(field.spec, thumbnails, pictures)

        held_since = self._holds.follow(film, numbers.tolist(), thumbnails, pictures)
        is_held = held_since <= self._last_number
        if field.follows_a_rest:  # it may have changed, and changed back
            held_since[:] = numbers[0]
            self._holds.restart(int(numbers[0]))
            self._departures.excuse_all(int(numbers[0]), window.episode_starts[field.rows[0]])
        changed = held_since != self._earlier_since.shift(held_since)
        episode_starts = window.episode_starts[field.rows]
        restarts = episode_starts != self._earlier_starts.shift(episode_starts)
        has_left, is_abrupt = self._departures.follow(film, timeline, numbers, held_since, blank | nonfinite)

        gaps = np.subtract(numbers, [self._last_number, *numbers[:-1]])
        spaced = self._spaced(numbers.tolist())
        values = reader.read(field.rows)
        earlier_values = self._earlier_values.shift(values)
        self._learn_pace(np.abs(values - earlier_values) / gaps[:, None, None], changed & ~restarts, spaced)

        self._last_number = int(numbers[-1])
        return Looks(
            spec=field.spec,
            film=film,
            timeline=timeline,
            exposure=self._exposure,
            pictures=pictures,
            thumbnails=thumbnails,
            rows=field.rows,
            numbers=numbers,
            steps=window.steps[field.rows],
            is_step=window.is_step[field.rows],
            spaced=spaced,
            episode_starts=episode_starts,
            restarts=restarts,
            held_since=held_since,
            changed=changed,
            blank=blank,
            nonfinite=nonfinite,
            featureless=blank | nonfinite | uniform,
            has_left=has_left,
            stopped_abruptly=is_abrupt,
            witness=reader.witness(values, earlier_values, self._pace.value),
            may_be_stuck=bool(nonfinite.any() or (field.spec.shows_the_scene and (blank | is_held).any())),
        )

    def _emptiness(self, spec: FieldSpec, thumbnails: HostArray, pictures: Array) -> tuple[Mask, Mask, Mask]:
        """Three (K,N): blank, without a finite pixel, and uniform. A whole picture is read only if its parts may be."""
        blank, nonfinite, uniform = np.zeros((3, *thumbnails.shape[:2]), bool)
        batch = to_host(_as_batch(thumbnails))
        suspects = np.flatnonzero(self._exposure.may_be_blank(to_host(lines_of(batch, _SAMPLED_LINES))))
        if len(suspects):
            suspects = suspects[self._exposure.may_be_blank(batch[suspects])]
        for piece in in_pieces(len(suspects), pictures[0]):
            chosen = np.unravel_index(suspects[piece], blank.shape)
            whole = to_host(pictures[chosen])
            nonfinite[chosen] = nonfinite_images(whole)
            blank[chosen] = self._exposure.is_blank(plain(whole))
            uniform[chosen] = (whole == whole[:, :1, :1]).all(axis=(1, 2, 3))
            if spec.is_float:  # since `plain` has made the sky 0
                blank[chosen] &= np.isfinite(whole).all(axis=(1, 2, 3))
        return blank, nonfinite, uniform

    def _spaced(self, numbers: list[int]) -> list[int]:
        positions = []
        for position, number in enumerate(numbers):
            if is_sample_row(number) or number - self._last_spaced_number > LONGEST_SAMPLE_GAP:
                self._last_spaced_number = number
                positions.append(position)
        return positions

    def _learn_pace(self, speeds: Floats, is_lively: Mask, spaced: list[int]) -> None:
        if self._pace.width != speeds.shape[2]:
            self._pace = Pace(speeds.shape[2])
        start = 0
        for position in spaced:
            self._pace.add(speeds[start : position + 1][is_lively[start : position + 1]])
            self._pace.end_stretch()
            start = position + 1
        if start < len(speeds):
            self._pace.add(speeds[start:][is_lively[start:]])


def _thumbnails(film: Film, numbers: list[int], pictures: Array) -> HostArray:
    if len(numbers) == 1:
        return film.take(numbers[0])[None]
    if not film.is_thinned:
        return np.ascontiguousarray(plain(pictures))
    return np.stack([film.take(number) for number in numbers])
