"""Putting a row's numbers into the ring, and telling its pictures from them."""

import numpy as np

from isaaclab_capture.base.errors import ConfigError
from isaaclab_capture.base.messages import Once
from isaaclab_capture.base.sizes import format_size
from isaaclab_capture.checks.peaks import peaks_of
from isaaclab_capture.data.arrays import Array
from isaaclab_capture.data.describe import describe
from isaaclab_capture.data.fields import OBSERVATION, FieldSpec, Role
from isaaclab_capture.data.options import CaptureConfig
from isaaclab_capture.data.step import Step
from isaaclab_capture.data.trees import Tree, leaves, numpy_unless_on_gpu
from isaaclab_capture.monitor.number_ring import BATCH_ROWS, FEWEST_ROWS, MOST_ROWS, NumberRing
from isaaclab_capture.sources.image import Image
from isaaclab_capture.sources.include import Include
from isaaclab_capture.sources.observation import LeafSpecs, observation_specs
from isaaclab_capture.storage import steps_schema as schema

_BYTES_PER_ENV = 48  # of a row, for the reward, the flags, the episode counts and a few peaks
_ROOM_TO_SPARE = 2  # times the size of the first numbers to come, since the others are not known yet


Batches = list[tuple[FieldSpec, Array]]


def _describe_action(key: str, batch: Array) -> FieldSpec:
    return describe(f"{schema.ACTION}/{key}" if key else schema.ACTION, Role.ACTION, batch)


class Intake:
    """Fills `ring`, which gets half of the flight recorder's memory. Of a field that it doesn't keep, it has peaks."""

    def __init__(self, ring: NumberRing, batched: bool, config: CaptureConfig, include: Include) -> None:
        least = 2 * FEWEST_ROWS * _BYTES_PER_ENV * ring.num_envs
        if config.memory < least:
            rounded_up = format_size(least * 1.01)  # it shows three digits
            raise ConfigError(
                f"{format_size(config.memory)} can't hold the recent steps of {ring.num_envs} envs. "
                f"Raise --capture_anomalies_memory to {rounded_up} or more."
            )
        self.whole_values: dict[str, Array] = {}
        """The env's own buffers of the current row's fields of which the ring has only peaks."""
        self.needs_check_now = False
        """One of those is bad, and its element can only be found while the buffer still holds it."""
        self._ring = ring
        self._batched = batched
        self._memory = config.memory // 2
        self._include = include
        self._observation_specs = observation_specs(config.layout)
        self._action_specs = LeafSpecs(_describe_action)
        self._warnings = Once()

    def take_action(self, number: int, action: Tree) -> None:
        batches = self._batches(action, self._action_specs)
        if not self._ring.depth:
            self._size_ring(batches)
        for spec, batch in batches:
            self._store_numbers(spec, number, batch)

    def take_outcome(self, number: int, step: Step) -> None:
        self._ring.store_outcome(schema.REWARD, Role.REWARD, number, step.rewards())
        self._ring.store_outcome(schema.TERMINATED, Role.OTHER, number, step.terminations())
        self._ring.store_outcome(schema.TRUNCATED, Role.OTHER, number, step.truncations())

    def take_observation(self, number: int, observation: Tree) -> list[Image]:
        """Store the numbers of row `number`, and return its pictures."""
        batches = self._batches(observation, self._observation_specs)
        if not self._ring.depth:
            self._size_ring(batches)
        pictures = []
        for spec, batch in batches:
            if not spec.is_picture:
                self._store_numbers(spec, number, batch)
                continue
            if spec.is_float:
                self._store_peaks(spec, number, batch)
            if self._include.takes(OBSERVATION, spec.key):
                pictures.append(Image(spec, batch))
        return pictures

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

    def _store_numbers(self, spec: FieldSpec, number: int, batch: Array) -> None:
        if self._ring.store_field(spec, number, batch):
            return
        self._warnings.warn(
            spec.name,
            f"{spec.name} is checked, but is too large for recordings. To keep it, raise --capture_anomalies_memory.",
        )
        if spec.is_float:
            self._store_peaks(spec, number, batch)

    def _size_ring(self, first: Batches) -> None:
        overhead = _BYTES_PER_ENV * self._ring.num_envs
        first_bytes = sum(batch.nbytes for spec, batch in first if not spec.is_picture)
        fitting = self._memory // (overhead + _ROOM_TO_SPARE * first_bytes)
        whole_batches = fitting // BATCH_ROWS * BATCH_ROWS
        self._ring.depth = min(max(whole_batches, FEWEST_ROWS), MOST_ROWS)
        self._ring.allowance = self._memory - overhead * self._ring.depth

    def _store_peaks(self, spec: FieldSpec, number: int, batch: Array) -> None:
        peaks = peaks_of(spec, batch)
        self._ring.store_peaks(spec, number, peaks)
        self.whole_values[spec.name] = batch
        if isinstance(peaks, np.ndarray) and not np.isfinite(peaks).all():  # a GPU would have to be waited for
            self.needs_check_now = True
