"""`Rollout`: where each reset and step is read, stored, counted and summarised, for whichever consumers are on."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from isaaclab_capture.base.signals import reraise_if_from_handler
from isaaclab_capture.checks.window import SAMPLE_EVERY, Window
from isaaclab_capture.config import CaptureConfig
from isaaclab_capture.data.describe import describe_vector
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.data.trees import Tree, is_capturing_graph
from isaaclab_capture.errors import AnomalyError
from isaaclab_capture.rollout.episodes import EpisodeTracker, Row
from isaaclab_capture.rollout.images import ImageReader
from isaaclab_capture.rollout.memory import BLOCK_ROWS, require_memory
from isaaclab_capture.rollout.motors import COUNT_EVERY, Motors
from isaaclab_capture.rollout.reader import CLOCK, NORMALISED, POSES, POSES_AFTER_RESET, Reader, per_env
from isaaclab_capture.rollout.ring import Batch
from isaaclab_capture.rollout.rings import Rings
from isaaclab_capture.rollout.summary import Readback, Summary, ask_means
from isaaclab_capture.rollout.windows import ask_fields
from isaaclab_capture.simulators.target import Target
from isaaclab_capture.storage import steps_schema as schema

_RESULT = "result"
_COUNTED = (schema.REWARD, schema.TERMINATED, schema.TRUNCATED, CLOCK)


class Consumer:
    """Frames, periods, endings or the checks. What one raises is handed back to it, and costs the others nothing."""

    def on_row(self, row: Row) -> None:
        """Called for each row while the env's buffers are valid, for the one consumer that `Rollout.row_taker` is."""

    def on_block(self, summary: Summary) -> None:
        """Called for each block of rows, in order."""

    def failed(self, error: Exception) -> None:
        """It has raised `error`, or a part of a row could not be read."""

    def skipped(self, name: str, reason: str, *, is_image: bool) -> None:
        """A field can't be used."""

    def start_flush(self) -> None:
        """Hand all that it holds to its writer, without a wait."""

    def flush(self) -> None:
        """After `start_flush`: wait until that is on disk, or the disk has stalled."""

    def start_close(self, seconds: float) -> bool:
        """Whether its writer is done within `seconds`. If not, that finishes by itself. It may be called again."""
        return True

    def close(self) -> None:
        """After `start_close`: wait for its writer's end."""

    def describe(self) -> str:
        """Its lines for the end of a run."""
        return ""


@lru_cache(maxsize=256)
def _normalised(spec: FieldSpec) -> FieldSpec:
    return replace(spec, name=NORMALISED + spec.name)


class Rollout:
    """Only `AnomalyError` comes out of it: other failures go to the consumers, and the rest of the row is taken."""

    def __init__(self, target: Target, config: CaptureConfig, episode: int, global_step: int) -> None:
        """`episode` and `global_step` are where an earlier run in the folder ended, or 0."""
        require_memory(config, target.num_envs)
        self.target = target
        self.first_step = self.global_step = global_step
        self.consumers: list[Consumer] = []
        self.row_taker: Consumer | None = None
        self._config = config
        self._has_checks = config.anomalies != "off"
        self._keeps_clips = self._has_checks or bool(config.endings)
        self.reader = Reader(target, config, partial(self._skip, is_image=False), own_observations=self._keeps_clips)
        self.images = ImageReader(target, config, self.reader.observations, partial(self._skip, is_image=True))
        self.tracker = EpisodeTracker(target.num_envs, target.autoreset, episode, global_step)
        self._motors = Motors(self.reader.names.motors, partial(self._skip, is_image=False))
        self.rings = Rings(target, config, self.images, partial(self._skip, is_image=False), self._between_blocks)
        self._block: list[Row] = []
        self._uncounted: list[Row] = []
        self._last_step_row = -1
        self._wants_clock = True
        self._has_reset_in_step = False
        self._wants_scene = True
        self._reads_poses = False
        self._must_end_block = False
        self.is_busy = False
        """The rings or the counts are half changed, so a signal's flush must leave them alone."""

    # ---- Rows

    def add_action(self, action: Tree) -> None:
        self._has_reset_in_step = False
        try:
            self.rings.store(schema.ACTION, self.reader.actions.read(action))
            if self._wants_clock:
                self._wants_clock = False
                self.rings.store(CLOCK, self.reader.clock())
        except Exception as error:
            self.failed(error)

    def add_state_before_reset(self) -> None:
        """The env is within its step, and about to reset some of its batch."""
        if self._keeps_clips and not self._has_reset_in_step:
            self._has_reset_in_step = True
            self._attempt(self._store_state, schema.STATE)
            if self._reads_poses:
                self._attempt(self._store_poses, POSES)

    def add_reset(self, observation: Tree, mask: Tree) -> None:
        self._has_reset_in_step = False
        try:
            row = Row(self.rings.next_row, self.global_step, is_step=False, reset_mask=self.reader.reset_mask(mask))
        except Exception as error:
            self.failed(error)
            return
        self._wants_clock |= mask is None
        self._add(row, observation, [])

    def add_step(self, observation: Tree, reward: Tree, terminated: Tree, truncated: Tree, info: Tree) -> None:
        self.global_step += 1
        batches: list[Batch] = []
        try:
            if self.reader.normalisers.reward is not None:
                reward = self._own_reward(reward, batches)
            self.reader.outcome((reward, terminated, truncated), batches)
        except Exception as error:
            self.failed(error)
        try:
            batches += self.reader.terms(info, with_actions=self._keeps_clips)
            if self._has_checks and self.rings.next_row % COUNT_EVERY == COUNT_EVERY - 1:
                self._motors.count(self.reader.latest_terms)
        except Exception as error:
            self.failed(error)
        self._add(Row(self.rings.next_row, self.global_step), observation, batches)

    def add_unreadable_step(self, error: Exception) -> None:
        """In place of `add_step`, for a result that an adapter could make no sense of."""
        self.global_step += 1
        self.failed(error)
        self._append(Row(self.rings.next_row, self.global_step))
        if self._must_end_block:
            self.end_block()

    def add_failed_step(self) -> None:
        """The env has raised on the latest action."""
        self._append(Row(self.rings.next_row, self.global_step + 1, has_result=False))
        self.end_block()

    def _add(self, row: Row, observation: Tree, batches: list[Batch]) -> None:
        self.images.start_row(observation)
        try:
            if self._keeps_clips:
                self._attempt(self._read_observation, batches)
                self._attempt(self._store_state, schema.STATE_AFTER_RESET if self._has_reset_in_step else schema.STATE)
                if self._wants_scene:
                    self._wants_scene, self.rings.scene = False, self.reader.scene()
                    self._reads_poses = self.rings.scene is not None
                if self._reads_poses and (self._config.endings or not self._has_reset_in_step):
                    self._attempt(self._store_poses, POSES_AFTER_RESET if self._has_reset_in_step else POSES)
            self._attempt(self.rings.store, _RESULT, batches)
            if self._has_checks:
                self._attempt(self.rings.store_thumbnails)
            if row.is_step and not self.rings.is_settled:
                self._attempt(self.rings.settle)
            self._append(row)
            if self.row_taker is not None:
                self._tell(self.row_taker, self.row_taker.on_row, row)
            if self._must_end_block:
                self.end_block()
        finally:
            self.images.end_row()
            self.rings.whole_values, self.rings.has_bad_peak, self.rings.thumbnails.sampled = {}, False, []

    def _append(self, row: Row) -> None:
        self.is_busy = True
        self.rings.add_row(row)
        self._block.append(row)
        self._uncounted.append(row)
        try:
            if self.row_taker is not None:  # the others can wait for the block, whose rows are counted faster together
                self._count_on_host()
        except Exception as error:
            self.failed(error)
        finally:
            self.is_busy = False
        # Where pictures are sampled, the samples end the blocks, a row or two sooner or later.
        rings = self.rings
        is_sampled = rings.plan.block_rows == BLOCK_ROWS and rings.thumbnails.streams
        self._must_end_block |= (
            len(self._block) >= (SAMPLE_EVERY + 2 if is_sampled else rings.plan.block_rows)
            or self._config.anomalies == "stop"
            or bool(rings.thumbnails.sampled)
            or rings.has_bad_peak
            or (self._has_checks and rings.next_row % max(rings.recent.depth, 1) == 0)  # so a block is never a copy
        )

    def _read_observation(self, batches: list[Batch]) -> None:
        """Add its numbers to `batches`, and store the images that endings show."""
        shown = self.rings.store_frames() if self._config.endings else ()
        read_own = self.reader.normalisers.observation
        for batch in self.images.observed():
            if not batch.spec.is_picture and read_own is None:
                if self._has_checks or batch.key not in shown:
                    batches.append(batch)
            elif self._has_checks and batch.spec.is_float:
                spec = batch.spec if batch.spec.is_picture else _normalised(batch.spec)
                batches += self.rings.peaks(spec, batch.parts)
        if read_own is not None:
            batches += [batch for batch in self.reader.own_observations.read(read_own()) if not batch.spec.is_picture]

    def _own_reward(self, normalised: Tree, batches: list[Batch]) -> Tree:
        assert self.reader.normalisers.reward is not None
        if self._has_checks:
            values = per_env(normalised)
            spec = describe_vector(schema.REWARD, Role.REWARD, (), values.dtype)
            batches += self.rings.peaks(_normalised(spec), [values])
        return self.reader.normalisers.reward()

    def _store_state(self, name: str) -> None:
        self.rings.store(name, self.reader.state(name))

    def _store_poses(self, name: str) -> None:
        batches = self.reader.poses(name)
        self._reads_poses = bool(batches)  # most scenes need none, and are not asked again
        if batches:
            self.rings.store_poses(name, batches)

    def free(self) -> None:
        """Let go of the rings, however long the closed env is kept."""
        self.rings.free()
        self.reader.normalisers.close()

    # ---- Counts and summaries

    def _count_on_host(self) -> None:
        """Count the latest row, unless that would take a wait for a GPU. At each step, a `Readback` costs more."""
        row, columns, found = self._uncounted[0], self.rings.recent.columns, []
        for key in _COUNTED:
            column = columns.get(key)
            values = None
            if column is not None and column.rows[slot := row.number % self.rings.recent.depth] == row.number:
                values = column.slots[slot]
                if type(values) is not np.ndarray:
                    return
            found.append(values)
        if len(self._uncounted) == 1:
            row.rewards, row.terminated, row.truncated, clock = found
            self.tracker.count(self._uncounted.pop(), clock)

    def _fetch_and_count(self, readback: Readback) -> None:
        """Fetch the outcomes of the uncounted rows, with whatever else `readback` was asked for, and count them."""
        rows, self._uncounted = self._uncounted, []
        numbers, columns = [row.number for row in rows], self.rings.recent.columns
        rewards, terminated, truncated, clocks = (readback.ask_rows(columns.get(key), numbers) for key in _COUNTED)
        readback.fetch()
        for row, number in zip(rows, numbers, strict=True):
            row.rewards, row.terminated = rewards.get(number), terminated.get(number)
            row.truncated = truncated.get(number)
            self.tracker.count(row, clocks.get(number))

    def count_now(self) -> None:
        """Count every row so far, which waits for a GPU."""
        self.is_busy = True
        try:
            self._fetch_and_count(Readback())
        finally:
            self.is_busy = False

    def end_block(self) -> None:
        """Summarise the rows since the last block, and hand that to the consumers."""
        # A signal or the garbage collector may call this in the middle of it, or while the learner captures a graph.
        if not self._block or self.is_busy or is_capturing_graph():
            return
        rows, self._block = self._block, []
        self.is_busy, self._must_end_block, self._wants_clock = True, False, True
        try:
            with np.errstate(all="ignore"):  # bad numbers are expected here, whatever the program has asked NumPy to do
                self._hand_round(rows)
        finally:
            self.is_busy = False

    @contextmanager
    def _between_blocks(self) -> Iterator[None]:
        self.end_block()  # so that a block has one layout
        self.is_busy = True
        try:
            yield
        finally:
            self.is_busy = False

    def _hand_round(self, rows: list[Row]) -> None:
        try:
            summary = self._summarise(rows)
        except Exception as error:
            self.failed(error)
            self._attempt(self._fetch_and_count, Readback())  # so that its episodes reach the next summary
            for row in rows:
                if row.episodes is None:
                    self.tracker.count(row)
            return
        for consumer in self.consumers:
            self._tell(consumer, consumer.on_block, summary)

    def _summarise(self, rows: list[Row]) -> Summary:
        rings, numbers = self.rings, [row.number for row in rows]
        steps = {row.number: row.global_step for row in rows if row.is_step and row.has_result}
        rings.extend_history(numbers)
        readback = Readback()
        terminations = rings.recent.columns.get(schema.TERMINATION_TERMS)
        term_flags = readback.ask_rows(terminations, numbers)
        means = ask_means(readback, rings.recent, steps, self._last_step_row)
        self._last_step_row = max(steps, default=self._last_step_row)
        fields = []
        if self._has_checks:
            fields = ask_fields(readback, rings.recent, rings.thumbnails, numbers, rings.whole_values)
        motors = self._motors.ask(readback)
        self._fetch_and_count(readback)
        ended = self.tracker.take_ended(
            [term.name for term in terminations.spec.terms] if terminations else [], term_flags
        )
        window = None
        if self._has_checks:
            window = Window(
                first_row=numbers[0],
                steps=np.array([row.global_step for row in rows]),
                is_step=np.array([row.is_step for row in rows]),
                episode_starts=np.array([row.began for row in rows]),
                fields=fields,
                ended=ended,
                motors=motors,
            )
        last_step = rows[-1].global_step - (not rows[-1].has_result)
        weights = self.reader.latest_terms.weight
        return Summary(rows=rows, last_step=last_step, ended=ended, means=means, weights=weights, window=window)

    # ---- Failures

    def _attempt(self, action: Callable[..., None], *arguments: object) -> None:
        try:
            action(*arguments)
        except AnomalyError:
            raise
        except Exception as error:
            self.failed(error)

    def _tell(self, consumer: Consumer, call: Callable[..., None], argument: object) -> None:
        try:
            call(argument)
        except AnomalyError:
            raise
        except Exception as error:
            reraise_if_from_handler(error)
            consumer.failed(error)

    def failed(self, error: Exception) -> None:
        """A part of a row could not be taken."""
        reraise_if_from_handler(error)
        for consumer in self.consumers:
            consumer.failed(error)

    def _skip(self, name: str, reason: str, *, is_image: bool) -> None:
        for consumer in self.consumers:
            consumer.skipped(name, reason, is_image=is_image)
