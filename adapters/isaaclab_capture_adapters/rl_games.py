"""Capture for RL-Games: `env = rl_games.wrap(env, log_dir, args)`, then `config["env_name"] = register(env)`."""

from collections.abc import Mapping
from functools import partialmethod
from typing import Any

import torch
from gymnasium import spaces

from isaaclab_capture.base.files import StrPath
from isaaclab_capture.base.plugins import explaining_missing_extras
from isaaclab_capture.config import CaptureConfig
from isaaclab_capture.errors import ConfigError
from isaaclab_capture.session import CaptureSession, open_session
from isaaclab_capture.simulators.layers import find
from isaaclab_capture.storage.run_layout import TRAINING_CAPTURE
from isaaclab_capture_adapters._batch import Converted, EnvBatch, require_for_conversion
from isaaclab_capture_adapters._native import Captured, renderer, split_dones
from isaaclab_capture_adapters._spaces import ImageLayout, ObservationReader, actor_and_critic, as_tensor

with explaining_missing_extras("The rl_games adapter"):
    from rl_games.common import env_configurations, vecenv
    from rl_games.common.ivecenv import IVecEnv

__all__ = ["register", "wrap"]

# It logs no standard deviation. `cval_loss` is that of a central value network.
LEARNER_TAGS = {
    "value_loss": ["losses/cval_loss", "losses/c_loss"],
    "entropy": ["losses/entropy"],
    "learning_rate": ["info/last_lr"],
}

_IMAGES = ImageLayout(keep_bytes=True, floats_channels_first=False)


def wrap(env: Any, log_dir: StrPath, args: object, *, name: str = TRAINING_CAPTURE) -> IVecEnv:
    """Make an env for RL-Games that captures as the flags ask.

    Args:
        env: An `IVecEnv`, which comes back untouched if capture is off; or a Gymnasium env, which is always converted.
        log_dir: The run's folder.
        args: The capture flags, as a namespace or a mapping.
        name: The capture's name, which keeps an evaluation's files apart from training's.

    Returns:
        An `IVecEnv`. A converted one gives `{"obs": ...}`, with `"states"` for a `critic` group: new tensors that are
            float32 (N,D), or (N,H,W,C) in uint8 or float32. A Dict of vectors is joined, and one with images stays.
    """
    if not isinstance(env, IVecEnv):
        batch = EnvBatch(env, "an rl_games IVecEnv")
        require_for_conversion("rl-games", "1.6.5", "RlGamesVecEnvWrapper")
        return _ConvertedVecEnv(batch, log_dir, args, name)
    if not CaptureConfig.from_args(args).enabled:
        return env
    session = open_session(
        env, log_dir, args, num_envs=_count(env), autoreset="same_step", render=renderer(env), name=name
    )
    return env if session is None else _CapturedVecEnv(env, session)


def register(env: IVecEnv, name: str = "isaaclab_capture") -> str:
    """Register an env with RL-Games. It can't go into the config itself, because the runner deep-copies that.

    Args:
        env: What `wrap` has returned.
        name: The name to register it under.

    Returns:
        `name`, for the config's `env_name`.
    """
    vecenv.register(name, lambda *_, **__: env)
    env_configurations.register(name, {"vecenv_type": name, "env_creator": lambda **_: env})
    return name


def _count(env: IVecEnv) -> int:
    """The interface has no name for the number of envs; these are the ones that RL-Games' own envs use."""
    for name in ("num_envs", "num_actors", "batch_size"):
        if (count := find(env, name)) is not None:
            return int(count)
    raise ConfigError(f"{type(env).__name__} doesn't say how many envs it holds. Set its `num_envs` before wrapping.")


class _Hooks:
    """The optional hooks. `IVecEnv` has a stub for each, which would hide the env's own from `__getattr__`."""

    _owner: Any

    def _hook(self, name: str, /, *args: Any, **kwargs: Any) -> Any:
        hook = getattr(self._owner(name), name, None)
        return getattr(IVecEnv, name)(self, *args, **kwargs) if hook is None else hook(*args, **kwargs)

    has_action_masks = partialmethod(_hook, "has_action_masks")
    get_number_of_agents = partialmethod(_hook, "get_number_of_agents")
    set_train_info = partialmethod(_hook, "set_train_info")
    get_env_state = partialmethod(_hook, "get_env_state")
    set_env_state = partialmethod(_hook, "set_env_state")


class _CapturedVecEnv(Captured, _Hooks, IVecEnv):  # type: ignore[misc]
    def __init__(self, env: IVecEnv, session: CaptureSession) -> None:
        super().__init__(env, session)
        self._agents = int(env.get_number_of_agents())

    def get_env_info(self) -> Any:
        return self.env.get_env_info()

    def seed(self, *args: Any, **kwargs: Any) -> Any:
        return self.env.seed(*args, **kwargs)

    def reset(self) -> Any:
        observation = self.env.reset()
        self._feed.reset(self._seen(observation))
        return observation

    def step(self, actions: Any) -> Any:
        return self._feed.step(self._by_agent(actions), lambda: self.env.step(actions), self._translated)

    def _translated(self, result: Any) -> tuple[Any, ...]:
        observation, reward, dones, infos = result
        flags = split_dones(dones, infos.get("time_outs") if isinstance(infos, Mapping) else None)
        if reward.ndim > 1:  # one column per value head
            reward = reward.sum(1)
        terminated, truncated = map(self._by_agent, flags)
        return self._seen(observation), self._by_agent(reward), terminated, truncated, infos

    def _seen(self, observation: Any) -> Any:
        """The observation that the policy gets, without the central critic's `states`."""
        nested = isinstance(observation, Mapping) and "obs" in observation
        return self._by_agent(observation["obs"] if nested else observation)

    def _by_agent(self, value: Any) -> Any:
        """With several agents, each env has that many rows in turn."""
        if self._agents == 1:
            return value
        if isinstance(value, Mapping):
            return {key: self._by_agent(part) for key, part in value.items()}
        return {f"agent_{index}": value[index :: self._agents] for index in range(self._agents)}


class _ConvertedVecEnv(Converted, _Hooks, IVecEnv):  # type: ignore[misc]
    def __init__(self, batch: EnvBatch, log_dir: StrPath, args: object, name: str) -> None:
        device = batch.learning_device(args)
        actor, critic = actor_and_critic(batch.observation_space, _IMAGES, device)
        self._groups = {"obs": _Joined(actor)} | ({"states": _Joined(critic)} if critic else {})
        batch.connect(log_dir, args, name, self._read, device)
        self._adopt(
            batch,
            num_envs=batch.num_envs,
            observation_space=self._groups["obs"].space,
            state_space=self._groups["states"].space if critic else None,
            action_space=batch.actions.space,
        )

    def _read(self, observation: Any, _rows: torch.Tensor | None) -> dict[str, Any]:
        return {name: group(observation) for name, group in self._groups.items()}

    def get_env_info(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("observation_space", "state_space", "action_space")}

    def reset(self) -> Any:
        return self._batch.reset()[0]

    def step(self, actions: Any) -> tuple[Any, torch.Tensor, torch.Tensor, dict[str, Any]]:
        step = self._batch.step(as_tensor(actions))
        extras = self._batch.extras(step)
        if "log" in extras:
            extras["episode"] = extras.pop("log")  # where `IsaacAlgoObserver` looks
        return step.observation, step.reward, step.terminated | step.truncated, extras


class _Joined:
    """A reader whose Dict of vectors is one vector, because RL-Games' stock networks take no Dict."""

    def __init__(self, reader: ObservationReader) -> None:
        self._reader, self.space = reader, reader.space
        self._names: list[str] = []
        if isinstance(self.space, spaces.Dict) and all(len(box.shape) == 1 for box in reader.space.values()):
            self._names, self.space = list(self.space), spaces.flatten_space(self.space)

    def __call__(self, observation: Any) -> Any:
        value = self._reader(observation)
        return torch.cat([value[name] for name in self._names], dim=1) if self._names else value
