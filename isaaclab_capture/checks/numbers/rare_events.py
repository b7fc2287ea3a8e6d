"""Large values on probation. Bonuses, penalties, impacts and curricula come again alike, and blow-ups don't."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from isaaclab_capture.checks.numbers.scales import Scales
from isaaclab_capture.data.arrays import Floats, Mask
from isaaclab_capture.data.fields import Role
from isaaclab_capture.data.finding import PROBATION_STEPS, Finding

_SHORT_PROBATION = 24  # steps in which a curriculum shows in most envs
_MOST_SUSPECTS = 8
_MOST_DESIGNED = 32
_LONGEST_LEAD_IN = 128  # steps from a first large value to the fault that it announces
_PAUSE = 4  # steps; a large value that follows sooner in the same env belongs to the same event
_WORSE = 2  # times; with less, a message that quotes the earlier value is still fair
_NEAR_USUAL = 5  # times the largest accepted value; within that, it is the end of a tail
_ALIKE = 10  # two impacts or two bonuses within this ratio are of a kind
# A penalty has one size, but for this share and the step's ordinary reward, or a few sizes within a ratio.
_ONE_SIZE = 0.02
_ORDINARY_REWARDS = 2  # one in each of the two steps that are compared
_CLOSE_SIZES = 2
_UNLIKE_SIZES = 4  # so many that differ are blow-ups
# A value is common once half of the envs have had it for 8 of their last 16 steps, roughly.
_MEMORY = 15 / 16
_COMMON_STEPS = 8
_LARGEST_CURRICULUM = 1000  # times the element's peak
# An element with a light tail that goes this many times beyond its peak, and beyond its whole field, needs no wait.
_GLARING = 2000
_LIGHT_TAIL = 20
# A reward up to this size is taken as written into the task if it is two of: positive, round, at an episode's end.
_LARGEST_USUAL_DESIGN = 250
_SPARSE_TAIL = 20  # a reward with a heavier tail is mostly 0, and its bonuses may have any size


@dataclass
class Excursion:
    """The most extreme of the values that have just passed their bars in one row."""

    step: int
    env: int
    element: int
    value: float
    ends_episode: bool


@dataclass(eq=False)
class _Suspect:
    excursion: Excursion
    finding: Finding

    @property
    def size(self) -> float:
        return abs(self.excursion.value)


def _is_round(size: float, tolerance: float) -> bool:
    half_unit = 10.0 ** math.floor(math.log10(size)) / 2
    return abs(size - half_unit * round(size / half_unit)) <= tolerance


class RareEvents:
    """Those of one field. It yields doubtful findings, and withdraws them when they turn out to be part of the task."""

    def __init__(self, scales: Scales, num_envs: int, role: Role) -> None:
        self._scales = scales
        self._is_reward = role is Role.REWARD
        self._may_hold_a_bonus = role in (Role.REWARD, Role.REWARD_TERMS)
        self._suspects: list[_Suspect] = []
        self._designed: list[tuple[float, float]] = []
        """Ranges of rewards. They don't raise the scale, so that a blow-up is still seen beside a larger penalty."""
        self._last_steps = np.full(num_envs, -_PAUSE - 1)
        self._recent_steps = np.zeros(num_envs)
        self._last_step = 0

    def is_designed(self, values: Floats) -> Mask:
        found = np.zeros(values.shape, bool)
        for low, high in self._designed:
            found |= (values >= low) & (values <= high)
        return found

    def begins_event(self, step: int, is_above: Mask) -> Mask:
        """Note the (N,) envs that are above their bars at `step`. Returns those that have only just got there."""
        begins = is_above & (step - self._last_steps > _PAUSE)
        self._last_steps[is_above] = step
        self._recent_steps = self._recent_steps * _MEMORY ** (step - self._last_step) + is_above
        self._last_step = step
        return np.asarray(begins)

    def are_common(self) -> bool:
        return 2 * int(np.count_nonzero(self._recent_steps >= _COMMON_STEPS)) >= len(self._recent_steps)

    def accept_as_usual(self, magnitudes: Floats) -> None:
        """The task has moved on to the (D,) `magnitudes`."""
        for suspect in list(self._suspects):
            element = suspect.excursion.element
            is_wild = suspect.size > _LARGEST_CURRICULUM * self._scales.peak[element]
            self._release(suspect, withdrawn=not (is_wild and self._scales.has_own_scale[element]))
        self._scales.raise_to(magnitudes)
        self._recent_steps[:] = 0

    def add(self, excursion: Excursion, describe: Callable[[], Finding]) -> Iterator[Finding]:
        """Judge the start of an event."""
        if self._is_reward and self._explain_reward(excursion):
            return
        if not self._is_reward and self._explain_by_recurrence(excursion):
            return
        if len(self._suspects) >= _MOST_SUSPECTS:
            del self._suspects[0]
        suspect = _Suspect(excursion, describe())
        self._suspects.append(suspect)
        if self._is_glaring(excursion):
            suspect.finding.probation = _SHORT_PROBATION
        if self._is_reward:
            self._compare_penalties(excursion.step)
        yield suspect.finding

    def worsen(self, excursion: Excursion, describe: Callable[[], Finding]) -> Iterator[Finding]:
        """An event goes on. If it has doubled, its finding is replaced by one that says so."""
        for suspect in self._suspects:
            if suspect.excursion.env == excursion.env and abs(excursion.value) > _WORSE * suspect.size:
                self._release(suspect, withdrawn=True)
                yield from self.add(excursion, describe)
                return

    def forget_envs(self, envs: list[int], step: int) -> None:
        """Their recent events were the beginning of a fault that has been found."""
        for suspect in list(self._suspects):
            if suspect.excursion.env in envs and step - suspect.excursion.step <= _LONGEST_LEAD_IN:
                self._release(suspect, withdrawn=True)

    def settle(self, step: int) -> None:
        """Withdraw what usual values have come near, and let go of what has had its probation."""
        for suspect in list(self._suspects):
            element = suspect.excursion.element
            is_near_usual = suspect.size <= _NEAR_USUAL * self._scales.newest_peak[element]
            if is_near_usual or step - suspect.excursion.step > PROBATION_STEPS:
                self._release(suspect, withdrawn=is_near_usual)
                if is_near_usual or not self._is_reward:
                    self._raise_scale(suspect.excursion)

    def _release(self, suspect: _Suspect, *, withdrawn: bool) -> None:
        self._suspects.remove(suspect)
        suspect.finding.withdrawn |= withdrawn

    def _raise_scale(self, excursion: Excursion) -> None:
        magnitudes = np.zeros(len(self._scales.peak))
        magnitudes[excursion.element] = abs(excursion.value)
        self._scales.raise_to(magnitudes)

    def _is_glaring(self, excursion: Excursion) -> bool:
        scales, element, size = self._scales, excursion.element, abs(excursion.value)
        is_steady = scales.has_own_scale[element] and scales.tail[element] < _LIGHT_TAIL
        is_far_out = size > max(_GLARING * scales.peak[element], scales.peak.max())
        return not self._may_hold_a_bonus and is_steady and is_far_out

    def _explain_by_recurrence(self, excursion: Excursion) -> bool:
        size = abs(excursion.value)
        alike = [suspect for suspect in self._suspects if size / _ALIKE <= suspect.size <= size * _ALIKE]
        for suspect in alike:
            self._release(suspect, withdrawn=True)
            self._raise_scale(suspect.excursion)
        if alike:
            self._raise_scale(excursion)
        return bool(alike)

    def _explain_reward(self, excursion: Excursion) -> bool:
        value = excursion.value
        tolerance = _ORDINARY_REWARDS * float(self._scales.newest_peak.max())
        low, high = value - tolerance - _ONE_SIZE * abs(value), value + tolerance + _ONE_SIZE * abs(value)
        if value > 0:
            low, high = value / _ALIKE, value * _ALIKE
        alike = [suspect for suspect in self._suspects if low <= suspect.excursion.value <= high]
        for suspect in alike:
            self._release(suspect, withdrawn=True)
        if alike or self._looks_designed(excursion, tolerance):
            self._designed = [*self._designed[-_MOST_DESIGNED:], (low, high)]
            return True
        return False

    def _looks_designed(self, excursion: Excursion, tolerance: float) -> bool:
        size, is_bonus = abs(excursion.value), excursion.value > 0
        if is_bonus and self._scales.tail.max() > _SPARSE_TAIL and _is_round(size, tolerance):
            return True
        if size > _LARGEST_USUAL_DESIGN:
            return False
        signs = is_bonus + excursion.ends_episode + _is_round(size, tolerance)
        return signs >= 2

    def _compare_penalties(self, step: int) -> None:
        penalties = [suspect for suspect in self._suspects if suspect.excursion.value < 0]
        if len(penalties) < 2:
            return
        sizes = [suspect.size for suspect in penalties]
        are_close = max(sizes) <= _CLOSE_SIZES * min(sizes)
        for suspect in penalties:
            suspect.finding.withdrawn |= are_close
            if not are_close and len(penalties) >= _UNLIKE_SIZES:
                waited = step - suspect.finding.step
                suspect.finding.probation = min(suspect.finding.probation, waited + _SHORT_PROBATION)
