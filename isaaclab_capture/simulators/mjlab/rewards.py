"""Reward terms as they are computed. What mjlab's manager keeps of them has zeros in place of NaN and inf."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

import torch

from isaaclab_capture.base.signals import reraise_if_from_handler
from isaaclab_capture.data.arrays import Array
from isaaclab_capture.data.terms import Columns
from isaaclab_capture.simulators.hooks import followed
from isaaclab_capture.simulators.managers import Manager, Managers, reward_weights

# The manager passes each term's name and raw value to this. A wrapper round a term's `func` would show in its config.
_SEES_EACH_TERM = "_check_term_shape"


class WatchedManagers(Managers):
    """Managers whose reward terms are noted as they are computed, in the latest step that was watched."""

    def __init__(self, env: Any) -> None:
        super().__init__(env)
        self._names = list(env.reward_manager.active_terms)
        self._zeros = torch.zeros(env.num_envs, dtype=torch.float32, device=env.device)
        self._table = self._zeros[:, None].expand(-1, len(self._names))
        self._values: dict[str, torch.Tensor] = {}
        self._factors: tuple[list[float], torch.Tensor] = [], self._zeros
        self._has_watched_a_step = False
        self._has_seen_a_term = False
        self._problem: str | None = None
        if not hasattr(env.reward_manager, _SEES_EACH_TERM):
            self._problem = f"it has no {_SEES_EACH_TERM}"

    def _rewards(self, manager: Manager) -> Mapping[str, Array]:
        is_unheard_of = self._problem is None and self._has_watched_a_step and not self._has_seen_a_term
        if is_unheard_of and any(manager.get_term_cfg(name).weight for name in self._names):
            self._problem = f"it doesn't call {_SEES_EACH_TERM}"
        if self._problem is not None:
            raise LookupError(f"mjlab's reward manager can't be watched for NaN and inf, since {self._problem}")
        return Columns(self._names, self._table)

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Entered around one step."""
        if self._problem is not None:
            yield
            return
        manager = self._env.reward_manager
        note, join = partial(self._attempt, self._note), partial(self._attempt, self._join)
        # They are joined at once, since a reset changes the buffers that some terms return.
        with followed(manager, _SEES_EACH_TERM, note), followed(manager, "compute", join):
            yield
        self._has_watched_a_step = True

    def _attempt(self, action: Callable[..., None], *args: Any, **kwargs: Any) -> None:
        try:
            action(*args, **kwargs)
        except Exception as error:
            reraise_if_from_handler(error)
            self._problem = f"its {_SEES_EACH_TERM} has changed ({error})"

    def _note(self, _result: object, term_name: str, value: torch.Tensor) -> None:
        self._values[term_name] = value
        self._has_seen_a_term = True

    def _join(self, *_: object, **__: object) -> None:
        """Two operations on the device, whatever the number of terms. A term of weight 0 is not computed."""
        env, values, self._values = self._env, self._values, {}
        step = env.step_dt if env.cfg.scale_rewards_by_dt else 1
        factors = [weight * step for weight in reward_weights(env.reward_manager).values()]
        if factors != self._factors[0]:
            self._factors = factors, self._zeros.new_tensor(factors)
        if factors:
            columns = [values.get(name, self._zeros) for name in self._names]
            self._table = torch.stack(columns, dim=1).detach() * self._factors[1]
