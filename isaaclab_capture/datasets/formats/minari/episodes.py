"""The tables of a Minari dataset. Each has T+1 rows, of which the last holds only an observation."""

import json
import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.data.arrays import HostArray
from isaaclab_capture.datasets.damage import check_episode_count, typed, why_lost
from isaaclab_capture.datasets.format import DatasetFormat
from isaaclab_capture.datasets.formats.arrow import ARROW_ERRORS, ImageFiles, to_numpy
from isaaclab_capture.datasets.tables import ArrayColumn, Table, lost_episode
from isaaclab_capture.datasets.tracks import BlockReader, FieldPath, Track

_ROLES = {
    "observations": "state",
    "actions": "action",
    "rewards": "reward",
    "terminations": "terminated",
    "truncations": "truncated",
}


def _shapes(key: FieldPath, space: JsonObject) -> Iterator[tuple[FieldPath, tuple[int, ...]]]:
    """The shape of each box in a serialised space, which is needed since the tables hold them flat."""
    parts = space.get("subspaces", {})
    for name, part in parts.items() if isinstance(parts, dict) else enumerate(parts):
        yield from _shapes((*key, str(name)), part)
    if "shape" in space:
        yield key, tuple(space["shape"])


def _leaves(key: FieldPath, array: pa.ChunkedArray) -> Iterator[tuple[FieldPath, pa.ChunkedArray]]:
    if pa.types.is_struct(array.type):
        for field, part in zip(array.type, array.flatten(), strict=True):
            yield from _leaves((*key, field.name), part)
    else:
        yield key, array


def _read_table(path: Path) -> pa.Table:
    """An Arrow file is mapped, not loaded."""
    if path.suffix == ".parquet":
        return pq.ParquetFile(path).read()
    with pa.memory_map(str(path)) as source:
        return pa.ipc.open_file(source).read_all()


def _read_files(array: pa.ChunkedArray, start: int, stop: int) -> HostArray:
    return to_numpy(array[start:stop])


class MinariReader:
    def __init__(self, dataset: DatasetFormat, folder: Path, metadata: JsonObject) -> None:
        self._dataset = dataset
        self._folder = folder
        self._metadata = metadata
        self._suffix = "parquet" if metadata.get("data_format") == "parquet" else "arrow"
        self._shapes: dict[FieldPath, tuple[int, ...]] = {}
        for role, name in (("state", "observation_space"), ("action", "action_space")):
            self._shapes.update(_shapes((role,), json.loads(metadata.get(name, "{}"))))

    def tracks(self) -> list[Track]:
        declared = typed(self._metadata, "total_episodes", int, "metadata.json", 0)
        check_episode_count("it", declared)
        stored = {int(folder.name) for folder in self._folder.iterdir() if folder.name.isdecimal()}
        numbers = sorted(stored.union(range(declared)))
        tracks = list(map(self._track, numbers))
        if declared and len(numbers) != declared:
            self._dataset.flag_overall("length", "total_episodes", f"is {declared:,}, but there are {len(numbers):,}")
        steps = sum(track.length for track in tracks)
        is_whole = all(track.length for track in tracks)
        if is_whole and typed(self._metadata, "total_steps", int, "metadata.json", steps) != steps:
            message = f"is {self._metadata['total_steps']}, but the episodes have {steps:,}"
            self._dataset.flag_overall("length", "total_steps", message)
        return tracks

    def _track(self, number: int) -> Track:
        path = self._folder / str(number) / f"part-0.{self._suffix}"
        name = path.relative_to(self._dataset.path).as_posix()
        try:
            length = max(0, _read_table(path).num_rows - 1)
        except ARROW_ERRORS:
            return lost_episode(self._dataset, str(number), why_lost(self._dataset.path, name))
        return Track(length, partial(self._open, path, length), "step {}".format, str(number), startup=number == 0)

    def _open(self, path: Path, length: int) -> BlockReader:
        stored = _read_table(path)
        table = Table(length)
        for name in stored.column_names:
            for key, array in _leaves((_ROLES.get(name, name),), stored[name]):
                if pa.types.is_binary(array.type):
                    ImageFiles(length + (key[0] == "state"), partial(_read_files, array)).add_to(
                        table, key, self._dataset
                    )
                    continue
                values = to_numpy(array)
                shape = self._shapes.get(key)
                if shape is not None and math.prod(shape) == math.prod(values.shape[1:]):
                    values = values.reshape(len(values), *shape)
                # An info comes with the observation before it, and so the first with the reset.
                table.add(key, ArrayColumn(values[1:] if name == "infos" else values))
        return table.blocks
