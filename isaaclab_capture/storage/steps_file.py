"""Writing a steps file."""

import atexit
import weakref
from collections.abc import Mapping, Sequence
from contextlib import suppress
from urllib.parse import quote

import h5py
import numpy as np
from isal import isal_zlib

from isaaclab_capture.base.files import StrPath
from isaaclab_capture.base.growing_file import GrowingFile
from isaaclab_capture.data.arrays import HostArray, Mask
from isaaclab_capture.data.fields import FieldSpec
from isaaclab_capture.data.moment import Moment, Stream
from isaaclab_capture.storage import steps_schema as schema

_BATCH = 256  # rows of small values that are kept, and then written as one chunk
_DATASET_OVERHEAD = 6144  # bytes of header, groups and a B-tree node
_CHUNK_OVERHEAD = 256  # bytes in the B-tree, and of gzip's framing
_NAME_BYTES = 256  # of an element's name, with its entry in the heap


def _storable(text: str) -> str:
    return text.replace("\0", " ").encode(errors="backslashreplace").decode()


class DatasetPaths:
    """Gives each name in a group a path that HDF5 takes: the name itself or, if that can't be, an escaped one."""

    def __init__(self) -> None:
        self.renamed: dict[str, str] = {}
        """The true name at each escaped path."""
        self._paths: dict[tuple[str, str], str] = {}

    def of(self, group: str, name: str) -> str:
        if (group, name) not in self._paths:
            self._paths[group, name] = self._unused(group, name)
        return self._paths[group, name]

    def _unused(self, group: str, name: str) -> str:
        if not name and group in (schema.ACTION, schema.HAS_RESULT):
            return group
        path = f"{group}/{name}"
        if {"", "."}.isdisjoint(name.split("/")) and name == _storable(name) and not self._clashes(path):
            return path
        path = f"{group}/{quote(name, safe='', errors='backslashreplace')}"
        while path.endswith(("/", "/.")) or self._clashes(path):
            path += "_"
        self.renamed[path] = name
        return path

    def _clashes(self, path: str) -> bool:
        """One path can't be both a dataset and a group."""
        return any(f"{path}/".startswith(f"{other}/") or other.startswith(f"{path}/") for other in self._paths.values())


class StepsFile:
    """T rows by V envs, appended a row at a time. The file gets its final name in `close`."""

    def __init__(self, path: StrPath, env_ids: Sequence[int], attributes: Mapping[str, str] | None = None) -> None:
        self.paths = DatasetPaths()
        self._rows = 0
        self._batch: list[dict[str, HostArray]] = []
        self._columns: set[str] = set()
        self._poses: Mapping[str, HostArray] = {}
        self._images: dict[str, tuple[h5py.Dataset, list[int]]] = {}
        self._output = GrowingFile(path)
        self._file = h5py.File(self._output, "w")
        _files.add(self)
        self._file.attrs.update(
            {"format": schema.FORMAT, "format_version": schema.FORMAT_VERSION, **(attributes or {})}
        )
        self._file[schema.ENV_IDS] = np.asarray(env_ids, np.int64)

    @property
    def size(self) -> int:
        return max(self._output.size, self._file.id.get_filesize() if self._file else 0)

    def add_row(self, moment: Moment) -> None:
        """Start a row. The moment's arrays must not change; an action or observation that it lacks is zero."""
        if len(self._batch) == _BATCH:
            self._write_batch()
        row = schema.columns_of(moment)
        groups = {schema.ACTION: moment.actions, schema.OBSERVATION: moment.observations, schema.TERMS: moment.terms}
        for group, arrays in groups.items():
            row.update({self.paths.of(group, name): values for name, values in arrays.items()})
        self._batch.append(row)
        self._poses = moment.poses
        self._rows += 1

    def add_frame(self, stream: Stream, spec: FieldSpec, values: HostArray, stride: int | None = None) -> None:
        """Store (V,H,W,C) `values` in the current row. A stream keeps its shape and dtype throughout a file.

        With `stride`, they are thumbnails that have every n-th pixel of each n-th line.
        """
        if stream.folder not in self._images:
            dataset = self._file.create_dataset(
                f"{schema.FRAMES}/{stream.folder}",
                (0, *values.shape),
                values.dtype,
                maxshape=(None, *values.shape),
                chunks=(1, 1, *values.shape[1:]),
                compression="gzip",
            )
            dataset.attrs["name"] = _storable(stream.name)
            dataset.attrs["role"] = spec.role.value
            dataset.attrs["modality"] = spec.modality.value
            dataset.attrs["frame_channels"] = spec.frame_channels
            if stride is not None:
                dataset.attrs["stride"] = stride
            self._images[stream.folder] = dataset, []
        dataset, rows = self._images[stream.folder]
        dataset.id.set_extent((self._rows, *values.shape))
        for index, view in enumerate(values):
            chunk = isal_zlib.compress(np.ascontiguousarray(view).view(np.uint8).data, 1)
            dataset.id.write_direct_chunk((self._rows - 1, index, 0, 0, 0), chunk)
        self._output.check()
        if stream.sensor in self._poses:  # filed under the sensor's folder, whose name is safe
            sensor_folder = stream.folder.partition("/")[0]
            self._batch[-1][f"{schema.POSE}/{sensor_folder}"] = self._poses[stream.sensor]
        rows.append(self._rows - 1)

    def add_dataset(
        self, group: str, name: str, values: HostArray, labels: Sequence[str] = (), present: Mask | None = None
    ) -> None:
        """Store a whole field or term.

        Args:
            name: Its path within `group`, or "" for a bare action.
            values: (T,V,...).
            labels: One for each of the flattened elements, or none.
            present: (T,), if some rows lack it and hold zeros.
        """
        path = self.paths.of(group, name)
        self._file[path] = values
        self._note_name(path)
        if labels:
            self.add_names(path, labels)
        if present is not None:
            self._file[f"{schema.PRESENT}/{path}"] = present

    def add_names(self, path: str, names: Sequence[str]) -> None:
        self._file[f"{schema.NAMES}/{path}"] = np.array(list(map(_storable, names)), h5py.string_dtype())

    def _note_name(self, path: str) -> None:
        if path in self.paths.renamed:
            self._file[path].attrs["name"] = _storable(self.paths.renamed[path])

    def _write_batch(self) -> None:
        start = self._rows - len(self._batch)
        for name, example in {name: value for row in self._batch for name, value in row.items()}.items():
            block = np.stack([row.get(name, np.zeros_like(example)) for row in self._batch])
            first = start
            if name in self._file and not np.can_cast(block.dtype, self._file[name].dtype):  # integers, then floats
                earlier = self._file[name][()]
                earlier.resize((start, *block.shape[1:]), refcheck=False)
                block, first = np.concatenate([earlier, block]), 0
                del self._file[name]
            if name not in self._file:
                shape, chunks = block.shape[1:], block[:_BATCH].shape
                self._file.create_dataset(name, (0, *shape), block.dtype, maxshape=(None, *shape), chunks=chunks)
            self._file[name].resize(self._rows, axis=0)
            self._file[name][first:] = block
            self._columns.add(name)
        self._batch = []

    def close(self) -> None:
        try:
            self._write_batch()
            for name in self._columns:  # the last batch may have lacked one altogether
                self._file[name].resize(self._rows, axis=0)
                self._note_name(name)
            for folder, (dataset, rows) in self._images.items():
                dataset.resize(self._rows, axis=0)
                if len(rows) < self._rows:
                    self._file[f"{schema.PRESENT}/{folder}"] = np.isin(np.arange(self._rows), rows)
            self._file.close()
            self._output.finish()
        finally:
            self.discard()

    def discard(self) -> None:
        with suppress(Exception):
            self._file.close()
        self._output.discard()


_files: weakref.WeakSet[StepsFile] = weakref.WeakSet()


@atexit.register
def _close_abandoned() -> None:
    """Those of a stalled writer, or that a forked child inherited. It runs after the sessions' own exit hook.

    Left to HDF5's hook, they would be closed through a Python that is gone, and crash the process.
    """
    for file in list(_files):
        with suppress(Exception):
            file._file.close()


def room_for(file: StepsFile | None, moment: Moment, frames: Sequence[HostArray]) -> int:
    """At most how far a file, or a new one, grows if it takes one more row and is then closed."""
    rows = 1 if file is None else file._rows + 1
    row = [
        value
        for part in (schema.columns_of(moment), moment.actions, moment.observations, moment.poses)
        for value in part.values()
    ]
    small = sum(value.nbytes for value in row) * min(rows, _BATCH) + rows * len(frames)
    images = sum(frame.nbytes + frame.nbytes // 8 + len(frame) * _CHUNK_OVERHEAD for frame in frames)
    return small + images + (len(row) + 2 * len(frames) + 1) * _DATASET_OVERHEAD


def room_for_dataset(values: HostArray, labels: Sequence[str]) -> int:
    """At most how far a file grows by `add_dataset`."""
    return values.nbytes + len(values) + len(labels) * _NAME_BYTES + (1 + bool(labels)) * _DATASET_OVERHEAD
