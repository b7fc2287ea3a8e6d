"""Which envs a call of `reset()` touches."""

import inspect
import itertools
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from isaaclab_capture.data.arrays import Mask, to_host
from isaaclab_capture.data.trees import as_array

_ID_NAMES = ("env_ids", "env_idx")  # Isaac Lab's and mjlab's, and ManiSkill's


def named_arguments(
    reset: Callable[..., object], args: Sequence[object], kwargs: Mapping[str, object]
) -> dict[str, object]:
    """The arguments of `reset(*args, **kwargs)`, all by name."""
    names = inspect.signature(reset).parameters if args else ()
    return {**dict(zip(names, args, strict=False)), **kwargs}


def reset_mask(arguments: Mapping[str, object], num_envs: int | None) -> object:
    """(N,) flags for the envs that the arguments or their `options` name, or None if they name none."""
    options = arguments.get("options")
    if not isinstance(options, Mapping):
        options = {}
    for named, name in itertools.product((arguments, options), _ID_NAMES):
        if num_envs is not None and named.get(name) is not None:
            return _mask_of(named[name], num_envs)
    return options.get("reset_mask")


def _mask_of(env_ids: object, num_envs: int) -> Mask | None:
    mask = np.zeros(num_envs, bool)
    if isinstance(env_ids, slice):
        mask[env_ids] = True
        return mask
    chosen = to_host(as_array(env_ids))
    try:
        mask[chosen if chosen.dtype == bool else chosen.astype(np.intp)] = True
    except IndexError:  # the env is about to say so itself
        return None
    return mask
