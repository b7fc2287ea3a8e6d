"""A simulator that gives its own poses, each of which says which env and step it is of."""

import gymnasium as gym
import numpy as np
import pytest
import torch

from isaaclab_capture import wrap_sensor_capture
from isaaclab_capture.simulators import Names, Scene, Shape, Term
from isaaclab_capture.simulators.gymnasium import GymnasiumSimulator
from isaaclab_capture.simulators.hooks import preceded
from tests.plugins import register

SPEED = 0.125  # metres a step
GREEN, YELLOW = (0, 0.8, 0, 1), (0.9, 0.9, 0, 1)


class Carts(gym.Env):
    """A green cart with a yellow mast drives along x, at y = its env. Env i's episodes last `length` + i steps.

    `fault(env)` may change `poses` after each step.
    """

    def __init__(self, num_envs=3, length=20, fault=None, spare_bodies=0):
        self.num_envs, self.fault, self.steps = num_envs, fault, 0
        self.ids = torch.arange(num_envs)
        self.lengths = length + self.ids % 3
        self.age = torch.zeros(num_envs, dtype=torch.long)
        self.poses = torch.zeros(num_envs, 2 + spare_bodies, 7)
        self.observation_space = self.action_space = gym.spaces.Box(-np.inf, np.inf, (num_envs, 2))

    def place(self):
        self.poses[:] = torch.tensor([0, 0, 0.2, 1, 0, 0, 0])
        self.poses[..., 0], self.poses[..., 1] = SPEED * self.age[:, None], self.ids[:, None]
        self.poses[:, 1, 2] = 0.7
        return torch.stack([self.age, self.ids], dim=1).float()

    def restart(self, done):
        self.age *= ~done
        return self.place()

    def reset(self, *, seed=None, options=None):
        return self.restart(torch.ones(self.num_envs, dtype=torch.bool)), {}

    def step(self, action):
        self.steps += 1
        self.age += 1
        observation = self.place()
        if self.fault:
            self.fault(self)
        done = self.age >= self.lengths
        if self.steps >= self.lengths[0].numpy(force=True):
            poses = self.poses.clone()
            observation = self.restart(done)
            self.poses[~done] = poses[~done]
        return observation, 1 + self.age / 100, done, torch.zeros_like(done), {}


class CartSimulator(GymnasiumSimulator):
    priority = 0

    @classmethod
    def recognises(cls, env):
        return isinstance(env, Carts)

    def names(self):
        return Names(action=[Term("motors", (2,), ("wheel", "swivel"))])

    def scene(self):
        shapes = [
            Shape("plane"),
            Shape("box", 0, size=(0.4, 0.25, 0.15), colour=GREEN),
            Shape("capsule", 1, size=(0.1, 0.1, 0.25), colour=YELLOW),
        ]
        spare = [f"spare {number}" for number in range(self.env.poses.shape[1] - 2)]
        joints = {"wheel": 0, "swivel": 1}
        return Scene(bodies=["cart", "<b>mast</b>", *spare], shapes=shapes, joints=joints, step_seconds=0.02)

    def poses(self):
        return {"cart": self.env.poses}

    def stepping(self, before_reset):
        return preceded(self.env, "restart", before_reset)


def wrap(env, folder, simulator=CartSimulator, **flags):
    with pytest.MonkeyPatch.context() as patch:
        register(patch, folder.parent / f"{folder.name}_plugin", "simulators", carts=simulator)
        return wrap_sensor_capture(env, folder, {f"capture_{name}": value for name, value in flags.items()})


def drive(env, steps, nan_at=None):
    """At the step `nan_at`, env 1's action for the swivel is NaN."""
    env.reset()
    for step in range(1, steps + 1):
        action = torch.full((env.unwrapped.num_envs, 2), step % 7 / 7)
        if step == nan_at:
            action[1, 1] = torch.nan
        env.step(action)
    env.close()


def share_of(pixels, colour):
    """Of the pixels, those that are clearly `green`, `yellow`, `red` or `blue`."""
    red, green, blue = np.moveaxis(np.asarray(pixels)[..., :3].astype(int), -1, 0)
    masks = {
        "green": green > np.maximum(red, blue) + 50,
        "yellow": np.minimum(red, green) > blue + 60,
        "red": red > np.maximum(green, blue) + 80,
        "blue": blue > np.maximum(red, green) + 70,
    }
    return masks[colour].mean()
