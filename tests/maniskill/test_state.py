"""ManiSkill's state in the recording of an incident."""

import numpy as np
import pytest
import torch
from mani_skill.vector.wrappers.gymnasium import ManiSkillVectorEnv

from isaaclab_capture import get_adapter, replay, wrap_sensor_capture
from isaaclab_capture.simulators.registry import find_simulator
from tests.maniskill.live import EPISODE_STEPS, make_env, random_actions
from tests.monitor.robots import incidents
from tests.stories import read_datasets


def record(env, log_dir):
    """The path of a recording whose reward is NaN in the last step of the first episode."""
    env.unwrapped.nan_reward_at = (1, EPISODE_STEPS)
    env = wrap_sensor_capture(ManiSkillVectorEnv(env), log_dir, {"capture_anomalies": "warn"})
    env.reset(seed=0)
    for action in random_actions(env, EPISODE_STEPS + 2):
        env.step(action)
    env.close()
    (incident,) = incidents(log_dir)
    assert "ended by `time_out`" in incident["message"]
    return log_dir / "incidents" / incident["recording"]


def test_the_state_is_that_from_before_the_reset(tmp_path):
    recorded = read_datasets(record(make_env(), tmp_path))

    twin = make_env()
    twin.reset(seed=0)
    for action in random_actions(twin, EPISODE_STEPS):
        twin.step(action)
    state = twin.unwrapped.get_state_dict()
    assert recorded["state/elapsed_steps"][:, 0].tolist() == [*range(EPISODE_STEPS + 1), 1, 2]
    np.testing.assert_array_equal(recorded["state/actors/cube"][EPISODE_STEPS], state["actors"]["cube"])
    np.testing.assert_array_equal(recorded["state/articulations/panda"][EPISODE_STEPS], state["articulations"]["panda"])


@pytest.mark.parametrize("control_mode", ["pd_joint_delta_pos", "pd_joint_target_delta_pos"])
def test_a_replay_follows_the_recording(tmp_path, control_mode):
    recording = record(make_env(control_mode=control_mode), tmp_path)
    replayed = replay(make_env(control_mode=control_mode), recording, lead=3)
    assert replayed.steps.tolist() == [EPISODE_STEPS - 2, EPISODE_STEPS - 1, EPISODE_STEPS]
    assert replayed.max_error < 1e-3


def test_joints_are_named():
    env = make_env()
    names = find_simulator(env).names().state["articulations/panda"]
    state = env.unwrapped.get_state_dict()["articulations"]["panda"][0]
    joint = env.unwrapped.agent.robot.joints_map["panda_joint4"]
    assert state[names.index("panda_joint4.pos")] == joint.qpos[0] != 0


def test_an_adapter_resets_the_raw_env_when_it_ends(tmp_path):
    env = get_adapter("rsl_rl").wrap(make_env(), tmp_path, {})
    dones = torch.cat([env.step(action)[2] for action in random_actions(env, EPISODE_STEPS + 1)])
    assert dones.nonzero().tolist() == [[EPISODE_STEPS - 1]]
    assert env.unwrapped.elapsed_steps == 1


def test_an_adapter_passes_on_the_vector_envs_last_observation(tmp_path):
    vector = ManiSkillVectorEnv(make_env(), ignore_terminations=True)
    env = get_adapter("rsl_rl").wrap(vector, tmp_path, {})
    for _ in range(EPISODE_STEPS):
        observation, _, dones, extras = env.step(torch.zeros(1, env.num_actions))
    env.close()
    assert dones.all()
    assert not torch.equal(extras["final_obs"]["policy"], observation["policy"])
