import math

import gymnasium as gym
import numpy as np
import pytest
import torch

from isaaclab_capture import AnomalyError, CaptureEnvSensors
from tests.monitor.robots import Robots, brief, incidents, setting, since, watch


@pytest.mark.parametrize("value", [math.nan, math.inf, -math.inf])
@pytest.mark.parametrize(
    ("name", "index", "field", "element"),
    [("reward", 6, "reward", "reward"), ("state", (6, 1), "observation/policy", "observation/policy[1]")],
)
def test_a_nonfinite_value_is_placed_exactly(tmp_path, caplog, value, name, index, field, element):
    (incident,) = watch(Robots(setting(name, index, value, [21])), tmp_path, 22)
    assert (*brief([incident])[0], incident["step"]) == ("nonfinite", field, [6], 21)
    assert incident["message"].startswith(f"{element} is {value} in env 6 at step 21, so look at the env.")
    assert incident["contact_sheet"] in caplog.text


def test_a_bad_action_is_blamed_even_if_the_env_overwrites_it(tmp_path):
    def spread(env):
        env.state += env.action * 0
        env.reward += env.action[:, 1] * 0
        env.action.zero_()

    def act(step, action):
        action[3, 1] = math.nan if step >= 10 else 0

    (incident,) = watch(Robots(spread), tmp_path, 300, act=act)
    assert (incident["field"], incident["env_ids"], incident["step"]) == ("action", [3], 10)
    assert "action[1] is nan" in incident["message"]
    assert "The action went bad first" in incident["message"]


@pytest.mark.parametrize(("name", "field"), [("state", "observation/policy"), ("reward", "reward")])
def test_actions_that_a_bad_value_has_poisoned_join_its_incident(tmp_path, name, field):
    inner = Robots(setting(name, 2, math.nan, [20]))
    (incident,) = watch(inner, tmp_path, 70, act=spoiling(slice(None), range(49, 71)))
    assert (incident["field"], incident["step"], incident["count"]) == (field, 20, 1)
    assert incident["first_steps"] == [49, 49, 20, 49, 49, 49, 49, 49]
    assert "It has also reached action" in incident["message"]


def test_a_pixel_of_a_float_observation_is_found(tmp_path):
    class Floats(Robots):
        def observe(self):
            image = self.rgb / 255
            image[4, 7, 9, 2] = math.nan if self.steps == 3 else 0
            return {"camera": image, "depth": self.depth}

    (incident,) = watch(Floats(), tmp_path, 60)
    assert incident["message"].startswith("observation/camera[7, 9, 2] is nan in env 4 at step 3")


def test_a_fault_that_lasts_and_spreads_is_one_incident(tmp_path):
    def spreading(env):
        env.reward[: env.steps // 50] = math.nan

    assert brief(watch(Robots(spreading), tmp_path, 220)) == [("nonfinite", "reward", [0, 1, 2, 3])]


def test_a_fault_that_comes_back_is_counted_and_a_later_run_adds_to_the_log(tmp_path):
    (incident,) = watch(Robots(setting("reward", 1, math.nan, [5, 150])), tmp_path, 160)
    assert (incident["step"], incident["count"]) == (5, 2)
    found = watch(Robots(setting("reward", 1, math.nan, [7])), tmp_path, 9)
    assert len({incident["recording"] for incident in found}) == 2


@pytest.mark.parametrize(("value", "step"), [(1e20, 1), (1e6, 5), (-1e4, 50), (500, 50)])
@pytest.mark.parametrize(("name", "index", "field"), [("reward", 5, "reward"), ("state", (5, 1), "observation/policy")])
def test_a_spike_is_placed_exactly(tmp_path, value, step, name, index, field):
    (incident,) = watch(Robots(setting(name, index, value, [step])), tmp_path, 70)
    assert (*brief([incident])[0], incident["step"]) == ("spike", field, [5], step)


@pytest.mark.parametrize("rate", [1.1, 1.5, 3.0])
def test_a_steady_blow_up_is_a_spike(tmp_path, rate):
    def growing(env):
        env.state[1, 0] = min(rate ** max(env.steps - 40, 0), 1e30)

    assert brief(watch(Robots(growing), tmp_path, 260)) == [("spike", "observation/policy", [1])]


@pytest.mark.parametrize("mode", ["warn", "stop"])
@pytest.mark.parametrize("value", [100, 103, 137, 300, -30])
def test_a_bonus_or_a_mild_penalty_is_healthy(tmp_path, mode, value):
    assert watch(Robots(setting("reward", 2, value, [60, 190, 260])), tmp_path, 300, mode) == []


def test_a_fixed_threshold_flags_what_reaches_it(tmp_path):
    (incident,) = watch(Robots(setting("reward", 2, -1.7, [3])), tmp_path, 20, reward_threshold=1.7)
    assert (incident["kind"], incident["env_ids"], incident["step"]) == ("spike", [2], 3)


def test_stop_raises_from_the_very_step_with_the_recording_on_disk(tmp_path):
    inner = Robots(setting("reward", 3, math.inf, since(13)))
    env = CaptureEnvSensors(inner, tmp_path, 99, 1, 99, "file", anomalies="stop")
    env.reset()
    for _ in range(12):
        env.step(torch.zeros(8, 2))
    with pytest.raises(AnomalyError, match=r"reward is inf in env 3 at step 13.*Open .*\.png"):
        env.step(torch.zeros(8, 2))
    assert (tmp_path / "incidents" / incidents(tmp_path)[0]["recording"]).exists()
    assert len(list((tmp_path / "camera" / "rgb").iterdir())) == 14
    with pytest.raises(AnomalyError):  # a caller that goes on regardless still never gets the value
        env.step(torch.zeros(8, 2))
    env.close()


def test_a_plain_gymnasium_env_is_watched(tmp_path):
    rewards = iter([1, 1.5, np.nan])
    inner = gym.wrappers.TransformReward(gym.make("CartPole-v1"), lambda _: next(rewards))
    env = CaptureEnvSensors(inner, tmp_path, 0, 0, 0, anomalies="warn")
    env.reset(seed=0)
    for _ in range(3):
        env.step(0)
    env.close()
    assert [(i["field"], i["env_ids"], i["step"]) for i in incidents(tmp_path)] == [("reward", [0], 3)]


def test_an_integer_reward_among_floats_hides_nothing(tmp_path):
    rewards = iter([0.5, np.nan, -100, 0.5])
    inner = gym.wrappers.TransformReward(gym.make("Pendulum-v1"), lambda _: next(rewards))
    env = CaptureEnvSensors(inner, tmp_path, 0, 0, 0, anomalies="warn")
    env.reset(seed=0)
    for _ in range(4):
        env.step([0.0])
    env.close()
    assert [(i["kind"], i["step"]) for i in incidents(tmp_path)] == [("nonfinite", 2)]


@pytest.mark.parametrize("memory", ["256MB", "200kB"])
def test_a_flat_height_map_is_numbers_and_is_checked_even_if_it_cant_be_kept(tmp_path, memory):
    class Walking(Robots):
        def observe(self):
            heights = torch.zeros(8, 16, 48)
            heights[3, 2, 1] = 1e12 * (self.steps == 90)
            return {"heights": heights, "joints": self.state}

    found = watch(Walking(), tmp_path, 100, memory=memory)
    assert (brief(found), found[0]["step"]) == ([("spike", "observation/heights", [3])], 90)


def test_stop_keeps_a_depth_observation_without_a_finite_pixel_from_the_policy(tmp_path):
    class Seeing(Robots):
        def observe(self):
            return {"depth": self.depth}

    inner = Seeing(setting("depth", 2, math.nan, since(30)))
    with pytest.raises(AnomalyError, match="observation/depth"):
        watch(inner, tmp_path, 99, "stop")
    assert inner.steps == 30


def spoiling(env_ids, when):
    def act(step, action):
        if step in when:
            action[env_ids] = math.nan

    return act


@pytest.mark.parametrize(("envs", "step"), [([0], 20), ([0], 21), ([0, 1], 20)])
def test_an_action_that_was_nan_is_not_called_finite_even_if_it_is_muted(tmp_path, envs, step):
    inner = Robots(setting("state", envs, math.nan, [step]))
    (incident,) = watch(inner, tmp_path, 40, act=spoiling(0, [20]), ignore="nonfinite:action")
    assert "The action went bad first." in incident["message"]


def test_a_reward_that_cannot_be_stored_costs_no_check_of_the_rest(tmp_path, caplog):
    def fault(env):
        env.reward = torch.zeros(8, 2) if env.steps > 1 else env.reward
        setting("state", 3, math.nan, [20])(env)

    with pytest.raises(AnomalyError, match="is nan in env 3 at step 20"):
        watch(Robots(fault), tmp_path, 40, "stop")
    assert "A check for anomalies failed" in caplog.text
    caplog.clear()
