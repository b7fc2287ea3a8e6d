"""Playing a trace through the real wrapper, or through SB3's frame stack and our adapter."""

import contextlib
import copy
import io
import logging
import tempfile
from argparse import Namespace
from pathlib import Path

import gymnasium as gym
import numpy as np
from stable_baselines3.common.vec_env import DummyVecEnv, VecFrameStack

from benchmarks.zoo.traces import Trace
from isaaclab_capture import get_adapter, wrap_sensor_capture
from isaaclab_capture.storage.index import read_index

_STACKED_FRAMES = 4
_NOISE_PATTERNS = 37


class Replay(gym.vector.VectorEnv):
    """With `noise`, each value of each picture is off by up to two levels of a byte, afresh at every step."""

    def __init__(self, trace: Trace, *, noise: bool, stacks: bool = False) -> None:
        self.num_envs = trace.num_envs
        modes = gym.vector.AutoresetMode
        self.metadata = {"autoreset_mode": modes.SAME_STEP if trace.resets_in_same_step else modes.NEXT_STEP}
        self.trace = trace
        self.row = 0
        self._stacks = stacks
        self._stack = None
        self._generator = np.random.default_rng(0)
        self._noise = {
            key: self._generator.integers(-2, 3, (_NOISE_PATTERNS + self.num_envs, *values.shape[2:]), np.int16)
            for key, values in trace.observations.items()
            if noise and values.ndim >= 4
        }

    def _noisy(self, key: str, pictures: np.ndarray) -> np.ndarray:
        noise = self._generator.permutation(len(self._noise[key]))[: self.num_envs]
        if pictures.dtype == np.uint8:
            return (pictures + self._noise[key][noise]).clip(0, 255).astype(np.uint8)
        return pictures + self._noise[key][noise].astype(np.float32) / 255

    def observe(self) -> dict[str, np.ndarray]:
        observation = {key: values[self.row] for key, values in self.trace.observations.items()}
        observation |= {key: self._noisy(key, observation[key]) for key in self._noise}
        if not self._stacks:
            return observation
        # As `FrameStackObservation` does in each env.
        newest = observation["policy"][:, None]
        padded = np.repeat(newest, _STACKED_FRAMES, axis=1)
        shifted = padded if self._stack is None else np.concatenate([self._stack[:, 1:], newest], axis=1)
        self._stack = np.where(self.trace.begins[self.row, :, None, None, None], padded, shifted)
        return {"policy": self._stack}

    def reset(self, *, seed=None, options=None):
        return self.observe(), {}

    def step(self, actions):
        self.row += 1
        trace = self.trace
        return self.observe(), trace.rewards[self.row], trace.terminated[self.row], trace.truncated[self.row], {}


class _Sb3Replay(DummyVecEnv):
    """SB3's envs reset within the step that ends them, so here an episode ends where the next begins."""

    def __init__(self, replay: Replay) -> None:
        shape = (*replay.trace.observations["policy"].shape[2:], 1)
        stand_in = gym.Env()
        stand_in.observation_space = gym.spaces.Box(0, 255, shape, np.uint8)
        stand_in.action_space = gym.spaces.Discrete(int(replay.trace.actions.max()) + 1)
        super().__init__([lambda: copy.copy(stand_in)] * replay.num_envs)
        self._replay = replay

    def reset(self):
        return self._replay.observe()["policy"][..., None]

    def step_wait(self):
        observation, rewards, *_ = self._replay.step(self.actions)
        pictures, dones = observation["policy"][..., None], self._replay.trace.begins[self._replay.row]
        return pictures, rewards, dones, [{"terminal_observation": picture} for picture in pictures]


def watch(trace: Trace, stacked_by: str | None, *, noise: bool) -> list[dict]:
    """The incidents of a trace, each with the step at which its line was printed as `told_at`."""
    replay = Replay(trace, noise=noise, stacks=stacked_by == "gymnasium")
    told_at = []

    def note(record: logging.LogRecord) -> None:
        if "Incident (" not in record.getMessage():
            raise SystemExit(record.getMessage())  # a check has failed, and the count would mean nothing
        told_at.append(replay.row)

    handler = logging.Handler()
    handler.emit = note
    logger = logging.getLogger("isaaclab_capture")
    logger.addHandler(handler)
    try:
        with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
            _play(replay, stacked_by, folder)
            log = Path(folder, "incidents", "incidents.jsonl")
            incidents = list(read_index(log)) if log.exists() else []
    finally:
        logger.removeHandler(handler)
    return [incident | {"told_at": step} for incident, step in zip(incidents, told_at, strict=True)]


def _play(replay: Replay, stacked_by: str | None, folder: str) -> None:
    args = Namespace(capture_anomalies="warn")
    if stacked_by == "sb3":
        env = get_adapter("sb3").wrap(VecFrameStack(_Sb3Replay(replay), _STACKED_FRAMES), folder, args)
    else:
        env = wrap_sensor_capture(replay, folder, args)
    env.reset()
    for actions in replay.trace.actions[1:]:
        env.step(actions)
    replay.row += 1  # what is told only at the end is late
    env.close()
