import json
import math

import h5py
import pytest
import torch
from rsl_rl.runners import OnPolicyRunner

from isaaclab_capture import wrap_sensor_capture
from isaaclab_capture.errors import ConfigError
from isaaclab_capture.simulators import stated
from isaaclab_capture.simulators.registry import find_simulator
from tests.monitor.legged import SCALES, FourValues, LeggedEnv, Rebinding, ResetsFirst, wrapped
from tests.monitor.real_envs import health
from tests.monitor.robots import incidents
from tests.scripted import read_lines

KINDS = [LeggedEnv, FourValues, ResetsFirst, Rebinding]


def actions(steps):
    return torch.randn((steps, 8, 3), generator=torch.Generator().manual_seed(1))


@pytest.mark.parametrize("is_inference", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_terms_are_exact_and_nothing_changes(tmp_path, caplog, kind, is_inference):
    def spoil(env, name, term):
        if name == "tracking" and env.steps in (5, 9):
            term[env.steps - 5] = 1e12 if env.steps == 5 else math.nan

    inner, bare = kind(spoil), kind(spoil)
    env, resets = wrapped(inner, tmp_path, capture_anomalies_ignore="spike,nonfinite"), 0
    exactly = {"rtol": 0, "atol": 0, "equal_nan": True}
    for action in actions(60):
        with torch.inference_mode(is_inference):
            assert env.step(action) is inner.result
            bare.step(action)
        terms = env.capture_session._rollout.reader.latest_terms
        torch.testing.assert_close(dict(terms.reward), bare.paid, **exactly)
        for name in ("episode_sums", "rew_buf", "obs_buf", "extras"):
            torch.testing.assert_close(getattr(inner, name), getattr(bare, name), **exactly)
        held = *inner.episode_sums.values(), *inner.extras["episode"].values()
        assert {type(values) for values in held} == {torch.Tensor}
        resets += int(inner.reset_buf.sum())
    assert resets > 10
    assert dict(terms.weight) == SCALES
    assert vars(inner).keys() == vars(bare).keys()
    env.close()
    assert caplog.text == ""


@pytest.mark.parametrize("kind", KINDS)
def test_time_outs_are_counted_once_and_a_healthy_env_gets_no_notice(tmp_path, kind):
    inner, counts = kind(), {"terminated": 0, "truncated": 0}
    env = wrapped(inner, tmp_path)
    env.get_observations()
    for action in actions(150):
        env.step(action)
        counts["truncated"] += int(inner.time_out_buf.sum())
        counts["terminated"] += int((inner.reset_buf & ~inner.time_out_buf).sum())
    env.close()
    report = health(tmp_path)
    assert report["episodes"]["ended_by"] == counts | {"time_out": counts["truncated"]}
    assert report["notices"] == incidents(tmp_path) == []
    assert ("observation/critic" in report["fields"]) == (kind is not ResetsFirst)
    assert len(report["commands"]["commands"]["max"]) == 3
    assert read_lines(tmp_path / "incidents/periods.jsonl")[-1]["terms"]["torques"]["weight"] == SCALES["torques"]


def test_time_outs_that_the_config_keeps_from_the_trainer_are_noticed(tmp_path):
    env = wrapped(LeggedEnv(send_timeouts=False), tmp_path)
    env.reset()
    for action in actions(60):
        env.step(action)
    env.close()
    assert [notice["kind"] for notice in health(tmp_path)["notices"]] == ["timeout_as_failure"]


def test_a_nan_on_a_step_that_resets_names_its_term_and_keeps_the_state_from_before(tmp_path):
    def spoil(env, name, term):
        if name == "torques" and env.steps == 21:
            env.spoiled = int(env.reset_buf.nonzero()[0])
            term[env.spoiled], env.spoiled_at = math.nan, env.dof_pos[env.spoiled].tolist()

    inner = LeggedEnv(spoil)
    env = wrapped(inner, tmp_path)
    for action in actions(40):
        env.step(action)
    env.close()
    (incident,) = incidents(tmp_path)
    assert (incident["term"], incident["step"], incident["env_ids"]) == ("torques", 21, [inner.spoiled])
    with h5py.File(next(tmp_path.glob("incidents/incident_*.hdf5"))) as file:
        assert inner.spoiled_at in file["state/dof_pos"][:, 0].tolist()
        assert list(file["names/state/dof_pos"].asstr()) == inner.dof_names


def test_the_robot_is_described_for_a_deployment():
    env = LeggedEnv()
    assert stated.time_step(env) == 0.02
    assert stated.default_pose(env) == {"hip": 0, "thigh": 0.75, "calf": -1.5}
    assert find_simulator(env).names().action[0].element_names == ("hip", "thigh", "calf")


def test_sums_that_are_not_added_to_cost_a_warning(tmp_path, caplog):
    class Assigning(LeggedEnv):
        def add(self, name, term):
            self.episode_sums[name] = torch.add(self.episode_sums[name], term)

    env = wrapped(Assigning(), tmp_path)
    for action in actions(3):
        env.step(action)
    env.close()
    assert caplog.text.count("It expects each step to do `episode_sums[name] += term`") == 1


def test_the_plain_wrapper_points_to_the_adapter(tmp_path):
    with pytest.raises(ConfigError, match="For legged_gym's family, the name is rsl_rl"):
        wrap_sensor_capture(LeggedEnv(), tmp_path, {"capture_anomalies": "warn"})


def test_rsl_rl_learns_the_same_weights(tmp_path):
    def weights(env):
        torch.manual_seed(0)
        model = {"class_name": "MLPModel", "hidden_dims": [16]}
        config = {
            "num_steps_per_env": 24,
            "save_interval": 50,
            "obs_groups": {"actor": ["policy"], "critic": ["critic"]},
            "actor": {**model, "distribution_cfg": {"class_name": "GaussianDistribution"}},
            "critic": model,
            "algorithm": {"class_name": "PPO"},
        }
        runner = OnPolicyRunner(env, config, log_dir=None)
        runner.learn(3, init_at_random_ep_len=True)
        return runner.alg.actor.state_dict()

    env = wrapped(FourValues(), tmp_path, capture_endings="worst")
    torch.testing.assert_close(weights(env), weights(FourValues()), rtol=0, atol=0)
    env.close()
    assert json.loads((tmp_path / "incidents/health.json").read_text())["steps"] == 72
