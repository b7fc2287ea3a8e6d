"""Capture for Gymnasium envs."""

from typing import Any

import gymnasium as gym

from isaaclab_capture.base.errors import ConfigError
from isaaclab_capture.base.files import StrPath
from isaaclab_capture.data.options import CaptureConfig, given_options
from isaaclab_capture.session import CaptureSession, is_captured
from isaaclab_capture.sinks.base import Sink
from isaaclab_capture.sources.gym_target import gym_target
from isaaclab_capture.storage.run_layout import CaptureFolders, rank_dir


class _Capturing:
    """What the two wrappers share; Gymnasium's `Wrapper` and `VectorWrapper` refuse each other's envs."""

    env: Any

    def __init__(
        self,
        env: Any,
        output_dir: StrPath,
        frame_count: int,
        capture_num_envs: int,
        interval: int,
        output_format: str = "tensorboard",
        *,
        incidents_dir: StrPath | None = None,
        **options: Any,
    ) -> None:
        config = CaptureConfig.parse(
            length=frame_count, views=capture_num_envs, interval=interval, formats=output_format, **options
        )
        super().__init__(env)  # type: ignore[call-arg]
        self.output_dir = output_dir
        self.frame_count = config.length
        self.capture_num_envs = config.views
        self.interval = config.interval
        self.output_format = output_format
        if is_captured(env):
            config = CaptureConfig()
        incidents_dir = incidents_dir or CaptureFolders.at(output_dir).incidents
        self.capture_session = CaptureSession(gym_target(env, config.include), config, output_dir, incidents_dir)
        frames = self.capture_session.frames
        self.writer: Sink | None = frames.recorder.sinks.get("tensorboard") if frames else None

    def reset(self, **kwargs: Any) -> Any:
        # Gymnasium's vector envs take the mask out of the options.
        mask = (kwargs.get("options") or {}).get("reset_mask")
        result = self.env.reset(**kwargs)
        self.capture_session.on_reset(result[0], mask)
        return result

    def step(self, action: Any) -> Any:
        result = self.capture_session.run_step(action, lambda: self.env.step(action))
        self.capture_session.on_step(*result[:4])
        return result

    def flush(self) -> None:
        """Return once every frame so far is on disk."""
        self.capture_session.flush()

    def close(self, **kwargs: Any) -> Any:
        self.capture_session.close()
        return self.env.close(**kwargs)


class CaptureEnvSensors(_Capturing, gym.Wrapper[Any, Any, Any, Any]):
    """Saves `capture_num_envs` views to `output_dir`, for `frame_count` steps out of every `interval`.

    `env` is a single env, or a batched one as Isaac Lab's are. The further options are keywords, and take what
    their flags take: `episodes`, `ids`, `include`, `source`, `layout`, `style`, `max_size`, `on_full`,
    `queue_size`, `anomalies`, `memory` and `reward_threshold`. Incidents go to `incidents_dir`, by default inside
    `output_dir`. `writer` is the TensorBoard sink, or None if that isn't among the formats.
    """


class CaptureVectorEnvSensors(_Capturing, gym.vector.VectorWrapper):
    """`CaptureEnvSensors` for a `gymnasium.vector.VectorEnv`."""


def wrap_sensor_capture(env: Any, log_dir: StrPath, args_cli: object) -> Any:
    """Capture a Gymnasium env into `<log_dir>/sensor_frames/train` as the flags say; if all is off, return `env`."""
    config = CaptureConfig.from_args(args_cli)
    if not config.enabled or is_captured(env):
        return env
    if not isinstance(env, (gym.Env, gym.vector.VectorEnv)):
        raise ConfigError(
            f"{type(env).__name__} is not a Gymnasium env. Call wrap_sensor_capture before the RL library's own "
            "wrapper, or use that library's adapter: get_adapter(name).wrap(env, log_dir, args)."
        )
    given: dict[str, Any] = given_options(args_cli)
    folders = CaptureFolders.under(rank_dir(log_dir))
    wrapper = CaptureVectorEnvSensors if isinstance(env, gym.vector.VectorEnv) else CaptureEnvSensors
    options = {name: value for name, value in given.items() if name not in ("length", "views", "interval", "formats")}
    positional = (config.length, config.views, config.interval, ",".join(config.formats))
    return wrapper(env, folders.frames, *positional, incidents_dir=folders.incidents, **options)
