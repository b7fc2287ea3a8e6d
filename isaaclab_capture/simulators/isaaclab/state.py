"""The state of an Isaac Lab env: reading it, naming it and putting it back; and its actuators' efforts."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
import torch

from isaaclab_capture.data.arrays import Array, HostArray
from isaaclab_capture.data.trees import as_array, leaves
from isaaclab_capture.simulators.managers import command_tensors

_STEP_COUNT = "step_count"
_VELOCITIES = ("x", "y", "z", "about x", "about y", "about z")

_LIMITS = ("actuator_effort_limit", "effort_limit")  # in Isaac Lab 3, and in 2


def _tensor(values: object) -> torch.Tensor:
    tensor = as_array(values)
    assert isinstance(tensor, torch.Tensor)
    return tensor


class SceneState:
    """The scene's own state, under the names of its assets, and what else the next step depends on."""

    def __init__(self, env: Any) -> None:
        self._env = env

    def read(self) -> dict[str, Array]:
        """Positions are relative to each env's origin."""
        env = self._env
        state: dict[str, Array] = {}
        for assets in env.scene.get_state(is_relative=True).values():
            state.update(leaves(assets))
        state.update(self._buffers())
        state[_STEP_COUNT] = np.full(env.num_envs, env.common_step_counter)
        return state

    def names(self) -> dict[str, list[str]]:
        names = {}
        for path in self.read():
            asset, _, quantity = path.partition("/")
            if quantity.startswith("joint_") and asset in self._env.scene.articulations:
                names[path] = list(self._env.scene.articulations[asset].joint_names)
            elif quantity == "root_velocity":
                names[path] = list(_VELOCITIES)
        return names

    def restore(self, state: Mapping[str, HostArray]) -> None:
        env = self._env
        scene_state = env.scene.get_state(is_relative=True)
        for assets in scene_state.values():
            for path, values in leaves(assets):
                _tensor(values).copy_(torch.as_tensor(state[path]))
        env.scene.reset_to(scene_state, is_relative=True)
        for path, buffer in self._buffers():  # afterwards, since `reset_to` overwrites the drives' targets
            if path in state:
                buffer.copy_(torch.as_tensor(state[path]))
        env.common_step_counter = int(state[_STEP_COUNT][0])
        env.scene.write_data_to_sim()
        env.sim.forward()

    def _buffers(self) -> Iterator[tuple[str, torch.Tensor]]:
        """The env's own tensors beside the scene's state: the drives' targets, commands and counters."""
        env = self._env
        for name, articulation in env.scene.articulations.items():
            position, velocity = _targets_of(articulation)
            yield f"{name}/joint_position_target", _tensor(position)
            yield f"{name}/joint_velocity_target", _tensor(velocity)
        commands = self.commands()
        yield from commands.items()
        for path, tensor in command_tensors(env).items():
            if not any(tensor is command for command in commands.values()):
                yield path, tensor
        if hasattr(env, "action_manager"):
            yield "last_action", _tensor(env.action_manager.action)
        yield "episode_length", env.episode_length_buf

    def commands(self) -> dict[str, torch.Tensor]:
        """The commands by their paths. A direct env that follows the ANYmal task keeps its own in `_commands`."""
        env = self._env
        own = vars(env).get("_commands")
        if isinstance(own, torch.Tensor) and own.shape[:1] == (env.num_envs,):
            return {"command/commands": own}
        return {f"command/{name}": _tensor(env.command_manager.get_command(name)) for name in self._commands}

    @cached_property
    def _commands(self) -> list[str]:
        manager: Any = getattr(self._env, "command_manager", None)
        names = []
        for name in getattr(manager, "active_terms", ()):
            with suppress(RuntimeError):  # which is how a null command says that it has none
                if isinstance(as_array(manager.get_command(name)), torch.Tensor):
                    names.append(name)
        return names


def _targets_of(articulation: Any) -> tuple[object, object]:
    command = getattr(articulation.actuators, "target_command", None)
    if command is None:  # Isaac Lab 2
        return articulation.data.joint_pos_target, articulation.data.joint_vel_target
    return command.position, command.velocity


def _groups(scene: Any) -> Iterator[tuple[str, Any, Any]]:
    """The name, the articulation and the model of each group of actuators that states its joints and its limit."""
    for asset, articulation in getattr(scene, "articulations", {}).items():
        for name, group in articulation.actuators.items() if hasattr(articulation.actuators, "items") else ():
            if hasattr(group, "joint_indices") and any(hasattr(group, limit) for limit in _LIMITS):
                yield f"{asset}/{name}", articulation, group


def efforts(scene: Any) -> dict[str, Array]:
    """(N,J) by group. That of an implicit actuator is Isaac Lab's estimate."""
    found = {}
    for name, articulation, group in _groups(scene):
        applied = getattr(articulation.actuators, "applied_effort", None)
        found[name] = as_array(articulation.data.applied_torque if applied is None else applied)[:, group.joint_indices]
    return found


def effort_limits(scene: Any) -> dict[str, Array]:
    return {
        name: as_array(next(getattr(group, limit) for limit in _LIMITS if hasattr(group, limit)))
        for name, _, group in _groups(scene)
    }


def motor_names(scene: Any) -> dict[str, list[str]]:
    return {name: list(group.joint_names) for name, _, group in _groups(scene)}
