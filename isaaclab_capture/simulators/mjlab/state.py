"""The buffers from which mjlab computes its next step."""

from collections.abc import Iterator, Mapping
from typing import Any

import torch

from isaaclab_capture.data.arrays import HostArray

_PHYSICS = ("qpos", "qvel", "act", "qacc_warmstart", "mocap_pos", "mocap_quat")

# The elements of a joint that has several, by MuJoCo's mjtJoint: 0 is a free joint, and 1 a ball.
_POSITIONS = {0: ("x", "y", "z", "qw", "qx", "qy", "qz"), 1: ("qw", "qx", "qy", "qz")}
_VELOCITIES = {0: ("vx", "vy", "vz", "wx", "wy", "wz"), 1: ("wx", "wy", "wz")}


def buffers_of(env: Any) -> dict[str, torch.Tensor]:
    """The env's own (N,...) tensors, so writing to them puts it back. Those without elements are left out."""
    buffers = {name: getattr(env.sim.data, name)[:] for name in _PHYSICS}  # indexing takes a tensor out of its proxy
    buffers["episode_length"] = env.episode_length_buf
    buffers["action"] = env.action_manager.action
    buffers["prev_action"] = env.action_manager.prev_action
    buffers.update(_commands(env))
    return {path: buffer for path, buffer in buffers.items() if buffer.numel()}


def _commands(env: Any) -> Iterator[tuple[str, torch.Tensor]]:
    """A command is worked out anew at each step, from whatever else its term holds for each env."""
    for name in env.command_manager.active_terms:
        for attribute, value in vars(env.command_manager.get_term(name)).items():
            if isinstance(value, torch.Tensor) and value.shape[:1] == (env.num_envs,):
                yield f"commands/{name}/{attribute}", value


def put_back(env: Any, state: Mapping[str, HostArray]) -> None:
    """Write what `state` has of the buffers, and bring all that is derived from them up to date."""
    with torch.inference_mode():  # a buffer that was made during a trainer's rollout can't be written outside it
        for path, buffer in buffers_of(env).items():
            if path in state:
                buffer.copy_(torch.tensor(state[path]))
    env.sim.forward()
    env.sim.sense()


def element_names(model: Any) -> dict[str, list[str]]:
    """The joint behind each element of the buffers that have one, from an `MjModel`."""
    velocities = _joint_elements(model, _VELOCITIES)
    return {"qpos": _joint_elements(model, _POSITIONS), "qvel": velocities, "qacc_warmstart": velocities}


def _joint_elements(model: Any, parts_by_type: Mapping[int, tuple[str, ...]]) -> list[str]:
    names: list[str] = []
    for joint in range(model.njnt):
        name = model.joint(joint).name or f"joint {joint}"
        parts = parts_by_type.get(int(model.jnt_type[joint]))
        names += [name] if parts is None else [f"{name}.{part}" for part in parts]
    return names
