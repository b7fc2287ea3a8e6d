"""The Go1 of mjlab, and Gymnasium's Ant. Each is recorded by a real run, and deployed in a loop of its own."""

import runpy
from dataclasses import replace
from pathlib import Path

import gymnasium as gym
import mujoco
import numpy as np

from benchmarks.deployment.loop import Conditions, Loop, Robot, Term
from isaaclab_capture import wrap_sensor_capture

_CHECKS = {"capture_anomalies": "warn"}
_GO1_TASK = "Mjlab-Velocity-Flat-Unitree-Go1"


def _policy_in(file: Path):
    return runpy.run_path(str(file))["policy"]


def record_go1(run: Path, policy_file: Path, *, is_playback: bool = False) -> None:
    """It needs mjlab. Playback has neither exploration nor noise. The model is saved beside the run."""
    import mjlab.tasks  # noqa: F401
    import torch
    from mjlab.asset_zoo.robots import get_go1_robot_cfg
    from mjlab.entity import Entity
    from mjlab.envs import ManagerBasedRlEnv
    from mjlab.tasks.registry import load_env_cfg

    config, policy, rng = load_env_cfg(_GO1_TASK, play=is_playback), _policy_in(policy_file), np.random.default_rng(0)
    config.scene.num_envs, config.seed = 16, 0
    env = wrap_sensor_capture(ManagerBasedRlEnv(config, device="cpu"), run, _CHECKS)
    observation, _ = env.reset()
    for _ in range(300):
        action = policy(observation["actor"].numpy())
        action += (0 if is_playback else 0.3) * rng.standard_normal(action.shape, np.float32)
        observation = env.step(torch.from_numpy(action))[0]
    env.close()
    spec = Entity(get_go1_robot_cfg()).spec
    for part in [geom for geom in spec.geoms if geom.type == mujoco.mjtGeom.mjGEOM_MESH] + list(spec.meshes):
        spec.delete(part)
    spec.compile()
    (run / "go1.xml").write_text(spec.to_xml())


def go1(run: Path, policy_file: Path) -> Robot:
    option = '<option timestep="0.005" integrator="implicitfast" cone="elliptic" impratio="10"/>'
    floor = f'{option}<worldbody><geom type="plane" size="0 0 1"/>'
    return Robot(
        name=run.name,
        xml=(run / "go1.xml").read_text().replace("<worldbody>", floor),
        terms=(
            Term("base_lin_vel", "linear", noise=0.5),
            Term("base_ang_vel", "angular", noise=0.2),
            Term("projected_gravity", "gravity", noise=0.05),
            Term("joint_pos", "position", noise=0.01),
            Term("joint_vel", "speed", noise=1.5),
            Term("actions", "last"),
            Term("command", "command"),
        ),
        policy=_policy_in(policy_file),
        decimation=4,
        pose=np.array([0.1, 0.9, -1.8, -0.1, 0.9, -1.8] * 2),
        action_scale=np.array([0.372753, 0.372753, 0.248502] * 4),
        height=0.29,
    )


def ant(run: Path) -> Robot:
    """Torques, a quaternion, and no names. Its policy is trained on first use, which takes a few minutes."""
    robot = Robot(
        name="ant",
        xml=(Path(gym.__file__).parent / "envs/mujoco/assets/ant.xml").read_text(),
        terms=(
            Term("observation[0]", "height", noise=0.01),
            Term("observation[1:5]", "quaternion", noise=0.005),
            Term("observation[5:13]", "position", noise=0.01),
            Term("observation[13:16]", "linear", noise=0.1),
            Term("observation[16:19]", "angular", noise=0.1),
            Term("observation[19:27]", "speed", noise=0.3),
        ),
        policy=lambda observation: np.zeros(8),
        decimation=5,
        pose=np.zeros(8),
        action_scale=np.ones(8),
        height=0.75,
        is_servo=False,
        has_names=False,
        linear_in_world=True,
    )
    if not (run / "policy.npz").exists():
        run.mkdir(parents=True, exist_ok=True)
        np.savez(run / "policy.npz", **_train(robot))
    return replace(robot, policy=_linear(**np.load(run / "policy.npz")))


def _linear(weights: np.ndarray, mean: np.ndarray, std: np.ndarray):
    return lambda observation: np.tanh(((observation - mean) / std) @ weights[:-1] + weights[-1])


def _train(robot: Robot, iterations: int = 110, directions: int = 12) -> dict[str, np.ndarray]:
    """Augmented random search for a linear policy, whose return is the distance that it covers upright."""
    rng, loop = np.random.default_rng(0), Loop(robot, Conditions())
    weights, mean, std, seen = np.zeros((28, 8)), np.zeros(27), np.ones(27), []

    def distance(tried: np.ndarray) -> float:
        policy = _linear(tried, mean, std)
        loop.reset()
        while loop.steps < 80 and not loop.has_fallen:
            observation = np.concatenate([loop.data.qpos[2:], loop.data.qvel])
            seen.append(observation)
            loop.step(policy(observation))
        return loop.data.qpos[0] - loop.has_fallen

    for _ in range(iterations):
        changes = rng.standard_normal((directions, *weights.shape))
        returns = np.array([[distance(weights + sign * 0.05 * change) for sign in (1, -1)] for change in changes])
        best = returns.max(axis=1).argsort()[-directions // 2 :]
        weights += 0.03 * np.tensordot(returns[best] @ [1, -1], changes[best], 1) / len(best) / returns[best].std()
        mean, std = np.mean(seen[::20], axis=0), np.std(seen[::20], axis=0) + 0.01
    return {"weights": weights, "mean": mean, "std": std}


def record_ant(run: Path) -> None:
    policy, rng = ant(run).policy, np.random.default_rng(0)
    envs = gym.make_vec("Ant-v5", 8, "sync", include_cfrc_ext_in_observation=False)
    env = wrap_sensor_capture(envs, run, _CHECKS)
    observations, _ = env.reset(seed=0)
    for _ in range(600):
        observations = env.step(np.clip(policy(observations) + 0.2 * rng.standard_normal((8, 8)), -1, 1))[0]
    env.close()
