"""What an env states about itself, in the ways that Gymnasium, Isaac Lab and the RL libraries share."""

import numbers
from collections.abc import Mapping
from typing import Any

import gymnasium as gym
import numpy as np

from isaaclab_capture.data.arrays import Floats
from isaaclab_capture.simulators.layers import layers


def _all_layers(env: object) -> list[object]:
    """Those of `env`, and then those of the first env that it batches."""
    outer = list(layers(env))
    members = getattr(outer[-1], "__dict__", {}).get("envs")
    return outer + list(layers(members[0])) if isinstance(members, list) and members else outer


def _own(layer: object, name: str) -> object:
    """Its own attribute or property. One that it would forward is found further in, and without a warning."""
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


def action_bounds(env: object) -> tuple[Floats, Floats] | None:
    """The flattened lowest and highest action of one env, if actions are a box."""
    for layer in layers(env):
        space = _own(layer, "single_action_space")
        if space is None:
            space = _own(layer, "action_space")
        space = as_gymnasium_space(space)
        if isinstance(space, gym.spaces.Box):
            num_envs = next(filter(None, (_own(inner, "num_envs") for inner in layers(layer))), None)
            is_batch = len(space.shape) > 1 and space.shape[0] == num_envs
            low, high = (bound[0] if is_batch else bound for bound in (space.low, space.high))
            return low.astype(np.float64).ravel(), high.astype(np.float64).ravel()
        if space is not None:
            return None
    return None


def episode_limit(env: object) -> int | None:
    """The steps after which an episode is cut off."""
    for layer in _all_layers(env):
        spec = getattr(layer, "__dict__", {}).get("spec")
        limits = (_own(layer, "_max_episode_steps"), _own(layer, "max_episode_length"))
        for limit in (*limits, getattr(spec, "max_episode_steps", None)):
            if isinstance(limit, numbers.Real) and 0 < float(limit) < np.inf:
                return int(np.ceil(float(limit)))
    return None
