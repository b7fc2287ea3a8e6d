"""A task's terms and its state, each kind joined into one vector, so that it costs one copy and one check."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import torch

from isaaclab_capture.data.arrays import Array, dtype_name, to_host
from isaaclab_capture.data.describe import describe_vector
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.data.terms import Columns, Names, Term, is_counter
from isaaclab_capture.data.trees import BARE_KEY, Tree, numpy_unless_on_gpu
from isaaclab_capture.simulators.registry import safely, terms_of
from isaaclab_capture.sources.image import Skip
from isaaclab_capture.sources.reward_parts import RewardParts
from isaaclab_capture.sources.target import Target
from isaaclab_capture.storage import steps_schema as schema

Joined = tuple[FieldSpec, Array]
"""(N,K) values, which may be the simulator's own buffer."""

_IN_TORCH: dict[type, torch.dtype] = {np.bool_: torch.bool, np.float32: torch.float32, np.float64: torch.float64}


class _Joiner:
    """One kind of term. What depends only on their names, shapes and types is worked out when those change."""

    def __init__(
        self, name: str, role: Role, num_envs: int, element_names: Mapping[str, Sequence[str]], skip: Skip
    ) -> None:
        self._name = name
        self._role = role
        self._num_envs = num_envs
        self._element_names = element_names
        self._skip = skip
        self._form: object = None
        self._spec: FieldSpec | None = None
        self._kept: list[str] = []
        self._dtype: type = np.float32

    def join(self, parts: Mapping[str, Array]) -> Joined | None:
        if type(parts) is Columns:
            table = numpy_unless_on_gpu(parts.table)
            if self._form != (form := (list(parts.names), table.shape, table.dtype)):
                self._plan(form, {name: table[:, column] for column, name in enumerate(parts.names)})
            return None if self._spec is None else (self._spec, table[:, : len(parts.names)])
        arrays = {name: numpy_unless_on_gpu(part) for name, part in parts.items()}
        if self._form != (forms := [(name, array.shape, array.dtype) for name, array in arrays.items()]):
            self._plan(forms, arrays)
        if self._spec is None:
            return None
        return self._spec, self._concatenate([arrays[name].reshape(self._num_envs, -1) for name in self._kept])

    def _plan(self, form: object, arrays: Mapping[str, Array]) -> None:
        terms = []
        for name, array in arrays.items():
            if array.shape[:1] != (self._num_envs,):
                self._skip(f"{self._name}/{name}", f"its shape {tuple(array.shape)} doesn't begin with the envs")
            elif 0 not in array.shape:
                terms.append(self._term(name, array))
        self._form = form
        self._kept = [term.name for term in terms]
        has_doubles = any(dtype_name(arrays[name].dtype) == "float64" for name in self._kept)
        self._dtype = np.float64 if has_doubles else np.float32  # a counter among floats doesn't widen them
        if self._role is Role.TERMINATION_TERMS:
            self._dtype = np.bool_
        spec = describe_vector(self._name, self._role, (sum(term.size for term in terms),), np.dtype(self._dtype))
        self._spec = replace(spec, terms=tuple(terms)) if terms else None

    def _term(self, name: str, array: Array) -> Term:
        shape, element_names = tuple(array.shape[1:]), tuple(self._element_names.get(name, ()))
        counts = self._role is Role.SIMULATOR_STATE and is_counter(array)
        return Term(name, shape, element_names if shape == (len(element_names),) else (), counts)

    def _concatenate(self, parts: list[Array]) -> Array:
        """(N,k) parts, side by side."""
        if not isinstance(parts[0], np.ndarray):
            tensors = [torch.as_tensor(part, device=parts[0].device) for part in parts]
            return (torch.cat(tensors, dim=1) if len(tensors) > 1 else tensors[0]).to(_IN_TORCH[self._dtype])
        if len(parts) == 1 and parts[0].dtype == self._dtype:
            return parts[0]
        return np.concatenate(list(map(to_host, parts)), axis=1, dtype=self._dtype, casting="unsafe")


class TermSource:
    """Asks the simulator, and takes the reward's terms from `info` if that names none."""

    def __init__(self, target: Target, skip: Skip) -> None:
        self._simulator = target.simulator
        self.names = safely(self._simulator, "names", Names())
        self._reward_parts = RewardParts(target.num_envs)

        def joiner(name: str, role: Role, names: Mapping[str, Sequence[str]]) -> Callable[..., Joined | None]:
            return _Joiner(name, role, target.num_envs, names, skip).join

        joints = {term.name: term.element_names for term in self.names.action}
        self._join_actions = joiner(schema.ACTION_TERMS, Role.APPLIED_ACTION, joints)
        self._join_rewards = joiner(schema.REWARD_TERMS, Role.REWARD_TERMS, {})
        self._join_terminations = joiner(schema.TERMINATION_TERMS, Role.TERMINATION_TERMS, {})
        self._join_state = joiner(schema.STATE, Role.SIMULATOR_STATE, self.names.state)

    def terms(self, info: Tree, *, with_terminations: bool = True) -> Iterator[Joined]:
        """Those of the latest step."""
        terms = terms_of(self._simulator)
        if terms.action and (actions := self._join_actions(terms.action)):
            yield actions
        rewards = terms.reward or self._reward_parts.read(info)
        if rewards and (joined := self._join_rewards(rewards)):
            yield joined
        if with_terminations and terms.termination and (terminations := self._join_terminations(terms.termination)):
            yield terminations

    def state(self) -> Joined | None:
        state: Mapping[str, Array] = safely(self._simulator, "state", {})
        return self._join_state(state) if state else None

    def named(self, spec: FieldSpec) -> FieldSpec:
        """An action's or an observation's, with its terms, unless a wrapper has changed its size."""
        if spec.role is Role.ACTION:
            terms = () if spec.key else self.names.action
        else:
            by_key = self.names.observation
            terms = by_key.get(spec.key, by_key.get("", ()) if spec.key == BARE_KEY else ())
        if not terms or sum(term.size for term in terms) != math.prod(spec.shape):
            return spec
        return replace(spec, terms=tuple(terms))
