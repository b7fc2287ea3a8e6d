"""The arrays of a zarr folder or zip. Each one's metadata is looked at before the library is given it."""

import json
import math
import os
import posixpath
import zipfile
from contextlib import ExitStack, closing, suppress
from functools import cached_property
from pathlib import Path
from typing import IO

import numpy as np
import zarr

from isaaclab_capture.data.arrays import HostArray
from isaaclab_capture.datasets.columns import UnreadableRows
from isaaclab_capture.datasets.damage import LFS_CAUSE, LFS_POINTER, check_metadata_size
from isaaclab_capture.datasets.format import DatasetError

NO_NUMBERS = "holds no numbers for each step"
_ARRAY_FILES = (".zarray", "zarr.json")


class ZarrStore:
    """A folder or a zip. What it opens is closed with `opened`."""

    def __init__(self, path: Path, opened: ExitStack) -> None:
        self._path = path
        self._zip: zipfile.ZipFile | None = None
        self._opened = opened
        if path.is_dir():
            self.files = {file.relative_to(path).as_posix() for file in path.rglob("*") if file.is_file()}
        else:
            try:
                self._zip = opened.enter_context(zipfile.ZipFile(path))
            except zipfile.BadZipFile as error:
                raise DatasetError("this is no whole zip: it may be truncated. Download or copy it again.") from error
            self.files = set(self._zip.namelist())
        # Zipping a folder puts its name before all others.
        marks = [name for name in self.files if posixpath.basename(name) in (".zgroup", *_ARRAY_FILES)]
        self._root = min(map(posixpath.dirname, marks), key=len, default="")
        self._marks = sorted(marks)

    @cached_property
    def _store(self) -> "str | zarr.storage.ZipStore":
        """Made only for an array, since zarr 3 can't close a zip that it has not read."""
        if self._zip is None:
            return os.fspath(self._path.absolute())
        return self._opened.enter_context(closing(zarr.storage.ZipStore(os.fspath(self._path), mode="r")))

    def _open_file(self, name: str) -> IO[bytes]:
        return (self._path / name).open("rb") if self._zip is None else self._zip.open(name)

    def is_lfs_pointer(self, name: str) -> bool:
        with suppress(OSError, KeyError, zipfile.BadZipFile), self._open_file(name) as file:
            return file.read(len(LFS_POINTER)) == LFS_POINTER
        return False

    def _read_json(self, name: str) -> dict[str, object]:
        size = (self._path / name).stat().st_size if self._zip is None else self._zip.getinfo(name).file_size
        check_metadata_size(name, size)
        with suppress(ValueError), self._open_file(name) as file:
            if isinstance(stored := json.load(file), dict):
                return stored
        raise DatasetError(f"{name} {LFS_CAUSE if self.is_lfs_pointer(name) else 'is damaged. Copy it again'}.")

    def open_arrays(self) -> dict[str, "ZarrArray | str"]:
        """By its path, each array or the reason why it is not read."""
        descriptions: dict[str, list[dict[str, object]]] = {}
        for name in self._marks:
            if posixpath.basename(name) in _ARRAY_FILES:
                descriptions.setdefault(posixpath.dirname(name), []).append(self._read_json(name))
        return {
            folder.removeprefix(self._root).lstrip("/"): self._open(folder, described)
            for folder, described in descriptions.items()
            if any("shape" in description for description in described)
        }

    def _open(self, folder: str, described: list[dict[str, object]]) -> "ZarrArray | str":
        codecs = [description.get(key) for description in described for key in ("filters", "compressor", "codecs")]
        if "pickle" in json.dumps(codecs).lower():
            return "is pickled, and loading a pickle can run any code"
        try:
            array = ZarrArray(self, folder, zarr.open_array(self._store, path=folder, mode="r"))
        except (ValueError, KeyError, TypeError) as error:
            return f"has a codec or a type that zarr can't read ({error})"
        return array if array.shape and array.dtype.kind in "biuf" else NO_NUMBERS


class ZarrArray:
    """A `StoredArray` that tells of lost chunks. zarr itself reads one that is missing as zeros."""

    def __init__(self, store: ZarrStore, folder: str, array: zarr.Array) -> None:
        self._store = store
        self._folder = folder
        self._array = array
        self.shape = self._array.shape
        self.dtype = self._array.dtype
        self.chunk_rows: int = self._array.chunks[0] if self.shape else 1

    def __getitem__(self, rows: slice) -> HostArray:
        start, stop, _ = rows.indices(self.shape[0])
        chunks = range(start // self.chunk_rows, -(-stop // self.chunk_rows))
        for chunk in chunks:
            if self._file_of(chunk) is None and self._has_every_chunk:
                raise UnreadableRows("missing", f"the chunk {self._names_of(chunk)[0]} is missing. Copy it again")
        try:
            values: HostArray = self._array[start:stop]
        except Exception as error:  # each codec has its own ways to fail
            name = self._file_of(chunks[0]) or self._folder
            if self._store.is_lfs_pointer(name):
                raise UnreadableRows("missing", f"a chunk {LFS_CAUSE}") from error
            raise UnreadableRows("corrupt", f"the chunk {name} can't be decoded. Copy it again") from error
        return values

    def _names_of(self, chunk: int) -> list[str]:
        """What the first file of a layer of chunks may be called, in zarr's formats 2 and 3."""
        index = [str(chunk), *"0" * (len(self.shape) - 1)]
        keys = [separator.join(prefix + index) for prefix in ([], ["c"]) for separator in "./"]
        if f"{self._folder}/zarr.json" in self._store.files:
            keys.reverse()
        return [f"{self._folder}/{key}" for key in keys]

    def _file_of(self, chunk: int) -> str | None:
        return next((name for name in self._names_of(chunk) if name in self._store.files), None)

    @cached_property
    def _has_every_chunk(self) -> bool:
        """A writer may leave out a chunk of zeros. So all are expected only if no stored row is all zeros."""
        is_sharded = getattr(self._array, "shards", None) is not None
        # A single number, such as a gripper's, may switch to 0 for just the span of a chunk.
        has_wide_rows = math.prod(map(min, self.shape[1:], self._array.chunks[1:])) > 1
        stored = [chunk for chunk in range(-(-self.shape[0] // self.chunk_rows)) if self._file_of(chunk)]
        return bool(stored) and has_wide_rows and not is_sharded and not any(map(self._has_blank, stored))

    def _has_blank(self, chunk: int) -> bool:
        """Whether the first file of a layer of chunks has a row of nothing but what a left-out chunk is read as."""
        rows = slice(chunk * self.chunk_rows, (chunk + 1) * self.chunk_rows)
        try:
            values = np.asarray(self._array[(rows, *map(slice, self._array.chunks[1:]))])
        except Exception:  # it is flagged where it is read
            return False
        is_blank = (values == (self._array.fill_value or 0)) | np.isnan(values)
        return bool(is_blank.reshape(len(values), -1).all(axis=1).any())
