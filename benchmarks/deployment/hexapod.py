"""A robot of the project's own: 18 joints, a scripted gait, scaled terms, a height scan and a history of 3 frames."""

from pathlib import Path
from types import SimpleNamespace

import gymnasium as gym
import numpy as np

from benchmarks.deployment.loop import Conditions, Loop, Robot, Term
from isaaclab_capture import wrap_sensor_capture

_LEGS = {"LF": (1, 1), "LM": (0, 1), "LH": (-1, 1), "RF": (1, -1), "RM": (0, -1), "RH": (-1, -1)}
_AHEAD, _SIDE = np.array(list(_LEGS.values()), float).T
_TRIPOD = np.array([1, -1, 1, -1, 1, -1])
_HISTORY = 3
_TERMS = (
    Term("lin_vel", "linear", 2.0, 0.1),
    Term("gyro", "angular", 0.25, 0.2),
    Term("down", "gravity", 1.0, 0.02),
    Term("twist", "command"),
    Term("dof_pos", "position", 1.0, 0.01),
    Term("dof_vel", "speed", 0.05, 0.5),
    Term("previous", "last"),
    Term("phase", "clock"),
    Term("heights", "scan", 1.0, 0.01),
)
_SIZES = (3, 3, 3, 3, 18, 18, 18, 2, 45)


def _xml() -> str:
    legs, motors = "", ""
    for leg, (ahead, side) in _LEGS.items():
        legs += f"""
        <body pos="{0.17 * ahead} {0.08 * side} 0">
          <joint name="{leg}_coxa" axis="0 0 {-side}"/><geom fromto="0 0 0 0 {0.04 * side} 0" mass=".15"/>
          <body pos="0 {0.04 * side} 0">
            <joint name="{leg}_femur" axis="{side} 0 0"/><geom fromto="0 0 0 0 {0.1 * side} 0" mass=".2"/>
            <body pos="0 {0.1 * side} 0">
              <joint name="{leg}_tibia" axis="{side} 0 0"/><geom fromto="0 0 0 0 {0.16 * side} 0" mass=".1"/>
        </body></body></body>"""
        for joint, stiffness in (("coxa", 14), ("femur", 20), ("tibia", 9)):
            motors += f'<position joint="{leg}_{joint}" kp="{stiffness}" kv="0.5" forcerange="-9 9"/>'
    return f"""<mujoco><option timestep="0.005" integrator="implicitfast"/>
      <default><joint armature="0.01"/><geom type="capsule" size="0.015" contype="1" conaffinity="0"/></default>
      <worldbody><geom type="plane" size="0 0 1" conaffinity="1"/>
        <body><freejoint/><geom type="box" size=".2 .08 .03" mass="4"/>{legs}</body>
      </worldbody><actuator>{motors}</actuator></mujoco>"""


def _policy(observation: np.ndarray) -> np.ndarray:
    """A tripod gait that leans against a tilt."""
    parts = np.split(observation, np.cumsum(_SIZES)[:-1] * _HISTORY)
    linear, angular, gravity, command, position, _, last, (sine, cosine), _ = (
        p.reshape(_HISTORY, -1)[-1] for p in parts
    )
    forward = command[0] + 0.2 * (command[0] - linear[0] / 2) - 0.6 * command[2] * _SIDE
    swing = -_TRIPOD * cosine
    lift = np.maximum(_TRIPOD * sine, 0)
    lean = _AHEAD * (gravity[0] + 0.2 * angular[1]) + _SIDE * (gravity[1] - 0.2 * angular[0])
    sideways = (command[1] * _SIDE - 0.6 * command[2] * _AHEAD * -_SIDE) * swing
    wanted = np.stack([1.2 * forward * swing, 1.6 * lift - 2 * lean, 1.2 * sideways - 0.6 * lift], axis=1).ravel()
    return 0.8 * wanted + 0.2 * last - 0.3 * position


def hexapod() -> Robot:
    return Robot(
        name="hexapod",
        xml=_xml(),
        terms=_TERMS,
        policy=_policy,
        decimation=4,
        pose=np.tile([0, 0.2, -1.6], 6),
        action_scale=np.full(18, 0.3),
        height=0.155,
        history=_HISTORY,
    )


class Training(gym.Env):
    """Several loops as one batched env, which names its terms as Isaac Lab's managers do."""

    def __init__(self, robot: Robot, num_envs: int) -> None:
        self.num_envs = num_envs
        self._loops = [
            Loop(robot, Conditions(seed=env, command=Conditions.random(robot, env).command, noise=1, heading=env))
            for env in range(num_envs)
        ]
        self.step_dt = self._loops[0].dt
        self._robot = robot
        body = SimpleNamespace(joint_names=robot.joints, data=SimpleNamespace(default_joint_pos=robot.pose[None]))
        self.scene = SimpleNamespace(sensors={}, articulations={"robot": body})
        self._servos = SimpleNamespace(target_names=robot.joints, processed_actions=None)
        self.action_manager = SimpleNamespace(
            active_terms=["joints"], action_term_dim=[len(robot.joints)], get_term=lambda name: self._servos
        )
        self.observation_manager = SimpleNamespace(
            active_terms={"policy": [term.name for term in robot.terms]},
            group_obs_concatenate={"policy": True},
            group_obs_term_dim={"policy": [(size * robot.history,) for size in _SIZES]},
        )

    def _observe(self) -> dict[str, np.ndarray]:
        return {"policy": np.array([loop.observe() for loop in self._loops])}

    def reset(self, *, seed=None, options=None):
        return self._observe(), {}

    def step(self, actions):
        self._servos.processed_actions = actions * self._robot.action_scale + self._robot.pose
        truncated = np.array([loop.steps >= 150 + 10 * env for env, loop in enumerate(self._loops)])
        for loop, action, is_over in zip(self._loops, actions, truncated, strict=True):
            loop.step(action)
            if is_over:
                loop.reset()
                loop.command = np.array(Conditions.random(self._robot, loop.rng.integers(10**6)).command)
        return self._observe(), np.zeros(self.num_envs), np.zeros_like(truncated), truncated, {}


def record(run: Path, num_envs: int = 8, steps: int = 512) -> None:
    """Step it as training would, with the checks on."""
    robot, rng = hexapod(), np.random.default_rng(0)
    env = wrap_sensor_capture(Training(robot, num_envs), run, {"capture_anomalies": "warn"})
    observations, _ = env.reset()
    for _ in range(steps):
        actions = np.array([robot.policy(observation) for observation in observations["policy"]])
        observations = env.step((actions + 0.3 * rng.standard_normal(actions.shape)).astype(np.float32))[0]
    env.close()
