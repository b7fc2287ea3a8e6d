"""Balancing a pole on a cart, from joint state or from pixels."""

import functools
from numbers import Integral
from types import SimpleNamespace
from typing import Any

import gymnasium as gym
import numpy as np
import torch

from isaaclab_capture.errors import ConfigError
from isaaclab_capture_entrypoints.devices import choose_device
from isaaclab_capture_entrypoints.tasks.faults import parse_fault
from isaaclab_capture_entrypoints.tasks.simulation import LazyCamera, Physics, Renderer

_SCENE = "cartpole.xml"
_LIMITS = (1.4, 0.5)  # Of the cart in metres, and of the pole in radians.
_PENALTIES = (0.2, 0.6)  # What a step's reward of 1 loses at each limit.
_BEST_TERMS = (0.4, 0.6)  # How that 1 is shared between the cart's term and the pole's.
_START_SPREAD = (0.6, 0.15, 0.2, 0.2)  # Positions, then velocities.
_VIEWER_SIZE = (240, 320)

Observation = dict[str, torch.Tensor]


class CartpoleEnv(gym.Env[Observation, Any]):
    """A batch of cartpoles. An env that is done restarts within the same step, as in Isaac Lab.

    Actions are (N,1) in [-1, 1], and are clipped. The observation is `{"policy": tensor}`: with `pixels` the camera's
    (N,H,W,3) uint8 image, otherwise (N,4) float32 with the cart's position, the pole's angle and their velocities.
    Rewards and flags are (N,). The caller owns every tensor that `reset()` and `step()` return.
    Each step overwrites `reward_terms` and `termination_terms`, whose columns `simulator.py` names.
    """

    metadata = {  # noqa: RUF012
        "render_modes": ["rgb_array"],
        "render_fps": 50,
        "autoreset_mode": gym.vector.AutoresetMode.SAME_STEP,
    }

    def __init__(
        self,
        *,
        pixels: bool,
        num_envs: int = 16,
        device: str | torch.device | None = None,
        height: int = 64,
        width: int = 64,
        max_episode_length: int = 300,
        inject_fault: str | None = None,
        render_mode: str | None = "rgb_array",
    ) -> None:
        self.num_envs = _count("num_envs", num_envs, 65_536)
        height, width = _count("height", height, 4096), _count("width", width, 4096)
        self.max_episode_length = _count("max_episode_length", max_episode_length, 10**9)
        self.fault = None if inject_fault is None else parse_fault(inject_fault, self.num_envs, pixels=pixels)
        self.device = choose_device(device)
        self.render_mode = render_mode
        self._pixels = pixels

        policy_space = (
            gym.spaces.Box(0, 255, (height, width, 3), np.uint8) if pixels else gym.spaces.Box(-np.inf, np.inf, (4,))
        )
        self.single_observation_space = gym.spaces.Dict(policy=policy_space)
        self.single_action_space = gym.spaces.Box(-1.0, 1.0, (1,))
        self.observation_space = gym.vector.utils.batch_space(self.single_observation_space, self.num_envs)
        self.action_space = gym.vector.utils.batch_space(self.single_action_space, self.num_envs)

        self.physics = Physics(_SCENE, self.num_envs, self.device)
        self.step_dt = self.physics.timestep
        self.episode_length_buf = torch.zeros(self.num_envs, dtype=torch.long, device=self.device)
        self._limits = torch.tensor(_LIMITS, device=self.device)
        self._weights = -torch.tensor(_PENALTIES, device=self.device)
        self.reward_weights = _BEST_TERMS  # Each term is its weight times a score of at most 1.
        self._best_terms = torch.tensor(_BEST_TERMS, device=self.device)
        self._start_spread = torch.tensor(_START_SPREAD, device=self.device)
        self._generator = torch.Generator(self.device)
        self._generator.seed()
        self.steps = 0

        make_renderer = functools.partial(Renderer, _SCENE, self.num_envs, height, width, self.device)
        self._camera = LazyCamera(make_renderer, self.physics.position.clone(), self._retouch)
        self.scene = SimpleNamespace(sensors={"camera": self._camera})
        self.reward_terms = torch.zeros((self.num_envs, len(_BEST_TERMS)), device=self.device)
        self.termination_terms = torch.zeros((self.num_envs, len(_LIMITS) + 1), dtype=torch.bool, device=self.device)
        self._past_limits, self._timed_out = self.termination_terms[:, :-1], self.termination_terms[:, -1]
        self._viewer: Renderer | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is not None:
            self._generator.manual_seed(seed)
        self._restart(torch.ones(self.num_envs, dtype=torch.bool, device=self.device))
        return {"policy": self._observe()}, {}

    def step(self, action: Any) -> tuple[Observation, Any, Any, Any, dict[str, Any]]:
        force = torch.as_tensor(action).detach()
        if force.numel() != self.num_envs:
            raise ConfigError(f"The action has shape {tuple(force.shape)}. Give one per env: ({self.num_envs}, 1).")
        self.physics.control.copy_(force.reshape(-1, 1)).clamp_(-1.0, 1.0)
        self.physics.step()
        self.steps += 1
        self.episode_length_buf = self.episode_length_buf + 1

        offset = (self.physics.position / self._limits).square()
        clamped = offset.clamp(max=1.0)
        reward = 1.0 + clamped @ self._weights
        torch.addcmul(self._best_terms, clamped, self._weights, out=self.reward_terms)
        torch.logical_not(offset <= 1.0, out=self._past_limits)  # Written so that a NaN ends the episode too.
        torch.ge(self.episode_length_buf, self.max_episode_length, out=self._timed_out)
        terminated, truncated = self._past_limits.any(dim=1), self._timed_out.clone()
        self._restart(terminated | truncated)
        observation = self._observe()
        if self.fault is not None:
            self.fault.spoil_numbers(self.steps, reward, self.reward_terms, observation)
        return {"policy": observation}, reward, terminated, truncated, {}

    def render(self) -> Any:
        """A new (240,320,3) uint8 picture of env 0, for people. It never shows an injected fault."""
        if self.render_mode is None:
            return None
        if self._viewer is None:
            self._viewer = Renderer(_SCENE, 1, *_VIEWER_SIZE, self.device, shadows=True)
        self._viewer.draw(self.physics.position[:1])
        return self._viewer.rgb[0].cpu().numpy().copy()

    def show_position(self) -> None:
        """After `physics` has been written to from outside."""
        self._camera.show(self.physics.position.clone())

    def _restart(self, done: torch.Tensor) -> None:
        """Start a new episode where `done` (N,) is set, and tell the camera what there is to see."""
        position, velocity = self.physics.position, self.physics.velocity
        before_reset = position.clone()
        # Drawing for every env means never waiting for a GPU to say which ones are done.
        start = torch.empty((self.num_envs, 4), device=self.device).uniform_(-1.0, 1.0, generator=self._generator)
        start *= self._start_spread
        pose = torch.where(done[:, None], start[:, :2], position)
        position.copy_(pose)
        velocity.copy_(torch.where(done[:, None], start[:, 2:], velocity))
        self.episode_length_buf = self.episode_length_buf.masked_fill(done, 0)
        if self.fault is not None:
            self.fault.spoil_pose(self.steps, pose, self._camera.pose, before_reset)
        self._camera.show(pose)

    def _observe(self) -> torch.Tensor:
        if self._pixels:
            return self._camera.data.output["rgb"].clone()
        return torch.cat((self.physics.position, self.physics.velocity), dim=1)

    def _retouch(self, output: dict[str, torch.Tensor]) -> None:
        if self.fault is not None:
            self.fault.spoil_images(self.steps, output)


def _count(name: str, value: object, most: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not 1 <= int(value) <= most:
        raise ConfigError(
            f"{name} is {value!r}, which a built-in task can't use. Give a whole number from 1 to {most}."
        )
    return int(value)
