"""Capture for Stable-Baselines3: `env = sb3.wrap(env, log_dir, args)`, before the model is made."""

import inspect
import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from gymnasium.vector import SyncVectorEnv
from numpy.typing import NDArray

from isaaclab_capture.base.files import StrPath
from isaaclab_capture.base.plugins import explaining_missing_extras
from isaaclab_capture.data.arrays import HostArray, to_host
from isaaclab_capture.data.trees import as_array
from isaaclab_capture.session import CaptureSession, find_session, open_session
from isaaclab_capture.simulators.layers import layers, owner
from isaaclab_capture.storage.run_layout import TRAINING_CAPTURE
from isaaclab_capture_adapters._batch import BatchStep, EnvBatch
from isaaclab_capture_adapters._native import SessionFeed
from isaaclab_capture_adapters._spaces import ImageLayout, actor_and_critic, as_tensor

with explaining_missing_extras("The sb3 adapter"):
    from stable_baselines3.common.vec_env import VecEnv, VecEnvWrapper
    from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvObs, VecEnvStepReturn

__all__ = ["wrap"]

LEARNER_TAGS = {
    "value_loss": ["train/value_loss", "train/critic_loss"],
    "action_std": ["train/std"],
    "learning_rate": ["train/learning_rate"],
}

_IMAGES = ImageLayout(keep_bytes=True, floats_channels_first=True)
_CPU = torch.device("cpu")


def wrap(env: Any, log_dir: StrPath, args: object, *, name: str = TRAINING_CAPTURE) -> VecEnv:
    """Make an env for Stable-Baselines3 that captures as the flags ask.

    Args:
        env: A `VecEnv`, which comes back untouched if capture is off; or a Gymnasium env, which is always converted.
        log_dir: The run's folder.
        args: The capture flags, as a namespace or a mapping.
        name: The capture's name, which keeps an evaluation's files apart from training's.

    Returns:
        A `VecEnv`. A converted one reports episodes as `VecMonitor` does, and gives new NumPy arrays: float32 (N,D)
            vectors, uint8 (N,H,W,C) images, and float (N,C,H,W) images, which SB3's CNN takes with
            `normalize_images=False`.
    """
    if not isinstance(env, VecEnv):
        return _EpisodeTotals(_ConvertedVecEnv(EnvBatch(env, "a Stable-Baselines3 VecEnv"), log_dir, args, name))
    render = (lambda: _images(env)) if env.render_mode == "rgb_array" else None
    session = open_session(env, log_dir, args, num_envs=env.num_envs, autoreset="same_step", render=render, name=name)
    return env if session is None else _CapturedVecEnv(env, session)


def _images(env: VecEnv) -> Any:
    try:
        return env.get_images()
    except NotImplementedError:  # Isaac Lab's wrapper has only one picture of all its envs
        return env.env_method("render")


class _CopyableWrapper(VecEnvWrapper):
    """SB3's own wrappers can't be copied or pickled, though the env beneath ours may well be."""

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "class_attributes"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, class_attributes=dict(inspect.getmembers(type(self))))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):  # or `deepcopy` would get the inner env's `__deepcopy__`
            raise AttributeError(name)
        return super().__getattr__(name)


class _CapturedVecEnv(_CopyableWrapper):
    def __init__(self, venv: VecEnv, session: CaptureSession) -> None:
        super().__init__(venv)
        self.metadata = venv.metadata
        self.capture_session = session
        self._feed = SessionFeed(venv, session)

    def __setattr__(self, name: str, value: Any) -> None:
        # A write such as `env.training = False` for a `VecNormalize` must do the same with capture on and off.
        if name.startswith("_") or "_feed" not in vars(self) or name in vars(self) or hasattr(type(self), name):
            object.__setattr__(self, name, value)
        else:
            setattr(self.venv, name, value)

    def reset(self) -> VecEnvObs:
        observation = self.venv.reset()
        self.reset_infos = self.venv.reset_infos
        self._feed.reset(observation)
        return observation

    def step_async(self, actions: HostArray) -> None:
        self._pending_actions = actions
        self.venv.step_async(actions)

    def step_wait(self) -> VecEnvStepReturn:
        result: VecEnvStepReturn = self._feed.step(self._pending_actions, self.venv.step_wait, self._translated)
        self.reset_infos = self.venv.reset_infos
        return result

    def _translated(self, result: VecEnvStepReturn) -> tuple[Any, ...]:
        observation, reward, dones, infos = result
        truncated = np.zeros(self.num_envs, dtype=bool)
        for index in np.flatnonzero(dones):
            truncated[index] = infos[index].get("TimeLimit.truncated", False)
        return observation, reward, np.logical_xor(dones, truncated), truncated, infos

    def close(self) -> None:
        self._feed.close()


class _ConvertedVecEnv(VecEnv):
    def __init__(self, batch: EnvBatch, log_dir: StrPath, args: object, name: str) -> None:
        self._reader, _ = actor_and_critic(batch.observation_space, _IMAGES, _CPU)
        batch.connect(log_dir, args, name, self._read, _CPU, final=True)
        self._batch, self.env = batch, batch.env
        self.capture_session = find_session(batch.env)
        super().__init__(batch.num_envs, self._reader.space, batch.actions.space)
        self.metadata = {**batch.env.metadata, **self.metadata}

    def _read(self, observation: Any, rows: torch.Tensor | None) -> Any:
        value = self._reader(observation, rows)
        if isinstance(value, dict):
            return {name: part.numpy() for name, part in value.items()}
        return value.numpy()

    def reset(self) -> VecEnvObs:
        if self._seeds[0] is not None:
            self._batch.seed = self._seeds[0]
        observation: VecEnvObs = self._batch.reset(self._options[0] or None)[0]
        self._observation = observation
        self._reset_seeds()
        self._reset_options()
        return observation

    def step_async(self, actions: HostArray) -> None:
        self._pending_actions = as_tensor(actions)

    def step_wait(self) -> VecEnvStepReturn:
        step = self._batch.step(self._pending_actions)
        terminated = step.terminated.numpy()
        dones = terminated | step.truncated.numpy()
        infos = [step.info] if self._batch.single else [{} for _ in range(self.num_envs)]
        ended = dones.nonzero()[0]
        if len(ended):
            if not self._batch.single:
                _share_out(step, infos, ended)
            # An env that doesn't tell its last observation is valued by the one before, never by the next episode's.
            final = _rows(self._observation, ended) if step.final is None else step.final
            for row, index in enumerate(ended.tolist()):
                infos[index]["terminal_observation"] = _rows(final, row)
                infos[index]["TimeLimit.truncated"] = not terminated[index]
        self._observation = step.observation
        return step.observation, step.reward.numpy(), dones, infos

    def close(self) -> None:
        self._batch.close()

    def get_images(self) -> Sequence[Any]:
        frames = self.env.render()
        return [frames] if getattr(frames, "ndim", None) == 3 else list(frames)

    def _each(self, indices: VecEnvIndices, act: Callable[[Any], Any]) -> list[Any]:
        """Act on the env at each index. Any batch but a `SyncVectorEnv` is one object, and is acted on once."""
        base, chosen = self.env.unwrapped, list(self._get_indices(indices))
        if isinstance(base, SyncVectorEnv):
            return [act(base.envs[index]) for index in chosen]
        return [act(self.env)] * len(chosen)

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return self._each(indices, lambda env: getattr(owner(env, attr_name), attr_name))

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        self._each(indices, lambda env: setattr(owner(env, attr_name), attr_name, value))

    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any) -> list[Any]:
        return self._each(indices, lambda env: getattr(owner(env, method_name), method_name)(*args, **kwargs))

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return self._each(indices, lambda env: any(isinstance(layer, wrapper_class) for layer in layers(env)))


def _rows(observation: Any, rows: Any) -> Any:
    if isinstance(observation, dict):
        return {name: part[rows] for name, part in observation.items()}
    return observation[rows]


def _share_out(step: BatchStep, infos: list[dict[str, Any]], ended: NDArray[np.intp]) -> None:
    """Give each env that is done its row of the batch's info, such as `is_success`."""
    info = step.info.get("final_info", step.info)
    for key, values in info.items():
        if getattr(values, "shape", ())[:1] == (len(infos),) and not key.startswith("_"):
            if isinstance(values, torch.Tensor):
                values = values.cpu().numpy()
            mask = info.get(f"_{key}")
            for index in ended if mask is None else ended[to_host(as_array(mask))[ended]]:
                infos[index][key] = values[index].copy() if values.ndim > 1 else values[index]


class _EpisodeTotals(_CopyableWrapper):
    """The `episode` info that SB3 logs. `VecMonitor` gives the same, but visits every env at every step."""

    def reset(self) -> VecEnvObs:
        self._returns = np.zeros(self.num_envs, dtype=np.float32)
        self._steps, self._first_steps = 0, [0] * self.num_envs
        self._began = time.monotonic()
        return self.venv.reset()

    def step_wait(self) -> VecEnvStepReturn:
        observation, reward, dones, infos = self.venv.step_wait()
        self._returns += reward
        self._steps += 1
        for index in dones.nonzero()[0].tolist():
            totals = {"r": self._returns.item(index), "l": self._steps - self._first_steps[index]}
            infos[index].setdefault("episode", {**totals, "t": time.monotonic() - self._began})
            self._returns[index], self._first_steps[index] = 0, self._steps
        return observation, reward, dones, infos
