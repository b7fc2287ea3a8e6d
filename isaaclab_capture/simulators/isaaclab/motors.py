"""The efforts of an Isaac Lab scene's actuators, and their limits."""

from collections.abc import Iterator
from typing import Any

from isaaclab_capture.data.arrays import Array
from isaaclab_capture.data.trees import as_array

_LIMITS = ("actuator_effort_limit", "effort_limit")  # in Isaac Lab 3, and in 2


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
