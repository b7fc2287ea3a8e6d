"""`Rollout`: where each reset and step is read, stored, counted and summarised, for whichever consumers are on."""

from collections import Counter, deque
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np
import torch

from isaaclab_capture.base.messages import Once, inform
from isaaclab_capture.base.signals import reraise_if_from_handler
from isaaclab_capture.base.sizes import format_size
from isaaclab_capture.checks.window import SAMPLE_EVERY, Window
from isaaclab_capture.config import CaptureConfig
from isaaclab_capture.data.arrays import Array, HostArray, dtype_name
from isaaclab_capture.data.describe import describe_vector
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.data.peaks import peaks_of
from isaaclab_capture.data.trees import Tree, is_capturing_graph, numpy_unless_on_gpu, zeros_like
from isaaclab_capture.errors import AnomalyError
from isaaclab_capture.rollout.clip import Cut
from isaaclab_capture.rollout.episodes import EpisodeTracker, Row
from isaaclab_capture.rollout.images import ImageReader
from isaaclab_capture.rollout.memory import BLOCK_ROWS, PLANNED_SHARE, plan_memory, require_memory
from isaaclab_capture.rollout.motors import COUNT_EVERY, Motors
from isaaclab_capture.rollout.reader import CLOCK, NORMALISED, POSES, POSES_AFTER_RESET, Reader, per_env
from isaaclab_capture.rollout.ring import Batch, Form, Ring
from isaaclab_capture.rollout.summary import Readback, Summary, ask_means, ask_rows
from isaaclab_capture.rollout.thumbnails import Thumbnails
from isaaclab_capture.rollout.windows import PEAKS, ask_fields
from isaaclab_capture.scene.recorded import RunScene
from isaaclab_capture.simulators.target import Target
from isaaclab_capture.storage import steps_schema as schema

_FRAMES = "frames"  # the group of the images that endings show, and the start of their keys
_RESULT = "result"
_OUTCOMES = (schema.REWARD, schema.TERMINATED, schema.TRUNCATED)
_FIRST_DEPTH = 5  # rows, until the first step has shown the fields
_COPIES_OF_A_CLIP = 3  # while it is cut, put in order and written
_MOST_FORMS = 8  # of one field. Each change lays the ring out anew, so a field that keeps changing is left out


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
    """Only `AnomalyError` comes out of it: any other failure goes to the consumers, and the rest of the row is taken.

    `recent` has the numbers of all envs. `history` has, for the envs whose endings may be kept, their whole frames and
    any numbers that `recent` holds too briefly. `thumbnails` has the pictures of all envs, for the checks.
    `poses` lies beside `recent`, for a scene whose poses don't follow from the state.
    """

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
        self.recent = Ring(folds_extremes=self._has_checks)
        self.history = Ring()
        self.poses = Ring()
        self.scene: RunScene | None = None
        self.thumbnails = Thumbnails(self.images, target.num_envs)
        self.rows: deque[Row] = deque()
        """All that any ring may have."""
        self.plan = plan_memory(config, target, {}, {}, has_pictures=False)
        self._forms: dict[str, Form] = {}
        self._specs: dict[str, FieldSpec] = {}
        """By key, the latest that the field's form was found to fit."""
        self._changes: Counter[str] = Counter()
        self._whole_values: dict[str, Array] = {}
        """The env's own buffers of the current row's fields of which only the peaks are kept."""
        self._next_row = 0
        self._block: list[Row] = []
        self._uncounted: list[Row] = []
        self._last_step_row = -1
        self._wants_clock = True
        self._has_reset_in_step = False
        self._warnings = Once()
        self._wants_scene = True
        self._reads_poses = False
        self._is_settled = False
        self._must_end_block = False
        self.is_busy = False
        """The rings or the counts are half changed, so a signal's flush must leave them alone."""

    # ---- Rows

    def add_action(self, action: Tree) -> None:
        self._has_reset_in_step = False
        try:
            self._store(schema.ACTION, self.reader.actions.read(action))
            if self._wants_clock:
                self._wants_clock = False
                self._store(CLOCK, self.reader.clock())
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
            row = Row(self._next_row, self.global_step, is_step=False, reset_mask=self.reader.reset_mask(mask))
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
            if self._has_checks and self._next_row % COUNT_EVERY == COUNT_EVERY - 1:
                self._motors.count(self.reader.latest_terms)
        except Exception as error:
            self.failed(error)
        self._add(Row(self._next_row, self.global_step), observation, batches)

    def add_unreadable_step(self, error: Exception) -> None:
        """In place of `add_step`, for a result that an adapter could make no sense of."""
        self.global_step += 1
        self.failed(error)
        self._append(Row(self._next_row, self.global_step))
        if self._must_end_block:
            self.end_block()

    def add_failed_step(self) -> None:
        """The env has raised on the latest action."""
        self._append(Row(self._next_row, self.global_step + 1, has_result=False))
        self.end_block()

    def _add(self, row: Row, observation: Tree, batches: list[Batch]) -> None:
        self.images.start_row(observation)
        try:
            if self._keeps_clips:
                self._attempt(self._read_observation, batches)
                self._attempt(self._store_state, schema.STATE_AFTER_RESET if self._has_reset_in_step else schema.STATE)
                if self._wants_scene:
                    self._wants_scene, self.scene = False, self.reader.scene()
                    self._reads_poses = self.scene is not None
                if self._reads_poses and (self._config.endings or not self._has_reset_in_step):
                    self._attempt(self._store_poses, POSES_AFTER_RESET if self._has_reset_in_step else POSES)
            self._attempt(self._store, _RESULT, batches)
            if self._has_checks:
                self._attempt(self._store_thumbnails)
            if row.is_step and not self._is_settled:
                self._is_settled = True
                self._attempt(self._lay_out)
            self._append(row)
            if self.row_taker is not None:
                self._tell(self.row_taker, self.row_taker.on_row, row)
            if self._must_end_block:
                self.end_block()
        finally:
            self.images.end_row()
            self._whole_values, self.thumbnails.sampled = {}, []

    def _append(self, row: Row) -> None:
        self.is_busy = True
        self._next_row += 1
        self.rows.append(row)
        if len(self.rows) > max(self.recent.depth, self.history.depth, _FIRST_DEPTH):
            self.rows.popleft()
        self._block.append(row)
        self._uncounted.append(row)
        try:
            self._count_on_host()
        except Exception as error:
            self.failed(error)
        finally:
            self.is_busy = False
        # Where pictures are sampled, the samples end the blocks, a row or two sooner or later.
        is_sampled = self.plan.block_rows == BLOCK_ROWS and self.thumbnails.streams
        self._must_end_block |= (
            len(self._block) >= (SAMPLE_EVERY + 2 if is_sampled else self.plan.block_rows)
            or self._config.anomalies == "stop"
            or bool(self.thumbnails.sampled)
            or (self._has_checks and self._next_row % max(self.recent.depth, 1) == 0)  # so that a block is never a copy
        )

    def _read_observation(self, batches: list[Batch]) -> None:
        """Add its numbers to `batches`, and store the images that endings show."""
        shown = self._store_frames() if self._config.endings else ()
        read_own = self.reader.normalisers.observation
        for batch in self.images.observed():
            if not batch.spec.is_picture and read_own is None:
                if self._has_checks or batch.key not in shown:
                    batches.append(batch)
            elif self._has_checks and batch.spec.is_float:
                batches += self._peaks(batch.spec if batch.spec.is_picture else _normalised(batch.spec), batch.parts)
        if read_own is not None:
            batches += [batch for batch in self.reader.own_observations.read(read_own()) if not batch.spec.is_picture]

    def _store_frames(self) -> Collection[str]:
        """Returns their names."""
        if self._next_row == 1:
            self._warn_of_renders()
        batches = {}
        for spec, values, *_ in self.images.chosen():
            if self._is_of_candidates(spec, values):
                batches[spec.name] = Batch(f"{_FRAMES}/{spec.name}", spec, spec.shape, (numpy_unless_on_gpu(values),))
        if batches:
            self._store(_FRAMES, list(batches.values()))
        return batches

    def _warn_of_renders(self) -> None:
        for camera in sorted(self.images.unrendered()):
            inform(
                f"The task has not rendered {camera} itself, so endings may cost a render at each step. "
                "--capture_env_sensors_source observation does without cameras."
            )

    def _is_of_candidates(self, spec: FieldSpec, values: Array) -> bool:
        needed = self.history.num_envs if f"{_FRAMES}/{spec.name}" in self._forms else min(self.target.num_envs, 2)
        if values.shape[0] < needed:
            self._skip(spec.name, "it has no image of its own for each env", is_image=False)
        return values.shape[0] >= needed

    def _own_reward(self, normalised: Tree, batches: list[Batch]) -> Tree:
        assert self.reader.normalisers.reward is not None
        if self._has_checks:
            values = per_env(normalised)
            batches += self._peaks(_normalised(describe_vector(schema.REWARD, Role.REWARD, (), values.dtype)), [values])
        return self.reader.normalisers.reward()

    def _peaks(self, spec: FieldSpec, parts: Sequence[Array]) -> list[Batch]:
        """Each env's largest magnitude, for a field that is checked but not kept."""
        if parts[0].shape[0] != self.target.num_envs or 0 in spec.shape:
            return []
        values = parts[0]
        if len(parts) > 1:
            values = np.hstack(parts) if isinstance(values, np.ndarray) else torch.column_stack(list(parts))  # type: ignore[arg-type]
        peaks = peaks_of(spec, values)
        self._whole_values[spec.name] = values
        # Its element can be found only while the env's buffer holds it. A GPU would have to be waited for.
        self._must_end_block |= isinstance(peaks, np.ndarray) and not np.isfinite(peaks).all()
        return [Batch(PEAKS + spec.name, spec, (), (peaks,))]

    def _store_state(self, name: str) -> None:
        self._store(name, self.reader.state(name))

    def _store_poses(self, name: str) -> None:
        batches = self.reader.poses(name)
        self._reads_poses = bool(batches)  # most scenes need none, and are not asked again
        if batches and self._specs.get(name) is not batches[0].spec:
            batches = self._add_forms(name, batches)
        self.poses.store(self._next_row, batches)
        if name not in self.poses.columns:
            self.history.store(self._next_row, batches)

    def _store_thumbnails(self) -> None:
        images = self.thumbnails.read(self._next_row)
        if images is not None:
            if self.thumbnails.add_streams(images):
                self._lay_out()
            self.thumbnails.store(self._next_row, images)

    def _store(self, group: str, batches: list[Batch]) -> None:
        """Copy the fields into the row that is being taken."""
        for batch in batches:
            if self._specs.get(batch.key) is not batch.spec:
                batches = self._add_forms(group, batches)
                break
        self.recent.store(self._next_row, batches)
        others = []
        for batch in batches:
            if batch.key not in self.recent.columns:
                others.append(batch)
        if others:
            self.history.store(self._next_row, others)
            if self._has_checks and group not in (_FRAMES, schema.STATE_AFTER_RESET):
                self._store_peaks(group, others)

    def _store_peaks(self, group: str, too_large: list[Batch]) -> None:
        floats = [batch for batch in too_large if batch.spec.is_float]
        self._store(f"{PEAKS}{group}", [peaks for batch in floats for peaks in self._peaks(batch.spec, batch.parts)])

    # ---- The layout

    def _add_forms(self, group: str, batches: list[Batch]) -> list[Batch]:
        """Make room for fields that are new, or that no longer fit their columns. Returns those that can be stored."""
        usable, forms = [], {}
        for batch in batches:
            key, spec, shape, parts = batch
            is_of_all_envs = group == _FRAMES or parts[0].shape[0] == self.target.num_envs
            if not is_of_all_envs and spec.role in (Role.OBSERVATION, Role.ACTION) and not spec.is_picture:
                self._skip(spec.name, "it has no row for each env", is_image=False)
            if self._changes[key] > _MOST_FORMS or 0 in shape or not is_of_all_envs:
                continue
            old = self._forms.get(key)
            form = _form_for(batch, group, old)
            self._changes[key] += form is not old and form.spec.role is not Role.REWARD_TERMS
            if self._changes[key] > _MOST_FORMS:
                self._skip(spec.name, "its shape or type keeps changing", is_image=False)
                self._specs.pop(key, None)
                continue
            usable.append(batch)
            forms[key] = form
        if any(form is not self._forms.get(key) for key, form in forms.items()):
            self._lay_out(forms)
        self._specs.update({batch.key: batch.spec for batch in usable})
        return usable

    def _lay_out(self, new_forms: dict[str, Form] | None = None) -> None:
        self.end_block()  # so that a block has one layout
        self.is_busy = True
        try:
            self._forms.update(new_forms or {})
            self._plan()
        finally:
            self.is_busy = False

    def _plan(self) -> None:
        config, num_envs = self._config, self.target.num_envs
        frames = {key: form for key, form in self._forms.items() if form.group == _FRAMES}
        numbers = {key: form for key, form in self._forms.items() if form.group != _FRAMES}
        self.plan = plan = plan_memory(config, self.target, numbers, frames, has_pictures=bool(self.thumbnails.streams))
        depth, history_depth = plan.depth, plan.history_depth
        if not self._is_settled:
            depth, history_depth, plan.block_rows = _FIRST_DEPTH, _FIRST_DEPTH, 2
        kept = {key: form for key, form in numbers.items() if key in plan.kept}
        self.recent.lay_out(depth, num_envs, {key: form for key, form in kept.items() if key != POSES})
        self.poses.lay_out(depth, num_envs, {key: form for key, form in kept.items() if key == POSES})
        history = {key: form for key, form in self._forms.items() if key in plan.history and _is_recorded(key)}
        self.history.lay_out(history_depth, plan.candidates, history)
        if self._has_checks:
            self.thumbnails.lay_out(plan.for_thumbnails)
            if POSES in numbers and POSES not in kept:
                self._warnings.warn(
                    POSES,
                    f"Incidents lack the robot, since the poses of {num_envs} envs don't fit "
                    f"{format_size(config.memory)}. To have it, raise --capture_anomalies_memory.",
                )
        if config.endings:
            self.images.rendered_envs = sorted({*range(max(plan.candidates, 1)), *config.env_ids(num_envs)})

    def left_out_of_incidents(self) -> list[str]:
        """The fields that are too large for the recordings of incidents."""
        too_large = (form for key, form in self._forms.items() if form.group != _FRAMES and key not in self.plan.kept)
        return [
            form.spec.name
            for form in too_large
            if form.spec.name not in (schema.STATE_AFTER_RESET, POSES, POSES_AFTER_RESET)
        ]

    def left_out_of_endings(self) -> dict[str, str]:
        """Why endings lack a field, by its name."""
        return {
            self._forms[key].spec.name: f"a single candidate needs about {format_size(needed)} with it. Raise "
            f"--capture_endings_memory from {format_size(self._config.endings_memory)}, or lower "
            "--capture_endings_length"
            for key, needed in self.plan.too_large_for_endings.items()
        }

    def free(self) -> None:
        """Let go of the rings, however long the closed env is kept."""
        for ring in (self.recent, self.history, self.poses, self.thumbnails.frames, self.thumbnails.samples):
            ring.lay_out(0, 0, {})
        self.rows.clear()
        self.scene = None
        self.reader.normalisers.close()

    # ---- Counts and summaries

    def _count_on_host(self) -> None:
        """Count the latest row, unless that would take a wait for a GPU."""
        row, columns, found = self._uncounted[0], self.recent.columns, []
        for key in (*_OUTCOMES, CLOCK):
            column = columns.get(key)
            values = None
            if column is not None and column.rows[slot := row.number % self.recent.depth] == row.number:
                values = column.slots[slot]
                if type(values) is not np.ndarray:
                    return
            found.append(values)
        if len(self._uncounted) == 1:
            row.rewards, row.terminated, row.truncated, clock = found
            self.tracker.count(self._uncounted.pop(), clock)

    def _ask_outcomes(self, readback: Readback) -> Callable[[], None]:
        """Returns what counts the uncounted rows, once `readback` has fetched."""
        rows, self._uncounted = self._uncounted, []
        numbers = [row.number for row in rows]
        found = [ask_rows(readback, self.recent.columns.get(key), numbers) for key in (*_OUTCOMES, CLOCK) if rows]

        def count() -> None:
            for row in rows:
                row.rewards, row.terminated, row.truncated, clock = (each.get(row.number) for each in found)
                self.tracker.count(row, clock)

        return count

    def count_now(self) -> None:
        """Count every row so far, which waits for a GPU."""
        readback, self.is_busy = Readback(), True
        try:
            count = self._ask_outcomes(readback)
            readback.fetch()
            count()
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

    def _hand_round(self, rows: list[Row]) -> None:
        try:
            summary = self._summarise(rows)
        except Exception as error:
            for row in rows:
                if row.episodes is None:
                    self.tracker.count(row)
            self.failed(error)
            return
        for consumer in self.consumers:
            self._tell(consumer, consumer.on_block, summary)

    def _summarise(self, rows: list[Row]) -> Summary:
        numbers = [row.number for row in rows]
        steps = {row.number: row.global_step for row in rows if row.is_step and row.has_result}
        self.history.copy_rows(self.recent, numbers)
        if self.poses.columns:
            self.history.copy_rows(self.poses, numbers)
        readback = Readback()
        count = self._ask_outcomes(readback)
        terminations = self.recent.columns.get(schema.TERMINATION_TERMS)
        term_flags: dict[int, HostArray] = ask_rows(readback, terminations, numbers)
        means = ask_means(readback, self.recent, steps, self._last_step_row)
        self._last_step_row = max(steps, default=self._last_step_row)
        fields = (
            ask_fields(readback, self.recent, self.thumbnails, numbers, self._whole_values) if self._has_checks else []
        )
        motors = self._motors.ask(readback) if self._motors.pending else []
        readback.fetch()
        count()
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

    # ---- Clips

    def recent_rows(self) -> list[Row]:
        """Those that `recent` may have, as far as they have been counted."""
        return [
            row for row in self.rows if row.episodes is not None and row.number > self._next_row - self.recent.depth
        ]

    def cut_recent(self, env_ids: list[int], *, with_thumbnails: bool = True) -> Cut:
        """All that is kept of any envs."""
        kept = {**self.recent.columns, **self.poses.columns}
        columns = {key: column.of_envs(env_ids) for key, column in kept.items() if _is_recorded(key)}
        cut = Cut(env_ids, self.recent_rows(), columns, stride=self.thumbnails.stride, scene=self._scene_of(columns))
        if with_thumbnails:
            samples = {row: sample for sample, row in self.thumbnails.sampled_rows}
            cut.frames.extend((column.of_envs(env_ids), samples) for column in self.thumbnails.samples.columns.values())
            cut.frames.extend((column.of_envs(env_ids), None) for column in self.thumbnails.frames.columns.values())
        return cut

    def envs_in_one_clip(self) -> int:
        """How many envs `cut_recent` can take within the checks' memory."""
        held = sum(ring.nbytes for ring in (self.recent, self.poses, self.thumbnails.frames, self.thumbnails.samples))
        room = int(self._config.memory * (1 - PLANNED_SHARE)) // 2
        return max(room * self.target.num_envs // (_COPIES_OF_A_CLIP * max(held, 1)), 1)

    def cut_candidate(self, env: int) -> Cut:
        """The longer history of one of the envs whose endings may be kept, with its whole frames."""
        left_out = self.plan.too_large_for_endings
        kept = {**self.recent.columns, **self.poses.columns, **self.history.columns}
        columns = {key: each.of_envs([env]) for key, each in kept.items() if _is_recorded(key) and key not in left_out}
        frames = [columns.pop(key) for key in list(columns) if columns[key].form.group == _FRAMES]
        shown = {column.spec.name for column in frames}
        numbers = {key: column for key, column in columns.items() if key not in shown}
        rows = [row for row in self.rows if row.number > self._next_row - self.history.depth]
        return Cut([env], rows, numbers, [(column, None) for column in frames], scene=self._scene_of(numbers))

    def _scene_of(self, columns: Collection[str]) -> RunScene | None:
        """None if there was no memory for its poses."""
        return None if POSES in self._forms and POSES not in columns else self.scene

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


def _is_recorded(key: str) -> bool:
    return key != CLOCK and not key.startswith(PEAKS)


def _form_for(batch: Batch, group: str, old: Form | None) -> Form:
    """`old`, if its column can take the batch, and else a form that can take both."""
    part, spec = batch.parts[0], batch.spec
    like = zeros_like(part, (0,))
    if batch.shape == spec.shape and dtype_name(like.dtype) != spec.dtype:  # flags and terms are cast
        like = like.astype(spec.dtype) if isinstance(like, np.ndarray) else like.to(getattr(torch, spec.dtype))
    if old is None or type(old.like) is not type(like) or (old.shape, old.spec.terms) != (batch.shape, spec.terms):
        return Form(spec, batch.shape, like, group)
    # As when a reward is an integer now and then.
    both = old.like + like if old.like.dtype != like.dtype else like
    if both.dtype == old.like.dtype and old.spec.shape == spec.shape:
        return old
    return Form(replace(spec, dtype=dtype_name(both.dtype)), batch.shape, both, group)
