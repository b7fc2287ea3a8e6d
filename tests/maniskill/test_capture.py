"""`wrap_sensor_capture` round each form of ManiSkill's env."""

import gymnasium as gym
import numpy as np
import pytest
import torch
from mani_skill.utils.gym_utils import find_max_episode_steps_value
from mani_skill.utils.wrappers.gymnasium import CPUGymWrapper
from mani_skill.vector.wrappers.gymnasium import ManiSkillVectorEnv

from isaaclab_capture import wrap_sensor_capture
from isaaclab_capture.data.trees import leaves
from tests.maniskill.live import EPISODE_STEPS, SUCCESS_STEP, make_env, random_actions
from tests.monitor.robots import incidents
from tests.scripted import flags, read_lines, read_pngs
from tests.stories import EpisodeBook, logged_episodes, read_endings

STEPS = 2 * EPISODE_STEPS + SUCCESS_STEP

# How each form is made from the raw env, and whether the loop has to reset it.
FORMS = {
    "raw": (lambda env: env, True),
    "vector": (ManiSkillVectorEnv, False),
    "vector_without_auto_reset": (lambda env: ManiSkillVectorEnv(env, auto_reset=False), True),
    "single": (CPUGymWrapper, True),
    "single_in_gymnasiums_vector": (
        lambda env: gym.vector.SyncVectorEnv([lambda: CPUGymWrapper(env)], autoreset_mode="SameStep"),
        False,
    ),
}


def play(env, steps, resets_by_hand=False):
    """The episodes, and everything that the env returned."""
    torch.manual_seed(0)  # for the resets after the first
    book, returned = EpisodeBook(1), [env.reset(seed=0)[0]]
    for action in random_actions(env.unwrapped.envs[0] if hasattr(env.unwrapped, "envs") else env, steps):
        observation, reward, terminated, truncated, _ = env.step(action.numpy().reshape(env.action_space.shape))
        returned += [observation, reward]
        book.add(reward, terminated | truncated)
        if resets_by_hand and (terminated | truncated):
            env.reset()
    env.close()
    return book.finished, dict(leaves(tuple(returned)))


@pytest.mark.parametrize("form", FORMS)
def test_episodes_are_those_that_the_loop_sees(tmp_path, frames, form):
    convert, resets_by_hand = FORMS[form]
    env = wrap_sensor_capture(convert(make_env("rgb")), tmp_path, flags(1))
    episodes, _ = play(env, STEPS, resets_by_hand)

    assert logged_episodes(frames) == episodes
    logged = [(line["episode"], line["length"], line["ended_by"]) for line in read_lines(frames / "episodes.jsonl")]
    assert logged == [(1, EPISODE_STEPS, "time_out"), (2, SUCCESS_STEP, "success"), (3, EPISODE_STEPS, "time_out")]
    first_steps = [line["step"] for line in read_lines(frames / "index.jsonl") if line["episode"] == 1]
    assert first_steps == list(range(EPISODE_STEPS + resets_by_hand))
    assert read_pngs(frames)


def test_success_is_a_rule_for_endings(tmp_path):
    play(wrap_sensor_capture(ManiSkillVectorEnv(make_env()), tmp_path, {"capture_endings": "success"}), STEPS)
    (ending,) = read_endings(tmp_path / "endings")
    assert (ending["length"], ending["ended_by"]) == (SUCCESS_STEP, "success")


def test_where_terminations_are_ignored_success_counts_at_the_end(tmp_path):
    env = ManiSkillVectorEnv(make_env(), ignore_terminations=True)
    play(wrap_sensor_capture(env, tmp_path, {"capture_endings": "success"}), STEPS)
    (ending,) = read_endings(tmp_path / "endings")
    assert (ending["length"], ending["ended_by"]) == (EPISODE_STEPS, "success,time_out")
    assert np.flatnonzero(ending["data"]["terms/termination/success"]).tolist() == [EPISODE_STEPS]


def test_attributes_are_still_reachable(tmp_path):
    raw = make_env()
    vector = ManiSkillVectorEnv(raw)
    env = wrap_sensor_capture(vector, tmp_path, flags())
    assert env.base_env is raw.unwrapped
    assert env.device == vector.device
    assert find_max_episode_steps_value(env._env) == EPISODE_STEPS  # as ManiSkill's own PPO asks
    env.close()

    env = wrap_sensor_capture(make_env(), tmp_path, flags())
    assert env.base_env is env.unwrapped
    env.close()


def test_the_env_returns_the_same_with_everything_on(tmp_path, frames):
    everything = {
        "capture_env_sensors": 1,
        "capture_env_sensors_format": "file",
        "capture_env_sensors_source": "observation,render",
        "capture_anomalies": "warn",
        "capture_endings": "worst,success",
    }
    options = {"obs_mode": "rgb+depth+segmentation", "render_mode": "rgb_array"}
    _, plain = play(ManiSkillVectorEnv(make_env(**options)), STEPS)
    _, captured = play(wrap_sensor_capture(ManiSkillVectorEnv(make_env(**options)), tmp_path, everything), STEPS)

    assert plain.keys() == captured.keys()
    assert all(torch.equal(plain[key], captured[key]) for key in plain)
    assert len(read_pngs(frames / "render")) == STEPS + 1
    assert incidents(tmp_path) == []
