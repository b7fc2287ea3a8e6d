"""Bugs in the cartpole's config. benchmarks/notices.py plants more in Go1 and Yam."""

import torch
from mjlab.envs import mdp
from mjlab.managers import RewardTermCfg
from mjlab.rl import RslRlVecEnvWrapper

from isaaclab_capture import wrap_sensor_capture
from tests.mjlab.live import make_env, random_actions
from tests.monitor.real_envs import health


def plant(cfg):
    cfg.terminations["time_out"].time_out = False
    del cfg.terminations["pole_fell"]
    cfg.rewards["smoothness"] = RewardTermCfg(func=mdp.action_rate_l2, weight=-0.2)
    cfg.rewards["speed"] = RewardTermCfg(func=lambda env: -env.sim.data.qvel[:, 0].abs(), weight=-1.0)


def test_each_bug_is_named(tmp_path):
    inner = make_env(plant)
    inner.sim.mj_model.actuator_forcelimited[:] = inner.sim.model.actuator_forcelimited[:] = True
    inner.sim.model.actuator_forcerange[:][0] = torch.tensor([-0.01, 0.01])  # which all envs share
    env = RslRlVecEnvWrapper(wrap_sensor_capture(inner, tmp_path, {"capture_anomalies": "warn"}), clip_actions=0.1)
    for action in random_actions(inner, 100):
        env.step(action)
    env.close()
    notices = health(tmp_path)["notices"]
    assert {(notice["kind"], notice["term"]) for notice in notices if notice["kind"] != "saturated"} == {
        ("timeout_as_failure", "time_out"),
        ("copies", "smoothness"),
        ("wrong_sign", "speed"),
    }
    assert {notice["field"] for notice in notices if notice["kind"] == "saturated"} == {"action", "motors"}
