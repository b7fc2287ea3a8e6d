"""Recording a real env once, so that the same steps can be played with each fault."""

from dataclasses import dataclass
from pathlib import Path

import gymnasium as gym
import numpy as np
import torch

from benchmarks.zoo.envs import Entry
from benchmarks.zoo.policies import POLICIES


@dataclass
class Trace:
    """All arrays are (T+1,N,...). Row 0 is the reset, whose action, reward and flags are zero."""

    observations: dict[str, np.ndarray]
    actions: np.ndarray
    rewards: np.ndarray
    terminated: np.ndarray
    truncated: np.ndarray
    begins: np.ndarray
    """The row's observation is an episode's first."""

    @property
    def steps(self) -> int:
        return len(self.rewards) - 1

    @property
    def num_envs(self) -> int:
        return self.rewards.shape[1]

    @property
    def resets_in_same_step(self) -> bool:
        return np.array_equal(self.begins[1:], (self.terminated | self.truncated)[1:])

    def copy_up_to(self, steps: int) -> "Trace":
        arrays = {name: values[: steps + 1].copy() for name, values in vars(self).items() if name != "observations"}
        return Trace({key: values[: steps + 1].copy() for key, values in self.observations.items()}, **arrays)

    def save(self, path: Path) -> None:
        arrays = vars(self) | {f"observations/{key}": values for key, values in self.observations.items()}
        del arrays["observations"]
        np.savez(path, **arrays)

    @classmethod
    def load(cls, path: Path) -> "Trace":
        with np.load(path) as file:
            observations = {name.split("/")[1]: file[name] for name in file if "/" in name}
            return cls(observations, **{name: file[name] for name in file if "/" not in name})


def _by_key(observation: object) -> dict[str, np.ndarray]:
    groups = observation if isinstance(observation, dict) else {"policy": observation}
    return {key: np.asarray(values).copy() for key, values in groups.items()}


def record(entry: Entry, policy_name: str) -> Trace:
    with entry.make(entry.num_envs) as env:
        is_vector = isinstance(env, gym.vector.VectorEnv)
        policy = POLICIES[policy_name](env.unwrapped.single_action_space, entry.num_envs)
        nowhere = np.zeros(entry.num_envs, bool)
        observations = [_by_key(env.reset(seed=0)[0])]
        outcomes = [(np.zeros(entry.num_envs), nowhere, nowhere)]
        actions = []
        for _ in range(entry.steps):
            rewards, terminated, truncated = outcomes[-1]
            actions.append(policy(observations[-1], rewards, terminated | truncated))
            observation, *outcome, _ = env.step(actions[-1] if is_vector else torch.from_numpy(actions[-1]))
            observations.append(_by_key(observation))
            outcomes.append([np.asarray(values).copy() for values in outcome])
    rewards, terminated, truncated = map(np.stack, zip(*outcomes, strict=True))
    begins = np.roll(terminated | truncated, int(is_vector), axis=0)
    begins[0] = True
    stacked = {key: np.stack([row[key] for row in observations]) for key in observations[0]}
    return Trace(stacked, np.stack([np.zeros_like(actions[0]), *actions]), rewards, terminated, truncated, begins)


def cached_trace(folder: Path, name: str, entry: Entry, policy_name: str) -> Trace:
    path = folder / f"{entry.same_as or name}, {policy_name}.npz"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        record(entry, policy_name).save(path)
    return Trace.load(path)
