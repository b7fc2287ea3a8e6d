"""Episode returns, counted the same way for every library, and the lines that report them."""

import json
import math
import time
from collections import deque
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from typing import Any

import gymnasium as gym
import torch

from isaaclab_capture.base.messages import Once, inform
from isaaclab_capture.simulators.resets import reset_mask
from isaaclab_capture_entrypoints.training.environments import Envs, count_envs

_RECENT_EPISODES = 32
_SECONDS_BETWEEN_LINES = 5.0


class ReturnCounter:
    """Counts steps and returns where the env's data lives, so that a GPU is waited for only once per iteration."""

    def __init__(self) -> None:
        self.steps = 0
        self.before_step: Callable[[int], None] = lambda step: None
        self._running: Any = 0.0
        self._total: Any = 0.0
        self._episodes: Any = 0
        self._recent: deque[tuple[float, int]] = deque(maxlen=_RECENT_EPISODES)

    def restart(self) -> None:
        self._running = 0.0

    def count(self, reward: Any, terminated: Any, truncated: Any) -> None:
        done = torch.as_tensor(terminated | truncated).reshape(-1).bool()
        running = self._running + torch.as_tensor(reward).reshape(-1)
        self._total = self._total + running.masked_fill(~done, 0).sum()
        self._episodes = self._episodes + done.sum()
        self._running = running.masked_fill(done, 0)
        self.steps += 1

    def saw_nonfinite_reward(self) -> bool:
        return not bool(torch.as_tensor(self._running + self._total).isfinite().all())

    def mean_return(self) -> float | None:
        """Over the last iterations, as many as it takes to have 32 episodes. None before the first one ends."""
        if episodes := int(self._episodes):
            self._recent.appendleft((float(self._total), episodes))
            self._total, self._episodes = 0.0, 0
        total, count = 0.0, 0
        for returns, episodes in self._recent:
            if count < _RECENT_EPISODES:
                total, count = total + returns, count + episodes
        return total / count if count and math.isfinite(total) else None


class _Counting:
    env: Any
    counter: ReturnCounter

    def reset(self, **arguments: Any) -> Any:
        # An adapter resets only some envs when those are done, and so counted already.
        if reset_mask(arguments, count_envs(self.env)) is None:
            self.counter.restart()
        return self.env.reset(**arguments)

    def step(self, action: Any) -> Any:
        self.counter.before_step(self.counter.steps)
        result = self.env.step(action)
        self.counter.count(*result[1:4])
        return result


class _CountedBatch(_Counting, gym.Wrapper[Any, Any, Any, Any]):
    pass


class _CountedVector(_Counting, gym.vector.VectorWrapper):
    pass


def counted(env: Envs, counter: ReturnCounter) -> Envs:
    """`env`, with each of its steps counted in `counter`."""
    wrapper = _CountedBatch(env) if isinstance(env, gym.Env) else _CountedVector(env)
    wrapper.counter = counter
    return wrapper


class ProgressLog:
    """Adds a line to `progress.jsonl` for each iteration, and prints one every few seconds."""

    def __init__(self, folder: Path, first: int, last: int) -> None:
        self._path = folder / "progress.jsonl"
        self._first, self._last = first, last
        self._start = time.monotonic()
        self._printed = -math.inf
        self._once = Once()

    def report(self, iteration: int, env_steps: int, mean_return: float | None) -> None:
        seconds = time.monotonic() - self._start
        row = {"iteration": iteration, "env_steps": env_steps, "seconds": round(seconds, 2), "mean_return": mean_return}
        try:
            with self._path.open("a", encoding="utf-8") as file:
                file.write(json.dumps({"version": 1, **row}) + "\n")
        except OSError as error:
            self._once.warn("write", f"{self._path} can't be written: {error.strerror}. Training goes on.")
        if seconds - self._printed >= _SECONDS_BETWEEN_LINES or iteration == self._last:
            self._printed = seconds
            left = timedelta(seconds=round(seconds / (iteration - self._first) * (self._last - iteration)))
            score = "no episode yet" if mean_return is None else f"mean return {mean_return:.1f}"
            inform(f"Iteration {iteration}/{self._last}: {env_steps:,} env steps, {score}, {left} left")
