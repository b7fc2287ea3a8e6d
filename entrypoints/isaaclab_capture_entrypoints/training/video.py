"""`--video`: MP4 clips of `render()`."""

from pathlib import Path
from typing import Any

import numpy as np
import torch

from isaaclab_capture.base.messages import Once
from isaaclab_capture.base.plugins import import_optional
from isaaclab_capture.errors import ConfigError
from isaaclab_capture.storage.mp4 import Mp4Clip
from isaaclab_capture_entrypoints.training.environments import Envs
from isaaclab_capture_entrypoints.training.run_folder import unused_path


def require_video(env: Envs, task: str) -> None:
    import_optional("av", "--video")
    if env.render_mode != "rgb_array":
        raise ConfigError(f"--video needs the render mode rgb_array, which {task} doesn't offer. Leave --video out.")


_USUAL_FPS = 30  # for an env that states none
# In steps, as in Isaac Lab.
_DEFAULT_LENGTH = 200
_DEFAULT_INTERVAL = 2000


class VideoRecorder:
    """Records the first env for `length` steps in every `interval`. A failure costs that clip, never training."""

    def __init__(self, env: Envs, run_folder: Path, length: int | None, interval: int | None) -> None:
        self._folder = run_folder / "videos" / "train"
        self._clips = 0
        self._env = getattr(env.unwrapped, "envs", [env])[0]  # A vector env would render all its copies.
        self._fps = env.metadata.get("render_fps") or _USUAL_FPS
        self._length = length or _DEFAULT_LENGTH
        self._interval = interval or _DEFAULT_INTERVAL
        self._clip: Mp4Clip | None = None
        self._once = Once()

    def record_step(self, step: int) -> None:
        """Call before each step, with the number of steps since training began."""
        phase = step % self._interval
        if phase == 0 or phase >= self._length:
            self.close()
        try:
            if phase == 0:
                self._folder.mkdir(parents=True, exist_ok=True)
                self._clip = Mp4Clip(unused_path(self._folder / f"step_{step:08d}.mp4"), self._fps)
            if self._clip is not None:
                self._clip.add(self._render())
        except Exception as error:
            self._warn(error)
            self.close()

    def close(self) -> None:
        clip, self._clip = self._clip, None
        if clip is not None:
            try:
                clip.close()
                self._clips += clip.frames > 0
            except Exception as error:
                self._warn(error)

    def describe(self) -> str:
        return f"Video clips: {self._clips} in {self._folder}"

    def _render(self) -> Any:
        frame = self._env.render()
        if isinstance(frame, list | tuple) or frame.ndim == 4:
            frame = frame[0]
        return np.asarray(frame.cpu() if isinstance(frame, torch.Tensor) else frame)

    def _warn(self, error: Exception) -> None:
        self._once.warn("clip", f"A clip for {self._folder} failed: {error}. Training goes on; the next is tried anew.")
