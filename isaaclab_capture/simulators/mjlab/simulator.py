"""mjlab as a `Simulator`: its state, its randomised scene, and its cameras, which render at every step anyway."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import torch

from isaaclab_capture.base.messages import warn
from isaaclab_capture.data.arrays import Array, HostArray, Mask, to_host
from isaaclab_capture.data.fields import Labels
from isaaclab_capture.data.terms import Lazy, Names, Terms
from isaaclab_capture.scene.model import Scene
from isaaclab_capture.simulators.base import Autoreset, Render, SensorReading, Simulator
from isaaclab_capture.simulators.hooks import preceded
from isaaclab_capture.simulators.layers import derives_from
from isaaclab_capture.simulators.managers import COMMAND_TERMS, command_tensors, tensors_of
from isaaclab_capture.simulators.mjlab.rewards import WatchedManagers
from isaaclab_capture.simulators.mujoco_scene import (
    BODY_FIELDS,
    GEOM_FIELDS,
    MESH_FIELD,
    element_names,
    mujoco_scene,
    shown_geoms,
    state_fields,
)
from isaaclab_capture.simulators.resets import reset_mask

SENSORS = "sensors/"

_TRAINING_STEP = "common_step_counter"  # which curricula go by

_GEOM = 5  # MuJoCo's mjOBJ_GEOM
_TYPE_SHIFT = 32  # a pixel's id and its type are drawn as one number, with the type in the upper half
_BACKGROUND = -1 + (-1 << _TYPE_SHIFT)

_BEFORE_RESET = "record_pre_reset"
_MOTORS = "actuators"


class RandomisedScene:
    """Made after the first reset, so that both kinds of event have shown which rows of the model they change."""

    def __init__(self, env: Any) -> None:
        self._sim = sim = env.sim
        model = sim.mj_model
        geoms = shown_geoms(model)
        geoms = geoms[(model.body_weldid[bodies := model.geom_bodyid[geoms]] > 0) | (model.body_mocapid[bodies] >= 0)]
        changed, meshes = {}, {}
        for name in (name for name in (*BODY_FIELDS, *GEOM_FIELDS, MESH_FIELD) if name in sim.expanded_fields):
            rows = np.arange(len(getattr(model, name))) if name in BODY_FIELDS else geoms
            own = to_host(getattr(sim.model, name)[:, torch.as_tensor(rows, device=env.device)])
            differs = ~np.isclose(own, getattr(model, name)[rows], atol=1e-6)
            (places,) = differs.reshape(*own.shape[:2], -1).any(axis=(0, 2)).nonzero()
            if len(places):
                changed[name] = rows[places]
            if name == MESH_FIELD:
                meshes = {int(rows[place]): sorted(set(own[:, place].tolist()) - {-1}) for place in places}
        self.scene = mujoco_scene(model, env.step_dt, changed=changed, meshes=meshes)
        self._rows = {name: torch.as_tensor(rows, device=env.device) for name, rows in changed.items()}

    def own_rows(self) -> dict[str, Array]:
        """(N,k,...) by field. It is empty in a task that randomises nothing that can be seen."""
        return {name: getattr(self._sim.model, name)[:, rows].float() for name, rows in self._rows.items()}


class MjlabSimulator(Simulator):
    priority = -5  # above Isaac Lab's, which takes any env with `scene.sensors`
    _found_state = (COMMAND_TERMS, SENSORS)

    @classmethod
    def recognises(cls, env: object) -> bool:
        return derives_from(env, "mjlab", "ManagerBasedRlEnv")

    @property
    def num_envs(self) -> int:
        return int(self.env.num_envs)

    @property
    def autoreset(self) -> Autoreset:
        return "same_step" if self.env.cfg.auto_reset else "disabled"

    def reset_mask(self, arguments: Mapping[str, Any]) -> object:
        return reset_mask({"env_ids": arguments.get("env_ids")}, self.num_envs)  # mjlab ignores `options`

    def _reset_arguments(self, mask: Mask) -> dict[str, Any]:
        return {"env_ids": torch.tensor(mask.nonzero()[0], device=self.env.device)}

    @cached_property
    def _managers(self) -> WatchedManagers:
        return WatchedManagers(self.env)

    def terms(self) -> Terms:
        terms = self._managers.terms()
        terms.effort, terms.effort_limit = self._motors
        return terms

    @cached_property
    def _motors(self) -> tuple[Lazy[Array], Lazy[Array]]:
        """MuJoCo's own limits, which may be randomised. They are 0 for an actuator that has none."""
        sim = self.env.sim
        groups = [_MOTORS] if sim.mj_model.actuator_forcelimited.any() else []
        return (
            Lazy(lambda: dict.fromkeys(groups, sim.data.actuator_force[:])),
            Lazy(lambda: dict.fromkeys(groups, sim.model.actuator_forcerange[:][..., 1])),
        )

    def names(self) -> Names:
        model, manager = self.env.sim.mj_model, self.env.command_manager
        commands = [manager.get_command(name) for name in manager.active_terms]
        return replace(
            self._managers.names(element_names(model)),
            motors={_MOTORS: [model.actuator(index).name for index in range(model.nu)]},
            # A command that is joined on request is not in the state.
            commands=[path for path, held in command_tensors(self.env).items() if any(held is c for c in commands)],
        )

    @cached_property
    def _announces_resets(self) -> bool:
        """Whether a hook can run before a reset. Without one, an episode's last state would be the next one's."""
        if hasattr(getattr(self.env, "recorder_manager", None), _BEFORE_RESET):
            return True
        warn(f"Capture goes on without the simulator's state, as this mjlab has no recorder_manager.{_BEFORE_RESET}.")
        return False

    def state(self) -> Mapping[str, Array]:
        """(N,...) each: the env's own tensors, and its count of steps, which stays on the host."""
        if not self._announces_resets:
            return {}
        return {**self._buffers(), _TRAINING_STEP: np.full(self.env.num_envs, self.env.common_step_counter)}

    @cached_property
    def _gait_sensors(self) -> dict[str, Any]:
        """By their path. A gait is rewarded by how long each foot was off the ground."""
        sensors = self.env.scene.sensors.items()
        return {SENSORS + name: each for name, each in sensors if getattr(each, "_air_time_state", None) is not None}

    def _buffers(self) -> dict[str, torch.Tensor]:
        env, data = self.env, self.env.sim.data
        present = state_fields(env.sim.mj_model)  # on a CPU, mjlab raises when it is asked for an empty one
        buffers = {name: getattr(data, name)[:] for name in present}  # indexing takes a tensor out of its proxy
        buffers["episode_length"] = env.episode_length_buf
        buffers["action"] = env.action_manager.action
        buffers["prev_action"] = env.action_manager.prev_action
        buffers |= command_tensors(env)
        for path, sensor in self._gait_sensors.items():
            buffers |= tensors_of(sensor._air_time_state, env.num_envs, path)
        return buffers

    def restore(self, state: Mapping[str, HostArray]) -> None:
        with torch.inference_mode():  # a buffer that was made during a trainer's rollout can't be written outside it
            for path, buffer in self._buffers().items():
                if path in state:
                    buffer.copy_(torch.tensor(state[path]))
        self.env.common_step_counter = int(state[_TRAINING_STEP][0])
        self.env.sim.forward()
        self.env.sim.sense()

    @cached_property
    def _scene(self) -> RandomisedScene:
        return RandomisedScene(self.env)

    def scene(self) -> Scene | None:
        return self._scene.scene if self._announces_resets else None

    def poses(self) -> Mapping[str, Array]:
        return self._scene.own_rows()

    @contextmanager
    def stepping(self, before_reset: Callable[[], None]) -> Iterator[None]:
        with ExitStack() as hooks:
            hooks.enter_context(self._managers.watching())
            if self._announces_resets:
                hooks.enter_context(preceded(self.env.recorder_manager, _BEFORE_RESET, before_reset))
            yield

    def renderer(self) -> Render | None:
        return self.env.render if self.env.render_mode == "rgb_array" else None

    @cached_property
    def _cameras(self) -> list[str]:
        """A scene's sensors are fixed once it is compiled."""
        sensors = self.env.scene.sensors
        return [name for name, sensor in sensors.items() if derives_from(sensor, "mjlab", "CameraSensor")]

    def sensor_names(self) -> list[str]:
        return self._cameras

    @cached_property
    def _labels(self) -> dict[str, Labels]:
        """The name of each geom or, if it has none, that of its body."""
        model, labels = self.env.sim.mj_model, {_BACKGROUND: "background"}
        for geom in range(model.ngeom):
            labels[geom + (_GEOM << _TYPE_SHIFT)] = model.geom(geom).name or model.body(model.geom_bodyid[geom]).name
        return {"segmentation": labels}

    def read_sensor(self, name: str, wanted: Callable[[str], bool]) -> SensorReading:
        """The renderer's buffers: `rgb` (N,H,W,3) uint8, `depth` (N,H,W,1) float32, `segmentation` (N,H,W,2) int32."""
        camera = self.env.scene.sensors[name]
        data = camera.data
        return SensorReading({data_type: getattr(data, data_type) for data_type in camera.cfg.data_types}, self._labels)

    def camera_pose(self, name: str) -> Array:
        """A new (N,12) tensor of the position and the rotation matrix."""
        data, camera = self.env.sim.data, self.env.scene.sensors[name].camera_idx
        return torch.cat([data.cam_xpos[:, camera], data.cam_xmat[:, camera].flatten(1)], dim=1)

    def why_no_images(self) -> str:
        if self.sensor_names():
            return super().why_no_images()
        return "the task has no camera; add a CameraSensorCfg to cfg.scene.sensors"
