"""The cost of the live checks, beside SB3's `VecCheckNan`: `python -m benchmarks.anomalies`."""

import argparse
import tempfile
import time
import timeit
from functools import partial

import gymnasium as gym
import numpy as np
import torch
from stable_baselines3.common.vec_env import DummyVecEnv, VecCheckNan

from benchmarks.overhead import added_time, built_in, share
from isaaclab_capture import CaptureEnvSensors


def watched(env: gym.Env, folder: str) -> CaptureEnvSensors:
    return CaptureEnvSensors(env, folder, 0, 0, 0, incidents_dir=folder, anomalies="warn")


class Peer:
    """A real `VecCheckNan`, which is shown the same steps."""

    def __init__(self) -> None:
        source = DummyVecEnv([lambda: gym.make("CartPole-v1")])
        source.step_async = lambda actions: None
        source.step_wait = lambda: self._result
        self._env = VecCheckNan(source, warn_once=False)

    def step(self, action: np.ndarray, observation: np.ndarray, reward: np.ndarray, done: np.ndarray) -> None:
        self._result = observation, reward, done, []
        self._env.step(action)


class Numbers(gym.Env):
    """4,096 envs with 48 observations and 12 actions, whose step costs nothing."""

    num_envs = 4096

    def __init__(self, device: str) -> None:
        self.action = torch.randn((4096, 12), device=device)
        done = torch.arange(4096, device=device) % 500 == 0
        self.result = torch.randn((4096, 48), device=device), torch.randn(4096, device=device), done, done & False, {}

    def reset(self, *, seed=None, options=None):
        return self.result[0], {}

    def step(self, action):
        return self.result


def timing(function):
    """`function`, and the list that the seconds of its calls go into."""
    spent = []

    def timed(*arguments):
        start = time.perf_counter()
        result = function(*arguments)
        spent.append(time.perf_counter() - start)
        return result

    return timed, spent


def cost(args: argparse.Namespace) -> None:
    inner, peer = Numbers(args.device), Peer()
    with tempfile.TemporaryDirectory() as folder:
        env = watched(inner, folder)
        env.reset()
        checks = env.capture_session._monitor._checks
        checks.check, spent = timing(checks.check)
        steppers = (
            lambda: env.step(inner.action),
            lambda: peer.step(*(values.cpu().numpy() for values in (inner.action, *inner.result[:3]))),
        )
        rounds = []
        for _ in range(15):
            spent.clear()
            seconds = [timeit.timeit(step, number=192) for step in steppers]
            rounds.append([sum(spent), *seconds])
        env.close()
        ours, with_recorder, theirs = np.median(rounds, axis=0) / 192 * 1e6
        print(
            f"4,096 envs, µs a step: VecCheckNan {theirs:.0f}, our checks {ours:.0f} ({ours / theirs:.2f}×), "
            f"with the flight recorder {with_recorder:.0f} ({with_recorder / theirs:.2f}×)"
        )
        for task in ("Camera", "State") if args.device == "cpu" else ():
            print(f"{task} task:", share(*added_time(partial(watched, folder=folder), built_in(task), 1600)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu")
    cost(parser.parse_args())
