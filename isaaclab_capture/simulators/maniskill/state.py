"""ManiSkill's own state dict, under flat paths."""

from collections.abc import Mapping
from typing import Any

import torch

from isaaclab_capture.data.arrays import Array, HostArray
from isaaclab_capture.data.trees import leaves

_STEPS = "elapsed_steps"
_BODY = ("x", "y", "z", "qw", "qx", "qy", "qz", "vx", "vy", "vz", "wx", "wy", "wz")


def state_of(env: Any) -> dict[str, Array]:
    """(N,13) for each actor, (N,13+2J) for each articulation, and what the task and its controller add."""
    return {**dict(leaves(env.get_state_dict())), _STEPS: env.elapsed_steps}


def put_back(env: Any, state: Mapping[str, HostArray]) -> None:
    nested = _filled(env.get_state_dict(), state, "")
    env.set_state_dict(nested)
    if "controller" in nested:  # which `set_state_dict` passes over
        env.agent.set_controller_state(nested["controller"])
    env.elapsed_steps.copy_(torch.tensor(state[_STEPS]))


def _filled(current: Any, state: Mapping[str, HostArray], path: str) -> Any:
    """The tree `current`, with the values that `state` has for its leaves."""
    if isinstance(current, Mapping):
        return {key: _filled(branch, state, f"{path}/{key}" if path else key) for key, branch in current.items()}
    if path in state and isinstance(current, torch.Tensor):
        return torch.tensor(state[path], dtype=current.dtype, device=current.device)
    return current


def element_names(env: Any) -> dict[str, list[str]]:
    registry = env.scene.state_dict_registry
    names = {f"actors/{name}": list(_BODY) for name in registry.actors}
    for name, articulation in registry.articulations.items():
        joints = [joint.name for joint in articulation.active_joints]
        positions = [f"{joint}.pos" for joint in joints]
        velocities = [f"{joint}.vel" for joint in joints]
        names[f"articulations/{name}"] = [*_BODY, *positions, *velocities]
    # A static actor has no state, and a merged articulation's is padded.
    sizes = {path: values.shape[-1] for path, values in state_of(env).items()}
    return {path: elements for path, elements in names.items() if sizes.get(path) == len(elements)}
