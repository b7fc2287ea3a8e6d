"""Saving frames: which steps, from which sources, to which writer."""

import shlex
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import torch

from isaaclab_capture.base.sizes import format_size
from isaaclab_capture.capture.queue import FrameQueue
from isaaclab_capture.capture.recorder import Recorder
from isaaclab_capture.capture.schedule import Schedule
from isaaclab_capture.capture.snapshot import Snapshot
from isaaclab_capture.data.arrays import Array, HostArray, Mask, to_host
from isaaclab_capture.data.episodes import Episodes
from isaaclab_capture.data.incident import Incident
from isaaclab_capture.data.moment import Moment
from isaaclab_capture.data.options import CaptureConfig
from isaaclab_capture.data.step import Reset, Step
from isaaclab_capture.data.trees import Tree, leaves, numpy_unless_on_gpu
from isaaclab_capture.sources.choice import ChosenSources
from isaaclab_capture.sources.target import Target

_MOST_FLAGS_AS_LIST = 256  # up to here, a list of the done flags is made sooner than NumPy picks from them


class FrameCapture:
    """Follows the captured envs' episodes on the training thread, and snapshots the steps in a window."""

    def __init__(self, target: Target, folder: Path, config: CaptureConfig) -> None:
        self._env_ids = config.env_ids(target.num_envs)
        self._columns = np.array(self._env_ids)
        self._num_envs = target.num_envs
        self._has_few_envs = target.num_envs <= _MOST_FLAGS_AS_LIST
        self._last_id = max(self._env_ids)
        self._no_flags = np.zeros(len(self._env_ids), bool)
        self.recorder = Recorder(folder, config)
        self._ledger = self.recorder.ledger
        self._schedule = Schedule(config.length, config.interval)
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
        self._observation_shapes: dict[str, tuple[int, ...] | None] = {}
        self._actions: dict[str, Array] = {}
        self._resumed = self._episodes.episode > 0 or self.recorder.earlier.global_step > 0
        self._window = 0
        self._in_window = self._keeping = False
        self._queue = FrameQueue(self.recorder, config)
        self._queue.worker.submit(self.recorder.start)

    def on_reset(self, reset: Reset) -> None:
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
        terminated = self._pick_flags(step.terminated, step.terminations)
        truncated = self._pick_flags(step.truncated, step.truncations)
        none_is_done = terminated is truncated is self._no_flags
        self._episodes.advance(None if none_is_done else terminated | truncated)
        if self._due():
            self._snapshot(step.observation, self._pick(to_host(step.rewards())), terminated, truncated)

    def _pick_flags(self, given: Tree, converted: Callable[[], Array]) -> Mask:
        # This is all the work of a step between windows. The caches are cold then, so each call into NumPy counts.
        if self._has_few_envs and isinstance(given, (np.ndarray, torch.Tensor)) and given.ndim == 1:
            flags = given.tolist()
            if not any(flags[: self._last_id + 1]):
                return self._no_flags
            return np.array([flags[min(env_id, len(flags) - 1)] for env_id in self._env_ids], bool)
        return self._pick(to_host(converted()).astype(bool, copy=False))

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
        return torch.stack([batch[min(env_id, len(batch) - 1)] for env_id in self._env_ids])

    def _due(self) -> bool:
        """Whether the current step is to be saved."""
        step = self._episodes.step
        if not self._schedule.captures(step):
            if self._in_window:
                self._in_window = False
                self._queue.worker.submit(self.recorder.end_window)
            return False
        if not self._in_window or self._schedule.starts_window(step):
            self._in_window = True
            self._window += 1
            self._keeping = self.recorder.keeps_window(self._episodes.global_step)
            if not self._keeping:
                self._ledger.training.windows_skipped += 1
                self._queue.worker.submit(self.recorder.end_window)
        return self._keeping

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
        snapshot = Snapshot(moment, self._window, self._actions)
        self._queue.put(snapshot, self._sources.read(observation), partial(self._add_numbers, observation))

    def _add_numbers(self, observation: Tree, snapshot: Snapshot) -> None:
        """What the checks need besides the frames, to judge a raw capture as they would the live run."""
        if not self._needs_observations:
            return
        for spec, batch in self._sources.observation.fields(observation):
            # A dataset has one shape, so an observation that changes its own is left out from then on.
            if self._observation_shapes.setdefault(spec.key, spec.shape) != spec.shape:
                self._observation_shapes[spec.key] = None
            elif not spec.is_picture and len(batch) == self._num_envs and 0 not in spec.shape:
                snapshot.observations[spec.key] = self._pick_copy(batch)
                snapshot.nbytes += snapshot.observations[spec.key].nbytes
        poses = self._sources.scene.poses(image.spec for image in snapshot.images)
        snapshot.poses = {camera: self._pick_copy(pose) for camera, pose in poses.items()}

    def announce(self, incident: Incident) -> None:
        """Pass an incident on to the sinks. Any thread may call this."""
        self._queue.worker.submit(partial(self.recorder.announce, incident))

    def failed(self, error: Exception) -> None:
        self._ledger.note_error(
            self._ledger.training, error, "That step was not captured. Training goes on, and summary.json counts it."
        )

    def flush(self) -> None:
        self.recorder.position = (self._episodes.episode, self._episodes.global_step)
        self._queue.worker.submit(self.recorder.flush)
        self._queue.worker.wait()

    def close(self) -> None:
        self.flush()
        self._queue.worker.submit(self.recorder.close)
        self._queue.worker.stop()

    def describe(self) -> str:
        summary, folder = self.recorder.summary(), self.recorder.folder
        lines = [f"Frames: {summary['frames_written']} ({format_size(summary['bytes_written'])}) in {folder}"]
        if summary["frames_dropped"] or summary["windows_skipped"]:
            lines.append(
                f"Left out: {summary['frames_dropped']} frames and {summary['windows_skipped']} windows; "
                "summary.json there says why"
            )
        if "tensorboard" in self.recorder.sinks:
            # TensorBoard would keep only 10 images of a tag, and an episode can have many windows.
            most = max(summary["frames_written"], 1)
            lines.append(f"View: tensorboard --logdir {shlex.quote(str(folder))} --samples_per_plugin images={most}")
        return "\n".join(lines)
