"""The rewards and flags of recent steps. They stay on the env's device, so that a GPU is waited for once a block."""

from collections import defaultdict
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import torch

from isaaclab_capture.data.arrays import Array, Floats, HostArray, Mask
from isaaclab_capture.data.step import Step
from isaaclab_capture.data.trees import as_short_list, copy_of, numpy_unless_on_gpu, to_host_together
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

    def on_gpu(self) -> Array:
        """Those copies that are, stacked."""
        tensors = [copy for copy in self.copies.values() if isinstance(copy, torch.Tensor)]
        return torch.stack(tensors) if tensors else np.zeros(0)

    def fill(self, block: HostArray, from_gpu: HostArray) -> HostArray:
        fetched = iter(from_gpu)
        for row, copy in self.copies.items():
            block[row] = next(fetched) if isinstance(copy, torch.Tensor) else copy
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
        self.is_on_gpu = False
        self._num_envs = num_envs
        self._simulator = simulator
        self._rewards = _Column()
        self._terminated = _Column()
        self._truncated = _Column()
        self._terms: defaultdict[str, _Column] = defaultdict(_Column)

    def add(self, step: Step) -> None:
        row = self.rows
        self._rewards.copies[row] = as_short_list(step.reward) or copy_of(step.rewards())
        self.is_on_gpu = isinstance(self._rewards.copies[row], torch.Tensor)
        terminated = as_short_list(step.terminated) or copy_of(step.terminations())
        truncated = as_short_list(step.truncated) or copy_of(step.truncations())
        if _may_be_set(terminated) or _may_be_set(truncated):
            self._terminated.copies[row] = terminated
            self._truncated.copies[row] = truncated
            for name, flags in terms_of(self._simulator).termination.items():
                self._terms[name].copies[row] = as_short_list(flags) or copy_of(numpy_unless_on_gpu(flags))
        self.rows += 1

    def to_host(self) -> Block:
        columns = [self._rewards, self._terminated, self._truncated, *self._terms.values()]
        fetched = to_host_together([column.on_gpu() for column in columns])
        rewards, terminated, truncated, *terms = (
            column.fill(np.zeros((self.rows, self._num_envs), float if column is self._rewards else bool), from_gpu)
            for column, from_gpu in zip(columns, fetched, strict=True)
        )
        return Block(rewards, terminated, truncated, dict(zip(self._terms, terms, strict=True)))
