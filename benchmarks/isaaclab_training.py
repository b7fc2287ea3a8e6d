"""What capture costs Isaac Lab's stock RSL-RL cartpole, with every step captured.

    tests/isaaclab/with-isaaclab python -m benchmarks.isaaclab_training

One runner trains on one simulation, and only the wrapper between them changes, at every iteration. An iteration's
time includes waiting until its frames are on disk.
"""

import argparse
import contextlib
import io
import itertools
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np

from isaaclab_capture import CaptureEnvSensors
from tests.isaaclab.live import live_env, task_config, use_local_assets

ALWAYS = 10**9


def measure(options: argparse.Namespace, folder: Path) -> dict[str, list[tuple[float, float]]]:
    """For each way of capturing, the wall-clock and CPU seconds of its iteration in each round."""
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
    with live_env(num_envs=options.num_envs) as env:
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

        def iterate(name: str) -> tuple[float, float]:
            native.env, flush = ways[name]
            wall, cpu = time.perf_counter(), time.process_time()
            runner.learn(1)
            if flush:
                flush()
            return time.perf_counter() - wall, time.process_time() - cpu

        for name in ways:
            iterate(name)
        times: dict[str, list[tuple[float, float]]] = {name: [] for name in ways}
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


def extra(ratios: np.ndarray) -> str:
    """The median of paired ratios as a cost, with its bootstrapped 95% interval."""
    medians = np.median(np.random.default_rng(0).choice(ratios, (2000, len(ratios))), axis=1)
    low, high = np.percentile(medians, [2.5, 97.5]) - 1
    return f"{np.median(ratios) - 1:+.1%} ({low:+.1%} to {high:+.1%})"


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

    baseline = np.array(times["no capture"])
    print(f"{len(baseline)} rounds of {options.steps} steps, {options.num_envs} envs, 4 views, {options.format}")
    print(f"{'':18}{'env steps/s':>12}{'extra time (95%)':>30}{'extra CPU (95%)':>30}")
    for name, seconds in times.items():
        rate = options.steps * options.num_envs / statistics.median(wall for wall, _ in seconds)
        wall, cpu = (np.array(seconds) / baseline).T
        print(f"{name:18}{rate:12.1f}" + ("" if name == "no capture" else f"{extra(wall):>30}{extra(cpu):>30}"))


if __name__ == "__main__":
    main()
