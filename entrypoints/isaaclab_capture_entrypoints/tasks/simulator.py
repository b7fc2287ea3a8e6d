"""The built-in tasks as a `Simulator`."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

import torch

from isaaclab_capture.data.arrays import Array, HostArray
from isaaclab_capture.data.trees import numpy_unless_on_gpu, zeros_like
from isaaclab_capture.simulators import Columns, Names, Scene, SensorReading, Term, Terms
from isaaclab_capture.simulators.gymnasium import GymnasiumSimulator
from isaaclab_capture.simulators.hooks import preceded
from isaaclab_capture.simulators.mujoco_scene import mujoco_scene

_TASKS = f"{__package__}.cartpole"  # which can't be imported here, since it loads MuJoCo Warp
_JOINTS = ("cart", "pole")
_MOTORS = ("cart",)
_REWARD_TERMS = ("cart_centred", "pole_upright")
_TERMINATION_TERMS = ("cart_out_of_bounds", "pole_fell", "time_out")


class BuiltInSimulator(GymnasiumSimulator):
    priority = -5

    def __init__(self, env: Any, outermost: Any) -> None:
        super().__init__(env, outermost)
        # The env keeps these buffers for good, so views of them need be made only once.
        self._terms = Terms(
            termination=Columns(_TERMINATION_TERMS, numpy_unless_on_gpu(env.termination_terms)),
            reward=Columns(_REWARD_TERMS, numpy_unless_on_gpu(env.reward_terms)),
            action={"push": numpy_unless_on_gpu(env.physics.control)},
            weight=dict(zip(_REWARD_TERMS, env.reward_weights, strict=True)),
        )
        self._position = numpy_unless_on_gpu(env.physics.position)
        self._velocity = numpy_unless_on_gpu(env.physics.velocity)
        self._step_count = zeros_like(numpy_unless_on_gpu(env.episode_length_buf), (env.num_envs,))

    @classmethod
    def recognises(cls, env: object) -> bool:
        return any(kind.__module__ == _TASKS for kind in type(env).__mro__)

    def terms(self) -> Terms:
        return self._terms

    def names(self) -> Names:
        joints = {"joint_position": _JOINTS, "joint_velocity": _JOINTS}
        return Names(
            observation={"policy": [Term(name, (len(_JOINTS),), _JOINTS) for name in joints]},
            action=[Term("push", (len(_MOTORS),), _MOTORS)],
            state=joints,
        )

    def state(self) -> Mapping[str, Array]:
        self._step_count[:] = self.env.steps
        return {
            "joint_position": self._position,
            "joint_velocity": self._velocity,
            "episode_length": self.env.episode_length_buf,
            "step_count": self._step_count,
        }

    def restore(self, state: Mapping[str, HostArray]) -> None:
        for path, buffer in self.state().items():
            torch.as_tensor(buffer).copy_(torch.as_tensor(state[path]))
        self.env.steps = int(state["step_count"][0])
        self.env.show_position()

    def scene(self) -> Scene:
        scene = mujoco_scene(self.env.physics.model, self.env.step_dt, qpos="joint_position")
        return replace(scene, joints=dict(zip(_JOINTS, scene.joints.values(), strict=True)))

    def stepping(self, before_reset: Callable[[], None]) -> AbstractContextManager[object]:
        return preceded(self.env, "_restart", before_reset)

    def sensor_names(self) -> list[str]:
        return list(self.env.scene.sensors)

    def needs_rendering(self, name: str) -> bool:
        return bool(self.env.scene.sensors[name]._data_dirty)

    def read_sensor(self, name: str, wanted: Callable[[str], bool]) -> SensorReading:
        data = self.env.scene.sensors[name].data
        labels = {kind: info["idToLabels"] for kind, info in data.info.items() if info}
        return SensorReading(data.output, labels)

    def why_no_images(self) -> str:
        return f"no chosen sensor has images (sensors: {', '.join(self.sensor_names())})"
