"""The parts of a reward that a Gymnasium env gives in `info`, such as `reward_forward` and `reward_ctrl`."""

from collections.abc import Iterator, Mapping

import numpy as np
import torch

from isaaclab_capture.data.arrays import Array, is_numeric, to_host
from isaaclab_capture.data.trees import Tree, numpy_unless_on_gpu

_PREFIX = "reward_"
_GROUPS = ("rewards", "reward_terms", "reward_parts", "reward_components")  # keys of a dict of parts
_MOST_PARTS = 64  # an env that invents a name at each step must not grow without end


def _entries(info: Tree) -> Iterator[tuple[str, object]]:
    if not isinstance(info, dict):
        return
    for key, value in info.items():
        if key in _GROUPS and isinstance(value, Mapping):
            # A vector env puts the mask `_name` beside each value.
            yield from ((str(name), part) for name, part in value.items() if not str(name).startswith("_"))
        elif isinstance(key, str) and key.startswith(_PREFIX):
            yield key, value


class RewardParts:
    """A part that has been seen once stays, and is 0 wherever an info lacks it, as at a step that only resets."""

    def __init__(self, num_envs: int) -> None:
        self._num_envs = num_envs
        self._zeros: dict[str, Array] = {}

    def read(self, info: Tree) -> Mapping[str, Array]:
        """(N,) by name. `info` is that of one env or of a batch, or a list with that of each env."""
        found = self._of_each(info) if isinstance(info, (list, tuple)) else self._of_batch(info)
        for name, values in found.items():
            if name not in self._zeros and len(self._zeros) < _MOST_PARTS:
                self._zeros[name] = (
                    np.zeros_like(values) if isinstance(values, np.ndarray) else values.new_zeros(len(values))
                )
        return {name: found.get(name, zeros) for name, zeros in self._zeros.items()}

    def _of_batch(self, info: Tree) -> dict[str, Array]:
        found = _numbers(info, self._num_envs)
        if isinstance(info, dict) and "final_info" in info and "_final_info" in info:  # of the envs that were reset
            has_ended = numpy_unless_on_gpu(info["_final_info"])
            for name, final in _numbers(info["final_info"], self._num_envs).items():
                found[name] = _where(has_ended, final, found.get(name, 0.0))
        return found

    def _of_each(self, infos: list[Tree] | tuple[Tree, ...]) -> dict[str, Array]:
        found: dict[str, Array] = {}
        if len(infos) != self._num_envs or not (self._zeros or _numbers(infos[0], 1)):
            return found  # without visiting thousands of envs that have none
        for env, info in enumerate(infos):
            for name, value in _numbers(info, 1).items():
                found.setdefault(name, np.zeros(self._num_envs))[env] = float(value[0])
        return found


def _where(mask: Array, chosen: Array, others: Array | float) -> Array:
    """On the device of `chosen`, without waiting for it."""
    if isinstance(chosen, np.ndarray):
        return np.where(to_host(mask), chosen, others)
    return chosen.where(torch.as_tensor(mask, device=chosen.device), others)  # type: ignore[arg-type]


def _numbers(info: Tree, count: int) -> dict[str, Array]:
    """The parts that have a number for each of `count` envs."""
    found = {}
    for name, value in _entries(info):
        if isinstance(value, (int, float)) or hasattr(value, "shape"):
            values = numpy_unless_on_gpu(value).reshape(-1)
            if len(values) == count and is_numeric(values):
                found[name] = values
    return found
