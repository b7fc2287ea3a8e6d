"""Isaac Lab as a `Simulator`."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from typing import Any

from isaaclab_capture.data.arrays import Array, HostArray
from isaaclab_capture.data.terms import Lazy, Names, Terms
from isaaclab_capture.data.trees import as_array, copy_of
from isaaclab_capture.data.views import Views
from isaaclab_capture.scene.model import Scene
from isaaclab_capture.simulators.base import SensorReading, UnreadableSensor
from isaaclab_capture.simulators.episode_sums import EpisodeSums, sums_of
from isaaclab_capture.simulators.gymnasium import GymnasiumSimulator
from isaaclab_capture.simulators.hooks import preceded
from isaaclab_capture.simulators.isaaclab.scene import body_poses, read_scene
from isaaclab_capture.simulators.isaaclab.sensor import (
    Sensor,
    is_paced_by_task,
    is_stale,
    pose_of,
    reading_of,
    renders_ahead,
)
from isaaclab_capture.simulators.isaaclab.sensor_state import is_lazy, restored
from isaaclab_capture.simulators.isaaclab.state import SceneState, effort_limits, efforts, motor_names
from isaaclab_capture.simulators.layers import innermost
from isaaclab_capture.simulators.managers import COMMAND_TERMS, Managers


def _copied(reading: SensorReading, wanted: Callable[[str], bool], copy: Callable[[Array], object]) -> SensorReading:
    outputs = dict(reading.outputs)
    for data_type, output in reading.outputs.items():
        if output is not None and wanted(data_type):
            outputs[data_type] = copy(as_array(output))
    return SensorReading(outputs, dict(reading.labels))


def _copy_views(env_ids: Sequence[int], batch: Array) -> Views | Array:
    is_batch = batch.ndim > 0 and len(batch) > 0
    return Views.copied_from(batch, env_ids) if is_batch else batch


class IsaacLabSimulator(GymnasiumSimulator):
    priority = -10
    _found_state = (COMMAND_TERMS,)

    def __init__(self, env: Any, outermost: Any) -> None:
        super().__init__(env, outermost)
        self._managers = Managers(env)
        self._state = SceneState(env) if hasattr(env.scene, "get_state") else None
        self._sums = EpisodeSums(env) if sums_of(env) is not None and not hasattr(env, "reward_manager") else None
        self._motors = Lazy(partial(efforts, env.scene)), Lazy(partial(effort_limits, env.scene))

    @classmethod
    def recognises(cls, env: object) -> bool:
        if env is not innermost(env):  # a wrapper that is asked for `scene` may warn, or forward it
            return False
        return isinstance(getattr(getattr(env, "scene", None), "sensors", None), Mapping)

    @property
    def num_envs(self) -> int | None:
        stated = super().num_envs
        return getattr(self.env.scene, "num_envs", None) if stated is None else stated

    def terms(self) -> Terms:
        terms = self._managers.terms()
        terms.effort, terms.effort_limit = self._motors
        if self._sums is not None:
            terms.reward = self._sums.terms()
        return terms

    def names(self) -> Names:
        if self._state is None:
            return self._managers.names({})
        names = self._managers.names(self._state.names())
        return replace(names, motors=motor_names(self.env.scene), commands=list(self._state.commands()))

    def state(self) -> Mapping[str, Array]:
        return self._state.read() if self._state else {}

    def restore(self, state: Mapping[str, HostArray]) -> None:
        SceneState(self.env).restore(state)

    def scene(self) -> Scene | None:
        return read_scene(self.env) if self._state else None

    def poses(self) -> Mapping[str, Array]:
        return body_poses(self.env.scene)

    def stepping(self, before_reset: Callable[[], None]) -> AbstractContextManager[object]:
        # A direct env may reset by a mask, and then never calls the second. One of the Warp front end calls only that,
        # but within a CUDA graph, where no hook may run.
        method = "_reset_envs_from_buffer" if hasattr(self.env, "_reset_envs_from_buffer") else "_reset_idx"
        if self._sums is not None:
            return self._sums.stepping(method if hasattr(self.env, method) else None, before_reset)
        return nullcontext() if self._state is None else preceded(self.env, method, before_reset)

    def _sensor(self, name: str) -> Sensor:
        sensors = self.env.scene.sensors
        if name in sensors:
            return sensors[name]
        return next(sensor for key, sensor in sensors.items() if str(key) == name)

    def sensor_names(self) -> list[str]:
        return [str(key) for key, sensor in self.env.scene.sensors.items() if getattr(sensor, "is_initialized", True)]

    def needs_rendering(self, name: str) -> bool:
        return is_stale(self._sensor(name))

    def read_sensor(self, name: str, wanted: Callable[[str], bool]) -> SensorReading | None:
        return self._read(self._sensor(name), wanted, copy_of)

    def _read_views(self, name: str, wanted: Callable[[str], bool], env_ids: Sequence[int]) -> SensorReading | None:
        return self._read(self._sensor(name), wanted, partial(_copy_views, env_ids))

    def _read(
        self, sensor: Sensor, wanted: Callable[[str], bool], copy: Callable[[Array], object]
    ) -> SensorReading | None:
        """`copy` saves what is needed of a fresh image, before the sensor is put back as it was."""
        if not is_lazy(sensor) or not is_stale(sensor):
            return reading_of(getattr(sensor, "data", False))
        if (data := vars(sensor).get("_data")) is not None:
            # Its old images tell whether it is a camera that is wanted, before anything is updated.
            old = reading_of(data)
            is_unwanted = old is None or (bool(old.outputs) and not any(map(wanted, old.outputs)))
            if is_unwanted or is_paced_by_task(sensor):
                return old
        if renders_ahead(sensor):
            raise UnreadableSensor(
                "with async_rendering an extra frame would change the task's next one, so it is saved only at "
                "steps where the task reads it. Switch async_rendering off to have them all"
            )
        with restored(sensor):
            fresh = reading_of(sensor.data)
            return None if fresh is None else _copied(fresh, wanted, copy)

    def camera_pose(self, name: str) -> Array | None:
        return pose_of(self._sensor(name))

    def why_first_frames_are_stale(self) -> str | None:
        rerenders = getattr(getattr(self.env, "cfg", None), "num_rerenders_on_reset", None)
        uses_rtx = getattr(self.env, "has_rtx_sensors", True)  # Isaac Lab 2.3 has no other renderer
        if rerenders != 0 or not uses_rtx:
            return None
        return "RTX cameras do so with Isaac Lab's default num_rerenders_on_reset=0. Set it to 1 for a fresh frame."

    def why_no_images(self) -> str:
        names = ", ".join(map(str, self.env.scene.sensors)) or "none"
        return f"no chosen sensor has images in a dict `data.output` (sensors: {names}); add a camera to the scene"
