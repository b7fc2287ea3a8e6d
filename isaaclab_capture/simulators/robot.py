"""What a task states about its robot: the time step, the joints and their default pose."""

import numbers

import numpy as np

from isaaclab_capture.data.arrays import to_host
from isaaclab_capture.data.trees import as_array
from isaaclab_capture.simulators.stated import _all_layers, _own

_TIME_STEPS = ("step_dt", "control_timestep", "dt")  # in Isaac Lab and mjlab, in ManiSkill, and in Gymnasium


def time_step(env: object) -> float | None:
    """The seconds from one action to the next."""
    for layer in _all_layers(env):
        for name in _TIME_STEPS:
            seconds = _own(layer, name)
            if isinstance(seconds, numbers.Real) and 0 < float(seconds) < np.inf:
                return float(seconds)
    return None


def default_pose(env: object) -> dict[str, float]:
    """By name, the default position of each joint of the scene's `robot`, or else of its first articulation.

    It waits for a GPU. Where the envs' defaults are randomised, it gives their median.
    """
    scene = next((found for layer in _all_layers(env) if (found := _own(layer, "scene")) is not None), None)
    bodies = getattr(scene, "articulations", None) or getattr(scene, "entities", None)
    if not isinstance(bodies, dict):
        return {}
    for name in sorted(bodies, key=lambda name: name != "robot"):
        joints = getattr(bodies[name], "joint_names", ())
        pose = getattr(getattr(bodies[name], "data", None), "default_joint_pos", None)
        if len(joints) and pose is not None:
            return dict(zip(joints, np.median(to_host(as_array(pose)), axis=0).tolist(), strict=True))
    return {}
