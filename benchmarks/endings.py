"""What endings add to a step, on the demo's task and at 4,096 envs, and the memory that they take there.

python -m benchmarks.endings [--device cuda]
"""

import argparse
import statistics
import tempfile
import time
import tracemalloc
from types import SimpleNamespace

import gymnasium as gym
import torch

from benchmarks.overhead import Timed, added_time, built_in, share
from isaaclab_capture import wrap_sensor_capture

WARM_UP = 100  # steps, in which the rings are first written to
ENDINGS = {"capture_endings": "worst,best"}
DEMO = {"capture_env_sensors": 4, "capture_env_sensors_format": "tensorboard,file", "capture_anomalies": "warn"}
BETWEEN_WINDOWS = {"capture_env_sensors": 4, "capture_env_sensors_length": 0}


class Crowd(gym.Env):
    """Many envs that cost next to nothing, with a legged robot's observations. One in 200 ends at each step."""

    def __init__(self, num_envs: int, device: str, side: int = 0) -> None:
        self.num_envs = num_envs
        self.observation_space = gym.spaces.Box(-1, 1, (num_envs, 48))
        self.action_space = gym.spaces.Box(-1, 1, (num_envs, 1))
        self._observation = {"policy": torch.rand((num_envs, 48), device=device)}
        self._rewards = torch.rand((101, num_envs), device=device)
        self._done = torch.rand((997, num_envs), device=device) < 1 / 200
        self._never = torch.zeros(num_envs, dtype=torch.bool, device=device)
        self._steps = 0
        rgb = torch.zeros((num_envs, side, side, 3), dtype=torch.uint8, device=device)
        camera = SimpleNamespace(data=SimpleNamespace(output={"rgb": rgb}))
        self.scene = SimpleNamespace(sensors={"camera": camera} if side else {})

    def reset(self, *, seed=None, options=None):
        return self._observation, {}

    def step(self, action):
        self._steps += 1
        return self._observation, self._rewards[self._steps % 101], self._done[self._steps % 997], self._never, {}


def timed(env: gym.Env, flags: dict, steps: int, device: str) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        return added_time(lambda inner: wrap_sensor_capture(inner, folder, flags), env, steps, device)


def added_to_demo(steps: int, device: str) -> tuple[float, float]:
    """Seconds of a step with the demo's other flags, and those that endings add. Two equal envs take turns."""
    with tempfile.TemporaryDirectory() as folder:
        inner = [Timed(built_in("Camera", device=device)) for _ in range(2)]
        envs = [
            wrap_sensor_capture(inner[0], folder, DEMO, name="without"),
            wrap_sensor_capture(inner[1], folder, DEMO | ENDINGS, name="with"),
        ]
        own, added = [], ([], [])
        for env in envs:
            env.reset(seed=0)
        for step in range(steps):
            action = torch.rand((inner[0].unwrapped.num_envs, 1), device=device) * 2 - 1
            for index in (step % 2, 1 - step % 2):
                start = time.perf_counter()
                envs[index].step(action)
                added[index].append(time.perf_counter() - start - inner[index].own)
                own.append(inner[index].own)
        for env in envs:
            env.close()
    without, with_endings = (statistics.mean(times[WARM_UP:]) for times in added)
    return statistics.mean(own[WARM_UP:]) + without, with_endings - without


def peak_memory(env: gym.Env) -> int:
    """Of all that NumPy and Python allocate, which on a CPU includes the rings."""
    tracemalloc.start()
    timed(env, ENDINGS, 200, "cpu")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu")
    device = parser.parse_args().device
    torch.set_num_threads(1)
    rows = {"Demo's task and flags, endings on top": share(*added_to_demo(500, device))}
    for title, flags in (("Demo's task, endings alone", ENDINGS), ("Demo's task, between windows", BETWEEN_WINDOWS)):
        rows[title] = share(*timed(built_in("Camera", device=device), flags, 400, device))
    for num_envs, side in ((64, 0), (4096, 0), (4096, 64)):
        _, added = timed(Crowd(num_envs, device, side), ENDINGS, 1000, device)
        camera = f"a {side}×{side} camera" if side else "no camera"
        rows[f"{num_envs:,} envs, {camera}"] = f"{added * 1e6:.0f} µs"
    rows["Peak memory of the last on a CPU, of 256 MB"] = f"{peak_memory(Crowd(4096, 'cpu', 64)) / 1e6:.0f} MB"
    for title, figure in rows.items():
        print(f"| {title} | {figure} |")


if __name__ == "__main__":
    main()
