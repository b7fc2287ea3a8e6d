"""Some envs' images, out of a batch."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from isaaclab_capture.data.arrays import Array
from isaaclab_capture.data.trees import copy_of, stack_envs


def envs_within(env_ids: Sequence[int], count: int) -> tuple[int, ...]:
    """Those of `env_ids` that a batch of `count` has or, failing any, its first: one picture may stand for all."""
    return tuple(env_id for env_id in env_ids if env_id < count) or (0,)


@dataclass(frozen=True)
class Views:
    """A copy of some envs' images, with the ids of those envs."""

    values: Array
    """A (V,...) copy, on the batch's device."""
    env_ids: tuple[int, ...]

    @classmethod
    def copied_from(cls, batch: Array, env_ids: Sequence[int]) -> "Views":
        if env_ids == range(len(env_ids)):  # the first envs, which may be thousands
            first = copy_of(batch[: len(env_ids)])
            return cls(first, tuple(range(len(first))))
        chosen = envs_within(env_ids, len(batch))
        if isinstance(batch, np.ndarray):
            return cls(batch[list(chosen)], chosen)
        return cls(stack_envs(batch, chosen), chosen)
