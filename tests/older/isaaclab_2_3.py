"""Isaac Lab 2.3's own launcher and wrappers, with the libraries that it pins. Isaac Sim, and so the env, is a stub."""

import argparse
import importlib.util
import signal
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest
import torch
import yaml

from isaaclab_capture import add_capture_args, get_adapter, wrap_sensor_capture
from isaaclab_capture.errors import ConfigError
from isaaclab_capture_adapters.conformance._envs import BatchedEnv
from tests.scripted import flags, read_pngs, read_summary

SOURCE = Path(importlib.util.find_spec("isaaclab").origin).parent / "source"
ROLLOUT = 8


class DirectRLEnv(BatchedEnv):
    max_episode_length = 100
    cfg = SimpleNamespace(is_finite_horizon=False)
    state_space = None

    def __init__(self):
        super().__init__(num_envs=4)
        self.episode_length_buf = torch.zeros(4, dtype=torch.long)

    def _get_observations(self):
        return {"policy": self.observation}

    def step(self, action):
        observation, reward, terminated, truncated, _ = super().step(action.clone())
        return {"policy": observation["policy"].clone()}, reward.clone(), terminated, truncated, {}


@pytest.fixture
def load(monkeypatch):
    """Runs one of Isaac Lab's files."""
    for name in ("isaacsim", "carb", "omni", "omni.timeline", "omni.kit", "omni.kit.widget", "omni.kit.widget.toolbar"):
        monkeypatch.setitem(sys.modules, name, MagicMock())
    monkeypatch.setitem(sys.modules, "pxr", MagicMock())
    envs = SimpleNamespace(
        DirectRLEnv=DirectRLEnv, ManagerBasedRLEnv=DirectRLEnv, DirectMARLEnv=MagicMock, VecEnvObs=dict
    )
    monkeypatch.setitem(sys.modules, "isaaclab.envs", envs)

    def load(path):
        spec = importlib.util.spec_from_file_location("of_isaac_lab", SOURCE / path)
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return module

    return load


@pytest.mark.parametrize("capture_first", [True, False])
@pytest.mark.parametrize(
    ("arguments", "cameras"),
    [
        (["--capture_env_sensors", "4"], True),
        (["--capture_env_sensors_ids", "1,2"], True),
        (["--capture_env_sensors", "0"], False),
        (["--capture_env_sensors", "0", "--enable_cameras"], True),
    ],
)
def test_the_launcher_takes_our_flags_in_either_order(load, monkeypatch, capture_first, arguments, cameras):
    launcher = load("isaaclab/isaaclab/app/app_launcher.py").AppLauncher
    monkeypatch.setattr(sys, "argv", ["train.py", "--headless", *arguments])
    monkeypatch.setenv("EXP_PATH", str(SOURCE))
    monkeypatch.setattr(signal, "signal", lambda *_: None)  # it would take SIGSEGV from pytest
    monkeypatch.setattr(launcher, "is_isaac_sim_version_4_5", lambda self: False)
    monkeypatch.setattr(launcher, "_create_app", lambda self: None)
    parser = argparse.ArgumentParser()
    adders = [add_capture_args, launcher.add_app_launcher_args]
    for add in adders if capture_first else reversed(adders):
        add(parser)
    args, _ = parser.parse_known_args()
    assert launcher(args)._sim_experience_file.endswith("headless.rendering.kit") == cameras


def train_rsl_rl(load, capture, folder):
    from rsl_rl.runners import OnPolicyRunner

    env = capture(load("isaaclab_rl/isaaclab_rl/rsl_rl/vecenv_wrapper.py").RslRlVecEnvWrapper)
    config = {
        "num_steps_per_env": ROLLOUT,
        "save_interval": 50,
        "obs_groups": {"policy": ["policy"], "critic": ["policy"]},
        "policy": {"class_name": "ActorCritic", "actor_hidden_dims": [8], "critic_hidden_dims": [8]},
        "algorithm": {"class_name": "PPO"},
    }
    OnPolicyRunner(env, config, log_dir=str(folder)).learn(1, init_at_random_ep_len=True)
    return env


def train_skrl(load, capture, folder):
    from skrl.utils.runner.torch import Runner

    env = capture(load("isaaclab_rl/isaaclab_rl/skrl.py").SkrlVecEnvWrapper)
    config = yaml.safe_load(
        (SOURCE / "isaaclab_tasks/isaaclab_tasks/direct/cartpole/agents/skrl_ppo_cfg.yaml").read_text()
    )
    config["agent"].update(rollouts=ROLLOUT, mini_batches=1)
    config["agent"]["experiment"]["directory"] = str(folder)
    config["trainer"].update(timesteps=ROLLOUT, close_environment_at_exit=False)
    Runner(env, config).run()
    return env


def train_rl_games(load, capture, folder):
    from rl_games.common import env_configurations, vecenv
    from rl_games.torch_runner import Runner

    theirs = load("isaaclab_rl/isaaclab_rl/rl_games/rl_games.py")
    env = capture(lambda env: theirs.RlGamesVecEnvWrapper(env, "cpu", 100.0, 1.0))
    vecenv.register("IsaacRlgWrapper", theirs.RlGamesGpuEnv)
    env_configurations.register("rlgpu", {"vecenv_type": "IsaacRlgWrapper", "env_creator": lambda **_: env})
    agent = SOURCE / "isaaclab_tasks/isaaclab_tasks/direct/cartpole/agents/rl_games_ppo_cfg.yaml"
    config = yaml.safe_load(agent.read_text())
    config["params"]["config"].update(device="cpu", device_name="cpu", train_dir=str(folder), num_actors=4)
    config["params"]["config"].update(horizon_length=ROLLOUT, minibatch_size=4 * ROLLOUT, max_epochs=1)
    runner = Runner()
    runner.load(config)
    runner.run({"train": True})
    return env


TRAINERS = {"rsl_rl": train_rsl_rl, "skrl": train_skrl, "rl_games": train_rl_games}


@pytest.mark.parametrize("library", TRAINERS)
@pytest.mark.parametrize("way", ["two calls", "adapter"])
def test_training_is_captured(load, tmp_path, frames, library, way):
    def capture(their_wrapper):
        if way == "two calls":
            return their_wrapper(wrap_sensor_capture(DirectRLEnv(), tmp_path, flags()))
        return get_adapter(library).wrap(their_wrapper(DirectRLEnv()), tmp_path, flags())

    TRAINERS[library](load, capture, tmp_path).close()
    assert len(read_pngs(frames)) == read_summary(frames)["frames_written"] == ROLLOUT + 1
    assert read_summary(frames)["errors"] == 0


def test_rsl_rl_3_trains_on_a_converted_env(load, tmp_path, frames):
    train_rsl_rl(load, lambda _: get_adapter("rsl_rl").wrap(BatchedEnv(), tmp_path, flags()), tmp_path).close()
    assert len(read_pngs(frames)) == ROLLOUT + 1


@pytest.mark.parametrize(("library", "installed"), [("skrl", "skrl 1.4.3"), ("rl_games", "rl-games 1.6.1")])
def test_a_conversion_that_cant_work_names_the_version_and_the_way_that_does(tmp_path, library, installed):
    with pytest.raises(ConfigError, match=f"{installed} is installed.*Keep your version: call wrap_sensor_capture"):
        get_adapter(library).wrap(BatchedEnv(), tmp_path, flags())
    assert not list(tmp_path.iterdir())
