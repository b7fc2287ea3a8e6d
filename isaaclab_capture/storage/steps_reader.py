"""Reading a steps file."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import h5py
import numpy as np

from isaaclab_capture.data.arrays import HostArray, Mask
from isaaclab_capture.data.describe import describe_sensor
from isaaclab_capture.data.fields import OBSERVATION, FieldSpec, Modality, Role
from isaaclab_capture.storage import steps_schema as schema


class BrokenStepsFile(ValueError):
    """The file is not laid out as a steps file is."""


@dataclass(frozen=True)
class StoredStream:
    spec: FieldSpec
    """Under the stream's name. Its `sensor` is the sensor's folder, as in the file's poses."""
    folder: str
    frames: h5py.Dataset
    """(T,V,H,W,C)."""
    present: Mask
    """(T,): the rows that have it."""


def _read_whole(dataset: h5py.Dataset) -> HostArray:
    return np.asarray(dataset[()])


class StoredSteps:
    """T rows by V envs, from the datasets of an open file by their paths. Frames and vectors are left unread."""

    def __init__(
        self, datasets: Mapping[str, h5py.Dataset], read_whole: Callable[[h5py.Dataset], HostArray] = _read_whole
    ) -> None:
        self.attributes: Mapping[str, str] = datasets[schema.ENV_IDS].file.attrs if schema.ENV_IDS in datasets else {}
        self._datasets = datasets
        self._read_whole = read_whole
        self.env_ids = self._read(schema.ENV_IDS)
        self.global_steps = self._read(schema.GLOBAL_STEP)
        self.is_step = self._read(schema.IS_STEP).astype(bool)
        self.episodes = self._read(schema.EPISODE)
        self.steps = self._read(schema.STEP)
        self.terminated = self._read(schema.TERMINATED).astype(bool)
        self.truncated = self._read(schema.TRUNCATED).astype(bool)
        self.has_result = np.ones(len(self.is_step), bool)
        """(T,): False for a step that raised, which has only its action."""
        if schema.HAS_RESULT in datasets:
            self.has_result = self._read(schema.HAS_RESULT).astype(bool)

    def _read(self, path: str) -> HostArray:
        if path not in self._datasets:
            raise BrokenStepsFile(f"this capture lacks the dataset {path}")
        return self._read_whole(self._datasets[path])

    def check_shapes(self) -> None:
        """Refuse a file in which some dataset lacks rows or envs, as a `render()` of all envs in one picture does."""
        expected = len(self.global_steps), len(self.env_ids)
        counters = (schema.EPISODE, schema.STEP, schema.REWARD, schema.TERMINATED, schema.TRUNCATED)
        tables = self.under(*counters, schema.ACTION, schema.OBSERVATION, schema.POSE, schema.FRAMES)
        for path, dataset in tables.items():
            if dataset.shape[:2] != expected:
                raise BrokenStepsFile(f"{path} has {dataset.shape[:2]} rows and envs, not {expected}")

    def under(self, *names: str) -> dict[str, h5py.Dataset]:
        """The datasets at or below the top-level `names`, by path."""
        return {
            path: dataset for name in names for path, dataset in self._datasets.items() if path.split("/")[0] == name
        }

    @cached_property
    def rewards(self) -> HostArray:
        return self._read(schema.REWARD)

    @cached_property
    def streams(self) -> list[StoredStream]:
        streams = []
        for path, frames in self.under(schema.FRAMES).items():
            folder = path.partition("/")[2]
            present = np.ones(len(frames), bool)
            if f"{schema.PRESENT}/{folder}" in self._datasets:
                present = self._read(f"{schema.PRESENT}/{folder}").astype(bool)
            streams.append(StoredStream(_stream_spec(folder, frames), folder, frames, present))
        return streams


def _stream_spec(folder: str, frames: h5py.Dataset) -> FieldSpec:
    """A file from before the spec was stored gets what the stream's name suggests."""
    name = str(frames.attrs.get("name", folder))
    sensor = folder.partition("/")[0]
    is_observation = name.startswith(f"{OBSERVATION}/")
    key = name.partition("/")[2] if is_observation else name.rpartition("/")[2]
    by_name = describe_sensor(sensor, key, frames.shape[2:], frames.dtype)
    role = Role.OBSERVATION if is_observation else Role.SENSOR
    channels = frames.shape[-1]
    return replace(
        by_name,
        name=name,
        role=Role(frames.attrs.get("role", role.value)),
        modality=Modality(frames.attrs.get("modality", by_name.modality.value)),
        frames=channels // int(frames.attrs.get("frame_channels", channels)),
    )


@contextmanager
def open_steps(path: Path) -> Iterator[StoredSteps]:
    """Open a steps file of a run, which may still be going."""
    with h5py.File(path, "r", locking=False) as file:
        if (file.attrs.get("format"), file.attrs.get("format_version")) != (schema.FORMAT, schema.FORMAT_VERSION):
            raise BrokenStepsFile(
                f"it is not a steps file of version {schema.FORMAT_VERSION}; a newer isaaclab-capture may read it"
            )
        nodes: dict[str, object] = {}
        file.visititems(nodes.__setitem__)
        datasets = {path: node for path, node in nodes.items() if isinstance(node, h5py.Dataset)}
        for name, dataset in datasets.items():
            if dataset.external or dataset.is_virtual:
                raise BrokenStepsFile(f"{name} is stored in another file, which is not read")
        yield StoredSteps(datasets)
