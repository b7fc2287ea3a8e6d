"""A task's terms and its state, each kind joined into one vector, so that it costs one copy and one check."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import torch

from isaaclab_capture.data.arrays import Array, to_host
from isaaclab_capture.data.describe import describe_vector
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.data.terms import Columns, Names, Term
from isaaclab_capture.data.trees import BARE_KEY, Tree, numpy_unless_on_gpu
from isaaclab_capture.simulators.registry import safely, terms_of
from isaaclab_capture.sources.image import Skip
from isaaclab_capture.sources.reward_parts import RewardParts
from isaaclab_capture.sources.target import Target
from isaaclab_capture.storage import steps_schema as schema

Joined = tuple[FieldSpec, Array]
"""(N,K) values, which may be the simulator's own buffer."""


def _concatenate(parts: list[Array], *, as_flags: bool) -> Array:
    """(N,k) parts, side by side. Counters among them don't widen the floats."""
    tensors = [part for part in parts if isinstance(part, torch.Tensor)]
    if len(tensors) == len(parts):
        joined = torch.cat(tensors, dim=1) if len(tensors) > 1 else tensors[0]
        if as_flags:
            return joined.bool()
        return joined if joined.is_floating_point() else joined.float()
    arrays = [to_host(part) for part in parts]
    number = np.float64 if any(array.dtype == np.float64 for array in arrays) else np.float32
    return np.concatenate(arrays, axis=1, dtype=bool if as_flags else number, casting="unsafe")


class _Joiner:
    """One kind of term. Its spec is made again only if the terms change."""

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

    def join(self, parts: Mapping[str, Array]) -> Joined | None:
        shapes: Mapping[str, tuple[int, ...]]
        if isinstance(parts, Columns) and parts.table.shape == (self._num_envs, len(parts)):
            shapes = dict.fromkeys(parts.names, parts.table.shape[:1])
            values = numpy_unless_on_gpu(parts.table)
        elif arrays := self._per_env(parts):
            shapes = {name: array.shape for name, array in arrays.items()}
            columns = [array.reshape(self._num_envs, -1) for array in arrays.values()]
            values = _concatenate(columns, as_flags=self._role is Role.TERMINATION_TERMS)
        else:
            return None
        form = list(shapes.items()), values.dtype
        if self._spec is None or form != self._form:
            terms = tuple(self._term(name, tuple(shape[1:])) for name, shape in shapes.items())
            self._form = form
            self._spec = replace(describe_vector(self._name, self._role, values.shape[1:], values.dtype), terms=terms)
        return (self._spec, values) if shapes else None

    def _per_env(self, parts: Mapping[str, Array]) -> dict[str, Array]:
        arrays = {}
        for name, part in parts.items():
            array = numpy_unless_on_gpu(part)
            if array.shape[:1] != (self._num_envs,):
                self._skip(f"{self._name}/{name}", f"its shape {tuple(array.shape)} doesn't begin with the envs")
            elif 0 not in array.shape:
                arrays[name] = array
        return arrays

    def _term(self, name: str, shape: tuple[int, ...]) -> Term:
        element_names = tuple(self._element_names.get(name, ()))
        return Term(name, shape, element_names if shape == (len(element_names),) else ())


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
