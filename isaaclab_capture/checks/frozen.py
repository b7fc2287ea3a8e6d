"""`frozen`: a picture stays the same, but for noise, for far longer than usual while its env moves on."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from isaaclab_capture.checks.base import Check, RunContext
from isaaclab_capture.checks.pictures.motion import MotionEvidence
from isaaclab_capture.checks.pictures.views import Pictures, StreamViews, look_alike
from isaaclab_capture.checks.thresholds import THRESHOLDS
from isaaclab_capture.checks.window import LONGEST_SAMPLE_GAP, Window
from isaaclab_capture.data.arrays import Integers, Mask
from isaaclab_capture.data.describe import has_word
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.data.finding import Finding, Severity

_GOAL_WORDS = frozenset({"goal", "target", "desired", "reference"})
_REASONS = (
    "",
    "although the env was reset",
    "while the env's actions vary",
    "while the env's reward moves on",
    "while the env's state moves on",
    "while the env's state moves on, though the robot may have left the view",
)
_NONE, _RESET, _ACTIONS, _REWARD, _STATE, _AT_THE_EDGE = range(len(_REASONS))
"""The evidence of motion, from the weakest. Only the state's is certain, since a game may pause.

Live, a picture that stopped at its edge waits for a reset. If a recording's episode ends first, it gets a notice.
"""


class _StaticRuns:
    """For how long one stream's views have stayed the same. The arrays are (N,), for each env's current run."""

    def __init__(self, context: RunContext, motion: MotionEvidence) -> None:
        self._context = context
        self._motion = motion
        num_envs = len(context.env_ids)
        self._rows, self._repeats, self._evidence, self._first_step = np.zeros((4, num_envs), np.int64)
        self._last_step = 0
        self._low = self._high = np.zeros((num_envs, 0))
        """(N,D): the state's range."""
        self._lengths: Counter[int] = Counter()
        """How often each length occurred among the ended runs, without long ones of an idle env."""
        self._checksums: dict[int, int] = {}
        self._ended: list[tuple[int, int, int, int, int]] = []
        self.changes_at_resets = False
        self.outlasts_reset = self._may_have_left = np.zeros(num_envs, bool)

    def follow(self, views: StreamViews) -> None:
        rows = views.rows[views.samples, None] - views.still_since
        starts = views.starts[views.samples]
        self.changes_at_resets |= bool(
            (views.changed & (views.still_from_episode == starts)).any() and not views.has_moved
        )
        rows_before = np.concatenate([self._rows[None], rows[:-1]])
        self._lengths[0] += int(np.count_nonzero(views.changed & (rows_before == 0)))
        is_excused = views.empty | (views.may_have_left & (not self._context.is_recorded))
        for position in np.flatnonzero((rows + rows_before).any(axis=1)).tolist():
            begins = views.changed[position] | (rows_before[position] == 0)
            self._rows = rows_before[position]
            self._end(views.changed[position] & (self._rows > 0))
            self._rows, self._last_step = rows[position], int(views.steps[views.samples][position])
            self._repeats = (self._repeats * ~begins + views.repeats[position]) * (self._rows > 0)
            self._evidence[begins] = _NONE
            self._first_step[begins] = views.still_from_step[position, begins] + 1
            self._first_step[is_excused[position]] = self._last_step
            self._follow_state(self._motion.states[views.field.rows[position]], begins)
            self._may_have_left = views.may_have_left[position]
            self.outlasts_reset = starts[position] != views.still_from_episode[position]
            if len(envs := np.flatnonzero(self._rows >= THRESHOLDS.frozen_rows_recorded)):
                self._gather_evidence(views, position, envs)
                self._evidence[is_excused[position]] = _NONE
        self._rows = rows[-1]

    def _is_long(self) -> Mask:
        if not self._context.is_recorded:
            return self._rows >= np.where(
                self._evidence == _STATE, THRESHOLDS.frozen_rows_live, THRESHOLDS.frozen_rows_without_state
            )
        is_long = np.minimum(self._rows, self._repeats) >= THRESHOLDS.frozen_rows_recorded
        return np.asarray(is_long | (self._rows >= THRESHOLDS.frozen_rows_lossy))

    def _end(self, ends: Mask) -> None:
        if not ends.any():
            return
        is_long = self._is_long()
        if self._context.is_recorded:
            self._ended += self._runs(ends & is_long) if is_long.any() else []
        elif self._motion.has_state:  # a freeze that thaws must not excuse the next
            ends = ends & ~is_long
        is_active = (self._evidence > _RESET) | (self._rows < THRESHOLDS.frozen_rows_recorded)
        self._lengths.update(self._rows[ends & is_active].tolist())

    def _follow_state(self, state: np.ndarray, begins: Mask) -> None:
        if self._low.shape != state.shape:
            self._low = self._high = state
        self._low = np.where(begins[:, None], state, np.minimum(self._low, state))
        self._high = np.where(begins[:, None], state, np.maximum(self._high, state))

    def _gather_evidence(self, views: StreamViews, position: int, envs: Integers) -> None:
        motion, row = self._motion, int(views.rows[views.samples][position])
        has_moved = motion.is_far(
            (self._high - self._low)[envs], has_moved_in_view=views.has_moved, is_recorded=self._context.is_recorded
        )
        evidence = has_moved * (_STATE if motion.has_state else _REWARD)
        if not motion.has_state and views.has_moved:
            # An idle agent may be reset to where it has stood since the last reset.
            had_moved = views.still_from_step[position, envs] > views.still_from_episode[position, envs] + 1
            evidence = np.maximum(evidence, _RESET * (self.outlasts_reset[envs] & had_moved))
            for since in set(views.still_since[position, envs].tolist()):
                alike = views.still_since[position, envs] == since
                evidence[alike] = np.maximum(evidence[alike], _ACTIONS * motion.has_tried_most(envs[alike], since, row))
        self._evidence[envs] = np.maximum(self._evidence[envs], evidence)

    def confirm_static(self, views: StreamViews) -> None:
        """Before a live run is reported: any pixel that has changed, in the kept frames or at full size, is motion."""
        envs = np.flatnonzero(
            (self._evidence > _NONE) & (self._rows >= THRESHOLDS.frozen_rows_live - LONGEST_SAMPLE_GAP)
        )
        earlier, self._checksums = self._checksums, {}
        if not len(envs):
            return
        newest, spread = views.thumbnails[views.rows[-1]], views.statistics.spread[-1, envs]
        is_still = np.ones(len(envs), bool)
        for row in views.rows[:-1].tolist():
            is_still &= look_alike(views.thumbnails[row], envs, newest, envs, spread)
        if views.is_thinned:
            for index in np.flatnonzero(views.statistics.largest_gap[-1, envs] == 0).tolist():
                env = int(envs[index])
                self._checksums[env] = zlib.crc32(np.ascontiguousarray(views.whole(0, envs[index : index + 1])).data)
                is_still[index] &= earlier.get(env, self._checksums[env]) == self._checksums[env]
        views.restart(envs[~is_still])
        self._rows[envs[~is_still]] = 0

    def _runs(self, chosen: Mask) -> list[tuple[int, int, int, int, int]]:
        """The `chosen` envs' runs with evidence of motion, as (rows, evidence, first step, last step, env)."""
        evidence = np.where(self._may_have_left, _AT_THE_EDGE * (self._evidence == _STATE), self._evidence)
        envs = np.flatnonzero(chosen & (evidence > _NONE))
        columns = (
            self._rows[envs],
            evidence[envs],
            self._first_step[envs],
            np.full(len(envs), self._last_step),
            envs,
        )
        return list(zip(*(column.tolist() for column in columns), strict=True))

    def _usual_rows(self) -> int:
        """How long a picture lasts when all is well. A recording's runs include faults, so its longest are left out."""
        lengths = sorted(self._lengths)
        share = THRESHOLDS.nearly_all if self._context.is_recorded else 1
        counts = np.cumsum([self._lengths[length] for length in lengths])
        return lengths[int(np.searchsorted(counts, share * counts[-1]))] + 1

    def findings(self, spec: FieldSpec, chosen: Mask) -> Iterator[Finding]:
        runs = [*self._ended, *self._runs(chosen & self._is_long())]
        usual = self._usual_rows() if runs else 0
        alike = defaultdict(list)
        for rows, evidence, first_step, last_step, env in runs:
            if rows + 1 > THRESHOLDS.sudden * usual:
                alike[first_step, last_step, evidence].append(env)
        for (first_step, last_step, evidence), envs in alike.items():
            is_certain = evidence == _STATE or self._context.is_recorded
            severity = Severity.CERTAIN if is_certain else Severity.DOUBTFUL
            if evidence == _AT_THE_EDGE:
                severity = Severity.NOTICE
            message = f"stays the same {_REASONS[evidence]}"
            yield Finding(
                "frozen", spec, envs, first_step, message, last_step=last_step, severity=severity, probation=0
            )


class FrozenCheck(Check):
    """A recording is judged at its end, when each stream's usual static runs are known."""

    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        self._pictures = context.shared(Pictures)
        self._runs: dict[FieldSpec, _StaticRuns] = defaultdict(lambda: _StaticRuns(context, self._pictures.motion))

    def check(self, window: Window) -> Iterator[Finding]:
        for views in self._pictures.of_scene(window):
            self._runs[views.spec].follow(views)
            if not self.context.is_recorded:
                self._runs[views.spec].confirm_static(views)
                yield from self._findings(views)

    def finish(self) -> Iterator[Finding]:
        for spec in self._runs if self.context.is_recorded else ():
            yield from self._findings(self._pictures.streams[spec])

    def _findings(self, views: StreamViews) -> Iterator[Finding]:
        """The findings of one stream. An observation that has never moved may be a goal, set once an episode."""
        runs, chosen = self._runs[views.spec], np.ones(len(self.context.env_ids), bool)
        if views.spec.role is not Role.SENSOR and not views.has_moved:
            is_beside_a_view = any(other.has_moved for other in self._pictures.streams.values())
            if has_word(views.spec.name, _GOAL_WORDS) or (is_beside_a_view and runs.changes_at_resets):
                return
            if is_beside_a_view and not self.context.is_recorded:
                chosen = runs.outlasts_reset
        yield from runs.findings(views.spec, chosen)
