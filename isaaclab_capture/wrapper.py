"""Capture for envs that have Gymnasium's `reset()` and `step()`."""

import os
from dataclasses import replace
from typing import Any

import gymnasium as gym

from isaaclab_capture.base.files import StrPath
from isaaclab_capture.config import CaptureConfig, given_options
from isaaclab_capture.rollout.readable import WrongForm
from isaaclab_capture.session import CaptureSession, is_captured
from isaaclab_capture.simulators.base import Simulator
from isaaclab_capture.simulators.layers import Forwarding, Showing, only_shows
from isaaclab_capture.simulators.registry import safely
from isaaclab_capture.simulators.resets import named_arguments
from isaaclab_capture.simulators.target import target_of
from isaaclab_capture.sinks.base import Sink
from isaaclab_capture.storage.run_layout import TRAINING_CAPTURE, CaptureFolders, check_name, rank_dir


class _Capturing(Showing):
    """What the wrappers share; Gymnasium's `Wrapper` and `VectorWrapper` refuse each other's envs, and all others."""

    env: Any
    capture_session: CaptureSession
    writer: Sink | None
    _simulator: Simulator | None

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
        endings_dir: StrPath | None = None,
        **options: object,
    ) -> None:
        config = CaptureConfig.parse(
            length=frame_count, views=capture_num_envs, interval=interval, formats=output_format, **options
        )
        super().__init__(env)  # type: ignore[call-arg]
        folders = CaptureFolders.at(output_dir)
        if incidents_dir:
            folders = replace(folders, incidents=os.fspath(incidents_dir))
        if endings_dir:
            folders = replace(folders, endings=os.fspath(endings_dir))
        target = target_of(env, config.include)
        session = CaptureSession(target, CaptureConfig() if is_captured(env) else config, folders)
        self._simulator = target.simulator
        # Not by assignment, which a forwarding wrapper would pass on to the env.
        vars(self).update(
            output_dir=output_dir,
            frame_count=config.length,
            capture_num_envs=config.views,
            interval=config.interval,
            output_format=output_format or ",".join(config.formats),
            capture_session=session,
            writer=session.frames.recorder.sinks.get("tensorboard") if session.frames else None,
        )

    def __getstate__(self) -> dict[str, object]:
        """A copy captures nothing, so it gets no plugin's objects, which may not allow copying."""
        return {**vars(self), "writer": None, "_simulator": None}

    def reset(self, *args: Any, **kwargs: Any) -> Any:
        # First, since Gymnasium's vector envs take the mask out of the options.
        mask = safely(self._simulator, "reset_mask", None, named_arguments(self.env.reset, args, kwargs))
        result = self.env.reset(*args, **kwargs)
        if isinstance(result, (tuple, list)) and result:
            self.capture_session.on_reset(result[0], mask, *result[1:2])
        else:
            self.capture_session._on_unreadable_reset(WrongForm("Gymnasium's (observation, info)", result))
        return result

    def step(self, action: Any) -> Any:
        result = self.capture_session.run_step(action, lambda: self.env.step(action))
        if isinstance(result, (tuple, list)) and len(result) >= 5:
            self.capture_session.on_step(*result[:5])
        else:
            expected = "Gymnasium's (observation, reward, terminated, truncated, info)"
            self.capture_session._on_unreadable_step(WrongForm(expected, result))
        return result

    def flush(self) -> None:
        """Return once every frame so far is on disk or, with a warning, once the disk has stalled."""
        self.capture_session.flush()

    def close(self, **kwargs: Any) -> Any:
        self.capture_session.close()
        return self.env.close(**kwargs)


class CaptureEnvSensors(_Capturing, gym.Wrapper[Any, Any, Any, Any]):
    """Saves `capture_num_envs` views to `output_dir`, for `frame_count` steps out of every `interval`.

    `env` is a single env, or a batched one as Isaac Lab's are. The further options are keywords, and take what
    their flags take: `every`, `episodes`, `ids`, `include`, `source`, `layout`, `style`, `max_size`, `on_full`,
    `queue_size`, `endings`, `endings_length`, `endings_every`, `endings_memory`, `anomalies`, `memory`,
    `reward_threshold`, `ignore`, `on_incident` and `auto`. Incidents go to `incidents_dir` and endings to
    `endings_dir`, by default inside `output_dir`. `writer` is the TensorBoard sink, or None if that isn't among the
    formats. The attributes of `env` can be read through it.
    """

    def set_wrapper_attr(self, name: str, value: Any, *, force: bool = True) -> bool:
        """Gymnasium's own would set it on the first layer from which it can be read."""
        if only_shows(self, name) and self.env.set_wrapper_attr(name, value, force=False):
            return True
        return super().set_wrapper_attr(name, value, force=force)


class CaptureVectorEnvSensors(_Capturing, gym.vector.VectorWrapper):
    """`CaptureEnvSensors` for a `gymnasium.vector.VectorEnv`."""


class _PlainWrapper(Forwarding):
    def __init__(self, env: object) -> None:
        self._keep(env=env)


class CaptureOtherEnvSensors(_Capturing, _PlainWrapper):
    """`CaptureEnvSensors` for a simulator's env that is not Gymnasium's. Its attributes can be read and written."""


def _wrapper_for(env: object) -> type[_Capturing]:
    if isinstance(env, gym.vector.VectorEnv):
        return CaptureVectorEnvSensors
    return CaptureEnvSensors if isinstance(env, gym.Env) else CaptureOtherEnvSensors


def wrap_sensor_capture(env: Any, log_dir: StrPath, args_cli: object, *, name: str = TRAINING_CAPTURE) -> Any:
    """Capture `env` into `<log_dir>/sensor_frames/<name>` as the flags say; if all is off, return `env`.

    It is a Gymnasium env, or one that a registered simulator recognises. `args_cli` is a namespace, or a mapping
    such as `{"capture_env_sensors": 4}`.
    """
    check_name(name)
    if not CaptureConfig.from_args(args_cli).enabled or is_captured(env):
        return env
    options: dict[str, Any] = given_options(args_cli)
    positional = [options.pop(each) for each in ("length", "views", "interval", "formats")]
    folders = CaptureFolders.under(rank_dir(log_dir), name)
    return _wrapper_for(env)(
        env, folders.frames, *positional, incidents_dir=folders.incidents, endings_dir=folders.endings, **options
    )
