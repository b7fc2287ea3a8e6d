"""Envs whose every value says which env, episode and step it is of, and that keep their own record of episodes."""

from types import SimpleNamespace

import gymnasium as gym
import h5py
import numpy as np
import pytest
import torch

from tests.scripted import ScriptedEnv, read_lines


class Story(gym.Env):
    """One env with episodes of seeded lengths and rewards. Its picture is (env, episode, step) throughout."""

    def __init__(self, index, finished, longest=12):
        self.observation_space = gym.spaces.Dict(
            camera=gym.spaces.Box(0, 255, (8, 8, 3), np.uint8), state=gym.spaces.Box(0, np.inf, (3,))
        )
        self.action_space = gym.spaces.Box(-1, 1, (1,))
        self.index, self.finished, self.longest = index, finished, longest
        self.random = np.random.default_rng(index)
        self.episode = 0

    def observe(self):
        state = np.array([self.index, self.episode, len(self.rewards)], np.float32)
        return {"camera": np.broadcast_to(state.astype(np.uint8), (8, 8, 3)).copy(), "state": state}

    def reset(self, *, seed=None, options=None):
        self.episode += 1
        self.length = int(self.random.integers(1, self.longest + 1))
        self.rewards, self.actions = [], []
        return self.observe(), {}

    def step(self, action):
        self.rewards.append(float(self.random.integers(-1000, 1000)))
        self.actions.append(float(action[0]))
        done, is_cut = len(self.rewards) == self.length, self.episode % 3 == 0
        if done:
            self.finished[self.index, self.episode] = SimpleNamespace(
                rewards=self.rewards, actions=self.actions, cause="truncated" if is_cut else "terminated"
            )
        return self.observe(), self.rewards[-1], done and not is_cut, done and is_cut, {}


def stories(mode="SameStep", count=5, **options):
    """A vector env, and the dict that it fills with its finished episodes, by env and episode."""
    finished = {}
    makers = [lambda index=index: Story(index, finished, **options) for index in range(count)]
    return gym.vector.SyncVectorEnv(makers, autoreset_mode=mode), finished


def play(env, steps, mode="SameStep"):
    random = np.random.default_rng(0)
    env.reset()
    for _ in range(steps):
        _, _, terminated, truncated, _ = env.step(random.uniform(-1, 1, (env.num_envs, 1)).astype(np.float32))
        if mode == "Disabled" and (terminated | truncated).any():
            env.reset(options={"reset_mask": terminated | truncated})


class ManagedEnv(ScriptedEnv):
    """Env 1 always ends by `fell`, and the others by `strayed`."""

    def __init__(self, *args, **options):
        super().__init__(*args, **options)
        self.termination_manager = SimpleNamespace(active_terms=["fell", "strayed"], get_term=self.get_term)

    def get_term(self, name):
        return self.done & torch.eq(self.ids == 1, name == "fell")


def read_datasets(path):
    """All of an HDF5 file's, by path."""
    with h5py.File(path) as file:
        names = []
        file.visit(names.append)
        return {name: file[name][()] for name in names if isinstance(file[name], h5py.Dataset)}


def read_endings(folder):
    """Each line of `endings.jsonl`, with its recording's datasets under `data`."""
    lines = read_lines(folder / "endings.jsonl")
    for line in lines:
        line["data"] = read_datasets(folder / line["recording"])
    return lines


class EpisodeBook:
    """The episodes of a batch, as a training loop would count them from what the env returns."""

    def __init__(self, num_envs):
        self.finished = []
        self._lengths = np.zeros(num_envs, int)
        self._returns = np.zeros(num_envs)

    def restart(self, env_ids):
        self._lengths[env_ids] = 0
        self._returns[env_ids] = 0

    def add(self, reward, done):
        self._lengths += 1
        self._returns += np.asarray(reward)
        for env in np.flatnonzero(np.asarray(done)):
            self.finished.append((int(env), int(self._lengths[env]), pytest.approx(self._returns[env], abs=1e-5)))
            self.restart(env)


def logged_episodes(frames):
    """Those of `episodes.jsonl`, in the form of `EpisodeBook.finished`."""
    return [(line["env"], line["length"], line["return"]) for line in read_lines(frames / "episodes.jsonl")]
