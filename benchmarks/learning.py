"""How long each library takes to reach three times a random policy's return, with its default settings.

Each row is a real `isaaclab-capture train` in its own process, timed from its launch and stopped with Ctrl-C at the
target. The return is the one that it reports: that of its last 32 or more training episodes.
"""

import argparse
import json
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import gymnasium as gym
import torch

from isaaclab_capture.base.plugins import plugin_names
from isaaclab_capture_entrypoints.tasks import BUILT_IN_TASKS

STATE = "Capture-Cartpole-State"
LAUNCHER = Path(__file__).parents[1] / "entrypoints" / "train.py"


def random_return(episodes: int = 4096) -> float:
    """The mean return of uniform actions, over each env's first episode. Both tasks have the same physics."""
    env = gym.make(STATE, num_envs=episodes, device="cpu")
    env.reset(seed=0)
    torch.manual_seed(0)
    returns, running = torch.zeros(episodes), torch.ones(episodes, dtype=torch.bool)
    while running.any():
        _, reward, terminated, truncated, _ = env.step(torch.rand(episodes, 1) * 2 - 1)
        returns += reward * running
        running &= ~(terminated | truncated)
    return float(returns.mean())


def progress(root: str) -> list[dict[str, Any]]:
    texts = [path.read_text() for path in Path(root).rglob("progress.jsonl")]
    rows = [json.loads(line) for text in texts for line in text.split("\n")[:-1]]
    return [row for row in rows if row["mean_return"] is not None]


def race(library: str, task: str, seed: int, target: float, limit: float) -> tuple[dict[str, Any], float]:
    """The first iteration at the target, or else the last one within the limit, and the seconds since the launch."""
    with tempfile.TemporaryDirectory() as root:
        flags = {"rl_library": library, "task": task, "seed": seed, "log_dir": root, "max_iterations": 10**6}
        command = [sys.executable, LAUNCHER, "--device=cpu", *(f"--{name}={value}" for name, value in flags.items())]
        start = time.monotonic()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as training:
            try:
                while training.poll() is None:
                    time.sleep(0.1)
                    rows, seconds = progress(root), time.monotonic() - start
                    reached = [row for row in rows if row["mean_return"] >= target]
                    if reached or (rows and seconds > limit):
                        return (reached or rows[::-1])[0], seconds
            finally:
                training.send_signal(signal.SIGINT)
    raise RuntimeError(f"{library} ended with status {training.returncode} on {task}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--task", choices=BUILT_IN_TASKS, default=STATE)
    parser.add_argument("--libraries", nargs="+", default=plugin_names("trainer"))
    parser.add_argument("--seeds", nargs="+", type=int, default=[0])
    parser.add_argument("--limit", type=float, default=300, help="seconds for each run")
    args = parser.parse_args()

    baseline = random_return()
    target, missed = 3 * baseline, False
    print(f"{args.task}: a random policy gets {baseline:.1f}, so the target is {target:.1f}.\n")
    print("| Library | Seed | Return | Env steps | Seconds in training | Seconds from launch |\n" + "|---" * 6 + "|")
    for library in args.libraries:
        for seed in args.seeds:
            row, seconds = race(library, args.task, seed, target, args.limit)
            score = f"{row['mean_return']:.0f}{'' if row['mean_return'] >= target else ' (missed)'}"
            missed |= row["mean_return"] < target
            cells = [library, seed, score, f"{row['env_steps']:,}", f"{row['seconds']:.1f}", f"{seconds:.0f}"]
            print(f"| {' | '.join(map(str, cells))} |", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
