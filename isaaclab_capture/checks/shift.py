"""`shift`: a stream's pictures change at once and for good, beyond all that it has shown."""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from isaaclab_capture.checks.base import Check, RunContext
from isaaclab_capture.checks.pictures.appearance import Appearance, KnownLooks, appearance_of
from isaaclab_capture.checks.pictures.history import PictureHistory
from isaaclab_capture.checks.pictures.lighting import brightness_of, lit_unlike_the_rest
from isaaclab_capture.checks.pictures.looks import Looks
from isaaclab_capture.checks.pictures.pixels import change_beyond, change_everywhere, show_one_scene
from isaaclab_capture.checks.window import Window
from isaaclab_capture.data.arrays import HostArray, Integers, Mask
from isaaclab_capture.data.fields import FieldSpec, Modality
from isaaclab_capture.data.finding import Finding, Severity

_LOOKS = 4  # in a row; a flash or a fade is over by then
_FEWEST_KNOWN_LOOKS = 3  # that the stream's range must come from
_ABRUPT = 2  # times the usual change from frame to frame; a few envs may also come to a new place by degrees
_KNOWN_STARTS = 32  # until so many episodes have begun, each may bring a new scene or light


class _Jump(NamedTuple):
    """The neighbouring rows between which a picture changed most."""

    before: int
    after: int
    is_abrupt: bool


class _Stream:
    """The arrays are (N,)."""

    def __init__(self, num_envs: int) -> None:
        self._known: KnownLooks | None = None
        self._earlier: Appearance | None = None
        self._was_usual, self._is_excused = np.zeros((2, num_envs), bool)
        self._episodes = 0
        self._starts = np.zeros(num_envs, np.int64)
        self._new_looks, self._onsets = np.zeros((2, num_envs), np.int64)
        self._brightness_before = np.zeros(num_envs)
        self._last_row = -1

    @property
    def has_new_pictures(self) -> bool:
        return bool(self._new_looks.any())

    def follow(self, looks: Looks, position: int, lines: HostArray, patches: HostArray) -> Iterator[Finding]:
        """`lines` and `patches` are those of the look at `position`."""
        is_shown = ~looks.empty[position]
        if not is_shown.any():
            self._new_looks[:] = 0
            return
        if self._known is None or self._earlier is None or patches.shape != self._earlier.patches.shape:
            white = looks.exposure.white
            self._known = KnownLooks((-white if looks.exposure.low < 0 else 0, white))
            self._was_usual[:] = False
        now = appearance_of(lines, patches, self._known.span)

        is_new = np.zeros_like(is_shown)
        if self._known.count >= _FEWEST_KNOWN_LOOKS:
            is_far = self._known.is_new(now, looks.exposure.white)
            is_new = self._judge(looks, position, is_far & is_shown, self._known.is_unusual(now) & is_shown)
        self._new_looks = (self._new_looks + 1) * is_new
        is_lasting = self._new_looks >= _LOOKS
        if is_lasting.any():
            is_lasting &= ~lit_unlike_the_rest(patches, is_shown)  # which is an `outlier`
        if is_lasting.any():
            yield self._finding(looks, position, patches, np.flatnonzero(is_lasting))

        is_usual = is_shown & (~is_new | is_lasting)
        if self._earlier is not None and (twice := is_usual & self._was_usual).any():
            self._known.learn(now, self._earlier, twice)
        self._earlier, self._was_usual = now, is_usual
        self._episodes += int(np.count_nonzero(looks.episode_starts[position] != self._starts))
        self._starts, self._last_row = looks.episode_starts[position], int(looks.numbers[position])

    def _judge(self, looks: Looks, position: int, is_far: Mask, is_unusual: Mask) -> Mask:
        """The envs whose pictures are new, and did not become so in a way that may be meant."""
        is_candidate = is_far | is_unusual
        is_far = is_far & ~self._is_excused  # it takes two looks to learn a new scene
        is_new = is_candidate & (self._new_looks > 0)
        envs = np.flatnonzero(is_candidate & ~is_new & ~looks.has_left[position])
        if len(envs):
            is_new[envs] = self._begin(looks, position, envs, is_far)
        self._is_excused = is_candidate & ~is_new
        return is_new

    def _begin(self, looks: Looks, position: int, envs: Integers, is_far: Mask) -> list[bool]:
        """Note where the change began in each of `envs`, and tell whether it began as a fault does."""
        assert self._earlier is not None
        self._brightness_before[envs] = brightness_of(self._earlier.patches[envs])
        number = int(looks.numbers[position])
        numbers = [*looks.film.between(self._last_row - 1, number), number]
        are_most_far = np.count_nonzero(is_far) > max(len(is_far) / 2, 1)
        verdicts = []
        for env, jump in zip(envs.tolist(), _largest_jumps(looks, numbers, envs), strict=True):
            self._onsets[env] = looks.timeline.step(jump.after)
            is_at_reset = looks.timeline.starts(jump.before)[env] != looks.timeline.starts(jump.after)[env]
            if is_at_reset and self._episodes < _KNOWN_STARTS:
                verdicts.append(False)
            else:
                verdicts.append((are_most_far and is_far[env]) or _is_retouched(looks, jump, env, is_far=is_far[env]))
        return verdicts

    def _finding(self, looks: Looks, position: int, patches: HostArray, envs: Integers) -> Finding:
        before, now = self._brightness_before[envs[0]], brightness_of(patches[envs[:1]])[0]
        return Finding(
            "shift",
            looks.spec,
            envs.tolist(),
            self._onsets[envs].min(),
            f"has changed beyond all that it has shown (its mean went from {before:.3g} to {now:.3g})",
            last_step=looks.steps[position],
            detail="If the task changes its scene or light here, all is well.",
            severity=Severity.DOUBTFUL,
            probation=0,
        )


def _is_retouched(looks: Looks, jump: _Jump, env: int, *, is_far: bool) -> bool:
    """Whether the scene has stayed through a sudden change, where a new level or room would have brought another."""
    if not jump.is_abrupt:
        return False
    before, after = (looks.film.take(number, np.array([env])) for number in (jump.before, jump.after))
    return bool((is_far or change_everywhere(before, after)[0]) and show_one_scene(before, after)[0])


def _largest_jumps(looks: Looks, numbers: list[int], envs: Integers) -> list[_Jump]:
    """Of each of `envs`, among the film's rows `numbers`."""
    pairs = list(itertools.pairwise(numbers))
    if len(pairs) < 2:  # without the frames between two looks, no change is known to be sudden
        return [_Jump(numbers[0], numbers[-1], is_abrupt=False)] * len(envs)
    no_noise = np.zeros(len(envs))
    changes = [
        change_beyond(looks.film.take(one, envs), looks.film.take(other, envs), no_noise) for one, other in pairs
    ]
    is_abrupt = np.max(changes, axis=0) >= _ABRUPT * np.median(changes, axis=0)
    largest = [pairs[index] for index in np.argmax(changes, axis=0)]
    return [_Jump(before, after, abrupt) for (before, after), abrupt in zip(largest, is_abrupt, strict=True)]


class ShiftCheck(Check):
    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        self._history = context.shared(PictureHistory)
        self._streams: dict[FieldSpec, _Stream] = defaultdict(lambda: _Stream(len(context.env_ids)))

    def check(self, window: Window) -> Iterator[Finding]:
        for looks in self._history.looks(window):
            if looks.spec.modality is Modality.COLOUR and looks.spaced and not looks.exposure.holds_symbols:
                for look in zip(looks.spaced, looks.lines, looks.patches, strict=True):
                    yield from self._streams[looks.spec].follow(looks, *look)
                if self._streams[looks.spec].has_new_pictures:
                    self.context.doubt(looks.spec)
