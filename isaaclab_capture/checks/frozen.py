"""`frozen`: a picture stays the same, but for noise, while its env moves on.

Every camera holds at times: it is slower than the simulation, or the robot rests, or a game pauses. So a hold is a
fault only if a witness says that the env has moved, and if it lasts far longer than the stream's other such holds.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from isaaclab_capture.checks.base import Check, RunContext
from isaaclab_capture.checks.pictures.history import PictureHistory
from isaaclab_capture.checks.pictures.looks import Looks
from isaaclab_capture.checks.pictures.testimony import Hold, OpenHolds
from isaaclab_capture.checks.window import Window
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.data.finding import Finding, Severity
from isaaclab_capture.data.words import has_word

_FEWEST_LIVE_ROWS = 60  # four looks; the stream's usual holds are not known yet when the first is judged
_FEWEST_RECORDED_ROWS = 7  # a real camera drops a few frames now and then
# A hold must last longer than this many of the longest usual one: with a firm witness, and with a weak one.
_USUAL_HOLDS = 2
_USUAL_HOLDS_IF_WEAK = 4
_FEWEST_CHANGES = 4  # that a stream must have shown, for a weak witness to count
_GOAL_WORDS = frozenset({"goal", "target", "desired", "reference"})


class _HoldLengths:
    """For how many rows the pictures of one stream have lasted while their envs were active."""

    def __init__(self, *, is_recorded: bool) -> None:
        self.counts: Counter[int] = Counter()
        self._is_recorded = is_recorded

    def convict(self, hold: Hold) -> bool:
        others = self.counts - Counter([hold.rows + 1]) if self._is_recorded else self.counts
        longest = self._longest_usual(others)
        if hold.is_firm:
            return hold.rows + 1 > _USUAL_HOLDS * longest
        return others.total() >= _FEWEST_CHANGES and hold.rows + 1 > _USUAL_HOLDS_IF_WEAK * longest

    def _longest_usual(self, counts: Counter[int]) -> int:
        """A recording's counts include its faults. They begin past the median, where the tail first breaks off."""
        longest, seen = 1, 0
        for length in sorted(counts):
            may_be_fault = self._is_recorded and 2 * seen >= counts.total() and length > _FEWEST_RECORDED_ROWS
            if may_be_fault and length > _USUAL_HOLDS * longest:
                break
            longest, seen = length, seen + counts[length]
        return longest


class _Stream:
    def __init__(self, spec: FieldSpec, context: RunContext, history: PictureHistory) -> None:
        self.changes_within_episodes = False
        self.changes_at_resets = False
        self._spec = spec
        self._is_recorded = context.is_recorded
        self._fewest_rows = _FEWEST_RECORDED_ROWS if context.is_recorded else _FEWEST_LIVE_ROWS
        self._lengths = _HoldLengths(is_recorded=context.is_recorded)
        self._open = OpenHolds(context, history.conduct)
        self._ended: list[Hold] = []

    def follow(self, looks: Looks) -> None:
        if not self.changes_within_episodes:
            self._note_changes(looks)
        brief, long = self._open.follow(looks)
        self._lengths.counts.update(brief)
        for hold in long:
            is_fault = hold.rows >= self._fewest_rows and self._lengths.convict(hold)
            if hold.gave_way and (self._is_recorded or not is_fault):
                self._lengths.counts[hold.rows + 1] += 1
            if self._is_recorded:
                self._ended.append(hold)

    def _note_changes(self, looks: Looks) -> None:
        for position, env in np.argwhere(looks.changed).tolist():
            number = int(looks.held_since[position, env])
            is_at_reset = looks.timeline.starts(number)[env] != looks.timeline.starts(number - 1)[env]
            if not is_at_reset:
                self.changes_within_episodes = True
                return
            self.changes_at_resets = True

    def findings(self) -> Iterator[Finding]:
        alike: defaultdict[Hold, list[int]] = defaultdict(list)
        for hold in [*self._ended, *self._open.at_least(self._fewest_rows)]:
            alike[replace(hold, env=0)].append(hold.env)
        for hold, envs in alike.items():
            if hold.rows >= self._fewest_rows and self._lengths.convict(hold):
                yield self._finding(hold, envs)

    def _finding(self, hold: Hold, envs: list[int]) -> Finding:
        # Until an episode ends, a picture that has never changed may be one that is set for each episode.
        is_certain = self._is_recorded or self.changes_within_episodes or hold.outlasts_episode
        return Finding(
            "frozen",
            self._spec,
            envs,
            hold.first_step,
            f"stays the same {hold.reason}",
            last_step=hold.last_step,
            severity=Severity.CERTAIN if is_certain else Severity.DOUBTFUL,
            probation=0,
        )


class FrozenCheck(Check):
    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        self._history = context.shared(PictureHistory)
        self._streams: dict[FieldSpec, _Stream] = {}

    def check(self, window: Window) -> Iterator[Finding]:
        for looks in self._history.looks(window):
            if not looks.spec.shows_the_scene:
                continue
            if looks.spec not in self._streams:
                self._streams[looks.spec] = _Stream(looks.spec, self.context, self._history)
            self._streams[looks.spec].follow(looks)
            if not self.context.is_recorded:
                yield from self._findings(looks.spec)

    def finish(self) -> Iterator[Finding]:
        """A recording is judged here, when each stream's usual holds are known."""
        for spec in self._streams if self.context.is_recorded else ():
            yield from self._findings(spec)

    def _findings(self, spec: FieldSpec) -> Iterator[Finding]:
        if not self._shows_a_goal(spec):
            yield from self._streams[spec].findings()

    def _shows_a_goal(self, spec: FieldSpec) -> bool:
        """Such a picture is set once for an episode. It says so, or stands beside one that does follow the scene."""
        stream = self._streams[spec]
        if spec.role is Role.SENSOR or stream.changes_within_episodes:
            return False
        another_is_live = any(other.changes_within_episodes for other in self._streams.values())
        return has_word(spec.name, _GOAL_WORDS) or (stream.changes_at_resets and another_is_live)
