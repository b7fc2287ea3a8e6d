"""Incidents in the task's own words: on the built-in task, and with the reward parts of Gymnasium's MuJoCo tasks."""

import json
import math

import gymnasium as gym
import h5py
import numpy as np
import pytest
import torch
from stable_baselines3.common.vec_env import DummyVecEnv

import isaaclab_capture_entrypoints.tasks  # noqa: F401
from isaaclab_capture import get_adapter, replay, wrap_sensor_capture
from isaaclab_capture.errors import ConfigError
from tests.monitor.robots import Robots, incidents, setting, watch
from tests.scripted import read_lines

WARN = {"capture_anomalies": "warn", "capture_env_sensors_include": "observation/*"}


def cartpole(**options):
    return gym.make("Capture-Cartpole-State", **{"num_envs": 8, "device": "cpu", **options})


def roll(task, folder, steps, before_step=lambda step: None, **flags):
    env = wrap_sensor_capture(task, folder, WARN | flags)
    generator = torch.Generator().manual_seed(0)
    try:
        env.reset(seed=0)
        for step in range(1, steps + 1):
            before_step(step)
            env.step(torch.randn((task.num_envs, 1), generator=generator))
    finally:
        env.close()
    return incidents(folder)


def test_a_built_in_task_states_its_weights(tmp_path):
    roll(cartpole(), tmp_path, 20)
    terms = read_lines(tmp_path / "incidents/periods.jsonl")[-1]["terms"]
    assert {name: term["weight"] for name, term in terms.items()} == {"cart_centred": 0.4, "pole_upright": 0.6}


def test_a_built_in_task_names_its_term_and_records_all_of_them(tmp_path):
    (incident,) = roll(cartpole(inject_fault="nonfinite,step=80,env=5"), tmp_path, 90)
    assert incident["message"].startswith("reward term `pole_upright` is nan in env 5 at step 80;")
    assert incident["message"].endswith("nonfinite:reward/pole_upright)")
    assert (incident["term"], incident["values"]) == ("pole_upright", "terms/reward/pole_upright")
    with h5py.File(tmp_path / "incidents" / incident["recording"]) as file:
        np.testing.assert_allclose(sum(term[()] for term in file["terms/reward"].values()), file["reward"], atol=1e-6)
        np.testing.assert_array_equal(file["terms/action/push"], np.clip(file["action"], -1, 1))
        assert list(file["names/observation/policy"].asstr())[3] == "joint_velocity[pole]"
        fell = file["terms/termination/pole_fell"][:, 0]
        assert fell.any()
        assert (np.abs(file["state/joint_position"][:, 0, 1][fell]) > 0.5).all()
        assert (np.abs(file["state_after_reset/joint_position"][:, 0, 1][fell]) <= 0.15).all()


def test_a_term_can_be_muted_by_itself(tmp_path):
    task = cartpole(inject_fault="nonfinite,step=30")
    assert roll(task, tmp_path, 40, capture_anomalies_ignore="nonfinite:reward/pole_upright") == []


@pytest.mark.parametrize("speed", [math.nan, 1e6])
def test_a_blow_up_that_ends_its_episode_is_found_in_the_state(tmp_path, speed):
    task = cartpole()

    def shove(step):
        if step == 30:
            task.physics.velocity[3, 1] = speed

    (incident,) = roll(task, tmp_path, 40, shove)
    assert (incident["field"], incident["env_ids"]) == ("state", [3])
    assert "The state went bad first" in incident["message"]
    assert "`pole_fell` at that step" in incident["message"]


def test_a_replay_is_exact_in_an_env_of_another_size_and_comes_to_the_fault(tmp_path, capsys):
    (incident,) = roll(cartpole(inject_fault="nonfinite,step=30,env=5"), tmp_path, 40)
    fresh = cartpole(num_envs=1, inject_fault="nonfinite,step=30")
    result = replay(fresh, tmp_path / "incidents" / incident["recording"])
    assert result.max_error < 1e-5
    assert np.isnan(result.rewards[list(result.steps).index(30)])
    np.testing.assert_allclose(result.rewards, result.recorded_rewards, atol=1e-5)
    assert "of env 5." in capsys.readouterr().out


def test_a_replay_says_how_far_another_task_strays(tmp_path):
    (incident,) = roll(cartpole(inject_fault="spike,step=30"), tmp_path, 40)
    stuck = cartpole()
    stuck.physics.step = lambda: None
    result = replay(stuck, tmp_path / "incidents" / incident["recording"])
    assert result.max_error > 0.1
    assert f"in `{result.furthest}`" in str(result)


def test_what_can_not_be_replayed_is_refused_with_the_cause(tmp_path):
    (stateless,) = watch(Robots(setting("reward", 2, math.nan, [5])), tmp_path / "robots", 9)
    (incident,) = roll(cartpole(inject_fault="spike,step=30"), tmp_path, 40)
    path = tmp_path / "incidents" / incident["recording"]
    with pytest.raises(ConfigError, match="holds no simulator's state"):
        replay(cartpole(), tmp_path / "robots" / "incidents" / stateless["recording"])
    with pytest.raises(ConfigError, match=r"\.png can't be replayed.*Give the \.hdf5"):
        replay(cartpole(), path.with_suffix(".png"))
    with pytest.raises(ConfigError, match=r"no env 2\. Choose one of \[7\]"):
        replay(cartpole(), path, env_id=2)
    with pytest.raises(ConfigError, match="can't be put into a recorded state"):
        replay(gym.make("CartPole-v1"), path)


def test_short_episodes_name_the_term_that_ends_them(tmp_path):
    roll(cartpole(max_episode_length=2), tmp_path, 40)
    health = json.loads((tmp_path / "incidents" / "health.json").read_text())
    (notice,) = [notice for notice in health["notices"] if notice["kind"] == "short_episodes"]
    assert notice["term"] == "time_out"
    assert "ended by `time_out`" in notice["message"]
    assert health["episodes"]["ended_by"]["time_out"] == health["episodes"]["count"] == 160


def test_an_ending_has_the_reward_terms_and_the_applied_action(tmp_path):
    roll(cartpole(), tmp_path, 60, capture_endings="worst")
    (ending,) = read_lines(tmp_path / "endings" / "endings.jsonl")
    with h5py.File(tmp_path / "endings" / ending["recording"]) as file:
        np.testing.assert_allclose(sum(term[()] for term in file["terms/reward"].values()), file["reward"], atol=1e-6)
        np.testing.assert_array_equal(file["terms/action/push"], np.clip(file["action"], -1, 1))


class CostlyControl(gym.Wrapper):
    """A Hopper whose control cost is multiplied by `factor(step)`."""

    def __init__(self, factor=lambda step: 1):
        super().__init__(gym.make("Hopper-v5", max_episode_steps=25))
        self.factor, self.steps = factor, 0

    def step(self, action):
        self.steps += 1
        self.unwrapped._ctrl_cost_weight = 1e-3 * self.factor(self.steps)
        return super().step(action)


def hoppers(factor):
    return [CostlyControl, CostlyControl, CostlyControl, lambda: CostlyControl(factor)]


def sb3(makers, folder):
    return get_adapter("sb3").wrap(DummyVecEnv(makers), folder, WARN)


def vector(mode):
    return lambda makers, folder: wrap_sensor_capture(
        gym.vector.SyncVectorEnv(makers, autoreset_mode=mode), folder, WARN
    )


def hop(env, steps):
    generator = np.random.default_rng(0)
    env.reset()
    for _ in range(steps):
        env.step(generator.uniform(-0.1, 0.1, (4, 3)))


@pytest.mark.parametrize("wrap", [sb3, vector("SameStep"), vector("NextStep")], ids=["sb3", "same", "next"])
def test_a_part_in_info_is_judged_on_its_own_scale_also_at_an_episode_s_end(tmp_path, wrap):
    env = wrap(hoppers(lambda step: 2e5 if step == 100 else 1), tmp_path)
    hop(env, 130)
    env.close()
    (incident,) = incidents(tmp_path)
    assert (incident["kind"], incident["term"], incident["env_ids"]) == ("spike", "reward_ctrl", [3])
    with h5py.File(tmp_path / "incidents" / incident["recording"]) as file:
        assert np.abs(file["reward"]).max() < 10, "the sum alone would not stand out"
        np.testing.assert_allclose(sum(term[()] for term in file["terms/reward"].values()), file["reward"], atol=1e-6)


def test_a_crash_names_the_term_that_has_crept_up_since_the_start(tmp_path):
    env = vector("SameStep")(hoppers(lambda step: 1.01 ** max(step - 300, 0)), tmp_path)

    def train():
        try:
            hop(env, 1490)
            torch.normal(torch.zeros(1), -torch.ones(1))
        finally:
            env.close()

    with pytest.raises(RuntimeError, match="std"):
        train()
    crash = incidents(tmp_path)[-1]
    assert (crash["kind"], crash["term"]) == ("crash", "reward_ctrl")
    assert "reward term `reward_ctrl` was growing" in crash["message"]
    with h5py.File(tmp_path / "incidents" / crash["recording"]) as file:
        assert file["env_ids"][0] == 3


def test_counters_that_a_trainer_sets_are_neither_a_spike_nor_a_cause(tmp_path):
    task = cartpole(max_episode_length=10**6, inject_fault="nonfinite,step=30")

    def resume(step):
        if step == 25:
            task.episode_length_buf += 50_000
            task.steps = 29

    (incident,) = roll(task, tmp_path, 40, resume)
    assert "state were ordinary, so look at this term" in incident["message"]
    assert replay(cartpole(), tmp_path / "incidents" / incident["recording"]).max_error < 1e-5


def test_a_wild_action_long_before_is_not_blamed_for_a_term(tmp_path):
    task = cartpole(inject_fault="nonfinite,step=30,env=5")
    task.physics.step = lambda: None  # so that the episode goes on
    env = wrap_sensor_capture(task, tmp_path, WARN)
    env.reset(seed=0)
    for step in range(1, 41):
        env.step(torch.full((8, 1), 0.5).index_fill(0, torch.tensor(5), 40 if step == 5 else 0.5))
    env.close()
    (incident,) = incidents(tmp_path)
    assert "look at this term" in incident["message"]


def test_terms_that_add_up_to_a_spike_do_not_point_to_a_wrapper(tmp_path):
    class InThirds(Robots):
        def step(self, action):
            observation, _, *flags, _ = super().step(action)
            third = torch.full((8,), 5.0 if self.steps == 50 else 1.0)
            return observation, 3 * third, *flags, {f"reward_{name}": third for name in "abc"}

    (incident,) = watch(InThirds(), tmp_path, 60, reward_threshold=10)
    assert "Several of its terms add up to that." in incident["message"]
