"""Reward terms of a task that only keeps their sums, by `episode_sums[name] += term`, as legged_gym does.

The difference of two sums would lose digits, and all of them after a spike or a NaN. So for the length of a step each
sum is replaced by a view of itself that notes what is added to it.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import torch

from isaaclab_capture.base.messages import Once
from isaaclab_capture.base.signals import reraise_if_from_handler
from isaaclab_capture.data.arrays import Array
from isaaclab_capture.data.terms import Columns
from isaaclab_capture.simulators.hooks import preceded

_NAMES = ("episode_sums", "_episode_sums")


def sums_of(env: object) -> dict[str, Any] | None:
    own = getattr(env, "__dict__", {})
    return next((own[name] for name in _NAMES if isinstance(own.get(name), dict)), None)


class _Sum(torch.Tensor):
    """A view of the sum `original` that notes what is added to it. What is computed from it is a plain tensor."""

    __torch_function__ = torch._C._disabled_torch_function_impl  # type: ignore[assignment]
    original: torch.Tensor
    added: list[Any]
    last_sum: tuple[torch.Tensor, Any] | None = None
    """The result and the operand of the latest `+`, which is a term only if the task stores that result."""

    def add_(self, other: Any, *, alpha: Any = 1) -> torch.Tensor:
        self.original.add_(other, alpha=alpha)
        self.added.append(other if alpha == 1 else other * alpha)
        return self

    def __iadd__(self, other: Any) -> Any:
        result = self.original
        result += other
        self.added.append(other)
        return self if result is self.original else result

    def __isub__(self, other: Any) -> Any:  # type: ignore[misc]
        return self.__iadd__(-other)

    def __add__(self, other: Any) -> torch.Tensor:
        self.last_sum = self.original + other, other
        return self.last_sum[0]


class EpisodeSums:
    """The terms of the latest step that was watched."""

    def __init__(self, env: Any, only: Collection[str] | None = None) -> None:
        """With `only`, other sums are no terms, such as that of the whole reward."""
        self._env = env
        self._only = only
        self._views: dict[str, _Sum] = {}
        self._table: torch.Tensor | None = None
        self._zeros: torch.Tensor | None = None
        self._has_watched_a_step = False
        self._has_seen_a_term = False
        self._warnings = Once()

    def terms(self) -> Mapping[str, Array]:
        """(N,) by name. Nothing until the task has added to a sum."""
        if self._has_watched_a_step and not self._has_seen_a_term and sums_of(self._env):
            self._warnings.warn(
                "unseen",
                f"Capture has no reward terms of {type(self._env).__name__} so far. It expects each step to do "
                "`episode_sums[name] += term`, on torch tensors with a value for each env.",
            )
        return {} if self._table is None or not self._has_seen_a_term else Columns(list(self._views), self._table)

    @contextmanager
    def stepping(self, reset_method: str | None, before_reset: Callable[[], None]) -> Iterator[None]:
        """Entered around one step. `before_reset` is called ahead of the env's method of that name."""
        sums = sums_of(self._env) or {}
        self._views = {name: self._view(name, values) for name, values in sums.items() if self._is_term(name, values)}
        self._table = None

        def join_and_tell() -> None:
            try:
                self._join(sums)  # now, since a reset may change a buffer that was added
            except Exception as error:  # not within the env's step: it comes again at the join after that
                reraise_if_from_handler(error)
            before_reset()

        sums.update(self._views)
        try:
            if reset_method is None:
                yield
            else:
                with preceded(self._env, reset_method, join_and_tell):
                    yield
        finally:
            for name, view in self._views.items():
                if sums.get(name) is view:
                    sums[name] = view.original
        self._join(sums)
        self._has_watched_a_step = True

    def _is_term(self, name: str, values: object) -> bool:
        is_sum = isinstance(values, torch.Tensor) and values.shape == (self._env.num_envs,)
        return is_sum and (self._only is None or name in self._only)

    def _view(self, name: str, values: torch.Tensor) -> _Sum:
        view = self._views.get(name)
        if view is None or view.original is not values:
            with torch.inference_mode(values.is_inference()):  # so that it can be written wherever `values` can
                view = values.detach().as_subclass(_Sum)
                self._zeros = torch.zeros_like(values)
            view.original, view.added = values, []
        view.added.clear()
        return view

    def _join(self, sums: Mapping[str, Any]) -> None:
        """Put what was added since the last call into the table: as a rule, one operation on the device."""
        columns, has_any = [], False
        for name, view in self._views.items():
            if view.last_sum is not None and sums.get(name) is view.last_sum[0]:
                view.added.append(view.last_sum[1])
            view.last_sum = None
            column: Any = self._zeros
            for index, term in enumerate(view.added):
                is_whole = index == 0 and isinstance(term, torch.Tensor) and term.shape == column.shape
                column, has_any = term if is_whole else column + term, True
            columns.append(column)
        if has_any or (columns and self._table is None):
            table = torch.stack(columns, dim=1).detach()
            self._table = table if self._table is None else self._table + table
        self._has_seen_a_term |= has_any
        for view in self._views.values():
            view.added.clear()
