"""A real task: a Go1 that tracks a velocity, with a free joint, contacts, commands and randomised masses."""

import numpy as np
from mjlab.envs import ManagerBasedRlEnv
from mjlab.managers import RewardTermCfg
from mjlab.tasks.registry import load_env_cfg

from isaaclab_capture import replay, wrap_sensor_capture
from isaaclab_capture.simulators.registry import find_simulator
from tests.mjlab.live import play
from tests.monitor.robots import incidents

STEP = 20


def make_go1():
    cfg = load_env_cfg("Mjlab-Velocity-Flat-Unitree-Go1")
    cfg.scene.num_envs, cfg.seed = 2, 0
    cfg.rewards["hurry"] = RewardTermCfg(func=lambda env: 1 / (STEP - env.episode_length_buf), weight=0.1)
    return ManagerBasedRlEnv(cfg, device="cpu")


def test_joints_are_named_and_a_replay_follows_the_recording(tmp_path):
    play(wrap_sensor_capture(make_go1(), tmp_path, {"capture_anomalies": "warn"}), STEP)
    (incident,) = incidents(tmp_path)
    assert incident["term"] == "hurry"

    env = make_go1()
    replayed = replay(env, tmp_path / "incidents" / incident["recording"], env_id=1)
    assert replayed.steps[-1] == STEP
    assert replayed.max_error < 1e-3
    np.testing.assert_allclose(replayed.rewards, replayed.recorded_rewards, atol=1e-4)

    simulator = find_simulator(env)
    names = simulator.names().state
    assert names["qpos"][6:8] == ["robot/floating_base_joint.qz", "robot/FR_hip_joint"]
    assert {path: len(elements) for path, elements in names.items()} == {"qpos": 19, "qvel": 18}
