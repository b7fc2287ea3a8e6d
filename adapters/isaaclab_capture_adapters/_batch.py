"""Any Gymnasium env as what all four libraries expect: N envs on tensors, which reset in the step that ends them."""

import os
import re
from collections.abc import Callable
from importlib.metadata import PackageNotFoundError, version
from typing import Any, NamedTuple

import gymnasium as gym
import numpy as np
import torch
from gymnasium.vector import AsyncVectorEnv, SyncVectorEnv, VectorEnv
from gymnasium.vector.utils import concatenate, create_empty_array
from gymnasium.wrappers.vector import NormalizeObservation, NormalizeReward

from isaaclab_capture import wrap_sensor_capture
from isaaclab_capture.base.files import StrPath
from isaaclab_capture.config import given_flag
from isaaclab_capture.data.arrays import Mask
from isaaclab_capture.errors import ConfigError
from isaaclab_capture.simulators.base import Autoreset
from isaaclab_capture.simulators.gymnasium import is_gymnasium
from isaaclab_capture.simulators.layers import Forwarding, find, layers, owner
from isaaclab_capture.simulators.registry import find_simulator
from isaaclab_capture.simulators.stated import as_gymnasium_space
from isaaclab_capture.simulators.target import target_of
from isaaclab_capture_adapters._spaces import ActionConverter, as_tensor, copy, reshape

# From the env's observation and, if only some are wanted, the indices of envs, to the library's own copy.
Read = Callable[[Any, torch.Tensor | None], Any]


class BatchStep(NamedTuple):
    """One step. Observations and the reward are copies. The flags and the values of `info` may be the env's own."""

    observation: Any
    reward: torch.Tensor  # (N,) float32
    terminated: torch.Tensor  # (N,) bool
    truncated: torch.Tensor  # (N,) bool
    info: dict[str, Any]
    final: Any  # the last observation of each env that is done, in order; None if there is none or it is unknown


class EnvBatch:
    """A Gymnasium env as a batch. It describes the env when made, and steps it once `connect` has added capture."""

    def __init__(self, env: Any, native_type: str) -> None:
        if not is_convertible(env):
            raise ConfigError(
                f"This adapter takes {native_type} or a Gymnasium env, not {type(env).__module__}."
                f"{type(env).__qualname__}. Pass one of those, or use the adapter of the library it was made for."
            )
        if has_several_agents(env):
            raise ConfigError(
                f"{type(env.unwrapped).__name__} has several agents, which is unsupported by this adapter. "
                "Train it with skrl, or turn it into a single-agent env first."
            )
        self.env: Any = env
        self.single = not isinstance(env, VectorEnv) and find(env, "num_envs") is None
        self.num_envs = 1 if self.single else int(find(env, "num_envs"))
        self.observation_space = self._space("observation_space")
        self.env_device = torch.device(find(env, "device") or "cpu")
        self._action_space = self._space("action_space")
        self.actions = ActionConverter(self._action_space, self.env_device)
        shape = self._action_space.shape
        if not shape and not self.single and getattr(find(env, "actions"), "shape", None) == (self.num_envs, 1):
            shape = (1,)  # Isaac Lab declares discrete actions as (N,), but computes with (N,1)
        self._action_shape = shape if self.single else (self.num_envs, *shape)

        target = None if self.single else target_of(env)
        self._simulator = None if target is None else target.simulator
        mode = "disabled" if target is None else target.autoreset
        self._resets_by_hand = mode == "disabled" or (mode == "next_step" and _resets_partly(env))
        self.autoreset: Autoreset = "same_step" if self._resets_by_hand else mode
        self._time_limit_is_final = bool(getattr(find(env, "cfg"), "is_finite_horizon", False))
        self.takes_tensors = False
        self._closed = False

    def _space(self, name: str) -> Any:
        name = name if self.single else f"single_{name}"
        if (space := find(self.env, name)) is None:
            raise ConfigError(f"{type(self.env.unwrapped).__name__} has no {name}. Set it to the space of one env.")
        return as_gymnasium_space(space)

    def learning_device(self, args: object) -> torch.device:
        """The device for a library that moves nothing itself: the env's accelerator, or else `args.device`."""
        wanted = given_flag(args, "device")
        return torch.device(wanted) if wanted and self.env_device.type == "cpu" else self.env_device

    def connect(
        self, log_dir: StrPath, args: object, name: str, read: Read, device: torch.device, *, final: bool = False
    ) -> None:
        """Put capture round the env, below the conversion, so that frames are the same for every library."""
        self.env = wrap_sensor_capture(self.env, log_dir, args, name=name)
        self._read, self._device, self._wants_final = read, device, final
        seed = given_flag(args, "seed")
        # A vector env counts up from its seed, and no two ranks may share one.
        self.seed = None if seed is None or seed < 0 else seed + int(os.environ.get("RANK", 0)) * self.num_envs

    def reset(self, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        """Reset every env, using up `seed`."""
        with torch.inference_mode(False), torch.no_grad():
            observation, info = self.env.reset(seed=self.seed, options=options)
        self.seed = None
        self.takes_tensors = _holds_tensors(observation)
        return self._read(observation, None), info

    def step(self, actions: torch.Tensor) -> BatchStep:
        """Take actions of `self.actions.space`, batch first. They are left as they are."""
        if torch.is_inference_mode_enabled():
            # A tensor that the env makes in inference mode can't be written by a later reset outside it.
            with torch.inference_mode(False):
                torch.set_grad_enabled(False)  # the block restores it, so `no_grad` would only add cost
                return self.step(actions)
        action: Any = self.actions(actions)
        if action.shape != self._action_shape:
            action = action.reshape(self._action_shape)
        if not self.takes_tensors:
            action = action.cpu().numpy().astype(self._action_space.dtype, copy=False)[()]
        observation, reward, terminated, truncated, info = self.env.step(action)
        reward = copy(reshape(as_tensor(reward), ()), self._device, torch.float32)
        terminated, truncated = self._flags(terminated), self._flags(truncated)
        if self._time_limit_is_final:
            terminated, truncated = terminated | truncated, torch.zeros_like(truncated)

        # Isaac Lab reuses its dict, and leaves `final_obs` in it long after the episode's end.
        info = dict(info)
        reported = info.pop("final_obs", info.get("final_observation"))  # the latter is ManiSkill's name
        final = None
        knows_final = self._wants_final and (reported is not None or self.autoreset == "next_step")
        if self._resets_by_hand or knows_final:
            done = (terminated | truncated).cpu()
            if done.any():
                if self._wants_final:
                    final = self._final(observation, reported, done.nonzero()[:, 0])
                if self._resets_by_hand:
                    terminated, truncated = terminated.clone(), truncated.clone()  # a reset may clear them
                    observation = self._reset_ended(done.numpy())
        return BatchStep(self._read(observation, None), reward, terminated, truncated, info, final)

    def _reset_ended(self, done: Mask) -> Any:
        arguments = {"options": None} if self._simulator is None else self._simulator._reset_arguments(done)
        return self.env.reset(**arguments)[0]

    def _flags(self, value: Any) -> torch.Tensor:
        flags = reshape(as_tensor(value), ())
        return flags if flags.dtype == torch.bool and flags.device == self._device else flags.to(self._device).bool()

    def _final(self, observation: Any, reported: Any, ended: torch.Tensor) -> Any:
        if self._resets_by_hand or reported is None:
            return self._read(observation, None if self.single else ended)
        if not (isinstance(reported, np.ndarray) and reported.dtype.hasobject):
            return self._read(reported, ended)
        parts = reported[ended.numpy()]  # Gymnasium's form: an observation for each env that ended, else None
        batch: Any = create_empty_array(self.observation_space, len(parts))
        return self._read(concatenate(self.observation_space, parts, batch), None)

    def extras(self, step: BatchStep) -> dict[str, Any]:
        """The info of RSL-RL and RL-Games. Of a NumPy env's they get only `log`: they would misread other keys."""
        extras = step.info if self.takes_tensors else {key: step.info[key] for key in step.info.keys() & {"log"}}
        extras["time_outs"] = step.truncated > step.terminated  # and not also terminated
        return extras

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self.env.close()


class Converted(Forwarding):
    """The base of a library's env that was made from a Gymnasium one."""

    _batch: EnvBatch

    def _adopt(self, batch: EnvBatch, **attributes: Any) -> None:
        self._keep(_batch=batch, env=batch.env, **attributes)

    def _owner(self, name: str) -> Any:
        return owner(self.env, name)

    def seed(self, seed: int) -> None:
        """Seed the next reset."""
        self._batch.seed = seed

    def close(self) -> None:
        """Write every frame that is still queued, and close the env. A second call does nothing."""
        self._batch.close()


def is_convertible(env: object) -> bool:
    """Whether it is Gymnasium's, or a simulator's bare env that has the same calls and states its spaces."""
    if is_gymnasium(env):
        return True
    simulator = find_simulator(env)
    if simulator is None or simulator.env is not env:
        return False
    return simulator.has_gymnasium_calls and hasattr(env, "single_observation_space")


def has_several_agents(env: gym.Env[Any, Any] | VectorEnv[Any, Any, Any]) -> bool:
    """What lies beneath `unwrapped` doesn't count: Isaac Lab's single-agent conversion keeps the agents' env there."""
    for layer in layers(env):
        if getattr(layer, "possible_agents", None) is not None:
            return True
        if layer is getattr(env, "unwrapped", env):
            break
    return False


def _resets_partly(env: Any) -> bool:
    """Whether `reset_mask` is safe. Other vector envs ignore it and reset all, and the normalizers lose track."""
    normalizes = any(isinstance(layer, NormalizeObservation | NormalizeReward) for layer in layers(env))
    return isinstance(env.unwrapped, SyncVectorEnv | AsyncVectorEnv) and not normalizes


def _holds_tensors(observation: Any) -> bool:
    if hasattr(observation, "values") and not isinstance(observation, torch.Tensor):
        return any(map(_holds_tensors, observation.values()))
    if isinstance(observation, tuple):
        return any(map(_holds_tensors, observation))
    return isinstance(observation, torch.Tensor)


def _numbers(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", text)]


def require_for_conversion(package: str, oldest: str, isaac_lab_wrapper: str) -> None:
    """Refuse to convert a Gymnasium env for a `package` before `oldest`. Isaac Lab 2 pins such versions."""
    try:
        installed = version(package)
    except PackageNotFoundError:  # a copy in the user's project, of a version that nothing states
        return
    if _numbers(installed) < _numbers(oldest):
        raise ConfigError(
            f"{package} {installed} is installed, and its adapter converts a Gymnasium env only for {oldest} or "
            "later. Keep your version: call wrap_sensor_capture(env, log_dir, args), and pass the result to the "
            f"wrapper that you use without capture, such as Isaac Lab's {isaac_lab_wrapper}. The adapter also takes "
            "the env that such a wrapper returns."
        )
