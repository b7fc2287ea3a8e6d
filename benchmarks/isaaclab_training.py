"""What capture costs Isaac Lab's stock RSL-RL cartpole, with every step captured.

    tests/isaaclab/with-isaaclab python -m benchmarks.isaaclab_training

One runner trains on one simulation, and only the wrapper between them changes, at every iteration. An iteration's
time includes waiting until its frames are on disk. That time is noisy, so the capture's own work is also clocked
directly: in `step()`, and as the CPU time of the threads that write.
"""

import argparse
import contextlib
import io
import itertools
import tempfile
import threading
import time
from pathlib import Path

import gymnasium as gym
import numpy as np

from benchmarks.ppo import extra
from isaaclab_capture import CaptureEnvSensors
from tests.isaaclab.live import live_env, task_config, use_local_assets

ALWAYS = 10**9


class Clocked(gym.Wrapper):
    """Adds up the seconds spent in the `step()` of what it wraps."""

    seconds = 0.0

    def step(self, action):
        start = time.perf_counter()
        result = self.env.step(action)
        self.seconds += time.perf_counter() - start
        return result


def background_seconds() -> float:
    others = (thread for thread in threading.enumerate() if thread is not threading.main_thread())
    return sum(time.clock_gettime(time.pthread_getcpuclockid(thread.ident)) for thread in others)


def measure(options: argparse.Namespace, folder: Path) -> dict[str, list[np.ndarray]]:
    """For each way of capturing and each round, seconds: of the iteration, added to `step()`, and in the background."""
    from isaaclab_rl import rsl_rl
    from isaaclab_rl.entrypoints import common

    _, agent = task_config()
    agent.device = "cpu"
    # A shorter rollout in as many fewer minibatches: the work per step stays that of the stock agent.
    agent.algorithm.num_mini_batches = max(
        agent.algorithm.num_mini_batches * options.steps // agent.num_steps_per_env, 1
    )
    agent.num_steps_per_env = options.steps
    agent = rsl_rl.handle_deprecated_rsl_rl_cfg(agent, rsl_rl.check_rsl_rl_version())
    with live_env(num_envs=options.num_envs) as simulation:
        env = Clocked(simulation)
        schedule = (ALWAYS, 4, ALWAYS, options.format)
        ours = CaptureEnvSensors(env, folder / "ours", *schedule)
        built_in = common.CaptureEnvSensors(env, str(folder / "built-in"), *schedule)
        ways = {
            "no capture": (env, None),
            "built-in": (built_in, built_in.writer and built_in.writer.flush),
            "isaaclab-capture": (ours, ours.flush),
        }
        ours.reset()
        native = rsl_rl.RslRlVecEnvWrapper(env, clip_actions=agent.clip_actions)
        runner = rsl_rl.create_rsl_rl_runner(native, agent, log_dir=None)

        def clocks() -> np.ndarray:
            return np.array([time.perf_counter(), native.env.seconds - env.seconds, background_seconds()])

        def iterate(name: str) -> np.ndarray:
            wrapper, flush = ways[name]
            native.env = Clocked(wrapper)
            start = clocks()
            runner.learn(1)
            if flush:
                flush()
            return clocks() - start

        for name in ways:
            iterate(name)
        times: dict[str, list[np.ndarray]] = {name: [] for name in ways}
        orders = itertools.cycle(itertools.permutations(ways))
        rounds, deadline = 0, time.monotonic() + options.seconds
        while rounds < 2 or time.monotonic() < deadline:
            rounds += 1
            for name in next(orders):
                times[name].append(iterate(name))
        ours.capture_session.close()
    saved = ours.capture_session.frames.recorder.summary()["frames_written"]
    assert saved == 2 * (1 + options.steps * (rounds + 1)), f"only {saved} frames were saved"
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--format", choices=["tensorboard", "file"], default="tensorboard")
    parser.add_argument("--num_envs", type=int, default=4)
    parser.add_argument("--steps", type=int, default=8, help="steps in an iteration")
    parser.add_argument("--seconds", type=float, default=120, help="how long to measure")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
        use_local_assets(Path(folder, "assets"))
        times = measure(options, Path(folder))

    baseline = np.array(times["no capture"])[:, 0]
    print(f"{len(baseline)} rounds of {options.steps} steps, {options.num_envs} envs, 4 views, {options.format}")
    print(f"{'':18}{'env steps/s':>12}{'extra time (95% interval)':>30}{'in step()':>20}{'in the background':>20}")
    for name, rounds in times.items():
        whole, *parts = np.array(rounds).T
        line = f"{name:18}{options.steps * options.num_envs / np.median(whole):12.1f}"
        if name != "no capture":
            line += f"{extra(whole / baseline):>30}"
            for part in parts:
                line += f"{1000 * np.median(part) / options.steps:10.2f} ms {np.median(part / baseline):6.1%}"
        print(line)


if __name__ == "__main__":
    main()
