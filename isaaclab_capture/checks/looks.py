"""What the checks of pictures share: each look at a stream, reduced on its own device to a few numbers an env."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from isaaclab_capture.checks.base import RunContext
from isaaclab_capture.checks.departures import Departures
from isaaclab_capture.checks.detectors import blank_images, nonfinite_images
from isaaclab_capture.checks.fingerprints import fingerprints, in_pieces
from isaaclab_capture.checks.window import LOOK_EVERY, Field, Window
from isaaclab_capture.checks.witness import Pace, Witness, WitnessReader
from isaaclab_capture.data.arrays import Array, Floats, HostArray, Integers, Mask, to_host
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.display.grid import copy_pixels

Detector = Callable[[HostArray], Mask]

_PROBE_SIDE = 16  # pixels; enough to clear nearly every healthy picture, and to tell its brightness


@dataclass(frozen=True, kw_only=True)
class Looks:
    """One stream at the K rows of a window that have it. Arrays are (K,N) unless they say otherwise."""

    spec: FieldSpec
    rows: Integers
    """(K,), in the window."""
    steps: Integers
    """(K,)."""
    is_step: Mask
    """(K,)."""
    gaps: Integers
    """(K,): rows since the look before."""
    spaced: list[int]
    """The positions along K that are `LOOK_EVERY` rows apart. Live, that is all of them."""
    episode_starts: Integers
    fingerprints: Integers
    restarts: Mask
    """A new episode has begun since the look before."""
    changed: Mask
    repeats: Mask
    """The picture is exactly that of the look before. The very first has neither changed nor repeated."""
    blank: Mask
    nonfinite: Mask
    """No pixel is finite."""
    has_left: Mask
    """The robot is taken to have left the view."""
    stops_abruptly: Mask
    """The first repeat, after a change of much of the picture."""
    probe: HostArray
    """(K,N,h,w,C): a coarse sample of the pixels."""
    witness: Witness

    @property
    def empty(self) -> Mask:
        return self.blank | self.nonfinite


def repeats_rgb(spec: FieldSpec, others: Iterable[FieldSpec]) -> bool:
    """Whether `spec` is the `rgba` of a camera that has `rgb` too."""
    return spec.key == "rgba" and any((other.sensor, other.key) == (spec.sensor, "rgb") for other in others)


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


def _probes(pictures: Array) -> HostArray:
    """(M,H,W,C) to a new, contiguous (M,h,w,C)."""
    _, height, width, _ = pictures.shape
    sampled = to_host(pictures[:, :: max(height // _PROBE_SIDE, 1), :: max(width // _PROBE_SIDE, 1)])
    probes = np.empty(sampled.shape, sampled.dtype)
    copy_pixels(probes, sampled)
    return probes


def _is_uniform(probes: HostArray) -> Mask:
    channels = probes.shape[-1]
    flat = probes.reshape(len(probes), -1)
    return np.asarray((flat[:, channels:] == flat[:, :-channels]).all(axis=1))


def _is_nowhere_finite(probes: HostArray) -> Mask:
    if probes.dtype.kind != "f":
        return np.zeros(len(probes), bool)
    return np.asarray(~np.isfinite(probes.reshape(len(probes), -1)).any(axis=1))


class _WholePictureTest:
    """A detector that reads a whole picture only if its probe is suspect, and only once while it stays the same."""

    def __init__(self, suspect: Detector, detector: Detector) -> None:
        self._suspect = suspect
        self._detector = detector
        self._verdicts: dict[int, bool] = {}

    def __call__(self, pictures: Array, probes: HostArray, hashes: Integers) -> Mask:
        """(M,H,W,C), (M,h,w,C) and (M,) to (M,)."""
        found = self._suspect(probes)
        if not found.any():
            return found
        suspects = np.flatnonzero(found)
        suspect_hashes = hashes[suspects].tolist()
        examples = dict(zip(suspect_hashes, suspects.tolist(), strict=True))
        self._verdicts = {known: verdict for known, verdict in self._verdicts.items() if known in examples}
        new = [unknown for unknown in examples if unknown not in self._verdicts]
        for piece in in_pieces(len(new), pictures):
            whole = to_host(pictures[[examples[unknown] for unknown in new[piece]]])
            self._verdicts.update(zip(new[piece], self._detector(whole).tolist(), strict=True))
        found[suspects] = [self._verdicts[known] for known in suspect_hashes]
        return found


class _Stream:
    """What is remembered of one stream from look to look."""

    def __init__(self, num_envs: int) -> None:
        self._is_blank = _WholePictureTest(_is_uniform, blank_images)
        self._is_nonfinite = _WholePictureTest(_is_nowhere_finite, nonfinite_images)
        self._departures = Departures(num_envs)
        self._pace = Pace(0)
        self._earlier_hashes = LookBefore()
        self._earlier_starts = LookBefore()
        self._earlier_values = LookBefore()
        self._last_row = -1
        self._last_spaced_row = -1

    def look(self, window: Window, field: Field, pictures: Array, hashes: Integers, reader: WitnessReader) -> Looks:
        """`pictures` are the field's newest frames as (K*N,H,W,C), and `hashes` their (K,N) fingerprints."""
        probes = _probes(pictures)
        blank = self._is_blank(pictures, probes, hashes.ravel()).reshape(hashes.shape)
        nonfinite = self._is_nonfinite(pictures, probes, hashes.ravel()).reshape(hashes.shape)

        earlier_hashes = self._earlier_hashes.shift(hashes)
        changed = hashes != earlier_hashes
        repeats = ~changed
        repeats[0] &= self._last_row >= 0
        episode_starts = window.episode_starts[field.rows]
        restarts = episode_starts != self._earlier_starts.shift(episode_starts)
        has_left, stops_abruptly = self._departures.follow(field, episode_starts, changed, blank | nonfinite)

        numbers = (window.first_row + field.rows).tolist()
        gaps = np.subtract(numbers, [self._last_row, *numbers[:-1]])
        spaced = self._spaced(numbers)
        values = reader.read(field.rows)
        earlier_values = self._earlier_values.shift(values)
        self._learn_pace(np.abs(values - earlier_values) / gaps[:, None, None], changed & ~restarts, spaced)

        self._last_row = numbers[-1]
        return Looks(
            spec=field.spec,
            rows=field.rows,
            steps=window.steps[field.rows],
            is_step=window.is_step[field.rows],
            gaps=gaps,
            spaced=spaced,
            episode_starts=episode_starts,
            fingerprints=hashes,
            restarts=restarts,
            changed=changed,
            repeats=repeats,
            blank=blank,
            nonfinite=nonfinite,
            has_left=has_left,
            stops_abruptly=stops_abruptly,
            probe=probes.reshape(*hashes.shape, *probes.shape[1:]),
            witness=reader.witness(values, earlier_values, self._pace.value),
        )

    def _spaced(self, numbers: list[int]) -> list[int]:
        positions = []
        for position, number in enumerate(numbers):
            if number - self._last_spaced_row >= LOOK_EVERY:
                self._last_spaced_row = number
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


class PictureHistory:
    """Takes the looks of a run, once for all checks. Get it from `RunContext.shared`."""

    def __init__(self, context: RunContext) -> None:
        self._num_envs = len(context.env_ids)
        self._reader = WitnessReader(self._num_envs)
        self._streams: dict[FieldSpec, _Stream] = {}
        self._first_row = -1
        self._looks: list[Looks] = []
        self.copies: set[FieldSpec] = set()
        """Streams that only repeat another, as an observation does a camera's output. They need no checks."""

    def looks(self, window: Window) -> list[Looks]:
        """Those of each stream that has any in `window`."""
        if window.first_row != self._first_row:
            self._first_row = window.first_row
            self._looks = []  # and they stay so, if taking them fails
            self._looks = self._take_looks(window)
        return self._looks

    def _take_looks(self, window: Window) -> list[Looks]:
        # Ids and surfaces can go wrong only by not being finite.
        fields = [field for field in window.pictures() if field.spec.shows_the_scene or field.spec.is_float]
        if fields or self._streams:
            self._reader.follow(window)
        camera_hashes = set()
        taken = []
        for field in sorted(fields, key=lambda field: field.spec.role is not Role.SENSOR):
            spec = field.spec
            if repeats_rgb(spec, (other.spec for other in fields)):
                self.copies.add(spec)
                continue
            frames = spec.newest_frame(field.values)
            pictures = frames.reshape(len(frames) * self._num_envs, *frames.shape[2:])
            hashes = fingerprints(pictures).reshape(len(frames), self._num_envs)
            if spec.role is Role.SENSOR:
                camera_hashes.add(hashes.tobytes())
            elif hashes.tobytes() in camera_hashes:
                self.copies.add(spec)
                self._streams.pop(spec, None)
                continue
            self.copies.discard(spec)
            if spec not in self._streams:
                self._streams[spec] = _Stream(self._num_envs)
            taken.append(self._streams[spec].look(window, field, pictures, hashes, self._reader))
        return taken
