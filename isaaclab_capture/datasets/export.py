"""Writing samples as a buffer export, one at a time."""

import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

import h5py
import numpy as np
from isal import isal_zlib

from isaaclab_capture.base.files import make_parent, partial_path, publish, writing
from isaaclab_capture.base.messages import printable
from isaaclab_capture.data.arrays import HostArray, to_host
from isaaclab_capture.datasets.damage import check_sample_size
from isaaclab_capture.datasets.tracks import FieldPath, Sample, field_name
from isaaclab_capture.errors import ConfigError
from isaaclab_capture.storage.hdf5_cache import limit_metadata_cache

FORMAT = "isaaclab-capture-buffer"
FORMAT_VERSION = 1
_GZIP_ABOVE = 1000  # elements; a smaller array lies in its dataset's header, which is faster
_STRIP_LINES = 16  # of an image, which tell how the whole will pack
_LEVEL = 2  # of ISA-L's 0 to 3
_DECLARED_LEVEL = 4  # h5py's default, at which HDF5 packs a chunk again if someone edits it
_WRITE_ERRORS = (OSError, RuntimeError, ValueError, KeyError)  # h5py raises any of these for a full disk


def _escape(name: str) -> str:
    """HDF5 can't hold these in a name. A lone `%` stands for the empty one."""
    if name in ("", "."):
        return "%2E" if name else "%"
    return re.sub(r"[%/\x00\ud800-\udfff]", lambda match: quote(match[0], safe="", errors="surrogatepass"), name)


@lru_cache(maxsize=4096)
def _stored_name(key: FieldPath) -> bytes:
    return "/".join(map(_escape, key)).encode()


def _storable(key: FieldPath, value: Any) -> HostArray:
    if hasattr(value, "detach"):  # a torch tensor, told without importing torch
        value = to_host(value)
    with suppress(ValueError, TypeError):
        if isinstance(value, bytes):  # opaque, so that it isn't read as text; no opaque type is empty
            value = np.void(value) if value else np.empty(0, "V1")
        array = np.asarray(value, dtype=object if isinstance(value, str) else None, order="C")
        if array.dtype.kind == "U" or (array.dtype == object and all(isinstance(item, str) for item in array.flat)):
            # HDF5's strings are UTF-8, and end at a NUL.
            if not any(b"\0" in item.encode() for item in array.flat):
                return array.astype(h5py.string_dtype())
        elif array.dtype.kind in "biufcSV" and array.itemsize and not array.dtype.hasobject:
            return array
    raise ConfigError(
        f"The field {field_name(key)!r} holds a {type(value).__name__} that can't be saved. Use numbers, text without "
        "NUL, bytes, arrays of one shape, or dicts of them."
    )


def _arrays_of(row: Sample, note: Callable[[str], None] | None) -> dict[FieldPath, HostArray | None]:
    """An empty dict is None."""
    arrays: dict[FieldPath, HostArray | None] = {}
    for key, value in row.items():
        try:
            arrays[key] = None if isinstance(value, dict) else _storable(key, value)
        except ConfigError:
            if note is None:
                raise
            note(f"{field_name(key)} has values that HDF5 can't hold, such as nulls. The export leaves those out.")
    return arrays


def _deflate(array: HostArray) -> bytes:
    return isal_zlib.compress(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data, _LEVEL)


def _chunks(array: HostArray) -> list[HostArray]:
    """The array whole, or an image's channels apart if a strip of it packs better so, as noisy ones do."""
    if array.ndim != 3 or not 1 < array.shape[2] <= 4:
        return [array]
    strip, channels = array[len(array) // 2 :][:_STRIP_LINES], array.shape[2]
    apart = sum(len(_deflate(strip[..., channel])) for channel in range(channels))
    return np.split(array, channels, axis=2) if apart < len(_deflate(strip)) else [array]


class Export:
    """An export that is being written. Nothing is at `path` until `publish`."""

    def __init__(self, path: str, *, replace: bool) -> None:
        self.path, self._partial, self._replace = path, partial_path(path), replace
        self._new_folders = [folder for folder in Path(os.path.realpath(path)).parents if not os.path.exists(folder)]
        with writing(path, errors=_WRITE_ERRORS):
            make_parent(path)
            self._file = h5py.File(self._partial, "w", libver=("v110", "v110"))
        limit_metadata_cache(self._file)
        self.count = 0
        self._keys: set[str] = set()
        self._types: dict[object, tuple[Any, Any]] = {}
        self._links = h5py.h5p.create(h5py.h5p.LINK_CREATE)
        self._links.set_create_intermediate_group(True)
        self._links.set_char_encoding(h5py.h5t.CSET_UTF8)
        self._compact = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
        self._compact.set_layout(h5py.h5d.COMPACT)
        self._compact.set_obj_track_times(False)
        # The large arrays of the sample before and of this one, by checksum, with where they are stored.
        self._earlier: dict[object, tuple[HostArray, bytes]] = {}
        self._current: dict[object, tuple[HostArray, bytes]] = {}

    def add(
        self, number: int, row: Sample, attributes: Mapping[str, int | str], note: Callable[[str], None] | None = None
    ) -> None:
        """Write the group `frame_<number>`. The row's arrays must stay unchanged until the next one is written.

        A value that can't be saved is an error, unless there is a `note` to say that it is left out.
        """
        name = b"frame_%06d" % number
        self._earlier, self._current = self._current, {}
        arrays = _arrays_of(row, note)
        # What is written has to open again.
        check_sample_size(f"Sample {number}", sum(array.nbytes for array in arrays.values() if array is not None))
        with writing(self.path, errors=_WRITE_ERRORS):
            group = h5py.h5g.create(self._file.id, name)
            if attributes:
                h5py.Group(group).attrs.update(attributes)
            for key, array in arrays.items():
                self._keys.add(key[0])
                stored = _stored_name(key)
                if array is None:
                    h5py.h5g.create(group, stored, lcpl=self._links)
                    continue
                large = array.size > _GZIP_ABOVE
                if array.dtype.kind not in "biuf" or not array.size:
                    h5py.Group(group).create_dataset(stored.decode(), data=array, compression="gzip" if large else None)
                elif large:
                    self._add_large(group, stored, array, name + b"/" + stored)
                else:
                    self._create(group, stored, array, self._compact).write(h5py.h5s.ALL, h5py.h5s.ALL, array)
        self.count += 1

    def _create(self, group: Any, name: bytes, array: HostArray, plist: Any) -> Any:
        kind = (array.dtype, array.shape)
        if kind not in self._types:
            self._types[kind] = h5py.h5t.py_create(array.dtype, logical=True), h5py.h5s.create_simple(array.shape)
        return h5py.h5d.create(group, name, *self._types[kind], dcpl=plist, lcpl=self._links)

    def _add_large(self, group: Any, name: bytes, array: HostArray, path: bytes) -> None:
        """A `state` that was the last sample's `next_state` becomes a hard link; others are gzipped with ISA-L."""
        raw = array.reshape(-1).view(np.uint8)
        mark = (array.dtype, array.shape, isal_zlib.crc32(raw.data))
        twin = self._current.get(mark) or self._earlier.get(mark)
        if twin is not None and np.array_equal(twin[0], raw):
            group.links.create_hard(name, self._file.id, twin[1], lcpl=self._links)
        else:
            plist = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
            chunks = _chunks(array)
            plist.set_chunk(chunks[0].shape)
            plist.set_deflate(_DECLARED_LEVEL)
            plist.set_obj_track_times(False)
            dataset = self._create(group, name, array, plist)
            for channel, chunk in enumerate(chunks):
                dataset.write_direct_chunk((*[0] * (array.ndim - 1), channel), _deflate(chunk))
        self._current[mark] = (raw, path)

    def publish(self, sources: list[str], *, capacity: int | None = None, only_abnormal: bool = False) -> None:
        """Finish the file, and give it its name."""
        with writing(self.path, errors=_WRITE_ERRORS):
            self._file.attrs.update(
                format=FORMAT,
                format_version=FORMAT_VERSION,
                num_frames=self.count,
                created_at=datetime.now().astimezone().isoformat(timespec="seconds"),
                source=printable("\n".join(sources)),
                buffer_capacity=-1 if capacity is None else capacity,
                available_keys=np.array(sorted(map(_escape, self._keys)), dtype=h5py.string_dtype()),
                **({"selection": "abnormal"} if only_abnormal else {}),
            )
            self._file.close()
            publish(self._partial, self.path, replace=self._replace)

    def close(self) -> None:
        """Remove the file and the folders that were made for it, unless it was published."""
        # On a full disk closing fails too, which would hide the first error.
        with suppress(OSError, RuntimeError, ValueError):
            self._file.close()
        with suppress(FileNotFoundError):
            os.unlink(self._partial)
        with suppress(OSError):  # one that holds anything stays
            for folder in self._new_folders:
                folder.rmdir()
