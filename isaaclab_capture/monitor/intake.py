"""Putting a row's numbers into the ring, and telling its pictures from them."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from isaaclab_capture.base.messages import Once
from isaaclab_capture.checks.peaks import peaks_of
from isaaclab_capture.config import CaptureConfig
from isaaclab_capture.data.arrays import Array
from isaaclab_capture.data.describe import describe, describe_vector
from isaaclab_capture.data.fields import OBSERVATION, FieldSpec, Role
from isaaclab_capture.data.step import Step
from isaaclab_capture.data.trees import Tree, leaves, numpy_unless_on_gpu
from isaaclab_capture.monitor.number_ring import NumberRing
from isaaclab_capture.simulators.normalisers import Normalisers
from isaaclab_capture.sources.image import Image, Skip
from isaaclab_capture.sources.include import Include
from isaaclab_capture.sources.observation import LeafSpecs, observation_specs
from isaaclab_capture.sources.target import Target
from isaaclab_capture.sources.terms import TermSource
from isaaclab_capture.storage import steps_schema as schema

NORMALISED = "normalised/"
"""Begins the name of what a normaliser has made of a field. The plain name is then for the env's own values."""

Batches = list[tuple[FieldSpec, Array]]


class Observed(NamedTuple):
    """The env's own (N,...) buffers of one observation."""

    numbers: Batches
    measured: Batches
    """Those of which only the peaks are kept."""
    pictures: list[Image]


def _describe_action(key: str, batch: Array) -> FieldSpec:
    return describe(f"{schema.ACTION}/{key}" if key else schema.ACTION, Role.ACTION, batch)


@lru_cache(maxsize=256)
def _normalised(spec: FieldSpec) -> FieldSpec:
    return replace(spec, name=NORMALISED + spec.name)


@lru_cache(maxsize=16)
def _after_reset(state: FieldSpec) -> FieldSpec:
    return replace(state, name=schema.STATE_AFTER_RESET)


class Intake:
    """Fills `ring`. Of a field that the ring doesn't keep, it stores the peaks."""

    def __init__(self, ring: NumberRing, target: Target, config: CaptureConfig, include: Include, skip: Skip) -> None:
        self.whole_values: dict[str, Array] = {}
        """The env's own buffers of the current row's fields of which the ring has only peaks."""
        self.needs_check_now = False
        """One of those is bad, and its element can only be found while the buffer still holds it."""
        self.normalisers = Normalisers(target.env)
        self.source = TermSource(target, skip)
        self._ring = ring
        self._batched = target.batched
        self._include = include
        self._observation_specs = observation_specs(config.layout, self.source.named)
        self._own_observation_specs = observation_specs(config.layout, self.source.named)
        self._action_specs = LeafSpecs(lambda key, batch: self.source.named(_describe_action(key, batch)))
        self._warnings = Once()

    def read_action(self, action: Tree) -> Batches:
        return self._batches(action, self._action_specs)

    def read_observation(self, observation: Tree) -> Observed:
        observed = Observed([], [], [])
        read_own = self.normalisers.observation
        for spec, batch in self._batches(observation, self._observation_specs):
            if spec.is_picture:
                if spec.is_float:
                    observed.measured.append((spec, batch))
                if self._include.takes(OBSERVATION, spec.key):
                    observed.pictures.append(Image(spec, batch))
            elif read_own is None:
                observed.numbers.append((spec, batch))
            elif spec.is_float:
                observed.measured.append((_normalised(spec), batch))
        if read_own is not None:
            own = self._batches(read_own(), self._own_observation_specs)
            observed.numbers.extend((spec, batch) for spec, batch in own if not spec.is_picture)
        return observed

    def store_numbers(self, number: int, batches: Iterable[tuple[FieldSpec, Array]]) -> None:
        for spec, batch in batches:
            if not self._ring.store_field(spec, number, batch):
                self._store_too_large(spec, number, batch)

    def store_observation(self, number: int, observed: Observed) -> None:
        self.store_numbers(number, observed.numbers)
        for spec, batch in observed.measured:
            self._store_peaks(spec, number, batch)

    def store_outcome(self, number: int, step: Step) -> None:
        rewards = step.rewards()
        if self.normalisers.reward is not None:
            spec = describe_vector(schema.REWARD, Role.REWARD, (), rewards.dtype)
            self._store_peaks(_normalised(spec), number, rewards)
            rewards = replace(step, reward=self.normalisers.reward()).rewards()
        self._ring.store_outcome(schema.REWARD, Role.REWARD, number, rewards)
        self._ring.store_outcome(schema.TERMINATED, Role.OTHER, number, step.terminations())
        self._ring.store_outcome(schema.TRUNCATED, Role.OTHER, number, step.truncations())
        self.store_numbers(number, self.source.terms(step.info))

    def store_state(self, number: int, *, is_after_reset: bool = False) -> None:
        if (state := self.source.state()) is None:
            return
        spec, batch = state
        if is_after_reset:  # only for a replay, so it is not missed if it doesn't fit
            self._ring.store_field(_after_reset(spec), number, batch)
        else:
            self.store_numbers(number, [state])

    def end_row(self) -> None:
        self.whole_values = {}
        self.needs_check_now = False

    def _batches(self, tree: Tree, specs: LeafSpecs) -> Batches:
        """The (N,...) arrays in an action or an observation."""
        batches = []
        for key, leaf in leaves(tree):
            values = numpy_unless_on_gpu(leaf)
            batch = values if self._batched and values.ndim else values[None]
            if len(batch) == self._ring.num_envs and 0 not in batch.shape:
                batches.append((specs.of(key, batch), batch))
        return batches

    def _store_too_large(self, spec: FieldSpec, number: int, batch: Array) -> None:
        self._warnings.warn(
            spec.name,
            f"{spec.name} is checked, but is too large for recordings. To keep it, raise --capture_anomalies_memory.",
        )
        if spec.is_float:
            self._store_peaks(spec, number, batch)

    def _store_peaks(self, spec: FieldSpec, number: int, batch: Array) -> None:
        peaks = peaks_of(spec, batch)
        self._ring.store_peaks(spec, number, peaks)
        self.whole_values[spec.name] = batch
        if isinstance(peaks, np.ndarray) and not np.isfinite(peaks).all():  # a GPU would have to be waited for
            self.needs_check_now = True
