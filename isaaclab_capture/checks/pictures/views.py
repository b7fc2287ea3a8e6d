"""Each stream's views of all envs, from window to window: which are empty, and since when each has been still."""

import math
from collections import deque
from collections.abc import Mapping

import numpy as np

from isaaclab_capture.checks.base import RunContext
from isaaclab_capture.checks.pictures.motion import MotionEvidence
from isaaclab_capture.checks.pictures.statistics import (
    PictureStatistics,
    difference,
    in_pieces,
    measure,
    of_pixels,
    plain,
)
from isaaclab_capture.checks.thresholds import THRESHOLDS
from isaaclab_capture.checks.window import (
    LONGEST_SAMPLE_GAP,
    Field,
    Window,
    is_judged_picture,
    is_sample_row,
    repeats_rgb,
)
from isaaclab_capture.data.arrays import Array, Floats, HostArray, Integers, Mask, library_of, to_host
from isaaclab_capture.data.describe import shorter_side
from isaaclab_capture.data.fields import FieldSpec, Modality, Role

_WHITE_BYTE = 255
_SMALLEST_PHOTO = 32  # pixels a side, and levels of a byte; less may be a grid of symbols
_LONGEST_SIDE = 256  # of a recording's thumbnails: enough for a thin pole. A video, which goes by its cells, has half
_KEPT_ROWS = 5 * LONGEST_SAMPLE_GAP


def is_large(spec: FieldSpec) -> bool:
    return shorter_side(spec.shape) >= _SMALLEST_PHOTO


def is_noise(mean_gap: Floats, largest_gap: Floats, spread: Floats) -> Mask:
    """Whether differences are only noise: spread evenly over the pixels, and small beside the picture's range."""
    return np.asarray(largest_gap <= np.minimum(THRESHOLDS.noise_peak * mean_gap, THRESHOLDS.most_noise * spread))


def look_alike(one: Array, envs: Integers, other: Array, other_envs: Integers, spread: Floats) -> Mask:
    """(M,): two (N,h,w,C) have the same picture, but for noise, at each pair of envs. It waits for a GPU."""
    same = np.zeros(len(envs), bool)
    for piece in in_pieces(len(envs), one):
        mean_gap, largest_gap = to_host(library_of(one).stack(difference(one[envs[piece]], other[other_envs[piece]])))
        same[piece] = is_noise(mean_gap, largest_gap, spread[piece])
    return same


def _at_last(flags: Mask, facts: np.ndarray, earlier: np.ndarray) -> np.ndarray:
    """(Q,F,N): the `facts` of the latest frame whose (F,N) flag is set, or failing any, the (Q,1,N) `earlier` ones."""
    last = np.maximum.accumulate(np.where(flags, np.arange(1, len(flags) + 1)[:, None], 0), axis=0)
    return np.take_along_axis(np.concatenate([earlier, facts], axis=1), last[None], axis=1)


class Timeline:
    """The steps and episodes of the latest rows, which go by their number in the run."""

    def __init__(self) -> None:
        self._windows: deque[tuple[int, Integers, Integers]] = deque()
        self._joined: tuple[Integers, Integers, Integers] | None = None

    def follow(self, window: Window) -> None:
        while len(self._windows) > 1 and window.first_row - self._windows[1][0] >= _KEPT_ROWS:
            self._windows.popleft()
        self._windows.append((window.first_row, window.steps, window.episode_starts))
        self._joined = None

    def at(self, rows: Integers) -> tuple[Integers, Integers]:
        """The (R,) steps and the (R,N) starts of episodes. A row that is forgotten or lost counts as the next."""
        if self._joined is None:
            numbers = [first + np.arange(len(steps)) for first, steps, _ in self._windows]
            _, steps, starts = zip(*self._windows, strict=True)
            self._joined = np.concatenate(numbers), np.concatenate(steps), np.concatenate(starts)
        positions = np.searchsorted(self._joined[0], rows)
        return self._joined[1][positions], self._joined[2][positions]


class StreamViews:
    """One stream, at the F frames that are new in the latest window that had it. The last K of those are samples.

    Live, K is 1, and F is the rows since the last sample, or 1 if they weren't kept. In a recording, K is F.
    """

    field: Field
    statistics: PictureStatistics
    thumbnails: Mapping[int, Array]
    """(N,h,w,C) by row, on the driver's device: the new frames, and at least the last few spaced samples."""
    rows: Integers
    steps: Integers
    follows: Mask
    """(F,): the frame before is from the row before."""
    starts: Integers
    goes_on: Mask
    """(F,N): when the episode began, and whether the frame before is of it too."""
    samples: slice
    """The samples' place along F."""
    spaced: list[int]
    """The positions along K that are as far apart as the samples of a live run."""
    blank: Mask
    nonfinite: Mask
    changed: Mask
    repeats: Mask
    still_since: Integers
    still_from_step: Integers
    still_from_episode: Integers
    stopped_suddenly: Mask
    stopped_at_edge: Mask
    """(K,N). A sample *repeats* the pixels of the one before, but for noise. A picture's *static run* begins at its
    last change, which the last five describe."""

    def __init__(self, spec: FieldSpec, context: RunContext) -> None:
        self.spec = spec
        self.low, self.high = math.inf, -math.inf
        self.usual_change = 0.0
        """The upper quartile of the changes from one frame to the next, smoothed."""
        self.has_moved = False
        """Whether any picture has changed within an episode."""
        self._context = context
        self._is_photo = spec.dtype == "uint8" and (
            spec.role is Role.SENSOR or (spec.frame_channels >= 3 and is_large(spec))
        )
        self._kept: dict[int, Array] = {}
        self._last_spaced = -1
        self._last_starts: Integers | None = None
        self._anchors: HostArray | None = None
        self._was_empty = np.zeros((1, len(context.env_ids)), bool)
        self._stop = np.zeros((4, 1, len(context.env_ids)), np.int64)
        self.stopped_at_edge = np.zeros((1, len(context.env_ids)), bool)

    @property
    def white(self) -> float:
        """The magnitude of full brightness, as far as it is known."""
        return _WHITE_BYTE if self._is_photo else max(self.high, -self.low, 0.0)

    @property
    def holds_symbols(self) -> bool:
        """Then it has no light, and a picture of one value is as meaningful as any, unless that is 0."""
        return self.spec.dtype == "uint8" and self.white < _SMALLEST_PHOTO

    @property
    def has_light(self) -> bool:
        return self.spec.modality is Modality.COLOUR and not self.holds_symbols

    @property
    def empty(self) -> Mask:
        return self.blank | self.nonfinite

    @property
    def is_thinned(self) -> bool:
        """Whether the thumbnails leave pixels out."""
        return bool(self.thumbnails[self.rows[-1]].shape != self.spec.newest_frame(self.field.values[0]).shape)

    @property
    def may_have_left(self) -> Mask:
        """(K,N): the last change was at the picture's edge and in this episode, so the robot may be out of view."""
        return np.asarray(self.stopped_at_edge & (self.still_from_episode == self.starts[self.samples]))

    def whole(self, position: int, envs: Integers) -> HostArray:
        """(M,H,W,C): a sample at full size. It waits for a GPU."""
        return to_host(self.spec.newest_frame(self.field.values[position])[envs])

    def spread_of(self, frame: int, envs: Integers) -> Floats:
        """(M,): the widest range in one channel, over all pixels that are kept of a frame. It waits for a GPU."""
        position = frame - self.samples.start
        pictures = self.thumbnails[self.rows[frame]]
        if position >= 0:
            pictures = self.spec.newest_frame(self.field.values[position])
        return np.concatenate([to_host(of_pixels(pictures[envs[each]])[2]) for each in in_pieces(len(envs), pictures)])

    def follow(self, window: Window, field: Field, timeline: Timeline) -> None:
        self.field = field
        sample_rows = window.first_row + field.rows
        self.spaced = []
        for position, row in enumerate(sample_rows.tolist()):
            if is_sample_row(row) or row - self._last_spaced > LONGEST_SAMPLE_GAP:
                self._last_spaced = row
                self.spaced.append(position)
        if field.statistics is None or field.thumbnails is None:
            rows, self.statistics = self._measure(field, sample_rows)
        else:
            (rows, self.statistics), self.thumbnails = field.statistics, field.thumbnails
        steps, starts = timeline.at(rows)
        if self._last_starts is not None:
            starts[0] = self._last_starts
        self.rows, self.steps, self.starts, self._last_starts = rows[1:], steps[1:], starts[1:], starts[-1]
        self.follows = (np.diff(rows) == 1) & (np.diff(steps) <= 1)
        self.goes_on = (starts[1:] == starts[:-1]) & (np.diff(rows) > 0)[:, None]
        self.samples = slice(len(self.rows) - len(sample_rows), None)
        self.low = min(self.low, float(self.statistics.low.min()))
        self.high = max(self.high, float(self.statistics.high.max()))
        self._find_empty()
        self._find_static_runs(is_unseen=np.diff(rows) > LONGEST_SAMPLE_GAP)

    def _measure(self, field: Field, rows: Integers) -> tuple[Integers, PictureStatistics]:
        """Compute the thumbnails and their statistics here, for a dataset, which brings neither."""
        frames = self.spec.newest_frame(to_host(field.values))
        stride = -(-max(frames.shape[2:4]) // (_LONGEST_SIDE // (1 + self._context.is_lossy)))
        frames = np.ascontiguousarray(frames[:, :, ::stride, ::stride])
        last_row = max(self._kept, default=int(rows[0]))
        last = self._kept.get(last_row, frames[0])[None]
        self.thumbnails = self._kept | dict(zip(rows.tolist(), frames, strict=True))
        earlier = [row for row in self._kept if is_sample_row(row)]
        wanted = sorted({*earlier, *rows[self.spaced].tolist(), int(rows[-1])})[-THRESHOLDS.lasting_samples - 1 :]
        self._kept = {row: np.array(self.thumbnails[row]) for row in wanted}
        return np.r_[last_row, rows], measure([last, frames], np.concatenate([last, frames[:-1]]), frames)

    def _find_empty(self) -> None:
        """The thumbnails clear nearly every picture. What they don't is judged at full size."""
        each = self.statistics
        of_thumbnails = each.low, each.high, each.spread, each.roughness, each.finite_share
        is_even = self.statistics.contrast[self.samples] <= THRESHOLDS.faint * self.white
        self.blank, self.nonfinite = self._is_blank(*of_thumbnails) & is_even, of_thumbnails[-1] == 0
        pictures = self.spec.newest_frame(self.field.values[0])
        for position in np.flatnonzero(self.empty.any(axis=1)).tolist() if self.is_thinned else ():
            envs = np.flatnonzero(self.empty[position])
            for piece in in_pieces(len(envs), pictures):
                of_whole = of_pixels(self.whole(position, envs[piece]))
                self.blank[position, envs[piece]] = self._is_blank(*of_whole)
                self.nonfinite[position, envs[piece]] = of_whole[-1] == 0

    def _is_blank(self, low: Floats, high: Floats, spread: Floats, roughness: Floats, finite_share: Floats) -> Mask:
        """Whether each picture has one colour, or one with only noise on it, or is nearly black."""
        if self.holds_symbols:
            return np.asarray(high == 0)
        is_flat = spread == 0
        if self.has_light:  # a wall close by is as smooth as noise, on the scale of depth
            is_flat |= np.maximum(high, -low) <= THRESHOLDS.faint * self.white
            is_flat |= spread <= np.minimum(THRESHOLDS.noise_peak * roughness, THRESHOLDS.dim * self.white)
        return np.asarray(is_flat & (finite_share == 1))

    def _differs_from_anchor(self) -> Mask:
        """(K,N). An encoder redraws a still picture, so a video's cells are compared, with the run's first."""
        sketches = self.statistics.sketches
        differs = np.zeros(sketches.shape[:2], bool)
        if self._anchors is None:
            self._anchors = sketches[0].copy()
        for position, sketch in enumerate(sketches):
            differs[position] = np.abs(sketch - self._anchors).max(axis=(1, 2, 3)) > THRESHOLDS.faint * self.white
            self._anchors[differs[position]] = sketch[differs[position]]
        return differs

    def _find_static_runs(self, is_unseen: Mask) -> None:
        statistics, first = self.statistics, self.samples.start
        self.repeats = is_noise(statistics.mean_gap, statistics.largest_gap, statistics.spread)
        if self._context.is_lossy:
            changes = self._differs_from_anchor()
        else:
            differs = ~self.repeats
            differs &= ~(self.empty & np.concatenate([self._was_empty, self.empty[:-1]]))
            self._was_empty = self.empty[-1:]
            if not differs.all():
                self._context.doubt(self.spec)
            changes = statistics.largest_change > THRESHOLDS.faint * self.white
            differs[0] &= ~changes[: first + 1].any(axis=0)  # then a frame in between tells when
            changes[first:] |= differs
        self.changed = changes[first:].copy()
        self.changed[0] = changes[: first + 1].any(axis=0)
        self.has_moved |= bool((changes & self.goes_on).any())
        is_sudden = self.is_sudden() | ~self.goes_on
        if len(moves := statistics.change[changes & self.goes_on]):
            upper_quartile = float(np.partition(moves, 3 * len(moves) // 4)[3 * len(moves) // 4])
            self.usual_change += (upper_quartile - self.usual_change) * (
                THRESHOLDS.smoothing if self.usual_change else 1
            )
        is_first = ~self.goes_on.any(axis=1) & (self._stop[0] == 0).all() & (np.arange(len(changes)) == 0)
        changes |= (is_unseen | is_first)[:, None]  # it may have changed, and changed back
        facts = np.broadcast_arrays(self.rows[:, None], self.steps[:, None], self.starts, is_sudden)
        stops = _at_last(changes, np.array(facts), self._stop)[:, first:]
        self.still_since, self.still_from_step, self.still_from_episode = stops[:3]
        self._stop, self.stopped_suddenly = stops[:, -1:], stops[3] > 0
        is_at_edge = self.goes_on & (statistics.largest_inside <= THRESHOLDS.most * statistics.largest_change)
        is_at_edge &= statistics.change <= THRESHOLDS.dim * statistics.largest_change  # so it is in a few cells
        is_at_edge &= statistics.change_at_border > 2 * THRESHOLDS.faint * self.white
        is_at_edge |= is_unseen[:, None]
        is_informative = (
            (statistics.largest_change > THRESHOLDS.faint * self.white) | is_unseen[:, None] | ~self.goes_on
        )
        self.stopped_at_edge = _at_last(is_informative, is_at_edge[None], self.stopped_at_edge[None, -1:])[0, first:]

    def is_sudden(self) -> Mask:
        """(F,N): the change is well beyond those of motion, or large in itself."""
        bar = min(THRESHOLDS.sudden * self.usual_change, THRESHOLDS.dim * self.white)
        return np.asarray(self.statistics.change > bar)

    def restart(self, envs: Integers) -> None:
        """Start the static runs of `envs` anew at the latest frame, in which their pixels turned out to change."""
        for stop, value in zip(self._stop, (self.rows[-1], self.steps[-1], self.starts[-1, envs]), strict=False):
            stop[0, envs] = value

    def host_thumbnails(self, row: int, envs: Integers) -> HostArray:
        """(M,h,w,C) float32, without alpha. It waits for a GPU."""
        return np.asarray(plain(to_host(self.thumbnails[row][envs]))[..., :3], np.float32)


class Pictures:
    """All streams of a run. Get it from `RunContext.shared`."""

    def __init__(self, context: RunContext) -> None:
        self.streams: dict[FieldSpec, StreamViews] = {}
        self.motion = MotionEvidence(len(context.env_ids))
        self._context = context
        self._timeline = Timeline()
        self._first_row = -1
        self._latest: list[StreamViews] = []

    def of(self, window: Window) -> list[StreamViews]:
        """The streams that `window` has. It may be given any number of times."""
        if window.first_row == self._first_row:
            return self._latest
        self._first_row, self._latest = window.first_row, []
        self._timeline.follow(window)
        fields = [field for field in window.pictures() if is_judged_picture(field.spec)]
        if fields or self.streams:
            self.motion.follow(window)
        for field in sorted(fields, key=lambda field: field.spec.role is not Role.SENSOR):
            if not repeats_rgb(field.spec, [other.spec for other in fields]):
                if field.spec not in self.streams:
                    self.streams[field.spec] = StreamViews(field.spec, self._context)
                self.streams[field.spec].follow(window, field, self._timeline)
                self._latest.append(self.streams[field.spec])
        return self._latest

    def of_scene(self, window: Window) -> list[StreamViews]:
        """The streams of `window` that must follow the scene, as colour and depth do."""
        return [views for views in self.of(window) if views.spec.shows_the_scene]
