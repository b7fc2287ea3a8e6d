"""A scripted legged robot with named terms and a state, and faults of its numbers with the suspect of each."""

from contextlib import contextmanager

import gymnasium as gym
import numpy as np

from isaaclab_capture.config import CaptureConfig
from isaaclab_capture.session import CaptureSession
from isaaclab_capture.simulators import Names, Simulator, Term, Terms
from isaaclab_capture.simulators.target import Target
from isaaclab_capture.storage.run_layout import CaptureFolders
from tests.monitor.robots import incidents

JOINTS = 6


class Biped(Simulator):
    """It is its own simulator. Its hooks `act`, `move`, `pay`, `restart` and `see` get it, to change in place."""

    autoreset = "same_step"
    num_envs = 32
    recognises = classmethod(lambda cls, env: False)

    def __init__(self, seed=0, **hooks):
        super().__init__(self, self)
        self.hooks, self.random, self.steps = hooks, np.random.default_rng(seed), 0
        self.angles, self.speeds, self.action = np.zeros((3, self.num_envs, JOINTS))
        self.velocity, self.age = np.zeros((self.num_envs, 3)), np.zeros(self.num_envs, int)
        self.weights = {"track": 1.0, "bounce": -2.0, "action_rate": -0.05, "collision": -1e-3}
        self.paid, self.ended, self.before_reset = {}, {}, lambda: None
        self.action_space = gym.spaces.Box(-np.inf, np.inf, (JOINTS,))

    def hook(self, name):
        self.hooks.get(name, lambda env: None)(self)

    def observe(self):
        self.seen = {"velocity": self.velocity.copy(), "angles": self.angles.copy(), "last_action": self.action.copy()}
        self.hook("see")
        return {"policy": np.hstack(list(self.seen.values())).astype(np.float32)}

    def policy(self):
        self.next_action = 0.5 * self.action + self.random.normal(0, 0.5, self.action.shape)
        self.hook("act")
        return self.next_action.astype(np.float32)

    def step(self, action):
        self.steps, self.age, change, self.action = (
            self.steps + 1,
            self.age + 1,
            action - self.action,
            action.astype(float),
        )
        self.speeds = 10 * (np.clip(0.25 * self.action, -1, 1) - self.angles)
        self.angles = self.angles + 0.02 * self.speeds
        self.velocity = 0.9 * self.velocity + self.random.normal(0, 0.1, self.velocity.shape)
        self.hook("move")
        raw = [
            np.exp(-(self.velocity[:, 0] ** 2)),
            self.velocity[:, 2] ** 2,
            (change**2).sum(axis=1),
            5 + self.angles[:, 0],
        ]
        self.paid = {
            name: 0.02 * weight * values for (name, weight), values in zip(self.weights.items(), raw, strict=True)
        }
        self.hook("pay")
        self.ended = {"time_out": self.age >= 150, "fell": ~(np.abs(self.velocity).max(axis=1) < 5)}
        self.ended["fell"] |= self.random.random(self.num_envs) < 0.003
        self.done = self.ended["time_out"] | self.ended["fell"]
        if self.done.any():
            self.before_reset()
            self.angles[self.done] = self.random.normal(0, 0.1, (self.done.sum(), JOINTS))
            self.velocity[self.done] = self.action[self.done] = self.age[self.done] = 0
            self.hook("restart")
        return self.observe(), sum(self.paid.values()), self.ended["fell"], self.done & ~self.ended["fell"], {}

    def terms(self):
        return Terms(
            reward=self.paid, termination=self.ended, action={"joints": 0.25 * self.action}, weight=self.weights
        )

    def names(self):
        return Names(
            observation={"policy": [Term("velocity", (3,)), Term("angles", (JOINTS,)), Term("last_action", (JOINTS,))]}
        )

    def state(self):
        return {"angles": self.angles, "speeds": self.speeds, "velocity": self.velocity}

    @contextmanager
    def stepping(self, before_reset):
        self.before_reset = before_reset
        yield


def session_of(robot, folder, **options):
    target = Target(
        env=robot, num_envs=robot.num_envs, autoreset="same_step", batched=True, render=None, simulator=robot
    )
    return CaptureSession(target, CaptureConfig.parse(**{"anomalies": "warn", **options}), CaptureFolders.under(folder))


def walk(robot, folder, steps, after_step=lambda robot: None, **options):
    """Its incidents."""
    session = session_of(robot, folder, **options)
    try:
        session.on_reset(robot.observe())
        for _ in range(steps):
            action = robot.policy()
            with np.errstate(all="ignore"):
                session.on_step(*session.run_step(action, lambda action=action: robot.step(action)))
            after_step(robot)
    finally:
        session.close()
    return incidents(folder)
