"""`shift`: in one step a view is recoloured whole or loses a part, to what it has never shown, and stays so."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from isaaclab_capture.checks.base import Check, RunContext
from isaaclab_capture.checks.pictures.light import LightOutliers
from isaaclab_capture.checks.pictures.motion import MotionEvidence
from isaaclab_capture.checks.pictures.statistics import in_pieces
from isaaclab_capture.checks.pictures.views import Pictures, StreamViews
from isaaclab_capture.checks.thresholds import THRESHOLDS
from isaaclab_capture.checks.window import Window
from isaaclab_capture.data.arrays import Floats, HostArray, Integers, Mask
from isaaclab_capture.data.fields import FieldSpec
from isaaclab_capture.data.finding import Finding, Severity

_MOST_EXAMINED = 64  # envs at one step. If nearly all of them pass, so do the others


def _edges(pictures: HostArray) -> Mask:
    """(M,h,w,C) to (M,h-1,w-1): where neighbouring pixels differ by more than noise can."""
    corner = pictures[:, :-1, :-1]
    gaps = np.maximum(np.abs(corner - pictures[:, 1:, :-1]), np.abs(corner - pictures[:, :-1, 1:])).max(axis=3)
    return np.asarray(gaps > THRESHOLDS.most_noise * np.ptp(pictures, axis=(1, 2, 3))[:, None, None])


def _show_one_scene(before: HostArray, after: HostArray) -> Mask:
    """(M,): whatever has become of the colours, most edges of `after` lie at or beside those of `before`."""
    old, new = np.pad(_edges(before), ((0, 0), (1, 1), (1, 1))), _edges(after)
    _, height, width = new.shape
    near = [old[:, down : down + height, right : right + width] for down in range(3) for right in range(3)]
    added = new & ~np.logical_or.reduce(near)
    straight_cut = np.maximum(*(added.sum(axis=axis).max(axis=1, initial=0) for axis in (1, 2)))
    return np.asarray(added.sum(axis=(1, 2)) - straight_cut <= (1 - THRESHOLDS.most) * new.sum(axis=(1, 2)))


def _is_recoloured(before: HostArray, after: HostArray, faint: float) -> Mask:
    """(M,): hardly a pixel that is lit in either has kept its value. A game leaves its score as it is."""
    brighter = np.maximum(np.abs(before), np.abs(after)).max(axis=3)
    is_lit = brighter > THRESHOLDS.most_noise * brighter.max(axis=(1, 2), keepdims=True)
    is_kept = is_lit & (np.abs(after - before).max(axis=3) <= 2 * faint)
    return np.asarray(is_kept.sum(axis=(1, 2)) <= THRESHOLDS.kept_pixels * is_lit.sum(axis=(1, 2)))


def _has_lost_a_part(before: HostArray, after: HostArray, faint: float) -> Mask:
    """(M,): a quarter of its lines or columns are black now, and many of those were not."""
    found = np.zeros(len(before), bool)
    for axes in ((2, 3), (1, 3)):
        was_black, is_black = (np.abs(pictures).max(axis=axes) <= faint for pictures in (before, after))
        found |= (is_black.mean(axis=1) >= THRESHOLDS.moved) & ((is_black & ~was_black).mean(axis=1) >= THRESHOLDS.dim)
    return found


def _compare(views: StreamViews, row_before: int, row: int, envs: Integers) -> Mask:
    """(4,M): it is recoloured or has lost a part; the latter; its mean has changed by much; it shows the same scene."""
    found, examined, faint = np.zeros((4, len(envs)), bool), envs[:_MOST_EXAMINED], THRESHOLDS.faint * views.white
    for piece in in_pieces(len(examined), views.thumbnails[row]):
        before, after = (views.host_thumbnails(each, examined[piece]) for each in (row_before, row))
        is_cut = _has_lost_a_part(before, after, faint)
        is_spoilt = _is_recoloured(before, after, faint) | is_cut
        for pictures in (before, after):  # a blank one has checks of its own
            is_spoilt &= np.ptp(pictures, axis=(1, 2)).max(axis=1) > 4 * faint
        if is_spoilt.any():
            old, new = np.abs(before).mean(axis=(1, 2, 3)), np.abs(after).mean(axis=(1, 2, 3))
            is_relit = np.abs(new - old) > THRESHOLDS.moved * np.maximum(old, new)
            found[:, : len(examined)][:, piece] = is_spoilt, is_cut, is_relit, _show_one_scene(before, after)
    found[:, len(examined) :] = found[:, : len(examined)].mean(axis=1, keepdims=True) > THRESHOLDS.nearly_all
    return found


def _has_stayed(brightness: Floats, before: Floats, jump: Floats) -> Mask:
    """(N,): the brightness is still well away from what it was `before` a `jump`, and on that side."""
    least = np.maximum(THRESHOLDS.dim * before, THRESHOLDS.moved * np.abs(jump))
    return np.asarray(np.sign(jump) * (brightness - before) > least)


class _Jumps:
    """Sudden changes in one stream that may last. The arrays are (N,), and hold for the envs that have had one."""

    def __init__(self, num_envs: int, warm_up_steps: int, motion: MotionEvidence) -> None:
        self._motion = motion
        self._may_be_meant = np.zeros(num_envs, bool)
        """A game darkens its picture when night falls or the agent sleeps, but starts the next episode as usual."""
        self._warm_up_steps = warm_up_steps
        self._known: tuple[Floats, Floats] | None = None
        """The lowest and highest that each cell, and the brightest pixel, have been in healthy samples."""
        self._samples, self._onsets = np.zeros((2, num_envs), np.int64)
        self._latest: list[Floats] = []
        """The brightness at the last two samples, of which one may have been a flash."""
        self._before, self._jump = np.zeros((2, num_envs))
        """That of those two which is nearest to the brightness after the jump, and the jump itself."""
        self._last_row = -1

    def follow(self, views: StreamViews, position: int, is_odd: Mask) -> Iterator[Finding]:
        statistics, frame = views.statistics, views.samples.start + position
        is_shown, sketches = ~views.empty[position], statistics.sketches[position]
        now = np.column_stack([sketches.reshape(len(sketches), -1), statistics.high[position]])
        brightness = statistics.brightness[frame]
        self._samples += self._samples > 0
        if self._known is not None and self._last_row >= self._warm_up_steps:
            self._find_jumps(views, frame, now, is_shown & (self._samples == 0))
        self._samples *= is_shown & _has_stayed(brightness, self._before, self._jump)
        is_lasting = self._samples >= THRESHOLDS.lasting_samples
        waits = self._may_be_meant & (self._jump < 0) & (views.starts[frame] <= self._onsets)
        is_newly_waiting = waits & (self._samples == THRESHOLDS.lasting_samples)
        for chosen, severity in ((is_lasting & ~waits, Severity.DOUBTFUL), (is_newly_waiting, Severity.NOTICE)):
            if len(envs := np.flatnonzero(chosen & ~is_odd)):
                change = f"from {self._before[envs[0]]:.3g} to {brightness[envs[0]]:.3g}"
                yield Finding(
                    "shift",
                    views.spec,
                    envs.tolist(),
                    self._onsets[envs].min(),
                    f"has changed beyond all that it has shown (its mean went {change})",
                    last_step=views.steps[frame],
                    detail="If the task changes its scene or light here, all is well.",
                    severity=severity,
                    probation=0,
                )
        self._samples[is_lasting & ~waits] = 0
        self._latest, self._last_row = [*self._latest[-1:], brightness], int(views.rows[frame])
        if (healthy := now[is_shown & (self._samples == 0)]).size:
            low, high = self._known or (healthy[0], healthy[0])
            self._known = np.minimum(low, healthy.min(axis=0)), np.maximum(high, healthy.max(axis=0))

    @property
    def has_suspects(self) -> bool:
        return bool(self._samples.any())

    def _is_new(self, now: Floats, views: StreamViews) -> Mask:
        assert self._known is not None
        return np.asarray(
            np.maximum(self._known[0] - now, now - self._known[1]).max(axis=1) > THRESHOLDS.faint * views.white
        )

    def _find_jumps(self, views: StreamViews, frame: int, now: Floats, is_free: Mask) -> None:
        first = int(np.searchsorted(views.rows, self._last_row, side="right"))
        span = slice(first, frame + 1)
        # Light may be drawn anew at a reset, and between two samples alone no change is known to be sudden.
        changes = views.statistics.change[span] * (views.goes_on[span] | ~views.follows[span, None])
        ordered = np.sort(np.concatenate([np.zeros_like(changes[:1]), changes]), axis=0)
        is_free = is_free & (ordered[-1] > (1 + THRESHOLDS.moved) * ordered[-2])  # not there and back, and not motion
        frames, everyone = first + changes.argmax(axis=0), np.arange(len(now))
        brightness, earlier = views.statistics.brightness, np.array(self._latest)
        jumps = brightness[frames, everyone] - np.where(frames > 0, brightness[frames - 1, everyone], earlier[-1])
        before = np.where(jumps > 0, earlier.max(axis=0), earlier.min(axis=0))
        may_last = is_free & _has_stayed(brightness[frame], before, jumps)  # or no pixels are fetched from a GPU
        if not may_last.any():
            return
        is_free &= self._is_new(now, views)
        rows = sorted(views.thumbnails)
        for jump in set(frames[is_free & may_last].tolist()):
            envs, row = np.flatnonzero(is_free & (frames == jump)), int(views.rows[jump])
            if rows.index(row):
                is_spoilt, is_cut, is_relit, is_one_scene = _compare(views, rows[rows.index(row) - 1], row, envs)
                is_common = np.count_nonzero(is_spoilt & is_relit) > max(len(now) / 2, 1)
                # The scene must have stayed, where a new room would bring another, unless most envs change at once.
                is_jump = is_spoilt & (is_common | (is_one_scene & views.follows[jump]))
                envs = envs[is_jump]
                self._may_be_meant[envs] = ~is_cut[is_jump] & (not is_common and not self._motion.has_state)
                self._samples[envs], self._onsets[envs] = 1, views.steps[jump]
                self._jump[envs], self._before[envs] = jumps[envs], before[envs]


class ShiftCheck(Check):
    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        self._pictures = context.shared(Pictures)
        self._light = context.shared(LightOutliers)
        self._streams: dict[FieldSpec, _Jumps] = defaultdict(
            lambda: _Jumps(len(context.env_ids), context.warm_up_steps, self._pictures.motion)
        )

    def check(self, window: Window) -> Iterator[Finding]:
        for views in self._pictures.of(window):
            for position in views.spaced if views.has_light else ():
                yield from self._streams[views.spec].follow(views, position, self._light.odd(views, position))
                if self._streams[views.spec].has_suspects:
                    self.context.doubt(views.spec)
