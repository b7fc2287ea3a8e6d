"""Reading the managers of a task: Isaac Lab's, and those of simulators that have taken over their names.

Only what a manager has already computed is read. Its `compute()` would draw noise or add to sums, and change the run.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

import torch

from isaaclab_capture.base.messages import Once
from isaaclab_capture.base.signals import reraise_if_from_handler
from isaaclab_capture.data.arrays import Array
from isaaclab_capture.data.terms import Columns, Lazy, Names, Term, Terms

Answer = TypeVar("Answer")
Manager = Any
"""One of the simulator's, whose types can't be imported here."""

COMMAND_TERMS = "commands/"
"""Begins the paths of `command_tensors`."""


class Managers:
    """Reads the managers of `env`, which need not have any. One that can't be read costs a warning."""

    def __init__(self, env: Any) -> None:
        self._env = env
        self._warnings = Once()
        self._weights = Lazy(self._read_weights)  # a curriculum may change them

    def terms(self) -> Terms:
        """A manager keeps the values of its last `compute()` through the reset that follows."""
        return Terms(
            termination=self._ask("termination", _terminations, {}),
            reward=self._ask("reward", self._rewards, {}),
            action=self._ask("action", _applied_actions, {}),
            weight=self._weights,
        )

    def names(self, state: Mapping[str, Sequence[str]]) -> Names:
        """The names of the managers' terms, together with the simulator's own names of its `state`."""
        return Names(
            observation=self._ask("observation", self._observation_terms, {}),
            action=self._ask("action", _action_terms, []),
            state=state,
        )

    def _read_weights(self) -> dict[str, float]:
        return self._ask("reward", reward_weights, {})

    def _ask(self, kind: str, question: Callable[[Manager], Answer], otherwise: Answer) -> Answer:
        manager = getattr(self._env, f"{kind}_manager", None)
        if manager is None:
            return otherwise
        try:
            return question(manager)
        except Exception as error:
            reraise_if_from_handler(error)
            self._warnings.warn(
                kind,
                f"Capture goes on without the names of {kind} terms, as this version of the simulator keeps them in "
                f"another way: {type(error).__name__}: {error}",
            )
            return otherwise

    def _rewards(self, manager: Manager) -> Mapping[str, Array]:
        names = manager.active_terms
        rates = getattr(manager, "_step_reward_tensor_view", None)  # as the Warp front end calls it
        if rates is None:
            rates = manager._step_reward
        if rates.shape != (self._env.num_envs, len(names)):
            raise ValueError(f"_step_reward has shape {tuple(rates.shape)}, for {len(names)} terms")
        is_per_second = getattr(manager, "_scale_by_dt", True)
        return Columns(names, rates * self._env.step_dt if is_per_second else rates)

    def _observation_terms(self, manager: Manager) -> dict[str, list[Term]]:
        by_key = {}
        for group in manager.active_terms:
            terms = list(self._group_terms(manager, group))
            if not manager.group_obs_concatenate[group]:
                by_key.update({f"{group}/{term.name}": [term] for term in terms})
            elif len(terms) == 1:
                by_key[group] = terms
            elif all(len(term.shape) == 1 for term in terms):  # or they don't lie end to end
                by_key[group] = _in_order_of_history(manager, group, terms)
        return by_key

    def _group_terms(self, manager: Manager, group: str) -> Iterator[Term]:
        configs = _observation_configs(manager, group)
        for name, shape in zip(manager.active_terms[group], manager.group_obs_term_dim[group], strict=True):
            yield _named(name, tuple(map(int, shape)), self._observed_joints(configs.get(name)))

    def _observed_joints(self, config: Any) -> Sequence[str]:
        """The joints of an observation term. Only the built-in `joint_*` functions are known to have one each."""
        function = getattr(config, "func", None)
        is_built_in = ".envs.mdp." in getattr(function, "__module__", "")
        if not is_built_in or not getattr(function, "__name__", "").startswith("joint_"):
            return ()
        asset = config.params.get("asset_cfg")
        if asset is None:
            return list(self._env.scene["robot"].joint_names)
        names = self._env.scene[asset.name].joint_names
        chosen = asset.joint_ids
        return list(names[chosen]) if isinstance(chosen, slice) else [names[int(joint)] for joint in chosen]


def _named(name: str, shape: tuple[int, ...], element_names: Sequence[str]) -> Term:
    return Term(name, shape, tuple(element_names) if shape == (len(element_names),) else ())


def _observation_configs(manager: Manager, group: str) -> dict[str, Any]:
    configs = getattr(manager, "_group_obs_term_cfgs", {}).get(group, ())
    return dict(zip(manager.active_terms[group], configs, strict=False))


def _in_order_of_history(manager: Manager, group: str, terms: list[Term]) -> list[Term]:
    """A history that is ordered by time has all terms of one step, and then all of the next."""
    if not getattr(manager, "_group_obs_time_major", {}).get(group):
        return terms
    length = manager._group_obs_term_cfgs[group][0].history_length
    return [Term(term.name, (term.size // length,)) for _ in range(length) for term in terms]


def _terminations(manager: Manager) -> dict[str, Array]:
    return {name: manager.get_term(name) for name in manager.active_terms}


def _applied_actions(manager: Manager) -> dict[str, Array]:
    applied = {}
    for name in manager.active_terms:
        term = manager.get_term(name)
        values = getattr(term, "processed_actions", None)
        if values is None:
            values = getattr(term, "_processed_actions", None)
        if values is not None:
            applied[name] = values
    return applied


def _action_terms(manager: Manager) -> list[Term]:
    terms = []
    for name, size in zip(manager.active_terms, manager.action_term_dim, strict=True):
        term = manager.get_term(name)
        # An action in task space also lists the joints that it moves, and may have as many elements.
        is_by_joint = any("Joint" in kind.__name__ for kind in type(term).__mro__)
        joints = (is_by_joint and getattr(term, "_joint_names", None)) or getattr(term, "target_names", ())
        terms.append(_named(name, (size,), joints))
    return terms


def reward_weights(manager: Manager) -> dict[str, float]:
    return {name: float(manager.get_term_cfg(name).weight) for name in manager.active_terms}


def tensors_of(holder: object, num_envs: int, path: str) -> dict[str, torch.Tensor]:
    """The attributes of `holder` that are tensors with a row for each env, under `path`."""
    return {
        f"{path}/{name}": value
        for name, value in getattr(holder, "__dict__", {}).items()
        if isinstance(value, torch.Tensor) and value.shape[:1] == (num_envs,)
    }


def command_tensors(env: Any) -> dict[str, torch.Tensor]:
    """A command is worked out at each step from what its term holds, such as a heading to turn to."""
    manager: Manager = getattr(env, "command_manager", None)
    tensors: dict[str, torch.Tensor] = {}
    for name in getattr(manager, "active_terms", ()):
        tensors |= tensors_of(manager.get_term(name), env.num_envs, COMMAND_TERMS + name)
    return tensors
