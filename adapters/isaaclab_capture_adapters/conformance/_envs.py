"""Scripted envs whose every picture and observation says which env, episode and step it belongs to.

Env i ends after 3 + i steps. In turn they terminate, run out of time, and do both at once.
"""

from types import SimpleNamespace
from typing import Any

import gymnasium as gym
import numpy as np
import torch
from gymnasium import spaces
from numpy.typing import NDArray

NUM_ENVS, NUM_ACTIONS = 3, 2
HEIGHT, WIDTH = 36, 40


def picture(env: int, episode: int, step: int) -> NDArray[np.uint8]:
    """(H,W,3), with no symmetry that would hide swapped axes."""
    image = np.full((HEIGHT, WIDTH, 3), (40 + 50 * env % 200, 20 * episode % 256, 20 * step % 256), dtype=np.uint8)
    image[:4, :9] = (255, 128, 1)
    return image


def ending(env: int, step: int) -> tuple[bool, bool]:
    """The `terminated` and `truncated` flags of an env at a step of its episode."""
    return step == 3 + env and env % 3 != 1, step == 3 + env and env % 3 != 0


def _observation_space(pixels: bool) -> spaces.Box:
    return spaces.Box(0, 255, (HEIGHT, WIDTH, 3), np.uint8) if pixels else spaces.Box(-np.inf, np.inf, (4,))


class SingleEnv(gym.Env[Any, Any]):
    """A plain NumPy env that shows its pictures as observations and through `render()`."""

    metadata = {"render_modes": ["rgb_array"]}  # noqa: RUF012
    render_mode = "rgb_array"

    def __init__(self, index: int = 0) -> None:
        self.observation_space, self.action_space = _observation_space(True), spaces.Box(-1, 1, (NUM_ACTIONS,))
        self.index, self.episode, self.steps = index, 0, 0

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        self.episode, self.steps = self.episode + 1, 0
        return self.render(), {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        self.steps += 1
        return self.render(), 1.0, *ending(self.index, self.steps), {}

    def render(self) -> Any:
        return picture(self.index, self.episode, self.steps)


def vector_env(mode: gym.vector.AutoresetMode) -> gym.vector.SyncVectorEnv:
    makers = [lambda index=index: SingleEnv(index) for index in range(NUM_ENVS)]
    return gym.vector.SyncVectorEnv(makers, copy=False, autoreset_mode=mode)


class BatchedEnv(gym.Env[Any, Any]):
    """Like Isaac Lab at its least forgiving: it reuses every buffer, writes into its actions, and draws from
    torch's global generator. A vector observation is (env, episode, step, noise).
    """

    metadata = {"render_modes": ["rgb_array"]}  # noqa: RUF012
    render_mode = "rgb_array"
    device = "cpu"

    def __init__(self, *, pixels: bool = False, bound: float = 1.0, num_envs: int = NUM_ENVS) -> None:
        self.num_envs = num_envs
        self.single_observation_space = spaces.Dict(policy=_observation_space(pixels))
        self.single_action_space = spaces.Box(-bound, bound, (NUM_ACTIONS,))
        self.rgb = torch.zeros(num_envs, HEIGHT, WIDTH, 3, dtype=torch.uint8)
        self.outputs = {"rgb": self.rgb}
        self.scene = SimpleNamespace(sensors={"camera": SimpleNamespace(data=SimpleNamespace(output=self.outputs))})
        self.vector = torch.zeros(num_envs, 4)
        self.observation = self.rgb if pixels else self.vector
        self.reward = torch.zeros(num_envs)
        self.flags = torch.zeros(2, num_envs, dtype=torch.bool)
        self.episodes = torch.zeros(num_envs, dtype=torch.long)
        self.steps = torch.zeros(num_envs, dtype=torch.long)
        self.extras: dict[str, Any] = {}
        self.actions_seen: list[torch.Tensor] = []
        self.resets = self.closes = 0
        self.difficulty = 0
        self.noise = 1.0

    def _draw(self) -> dict[str, torch.Tensor]:
        for env, (episode, step) in enumerate(zip(self.episodes.tolist(), self.steps.tolist(), strict=True)):
            self.rgb[env] = torch.from_numpy(picture(env, episode, step))
            self.vector[env] = torch.tensor([env, episode, step, self.noise * torch.rand(()).item()])
        return {"policy": self.observation}

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        self.resets += 1
        self.episodes += 1
        self.steps.zero_()
        return self._draw(), self.extras

    def step(self, action: torch.Tensor) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        self.actions_seen.append(action.clone())
        self.reward.copy_(action.sum(1) + self.vector[:, 3])
        action.zero_()
        self.steps = self.steps + 1  # a new tensor, which `reset` then writes in place
        self.flags.copy_(torch.tensor([ending(env, step) for env, step in enumerate(self.steps.tolist())]).T)
        done = self.flags.any(0)
        if done.any():
            self.extras["final_obs"] = {"policy": self._draw()["policy"].clone()}  # and there it stays
            self.episodes[done] += 1
            self.steps[done] = 0
        return self._draw(), self.reward, self.flags[0], self.flags[1], self.extras

    def render(self) -> Any:
        return list(self.rgb.numpy())

    def raise_difficulty(self, by: int) -> int:
        self.difficulty += by
        return self.difficulty

    def close(self) -> None:
        self.closes += 1
