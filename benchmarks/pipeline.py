"""What `warn` and the `worst,best` endings cost together, in time, Python calls, reads, launches and waits.

python -m benchmarks.pipeline [--device cuda] [--only CASE] [--walker path/to/walker.py]
MUJOCO_GL=disable tests/with-simulator mjlab python -m benchmarks.pipeline --only go1
"""

import argparse
import contextlib
import importlib
import io
import itertools
import sys
import tempfile
import time
import warnings
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import gymnasium as gym
import numpy as np
import torch
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode

import isaaclab_capture
from isaaclab_capture import wrap_sensor_capture

BOTH = {"capture_anomalies": "warn", "capture_endings": "worst,best"}
DEMO = {"capture_auto": True, "capture_endings_every": 250}
OURS = str(Path(isaaclab_capture.__file__).parent)
WARM_UP = 200  # steps, in which the rings are first written to
CLIP_STEPS = 24
RING_ROWS = 96  # as the checks keep


class Crowd(gym.Env):
    """4,096 envs of 120 observations and 12 actions, whose step costs nothing. One in 500 ends at each step."""

    num_envs = 4096

    def __init__(self, device: str) -> None:
        self.action = torch.randn((self.num_envs, 12), device=device)
        self._observation = torch.randn((self.num_envs, 120), device=device)
        self._rewards = list(torch.randn((101, self.num_envs), device=device))
        self._done = list(torch.rand((997, self.num_envs), device=device) < 1 / 500)
        self._never = self._done[0] & False
        self._steps = 0

    def reset(self, *, seed=None, options=None):
        return self._observation, {}

    def step(self, action):
        self._steps += 1
        return self._observation, self._rewards[self._steps % 101], self._done[self._steps % 997], self._never, {}


class CrowdWithCamera(Crowd):
    """The same with a 64×64 camera, which plays the built-in task's renders to give the checks their usual work."""

    def __init__(self, device: str) -> None:
        from benchmarks.overhead import built_in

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
        return super().step(action)


class Peer:
    """A real `VecCheckNan`, which is shown the same steps."""

    def __init__(self) -> None:
        from stable_baselines3.common.vec_env import DummyVecEnv, VecCheckNan  # mjlab's environment has none

        source = DummyVecEnv([lambda: gym.make("CartPole-v1")])
        source.step_async = lambda actions: None
        source.step_wait = lambda: self._result
        self._env = VecCheckNan(source, warn_once=False)

    def step(self, action: np.ndarray, observation: np.ndarray, reward: np.ndarray, done: np.ndarray) -> None:
        self._result = observation, reward, done, []
        self._env.step(action)


def by_turns(*contestants, steps: int, rounds: int, device: str) -> np.ndarray:
    """The median µs of a call of each."""

    def timed(step) -> float:
        start = time.perf_counter()
        for _ in range(steps):
            step()
        if device != "cpu":
            torch.cuda.synchronize()
        return (time.perf_counter() - start) / steps * 1e6

    return np.median([list(map(timed, contestants)) for _ in range(rounds)], axis=0)


def crowd(folder: str, options: argparse.Namespace) -> str:
    inner, peer = Crowd(options.device), Peer()
    slots = itertools.cycle([torch.zeros_like(inner.reset()[0]) for _ in range(RING_ROWS)])
    with wrap_sensor_capture(inner, folder, BOTH) as env:
        env.reset()
        ours, theirs, copy = by_turns(
            lambda: env.step(inner.action),
            lambda: peer.step(*(values.cpu().numpy() for values in (inner.action, *inner.step(None)[:3]))),
            lambda: next(slots).copy_(inner.step(None)[0]),
            steps=200,
            rounds=15,
            device=options.device,
        )
    return (
        f"4,096 envs of 120 observations: {ours:.0f} µs a step, {ours / theirs:.2f}× the {theirs:.0f} of VecCheckNan. "
        f"Copying the observations into a ring alone takes {copy / theirs:.2f}×"
    )


def camera(folder: str, options: argparse.Namespace) -> str:
    inner = CrowdWithCamera(options.device)
    copy = inner.output["rgb"].clone()

    def copy_plainly() -> None:
        inner.step(None)
        copy.copy_(inner.output["rgb"])

    with wrap_sensor_capture(inner, folder, BOTH) as env:
        env.reset()
        ours, theirs = by_turns(
            lambda: env.step(inner.action), copy_plainly, steps=112, rounds=5, device=options.device
        )
    return f"With a 64×64 camera: {ours:.0f} µs a step, {ours / theirs:.2f}× the {theirs:.0f} of one plain copy"


def python_calls(env: gym.Env, policy, steps: int) -> Counter[str]:
    """The calls within `steps` steps: ours as "ours" and by "file:function", and others' by their function."""
    calls: Counter[str] = Counter()

    def count(frame, event, argument):
        path, name = frame.f_code.co_filename, frame.f_code.co_name
        if event == "call":
            calls.update(["ours", f"{Path(path).name}:{name}"] if path.startswith(OURS) else [name])

    for _ in range(steps):
        action = policy()
        sys.setprofile(count)
        env.step(action)
        sys.setprofile(None)
    return calls


def walker(folder: str, options: argparse.Namespace, steps: int = 2000) -> str:
    if options.walker is None:
        return "Python calls: give --walker, a module with a `Walker` env that has a `policy()`"
    sys.path.append(str(options.walker.parent))
    inner = importlib.import_module(options.walker.stem).Walker()
    with wrap_sensor_capture(inner, folder, BOTH) as env:
        env.reset()
        for _ in range(WARM_UP):
            env.step(inner.policy())
        calls = python_calls(env, inner.policy, steps)
    details = [f"\n  {number / steps:5.1f} {name}" for name, number in calls.most_common(70) if ":" in name]
    details *= options.verbose
    reads = ", ".join(f"{calls[name] / steps:.2f} of {name}()" for name in ("terms", "state"))
    return f"The walker: {calls['ours'] / steps:.0f} of our Python calls in a step; {reads}{''.join(details)}"


def demo(folder: str, options: argparse.Namespace) -> str:
    from benchmarks.overhead import added_time, built_in, share

    task = built_in("Camera", device=options.device)
    times = added_time(lambda inner: wrap_sensor_capture(inner, folder, DEMO), task, 4000, options.device)
    return f"The demo's task and flags: {share(*times)}"


def our_caller() -> str | None:
    """The file and line of our code that has called torch, if it was ours."""
    caller = sys._getframe(2)
    while "/torch/" in caller.f_code.co_filename or caller.f_code.co_name in ("__torch_function__", "to_host"):
        caller = caller.f_back
    name = caller.f_code.co_filename
    return f"{Path(name).name}:{caller.f_lineno}" if name.startswith(OURS) else None


class Launches(TorchDispatchMode):
    """Counts the operations that our code asks for, other than views and empty tensors."""

    count = 0

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        self.count += not (function.is_view or "empty" in function.__name__) and our_caller() is not None
        return function(*args, **(kwargs or {}))


class Waits(TorchFunctionMode):
    """Counts by their place our calls that would wait for a GPU: readbacks, and uploads of an index."""

    def __init__(self) -> None:
        super().__init__()
        self.places: Counter[str] = Counter()

    def __torch_function__(self, function, types, args=(), kwargs=None):
        name = function.__name__
        would_wait = name in ("numpy", "cpu", "item", "tolist", "nonzero", "__bool__", "__int__", "__float__")
        if name in ("__getitem__", "__setitem__"):
            index = args[1] if isinstance(args[1], tuple) else args[1:2]
            would_wait = any(isinstance(part, list | np.ndarray) for part in index)
        if would_wait and (place := our_caller()):
            self.places[place] += 1
        return function(*args, **(kwargs or {}))


@contextlib.contextmanager
def as_on_a_gpu():
    """Our code then takes its paths for a GPU, whose operations can be counted without one."""
    is_cuda = torch.Tensor.is_cuda
    torch.Tensor.is_cuda = property(lambda tensor: sys._getframe(1).f_code.co_filename.startswith(OURS))
    try:
        yield
    finally:
        torch.Tensor.is_cuda = is_cuda


def go1(folder: str, options: argparse.Namespace) -> str:
    import mjlab.tasks  # noqa: F401
    from mjlab.envs import ManagerBasedRlEnv
    from mjlab.tasks.registry import load_env_cfg

    config = load_env_cfg("Mjlab-Velocity-Flat-Unitree-Go1")
    config.scene.num_envs, config.episode_length_s = 8, 0.3
    inner = ManagerBasedRlEnv(config, device=options.device)
    counts: dict[bool, list[int]] = {False: [], True: []}
    with as_on_a_gpu() if options.device == "cpu" else contextlib.nullcontext():
        env = wrap_sensor_capture(inner, folder, BOTH)
        env.reset()
        inner.episode_length_buf[:] = torch.arange(8)
        for _ in range(64):
            action = torch.randn((8, 12), device=options.device)
            with Launches() as launches:
                _, _, terminated, truncated, _ = env.step(action)
            counts[bool((terminated | truncated).any())].append(launches.count)
        calls = python_calls(env, lambda: action, 64)["ours"] / 64
        env.close()
    plain, resetting = (np.median(counts[key]) for key in counts)
    mean = np.mean([*counts[False][2:], *counts[True][2:]])
    return (
        f"Go1: {plain:.0f} device operations in a step, {resetting:.0f} if envs reset, {mean:.1f} with the blocks'; "
        f"{calls:.0f} of our Python calls"
    )


def stand_in(folder: str, options: argparse.Namespace, steps: int = 320) -> str:
    from benchmarks.overhead import built_in

    lines = []
    for name, inner, flags, width in (
        ("4,096 envs", Crowd("cpu"), BOTH, 12),
        ("4,096 envs with a camera", CrowdWithCamera("cpu"), BOTH, 12),
        ("The demo's task", built_in("Camera"), BOTH, 1),
    ):
        actions = torch.rand((64, inner.unwrapped.num_envs, width)) * 2 - 1
        with as_on_a_gpu(), wrap_sensor_capture(inner, f"{folder}/{len(lines)}", flags) as env:
            env.reset(seed=0)
            for step in range(32):
                env.step(actions[step])
            with Launches() as launches, Waits() as waits:
                for step in range(steps):
                    env.step(actions[step % len(actions)])
        places = f" {dict(waits.places)}" * options.verbose
        each_block = 16 * waits.places.total() / steps
        lines.append(f"{name}: {launches.count / steps:.0f} operations a step, {each_block:.1f} waits in 16{places}")
    return "\n".join(["On tensors that pass for a GPU's:", *lines])


def waits(folder: str, options: argparse.Namespace, steps: int = 960) -> str:
    from tests.scripted import ScriptedEnv

    if options.device == "cpu":
        return "Waits: they are counted on a GPU"
    results = []
    frames = {"capture_env_sensors": 4, "capture_env_sensors_length": 20, "capture_env_sensors_format": "file"}
    for name, inner, flags in (
        ("numbers", Crowd(options.device), BOTH),
        ("frames", ScriptedEnv(64, [100] * 64, device=options.device, size=64), frames),
        ("all", ScriptedEnv(64, [100] * 64, device=options.device, size=64), frames | BOTH),
    ):
        action = torch.zeros((inner.num_envs, 12), device=options.device)
        with wrap_sensor_capture(inner, folder, flags, name=name) as env:
            env.reset()
            for _ in range(WARM_UP):
                env.step(action)
            with warnings.catch_warnings(record=True) as syncs:
                warnings.simplefilter("always")
                torch.cuda.set_sync_debug_mode("warn")
                for _ in range(steps):
                    env.step(action)
                torch.cuda.set_sync_debug_mode("default")
        results.append(
            f"{16 * sum('synchronizing CUDA' in str(each.message) for each in syncs) / steps:.2f} with {name}"
        )
    return f"Waits for the GPU in 16 steps: {', '.join(results)}"


CASES = {case.__name__: case for case in (crowd, camera, walker, demo, stand_in, waits, go1)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--only", choices=CASES)
    parser.add_argument("--walker", type=Path)
    parser.add_argument("--verbose", action="store_true", help="list the functions that are called most")
    args = parser.parse_args()
    torch.set_num_threads(1)
    for case in [args.only] if args.only else list(CASES)[:-1]:
        with tempfile.TemporaryDirectory() as scratch, contextlib.redirect_stdout(io.StringIO()):
            line = CASES[case](scratch, args)
        print(line)
