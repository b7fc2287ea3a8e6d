"""The buffers from which mjlab computes its next step."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch

from isaaclab_capture.data.arrays import Array, HostArray
from isaaclab_capture.simulators.managers import command_tensors, tensors_of

SENSORS = "sensors/"

# Each with the model's count of its elements. On a CPU, mjlab raises when it is asked for an empty array of vectors.
_PHYSICS = {"qpos": "nq", "qvel": "nv", "act": "na", "mocap_pos": "nmocap", "mocap_quat": "nmocap"}
_TRAINING_STEP = "common_step_counter"  # which curricula go by


def state_of(env: Any) -> dict[str, Array]:
    """(N,...) each: the env's own tensors, and its count of steps, which stays on the host."""
    return {**_buffers(env), _TRAINING_STEP: np.full(env.num_envs, env.common_step_counter)}


def _buffers(env: Any) -> dict[str, torch.Tensor]:
    present = (name for name, count in _PHYSICS.items() if getattr(env.sim.mj_model, count))
    buffers = {name: getattr(env.sim.data, name)[:] for name in present}  # indexing takes a tensor out of its proxy
    buffers["episode_length"] = env.episode_length_buf
    buffers["action"] = env.action_manager.action
    buffers["prev_action"] = env.action_manager.prev_action
    buffers |= command_tensors(env)
    for name, sensor in env.scene.sensors.items():  # a gait is rewarded by how long each foot was off the ground
        buffers |= tensors_of(getattr(sensor, "_air_time_state", None), env.num_envs, SENSORS + name)
    return buffers


def command_paths(env: Any) -> list[str]:
    """Those in the state that hold a term's command. One that a term joins whenever it is asked has none."""
    manager = env.command_manager
    commands = [manager.get_command(name) for name in manager.active_terms]
    return [path for path, tensor in command_tensors(env).items() if any(tensor is command for command in commands)]


def put_back(env: Any, state: Mapping[str, HostArray]) -> None:
    """Write the buffers, and bring all that is derived from them up to date."""
    with torch.inference_mode():  # a buffer that was made during a trainer's rollout can't be written outside it
        for path, buffer in _buffers(env).items():
            if path in state:
                buffer.copy_(torch.tensor(state[path]))
    env.common_step_counter = int(state[_TRAINING_STEP][0])
    env.sim.forward()
    env.sim.sense()
