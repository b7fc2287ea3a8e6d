"""The cost of the live checks, each beside its peer: `python -m benchmarks.anomalies`."""

import argparse
import tempfile
import time
from functools import partial
from types import SimpleNamespace

import gymnasium as gym
import numpy as np
import torch
from stable_baselines3.common.vec_env import DummyVecEnv, VecCheckNan

from benchmarks.overhead import added_time, built_in, share
from isaaclab_capture import CaptureEnvSensors

CLIP_STEPS = 24
LONG_RUN = 100_000  # steps


def watched(env: gym.Env, folder: str, **options) -> CaptureEnvSensors:
    return CaptureEnvSensors(env, folder, 0, 0, 0, incidents_dir=folder, anomalies="warn", **options)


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


class Pictures(Numbers):
    """The same with a 64×64 camera, which plays the built-in task's renders to give the checks their usual work."""

    def __init__(self, device: str) -> None:
        super().__init__(device)
        task = built_in("Camera", num_envs=256)
        task.reset(seed=0)
        clips = torch.stack([task.step(torch.randn(256, 1))[0]["policy"] for _ in range(CLIP_STEPS)])
        # Sixteen copies of those envs, each a little brighter, so that no two are alike.
        tints = torch.arange(16, dtype=torch.uint8).repeat_interleave(256)[:, None, None, None]
        self._frames = [(frames.repeat(16, 1, 1, 1) // 2 + 2 * tints).to(device) for frames in clips]
        self._steps = 0
        self.output = {"rgb": self._frames[0]}
        self.scene = SimpleNamespace(sensors={"camera": SimpleNamespace(data=SimpleNamespace(output=self.output))})

    def step(self, action):
        self._steps += 1
        self.output["rgb"] = self._frames[self._steps % CLIP_STEPS]
        return self.result


def by_turns(ours, theirs, steps: int, rounds: int, device: str) -> np.ndarray:
    """The median µs of a call of each."""

    def timed(step) -> float:
        start = time.perf_counter()
        for _ in range(steps):
            step()
        if device != "cpu":
            torch.cuda.synchronize()
        return (time.perf_counter() - start) / steps * 1e6

    return np.median([[timed(ours), timed(theirs)] for _ in range(rounds)], axis=0)


def numbers(folder: str, device: str) -> str:
    inner, peer = Numbers(device), Peer()
    with watched(inner, folder) as env:
        env.reset()
        ours, theirs = by_turns(
            lambda: env.step(inner.action),
            lambda: peer.step(*(values.cpu().numpy() for values in (inner.action, *inner.result[:3]))),
            200,
            15,
            device,
        )
    return f"4,096 envs: {ours:.0f} µs a step, {ours / theirs:.2f}× the {theirs:.0f} of VecCheckNan"


def pictures(folder: str, device: str) -> str:
    inner = Pictures(device)
    copy = inner.output["rgb"].clone()

    def copy_plainly() -> None:
        inner.step(None)
        copy.copy_(inner.output["rgb"])

    with watched(inner, folder) as env:
        env.reset()
        ours, theirs = by_turns(lambda: env.step(inner.action), copy_plainly, 112, 5, device)
    return f"With a 64×64 camera: {ours:.0f} µs a step, {ours / theirs:.2f}× the {theirs:.0f} of one plain copy"


def demo(folder: str, device: str) -> str:
    return "The demo task: " + share(*added_time(partial(watched, folder=folder), built_in("Camera"), 1600))


def unread_camera(folder: str, device: str) -> str:
    """Two State tasks take turns, and the checks of one are kept from its camera."""
    envs = [
        watched(built_in("State"), f"{folder}/{name}", include=include)
        for name, include in (("without", "observation/*"), ("with", "*"))
    ]
    seconds = np.zeros(2)
    for env in envs:
        env.reset(seed=0)
    for _ in range(LONG_RUN // 500):
        actions = torch.rand((500, 16, 1)) * 2 - 1
        for index, env in enumerate(envs):
            start = time.perf_counter()
            for action in actions:
                env.step(action)
            seconds[index] += time.perf_counter() - start
    for env in envs:
        env.close()
    without, with_camera = seconds / LONG_RUN
    return f"The State task's unread camera, over {LONG_RUN:,} steps: {share(without, with_camera - without)}"


CASES = {case.__name__: case for case in (numbers, pictures, demo, unread_camera)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--only", choices=CASES)
    args = parser.parse_args()
    torch.set_num_threads(1)
    lines = []
    for name in [args.only] if args.only else list(CASES)[: None if args.device == "cpu" else 2]:
        with tempfile.TemporaryDirectory() as folder:
            lines.append(CASES[name](folder, args.device))
    print("\n".join(lines))
