"""The buffers from which mjlab computes its next step."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch

from isaaclab_capture.data.arrays import Array, HostArray

# Each with the model's count of its elements. On a CPU, mjlab raises when it is asked for an empty array of vectors.
_PHYSICS = {"qpos": "nq", "qvel": "nv", "act": "na", "mocap_pos": "nmocap", "mocap_quat": "nmocap"}
_TRAINING_STEP = "common_step_counter"  # which curricula go by

# The elements of a joint that has several, by MuJoCo's mjtJoint: 0 is a free joint, and 1 a ball.
_POSITIONS = {0: ("x", "y", "z", "qw", "qx", "qy", "qz"), 1: ("qw", "qx", "qy", "qz")}
_VELOCITIES = {0: ("vx", "vy", "vz", "wx", "wy", "wz"), 1: ("wx", "wy", "wz")}


def state_of(env: Any) -> dict[str, Array]:
    """(N,...) each: the env's own tensors, and its count of steps, which stays on the host."""
    return {**_buffers(env), _TRAINING_STEP: np.full(env.num_envs, env.common_step_counter)}


def _buffers(env: Any) -> dict[str, torch.Tensor]:
    present = (name for name, count in _PHYSICS.items() if getattr(env.sim.mj_model, count))
    buffers = {name: getattr(env.sim.data, name)[:] for name in present}  # indexing takes a tensor out of its proxy
    buffers["episode_length"] = env.episode_length_buf
    buffers["action"] = env.action_manager.action
    buffers["prev_action"] = env.action_manager.prev_action
    for name in env.command_manager.active_terms:  # a command is worked out at each step from what its term holds
        buffers |= _tensors_of(env.command_manager.get_term(name), env.num_envs, f"commands/{name}")
    for name, sensor in env.scene.sensors.items():  # a gait is rewarded by how long each foot was off the ground
        buffers |= _tensors_of(getattr(sensor, "_air_time_state", None), env.num_envs, f"sensors/{name}")
    return buffers


def _tensors_of(holder: object, num_envs: int, path: str) -> dict[str, torch.Tensor]:
    """Its attributes that have a row for each env."""
    return {
        f"{path}/{name}": value
        for name, value in getattr(holder, "__dict__", {}).items()
        if isinstance(value, torch.Tensor) and value.shape[:1] == (num_envs,)
    }


def put_back(env: Any, state: Mapping[str, HostArray]) -> None:
    """Write the buffers, and bring all that is derived from them up to date."""
    with torch.inference_mode():  # a buffer that was made during a trainer's rollout can't be written outside it
        for path, buffer in _buffers(env).items():
            buffer.copy_(torch.tensor(state[path]))
    env.common_step_counter = int(state[_TRAINING_STEP][0])
    env.sim.forward()
    env.sim.sense()


def element_names(model: Any) -> dict[str, list[str]]:
    """The joint behind each element of the buffers that have one, from an `MjModel`."""
    return {"qpos": _joint_elements(model, _POSITIONS), "qvel": _joint_elements(model, _VELOCITIES)}


def _joint_elements(model: Any, parts_by_type: Mapping[int, tuple[str, ...]]) -> list[str]:
    names: list[str] = []
    for joint in range(model.njnt):
        name = model.joint(joint).name or f"joint {joint}"
        parts = parts_by_type.get(int(model.jnt_type[joint]))
        names += [name] if parts is None else [f"{name}.{part}" for part in parts]
    return names
