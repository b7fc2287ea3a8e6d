"""Capture for skrl on torch: `env = skrl.wrap(env, log_dir, args)`, after `set_seed` and before the trainer."""

from typing import Any

import gymnasium as gym
import torch

from isaaclab_capture import wrap_sensor_capture
from isaaclab_capture.base.files import StrPath
from isaaclab_capture.base.plugins import explaining_missing_extras
from isaaclab_capture.config import CaptureConfig
from isaaclab_capture.session import CaptureSession, open_session
from isaaclab_capture.simulators.base import Autoreset
from isaaclab_capture.simulators.layers import layers
from isaaclab_capture.storage.run_layout import TRAINING_CAPTURE
from isaaclab_capture_adapters._batch import Converted, EnvBatch, has_several_agents, require_for_conversion
from isaaclab_capture_adapters._native import Captured, gymnasium_inside, renderer
from isaaclab_capture_adapters._spaces import ImageLayout, actor_and_critic

with explaining_missing_extras("The skrl adapter"):
    from skrl import config
    from skrl.envs.wrappers.torch import MultiAgentEnvWrapper, Wrapper, wrap_env
    from skrl.utils.spaces.torch import flatten_tensorized_space, unflatten_tensorized_space

__all__ = ["wrap"]

LEARNER_TAGS = {
    "value_loss": ["Loss / Value loss"],
    "action_std": ["Policy / Standard deviation"],
    "learning_rate": ["Learning / Learning rate"],
}

_IMAGES = ImageLayout(keep_bytes=False, floats_channels_first=False)


def wrap(env: Any, log_dir: StrPath, args: object, *, name: str = TRAINING_CAPTURE) -> Wrapper | MultiAgentEnvWrapper:
    """Make an env for skrl that captures as the flags ask.

    Args:
        env: A skrl wrapper, which comes back untouched if capture is off; or a Gymnasium env, which is always
            converted.
        log_dir: The run's folder.
        args: The capture flags, as a namespace or a mapping.
        name: The capture's name, which keeps an evaluation's files apart from training's.

    Returns:
        A skrl wrapper. A converted one gives new float32 (N,D) tensors. In its `observation_space` an image is (H,W,C),
            with uint8 scaled to [0, 1]. A `critic` group is its `state()`.
    """
    if isinstance(env, gym.Env) and has_several_agents(env):
        return wrap_env(wrap_sensor_capture(env, log_dir, args, name=name), "isaaclab-multi-agent", verbose=False)
    if not isinstance(env, Wrapper | MultiAgentEnvWrapper):
        batch = EnvBatch(env, "a wrapper from skrl.envs.wrappers.torch")
        require_for_conversion("skrl", "2.0", "SkrlVecEnvWrapper")
        return _ConvertedWrapper(batch, log_dir, args, name)
    if not CaptureConfig.from_args(args).enabled:
        return env
    session = open_session(
        env, log_dir, args, num_envs=env.num_envs, autoreset=_autoreset(env), render=renderer(env), name=name
    )
    if session is None:
        return env
    return (_CapturedWrapper if isinstance(env, Wrapper) else _CapturedMultiAgentWrapper)(env, session)


def _autoreset(env: Wrapper | MultiAgentEnvWrapper) -> Autoreset:
    """skrl's own wrappers keep the env's way of resetting."""
    for layer in layers(env):
        if isinstance(layer, _ConvertedWrapper):
            return layer._batch.autoreset
    if (inside := gymnasium_inside(env)) is not None:
        return inside.autoreset
    return "same_step" if env.num_envs > 1 or hasattr(env, "_reset_once") else "disabled"


def _inner(name: str) -> Any:
    """skrl's base classes answer these from the unwrapped env, past the wrapper that knows better."""
    return property(lambda self: getattr(self.env, name))


class _Captured(Captured):
    device, num_envs, num_agents = map(_inner, ("device", "num_envs", "num_agents"))

    def __init__(self, env: Wrapper | MultiAgentEnvWrapper, session: CaptureSession) -> None:
        super().__init__(env, session)
        self._env, self._unwrapped = env, env._unwrapped

    def _unflatten(self, observation: Any) -> Any:
        raise NotImplementedError

    def reset(self) -> Any:
        # skrl's wrappers of batched envs reset once, and from then on hand back the last observation.
        is_real = getattr(self.env, "_reset_once", True)
        result = self.env.reset()
        if is_real or not self.capture_session.started:
            self._feed.reset(self._unflatten(result[0]))
        return result

    def step(self, actions: Any) -> Any:
        return self._feed.step(actions, lambda: self.env.step(actions), self._translated)

    def _translated(self, result: Any) -> tuple[Any, ...]:
        return self._unflatten(result[0]), *result[1:5]

    def state(self) -> Any:
        return self.env.state()

    def render(self, *args: Any, **kwargs: Any) -> Any:
        return self.env.render(*args, **kwargs)


class _CapturedWrapper(_Captured, Wrapper):  # type: ignore[misc]
    observation_space, action_space, state_space = map(_inner, ("observation_space", "action_space", "state_space"))

    def _unflatten(self, observation: torch.Tensor) -> Any:
        return unflatten_tensorized_space(self.env.observation_space, observation)


class _CapturedMultiAgentWrapper(_Captured, MultiAgentEnvWrapper):  # type: ignore[misc]
    agents, possible_agents, max_num_agents = map(_inner, ("agents", "possible_agents", "max_num_agents"))
    observation_spaces, action_spaces, state_spaces = map(
        _inner, ("observation_spaces", "action_spaces", "state_spaces")
    )

    def _unflatten(self, observation: dict[str, torch.Tensor]) -> Any:
        spaces = self.env.observation_spaces
        return {agent: unflatten_tensorized_space(spaces[agent], rows) for agent, rows in observation.items()}


class _ConvertedWrapper(Converted, Wrapper):  # type: ignore[misc]
    num_envs = property(lambda self: self._batch.num_envs)
    observation_space = property(lambda self: self._actor.space)
    state_space = property(lambda self: self._critic and self._critic.space)
    action_space = property(lambda self: self._batch.actions.space)

    def __init__(self, batch: EnvBatch, log_dir: StrPath, args: object, name: str) -> None:
        self._device = batch.learning_device(args)
        self._actor, self._critic = actor_and_critic(batch.observation_space, _IMAGES, self._device)
        batch.connect(log_dir, args, name, self._read, self._device)
        if batch.seed is None:
            batch.seed = config.torch.key  # as skrl's own wrappers do
        self._adopt(batch, _env=batch.env, _unwrapped=batch.env.unwrapped)
        self._state: torch.Tensor | None = None
        self._last: tuple[Any, ...] | None = None

    def _read(self, observation: Any, _rows: torch.Tensor | None) -> Any:
        if self._critic:
            self._state = flatten_tensorized_space(self._critic(observation))
        return flatten_tensorized_space(self._actor(observation))

    @property
    def _reset_once(self) -> bool:
        """Whether `reset()` would be real. The trainer calls it when a lone env is done, which has reset already."""
        if self._last is None or self.num_envs > 1 or self._batch.autoreset != "same_step":
            return True
        return not (self._last[2] | self._last[3])

    def reset(self) -> tuple[torch.Tensor, dict[str, Any]]:
        result = self._batch.reset() if self._last is None or self._reset_once else (self._last[0], self._last[4])
        self._last = None
        return result

    def step(self, actions: torch.Tensor) -> Any:
        observation, reward, terminated, truncated, info, _ = self._batch.step(actions)
        self._last = observation, reward.unsqueeze(1), terminated.unsqueeze(1), truncated.unsqueeze(1), info
        return self._last

    def state(self) -> torch.Tensor | None:
        return self._state

    def render(self, *args: Any, **kwargs: Any) -> Any:
        """The trainer calls this at every step unless it is headless."""
        return self.env.render() if self.env.render_mode else None
