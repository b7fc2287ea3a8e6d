"""Saving frames: which steps, from which sources, to which writer."""

import shlex
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from isaaclab_capture.base.sizes import format_size
from isaaclab_capture.capture.queue import FrameQueue
from isaaclab_capture.capture.recorder import Recorder
from isaaclab_capture.capture.schedule import Schedule
from isaaclab_capture.capture.snapshot import Snapshot
from isaaclab_capture.data.arrays import Array, host_flags, leaves, rewards_of, to_host
from isaaclab_capture.data.episodes import Episodes
from isaaclab_capture.data.moment import Moment
from isaaclab_capture.data.options import CaptureConfig
from isaaclab_capture.sources.choice import ChosenSources
from isaaclab_capture.sources.target import Target


class FrameCapture:
    """Follows the captured envs' episodes on the training thread, and snapshots the steps in a window."""

    def __init__(self, target: Target, folder: Path, config: CaptureConfig) -> None:
        self._env_ids = config.env_ids(target.num_envs)
        self._columns = np.array(self._env_ids)
        self._few_envs = target.num_envs <= 256
        self._last_id = max(self._env_ids)
        self._none = np.zeros(len(self._env_ids), bool)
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
        self._actions: dict[str, Array] = {}
        self._resumed = self._episodes.episode > 0 or self.recorder.earlier.global_step > 0
        self._window = 0
        self._in_window = self._keeping = False
        self._queue = FrameQueue(self.recorder, config)

    def on_reset(self, observation: Any, mask: Any) -> None:
        chosen = np.ones(len(self._env_ids), bool) if mask is None else self._pick(host_flags(mask))
        self._episodes.reset(chosen)
        self._resumed = False
        if chosen[0] and self._due():
            self._actions = {}
            self._snapshot(observation, None, self._none, self._none)

    def before_step(self, action: Any) -> None:
        if self._resumed:  # stepped without a reset: the earlier run's last episode must not be continued
            self._resumed = False
            self._episodes.reset(np.ones(len(self._env_ids), bool))
        # Whether this step is captured depends on its outcome, and by then the env may have changed the action.
        if self._needs_actions:
            self._actions = {key: self._pick_copy(values) for key, values in leaves(action)}

    def on_step(self, observation: Any, reward: Any, terminated: Any, truncated: Any) -> None:
        ended, cut = self._pick_flags(terminated), self._pick_flags(truncated)
        self._episodes.advance(None if ended is cut is self._none else ended | cut)
        if self._due():
            self._snapshot(observation, self._pick(to_host(rewards_of(reward))), ended, cut)

    def _pick_flags(self, flags: Any) -> NDArray[np.bool_]:
        # This is all the work of a step between windows. The caches are cold then, so each call into NumPy counts.
        if self._few_envs and type(flags) in (torch.Tensor, np.ndarray) and flags.ndim == 1:
            values = flags.tolist()
            if not any(values[: self._last_id + 1]):
                return self._none
            return np.array([values[min(env_id, len(values) - 1)] for env_id in self._env_ids], bool)
        return self._pick(host_flags(flags))

    def _pick(self, values: NDArray[Any]) -> NDArray[Any]:
        """A copy of the captured envs' entries. A single value stands for all envs."""
        return values.take(self._columns, mode="clip")

    def _pick_copy(self, values: Array) -> Array:
        if isinstance(values, torch.Tensor):
            batch = values.detach() if self._batched and values.ndim else values.detach()[None]
            return torch.stack([batch[min(env_id, len(batch) - 1)] for env_id in self._env_ids])
        return (values if self._batched and values.ndim else values[None]).take(self._columns, axis=0, mode="clip")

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

    def _snapshot(
        self, observation: Any, rewards: NDArray[Any] | None, ended: NDArray[np.bool_], cut: NDArray[np.bool_]
    ) -> None:
        now = self._episodes
        moment = Moment(
            now.global_step, now.episode, now.step, self._env_ids, now.episodes, now.steps, rewards, ended, cut
        )
        self._queue.put(Snapshot(moment, self._window, self._actions), self._sources.read(observation))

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
