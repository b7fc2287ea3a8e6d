"""Planted bugs under mjlab's own trainer. Each must be named, and a replay must run into it again."""

import numpy as np
import pytest

from isaaclab_capture import replay
from tests.mjlab import bugs
from tests.mjlab.bugs import ENV, STEP
from tests.mjlab.live import make_env, register, run_folder, train
from tests.monitor.robots import incidents
from tests.stories import read_datasets


@pytest.fixture
def plant(tmp_path):
    def run(bug, *flags):
        assert train(register(f"Mjlab-{bug.__name__}", bug), tmp_path, "--capture_anomalies", "warn", *flags) == 0
        return incidents(run_folder(tmp_path))

    return run


@pytest.fixture
def recording_of(tmp_path):
    return lambda incident: run_folder(tmp_path) / "incidents" / incident["recording"]


@pytest.mark.parametrize(
    ("bug", "term", "value"), [(bugs.nan_reward, "clearance", "nan"), (bugs.inf_reward, "closeness", "inf")]
)
def test_a_reward_term_that_mjlab_zeroes(plant, recording_of, bug, term, value):
    (incident,) = plant(bug)
    assert (incident["kind"], incident["term"]) == ("nonfinite", term)
    assert f"reward term `{term}` is {value} in env {ENV} at step {STEP}" in incident["message"]
    assert "look at this term" in incident["message"]

    recorded = read_datasets(recording_of(incident))
    (row,) = np.flatnonzero(recorded["global_step"] == STEP)
    assert str(recorded[f"terms/reward/{term}"][row, 0]) == value
    terms = [values for name, values in recorded.items() if name.startswith("terms/reward/")]
    np.testing.assert_allclose(np.nan_to_num(terms, posinf=0).sum(axis=0), recorded["reward"], atol=1e-6)


def test_a_huge_reward_term_and_its_replay(plant, recording_of):
    (incident,) = plant(bugs.huge_reward)
    assert (incident["kind"], incident["term"]) == ("spike", "closeness")
    assert f"reward term `closeness` is 1e+07 in env {ENV} at step {STEP}" in incident["message"]

    replayed = replay(make_env(bugs.huge_reward), recording_of(incident))
    assert replayed.steps[replayed.rewards.argmax()] == STEP
    np.testing.assert_allclose(replayed.rewards, replayed.recorded_rewards, rtol=1e-5, atol=1e-7)
    assert replayed.max_error < 1e-5


def test_a_growing_reward_term(plant):
    (incident,) = plant(bugs.growing_reward)
    assert (incident["kind"], incident["term"]) == ("spike", "effort")
    assert incident["suspect"] == "term"


def test_an_observation_term_and_the_crash_that_follows(plant, tmp_path):
    with pytest.raises(ValueError, match="observation group 'actor'"):
        plant(bugs.nan_observation)
    incident, crash = incidents(run_folder(tmp_path))
    assert (incident["kind"], incident["env_ids"], incident["step"]) == ("nonfinite", [ENV], STEP)
    assert "observation term `actor/goal[1]`" in incident["message"]
    assert crash["kind"] == "crash"
    assert "`actor/goal[1]`" in crash["message"]


def test_an_actions_scale(plant):
    (incident,) = plant(bugs.inf_action_scale)
    assert (incident["kind"], incident["term"], incident["step"]) == ("nonfinite", "effort", STEP)
    assert "applied action `effort[slider]` is inf" in incident["message"]
    assert "The raw action was ordinary" in incident["message"]


def test_a_blow_up_that_ends_its_episode(plant, recording_of):
    (incident,) = plant(bugs.nan_blow_up)
    assert (incident["kind"], incident["env_ids"], incident["step"]) == ("nonfinite", [ENV], STEP)
    assert "`qpos[cartpole/slider]` is nan" in incident["message"]
    assert "ended by `nan_state`" in incident["message"]

    recorded = read_datasets(recording_of(incident))
    (row,) = np.flatnonzero(recorded["global_step"] == STEP)
    assert np.isnan(recorded["state/qpos"][row, 0]).all()
    assert np.isfinite(recorded["observation/actor"][row, 0]).all()

    replayed = replay(make_env(bugs.nan_blow_up), recording_of(incident))
    assert replayed.steps[-1] == STEP
    assert replayed.max_error < 1e-5  # so it is NaN there too


def test_a_finite_blow_up_that_the_reset_hides(plant):
    (incident,) = plant(bugs.finite_blow_up)
    assert (incident["kind"], incident["env_ids"], incident["step"]) == ("spike", [ENV], STEP)
    assert "`qvel[cartpole/hinge_1]`" in incident["message"]
    assert "ended by `pole_fell`" in incident["message"]


def test_counters_that_the_trainer_sets_are_no_blow_up(plant):
    def long_episodes(cfg):
        cfg.episode_length_s = 1000.0  # RSL-RL starts each env at a random step of these

    assert plant(long_episodes) == []


def test_stop_ends_training_on_a_term_that_mjlab_would_zero(tmp_path, capsys):
    assert train(register("Mjlab-inf_reward", bugs.inf_reward), tmp_path, "--capture_anomalies", "stop") == 1
    assert "reward term `closeness` is inf" in capsys.readouterr().err
    assert [incident["kind"] for incident in incidents(run_folder(tmp_path))] == ["nonfinite"]
