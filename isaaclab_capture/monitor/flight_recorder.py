"""The recent rows of all envs: taking each in, handing them to the checks as windows, and cutting recordings."""

import copy
from collections.abc import Callable

import numpy as np

from isaaclab_capture.capture.resume import Earlier
from isaaclab_capture.checks.window import Window, is_look_row
from isaaclab_capture.config import CaptureConfig
from isaaclab_capture.data.arrays import Mask
from isaaclab_capture.data.episodes import Episodes
from isaaclab_capture.data.step import Reset, Step
from isaaclab_capture.data.trees import Tree
from isaaclab_capture.monitor.intake import Batches, Intake, Observed
from isaaclab_capture.monitor.memory import MemoryPlan, plan_memory, require_memory
from isaaclab_capture.monitor.number_ring import NumberRing, Row
from isaaclab_capture.monitor.recording import Recording, cut, most_extreme_envs
from isaaclab_capture.monitor.streams import LiveStreams, Looked
from isaaclab_capture.monitor.windows import done_in, number_fields, window_of
from isaaclab_capture.sources.image import Skip
from isaaclab_capture.sources.include import Include
from isaaclab_capture.sources.target import Target

Failed = Callable[[Exception], None]

_USUAL_ACTION_SIZE = 12  # elements, for an env that states no action space and is reset before its first action
_COPIES_OF_A_RECORDING = 3  # that exist while it is cut and written


class FlightRecorder:
    """Its memory is planned at the first observation. `failed` is told of what goes wrong with the pictures."""

    def __init__(
        self, target: Target, config: CaptureConfig, start: Earlier, action_size: int | None, skip: Skip, failed: Failed
    ) -> None:
        require_memory(config.memory, target.num_envs)
        include = Include(config.include)
        self.global_step = start.global_step
        self.plan: MemoryPlan | None = None
        self.ring = NumberRing(target.num_envs)
        self.intake = Intake(self.ring, target, config, include, skip)
        self.streams = LiveStreams(target, include, skip)
        self._num_envs = target.num_envs
        self._memory = config.memory
        self._action_bytes = target.num_envs * (action_size or _USUAL_ACTION_SIZE) * np.dtype(np.float32).itemsize
        self._failed = failed
        self._episodes = Episodes(
            target.num_envs, target.autoreset, episode=start.episode, global_step=start.global_step
        )
        self._next_row = 0
        self._unchecked: list[Row] = []
        self._looked: Looked = {}
        self._first_action: Batches = []
        self._copies_of_state = 2 if target.autoreset == "same_step" else 1
        self._resets_within = False

    def take_action(self, action: Tree) -> None:
        self._resets_within = False
        batches = self.intake.read_action(action)
        if self.plan is None:  # stepped without a reset
            self._first_action = [(spec, copy.deepcopy(batch)) for spec, batch in batches]
        else:
            self.intake.store_numbers(self._next_row, batches)

    def take_state_before_reset(self) -> None:
        """The env is within its step, and about to reset some of its batch."""
        if self.plan is not None and not self._resets_within:
            self.intake.store_state(self._next_row)
            self._resets_within = True

    def take_reset(self, reset: Reset) -> None:
        row = Row(self._next_row, self.global_step, reset.touched(self._num_envs))
        self._take_observation(row, reset.observation)
        self.ring.clear(row)
        self.intake.store_state(row.number)

    def take_step(self, step: Step) -> None:
        self.global_step += 1
        row = Row(self._next_row, self.global_step, resets_within=self._resets_within)
        self._take_observation(row, step.observation)
        self.intake.store_outcome(row.number, step)
        self.intake.store_state(row.number, is_after_reset=row.resets_within)

    def take_failure(self) -> None:
        """The env has raised on the latest action."""
        self.global_step += 1
        if self.plan is None:
            self._start(Observed([], [], []))
        row = Row(self._next_row, self.global_step, has_result=False)
        self.ring.clear(row)
        self._add(row)

    def _take_observation(self, row: Row, observation: Tree) -> None:
        observed = self.intake.read_observation(observation)
        if self.plan is None:
            self._start(observed)
        self.intake.store_observation(row.number, observed)
        self._add(row)
        try:  # a failure here must not cost the check of the numbers
            if is_look_row(row.number):
                self._looked = self.streams.look(row.number, observed.pictures)
            else:
                self.streams.keep(row.number, observed.pictures)
        except Exception as error:
            self._failed(error)

    def _start(self, observed: Observed) -> None:
        pictures = self.streams.read(observed.pictures)
        action_bytes = [batch.nbytes for _, batch in self._first_action] or [self._action_bytes]
        field_bytes = [*action_bytes, *(batch.nbytes for _, batch in observed.numbers)]
        field_bytes += [batch.nbytes for _, batch in self.intake.source.terms(None)]
        if (state := self.intake.source.state()) is not None:
            field_bytes += [state[1].nbytes] * self._copies_of_state
        self.plan = plan_memory(self._memory, self._num_envs, field_bytes, has_pictures=bool(pictures))
        self.ring.depth, self.ring.allowance = self.plan.depth, self.plan.for_fields
        self.intake.store_numbers(self._next_row, self._first_action)
        self._first_action = []
        self.streams.start(pictures, self.plan.for_frames)

    def _add(self, row: Row) -> None:
        self._next_row += 1
        self.ring.add(row)
        self._unchecked.append(row)

    @property
    def is_due(self) -> bool:
        """Whether the rows must be checked before the env's next call."""
        assert self.plan is not None
        is_last_slot = self._next_row % self.plan.depth == 0
        is_full = len(self._unchecked) >= self.plan.batch_rows
        return is_full or is_last_slot or bool(self._looked) or self.intake.needs_check_now

    def end_row(self) -> None:
        """Let go of the env's buffers."""
        self._looked = {}
        self.intake.end_row()

    def window(self) -> Window | None:
        """The rows since the last window, if there are any. It is valid until the next row is taken."""
        rows, self._unchecked = self._unchecked, []
        if not rows:
            return None
        fields = number_fields(rows, self.ring)
        self._count_episodes(rows, done_in(fields, (len(rows), self._num_envs)))
        return window_of(rows, self.ring, fields, self.streams.watched, self._looked, self.intake.whole_values)

    def _count_episodes(self, rows: list[Row], done: Mask) -> None:
        for row, ended in zip(rows, done, strict=True):
            if row.reset_mask is None:
                self._episodes.advance(ended)
            else:
                self._episodes.reset(row.reset_mask)
            row.episodes = self._episodes.episodes
            row.episode_starts = self._episodes.began

    def cut(self, env_ids: list[int], marked_step: int) -> Recording:
        return cut(self.ring, self.streams.watched, env_ids, marked_step)

    def envs_that_fit(self) -> list[int]:
        """As many envs as one recording has memory for, and of those the ones with the wildest latest numbers."""
        assert self.plan is not None
        rings = [stream.ring for stream in self.streams.watched.values()]
        held = self.ring.nbytes + sum(ring.nbytes for ring in rings)
        in_use = held + sum(ring.working_bytes for ring in rings) + self.plan.spare
        room = max(self._memory - in_use, self.plan.spare // 2)
        count = room * self._num_envs // (_COPIES_OF_A_RECORDING * max(held, 1))
        return most_extreme_envs(self.ring, max(count, 1))
