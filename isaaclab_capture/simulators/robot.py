"""What a task states about its robot: the time step, the joints and their default pose."""

import numbers
from collections.abc import Mapping

import numpy as np

from isaaclab_capture.data.arrays import to_host
from isaaclab_capture.data.trees import as_array
from isaaclab_capture.simulators.stated import all_layers, own_attribute

_TIME_STEPS = ("step_dt", "control_timestep", "dt")  # in Isaac Lab and mjlab, in ManiSkill, and in Gymnasium


def time_step(env: object) -> float | None:
    """The seconds from one action to the next."""
    for layer in all_layers(env):
        for name in _TIME_STEPS:
            seconds = own_attribute(layer, name)
            if isinstance(seconds, numbers.Real) and 0 < float(seconds) < np.inf:
                return float(seconds)
    return None


def dof_names(env: object) -> tuple[str, ...]:
    """The joints of an env of legged_gym's family. Genesis's examples have them only in their config."""
    config = own_attribute(env, "env_cfg")
    config = config if isinstance(config, Mapping) else {}
    for names in (own_attribute(env, "dof_names"), config.get("dof_names"), config.get("joint_names")):
        if isinstance(names, (list, tuple)):
            return tuple(map(str, names))
    return ()


def default_pose(env: object) -> dict[str, float]:
    """By name, the default position of each joint: of the env, of its scene's `robot`, or of its first articulation.

    It waits for a GPU. Where the envs' defaults are randomised, it gives their median.
    """
    for layer in all_layers(env):
        if (names := dof_names(layer)) and (stated := own_attribute(layer, "default_dof_pos")) is not None:
            poses = np.atleast_2d(to_host(as_array(stated)))
            if poses.shape[1:] == (len(names),):
                return dict(zip(names, np.median(poses, axis=0).tolist(), strict=True))
    scene = next((found for layer in all_layers(env) if (found := own_attribute(layer, "scene")) is not None), None)
    bodies = getattr(scene, "articulations", None) or getattr(scene, "entities", None)
    if not isinstance(bodies, dict):
        return {}
    for name in sorted(bodies, key=lambda name: name != "robot"):
        joints = getattr(bodies[name], "joint_names", ())
        pose = getattr(getattr(bodies[name], "data", None), "default_joint_pos", None)
        if len(joints) and pose is not None:
            return dict(zip(joints, np.median(to_host(as_array(pose)), axis=0).tolist(), strict=True))
    return {}
