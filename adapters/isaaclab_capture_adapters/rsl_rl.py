"""Capture for RSL-RL: `env = rsl_rl.wrap(env, log_dir, args)`, before the runner is made."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import torch
from gymnasium import spaces

from isaaclab_capture.base.files import StrPath
from isaaclab_capture.base.plugins import explaining_missing_extras, import_optional
from isaaclab_capture.config import CaptureConfig
from isaaclab_capture.rollout.readable import WrongForm
from isaaclab_capture.session import open_session
from isaaclab_capture.simulators.layers import find
from isaaclab_capture.simulators.resets import named_arguments, reset_mask
from isaaclab_capture.storage.run_layout import TRAINING_CAPTURE
from isaaclab_capture_adapters._batch import Converted, EnvBatch, is_convertible, require_for_conversion
from isaaclab_capture_adapters._native import Captured, renderer, split_dones
from isaaclab_capture_adapters._spaces import ImageLayout, ObservationReader

with explaining_missing_extras("The rsl_rl adapter"):
    from rsl_rl.env import VecEnv

if TYPE_CHECKING:  # RSL-RL 2 comes without it
    from tensordict import TensorDict

__all__ = ["wrap"]

# The names of release 6 come first, and then those of 5, and of 3 and earlier.
LEARNER_TAGS = {
    "value_loss": ["Loss/value", "Loss/value_function"],
    "action_std": ["Model/mean_policy_std", "Policy/mean_std", "Policy/mean_noise_std"],
    "learning_rate": ["Optimizer/learning_rate", "Loss/learning_rate"],
}

_IMAGES = ImageLayout(keep_bytes=False, floats_channels_first=True)
_NO_TIME_LIMIT = 2**31 - 1


def wrap(env: Any, log_dir: StrPath, args: object, *, name: str = TRAINING_CAPTURE) -> VecEnv:
    """Make an env for RSL-RL that captures as the flags ask.

    Args:
        env: A `VecEnv`, which comes back untouched if capture is off; or a Gymnasium or mjlab env, which is always
            converted.
        log_dir: The run's folder.
        args: The capture flags, as a namespace or a mapping.
        name: The capture's name, which keeps an evaluation's files apart from training's.

    Returns:
        A `VecEnv`. A converted one has a group for each array of the observation: `policy` if there is only one, and
            nested keys joined by `/`. They are new float32 tensors, (N,D) or (N,C,H,W) with uint8 scaled to [0, 1].
            RSL-RL's policies are continuous, so a `Discrete(n)` action is n numbers, of which the largest is chosen.
    """
    if not _is_native(env):
        batch = EnvBatch(env, "an rsl_rl.env.VecEnv")
        require_for_conversion("rsl-rl-lib", "3.0", "RslRlVecEnvWrapper")
        return _ConvertedVecEnv(batch, log_dir, args, name)
    if not CaptureConfig.from_args(args).enabled:
        return env
    session = open_session(
        env, log_dir, args, num_envs=env.num_envs, autoreset="same_step", render=renderer(env), name=name
    )
    return env if session is None else _CapturedVecEnv(env, session)


def _is_native(env: object) -> bool:
    """Whether it is an RSL-RL env. Many lack the base class, so the methods count, unless it has Gymnasium's spaces."""
    has_protocol = all(hasattr(env, name) for name in ("get_observations", "step", "num_envs"))
    has_spaces = is_convertible(env) and find(env, "single_observation_space") is not None
    return isinstance(env, VecEnv) or (has_protocol and not has_spaces)


def _without_extras(observed: Any) -> Any:
    """RSL-RL 2 gives observations together with the extras."""
    return observed[0] if isinstance(observed, tuple) else observed


def _with_critic(observation: Any, privileged: Any) -> Any:
    if privileged is None or (isinstance(observation, Mapping) and "critic" in observation):
        return observation
    return {**(observation if isinstance(observation, Mapping) else {"policy": observation}), "critic": privileged}


class _CapturedVecEnv(Captured, VecEnv):  # type: ignore[misc]
    @property
    def get_privileged_observations(self) -> Any:
        """The env's own, if it has one. RSL-RL 1 declares it abstract, which would hide it."""
        return self.env.get_privileged_observations

    def _first_observation(self, observed: Any) -> Any:
        read_privileged = getattr(self.env, "get_privileged_observations", None)
        return _with_critic(_without_extras(observed), read_privileged and read_privileged())

    def get_observations(self) -> TensorDict:
        observation = self.env.get_observations()
        if not self.capture_session.started:  # the runner never resets: this is its first look at the env
            self._feed.reset(self._first_observation(observation))
        return observation

    def reset(self, *args: Any, **kwargs: Any) -> Any:
        mask = reset_mask(named_arguments(self.env.reset, args, kwargs), self.env.num_envs)
        result = self.env.reset(*args, **kwargs)
        observed = result if isinstance(result, tuple) else self.env.get_observations()
        self._feed.reset(self._first_observation(observed), mask)
        return result

    def step(self, actions: torch.Tensor) -> Any:
        if not self.capture_session.started:
            self.get_observations()
        return self._feed.step(actions, lambda: self.env.step(actions), self._translated)

    def _translated(self, result: Any) -> tuple[Any, ...]:
        count = len(result) if isinstance(result, (tuple, list)) else 0
        if count >= 4 and isinstance(result[3], Mapping):
            observation, reward, dones, extras = result[:4]
        elif count >= 5 and isinstance(result[4], Mapping) and getattr(result[1], "ndim", 2) > 1:
            policy, privileged, reward, dones, extras = result[:5]  # some forks add more for their own runners
            observation = _with_critic(policy, privileged)
        else:
            raise WrongForm(
                "(observations, rewards, dones, extras), or legged_gym's (observations, privileged observations, "
                "rewards, dones, extras)",
                result,
            )
        return observation, reward, *split_dones(dones, self._time_outs(extras)), extras

    def _time_outs(self, extras: Mapping[str, Any]) -> Any:
        """legged_gym renews those in `extras` only while it resets, and its config may keep them from the trainer."""
        own = getattr(self.env, "time_out_buf", None)
        if own is None or not getattr(getattr(getattr(self.env, "cfg", None), "env", None), "send_timeouts", True):
            return extras.get("time_outs")
        return own


class _ConvertedVecEnv(Converted, VecEnv):  # type: ignore[misc]
    def __init__(self, batch: EnvBatch, log_dir: StrPath, args: object, name: str) -> None:
        env, device, actions = batch.env, batch.env_device, batch.actions.space
        self._tensor_dict = import_optional("tensordict", "The rsl_rl adapter").TensorDict
        self._reader = ObservationReader(batch.observation_space, _IMAGES, device)
        self._discrete = isinstance(actions, spaces.Discrete)
        self._observation: TensorDict | None = None
        batch.connect(log_dir, args, name, self._read, device, final=True)
        time_limit = find(env, "max_episode_length")
        if time_limit is None:
            time_limit = getattr(find(env, "spec"), "max_episode_steps", None) or _NO_TIME_LIMIT
        self._adopt(
            batch,
            num_envs=batch.num_envs,
            num_actions=spaces.flatdim(actions),
            device=device,
            max_episode_length=time_limit,
            cfg=find(env, "cfg", {}),
        )
        self._counts_steps = find(env, "episode_length_buf") is None
        if self._counts_steps:
            self._keep(episode_length_buf=torch.zeros(batch.num_envs, dtype=torch.long, device=device))

    def _read(self, observation: Any, rows: torch.Tensor | None) -> TensorDict:
        groups = self._reader(observation, rows)
        if not isinstance(groups, dict):
            groups = {"policy": groups}
        return self._tensor_dict(groups, batch_size=next(iter(groups.values())).shape[:1])

    def get_observations(self) -> TensorDict:
        return self.reset()[0] if self._observation is None else self._observation

    def reset(self) -> tuple[TensorDict, dict[str, Any]]:
        self._observation, info = self._batch.reset()
        if self._counts_steps:
            self.episode_length_buf: torch.Tensor = torch.zeros_like(self.episode_length_buf)
        return self._observation, info

    def step(self, actions: torch.Tensor) -> tuple[TensorDict, torch.Tensor, torch.Tensor, dict[str, Any]]:
        if self._observation is None:
            self.reset()
        step = self._batch.step(actions.argmax(-1) if self._discrete else actions)
        dones, extras = step.terminated | step.truncated, self._batch.extras(step)
        if step.final is not None:
            extras["final_obs"] = step.observation.clone()
            extras["final_obs"][dones] = step.final
        if self._counts_steps:
            self.episode_length_buf = (self.episode_length_buf + 1).masked_fill_(dones, 0)
        self._observation = step.observation
        return step.observation, step.reward, dones, extras
