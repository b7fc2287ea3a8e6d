"""Robots with named terms and a state, as a manager-based task has them."""

import pytest
import torch

from isaaclab_capture import wrap_sensor_capture
from isaaclab_capture.simulators import Names, Terms
from isaaclab_capture.simulators.isaaclab.simulator import IsaacLabSimulator
from tests.monitor.robots import Robots
from tests.plugins import register


class Arms(Robots):
    """`fault` may also change `closeness`, `speed_of_joints`, `scan` and `table`."""

    def observe(self):
        return {"policy": self.scan, "table": self.table}

    def measure(self):
        self.speed_of_joints = self.phase.cos()
        self.closeness = 1 + self.phase[:, 0].sin() / 2
        self.scan = (self.phase[:, :1] + torch.arange(235) / 9).sin()
        self.scan[:, 0] *= 50
        self.table = self.scan[:, 1:13].reshape(-1, 4, 3).clone()

    def draw(self, phase):
        super().draw(phase)
        self.measure()

    def step(self, action):
        observation, _, *rest = super().step(action)
        return observation, self.closeness + 0.25, *rest


class ArmSimulator(IsaacLabSimulator):
    priority = IsaacLabSimulator.priority + 1

    @classmethod
    def recognises(cls, env):
        return isinstance(env, Arms)

    def terms(self):
        env = self.env
        if not env.steps:
            return Terms(termination={"fell": torch.zeros(env.num_envs, dtype=torch.bool)})
        reward = {"alive": torch.full((env.num_envs,), 0.25), "closeness": env.closeness}
        return Terms(termination={"fell": env.done}, reward=reward, action={"torque": 10 * env.action})

    def names(self):
        return Names(state={"arm/joint_vel": ["shoulder", "elbow"]})

    def state(self):
        return {"arm/joint_vel": self.env.speed_of_joints}


def train(folder, fault=lambda env: None, steps=130, size=32, **flags):
    """Under the checks, and whatever else the `flags` ask for."""
    with pytest.MonkeyPatch.context() as patch:
        register(patch, folder.parent / f"{folder.name}_plugin", "simulators", arms=ArmSimulator)
        env = wrap_sensor_capture(Arms(fault, size=size), folder, {"capture_anomalies": "warn", **flags})
    env.reset()
    try:
        for step in range(1, steps + 1):
            env.step(torch.full((8, 2), step / 1000))
    finally:
        env.close()
