"""Saving frames: which steps, from which sources, to which writer."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from isaaclab_capture.capture.closing_lines import closing_lines
from isaaclab_capture.capture.queue import FrameQueue
from isaaclab_capture.capture.recorder import Recorder
from isaaclab_capture.capture.schedule import Schedule
from isaaclab_capture.capture.snapshot import Snapshot
from isaaclab_capture.capture.writer import Writer
from isaaclab_capture.config import CaptureConfig
from isaaclab_capture.data.arrays import Array
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.data.moment import Moment
from isaaclab_capture.data.trees import numpy_unless_on_gpu, stack_envs
from isaaclab_capture.data.views import Views
from isaaclab_capture.rollout.episodes import Row
from isaaclab_capture.rollout.pipeline import Consumer, Rollout
from isaaclab_capture.rollout.summary import Summary
from isaaclab_capture.simulators.cameras import Image
from isaaclab_capture.sinks.base import Ending, Incident

_MOST_SHAPES = 3  # of one observation. Each change starts a new file, so one that keeps changing is left out
_MOST_COPIED_AHEAD = 16  # rows, which also take at most this share of the queue's size:
_SHARE_COPIED_AHEAD = 1 / 4


class _Content(NamedTuple):
    """What a snapshot is filled from. The numbers are (V,...) copies by key, on the env's device."""

    images: list[Image]
    observations: dict[str, Array]
    poses: dict[str, Array]


class FrameCapture(Consumer):
    """Snapshots the rows that lie in a window of the first captured env's episodes.

    On a GPU, a row's episode is not known until its block ends. So the views of a row that may be due are copied on the
    device, and saved or forgotten then.
    """

    def __init__(
        self, rollout: Rollout, config: CaptureConfig, recorder: Recorder, release_folder: Callable[[], None]
    ) -> None:
        self.recorder = recorder
        self._rollout = rollout
        self._ledger = recorder.ledger
        self._env_ids = config.env_ids(rollout.target.num_envs)
        self._columns = np.array(self._env_ids)
        self._no_flags = np.zeros(len(self._env_ids), bool)
        self._schedule = Schedule(config.length, config.interval, config.every)
        self._needs_actions = any(sink.needs_actions for sink in recorder.sinks.values())
        self._needs_observations = any(sink.needs_observations for sink in recorder.sinks.values())
        self._observation_shapes: dict[str, list[tuple[int, ...]]] = {}

        # The grid's episode, and the global step at which it began.
        self._episode, self._began = recorder.earlier.episode, rollout.first_step
        self._is_explicit = config.episodes == "explicit"
        self._window = self._window_start = 0
        self._in_window = self._keeping = self._is_passed_over = False
        self._last_saved_start = recorder.last_window_start
        self._uncounted: list[tuple[Row, _Content | None]] = []
        self._rows_copied_ahead = self._bytes_copied_ahead = 0
        self._most_bytes_ahead = config.queue_size * _SHARE_COPIED_AHEAD

        self._writer = Writer(recorder, release_folder)
        self.worker = self._writer.worker
        self._queue = FrameQueue(recorder, config, self._writer)

    def on_row(self, row: Row) -> None:
        if row.episodes is None or self._uncounted:
            if row.episodes is None and self._can_wait(row):
                return
            self._rollout.count_now()
            self._settle()
        if self._is_due(row):
            self._queue.hand_over()
            self._snapshot(row, self._read)

    def on_block(self, summary: Summary) -> None:
        if summary.rows[-1].global_step != self.recorder.position[1]:  # or this very row's copies would be waited for
            self._queue.hand_over()
        self._settle()
        self.recorder.position = self._episode, summary.last_step

    def _can_wait(self, row: Row) -> bool:
        """Put off a row that is not counted yet, with copies of its views if it may be due."""
        if not row.is_step:
            return False
        is_in_saved_window = self._in_window and not self._is_passed_over
        if (
            (self._is_explicit and not self._schedule.captures(row.global_step - self._began))
            or (not is_in_saved_window and self._schedule.is_too_soon(row.global_step, self._last_saved_start))
            or not self._schedule.length
        ):
            self._uncounted.append((row, None))
            return True
        is_full = self._rows_copied_ahead >= _MOST_COPIED_AHEAD or self._bytes_copied_ahead > self._most_bytes_ahead
        if is_full or self._rollout.images.costs_a_render():
            return False
        content = self._read()
        images = [self._copied(image) for image in content.images]
        self._uncounted.append((row, content._replace(images=images)))
        self._rows_copied_ahead += 1
        self._bytes_copied_ahead += sum(image.values.nbytes for image in images)
        return True

    def _copied(self, image: Image) -> Image:
        if image.env_ids is not None:  # a copy already
            return image
        views = Views.copied_from(image.values, self._env_ids)
        return image._replace(values=views.values, env_ids=views.env_ids)

    def _settle(self) -> None:
        """Judge the rows that were put off, which are counted now."""
        if not self._uncounted:
            return
        rows, self._uncounted = self._uncounted, []
        self._rows_copied_ahead = self._bytes_copied_ahead = 0
        self._queue.hand_over()
        for row, content in rows:
            if self._is_due(row) and content is not None:
                self._snapshot(row, content._replace)

    def _is_due(self, row: Row) -> bool:
        """Move on to a counted row, and say whether it is to be saved."""
        assert row.episodes is not None
        assert row.began is not None
        leader = self._env_ids[0]
        if row.reset_mask is not None and not row.reset_mask[leader]:
            return False
        if not self._is_explicit:
            self._episode, self._began = int(row.episodes[leader]), int(row.began[leader])
        elif not row.is_step:
            self._episode, self._began = self._episode + 1, row.global_step
        elif row.number == 0 and (self._episode or self._began):  # an earlier run's last episode doesn't go on
            self._episode += 1

        step = row.global_step - self._began
        if not self._schedule.captures(step):
            if self._in_window:
                self._in_window = False
                self._queue.end_window()
            return False
        if not self._in_window or self._schedule.starts_window(step):
            self._open_window(row.global_step)
        if self._is_passed_over:
            return False
        self._ledger.training.steps_skipped += not self._keeping
        return self._keeping

    def _open_window(self, global_step: int) -> None:
        self._in_window = True
        self._is_passed_over = self._schedule.is_too_soon(global_step, self._last_saved_start)
        if self._is_passed_over:
            self._queue.end_window()
            return
        self._window += 1
        self._window_start = global_step
        self._keeping = self.recorder.disk_space.keeps_window(global_step)
        if self._keeping:
            self._last_saved_start = global_step
        else:
            self._ledger.training.windows_skipped += 1
            self._queue.end_window()

    def _snapshot(self, row: Row, read: Callable[[], _Content]) -> None:
        if not self._queue.has_room_for_a_step():
            return
        assert row.episodes is not None
        assert row.began is not None
        columns = self._columns
        rewards = None
        if row.is_step:
            rewards = np.full(len(columns), np.nan) if row.rewards is None else row.rewards[columns]
        moment = Moment(
            global_step=row.global_step,
            episode=self._episode,
            step=row.global_step - self._began,
            env_ids=self._env_ids,
            episodes=row.episodes[columns],
            steps=row.global_step - row.began[columns],
            rewards=rewards,
            terminated=self._no_flags if row.terminated is None else row.terminated[columns],
            truncated=self._no_flags if row.truncated is None else row.truncated[columns],
        )
        actions = self._actions(row) if self._needs_actions and row.is_step else {}
        images, observations, poses = read()
        self._queue.put(Snapshot(moment, self._window, self._window_start, actions, observations, poses), images)

    def _read(self) -> _Content:
        """The current row's images, and what the checks need besides to judge a raw capture as the live run."""
        reader = self._rollout.images
        images = reader.chosen()
        if not self._needs_observations or not images:
            return _Content(images, {}, {})
        observed = [(spec, values) for _, spec, _, (values,) in reader.observed() if self._is_storable(spec, values)]
        poses = reader.scene.poses(image.spec for image in images)
        return _Content(
            images,
            {spec.key: self._pick(values) for spec, values in observed},
            {camera: self._pick(pose) for camera, pose in poses.items()},
        )

    def _actions(self, row: Row) -> dict[str, Array]:
        columns = [column for column in self._rollout.rings.recent.columns.values() if column.spec.role is Role.ACTION]
        return {each.spec.key: self._pick(each.take([row.number])[0]) for each in columns if each.present([row.number])}

    def _pick(self, batch: Array) -> Array:
        """A copy of the captured envs' entries, on the batch's own device. A single value stands for all envs."""
        batch = numpy_unless_on_gpu(batch)
        if isinstance(batch, np.ndarray):
            return batch.take(self._columns, axis=0, mode="clip")
        return stack_envs(batch, (min(env_id, len(batch) - 1) for env_id in self._env_ids))

    def _is_storable(self, spec: FieldSpec, batch: Array) -> bool:
        if spec.is_picture or len(batch) != self._rollout.target.num_envs or 0 in spec.shape:
            return False
        shapes = self._observation_shapes.setdefault(spec.key, [spec.shape])
        if len(shapes) <= _MOST_SHAPES and shapes[-1] != spec.shape:
            shapes.append(spec.shape)
        return len(shapes) <= _MOST_SHAPES

    def announce(self, incident: Incident) -> None:
        """Pass an incident on to the sinks. Any thread may call this."""
        self.worker.submit(partial(self.recorder.announce, incident))

    def announce_ending(self, ending: Ending) -> None:
        self.worker.submit(partial(self.recorder.announce_ending, ending))

    def skipped(self, name: str, reason: str, *, is_image: bool) -> None:
        if is_image:
            self._ledger.skip_output(name, reason)

    def failed(self, error: Exception) -> None:
        self._ledger.note_error(
            self._ledger.training,
            error,
            "That step was not captured whole. Training goes on, and summary.json counts it.",
        )

    def start_flush(self) -> None:
        self._queue.hand_over_all()
        self._writer.start_flush()

    def flush(self) -> None:
        self._writer.start_flush()  # again, since the others have told the sinks of their last incidents and endings
        self._writer.wait()

    def start_close(self, seconds: float) -> bool:
        if not self.worker.is_ending:
            self.start_flush()
            self._writer.start_close()
        return self.worker.has_ended(seconds)

    def close(self) -> None:
        self._writer.close()
        self._queue.free_buffers()  # however long the closed env is kept

    def describe(self) -> str:
        return closing_lines(self.recorder.summary(), self.recorder.folder)
