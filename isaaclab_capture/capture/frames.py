"""Saving frames: which steps, from which sources, to which writer."""

from functools import partial
from typing import Any

import numpy as np
import torch

from isaaclab_capture.capture.claim import Claim
from isaaclab_capture.capture.closing_lines import closing_lines
from isaaclab_capture.capture.episodes.log import EpisodeLog
from isaaclab_capture.capture.queue import FrameQueue
from isaaclab_capture.capture.recorder import Recorder
from isaaclab_capture.capture.resume import Earlier
from isaaclab_capture.capture.schedule import Schedule
from isaaclab_capture.capture.snapshot import Snapshot
from isaaclab_capture.capture.writer import Writer
from isaaclab_capture.config import CaptureConfig
from isaaclab_capture.data.arrays import Array, HostArray, Mask, to_host
from isaaclab_capture.data.episodes import Episodes
from isaaclab_capture.data.fields import FieldSpec
from isaaclab_capture.data.moment import Moment
from isaaclab_capture.data.step import Reset, Step
from isaaclab_capture.data.trees import (
    Tree,
    as_short_list,
    copy_of,
    is_capturing_graph,
    leaves,
    numpy_unless_on_gpu,
    stack_envs,
    to_host_together,
)
from isaaclab_capture.sinks.base import Ending, Incident
from isaaclab_capture.sources.choice import ChosenSources
from isaaclab_capture.sources.target import Target

_MOST_UNREAD_STEPS = 2048  # whose flags are kept on a GPU, in about 2 MB
_MOST_SHAPES = 3  # of one observation. Each change starts a new file, so one that keeps changing is left out


class FrameCapture:
    """Follows the captured envs' episodes on the training thread, and snapshots the steps in a window."""

    def __init__(self, target: Target, claim: Claim, config: CaptureConfig, limit: int, endings: Earlier) -> None:
        """`limit` is the folder's part of the disk budget, and `endings` what earlier runs left of those."""
        self._env_ids = config.env_ids(target.num_envs)
        self._columns = np.array(self._env_ids)
        self._num_envs = target.num_envs
        self._last_id = max(self._env_ids)
        self._no_flags = np.zeros(len(self._env_ids), bool)
        self.recorder = Recorder(claim.folder, config, limit, endings)
        self._ledger = self.recorder.ledger
        self._schedule = Schedule(config.length, config.interval, config.every)
        self._episodes = Episodes(
            len(self._env_ids),
            target.autoreset,
            explicit=config.episodes == "explicit",
            episode=self.recorder.earlier.episode,
            global_step=self.recorder.earlier.global_step,
        )
        self._sources = ChosenSources(config, target, self._env_ids, self._ledger.skip_output)
        self._batched = target.batched
        self._needs_actions = any(sink.needs_actions for sink in self.recorder.sinks.values())
        self._needs_observations = any(sink.needs_observations for sink in self.recorder.sinks.values())
        self._observation_shapes: dict[str, list[tuple[int, ...]]] = {}
        self._actions: dict[str, Array] = {}
        self._is_explicit = config.episodes == "explicit"
        self._unread_flags: list[list[Array]] = []
        self._resumed = self._episodes.episode > 0 or self.recorder.earlier.global_step > 0
        self._window = self._window_start = 0
        self._in_window = self._keeping = self._is_passed_over = False
        self._last_saved_start = self.recorder.last_window_start
        self._writer = Writer(self.recorder, claim.release)
        self._queue = FrameQueue(self.recorder, config, self._writer)

    def on_reset(self, reset: Reset) -> None:
        self._read_flags()
        touched = self._pick(reset.touched(self._num_envs))
        self._episodes.reset(touched)
        self._resumed = False
        if touched[0] and self._due():
            self._actions = {}
            self._snapshot(reset.observation, None, self._no_flags, self._no_flags)

    def before_step(self, action: Tree) -> None:
        if self._resumed:  # stepped without a reset: the earlier run's last episode must not be continued
            self._resumed = False
            self._episodes.reset(np.ones(len(self._env_ids), bool))
        # Whether this step is captured depends on its outcome, and by then the env may have changed the action.
        if self._needs_actions:
            self._actions = {key: self._pick_copy(self._as_batch(values)) for key, values in leaves(action)}

    def on_step(self, step: Step) -> None:
        if self._none_is_set(step.terminated) and self._none_is_set(step.truncated) and not self._unread_flags:
            self._episodes.advance(None)
            if self._due():
                self._snapshot(step.observation, self._pick(to_host(step.rewards())), self._no_flags, self._no_flags)
            return
        flags = [step.terminations(), step.truncations()]
        if isinstance(flags[0], torch.Tensor) and self._cannot_be_due():
            self._unread_flags.append([copy_of(flag[: self._last_id + 1]) for flag in flags])
            return
        self._read_flags()
        terminated, truncated, rewards = map(self._pick, to_host_together([*flags, step.rewards()]))
        terminated, truncated = terminated.astype(bool, copy=False), truncated.astype(bool, copy=False)
        self._episodes.advance(terminated | truncated)
        if self._due():
            self._snapshot(step.observation, rewards, terminated, truncated)

    def _cannot_be_due(self) -> bool:
        """Whether the current step is left out whatever its flags say, so that a GPU needn't be waited for."""
        ahead = len(self._unread_flags) + 1
        if ahead > _MOST_UNREAD_STEPS or (self._in_window and not self._is_passed_over):
            return False
        if self._is_explicit and not self._schedule.captures(self._episodes.step + ahead):
            return True
        return self._schedule.is_too_soon(self._episodes.global_step + ahead, self._last_saved_start)

    def _read_flags(self) -> None:
        """Count the steps whose flags have been left on a GPU."""
        unread, self._unread_flags = self._unread_flags, []
        flags = to_host_together([flag for pair in unread for flag in pair])
        for terminated, truncated in zip(flags[::2], flags[1::2], strict=True):
            self._episodes.advance(self._pick(np.logical_or(terminated, truncated)))
            self._due()

    def _none_is_set(self, flags: Any) -> bool:
        """A quick way to tell that no captured env has a flag. False also where it doesn't apply."""
        listed = as_short_list(flags)
        return listed is not None and not any(listed[: self._last_id + 1])

    def _pick(self, values: HostArray) -> HostArray:
        """A copy of the captured envs' entries. A single value stands for all envs."""
        return values.take(self._columns, axis=0, mode="clip")

    def _as_batch(self, values: Array) -> Array:
        return values if self._batched and values.ndim else values[None]

    def _pick_copy(self, batch: Array) -> Array:
        """`_pick` on the batch's own device."""
        batch = numpy_unless_on_gpu(batch)
        if isinstance(batch, np.ndarray):
            return self._pick(batch)
        return stack_envs(batch, (min(env_id, len(batch) - 1) for env_id in self._env_ids))

    def _due(self) -> bool:
        """Whether the current step is to be saved."""
        step = self._episodes.step
        if not self._schedule.captures(step):
            if self._in_window:
                self._in_window = False
                self._queue.end_window()
            return False
        if not self._in_window or self._schedule.starts_window(step):
            self._open_window(self._episodes.global_step)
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
        self._keeping = self.recorder.spending.keeps_window(global_step)
        if self._keeping:
            self._last_saved_start = global_step
        else:
            self._ledger.training.windows_skipped += 1
            self._queue.end_window()

    def _snapshot(self, observation: Tree, rewards: HostArray | None, terminated: Mask, truncated: Mask) -> None:
        now = self._episodes
        moment = Moment(
            global_step=now.global_step,
            episode=now.episode,
            step=now.step,
            env_ids=self._env_ids,
            episodes=now.episodes,
            steps=now.steps,
            rewards=rewards,
            terminated=terminated,
            truncated=truncated,
        )
        snapshot = Snapshot(moment, self._window, self._window_start, self._actions)
        self._queue.put(snapshot, self._sources.read(observation), partial(self._add_numbers, observation))

    def _add_numbers(self, observation: Tree, snapshot: Snapshot) -> None:
        """What the checks need besides the frames, to judge a raw capture as they would the live run."""
        if not self._needs_observations:
            return
        for spec, batch in self._sources.observation.fields(observation):
            if self._is_storable(spec, batch):
                snapshot.observations[spec.key] = self._pick_copy(batch)
                snapshot.nbytes += snapshot.observations[spec.key].nbytes
        poses = self._sources.scene.poses(image.spec for image in snapshot.images)
        snapshot.poses = {camera: self._pick_copy(pose) for camera, pose in poses.items()}

    def _is_storable(self, spec: FieldSpec, batch: Array) -> bool:
        if spec.is_picture or len(batch) != self._num_envs or 0 in spec.shape:
            return False
        shapes = self._observation_shapes.setdefault(spec.key, [spec.shape])
        if len(shapes) <= _MOST_SHAPES and shapes[-1] != spec.shape:
            shapes.append(spec.shape)
        return len(shapes) <= _MOST_SHAPES

    def announce(self, incident: Incident) -> None:
        """Pass an incident on to the sinks. Any thread may call this."""
        self._queue.worker.submit(partial(self.recorder.announce, incident))

    def announce_ending(self, ending: Ending) -> None:
        self._queue.worker.submit(partial(self.recorder.announce_ending, ending))

    def episode_log(self, period: int) -> EpisodeLog:
        """One that writes beside the frames, with their thread and within their budget."""
        start = self.recorder.earlier.global_step
        files = self.recorder.episode_files
        return EpisodeLog(files, self._queue.worker, self._env_ids, self._num_envs, start, period)

    def failed(self, error: Exception) -> None:
        self._ledger.note_error(
            self._ledger.training, error, "That step was not captured. Training goes on, and summary.json counts it."
        )

    def start_flush(self) -> None:
        try:
            if not is_capturing_graph():
                self._read_flags()
            self._queue.hand_over_all()
        except RuntimeError as error:  # after an error in CUDA, the last frames can't be fetched
            self.failed(error)
        self.recorder.position = (self._episodes.episode, self._episodes.global_step)
        self._writer.start_flush()

    def flush(self) -> None:
        self.start_flush()
        self._writer.wait()

    def start_close(self, seconds: float) -> bool:
        """Whether the writer is done within `seconds`. If not, it finishes by itself."""
        if not self._writer.is_closing:
            self.start_flush()
            self._writer.start_close()
        return self._writer.worker.has_ended(seconds)

    def close(self) -> None:
        self.start_flush()
        self._writer.close()
        self._queue.free_buffers()  # however long the closed env is kept

    def describe(self) -> str:
        return closing_lines(self.recorder.summary(), self.recorder.folder)
