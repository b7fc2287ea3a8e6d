"""Collapses in the curves of real training runs, replayed through the wrapper.

    python -m benchmarks.collapse [FOLDER]

The folder has an `index.json` with each run's `name`, `label` and `step_unit`, and a `<name>.npz` for each with `step`
and `return`. Each iteration becomes 24 steps of 8 envs, whose episodes earn that iteration's return.
Without a folder, SB3 learns CartPole, and its learning rate is raised halfway.
"""

import argparse
import contextlib
import io
import json
import logging
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np

from isaaclab_capture import get_adapter, wrap_sensor_capture

_STEPS, _ENVS = 24, 8


class Replay(gym.vector.VectorEnv[Any, Any, Any]):
    metadata = {"autoreset_mode": gym.vector.AutoresetMode.SAME_STEP}  # noqa: RUF012
    num_envs = _ENVS

    def __init__(self, returns: np.ndarray) -> None:
        self._returns, self._steps = returns, 0
        self._random = np.random.default_rng(0)

    def reset(self, **_: Any) -> Any:
        return self._random.random((_ENVS, 1)), {}

    def step(self, actions: Any) -> Any:
        reward = np.full(_ENVS, self._returns[self._steps // _STEPS] / _STEPS)
        self._steps += 1
        is_over = np.full(_ENVS, self._steps % _STEPS == 0)
        return self._random.random((_ENVS, 1)), reward, np.zeros(_ENVS, bool), is_over, {}


def returns_by_iteration(path: Path, step_unit: str) -> np.ndarray:
    curves = np.load(path)
    is_known = np.isfinite(curves["return"])
    steps = curves["step"][is_known] / (1 if step_unit == "iteration" else _STEPS)
    return curves["return"][is_known][np.searchsorted(steps, np.arange(steps[0], steps[-1] + 1), "right") - 1]


def collapses(returns: np.ndarray) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
        env = wrap_sensor_capture(Replay(returns), folder, {"capture_anomalies": "warn"})
        env.reset()
        for _ in range(len(returns) * _STEPS):
            env.step(np.zeros((_ENVS, 1)))
        env.close()
        return _stored(folder)


def _stored(folder: str) -> list[dict[str, Any]]:
    log = Path(folder, "incidents", "incidents.jsonl")
    lines = map(json.loads, log.read_text().splitlines() if log.exists() else [])
    return [line for line in lines if line["kind"] == "collapse"]


def collapses_of_a_real_learner() -> list[dict[str, Any]]:
    from stable_baselines3 import PPO
    from stable_baselines3.common.callbacks import CheckpointCallback
    from stable_baselines3.common.env_util import make_vec_env

    with tempfile.TemporaryDirectory() as folder:
        env = get_adapter("sb3").wrap(make_vec_env("CartPole-v1", 16, seed=0), folder, {"capture_auto": True})
        rate = lambda left: 1e-3 if left > 0.5 else 0.5  # noqa: E731
        agent = PPO("MlpPolicy", env, rate, n_steps=32, batch_size=256, seed=0, device="cpu")
        agent.learn(16 * 6000, CheckpointCallback(500, folder))
        env.close()
        return _stored(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--labels", nargs="*", help="only the runs with these labels")
    args = parser.parse_args()
    if args.folder is None:
        print(*(json.dumps(line) for line in collapses_of_a_real_learner()))
        return
    logging.disable(logging.WARNING)
    alarms = defaultdict(list)
    for run in json.loads((args.folder / "index.json").read_text())["runs"]:
        if not args.labels or run["label"] in args.labels:
            found = collapses(returns_by_iteration(args.folder / f"{run['name']}.npz", run["step_unit"]))
            alarms[run["label"]].append(bool(found))
            if found:
                print(f"{run['name']} ({run['label']}): {found[0]['message'].partition(', so')[0]}", flush=True)
    for label, found_in in alarms.items():
        print(f"{label}: a collapse in {sum(found_in)} of {len(found_in)} runs")


if __name__ == "__main__":
    main()
