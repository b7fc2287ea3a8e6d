"""Sliding squares that a test can break in any way, for the live checks."""

from argparse import Namespace
from types import SimpleNamespace

import gymnasium as gym
import torch

from isaaclab_capture import wrap_sensor_capture
from tests.scripted import Sensor, read_lines


class Robots(gym.Env):
    """Each env has a square that bounces about, and restarts somewhere else every `lifetime` steps or so.

    `fault(env)` runs at the end of each step, and may change `rgb`, `depth`, `state` and `reward` in place.
    """

    def __init__(self, fault=lambda env: None, num_envs=8, lifetime=40, speed=1.0, pixels=False, device="cpu", size=32):
        self.fault, self.num_envs, self.speed, self.pixels, self.device = fault, num_envs, speed, pixels, device
        self.generator = torch.Generator().manual_seed(0)
        self.lifetimes = (lifetime + torch.arange(num_envs) % 7).to(device)
        self.ages = torch.zeros(num_envs, dtype=torch.long, device=device)
        self.starts = torch.rand((64, num_envs, 2), generator=self.generator).to(device) * 7
        self.phase = self.starts[0].clone()
        self.axis = torch.linspace(0, 32, size, device=device)
        self.rgba = torch.full((num_envs, size, size, 4), 255, dtype=torch.uint8, device=device)
        self.rgb = self.rgba[..., :3]
        self.depth = torch.zeros((num_envs, size, size, 1), device=device)
        self.camera = Sensor({"rgba": self.rgba, "rgb": self.rgb, "depth": self.depth})
        self.scene = SimpleNamespace(sensors={"camera": self.camera})
        self.steps = 0

    def draw(self, phase):
        near = (self.axis - (16 + 12 * phase.sin())[..., None]).abs() < 4
        square = (near[:, 0, :, None] & near[:, 1, None, :])[..., None]
        self.rgb[...] = 100 + 120 * square
        self.depth[...] = torch.where(square, 2.0, torch.inf)
        self.depth[:, -4:] = 5.0

    def observe(self):
        return {"policy": self.rgb.clone() if self.pixels else self.state}

    def reset(self, *, seed=None, options=None):
        self.state = self.phase.sin()
        self.draw(self.phase)
        return self.observe(), {}

    def step(self, action):
        self.steps += 1
        self.action = action
        self.ages += 1
        self.before_reset = self.phase + 0.1 * self.speed
        self.done = self.ages >= self.lifetimes
        self.phase = torch.where(self.done[:, None], self.starts[self.steps % 64], self.before_reset)
        self.ages.masked_fill_(self.done, 0)
        self.state = self.phase.sin()
        self.reward = self.state[:, 0].clone()
        self.draw(self.phase)
        self.fault(self)
        return self.observe(), self.reward, self.done, torch.zeros_like(self.done), {}


def watch(inner, folder, steps, mode="warn", act=lambda step, action: None, **options):
    """Run `inner` under --capture_anomalies, and return its incidents."""
    args = Namespace(capture_anomalies=mode, **{f"capture_anomalies_{k}": v for k, v in options.items()})
    env = wrap_sensor_capture(inner, folder, args)
    try:
        env.reset()
        for step in range(1, steps + 1):
            action = torch.full((inner.num_envs, 2), step / 1000, device=inner.device)
            act(step, action)
            env.step(action)
    finally:
        env.close()
    return incidents(folder)


def incidents(folder):
    log = folder / "incidents" / "incidents.jsonl"
    return read_lines(log) if log.exists() else []


def brief(found):
    return [(incident["kind"], incident["field"], incident["env_ids"]) for incident in found]


def setting(name, index, value, when):
    """A fault that sets `env.<name>[index]` at the steps in `when`."""

    def fault(env):
        if env.steps in when:
            getattr(env, name)[index] = value

    return fault


def since(step):
    return range(step, 10**9)


def freezing(index, start):
    kept = {}

    def fault(env):
        if env.steps >= start:
            env.rgb[index] = kept.setdefault("rgb", env.rgb[index].clone())

    return fault
