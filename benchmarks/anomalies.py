"""The live checks beside SB3's `VecCheckNan`: `python -m benchmarks.anomalies {faults,healthy,cost}`."""

import argparse
import logging
import statistics
import tempfile
import time
import timeit
import warnings
from functools import partial
from pathlib import Path

import gymnasium as gym
import numpy as np
import torch
from stable_baselines3.common.vec_env import DummyVecEnv, VecCheckNan

from benchmarks.overhead import added_time, built_in, share
from isaaclab_capture import CaptureEnvSensors
from isaaclab_capture.storage.index import read_index

FAULTS = [
    ("Camera", "nonfinite,field=reward"),
    ("State", "nonfinite,field=observation"),
    ("Camera", "nonfinite,field=depth"),
    ("Camera", "spike,field=reward"),
    ("State", "spike,field=observation"),
    *(("Camera", kind) for kind in ("blank", "frozen", "duplicate", "outlier", "stale_reset")),
    *(("State", kind) for kind in ("blank", "frozen", "duplicate", "outlier")),
]


def watched(env: gym.Env, folder: str) -> CaptureEnvSensors:
    return CaptureEnvSensors(env, folder, 0, 0, 0, incidents_dir=folder, anomalies="warn")


def incidents(folder: str) -> list[dict]:
    log = Path(folder, "incidents.jsonl")
    return list(read_index(log)) if log.exists() else []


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


def inject(task: str, fault: str, seed: int) -> tuple[int | None, int, bool]:
    """Steps from the fault to our line about it, our other incidents, and whether the peer noticed."""
    generator = np.random.default_rng([seed, *fault.encode()])
    culprit, start = int(generator.integers(16)), int(generator.integers(20, 120))
    lines: list[int] = []
    handler = logging.Handler()
    handler.emit = lambda record: lines.append(step)
    logging.getLogger("isaaclab_capture").handlers = [handler]
    peer = Peer()
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(record=True) as noticed:
        warnings.simplefilter("always")
        env = watched(built_in(task, inject_fault=f"{fault},env={culprit},step={start}"), folder)
        env.reset(seed=seed)
        for step in range(1, start + 201):
            action = generator.uniform(-1, 1, (16, 1)).astype(np.float32)
            observation, reward, terminated, *_ = env.step(torch.from_numpy(action))
            peer.step(action, observation["policy"].numpy(), reward.numpy(), terminated.numpy())
            if lines and step >= lines[0] + 32:
                break
        env.close()
        found = incidents(folder)
    right = [i for i, one in enumerate(found) if fault.startswith(one["kind"]) and culprit in one["env_ids"]][:1]
    delay = lines[right[0]] - start if right else None
    return delay, len(found) - len(right), any("found nan" in str(warning.message) for warning in noticed)


def faults(args: argparse.Namespace) -> None:
    print("| Task | Fault | Found | Delay in steps: median, worst | False alarms | VecCheckNan found |")
    for task, fault in FAULTS:
        delays, false, peer = zip(*(inject(task, fault, seed) for seed in range(args.seeds)), strict=True)
        found = [delay for delay in delays if delay is not None]
        timing = f"{statistics.median(found):.0f}, {max(found)}" if found else "-"
        print(f"| {task} | {fault} | {len(found)}/{args.seeds} | {timing} | {sum(false)} | {sum(peer)} |", flush=True)


def healthy(args: argparse.Namespace) -> None:
    """A controller whose noise sweeps from overwhelming to none and back, so that poles both fall and stand still."""
    gains = torch.tensor([0.5, 6.0, 0.6, 1.0])
    for task in ("State", "Camera"):
        with tempfile.TemporaryDirectory() as folder:
            env, twin = watched(built_in(task), folder), built_in("State")
            env.reset(seed=0)
            state, longest = twin.reset(seed=0)[0]["policy"], 0
            torch.manual_seed(0)
            for step in range(args.steps):
                noise = 8 * max(np.cos(step / 800), 0) ** 2
                action = (state @ gains + noise * torch.randn(16))[:, None]
                longest += int(env.step(action)[3].sum())
                state = twin.step(action)[0]["policy"]
            env.close()
            print(f"{task}: {len(incidents(folder))} incidents in {args.steps} steps; {longest} full-length episodes")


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
    parts = {"faults": faults, "healthy": healthy, "cost": cost}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--steps", type=int, default=20_000)
    parser.add_argument("--device", default="cpu")
    arguments = parser.parse_args()
    parts[arguments.part](arguments)
