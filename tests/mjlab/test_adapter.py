"""The RSL-RL adapter, under mjlab's runner."""

from dataclasses import asdict

import pytest
import torch
from mjlab.rl import MjlabOnPolicyRunner, RslRlVecEnvWrapper
from mjlab.tasks.registry import load_rl_cfg

from isaaclab_capture import get_adapter
from tests.mjlab.live import CARTPOLE, NUM_ENVS, make_env, random_actions, with_camera, without_auto_reset
from tests.monitor.robots import incidents
from tests.scripted import flags, read_pngs
from tests.stories import EpisodeBook, logged_episodes, read_endings

EVERYTHING = {
    "capture_env_sensors": 2,
    "capture_env_sensors_format": "file",
    "capture_anomalies": "warn",
    "capture_endings": "worst",
}


def trained_weights(env):
    runner = MjlabOnPolicyRunner(env, asdict(load_rl_cfg(CARTPOLE)), None, "cpu")
    runner.learn(2, init_at_random_ep_len=True)
    env.close()
    return torch.nn.utils.parameters_to_vector(runner.alg.get_policy().parameters())


@pytest.fixture(scope="module")
def plain_weights():
    return trained_weights(RslRlVecEnvWrapper(make_env(with_camera)))


@pytest.mark.parametrize("convert", [RslRlVecEnvWrapper, lambda env: env], ids=["their_wrapper", "bare"])
def test_training_is_captured_and_unchanged(tmp_path, frames, plain_weights, convert):
    env = get_adapter("rsl_rl").wrap(convert(make_env(with_camera)), tmp_path, EVERYTHING)
    assert torch.equal(trained_weights(env), plain_weights)
    assert len(read_pngs(frames / "front" / "rgb")) == 65
    assert read_endings(tmp_path / "endings")[0]["ended_by"] in ("pole_fell", "time_out")
    assert incidents(tmp_path) == []


def test_without_auto_reset_only_the_envs_that_ended_are_reset(tmp_path, frames):
    env = get_adapter("rsl_rl").wrap(make_env(without_auto_reset), tmp_path, flags(NUM_ENVS))
    book = EpisodeBook(NUM_ENVS)
    for action in random_actions(env, 50):
        _, reward, dones, _ = env.step(action)
        book.add(reward, dones)
        assert torch.equal(env.episode_length_buf == 0, dones)
    env.close()
    assert len(book.finished) >= NUM_ENVS
    assert logged_episodes(frames) == book.finished
