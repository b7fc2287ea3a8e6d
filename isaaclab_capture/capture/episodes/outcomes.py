"""The rewards and flags of recent steps. They stay on the env's device, so that a GPU is waited for once a block."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import torch

from isaaclab_capture.data.arrays import Array, Floats, HostArray, Mask, to_host
from isaaclab_capture.data.step import Step
from isaaclab_capture.data.trees import numpy_unless_on_gpu
from isaaclab_capture.simulators.base import Simulator
from isaaclab_capture.simulators.registry import terms_of


@dataclass(frozen=True)
class Block:
    """Consecutive steps, as (T,N) arrays on the host."""

    rewards: Floats
    terminated: Mask
    truncated: Mask
    terms: dict[str, Mask]


class _Column:
    """Copies of one (N,) value, at those rows that have it."""

    def __init__(self) -> None:
        self._rows: list[int] = []
        self._on_host: list[HostArray] = []
        self._on_gpu: list[torch.Tensor] = []

    def add(self, row: int, values: Array) -> None:
        if isinstance(values, np.ndarray):
            self._on_host.append(values.copy())
        else:
            self._on_gpu.append(values.clone())
        self._rows.append(row)

    def fill(self, block: HostArray) -> HostArray:
        if self._on_gpu:
            block[self._rows] = to_host(torch.stack(self._on_gpu)).reshape(len(self._rows), -1)
        elif self._on_host:
            block[self._rows] = np.array(self._on_host).reshape(len(self._rows), -1)
        return block


def _may_be_set(flags: Array) -> bool:
    """A GPU is not asked."""
    return not isinstance(flags, np.ndarray) or bool(np.count_nonzero(flags))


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
        self._rewards.add(row, step.rewards())
        terminated, truncated = step.terminations(), step.truncations()
        if _may_be_set(terminated) or _may_be_set(truncated):
            self._terminated.add(row, terminated)
            self._truncated.add(row, truncated)
            for name, flags in terms_of(self._simulator).termination.items():
                self._terms[name].add(row, numpy_unless_on_gpu(flags))
        self.rows += 1

    def to_host(self) -> Block:
        shape = self.rows, self._num_envs
        return Block(
            rewards=self._rewards.fill(np.zeros(shape)),
            terminated=self._terminated.fill(np.zeros(shape, bool)),
            truncated=self._truncated.fill(np.zeros(shape, bool)),
            terms={name: column.fill(np.zeros(shape, bool)) for name, column in self._terms.items()},
        )
