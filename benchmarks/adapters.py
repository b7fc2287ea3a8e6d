"""What each adapter costs per step, beside the env's step and beside skrl's own wrapper for Isaac Lab.

The adapter's time is that of its `step()` less the time inside the env, so the simulator's jitter stays out of it
while its effect on the caches stays in. Conversion is timed with capture off. A native env is wrapped only
with capture on, so that figure includes the core's counting of episodes, but no frames.
"""

import contextlib
import io
import platform
import tempfile
import time
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import gymnasium as gym
import numpy as np
import torch
from skrl.envs.wrappers.torch import wrap_env

from isaaclab_capture import get_adapter
from isaaclab_capture_entrypoints.tasks import BUILT_IN_TASKS

# Each library steps its env in its own autograd mode.
MODES: dict[str, Callable[[], Any]] = {
    "rsl_rl": torch.inference_mode,
    "rl_games": torch.no_grad,
    "skrl": torch.no_grad,
    "sb3": torch.enable_grad,
}
BETWEEN_WINDOWS = Namespace(capture_env_sensors=4, capture_env_sensors_length=0)


class Stopwatch:
    """Times one method of one object."""

    def __init__(self, target: Any, method: str) -> None:
        self._call, self.seconds = getattr(target, method), 0.0
        setattr(target, method, self)

    def __call__(self, *args: Any) -> Any:
        start = time.perf_counter()
        result = self._call(*args)
        self.seconds = time.perf_counter() - start
        return result


class Idle(gym.Env[Any, Any]):
    """Does no work, with 48 observations and 12 actions as a quadruped has. One env in 300 ends at each step."""

    def __init__(self, num_envs: int) -> None:
        self.num_envs, self.device = num_envs, "cpu"
        self.single_observation_space = gym.spaces.Dict(policy=gym.spaces.Box(-np.inf, np.inf, (48,)))
        self.single_action_space = gym.spaces.Box(-1, 1, (12,))
        done = torch.arange(num_envs) % 300 == 299
        self._result: Any = {"policy": torch.rand(num_envs, 48)}, torch.rand(num_envs), done, torch.zeros_like(done), {}

    def reset(self, *, seed: int | None = None, options: Any = None) -> Any:
        return self._result[0], {}

    def step(self, action: Any) -> Any:
        return self._result


def measure(base: Any, steps: int) -> tuple[float, dict[str, float]]:
    """Median seconds of the env's step, and of each wrapper's own part of one. The wrappers take turns."""
    simulator = Stopwatch(base, "step")
    rows = {"skrl's own wrapper": ("skrl", wrap_env(base, "isaaclab", verbose=False), simulator)}
    with tempfile.TemporaryDirectory() as folder:
        for library in MODES:
            wrap = get_adapter(library).wrap
            rows[f"{library}, converting"] = library, wrap(base, folder, Namespace()), simulator
            native = wrap(base, folder, Namespace())
            inner = Stopwatch(native, "step_wait" if library == "sb3" else "step")
            rows[f"{library}, native"] = library, wrap(native, Path(folder, library), BETWEEN_WINDOWS), inner
        for _, env, _ in rows.values():
            env.reset()
        inside: list[float] = []
        own: dict[str, list[float]] = {name: [] for name in rows}
        shape = (base.num_envs, *base.single_action_space.shape)
        for _ in range(steps):
            for name, (library, env, inner) in rows.items():
                with MODES[library]():
                    random = torch.rand(shape) * 2 - 1
                    actions = random.numpy() if library == "sb3" else random
                    start = time.perf_counter()
                    env.step(actions)
                    own[name].append(time.perf_counter() - start - inner.seconds)
                inside.append(simulator.seconds)
        for _, env, _ in rows.values():
            env.close()
    return median(inside), {name: median(seconds) for name, seconds in own.items()}


def main() -> None:
    torch.set_num_threads(1)
    print(f"{platform.processor() or platform.machine()}, one thread, torch {torch.__version__}")
    for task in BUILT_IN_TASKS:
        with contextlib.redirect_stdout(io.StringIO()):  # the simulator lists its kernels
            step, own = measure(gym.make(task, num_envs=16, device="cpu"), 60)
        print(f"\n{task}, 16 envs: {step * 1e6:.0f} µs a step")
        for name, seconds in own.items():
            print(f"  {name:24}{seconds * 1e6:7.0f} µs {seconds / step:7.2%}")
    with contextlib.redirect_stdout(io.StringIO()):
        few, many = (measure(Idle(count), 300)[1] for count in (16, 4096))
    print("\nAn env that does nothing, at 16 and 4,096 envs")
    for name in few:
        each = (many[name] - few[name]) / (4096 - 16)
        print(f"  {name:24}{few[name] * 1e6:7.0f} µs {many[name] * 1e6:7.0f} µs {each * 1e9:6.0f} ns per further env")


if __name__ == "__main__":
    main()
