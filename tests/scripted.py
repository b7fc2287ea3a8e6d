"""An env whose pixels say which env and step they show, and readers for what capture wrote."""

import io
import json
from argparse import Namespace
from pathlib import Path
from types import SimpleNamespace

import gymnasium as gym
import numpy as np
import torch
from PIL import Image

SIZE = 8
REAL_FRAMES = Path(__file__).parent / "assets" / "isaaclab_frames.npz"


class Sensor:
    """Counts how often it is read."""

    def __init__(self, output=None, info=None):
        self.reads = 0
        self.contents = SimpleNamespace() if output is None else SimpleNamespace(output=output, info=info)

    @property
    def data(self):
        self.reads += 1
        return self.contents


class ScriptedEnv(gym.Env):
    """Batched and self-resetting as Isaac Lab's envs are, with buffers that are overwritten in place.

    The camera's colour is (env, calls of step() mod 256, step in the episode mod 256). Env i is done every
    `lengths[i]` steps. `sensors` replaces the camera.
    """

    def __init__(self, num_envs=4, lengths=None, sensors=None, device="cpu", size=SIZE):
        self.num_envs = num_envs
        self.observation_space = gym.spaces.Box(-np.inf, np.inf, (num_envs, 1))
        self.action_space = gym.spaces.Box(-1, 1, (num_envs, 1))
        self.lengths = torch.tensor(lengths or [10**9] * num_envs, device=device)
        self.ages = torch.zeros(num_envs, dtype=torch.long, device=device)
        self.done = torch.zeros(num_envs, dtype=torch.bool, device=device)
        self.ids = torch.arange(num_envs, device=device)
        self.rgba = torch.full((num_envs, size, size, 4), 255, dtype=torch.uint8, device=device)
        self.camera = Sensor({"rgb": self.rgba[..., :3]})
        self.scene = SimpleNamespace(sensors={"camera": self.camera} if sensors is None else sensors)
        self.steps = 0
        self.closed = False

    def observe(self):
        self.rgba[..., 0] = self.ids[:, None, None] % 256
        self.rgba[..., 1] = self.steps % 256
        self.rgba[..., 2] = self.ages[:, None, None] % 256
        return {"policy": self.ages[:, None].float()}

    def reset(self, *, seed=None, options=None):
        self.ages.zero_()
        return self.observe(), {}

    def step(self, action):
        self.steps += 1
        self.ages += 1
        self.done.copy_(self.ages >= self.lengths)
        self.ages.masked_fill_(self.done, 0)
        return self.observe(), self.ids + self.steps / 2, self.done, torch.zeros_like(self.done), {}

    def close(self):
        self.closed = True


def flags(views=4, **options):
    """A namespace with capture on; `format="file"` stands for --capture_env_sensors_format file."""
    options = {"format": "file", **options}
    return Namespace(capture_env_sensors=views, **{f"capture_env_sensors_{k}": v for k, v in options.items()})


def run(env, steps, close=True):
    env.reset()
    for _ in range(steps):
        env.step(torch.zeros(env.unwrapped.num_envs, 1))
    if close:
        env.close()


def read_pngs(folder):
    """Decoded pixels by path under `folder`."""
    paths = sorted(Path(folder).rglob("*.png"))
    return {path.relative_to(folder).as_posix(): np.asarray(Image.open(path)) for path in paths}


def read_events(folder):
    """Decoded pixels by (tag, step), through TensorBoard's own reader."""
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    events = EventAccumulator(str(folder), size_guidance={"images": 0}).Reload()
    return {
        (tag, image.step): np.asarray(Image.open(io.BytesIO(image.encoded_image_string)))
        for tag in events.Tags()["images"]
        for image in events.Images(tag)
    }


def read_lines(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def read_summary(folder):
    return json.loads((Path(folder) / "summary.json").read_text())


def view_colours(grid, count, size=SIZE):
    """The colour in the middle of each view of a standard grid."""
    border, columns = 2 * (count > 1), round(count**0.5)
    middles = [[border + (size + border) * place + size // 2 for place in divmod(i, columns)] for i in range(count)]
    return [tuple(grid[y, x].tolist()) for y, x in middles]


def show(folder, frames, data_type="rgb", info=None, **options):
    """The decoded pictures of a sensor whose output is each of `frames` in turn."""
    from isaaclab_capture import CaptureEnvSensors

    sensor = Sensor({}, info)
    count = len(frames[0])
    env = CaptureEnvSensors(ScriptedEnv(count, sensors={"s": sensor}), folder, 99, count, 99, "file", **options)
    for index, frame in enumerate(frames):
        sensor.contents.output[data_type] = frame
        env.step(torch.zeros(count, 1)) if index else env.reset()
    env.close()
    return list(read_pngs(folder).values())
