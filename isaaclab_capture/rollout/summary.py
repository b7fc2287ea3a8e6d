"""What the consumers learn of a block of rows: reductions on the ring's device, brought to the host in one copy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from isaaclab_capture.checks.window import Window
from isaaclab_capture.data.arrays import Array, Floats, HostArray, Integers, as_floats, dtype_name, library_of
from isaaclab_capture.data.episodes import Ended
from isaaclab_capture.data.fields import Role
from isaaclab_capture.data.trees import to_host_together
from isaaclab_capture.rollout.episodes import Row
from isaaclab_capture.rollout.ring import Column, Ring

_ACTION_ENVS = 128  # at most, spread over all; the others would cost a CPU more than the checks do


class Means(NamedTuple):
    """K figures for each of S steps, each a mean over the envs."""

    names: tuple[tuple[str, ...], ...]
    """Of each figure, as its keys in a line of `periods.jsonl`."""
    steps: Integers
    values: Floats
    """(S,K)."""


@dataclass(frozen=True, kw_only=True)
class Summary:
    """One block. The window is valid only while it is handed round, and the rest may be kept."""

    rows: Sequence[Row]
    last_step: int
    """The global step that the block reaches."""
    ended: Ended | None
    means: list[Means]
    weights: Mapping[str, float]
    """Of the reward's terms."""
    window: Window | None
    """What the checks see, if they are on."""


class Readback:
    """Collects arrays that are wanted on the host, so that a GPU is waited for once."""

    def __init__(self) -> None:
        self._sources: list[Array] = []
        self._targets: list[HostArray] = []

    def ask(self, array: Array, dtype: type | None = None) -> HostArray:
        """An array on the host that has the values of `array` after `fetch`. It may be `array` itself."""
        if isinstance(array, np.ndarray):
            return np.asarray(array, dtype)
        self._sources.append(array)
        self._targets.append(np.empty(array.shape, dtype or dtype_name(array.dtype).replace("bfloat16", "float32")))
        return self._targets[-1]

    def ask_rows(self, column: Column | None, rows: Sequence[int]) -> dict[int, HostArray]:
        """The same for the (N,...) values of a column, at those of `rows` that it has."""
        if column is None or not (present := column.present(rows)):
            return {}
        return dict(zip(present, self.ask(column.take(present)), strict=True))

    def fetch(self) -> None:
        for target, copy in zip(self._targets, to_host_together(self._sources), strict=True):
            target[...] = copy


def ask_means(readback: Readback, ring: Ring, steps: Mapping[int, int], step_before: int) -> list[Means]:
    """The means of the reward, its terms and the action, which have their values once `readback` has fetched them.

    Args:
        steps: The global step of each row that is a step, by the row's number.
        step_before: The number of the last such row before them, from which the action's first change is taken.
    """
    found: list[Means] = []

    def ask(names: list[tuple[str, ...]], rows: list[int], values: Any, axes: int | tuple[int, int]) -> None:
        means = values.mean(axes, dtype=library_of(values).float64).reshape(len(rows), -1)
        found.append(Means(tuple(names), np.array([steps[row] for row in rows]), readback.ask(means)))

    for column in ring.columns.values():
        role = column.spec.role
        if role not in (Role.REWARD, Role.REWARD_TERMS, Role.ACTION) or column.form.shape != column.spec.shape:
            continue
        if column.spec.name.partition("/")[0] == "normalised" or not (rows := column.present(steps)):
            continue
        if role is Role.REWARD:
            ask([("reward_per_step",)], rows, column.take(rows), 1)
        elif role is Role.REWARD_TERMS:
            values, names = column.take(rows), [term.name for term in column.spec.terms]
            if len(names) == column.spec.shape[0]:
                ask([("terms", name, "mean") for name in names], rows, values, 1)
                ask([("terms", name, "mean_abs") for name in names], rows, abs(values), 1)
        else:
            with_earlier = [*column.present([step_before]), *rows]
            stride = (ring.num_envs - 1) // _ACTION_ENVS + 1 | 1  # odd, since envs often differ by their parity
            actions: Any = column.take(with_earlier, slice(None, None, stride))
            actions = as_floats(actions).reshape(*actions.shape[:2], -1)
            ask([("action", "mean_abs")], rows, abs(actions[-len(rows) :]), (1, 2))
            if len(with_earlier) > 1:
                ask([("action", "mean_change")], with_earlier[1:], abs(actions[1:] - actions[:-1]), (1, 2))
    return found
