"""Stable-Baselines3's PPO."""

import io
import json
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

import gymnasium as gym
import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.logger import configure

from isaaclab_capture.errors import ConfigError
from isaaclab_capture_adapters._spaces import describe_box
from isaaclab_capture_entrypoints.trainers import BaseTrainer, Run, Settings, State

_SMALLEST_IMAGE = 36


class Trainer(BaseTrainer):
    checkpoint_suffix = ".zip"

    @staticmethod
    def defaults(images: bool) -> Settings:
        return {
            "n_steps": 32,
            "n_epochs": 4,
            "batch_size": 128,
            "learning_rate": 3e-4 if images else 1e-3,
            "gamma": 0.99,
            "gae_lambda": 0.95,
            "clip_range": 0.2,
            "clip_range_vf": None,
            "max_grad_norm": 1.0,
            "ent_coef": 0.0,
            "vf_coef": 0.05 if images else 0.5,
            "target_kl": None,
            "normalize_advantage": True,
            "policy_kwargs": {"net_arch": [64, 64], "log_std_init": -0.5, "ortho_init": True},
        }

    def __init__(self, env: Any, settings: Settings, run: Run) -> None:
        self.rollout_steps = settings["n_steps"]
        self._require_samples(env.num_envs)
        policy, options = _choose_policy(env.observation_space)
        settings = {
            **settings,
            "batch_size": min(settings["batch_size"], self.rollout_steps * env.num_envs),
            "policy_kwargs": {**settings["policy_kwargs"], **options},
        }
        self._model = PPO(policy, env, seed=run.seed, device=run.device, **settings)
        # `tensorboard_log` would add a folder named PPO_1.
        self._model.set_logger(configure(str(run.folder), ["tensorboard"]))

    def learn(self, iterations: int, after_iteration: Callable[[], None]) -> None:
        for _ in range(iterations):
            self._model.learn(self.rollout_steps * self._model.n_envs, reset_num_timesteps=False)
            # SB3 would write the losses only after the next rollout, and so never the last ones.
            self._model.logger.dump(self._model.num_timesteps)
            after_iteration()

    def state(self) -> State:
        return self._model.get_parameters()

    def restore(self, state: State) -> None:
        self._model.set_parameters(state)

    def save(self, file: BinaryIO) -> None:
        vars(self._model)["iteration"] = self.iteration  # SB3 stores every attribute.
        self._model.save(file)  # type: ignore[arg-type]

    def load(self, path: Path) -> None:
        # SB3's own loaders unpickle parts of the entry `data` and, in some versions, the weights too.
        state = {}
        with zipfile.ZipFile(path) as archive:
            data = json.loads(archive.read("data"))
            for name in self.state():
                stored = io.BytesIO(archive.read(f"{name}.pth"))
                state[name] = torch.load(stored, map_location="cpu", weights_only=True)
        self.restore(state)
        self._model.num_timesteps = int(data["num_timesteps"])
        self.iteration = int(data.get("iteration", 0))

    def close(self) -> None:
        self._model.logger.close()


def _choose_policy(space: Any) -> tuple[str, dict[str, Any]]:
    is_dict = isinstance(space, gym.spaces.Dict)
    images = [part for part in (space.values() if is_dict else [space]) if describe_box(part).is_image]
    for image in images:
        if not describe_box(image, _SMALLEST_IMAGE).is_image:
            raise ConfigError(
                f"An image of shape {image.shape} is unsupported by sb3, whose CNN needs {_SMALLEST_IMAGE} pixels "
                "on each side. Enlarge it, or choose another --rl_library."
            )
    options = {"normalize_images": all(image.dtype == np.uint8 for image in images)}
    return "MultiInputPolicy" if is_dict else "CnnPolicy" if images else "MlpPolicy", options
