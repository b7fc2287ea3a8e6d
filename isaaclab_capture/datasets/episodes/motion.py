"""How states and actions move: `dead` if only the actions do, and the notices `idle` and `jump`."""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from isaaclab_capture.data.arrays import HostArray, Mask
from isaaclab_capture.datasets.episodes.base import EpisodeBlock, EpisodeRule, EpisodeSpans, PreviousRows
from isaaclab_capture.datasets.findings import Findings, stretches_of
from isaaclab_capture.datasets.tracks import FieldPath, field_name

_MOVING_QUANTILE = 0.9  # the quantile of the speeds that stands for real motion
_AT_REST = 0.05  # of that speed
_ACTING = 0.25  # of that speed: more than a hand on a controller trembles
_FEWEST_DEAD_STEPS = 16  # twice what a real arm's state lags behind its action
_FEWEST_DEAD_STEPS_OF_A_WHOLE_EPISODE = 7  # a state that never moves at all is not merely lagging
_ACTING_SHARE = 0.5  # of those fewest steps; even a busy hand is slow between its strokes
_RESPONSIVE = 0.9  # the share of actions that the state follows elsewhere; walls and slow sensors make it less
_FEWEST_IDLE_STEPS = 30  # a second at the usual rate; a shorter pause is part of any task
_IDLE_SHARE = 0.4  # of an episode; or else:
_LONG_IDLE_STEPS = 150  # people take up to 140 frames to begin
_JUMP = 10  # times the mean change of each element
_LONE = 5  # times the change in the steps either side; fast motion lasts
_RARE = 0.05  # of the steps; a state that leaps more often is of that kind
_JUMPING_SHARE = 0.5  # of the elements: a reset moves the positions, if not the speeds


class _Changes:
    """How far the elements of one field move from sample to sample."""

    def __init__(self) -> None:
        self._steps = PreviousRows()
        self._sums: HostArray = np.zeros(())
        self._count = 0

    def of(self, batch: EpisodeBlock, key: FieldPath) -> tuple[HostArray, Mask]:
        """(n,D) float32: how far each element has moved since the sample before; and (n,), whether that is known."""
        rows = batch.rows(key)
        earlier, is_step = self._steps.before(batch.episodes, rows, batch.block.has(key))
        changes = np.abs(np.subtract(rows, earlier, dtype=np.result_type(rows, np.float32))).astype(np.float32)
        is_step &= np.isfinite(changes.sum(axis=1))
        changes[~is_step] = 0
        return changes, is_step

    def relative(self, changes: HostArray, is_step: Mask) -> HostArray:
        """Divide (n,D) `changes` by each element's mean change so far. Elements that never moved are left out."""
        self._sums = self._sums + changes.sum(axis=0)
        self._count += int(is_step.sum())
        moves = self._sums > 0
        return np.asarray(changes[:, moves] * (self._count / self._sums[moves]).astype(np.float32))


def _moving_speed(speeds: HostArray) -> float:
    moving = speeds[speeds > 0]
    return float(np.quantile(moving, _MOVING_QUANTILE)) if len(moving) else 0.0


def _is_acting(speeds: HostArray) -> Mask:
    return np.asarray(speeds > _ACTING * _moving_speed(speeds))


def _second_fastest(changes: list[HostArray], count: int) -> HostArray:
    """(n,) float32: the second largest among the elements of all (n,D) `changes`, or the only one."""
    if not changes:
        return np.full(count, np.nan, np.float32)
    together = np.concatenate(changes, axis=1)
    rank = max(0, together.shape[1] - 2)
    return np.partition(together, rank, axis=1)[:, rank]


class _StaticRun(NamedTuple):
    """Consecutive steps that leave the state exactly as it was."""

    steps: slice
    is_whole_episode: bool

    @property
    def fewest_steps(self) -> int:
        return _FEWEST_DEAD_STEPS_OF_A_WHOLE_EPISODE if self.is_whole_episode else _FEWEST_DEAD_STEPS

    def is_despite(self, is_acting: Mask) -> bool:
        return bool(is_acting[self.steps].sum() >= _ACTING_SHARE * self.fewest_steps)


def _long_static_runs(states: HostArray, spans: EpisodeSpans) -> Iterator[_StaticRun]:
    for start, stop in stretches_of(states == 0, _FEWEST_DEAD_STEPS_OF_A_WHOLE_EPISODE):
        # No step leads to an episode's first sample.
        steps_of_episode = spans.lengths[spans.episode_of(spans.origin + start)] - 1
        run = _StaticRun(slice(start, stop), is_whole_episode=bool(stop - start == steps_of_episode))
        if stop - start >= run.fewest_steps:
            yield run


class MotionRule(EpisodeRule):
    """Keeps four floats for each sample. They are NaN where no step is known to lead to it."""

    def __init__(self, findings: Findings) -> None:
        super().__init__(findings)
        self._changes: defaultdict[tuple[FieldPath, tuple[int, ...]], _Changes] = defaultdict(_Changes)
        self._state_speeds = array("f")
        self._action_speeds = array("f")
        self._second_action_speeds = array("f")
        self._leaps = array("f")
        self._state_names: set[str] = set()
        self._has_float_state = False
        self._has_pictures = False

    def follow(self, batch: EpisodeBlock) -> None:
        state_speeds, action_speeds, leaps = np.full((3, len(batch.block)), np.nan, np.float32)
        relative = [np.empty((len(batch.block), 0), np.float32)]
        action_changes = []
        self._has_pictures |= any(spec.is_picture for spec in batch.stored.values())
        for key in batch.states + batch.actions:
            spec = batch.stored[key]
            field = self._changes[key, spec.shape]
            changes, is_step = field.of(batch, key)
            speeds = state_speeds if key in batch.states else action_speeds
            np.fmax(speeds, changes.max(axis=1), out=speeds, where=is_step)
            if key in batch.states:
                self._state_names.add(field_name(key))
                self._has_float_state |= spec.is_float
                if spec.is_float:
                    relative.append(field.relative(changes, is_step))
            else:
                action_changes.append(changes)
        together = np.concatenate(relative, axis=1)
        if width := together.shape[1]:
            rank = max(0, width - max(2, int(_JUMPING_SHARE * width)))
            leaps = np.sort(together, axis=1)[:, rank]
        self._state_speeds.frombytes(state_speeds.tobytes())
        self._action_speeds.frombytes(action_speeds.tobytes())
        self._second_action_speeds.frombytes(_second_fastest(action_changes, len(batch.block)).tobytes())
        self._leaps.frombytes(leaps.tobytes())

    def judge(self, spans: EpisodeSpans) -> None:
        states = np.frombuffer(self._state_speeds, np.float32)
        actions = np.frombuffer(self._action_speeds, np.float32)
        name = min(self._state_names) if len(self._state_names) == 1 else "state"
        if self._has_float_state:
            self._find_dead(name, states, actions, spans)
            self._find_jumps(name, spans)
        self._find_idle(states, actions, spans)

    def _find_dead(self, name: str, states: HostArray, actions: HostArray, spans: EpisodeSpans) -> None:
        is_acting = _is_acting(actions)
        static_runs = [run for run in _long_static_runs(states, spans) if run.is_despite(is_acting)]
        if not static_runs or not self._follows_elsewhere(states, is_acting, static_runs):
            return
        are_several_acting = _is_acting(np.frombuffer(self._second_action_speeds, np.float32))
        for run in static_runs:
            # One element alone may push in vain, as a gripper does that squeezes an object.
            is_certain = run.is_whole_episode or run.is_despite(are_several_acting)
            first = spans.origin + run.steps.start - run.is_whole_episode
            last = spans.origin + run.steps.stop - 1
            acting = "the actions go on" if is_certain else "one element of the action goes on"
            message = f"holds exactly still for {last - first + 1:,} steps, while {acting} changing"
            self.findings.add_span("dead", name, first, last, message, is_certain=is_certain, cause=(name, is_certain))

    def _follows_elsewhere(self, states: HostArray, is_acting: Mask, static_runs: list[_StaticRun]) -> bool:
        """Whether the state answers the actions outside of the `static_runs`, so that it should in them too."""
        if not (states > 0).any():
            return not self._has_pictures  # beside those, it may only stand in for a state that was never measured
        elsewhere = is_acting & ~np.isnan(states)
        for run in static_runs:
            elsewhere[run.steps] = False
        return bool(np.count_nonzero(states[elsewhere]) >= _RESPONSIVE * elsewhere.sum())

    def _find_idle(self, states: HostArray, actions: HostArray, spans: EpisodeSpans) -> None:
        is_idle = (actions <= _AT_REST * _moving_speed(actions)) & ~(states > _AT_REST * _moving_speed(states))
        for start, stop in stretches_of(is_idle, _FEWEST_IDLE_STEPS):
            first = spans.origin + start
            length = spans.lengths[spans.episode_of(first)]
            if stop - start >= min(_IDLE_SHARE * length, _LONG_IDLE_STEPS):
                message = f"is idle for {stop - start:,} of the episode's {length:,} steps"
                last = spans.origin + stop - 1
                self.findings.add_span("idle", "action", first, last, message, is_certain=False, cause="action")

    def _find_jumps(self, name: str, spans: EpisodeSpans) -> None:
        leaps = np.array(self._leaps, np.float32)
        leaps[spans.firsts - spans.origin] = np.nan  # so a first step, which sets off from rest, is never lone
        found = np.flatnonzero(leaps[:-1] > _JUMP)
        found = found[leaps[found] > _LONE * np.maximum(leaps[found - 1], leaps[found + 1])]
        for position in found.tolist() if len(found) <= _RARE * len(leaps) else ():
            sample = spans.origin + position
            message = f"jumps by {leaps[position]:.0f} times its mean step, as at a reset, though no episode ends here"
            self.findings.add_span("jump", name, sample, sample, message, is_certain=False, cause=name)
