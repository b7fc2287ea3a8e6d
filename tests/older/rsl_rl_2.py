"""RSL-RL 2.3, of Isaac Lab 2.2 and earlier, which has no TensorDict."""

import sys

import pytest
import torch
from rsl_rl.runners import OnPolicyRunner

from isaaclab_capture import get_adapter
from isaaclab_capture.errors import ConfigError
from isaaclab_capture_adapters.conformance._envs import BatchedEnv
from tests.scripted import flags, read_pngs, read_summary


class Native:
    num_envs, num_actions, max_episode_length, device, cfg = 4, 2, 100, "cpu", None

    def __init__(self):
        self.env = BatchedEnv(num_envs=4)
        self.episode_length_buf = torch.zeros(4, dtype=torch.long)
        self.env.reset()

    def get_observations(self):
        return self.env.observation.clone(), {"observations": {}}

    def step(self, actions):
        _, reward, terminated, truncated, _ = self.env.step(actions.clone())
        observation, extras = self.get_observations()
        return observation, reward.clone(), terminated | truncated, extras


@pytest.fixture(autouse=True)
def _no_tensordict(monkeypatch):
    monkeypatch.setitem(sys.modules, "tensordict", None)


def test_an_env_of_its_own_is_captured(tmp_path, frames):
    env = get_adapter("rsl_rl").wrap(Native(), tmp_path, flags())
    config = {
        "num_steps_per_env": 8,
        "save_interval": 50,
        "empirical_normalization": False,
        "policy": {"class_name": "ActorCritic", "actor_hidden_dims": [8], "critic_hidden_dims": [8]},
        "algorithm": {"class_name": "PPO"},
    }
    OnPolicyRunner(env, config, log_dir=str(tmp_path)).learn(1)
    env.close()
    assert (len(read_pngs(frames)), read_summary(frames)["errors"]) == (9, 0)


def test_a_gymnasium_env_gets_an_error_with_the_version_and_the_way_that_works(tmp_path):
    with pytest.raises(ConfigError, match=r"rsl-rl-lib 2\.3\.3 is installed.*wrap_sensor_capture.*RslRlVecEnvWrapper"):
        get_adapter("rsl_rl").wrap(BatchedEnv(), tmp_path, flags())
