"""Samples in memory."""

import os
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import closing
from numbers import Integral
from typing import Any

from isaaclab_capture.base.files import StrPath
from isaaclab_capture.base.messages import warn
from isaaclab_capture.datasets.damage import MAX_DEPTH
from isaaclab_capture.datasets.export import Export
from isaaclab_capture.datasets.fields import check_fields
from isaaclab_capture.datasets.opening import Formats, reading
from isaaclab_capture.datasets.paths import check_output
from isaaclab_capture.datasets.tracks import FieldPath, field_name, nest
from isaaclab_capture.errors import ConfigError


def _flatten(sample: Mapping[str, Any], path: FieldPath = ()) -> Iterator[tuple[FieldPath, Any]]:
    if len(path) > MAX_DEPTH:
        raise ConfigError(f"The field {path[0]!r} nests over {MAX_DEPTH} deep, or holds itself. Flatten it.")
    for name, value in sample.items():
        if not isinstance(name, str):
            raise ConfigError(f"The field name {field_name((*path, repr(name)))} is not text. Use str() on it.")
        if isinstance(value, Mapping):
            yield from list(_flatten(value, (*path, name))) or [((*path, name), {})]
        elif value is not None:
            yield (*path, name), value


class TrainingBuffer:
    """Samples in memory, which can be loaded from datasets and saved as HDF5.

    Args:
        capacity: The most samples to keep, or None for no limit. Past it, the oldest are dropped.

    Attributes:
        samples: A dict of fields for each sample, oldest first.
    """

    def __init__(self, capacity: int | None = None) -> None:
        if capacity is not None and (not isinstance(capacity, Integral) or capacity < 1):
            raise ConfigError(f"capacity is {capacity!r}. Give a whole number from 1 up, or None for no limit.")
        self.capacity = None if capacity is None else int(capacity)
        self.samples: list[dict[str, Any]] = []
        self._sources: list[str] = []

    def __len__(self) -> int:
        return len(self.samples)

    def add(self, sample: Mapping[str, Any]) -> None:
        """Append a sample.

        Args:
            sample: Its fields: numbers, text, bytes, arrays, tensors, or dicts of those. Arrays are kept and not
                copied, so the caller must not reuse them.
        """
        if not isinstance(sample, Mapping):
            raise ConfigError(f"A sample is a dict of fields, such as state and reward, not a {type(sample).__name__}.")
        self.samples.append(dict(sample))
        self._trim()

    def _trim(self) -> None:
        if self.capacity is not None:
            del self.samples[: -self.capacity]

    def load_from_hdf5(self, path: StrPath, *, fields: Mapping[str, str] | None = None) -> int:
        """Append the samples of a dataset in any installed format.

        Args:
            path: The dataset's file or folder.
            fields: For an unknown layout, the stored path of each role, as in `check_buffer`.

        Returns:
            How many samples the dataset has, which may be more than the buffer keeps.

        Raises:
            DatasetError: It can't be read. Nothing is added then.
        """
        check_fields(fields or {})
        path = os.path.expanduser(path)
        loaded: deque[dict[str, Any]] = deque(maxlen=self.capacity)
        with Formats().open(path, fields or {}) as (dataset, tracks), reading(path):
            for track in tracks:
                for block in track.open()(0, track.length):
                    loaded.extend(nest(block.sample(i)) for i in range(len(block)))
        if problems := [each for each in dataset.problems + dataset.overall_problems if not each.is_notice]:
            warn(f"{path}: {problems[0].field}: {problems[0].message}. check-buffer lists all {len(problems)} faults.")
        self.samples += loaded
        self._trim()
        self._sources.append(path)
        return sum(track.length for track in tracks)

    def save_to_hdf5(self, path: StrPath, *, overwrite: bool = False) -> None:
        """Write a group for each sample and a dataset for each field, atomically. A field that is None is left out.

        Args:
            path: The file to write.
            overwrite: Replace it if it exists.
        """
        with closing(Export(check_output(path, overwrite=overwrite), replace=overwrite)) as export:
            for number, sample in enumerate(self.samples):
                export.add(number, dict(_flatten(sample)), {})
            export.publish(self._sources or ["TrainingBuffer"], capacity=self.capacity)
