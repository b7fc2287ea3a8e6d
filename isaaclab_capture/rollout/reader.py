"""Reading the numbers of a row from the env, each field once: action, observations, outcome, terms and state."""

import math
import operator
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np
import torch

from isaaclab_capture.base.messages import warn
from isaaclab_capture.base.signals import reraise_if_from_handler
from isaaclab_capture.config import CaptureConfig
from isaaclab_capture.data.arrays import Array, Mask, dtype_name, to_host
from isaaclab_capture.data.describe import describe, describe_vector
from isaaclab_capture.data.fields import OBSERVATION, FieldSpec, Role
from isaaclab_capture.data.terms import Columns, Names, Term, Terms, is_counter
from isaaclab_capture.data.trees import BARE_KEY, Tree, leaves, numpy_unless_on_gpu
from isaaclab_capture.rollout.ring import Batch
from isaaclab_capture.scene.recorded import RunScene, cannot_show
from isaaclab_capture.simulators.cameras import Skip
from isaaclab_capture.simulators.layers import owner
from isaaclab_capture.simulators.normalisers import Normalisers
from isaaclab_capture.simulators.registry import safely, terms_of
from isaaclab_capture.simulators.reward_parts import RewardParts
from isaaclab_capture.simulators.target import Target
from isaaclab_capture.storage import steps_schema as schema

NORMALISED = "normalised/"
"""Begins the name of what a normaliser has made of a field. The plain name is then for the env's own values."""
CLOCK = "episode_length_buf"
"""The steps of each env's episode, where an env counts them. RSL-RL sets them at random when it starts."""

POSES = "poses"
POSES_AFTER_RESET = "poses_after_reset"
"""The names of the vector that `Simulator.poses` is joined into. No check sees it."""

_OUTCOMES = (
    (schema.REWARD, Role.REWARD, operator.add),
    (schema.TERMINATED, Role.OTHER, operator.mul),
    (schema.TRUNCATED, Role.OTHER, operator.mul),
)


def per_env(values: Tree, join_agents: Callable[[Array, Array], Array] = operator.add) -> Array:
    """A reward or a flag as (N,), on the GPU if it is there. Those of several agents are joined."""
    if type(values) is np.ndarray:
        return values if values.ndim == 1 else values.reshape(-1)
    if type(values) is not torch.Tensor and isinstance(values, Mapping):
        return reduce(join_agents, (per_env(agent, join_agents) for agent in values.values()))
    array = numpy_unless_on_gpu(values)
    return array if array.ndim == 1 else array.reshape(-1)


class Leaves:
    """Reads the arrays of an action or an observation. Each is described once, and again if its form changes."""

    def __init__(self, target: Target, describe_leaf: Callable[[str, Array], FieldSpec]) -> None:
        self.specs: dict[str, FieldSpec] = {}
        self._forms: dict[str, object] = {}
        self._batched = target.batched
        self._describe_leaf = describe_leaf

    def read(self, tree: Tree) -> list[Batch]:
        batches = []
        for key, leaf in leaves(tree):
            values = leaf if type(leaf) is np.ndarray else numpy_unless_on_gpu(leaf)
            if not (self._batched and values.ndim):
                values = values[None]
            if self._forms.get(key) != (form := (values.shape, values.dtype)):
                self._forms[key], self.specs[key] = form, self._describe_leaf(key, values)
            spec = self.specs[key]
            batches.append(Batch(spec.name, spec, spec.shape, (values,)))
        return batches


class _Vector(NamedTuple):
    key: str
    spec: FieldSpec
    places: list[int]
    """Of its parts, among all."""


class _Joiner:
    """Lays one kind of term side by side, so that it costs one copy and one check.

    The state gives a vector for each dtype, since a GPU joins only equal dtypes in one operation.
    """

    def __init__(self, name: str, role: Role, num_envs: int, labels: Mapping[str, Sequence[str]], skip: Skip) -> None:
        self._name = name
        self._role = role
        self._num_envs = num_envs
        self._labels = labels
        self._skip = skip
        self._form: object = None
        self._vectors: list[_Vector] = []
        self._to_flatten: list[int] = []

    def join(self, parts: Mapping[str, Array]) -> list[Batch]:
        if type(parts) is Columns:
            table = numpy_unless_on_gpu(parts.table)
            if self._form != (table_form := (list(parts.names), table.shape, table.dtype)):
                self._plan(table_form, {name: table[:, column] for column, name in enumerate(parts.names)})
            if table.shape[1] != len(parts.names):
                table = table[:, : len(parts.names)]
            return [Batch(key, spec, spec.shape, (table,)) for key, spec, _ in self._vectors]
        arrays, form = [], []
        for name, part in parts.items():
            array = part if type(part) is np.ndarray else numpy_unless_on_gpu(part)
            arrays.append(array)
            form.append((name, array.shape, array.dtype))
        if self._form != form:
            self._plan(form, dict(zip(parts, arrays, strict=True)))
        for place in self._to_flatten:
            arrays[place] = arrays[place].reshape(self._num_envs, -1)
        batches = []
        for key, spec, places in self._vectors:
            batches.append(Batch(key, spec, spec.shape, list(map(arrays.__getitem__, places))))
        return batches

    def _plan(self, form: object, arrays: Mapping[str, Array]) -> None:
        self._form, self._to_flatten = form, []
        by_key: defaultdict[str, dict[str, Array]] = defaultdict(dict)
        for place, (name, array) in enumerate(arrays.items()):
            if array.shape[:1] != (self._num_envs,):
                self._skip(f"{self._name}/{name}", f"its shape {tuple(array.shape)} doesn't begin with the envs")
            elif 0 not in array.shape:
                by_key[self._key(array)][name] = array
                if array.ndim > 2 or (array.ndim == 1 and isinstance(array, np.ndarray)):
                    self._to_flatten.append(place)
        names = list(arrays)
        self._vectors = [_Vector(key, self._spec(own), list(map(names.index, own))) for key, own in by_key.items()]

    def _key(self, array: Array) -> str:
        if self._role is not Role.SIMULATOR_STATE:
            return self._name
        return f"{self._name}:{array.dtype}"

    def _spec(self, arrays: Mapping[str, Array]) -> FieldSpec:
        terms = []
        for name, array in arrays.items():
            shape, labels = tuple(array.shape[1:]), tuple(self._labels.get(name, ()))
            counts = self._role is Role.SIMULATOR_STATE and is_counter(array)
            terms.append(Term(name, shape, labels if shape == (len(labels),) else (), counts))
        dtypes = {dtype_name(array.dtype) for array in arrays.values()}
        dtype = "float64" if "float64" in dtypes else "float32"
        if self._role is Role.TERMINATION_TERMS:
            dtype = "bool"
        elif self._role is Role.SIMULATOR_STATE:
            (dtype,) = dtypes
        spec = describe_vector(self._name, self._role, (sum(term.size for term in terms),), dtype)
        return replace(spec, terms=tuple(terms))


class Reader:
    """Gives each field as a `Batch`, whose `spec` is the same object for as long as the field keeps its form.

    Beneath a normaliser it reads the env's own rewards and, with `own_observations`, its own observations.
    """

    def __init__(self, target: Target, config: CaptureConfig, skip: Skip, *, own_observations: bool) -> None:
        self.names: Names = safely(target.simulator, "names", Names())
        self.latest_terms = Terms()
        self.normalisers = Normalisers(target.env, with_observations=own_observations)
        self.observations = Leaves(target, partial(_describe_observation, self.names, config))
        self.own_observations = Leaves(target, partial(_describe_observation, self.names, config))
        self.actions = Leaves(target, partial(_describe_action, self.names))
        self._simulator = target.simulator
        self._num_envs = count = target.num_envs
        self._clock_owner = owner(target.env, CLOCK)
        self._reward_parts = RewardParts(count)
        joints = {term.name: term.element_names for term in self.names.action}
        self._applied_actions = _Joiner(schema.ACTION_TERMS, Role.APPLIED_ACTION, count, joints, skip)
        self._rewards = _Joiner(schema.REWARD_TERMS, Role.REWARD_TERMS, count, {}, skip)
        self._terminations = _Joiner(schema.TERMINATION_TERMS, Role.TERMINATION_TERMS, count, {}, skip)
        self._states = {
            name: _Joiner(name, Role.SIMULATOR_STATE, count, self.names.state, skip)
            for name in (schema.STATE, schema.STATE_AFTER_RESET)
        }
        self._poses = {name: _Joiner(name, Role.POSE, count, {}, skip) for name in (POSES, POSES_AFTER_RESET)}

    def outcome(self, results: Sequence[Tree], batches: list[Batch]) -> None:
        """Add the reward and the two flags to `batches`, as (N,). One that can't be read costs no other."""
        problem = None
        for (name, role, join_agents), result in zip(_OUTCOMES, results, strict=True):
            try:
                values: Any = per_env(result, join_agents)
                if values.shape[0] != self._num_envs:
                    values = self._for_all_envs(name, values)
                dtype = values.dtype if role is Role.REWARD else "bool"
                batches.append(Batch(name, describe_vector(name, role, (), dtype), (), (values,)))
            except (TypeError, ValueError) as error:
                problem = error
        if problem is not None:
            raise problem

    def _for_all_envs(self, name: str, values: Array) -> Array:
        if values.shape[0] != 1:
            raise ValueError(f"step() gave {values.shape[0]} values of `{name}`, for {self._num_envs} envs")
        return values.repeat(self._num_envs)

    def terms(self, info: Tree, *, with_actions: bool) -> list[Batch]:
        """The task's terms of the latest step. If the simulator names no reward terms, those in `info` stand in."""
        terms = self.latest_terms = terms_of(self._simulator)
        batches = self._applied_actions.join(terms.action) if with_actions and terms.action else []
        if rewards := terms.reward or self._reward_parts.read(info):
            batches += self._rewards.join(rewards)
        if terms.termination:
            batches += self._terminations.join(terms.termination)
        return batches

    def state(self, name: str) -> list[Batch]:
        """The simulator's state, as the field `state` or `state_after_reset`."""
        state: Mapping[str, Array] = safely(self._simulator, "state", {})
        return self._states[name].join(state) if state else []

    def scene(self) -> RunScene | None:
        try:
            scene = self._simulator and self._simulator.scene()
        except Exception as error:
            reraise_if_from_handler(error)
            warn(cannot_show(error))
            return None
        return RunScene(scene) if scene else None

    def poses(self, name: str) -> list[Batch]:
        """What the scene needs besides the state, as the field `POSES` or `POSES_AFTER_RESET`."""
        poses: Mapping[str, Array] = safely(self._simulator, "poses", {})
        return self._poses[name].join(poses) if poses else []

    def clock(self) -> list[Batch]:
        clock = getattr(self._clock_owner, CLOCK, None)
        if getattr(clock, "shape", None) != (self._num_envs,):
            return []
        values = numpy_unless_on_gpu(clock)
        return [Batch(CLOCK, describe_vector(CLOCK, Role.OTHER, (), values.dtype), (), (values,))]

    def reset_mask(self, mask: Tree) -> Mask:
        """A new (N,) array: the envs that a reset with this `mask` has touched. None stands for all."""
        everyone = np.ones(self._num_envs, bool)
        return everyone if mask is None else np.logical_and(everyone, to_host(per_env(mask, operator.mul)))


def _with_terms(spec: FieldSpec, terms: Sequence[Term]) -> FieldSpec:
    """Unless a wrapper has changed the field's size."""
    if not terms or sum(term.size for term in terms) != math.prod(spec.shape):
        return spec
    return replace(spec, terms=tuple(terms))


def _describe_action(names: Names, key: str, batch: Array) -> FieldSpec:
    spec = describe(f"{schema.ACTION}/{key}" if key else schema.ACTION, Role.ACTION, batch)
    return _with_terms(spec, () if key else names.action)


def _describe_observation(names: Names, config: CaptureConfig, key: str, batch: Array) -> FieldSpec:
    key, layouts = key or BARE_KEY, config.layout or {}
    smallest_side = 1 if key in layouts else None  # one that the user names is an image at any size
    axes = layouts.get(key, layouts.get(None))
    spec = describe(f"{OBSERVATION}/{key}", Role.OBSERVATION, batch, axes=axes, smallest_side=smallest_side)
    return _with_terms(spec, names.observation.get(key, names.observation.get("", ()) if key == BARE_KEY else ()))
