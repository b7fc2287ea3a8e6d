"""Small envs with the spaces and habits that users' tasks have. Importing this registers them as `Toy...-v0`."""

import os
import signal
from functools import partial

import gymnasium as gym
import numpy as np
from gymnasium import spaces

from isaaclab_capture import AnomalyError

VECTOR = spaces.Box(-1, 1, (3,))
IMAGE = spaces.Box(0, 255, (40, 40, 3), np.uint8)


class Toy(gym.Env):
    """Shows noise, and pays 1 for each step of a 5-step episode. `event` happens at step `at`."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 10}  # noqa: RUF012

    def __init__(self, sees=VECTOR, does=VECTOR, event=None, at=10, render_mode=None):
        self.observation_space, self.action_space, self.render_mode = sees, does, render_mode
        self.event, self.at, self.steps = event, at, 0

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        if seed is not None:
            self.observation_space.seed(seed)
        return self.observation_space.sample(), {}

    def step(self, action):
        assert self.action_space.contains(action)
        self.steps += 1
        event = self.event if self.steps == self.at else None
        if isinstance(event, signal.Signals):
            os.kill(os.getpid(), event)
        if event == "anomaly":
            raise AnomalyError("The reward of env 0 is NaN.")
        return self.observation_space.sample(), np.nan if event == "nan" else 1.0, self.steps % 5 == 0, False, {}

    def render(self):
        """Grey, at 10 levels for each step so far."""
        if self.event == "no picture" and self.steps == self.at:
            raise RuntimeError("the display is gone")
        return np.full((16, 16, 3), self.steps * 10 % 256, np.uint8)


class Blind(Toy):
    metadata = {"render_modes": []}  # noqa: RUF012


class Uneven(Toy):
    def step(self, action):
        self.steps += 1
        return self.observation_space.sample(), 1 / self.at, self.steps % self.at == 0, False, {}


def without_autoreset(num_envs, **_):
    """Each episode has a return of 1, and env i's have 2 + 2 * i steps."""
    makers = [partial(Uneven, at=2 + 2 * index) for index in range(num_envs)]
    return gym.vector.SyncVectorEnv(makers, autoreset_mode=gym.vector.AutoresetMode.DISABLED)


for name, options in {
    "": {},
    "Image": {"sees": IMAGE},
    "ChannelsFirst": {"sees": spaces.Box(0, 1, (1, 40, 40))},
    "SmallImage": {"sees": spaces.Box(0, 255, (20, 20, 3), np.uint8)},
    "Mixed": {"sees": spaces.Dict(wrist=IMAGE, joints=VECTOR)},
    "Groups": {"sees": spaces.Dict(policy=VECTOR, critic=spaces.Box(-1, 1, (5,)))},
    "Text": {"sees": spaces.Text(4)},
    "Buttons": {"does": spaces.MultiBinary(2)},
    "Anomaly": {"event": "anomaly"},
    "Nan": {"event": "nan"},
    "NoPicture": {"event": "no picture", "at": 1},
    "SIGINT": {"sees": IMAGE, "event": signal.SIGINT},
    "SIGTERM": {"sees": IMAGE, "event": signal.SIGTERM},
}.items():
    gym.register(f"Toy{name}-v0", Toy, kwargs=options)
gym.register("ToyBlind-v0", Blind)
gym.register("ToyUneven-v0", vector_entry_point=without_autoreset)
