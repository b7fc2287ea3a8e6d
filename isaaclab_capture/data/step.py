"""What one call of `reset()` or `step()` gave."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

import numpy as np

from isaaclab_capture.data.arrays import Array, Mask, to_host
from isaaclab_capture.data.trees import Tree, has_keys, numpy_unless_on_gpu


def _per_env(values: Tree, join_agents: Callable[[Array, Array], Array]) -> Array:
    if has_keys(values):
        return reduce(join_agents, (_per_env(agent, join_agents) for agent in values.values()))
    array = numpy_unless_on_gpu(values)
    return array if array.ndim == 1 else array.reshape(-1)


@dataclass(slots=True)
class Step:
    """The env's own objects, of which nothing is converted until it is asked for.

    They are valid only until the env's next call, and so are the arrays that the methods return. Those are (N,), and
    on the GPU if the env's are.
    """

    observation: Tree
    reward: Tree
    terminated: Tree
    truncated: Tree
    info: Tree = None

    def rewards(self) -> Array:
        """Those of several agents are summed."""
        return _per_env(self.reward, operator.add)

    def terminations(self) -> Array:
        """An env of several agents has a flag when all of them do."""
        return _per_env(self.terminated, operator.mul)

    def truncations(self) -> Array:
        return _per_env(self.truncated, operator.mul)


@dataclass(slots=True)
class Reset:
    """The env's own objects, as in `Step`."""

    observation: Tree
    mask: Tree = None
    """(N,) for a reset that touched only some envs."""
    info: Tree = None

    def touched(self, num_envs: int) -> Mask:
        """A new (N,) array: the envs that were reset."""
        everyone = np.ones(num_envs, bool)
        if self.mask is None:
            return everyone
        return np.logical_and(everyone, to_host(_per_env(self.mask, operator.mul)), out=everyone)
