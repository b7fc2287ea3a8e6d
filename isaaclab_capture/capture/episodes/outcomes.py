"""The rewards and flags of recent steps. They stay on the env's device, so that a GPU is waited for once a block."""

from collections import defaultdict
from dataclasses import dataclass
from typing import TypeAlias, cast

import numpy as np
import torch

from isaaclab_capture.data.arrays import Array, Floats, HostArray, Mask, to_host
from isaaclab_capture.data.step import Step
from isaaclab_capture.data.trees import MOST_VALUES_AS_LIST, Tree, copy_of, numpy_unless_on_gpu
from isaaclab_capture.simulators.base import Simulator
from isaaclab_capture.simulators.registry import terms_of

_Copy: TypeAlias = list[float] | HostArray | torch.Tensor


@dataclass(frozen=True)
class Block:
    """Consecutive steps, as (T,N) arrays on the host."""

    rewards: Floats
    terminated: Mask
    truncated: Mask
    terms: dict[str, Mask]


class _Column:
    """Copies of one (N,) value, by the rows that have it."""

    def __init__(self) -> None:
        self.copies: dict[int, _Copy] = {}

    def fill(self, block: HostArray) -> HostArray:
        on_gpu = {row: copy for row, copy in self.copies.items() if isinstance(copy, torch.Tensor)}
        if on_gpu:
            block[list(on_gpu)] = to_host(torch.stack(list(on_gpu.values())))
        for row in self.copies.keys() - on_gpu.keys():
            block[row] = self.copies[row]
        return block


def _may_be_set(flags: _Copy) -> bool:
    """A GPU is not asked."""
    if isinstance(flags, list):
        return any(flags)
    return isinstance(flags, torch.Tensor) or bool(np.count_nonzero(flags))


class Outcomes:
    """Collects one block."""

    def __init__(self, num_envs: int, simulator: Simulator | None) -> None:
        self.rows = 0
        self._num_envs = num_envs
        self._simulator = simulator
        self._rewards = _Column()
        self._terminated = _Column()
        self._truncated = _Column()
        self._terms: defaultdict[str, _Column] = defaultdict(_Column)

    def add(self, step: Step) -> None:
        row = self.rows
        self._rewards.copies[row] = self._as_list(step.reward) or copy_of(step.rewards())
        terminated = self._as_list(step.terminated) or copy_of(step.terminations())
        truncated = self._as_list(step.truncated) or copy_of(step.truncations())
        if _may_be_set(terminated) or _may_be_set(truncated):
            self._terminated.copies[row] = terminated
            self._truncated.copies[row] = truncated
            for name, flags in terms_of(self._simulator).termination.items():
                self._terms[name].copies[row] = self._as_list(flags) or copy_of(numpy_unless_on_gpu(flags))
        self.rows += 1

    def _as_list(self, values: Tree) -> list[float] | None:
        """The quickest copy of a few values on the host, when the env's step has left the caches cold."""
        if self._num_envs > MOST_VALUES_AS_LIST:
            return None
        is_plain = type(values) is np.ndarray or (type(values) is torch.Tensor and values.is_cpu)
        array = cast(Array, values)
        return array.tolist() if is_plain and array.ndim == 1 else None

    def to_host(self) -> Block:
        shape = self.rows, self._num_envs
        return Block(
            rewards=self._rewards.fill(np.zeros(shape)),
            terminated=self._terminated.fill(np.zeros(shape, bool)),
            truncated=self._truncated.fill(np.zeros(shape, bool)),
            terms={name: column.fill(np.zeros(shape, bool)) for name, column in self._terms.items()},
        )
