"""What an env states about itself and its robot, in the ways that the simulators and RL libraries share."""

import numbers
from collections.abc import Mapping
from typing import Any

import gymnasium as gym
import numpy as np

from isaaclab_capture.data.arrays import Floats, to_host
from isaaclab_capture.data.trees import as_array
from isaaclab_capture.simulators.layers import layers, members

_TIME_STEPS = ("step_dt", "control_timestep", "dt")  # in Isaac Lab and mjlab, in ManiSkill, and in Gymnasium


def all_layers(env: object) -> list[object]:
    """The layers of `env`, and then those of the first env that it batches."""
    outer = list(layers(env))
    return outer + [layer for member in members(outer[-1])[:1] for layer in layers(member)]


def own_attribute(layer: object, name: str) -> object:
    """A layer's own attribute or property, or None. Asking for a forwarded one could print a warning."""
    is_own = name in getattr(layer, "__dict__", {}) or hasattr(type(layer), name)
    return getattr(layer, name, None) if is_own else None


def as_gymnasium_space(space: Any) -> Any:
    """A box, or a dict of them, that only looks like Gymnasium's, as a real one. Anything else is left as it is."""
    if isinstance(space, gym.Space):
        return space
    if isinstance(getattr(space, "spaces", None), Mapping):
        return gym.spaces.Dict([(key, as_gymnasium_space(part)) for key, part in space.spaces.items()])
    if not all(hasattr(space, name) for name in ("low", "high", "shape", "dtype")):
        return space
    low, high = (np.full(space.shape, bound, space.dtype) for bound in (space.low, space.high))
    return gym.spaces.Box(low, high, dtype=space.dtype)


def _action_clip(layer: object) -> float | None:
    """The clip on actions, as RSL-RL's wrappers, legged_gym or Genesis's examples state it."""
    config = own_attribute(layer, "env_cfg")
    stated = (
        own_attribute(layer, "clip_actions"),
        getattr(getattr(own_attribute(layer, "cfg"), "normalization", None), "clip_actions", None),
        config.get("clip_actions") if isinstance(config, Mapping) else None,
    )
    return next((float(clip) for clip in stated if type(clip) in (int, float) and clip), None)  # type: ignore[arg-type]


def action_bounds(env: object) -> tuple[Floats, Floats] | None:
    """The lowest and highest action of one env, flattened or one for all elements, if it has a clip or is a box."""
    for layer in layers(env):
        if (clip := _action_clip(layer)) is not None:
            high = np.array([clip], np.float32).astype(np.float64)  # as the actions that are clipped to it
            return -high, high
        space = own_attribute(layer, "single_action_space")
        if space is None:
            space = own_attribute(layer, "action_space")
        space = as_gymnasium_space(space)
        if isinstance(space, gym.spaces.Box):
            num_envs = next(filter(None, (own_attribute(inner, "num_envs") for inner in layers(layer))), None)
            is_batch = len(space.shape) > 1 and space.shape[0] == num_envs
            low, high = (bound[0] if is_batch else bound for bound in (space.low, space.high))
            return low.astype(np.float64).ravel(), high.astype(np.float64).ravel()
        if space is not None:
            return None
    return None


def is_finite_horizon(env: object) -> bool:
    """Whether the time limit is meant as a part of the task, so that nothing follows it."""
    return any(getattr(own_attribute(layer, "cfg"), "is_finite_horizon", False) is True for layer in layers(env))


def episode_limit(env: object) -> int | None:
    """The steps after which an episode is cut off."""
    for layer in all_layers(env):
        spec = getattr(layer, "__dict__", {}).get("spec")
        limits = (own_attribute(layer, "_max_episode_steps"), own_attribute(layer, "max_episode_length"))
        for limit in (*limits, getattr(spec, "max_episode_steps", None)):
            if isinstance(limit, numbers.Real) and 0 < float(limit) < np.inf:
                return int(np.ceil(float(limit)))
    return None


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
