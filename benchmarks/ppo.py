"""What the checks and endings cost real PPO iterations of RSL-RL, beside the simulator's own tool.

    MUJOCO_GL=disable tests/with-simulator mjlab python -m benchmarks.ppo mjlab [--device cuda:0 --num_envs 4096]
    tests/isaaclab/with-isaaclab python -m benchmarks.ppo isaaclab [--device cuda:0 --num_envs 4096]

One runner trains on one simulation, and only what watches it changes, at every iteration. In mjlab the task is Go1 on
flat ground, and the peer its NaN guard. In Isaac Lab it is the camera cartpole, the peer is its capture of 4 views, and
ours saves those too. An iteration's time is noisy, so what a wrapper adds to `step()` is also clocked directly.
"""

import argparse
import contextlib
import io
import itertools
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch

from isaaclab_capture import wrap_sensor_capture

FLAGS = {"capture_anomalies": "warn", "capture_endings": "worst,best"}


@dataclass
class Training:
    """`ways` switch to each way of watching, and give the env that RSL-RL's wrapper `native` is then to step."""

    simulation: object
    native: object
    runner: object
    ways: dict[str, Callable[[], object]]


@contextlib.contextmanager
def mjlab(options: argparse.Namespace, folder: Path) -> Iterator[Training]:
    import mjlab.tasks  # noqa: F401
    from mjlab.envs import ManagerBasedRlEnv
    from mjlab.rl import MjlabOnPolicyRunner, RslRlVecEnvWrapper
    from mjlab.tasks.registry import load_env_cfg, load_rl_cfg

    task = "Mjlab-Velocity-Flat-Unitree-Go1"
    config, agent = load_env_cfg(task), load_rl_cfg(task)
    config.scene.num_envs = options.num_envs
    config.sim.nan_guard.enabled, config.sim.nan_guard.output_dir = True, str(folder / "guard")
    env = ManagerBasedRlEnv(config, device=options.device)
    ours = wrap_sensor_capture(env, folder, FLAGS)
    ours.reset()
    native = RslRlVecEnvWrapper(env, clip_actions=agent.clip_actions)

    def way(stepped: object, *, is_guarded: bool = False) -> Callable[[], object]:
        return lambda: setattr(env.sim.nan_guard, "enabled", is_guarded) or stepped

    ways = {"none": way(env), "mjlab's NaN guard": way(env, is_guarded=True), "isaaclab-capture": way(ours)}
    yield Training(env, native, MjlabOnPolicyRunner(native, asdict(agent), None, options.device), ways)
    ours.close()


@contextlib.contextmanager
def isaaclab(options: argparse.Namespace, folder: Path) -> Iterator[Training]:
    from tests.isaaclab.live import live_env, task_config, use_local_assets

    use_local_assets(folder / "assets")
    from isaaclab_rl import rsl_rl
    from isaaclab_rl.entrypoints import common

    _, agent = task_config()
    agent.device, agent.num_steps_per_env = options.device, options.steps or agent.num_steps_per_env
    agent = rsl_rl.handle_deprecated_rsl_rl_cfg(agent, rsl_rl.check_rsl_rl_version())
    with live_env(num_envs=options.num_envs, device=options.device) as env:
        ours = wrap_sensor_capture(env, folder, FLAGS | {"capture_env_sensors": 4})
        theirs = common.CaptureEnvSensors(env, str(folder / "built-in"), 200, 4, 2000, "tensorboard")
        ours.reset()
        native = rsl_rl.RslRlVecEnvWrapper(env, clip_actions=agent.clip_actions)
        ways = {"none": lambda: env, "Isaac Lab's capture": lambda: theirs, "isaaclab-capture": lambda: ours}
        yield Training(env, native, rsl_rl.create_rsl_rl_runner(native, agent, log_dir=None), ways)
        ours.capture_session.close()


class Clock:
    """Adds up the seconds in the `step()` of `env`, for as long as it is entered."""

    def __init__(self, env: object) -> None:
        self.env, self.seconds = env, 0.0

    def __enter__(self) -> "Clock":
        step = self.env.step

        def timed(action):
            start = time.perf_counter()
            result = step(action)
            self.seconds += time.perf_counter() - start
            return result

        vars(self.env)["step"] = timed
        return self

    def __exit__(self, *error: object) -> None:
        del vars(self.env)["step"]


def iterate(training: Training, name: str) -> tuple[float, float]:
    """The seconds of an iteration, and those that the wrapper has added to its steps."""
    stepped = training.native.env = training.ways[name]()
    with contextlib.ExitStack() as clocks:
        inner = clocks.enter_context(Clock(training.simulation))
        outer = inner if stepped is training.simulation else clocks.enter_context(Clock(stepped))
        start = time.perf_counter()
        training.runner.learn(1)
        if torch.cuda.is_initialized():
            torch.cuda.synchronize()
        return time.perf_counter() - start, outer.seconds - inner.seconds


def extra(ratios: np.ndarray) -> str:
    """The median of paired ratios as a cost, with its bootstrapped 95% interval."""
    medians = np.median(np.random.default_rng(0).choice(ratios, (2000, len(ratios))), axis=1)
    low, high = np.percentile(medians, [2.5, 97.5]) - 1
    return f"{np.median(ratios) - 1:+.1%} ({low:+.1%} to {high:+.1%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("simulator", choices=["mjlab", "isaaclab"])
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--num_envs", type=int, default=16)
    parser.add_argument("--steps", type=int, help="in an iteration of Isaac Lab, in place of the stock agent's")
    parser.add_argument("--seconds", type=float, default=120, help="how long to measure")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.redirect_stdout(io.StringIO()),
        globals()[options.simulator](options, Path(folder)) as training,
    ):
        times: dict[str, list[tuple[float, float]]] = {name: [] for name in training.ways}
        for name in times:
            iterate(training, name)
        orders, deadline = itertools.cycle(itertools.permutations(times)), time.monotonic() + options.seconds
        while len(times["none"]) < 2 or time.monotonic() < deadline:
            for name in next(orders):
                times[name].append(iterate(training, name))

    baseline = np.array(times.pop("none"))[:, 0]
    print(f"{len(baseline)} rounds, {options.num_envs:,} envs on {options.device}: {np.median(baseline):.3f} s each")
    for name, rounds in times.items():
        whole, added = np.array(rounds).T
        line = f"{name:22}{extra(whole / baseline)}"
        print(line + (f"; {added.sum() / baseline.sum():.2%} in its wrapper's step()" if added.any() else ""))


if __name__ == "__main__":
    main()
