"""Opening an HDF5 file that may be broken, and walking it without ever leaving it."""

import errno
import math
import os
import re
from itertools import pairwise
from typing import Any, TypeAlias

import h5py
import numpy as np

from isaaclab_capture.datasets.columns import row_bytes
from isaaclab_capture.datasets.damage import MAX_DEPTH, MAX_FIELDS, MAX_SAMPLE_BYTES
from isaaclab_capture.datasets.format import DatasetError, DatasetFormat
from isaaclab_capture.datasets.tracks import FieldPath
from isaaclab_capture.storage.hdf5_cache import limit_metadata_cache

_LARGEST_CHUNK_BYTES = 4 * MAX_SAMPLE_BYTES
_BEST_COMPRESSION = 10_000  # gzip reaches about 1,000, so a dataset that is smaller still was never written
_SMALLEST_FILE_BYTES = 512  # less than HDF5's own header and root group take

Node: TypeAlias = h5py.Group | h5py.Dataset


def _why_unreadable(path: str, error: OSError) -> str:
    if error.errno in (errno.EAGAIN, errno.EWOULDBLOCK) or re.search("unable to lock|already open", str(error)):
        return "the file is locked by a program that writes it. Close that program; if it died, run `h5clear -s`."
    if error.errno:
        return f"{os.strerror(error.errno)}. Check the file's permissions."
    with open(path, "rb") as file:
        head = file.read(64)
    if not head.startswith(b"\x89HDF"):
        return f"this is not an HDF5 file: it begins with {head[:16]!r}. Unpack or convert it first."
    if "truncated" in str(error) or os.path.getsize(path) < _SMALLEST_FILE_BYTES:
        return f"the file is truncated: it ends after {os.path.getsize(path):,} bytes. Download or copy it again."
    return f"the file is damaged, or its writer never closed it ({error}). Copy or record it again."


def _open(path: str) -> h5py.File:
    try:
        file = h5py.File(path, "r")
    except OSError as error:
        raise DatasetError(_why_unreadable(path, error)) from error
    limit_metadata_cache(file)
    return file


def check_stored(dataset: h5py.Dataset, rows: int | None = None) -> None:
    """Refuse a dataset that would take far more time or memory than the file's size suggests.

    `rows` is how many will be read, if not all.
    """
    if dataset.chunks and math.prod(dataset.chunks) * dataset.dtype.itemsize > _LARGEST_CHUNK_BYTES:
        raise DatasetError(f"{dataset.name} has chunks of over 1 GiB. Rewrite it with smaller ones, as h5repack does.")
    size = dataset.nbytes if rows is None else rows * row_bytes(dataset)
    if size > _LARGEST_CHUNK_BYTES and dataset.id.get_storage_size() * _BEST_COMPRESSION < size:
        raise DatasetError(f"{dataset.name} declares the shape {dataset.shape}, but was never filled. Record it again.")


def names_in(group: h5py.Group) -> list[str]:
    """The names of a group's links, of which none is followed."""
    raw: list[bytes] = []
    group.id.links.iterate(raw.append)
    return [name.decode(errors="surrogateescape") for name in raw]


def attribute(node: Node, name: str) -> Any:
    """An attribute that is one number or text, else None."""
    value = node.attrs.get(name)
    value = value.item() if isinstance(value, np.ndarray | np.generic) and value.size == 1 else value
    value = value.decode(errors="backslashreplace") if isinstance(value, bytes) else value
    return value if isinstance(value, int | float | str) else None


def _follow(start: Any, path: bytes, hops: list[bytes]) -> Any:
    """The id of what a path leads to, or the reason as text. HDF5 itself would follow it into other files."""
    node = h5py.h5o.open(start, b"/") if path.startswith(b"/") else start
    for part in path.split(b"/"):
        if part in (b"", b"."):
            continue
        if not isinstance(node, h5py.h5g.GroupID) or not node.links.exists(part):
            return "is a link to nothing"
        kind = node.links.get_info(part).type
        if kind == h5py.h5l.TYPE_HARD:
            node = h5py.h5o.open(node, part)
        elif kind == h5py.h5l.TYPE_SOFT:
            hops.append(part)
            node = _follow(node, node.links.get_val(part), hops) if len(hops) < MAX_DEPTH else "is a cycle of links"
        else:
            return "links to another file"
        if isinstance(node, str):
            break
    return node


def resolve(group: h5py.Group, path: str) -> Node | str:
    """The group or dataset at a path, or the reason why it is not read."""
    found = _follow(group.id, path.encode(errors="surrogateescape"), [])
    if isinstance(found, h5py.h5g.GroupID):
        return h5py.Group(found)
    if not isinstance(found, h5py.h5d.DatasetID):
        return found if isinstance(found, str) else "is a type, not data"
    plist = found.get_create_plist()
    if plist.get_layout() == h5py.h5d.VIRTUAL:
        return "is a virtual dataset"
    if plist.get_external_count():
        return "keeps its values in another file"
    for code, _, _, name in map(plist.get_filter, range(plist.get_nfilters())):
        if not h5py.h5z.filter_avail(code):
            raise DatasetError(
                f"{path} is compressed with filter {code} ({name.decode(errors='replace')}), which h5py lacks. "
                "Install hdf5plugin, and set HDF5_PLUGIN_PATH to its plugins folder."
            )
    return h5py.Dataset(found, readonly=True)


def subgroup(group: h5py.Group, path: str) -> h5py.Group | None:
    found = resolve(group, path)
    return found if isinstance(found, h5py.Group) else None


class Hdf5File:
    """An open file. What its reader has to say goes to `dataset`."""

    def __init__(self, dataset: DatasetFormat) -> None:
        self.file = _open(os.fspath(dataset.path))
        self.dataset = dataset
        self.note = dataset.note
        self.flag = dataset.flag
        self.flag_overall = dataset.flag_overall

    def child(self, group: h5py.Group, name: str, offset: int | None = None) -> Node | None:
        """What a name leads to. If that can't be read safely, it becomes a problem."""
        found = resolve(group, name)
        if isinstance(found, str):
            self.flag("link", name, f"{found}, so it was not read", offset)
            return None
        return found

    def walk(self, group: h5py.Group, offset: int | None = None) -> dict[FieldPath, Node]:
        """The datasets and empty groups under a group, by path."""
        leaves: dict[FieldPath, Node] = {}
        pending: list[tuple[FieldPath, h5py.Group, tuple[Any, ...]]] = [
            ((), group, (self.file["/"].id, group.parent.id))
        ]
        visited = 0
        while pending:
            path, parent, above = pending.pop()
            names = names_in(parent)
            visited += len(names)
            if visited > MAX_FIELDS or len(path) > MAX_DEPTH:
                raise DatasetError(
                    f"{group.name} holds over {MAX_FIELDS:,} fields, or nests them over {MAX_DEPTH} deep. "
                    "Store values of one kind in one dataset."
                )
            if path and not names:
                leaves[path] = parent
            for name in names:
                key = (*path, name)
                found = resolve(parent, name)
                if isinstance(found, h5py.Group) and found.id in (*above, parent.id):
                    found = "is a cycle of links"
                if isinstance(found, str):
                    self.flag("link", "/".join(key), f"{found}, so it was not read", offset)
                elif isinstance(found, h5py.Group):
                    pending.append((key, found, (*above, parent.id)))
                elif found.shape is None or (found.dtype.hasobject and h5py.check_vlen_dtype(found.dtype) is None):
                    self.note(f"{'/'.join(key)} holds references or no value, and is left out.")
                else:
                    leaves[key] = found
        return leaves


def numbered(group: h5py.Group, prefix: str) -> list[tuple[int, str]]:
    """The names such as `demo_12` in a group, in order of their numbers."""
    matches = (re.fullmatch(rf"{prefix}_([0-9]{{1,18}})", name) for name in names_in(group))
    return sorted((int(match[1]), match[0]) for match in matches if match)


def gaps(entries: list[tuple[int, str]]) -> dict[int, str]:
    """What to say about each gap in the numbering, by the position of the entry after it."""
    return {
        i: f"the numbering jumps from {before} to {after} ({high - low - 1:,} missing)"
        for i, ((low, before), (high, after)) in enumerate(pairwise(entries), 1)
        if high - low > 1
    }
