"""A control loop as people write one for a robot, with a place for each mistake that it may have."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import mujoco
import numpy as np

Readings = dict[str, np.ndarray]
"""By role: linear, angular, gravity, quaternion, height, position, speed, last, command, clock or scan."""


class Term(NamedTuple):
    name: str
    role: str
    scale: float = 1.0
    noise: float = 0.0
    """Half the width of the uniform noise in training, before scaling."""


@dataclass(kw_only=True)
class Robot:
    name: str
    xml: str
    """A free base, and one actuator on each joint."""
    terms: Sequence[Term]
    policy: Callable[[np.ndarray], np.ndarray]
    decimation: int
    pose: np.ndarray
    action_scale: np.ndarray
    height: float
    is_servo: bool = True
    """Actions are position targets in the joints' order. Otherwise they are torques, in the actuators' order."""
    has_names: bool = True
    history: int = 1
    """Frames of each term, oldest first, one term after the other."""
    linear_in_world: bool = False

    @cached_property
    def joints(self) -> list[str]:
        model = mujoco.MjModel.from_xml_string(self.xml)
        return [model.joint(joint).name for joint in range(1, model.njnt)]


@dataclass(kw_only=True)
class Conditions:
    """What differs between correct deployments."""

    seed: int = 0
    command: Sequence[float] = (0.6, 0.0, 0.0)
    friction: float = 1.0
    payload: float = 0.0
    """As a share of the robot's mass."""
    stiffness: float = 1.0
    damping: float = 1.0
    delay: float = 0.0
    """In control steps."""
    noise: float = 0.0
    """As a share of training's."""
    heading: float = 0.0

    @classmethod
    def random(cls, robot: Robot, seed: int) -> "Conditions":
        rng = np.random.default_rng(seed)
        direction = rng.uniform(-np.pi, np.pi)
        speed = rng.uniform(0.4, 1.0)
        return cls(
            seed=seed,
            command=(speed * np.cos(direction), 0.6 * speed * np.sin(direction), rng.uniform(-0.6, 0.6)),
            friction=rng.uniform(0.4, 1.2),
            payload=rng.uniform(0, 0.25),
            stiffness=rng.uniform(0.8, 1.25),
            damping=rng.uniform(0.8, 1.25),
            delay=rng.choice([0, 0, 0.25, 0.5, 1]) * (1 if robot.is_servo else 0.4),  # up to 20 ms
            noise=rng.choice([0, 0.3, 1]),
            heading=rng.uniform(-np.pi, np.pi) * (0.05 if robot.linear_in_world else 1),
        )


def _same(values):
    return values


@dataclass(kw_only=True)
class Code:
    """The lines of the loop. The defaults are right."""

    quaternion: Callable[[np.ndarray], np.ndarray] = _same
    read: Callable[[Readings, "Loop"], Readings] = lambda readings, loop: {}
    """Gives the terms that it gets wrong."""
    order: Callable[[list[Term]], list[Term]] = _same
    stack: Callable[[list[list[np.ndarray]]], list[np.ndarray]] = field(
        default=lambda frames: [values for term in zip(*frames, strict=True) for values in term]
    )
    """From the frames, oldest first and each a list of terms, to the parts of the observation."""
    act: Callable[[np.ndarray], np.ndarray] = _same
    period: float = 1.0
    """Of the loop, in training's time steps."""
    delay: int = 0


def rotation(quaternion: np.ndarray) -> np.ndarray:
    matrix = np.empty(9)
    mujoco.mju_quat2Mat(matrix, quaternion)
    return matrix.reshape(3, 3)


class Loop:
    def __init__(self, robot: Robot, conditions: Conditions, code: Code | None = None) -> None:
        self.robot, self.conditions, self.code = robot, conditions, code or Code()
        self.model = model = mujoco.MjModel.from_xml_string(robot.xml)
        self.dt = model.opt.timestep * robot.decimation * self.code.period
        self._substeps = int(np.ceil(robot.decimation * self.code.period))
        model.opt.timestep = self.dt / self._substeps
        model.geom_friction[:, 0] *= conditions.friction
        model.body_mass[1] += conditions.payload * model.body_mass.sum()
        model.actuator_gainprm[:, 0] *= conditions.stiffness
        model.actuator_biasprm[:, 1] *= conditions.stiffness
        model.actuator_biasprm[:, 2] *= conditions.damping
        self._motors = model.actuator_trnid[:, 0] - 1 if robot.is_servo else np.arange(model.nu)
        self.data = mujoco.MjData(model)
        self.rng = np.random.default_rng(conditions.seed)
        self.reset()

    def reset(self) -> None:
        robot, half = self.robot, self.conditions.heading / 2
        mujoco.mj_resetData(self.model, self.data)
        self.data.qpos[:] = [0, 0, robot.height, np.cos(half), 0, 0, np.sin(half), *robot.pose]
        self.data.qpos[7:] += self.rng.uniform(-0.05, 0.05, len(robot.pose))
        self.steps, self.command = 0, np.array(self.conditions.command, float)
        self.actions = [np.zeros(len(robot.pose))] * 2
        self.readings: list[Readings] = []
        self.frames: deque[list[np.ndarray]] = deque(maxlen=robot.history)
        lag = round((self.conditions.delay + self.code.delay) * self._substeps)
        self._on_the_way = deque([robot.pose[self._motors] * robot.is_servo] * lag)

    @property
    def has_fallen(self) -> bool:
        return rotation(self.data.qpos[3:7])[2, 2] < 0.5

    def _sense(self) -> Readings:
        qpos, qvel = self.data.qpos, self.data.qvel
        quaternion = self.code.quaternion(qpos[3:7].copy())
        to_body = rotation(quaternion).T
        phase = 2 * np.pi * 2.0 * self.steps * self.dt / self.code.period
        ahead = qpos[0] + np.linspace(-0.5, 0.5, 45)
        return {
            "linear": qvel[:3] if self.robot.linear_in_world else rotation(qpos[3:7]).T @ qvel[:3],
            "angular": qvel[3:6],
            "gravity": -to_body[:, 2],
            "quaternion": quaternion,
            "height": qpos[2:3],
            "position": qpos[7:] - self.robot.pose,
            "speed": qvel[6:],
            "last": self.actions[-1],
            "command": self.command,
            "clock": np.array([np.sin(phase), np.cos(phase)]),
            "scan": qpos[2] - 0.5 + 0.02 * np.sin(9 * ahead),
        }

    def observe(self) -> np.ndarray:
        sensed, readings = self._sense(), {}
        for _, role, scale, noise in self.robot.terms:
            error = self.rng.uniform(-1, 1, len(sensed[role])) * noise * self.conditions.noise if noise else 0
            readings[role] = (sensed[role] + error) * scale
        self.readings.append(readings)
        shown = readings | self.code.read(readings, self)
        frame = [shown[term.role] for term in self.code.order(list(self.robot.terms))]
        self.frames.extend([frame] * (1 if self.frames else self.robot.history))
        return np.concatenate(self.code.stack(list(self.frames))).astype(np.float32)

    def step(self, action: np.ndarray) -> None:
        robot = self.robot
        self.actions.append(action)
        control = (self.code.act(action) * robot.action_scale + robot.pose * robot.is_servo)[self._motors]
        for _ in range(self._substeps):
            self._on_the_way.append(control)
            self.data.ctrl[:] = self._on_the_way.popleft()
            mujoco.mj_step(self.model, self.data)
        self.steps += 1

    def run(self, steps: int) -> dict[str, np.ndarray]:
        """The log: (T,D) `observation` and (T,A) `action`."""
        observations = []
        for _ in range(steps):
            observations.append(self.observe())
            self.step(self.robot.policy(observations[-1]))
        return {"observation": np.array(observations), "action": np.array(self.actions[2:], np.float32)}
