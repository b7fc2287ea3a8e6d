"""Reward terms as they are computed. What mjlab's manager keeps of them has zeros in place of NaN and inf."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import torch

from isaaclab_capture.base.signals import reraise_if_from_handler
from isaaclab_capture.data.arrays import Array
from isaaclab_capture.data.terms import Columns
from isaaclab_capture.simulators.hooks import replaced
from isaaclab_capture.simulators.managers import Manager, Managers

# The manager passes each term's name and raw value to this. A wrapper round a term's `func` would show in its config.
_SEES_EACH_TERM = "_check_term_shape"


class WatchedManagers(Managers):
    """Its reward terms are those of the latest step that was watched."""

    def __init__(self, env: Any) -> None:
        super().__init__(env)
        self._rows = {name: row for row, name in enumerate(env.reward_manager.active_terms)}
        self._table = self._zeros()
        self._has_watched_a_step = False
        self._has_seen_a_term = False
        self._problem: str | None = None
        if not hasattr(env.reward_manager, _SEES_EACH_TERM):
            self._problem = f"it has no {_SEES_EACH_TERM}"

    def _rewards(self, manager: Manager) -> Mapping[str, Array]:
        is_unheard_of = self._problem is None and self._has_watched_a_step and not self._has_seen_a_term
        if is_unheard_of and any(manager.get_term_cfg(name).weight for name in self._rows):
            self._problem = f"it doesn't call {_SEES_EACH_TERM}"
        if self._problem is not None:
            raise LookupError(f"mjlab's reward manager can't be watched for NaN and inf, since {self._problem}")
        return Columns(list(self._rows), self._table.T)

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Entered around one step."""
        if self._problem is not None:
            yield
            return
        manager = self._env.reward_manager
        check = getattr(manager, _SEES_EACH_TERM)

        def check_and_note(*args: Any, **kwargs: Any) -> Any:
            result = check(*args, **kwargs)
            try:
                self._note(*args, **kwargs)
            except Exception as error:
                reraise_if_from_handler(error)
                self._problem = f"its {_SEES_EACH_TERM} has changed ({error})"
            return result

        self._table = self._zeros()  # a term of weight 0 is not computed
        with replaced(manager, _SEES_EACH_TERM, check_and_note):
            yield
        self._has_watched_a_step = True

    def _zeros(self) -> torch.Tensor:
        return torch.zeros(len(self._rows), self._env.num_envs, dtype=torch.float32, device=self._env.device)

    def _note(self, term_name: str, value: torch.Tensor) -> None:
        env = self._env
        factor = env.reward_manager.get_term_cfg(term_name).weight
        if env.cfg.scale_rewards_by_dt:
            factor = factor * env.step_dt
        torch.mul(value.detach(), factor, out=self._table[self._rows[term_name]])
        self._has_seen_a_term = True
