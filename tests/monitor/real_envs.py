"""Real vector envs with a fault on top, for the live checks."""

import json
from argparse import Namespace

import gymnasium as gym
import numpy as np

from isaaclab_capture import wrap_sensor_capture
from tests.monitor.robots import incidents


class Spoiled(gym.vector.VectorWrapper):
    """`fault(env)` runs after each step, and may change `observation` and `reward` in place."""

    def __init__(self, env, fault):
        super().__init__(env)
        self.fault = fault
        self.steps = 0

    def step(self, actions):
        self.steps += 1
        self.observation, self.reward, *rest = self.env.step(actions)
        self.fault(self)
        return self.observation, self.reward, *rest


def batch(make, count=8, **options):
    return gym.vector.SyncVectorEnv([make] * count, **options)


def watch_real(inner, folder, steps, mode="warn", seed=0, act=None, **options):
    """Run a vector env under random actions or `act(step)`, and return its incidents."""
    args = Namespace(capture_anomalies=mode, **{f"capture_anomalies_{k}": v for k, v in options.items()})
    env = wrap_sensor_capture(inner, folder, args)
    env.action_space.seed(int(np.sum(seed)))
    try:
        env.reset(seed=seed)
        for step in range(1, steps + 1):
            env.step(act(step) if act else env.action_space.sample())
    finally:
        env.close()
    return incidents(folder)


def health(folder):
    return json.loads((folder / "incidents" / "health.json").read_text())


def notices(folder):
    return {(notice["kind"], notice["field"]): notice["message"] for notice in health(folder)["notices"]}
