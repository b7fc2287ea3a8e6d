"""Putting a row's actions and observations into the ring, and telling its images from its numbers."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from isaaclab_capture.base.errors import ConfigError
from isaaclab_capture.base.messages import Once
from isaaclab_capture.base.sizes import format_size
from isaaclab_capture.data.arrays import BARE_KEY, Array, is_float, leaves, nearby
from isaaclab_capture.data.options import CaptureConfig
from isaaclab_capture.data.words import DEPTH_WORDS, has_word
from isaaclab_capture.monitor.numbers import PEAK, nan_where_empty, peaks_of
from isaaclab_capture.monitor.ring import BATCH, FEWEST_ROWS, MOST_ROWS, NumberRing
from isaaclab_capture.sources.image import Arrangement, Image
from isaaclab_capture.sources.include import Include
from isaaclab_capture.sources.observation import SENSOR as OBSERVATION
from isaaclab_capture.sources.observation import ObservationSource

_BYTES_PER_ENV = 48  # of a row, for the reward, the flags, the episode counts and a few peaks
_IMAGE_WORDS = DEPTH_WORDS | {"image", "img", "camera", "cam", "pixel", "gray", "grey"}


class Intake:
    """Fills `ring`, which gets half of the flight recorder's memory. Of a field that it doesn't keep, it has peaks."""

    def __init__(self, ring: NumberRing, batched: bool, config: CaptureConfig, include: Include) -> None:
        least = 2 * FEWEST_ROWS * _BYTES_PER_ENV * ring.num_envs
        if config.memory < least:
            raise ConfigError(
                f"{format_size(config.memory)} can't hold the recent steps of {ring.num_envs} envs. "
                f"Raise --capture_anomalies_memory to {format_size(least * 1.01)} or more."
            )
        self.unkept: dict[str, Array] = {}
        """The env's own buffers of the current row's fields that the ring doesn't keep."""
        self.urgent = False
        """One of those is bad, and its element can only be found while the buffer still holds it."""
        self.skies: set[str] = set()
        """Depth observations, of which only a view without any finite pixel counts as bad."""
        self._ring = ring
        self._batched = batched
        self._memory = config.memory // 2
        self._has_layout = bool(config.layout)
        self._include = include
        self._observations = ObservationSource(include, config.layout, announce=False)
        self._warnings = Once()

    def take_action(self, number: int, action: Any) -> None:
        self._size_ring(action)
        for key, values in self._batches(action):
            self._store(f"action/{key}" if key else "action", number, values)

    def take_observation(self, number: int, observation: Any) -> list[Image]:
        """Store the numbers of row `number`, and return its images."""
        self._size_ring(observation)
        images = []
        for key, values in self._batches(observation):
            key = key or BARE_KEY
            name = f"{OBSERVATION}/{key}"
            if (arrangement := self._arrangement(key, values)) is None:
                self._store(name, number, values)
                continue
            if self._include.takes(OBSERVATION, key):
                images.append(Image(OBSERVATION, key, values, arrangement))
            if is_float(values) and has_word(key, DEPTH_WORDS):
                self.skies.add(name)
                self._store_peaks(name, number, values, nan_where_empty(values))
            elif is_float(values):
                self._store_peaks(name, number, values, peaks_of(values))
        return images

    def end_row(self) -> None:
        self.unkept, self.urgent = {}, False

    def _batches(self, tree: Any) -> Iterator[tuple[str, Array]]:
        """The (N,...) arrays in an action or an observation."""
        for key, leaf in leaves(tree):
            values = nearby(leaf)
            values = values if self._batched and values.ndim else values[None]
            if len(values) == self._ring.num_envs and 0 not in values.shape:
                yield key, values

    def _size_ring(self, first: Any) -> None:
        """The first numbers to come tell how many rows fit, with room to spare for the others."""
        if not self._ring.depth:
            arrays = [v for key, v in self._batches(first) if not self._arrangement(key or BARE_KEY, v)]
            overhead = _BYTES_PER_ENV * self._ring.num_envs
            fitting = self._memory // (overhead + 2 * sum(values.nbytes for values in arrays))
            self._ring.depth = min(max(fitting // BATCH * BATCH, FEWEST_ROWS), MOST_ROWS)
            self._ring.allowance = self._memory - overhead * self._ring.depth

    def _arrangement(self, key: str, values: Array) -> Arrangement | None:
        """How an observation is read as an image. Floats without channels may as well be a history or a height map."""
        if values.ndim == 3 and is_float(values) and not (self._has_layout or has_word(key, _IMAGE_WORDS)):
            return None
        return self._observations.arrangement(key, values)

    def _store(self, name: str, number: int, values: Array) -> None:
        if not self._ring.store(name, number, values):
            text = f"{name} is checked, but is too large for recordings. To keep it, raise --capture_anomalies_memory."
            self._warnings.warn(name, text)
            if is_float(values):
                self._store_peaks(name, number, values, peaks_of(values))

    def _store_peaks(self, name: str, number: int, values: Array, peaks: Array) -> None:
        self._ring.store(PEAK + name, number, peaks, always=True)
        self.unkept[name] = values
        self.urgent |= isinstance(peaks, np.ndarray) and not np.isfinite(peaks).all()
