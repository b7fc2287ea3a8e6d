"""The time that a wrapper adds to each step of the env inside it."""

import statistics
import time

import gymnasium as gym
import torch

import isaaclab_capture_entrypoints.tasks  # noqa: F401


class Timed(gym.Wrapper):
    """Times the env's own step, so that the rest is the wrapper's. Both are then taken in the very same steps."""

    own = 0.0

    def step(self, action):
        start = time.perf_counter()
        result = self.env.step(action)
        self.own = time.perf_counter() - start
        return result


def added_time(wrap, inner: gym.Env, steps: int, device: str = "cpu") -> tuple[float, float]:
    """Mean seconds of the env's step, and mean seconds that `wrap(env)` adds to it, under random actions."""
    timed = Timed(inner)
    env = wrap(timed)
    env.reset(seed=0)
    own, added = [], []
    for _ in range(100 + steps):
        action = torch.rand((inner.unwrapped.num_envs, 1), device=device) * 2 - 1
        start = time.perf_counter()
        env.step(action)
        added.append(time.perf_counter() - start - timed.own)
        own.append(timed.own)
    env.close()
    return statistics.mean(own[100:]), statistics.mean(added[100:])


def share(own: float, added: float) -> str:
    return f"{added * 1e6:.0f} µs on a step of {own * 1e3:.2f} ms ({added / own:.2%})"


def built_in(task: str, **options) -> gym.Env:
    return gym.make(f"Capture-Cartpole-{task}", **{"num_envs": 16, "device": "cpu", **options})
