"""Bugs planted in Isaac Lab's manager-based cartpole. Each incident must name the line to open."""

import json
import math

import h5py
import numpy as np
import pytest
import torch
from isaaclab.managers import EventTermCfg, ObservationTermCfg, RewardTermCfg

from isaaclab_capture import replay, wrap_sensor_capture
from tests.isaaclab.live import WITHOUT_CAMERA, live_env
from tests.monitor.robots import incidents

ENVS, CULPRIT, ONSET, STEPS = 12, 11, 40, 48


class Bug:
    """The one that is switched on. The task has all of them, so that it is built only once."""

    name = None


def strikes(env, name):
    """(N,) flags."""
    is_on = Bug.name == name and env.common_step_counter == ONSET
    return (torch.arange(env.num_envs) == CULPRIT) & is_on


def closeness(env):
    distance = 1 + env.scene["robot"].data.joint_pos.torch[:, 0].abs()
    distance = distance.masked_fill(strikes(env, "division by zero"), 0)
    return 1 / distance.masked_fill(strikes(env, "small term jumps"), 1e-4)


def grip(env):
    fingers = env.scene["robot"].data.joint_pos.torch.abs()
    fingers[:, 1] -= 100 * strikes(env, "root of a negative")
    return fingers.sqrt()


def shove(env, env_ids):
    robot = env.scene["robot"]
    for name, speed in {"physics blows up": 1e7, "physics gives nan": math.nan}.items():
        if Bug.name == name and env.common_step_counter == ONSET - 1:
            ids = torch.tensor([CULPRIT], dtype=torch.int32)
            robot.write_joint_velocity_to_sim_index(velocity=torch.tensor([[speed, 0.0]]), env_ids=ids)


def bad_start(env, env_ids):
    if Bug.name == "reset gives nan" and env.common_step_counter == ONSET:
        ids = torch.tensor([CULPRIT], dtype=torch.int32)
        env.scene["robot"].write_joint_position_to_sim_index(position=torch.tensor([[0, math.nan]]), env_ids=ids)


def plant(cfg):
    cfg.scene.ground = None  # its asset is on a server
    cfg.rewards.closeness = RewardTermCfg(func=closeness, weight=1e-2)
    cfg.observations.policy.grip = ObservationTermCfg(func=grip)
    cfg.observations.policy.unused = ObservationTermCfg(func=lambda env: torch.zeros(env.num_envs, 1))
    cfg.events.shove = EventTermCfg(func=shove, mode="interval", interval_range_s=(0, 0), is_global_time=True)
    cfg.events.bad_start = EventTermCfg(func=bad_start, mode="reset")


@pytest.fixture(scope="module")
def task():
    with live_env(WITHOUT_CAMERA, ENVS, edit=plant) as env:
        yield env


def roll(env, bug=None, before_step=lambda step, action: None):
    """The observations and rewards of a seeded rollout."""
    Bug.name, env.unwrapped.common_step_counter = bug, 0
    generator = torch.Generator().manual_seed(0)
    env.reset(seed=1)
    seen = []
    for step in range(1, STEPS + 1):
        action = torch.randn((ENVS, 1), generator=generator) * 0.3
        before_step(step, action)
        observation, reward, *_ = env.step(action)
        seen += [observation["policy"].clone(), reward.clone()]
    return seen


def watch(task, folder, bug=None, before_step=lambda step, action: None):
    env = wrap_sensor_capture(task, folder, {"capture_anomalies": "warn"})
    try:
        roll(env, bug, before_step)
    finally:
        env.capture_session.close()
    return incidents(folder)


def recording(folder, incident):
    return folder / "incidents" / incident["recording"]


def test_a_healthy_run_has_no_incident_and_its_notices_name_terms(task, tmp_path):
    assert watch(task, tmp_path) == []
    health = json.loads((tmp_path / "incidents" / "health.json").read_text())
    constant = {notice["term"] for notice in health["notices"] if notice["kind"] == "constant"}
    assert "unused" in constant
    assert "success_rate" not in constant, "its weight is 0"
    assert {"reward/closeness", "observation/policy/grip", "action/joint_effort"} <= health["fields"].keys()
    assert {"time_out", "cart_out_of_bounds"} <= health["episodes"]["ended_by"].keys()


def test_training_sees_the_same_bits_with_everything_on(task, tmp_path):
    roll(task)  # the first rollout of a process differs from the later ones
    plain = roll(task)
    env = wrap_sensor_capture(task, tmp_path, {"capture_anomalies": "stop", "capture_endings": "worst"})
    watched = roll(env)
    env.capture_session.close()
    assert all(torch.equal(one, other) for one, other in zip(plain, watched, strict=True))
    assert "_reset_idx" not in vars(task.unwrapped)


def test_a_reward_term_that_divides_by_zero(task, tmp_path):
    (incident,) = watch(task, tmp_path, "division by zero")
    assert (incident["kind"], incident["field"], incident["term"]) == ("nonfinite", "reward", "closeness")
    assert incident["message"].startswith(f"reward term `closeness` is inf in env 11 at step {ONSET};")
    assert "state were ordinary, so look at this term" in incident["message"]
    with h5py.File(recording(tmp_path, incident)) as file:
        terms = sum(term[()] for term in file["terms/reward"].values())
        np.testing.assert_allclose(terms, file["reward"][()], atol=1e-6)
        np.testing.assert_allclose(file["terms/action/joint_effort"][()], 100 * file["action"][()], rtol=1e-6)
        assert list(file["names/state/robot/joint_position"].asstr()) == ["slider_to_cart", "cart_to_pole"]


def test_a_small_term_is_judged_on_its_own_scale(task, tmp_path):
    (incident,) = watch(task, tmp_path, "small term jumps")
    assert (incident["kind"], incident["term"], incident["env_ids"]) == ("spike", "closeness", [CULPRIT])


def test_an_observation_term_that_takes_the_root_of_a_negative(task, tmp_path):
    (incident,) = watch(task, tmp_path, "root of a negative")
    assert (incident["field"], incident["term"], incident["element"]) == ("observation/policy", "grip", [5])
    assert "`policy/grip[1]`" in incident["message"]
    assert "look at this term" in incident["message"]


def test_a_blow_up_that_ends_its_episode_is_kept_from_before_the_reset(task, tmp_path):
    (incident,) = watch(task, tmp_path, "physics blows up")
    assert incident["message"].startswith("state `robot/joint_velocity[slider_to_cart]` is 1e+07 in env 11")
    assert "look at the physics" in incident["message"]
    with h5py.File(recording(tmp_path, incident)) as file:
        row = list(file["global_step"]).index(ONSET)
        assert file["terms/termination/cart_out_of_bounds"][row, 0]
        assert abs(file["state/robot/joint_position"][row, 0, 0]) > 3
        assert abs(file["state_after_reset/robot/joint_position"][row, 0, 0]) <= 1


def test_physics_that_gives_nan_is_not_blamed_on_a_term(task, tmp_path):
    (incident, *_) = watch(task, tmp_path, "physics gives nan")
    assert "state `robot/joint_velocity[slider_to_cart]`" in incident["message"]
    assert "look at the physics" in incident["message"]


def test_a_reset_that_gives_nan(task, tmp_path):
    def time_out(step, action):
        if step == ONSET:
            task.unwrapped.episode_length_buf[CULPRIT] = task.unwrapped.max_episode_length

    (incident, *_) = watch(task, tmp_path, "reset gives nan", time_out)
    assert "state `robot/joint_position[cart_to_pole]`" in incident["message"]
    assert "look at how the env is reset" in incident["message"]


@pytest.mark.parametrize(("bad_scale", "kind"), [(math.nan, "nonfinite"), (1e6, "spike")])
def test_an_action_term_that_spoils_an_ordinary_action(task, tmp_path, monkeypatch, bad_scale, kind):
    term = task.unwrapped.action_manager.get_term("joint_effort")

    def spoil(step, action):
        scale = torch.full((ENVS, 1), 100.0)
        scale[CULPRIT] = bad_scale if step == ONSET else 100
        monkeypatch.setattr(term, "_scale", scale)

    (incident, *_) = watch(task, tmp_path, before_step=spoil)
    assert (incident["kind"], incident["field"], incident["term"]) == (kind, "action", "joint_effort")
    assert incident["message"].startswith("applied action `joint_effort[slider_to_cart]` is ")
    assert "The raw action was ordinary" in incident["message"]


def test_a_policy_that_gives_nan(task, tmp_path):
    def spoil(step, action):
        action[CULPRIT] = math.nan if step == ONSET else action[CULPRIT]

    (incident, *_) = watch(task, tmp_path, before_step=spoil)
    assert incident["message"].startswith("action term `joint_effort[slider_to_cart]` is nan in env 11")
    assert "The action went bad first" in incident["message"]


def test_a_replay_comes_to_the_same_fault(task, tmp_path):
    (incident,) = watch(task, tmp_path, "division by zero")
    result = replay(task, recording(tmp_path, incident), lead=20)
    assert result.steps[0] <= ONSET - 10
    assert result.max_error < 1e-4
    assert result.rewards[list(result.steps).index(ONSET)] == math.inf


def test_without_the_private_table_of_rewards_there_is_one_warning(task, tmp_path, monkeypatch, caplog):
    class Renamed:
        def __getattr__(self, name):
            if name == "_step_reward":
                raise AttributeError(name)
            return getattr(manager, name)

    manager = task.unwrapped.reward_manager
    monkeypatch.setattr(task.unwrapped, "reward_manager", Renamed())
    (incident,) = watch(task, tmp_path, "division by zero")
    assert (incident["field"], incident["term"]) == ("reward", None)
    assert caplog.text.count("without the names of reward terms") == 1
