"""What the witnesses say of each env while its picture holds: its state, its actions, its resets and its peers."""

from dataclasses import dataclass

import numpy as np

from isaaclab_capture.checks.base import RunContext
from isaaclab_capture.checks.detectors import changed_rows
from isaaclab_capture.checks.pictures.conduct import Conduct
from isaaclab_capture.checks.pictures.looks import Looks
from isaaclab_capture.data.arrays import Integers, Mask

_BRIEF_ROWS = 7  # no witness is asked about a shorter hold
_RANGE_ROWS = 64  # the state must move within so many rows, or a slow drift would add up to a move
_LONGER_THAN_ANY = 4  # times; in a small world, an idle agent is now and then reset to where it stands
_MOVING_PEERS = 1 / 3  # of the other envs, so that half of all envs can be frozen
_PEER_MOVED_WITHIN = 16  # rows


@dataclass(frozen=True)
class Hold:
    """One during which the env has been active."""

    env: int
    first_step: int
    last_step: int
    rows: int
    """From the picture's first row to its last look."""
    reason: str
    """Why the picture should have changed, as the end of a sentence."""
    is_firm: bool
    """If not, a pause that is part of the task would look the same."""
    outlasts_episode: bool
    gave_way: bool = False
    """It ended with a new picture in the same episode."""


class OpenHolds:
    """Follows one stream. All arrays are (N,), and tell of each env's current hold."""

    def __init__(self, context: RunContext, conduct: Conduct) -> None:
        num_envs = len(context.env_ids)
        self._is_recorded = context.is_recorded
        self._conduct = conduct
        self._has_no_state = False
        self._longest_ended = 0
        self._rows, self._first_step, self._last_step, self._first_episode = np.zeros((4, num_envs), np.int64)
        self._range_since = np.zeros(num_envs, np.int64)
        self._low, self._high = np.zeros((2, num_envs, 0))
        """(N,D): the witness's range from the row `_range_since`."""
        self._is_excused, self._restarted, self._peers_move = np.zeros((3, num_envs), bool)
        self._evidence = np.zeros((5, num_envs), bool)
        self._state_moved, self._state_stirred, self._reward_moved, self._acted, self._scored = self._evidence

    def follow(self, looks: Looks) -> tuple[list[int], list[Hold]]:
        """The holds that ended at these looks: the lengths of the brief ones that gave way, and the others."""
        rows = looks.numbers[:, None] - looks.held_since
        rows_before = np.concatenate([self._rows[None], rows[:-1]])
        # A picture that the end of an episode cut short says nothing about the camera.
        gives_way = looks.changed & ~looks.restarts
        brief = (rows_before[gives_way & (rows_before < _BRIEF_ROWS)] + 1).tolist()
        self._longest_ended = int(rows_before.max(initial=self._longest_ended, where=looks.changed))

        ended = []
        for position in np.flatnonzero((rows + rows_before).any(axis=1)).tolist():
            self._rows = rows_before[position]
            if (ends := looks.changed[position] & (self._rows >= _BRIEF_ROWS)).any():
                ended += self._holds(ends, gives_way[position])
            begins = looks.changed[position] | (self._rows == 0)
            self._rows = rows[position]
            self._extend(looks, position, begins)
        self._rows = rows[-1]
        return brief, ended

    def at_least(self, rows: int) -> list[Hold]:
        """The current holds of so many rows or more."""
        is_long = self._rows >= rows
        return self._holds(is_long, np.zeros_like(is_long)) if is_long.any() else []

    def _extend(self, looks: Looks, position: int, begins: Mask) -> None:
        values, number = looks.witness.values[position], int(looks.numbers[position])
        if self._low.shape != values.shape:
            self._low, self._high = values.copy(), values.copy()
        if begins.any():
            self._begin(looks, position, begins)
        np.minimum(self._low, values, out=self._low)
        np.maximum(self._high, values, out=self._high)
        self._first_step[self._is_excused] = looks.steps[position]
        self._last_step[:] = looks.steps[position]
        self._restarted = looks.episode_starts[position] != self._first_episode
        self._is_excused = looks.has_left[position] | looks.featureless[position]

        envs = np.flatnonzero(self._rows >= _BRIEF_ROWS)
        if len(envs):
            self._hear_witnesses(looks, position, envs)
            is_due = number - self._range_since >= _RANGE_ROWS
            self._low[is_due] = self._high[is_due] = values[is_due]
            self._range_since[is_due] = number

    def _begin(self, looks: Looks, position: int, envs: Mask) -> None:
        timeline = looks.timeline
        first_rows = np.maximum(looks.held_since[position] - timeline.first, 0)
        first_repeats = np.minimum(first_rows + 1, len(timeline.steps) - 1)
        self._first_step[envs] = timeline.steps[first_repeats[envs]]
        self._first_episode[envs] = timeline.episode_starts[first_rows[envs], envs]
        # The witness is known only at looks, and the one before counts only if it had this picture.
        is_older = ~looks.changed[position, :, None]
        values = np.where(is_older, looks.witness.earlier_values[position], looks.witness.values[position])
        self._low[envs] = self._high[envs] = values[envs]
        self._range_since[envs] = looks.numbers[position]
        self._is_excused[envs] = self._evidence[:, envs] = False

    def _hear_witnesses(self, looks: Looks, position: int, envs: Integers) -> None:
        witness, low, high = looks.witness, self._low[envs], self._high[envs]
        self._has_no_state = witness.is_reward
        if not witness.is_reward:
            self._state_moved[envs] |= witness.clearly_differ(low, high)
            if self._is_recorded:  # a robot comes to rest by degrees, which a recording shows
                self._state_stirred[envs] |= changed_rows(low, high) & looks.stopped_abruptly[position, envs]
            return
        # A reward can vary while nothing moves, unless it drifts as a pose does.
        self._reward_moved[envs] |= witness.clearly_differ(low, high) & (self._restarted[envs] | witness.drifts.any())
        unheard = envs[~self._acted[envs]]
        if len(unheard):
            span = looks.held_since[position, unheard], int(looks.numbers[position])
            self._acted[unheard] = self._conduct.has_tried_much(unheard, *span)
            # The step that resets an env has a reward of its own.
            self._scored[unheard] |= self._conduct.has_scored(unheard, *span) & ~self._restarted[unheard]
        moving_peers = np.count_nonzero((self._rows < _PEER_MOVED_WITHIN) & ~looks.empty[position])
        self._peers_move[envs] = moving_peers >= max(_MOVING_PEERS * (len(self._rows) - 1), 1)

    def _holds(self, chosen: Mask, gave_way: Mask) -> list[Hold]:
        holds = []
        for env in np.flatnonzero(chosen & ~self._is_excused).tolist():
            if testimony := self._testimony(env):
                steps = int(self._first_step[env]), int(self._last_step[env])
                outlasts_episode = bool(self._restarted[env])
                holds.append(Hold(env, *steps, int(self._rows[env]), *testimony, outlasts_episode, bool(gave_way[env])))
        return holds

    def _testimony(self, env: int) -> tuple[str, bool] | None:
        """A hold's `reason` and `is_firm`, if the env has been active at all."""
        if self._state_moved[env]:
            return "while the env's state moves on", True
        if self._reward_moved[env]:
            return "while the env's reward moves on", True
        if self._acted[env] and self._peers_move[env]:
            return "while the env's actions vary, and other views move", True
        if self._acted[env]:
            return "while the env's actions vary", False
        if self._scored[env]:
            return "while the env is rewarded for something", False
        if self._state_stirred[env]:
            return "after a sudden stop, while the env's state still changes", False
        if self._restarted[env] and self._has_no_state and self._rows[env] > _LONGER_THAN_ANY * self._longest_ended:
            return "through a reset", False
        return None
