"""Policies for any env of the zoo. Each is called with the observation, and the last step's rewards and done flags."""

import gymnasium as gym
import numpy as np
import torch
from torch import nn

_MOST_INPUTS = 1024
_ROLLOUT_STEPS = 16
_DISCOUNT = 0.97
_LEARNING_RATE = 2e-3  # high, so that a short run goes from random to set in its ways


class Random:
    def __init__(self, space: gym.Space, num_envs: int) -> None:
        self._space = gym.vector.utils.batch_space(space, num_envs)
        self._space.seed(0)

    def __call__(self, observation: dict, rewards: np.ndarray, dones: np.ndarray) -> np.ndarray:
        return self._space.sample()


class Constant:
    """Each env keeps to one action. The first env's is zero."""

    def __init__(self, space: gym.Space, num_envs: int) -> None:
        self._actions = Random(space, num_envs)._space.sample()
        self._actions[0] = 0

    def __call__(self, observation: dict, rewards: np.ndarray, dones: np.ndarray) -> np.ndarray:
        return self._actions.copy()


def _inputs(observation: dict) -> torch.Tensor:
    parts = []
    for values in observation.values():
        flat = values.reshape(len(values), -1)
        flat = flat[:, :: flat.shape[1] // _MOST_INPUTS + 1].astype(np.float32)
        parts.append(flat / 255 if values.dtype == np.uint8 else np.tanh(flat))
    return torch.from_numpy(np.concatenate(parts, axis=1))


class Learning:
    """A small actor-critic without an entropy bonus. It learns the easy tasks, and gets stuck in the others."""

    def __init__(self, space: gym.Space, num_envs: int) -> None:
        torch.manual_seed(0)
        self._space = space
        self._is_discrete = isinstance(space, gym.spaces.Discrete)
        outputs = space.n if self._is_discrete else 2 * space.shape[0]
        self._network = nn.Sequential(nn.LazyLinear(64), nn.Tanh(), nn.Linear(64, 1 + outputs))
        self._optimiser = torch.optim.Adam(self._network.parameters(), _LEARNING_RATE)
        self._choices, self._outcomes = [], []

    def __call__(self, observation: dict, rewards: np.ndarray, dones: np.ndarray) -> np.ndarray:
        inputs = _inputs(observation)
        if self._choices:
            self._outcomes.append((torch.tensor(rewards).float().clamp(-5, 5), torch.tensor(~dones)))
        if len(self._outcomes) == _ROLLOUT_STEPS:
            self._learn(self._network(inputs)[:, 0].detach())
        outputs = self._network(inputs)
        distribution = self._distribution(outputs[:, 1:])
        action = distribution.sample()
        self._choices.append((outputs[:, 0], distribution.log_prob(action)))
        return action.numpy() if self._is_discrete else action.numpy().clip(self._space.low, self._space.high)

    def _distribution(self, outputs: torch.Tensor) -> torch.distributions.Distribution:
        if self._is_discrete:
            return torch.distributions.Categorical(logits=outputs)
        mean, spread = outputs.chunk(2, dim=1)
        return torch.distributions.Independent(torch.distributions.Normal(mean, spread.sigmoid() + 0.01), 1)

    def _learn(self, future: torch.Tensor) -> None:
        loss = 0
        for (value, log_probability), (reward, goes_on) in zip(self._choices[::-1], self._outcomes[::-1], strict=True):
            future = reward + _DISCOUNT * future * goes_on
            advantage = future - value
            loss = loss + (advantage.square() / 2 - log_probability * advantage.detach()).mean()
        self._optimiser.zero_grad()
        loss.backward()
        self._optimiser.step()
        self._choices, self._outcomes = [], []


POLICIES = {"random": Random, "constant": Constant, "learning": Learning}
