"""`flicker`: again and again, a view drops out or changes its brightness for a few frames, and comes back."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from isaaclab_capture.checks.base import Check, RunContext
from isaaclab_capture.checks.pictures.history import Footage, PictureHistory
from isaaclab_capture.checks.pictures.pixels import contrast, gaps_between
from isaaclab_capture.checks.window import Window
from isaaclab_capture.data.arrays import Floats, HostArray, Integers, Mask
from isaaclab_capture.data.fields import FieldSpec
from isaaclab_capture.data.finding import Finding, Severity

_LINES = 8  # of every frame
_JUMP = 1.4  # a ratio of contrast from one frame to the next that motion seldom gives
_LEAST_JUMP = 0.04  # of white, so that noise on black makes none
_MUCH = 0.6  # of the pixels; a robot covers less
_LONGEST_DROPOUT = 8  # frames
# In one env. Games flash a few times when something is hit.
_DROPOUTS = 6
_BLANK_DROPOUTS = 3
_WITHIN_FRAMES = 160  # games blank their screen when a life is lost, but less often
_UNEXPLAINED = 0.2  # of a change; if a gain accounts for all but this, the light has changed and not the scene


def _levels(lines: HostArray) -> Floats:
    """(R,N,L,w,C) to the (R,N) contrasts. Unlike a mean, they tell of a small thing on black too."""
    count, num_envs = lines.shape[:2]
    return contrast(lines[..., :3].reshape(count * num_envs, -1)).reshape(count, num_envs)


def _is_gain(before: HostArray, after: HostArray) -> Mask:
    """Two (M,h,w,C) to (M,): `after` is `before`, made brighter or darker."""
    old, new = (pictures[..., :3].reshape(len(pictures), -1).astype(np.float64) for pictures in (before, after))
    old_level, new_level = np.abs(old).sum(axis=1), np.abs(new).sum(axis=1)
    gains = np.divide(new_level, old_level, out=np.zeros(len(old)), where=old_level > 0)
    return np.asarray(np.abs(new - gains[:, None] * old).sum(axis=1) < _UNEXPLAINED * np.abs(new - old).sum(axis=1))


def _goes_blank(footage: Footage, before: HostArray, after: HostArray) -> Mask:
    """(M,): not just a thing that vanishes from a plain background, as it may between the pixels of a thumbnail."""
    least = _LEAST_JUMP * footage.exposure.white
    changes_much = (gaps_between(before, after) > least).any(axis=3).mean(axis=(1, 2)) > _MUCH
    is_black = np.abs(after[..., :3]).max(axis=(1, 2, 3)) <= least
    return np.asarray(footage.exposure.is_blank(after) & (changes_much | (is_black & (not footage.film.is_thinned))))


class _Stream:
    """All arrays are (N,). Frames are counted as the film has them, which is at looks alone for some cameras."""

    def __init__(self, num_envs: int) -> None:
        self._frames = 0
        self._last_levels: Floats | None = None
        self._out_since = np.full(num_envs, -_WITHIN_FRAMES)
        """The frame at which the view last dropped out, if it has not come back."""
        self._out_step = np.zeros(num_envs, np.int64)
        self._went_darker, self._went_blank = np.zeros((2, num_envs), bool)
        self._blanks_in_a_row = np.zeros(num_envs, np.int64)
        self._dropouts = np.full((_DROPOUTS, num_envs), -_WITHIN_FRAMES)
        """The frames of the last ones, oldest first. With `_dropout_steps`, this is (6,N)."""
        self._dropout_steps = np.zeros((_DROPOUTS, num_envs), np.int64)

    def follow(self, footage: Footage) -> Iterator[Finding]:
        numbers = footage.film.new_numbers
        levels = np.concatenate([_levels(lines) for lines in footage.film.lines(numbers, _LINES)])
        earlier = np.concatenate([levels[:1] if self._last_levels is None else self._last_levels, levels[:-1]])
        darker, brighter = np.minimum(levels, earlier), np.maximum(levels, earlier)
        jumps = brighter > _JUMP * darker + _LEAST_JUMP * footage.exposure.white
        for position in np.flatnonzero(jumps.any(axis=1)).tolist():
            frame, number = self._frames + position, numbers[position]
            darkens = levels[position] < earlier[position]
            is_out = frame - self._out_since <= _LONGEST_DROPOUT
            returns = jumps[position] & is_out & (darkens != self._went_darker)
            if returns.any():
                yield from self._come_back(footage, np.flatnonzero(returns), frame)
            if (leaves := jumps[position] & ~is_out).any():
                self._went_darker[leaves] = darkens[leaves]
                self._drop_out(footage, np.flatnonzero(leaves), frame, number)
        self._frames += len(numbers)
        self._last_levels = levels[-1:]

    def _drop_out(self, footage: Footage, envs: Integers, frame: int, number: int) -> None:
        film, timeline = footage.film, footage.timeline
        number_before = film.before(number)
        if number_before is None:
            return
        before, after = film.take(number_before, envs), film.take(number, envs)
        is_blank = _goes_blank(footage, before, after)
        is_out = is_blank | (_is_gain(before, after) & (not footage.exposure.holds_symbols))
        is_out &= timeline.starts(number)[envs] == timeline.starts(number - 1)[envs]  # a game may open on black
        self._went_blank[envs] = is_blank
        self._out_since[envs[is_out]] = frame
        self._out_step[envs] = timeline.step(number)

    def _come_back(self, footage: Footage, envs: Integers, frame: int) -> Iterator[Finding]:
        self._dropouts[:, envs] = np.vstack([self._dropouts[1:, envs], self._out_since[envs]])
        self._dropout_steps[:, envs] = np.vstack([self._dropout_steps[1:, envs], self._out_step[envs]])
        self._out_since[envs] = -_WITHIN_FRAMES
        self._blanks_in_a_row[envs] = np.where(self._went_blank[envs], self._blanks_in_a_row[envs] + 1, 0)
        goes_blank = self._blanks_in_a_row >= _BLANK_DROPOUTS
        oldest = np.where(goes_blank[envs], _DROPOUTS - _BLANK_DROPOUTS, 0)
        flickering = envs[frame - self._dropouts[oldest, envs] < _WITHIN_FRAMES]
        if not len(flickering):
            return
        is_blank = goes_blank[flickering[0]]
        steps = self._dropout_steps[-_BLANK_DROPOUTS if is_blank else 0 :, flickering[0]].tolist()
        what = "goes blank" if is_blank else "jumps in brightness"
        yield Finding(
            "flicker",
            footage.spec,
            flickering.tolist(),
            steps[0],
            f"{what} and comes back, as at steps {', '.join(map(str, steps))}",
            last_step=steps[-1],
            severity=Severity.CERTAIN if is_blank else Severity.DOUBTFUL,  # a game may flash on purpose
            probation=0,
        )


class FlickerCheck(Check):
    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        self._history = context.shared(PictureHistory)
        self._streams: dict[FieldSpec, _Stream] = defaultdict(lambda: _Stream(len(context.env_ids)))

    def check(self, window: Window) -> Iterator[Finding]:
        for footage in self._history.footage(window):
            yield from self._streams[footage.spec].follow(footage)
