"""How many envs drive each motor at its limit. It is counted on the env's device, at one step in several."""

from collections.abc import Mapping, Sequence
from typing import Any

from isaaclab_capture.base.signals import reraise_if_from_handler
from isaaclab_capture.checks.thresholds import THRESHOLDS
from isaaclab_capture.checks.window import MotorCounts
from isaaclab_capture.data.arrays import Array
from isaaclab_capture.data.terms import Terms
from isaaclab_capture.data.trees import numpy_unless_on_gpu
from isaaclab_capture.rollout.summary import Readback
from isaaclab_capture.simulators.cameras import Skip

COUNT_EVERY = 29
"""Steps. A prime, so that no gait is in step with it."""


class Motors:
    def __init__(self, names: Mapping[str, Sequence[str]], skip: Skip) -> None:
        self._names = names
        self._skip = skip
        self._pending: list[tuple[Sequence[str], Array, Array]] = []

    def count(self, terms: Terms) -> None:
        try:
            self._count(terms)
        except Exception as error:  # as when a simulator's release has moved them; the step's other numbers are sound
            reraise_if_from_handler(error)
            self._skip("the motors' limits", f"reading them failed with {type(error).__name__}: {error}")

    def _count(self, terms: Terms) -> None:
        limits = dict(terms.effort_limit.items())
        for group, values in terms.effort.items():
            if group in limits:
                effort: Any = abs(numpy_unless_on_gpu(values))
                limit: Any = numpy_unless_on_gpu(limits[group])
                is_driven = (effort > 0) & (limit > 0)
                is_at_limit = is_driven & (effort >= THRESHOLDS.at_limit * limit)
                names, count = self._names.get(group, ()), is_driven.shape[1]
                if len(names) != count:
                    names = [f"{group}[{index}]" for index in range(count)]
                self._pending.append((names, is_driven.sum(0), is_at_limit.sum(0)))

    def ask(self, readback: Readback) -> list[MotorCounts]:
        """Those since the last call, which have their values once `readback` has fetched them."""
        pending, self._pending = self._pending, []
        return [MotorCounts(names, readback.ask(driven), readback.ask(at_limit)) for names, driven, at_limit in pending]
