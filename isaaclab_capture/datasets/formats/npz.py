"""NumPy's npz files: imitation's trajectories, Dreamer's and DrQ's episodes, and flat tables."""

import zipfile
import zlib
from functools import partial
from pathlib import Path
from typing import IO

import numpy as np
from numpy.lib import format as npy

from isaaclab_capture.data.arrays import HostArray
from isaaclab_capture.datasets.arrays import Count, fill_table, flat_tracks, split_tracks
from isaaclab_capture.datasets.columns import Slabs, UnreadableRows, row_bytes
from isaaclab_capture.datasets.damage import check_sample_size
from isaaclab_capture.datasets.fields import by_field, contents, has_all, is_trained_on, named_roles, usual_roles
from isaaclab_capture.datasets.format import UNCHECKED, DatasetError, DatasetFormat, NotReadError
from isaaclab_capture.datasets.tables import Table
from isaaclab_capture.datasets.tracks import FieldPath, Track

_DREAMER_NOT_OBSERVED = ("discount", "is_first", "is_last", "logprob", "reset", "success", "time", "timestamp")


class Member:
    """One `.npy` file in the archive, as a `StoredArray`. Going back in a compressed one reads it again."""

    def __init__(self, name: str, stream: IO[bytes]) -> None:
        self._name = name
        self._stream = stream
        is_first_version = npy.read_magic(stream) == (1, 0)
        read_header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
        self.shape, self._is_by_column, self.dtype = read_header(stream)
        self._data_start = stream.tell()

    def __getitem__(self, rows: slice) -> HostArray:
        start, stop, _ = rows.indices(self.shape[0])
        size = row_bytes(self)
        if self._is_by_column:  # its rows are scattered all over
            check_sample_size(f"{self._name}, which is in Fortran order,", size * self.shape[0])
            return self._read(0, size * self.shape[0]).reshape(self.shape, order="F")[rows]
        return self._read(start * size, (stop - start) * size).reshape(stop - start, *self.shape[1:])

    def _read(self, offset: int, size: int) -> HostArray:
        try:
            self._stream.seek(self._data_start + offset)
            data = self._stream.read(size)
        except (zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise UnreadableRows("corrupt", f"{self._name} is damaged in the archive. Copy it again") from error
        if len(data) < size:
            raise UnreadableRows("corrupt", f"{self._name} ends before its last row. Copy it again")
        return np.frombuffer(data, self.dtype)


class NpzFormat(DatasetFormat):
    priority = -5
    description = ".npz files"

    @classmethod
    def recognises(cls, path: Path) -> bool:
        return path.suffix.lower() == ".npz" and not path.is_dir()

    def read_tracks(self) -> list[Track]:
        arrays = self._open_arrays()
        named = named_roles(self.fields)
        if self.fields and not has_all(arrays, named):
            self.note("The named fields are not all in this file, so it is read by its layout.")
            named = {}
        if {"obs", "acts", "indices"} <= arrays.keys():
            return self._imitation(arrays, named or usual_roles(arrays))
        if not named and "action" in arrays and not arrays.keys().isdisjoint(("image", "discount", "is_first")):
            return self._dreamer(arrays, usual_roles(arrays))
        fields = by_field(arrays, named or usual_roles(arrays, by_words=True))
        if not named and not {"state", "action"} <= {key[0] for key in fields}:
            raise NotReadError(f"its layout is not a known one. {contents(arrays)}")
        self.layout = "named fields" if named else "npz"
        return flat_tracks(self, fields)

    def _open_arrays(self) -> dict[str, Slabs]:
        try:
            archive = self._opened.enter_context(zipfile.ZipFile(self.path))
        except zipfile.BadZipFile as error:
            raise DatasetError("this is no whole npz file: it may be truncated. Download or copy it again.") from error
        arrays = {}
        for stored in archive.namelist():
            if not stored.endswith(".npy"):
                continue
            name = stored.removesuffix(".npy")
            member = Member(name, archive.open(stored))
            if member.dtype.hasobject:
                self.note(
                    f"{name} is pickled, and is not read, since loading a pickle can run any code. To have it checked, "
                    "save it as an array of numbers."
                )
                if is_trained_on(name):
                    self.flag_overall(UNCHECKED, name, "is pickled, and is not read. Save it as an array of numbers")
            elif not member.shape or member.dtype.kind not in "biuf":
                self.note(f"{name} holds no numbers for each step, and is not read.")
            else:
                arrays[name] = Slabs(name, member)
        return arrays

    def _imitation(self, arrays: dict[str, Slabs], roles: dict[str, str]) -> list[Track]:
        """Read `imitation`'s layout: `indices` parts the actions, and each episode has one more observation."""
        self.layout = "imitation npz"
        edges = [0, *map(int, arrays.pop("indices").array[:]), len(arrays["acts"])]
        if edges != sorted(edges):
            raise DatasetError(f"its indices do not rise from 0 to the {edges[-1]:,} rows of acts. Save it again.")
        terminated = arrays.pop("terminal").array[:].astype(bool).tolist() if "terminal" in arrays else []
        return split_tracks(self, by_field(arrays, roles), edges, "acts", has_last_states=True, terminated=terminated)

    def _dreamer(self, arrays: dict[str, Slabs], roles: dict[str, str]) -> list[Track]:
        """Read Dreamer's layout of one episode. Each action and reward lies beside the state that it led to."""
        self.layout = "Dreamer npz"
        fields: dict[FieldPath, Slabs] = {}
        observed = [name for name in arrays if roles.get(name, "state") == "state" and _is_observed(name)]
        for name, slabs in arrays.items():
            if name in observed:
                fields[("state",) if len(observed) == 1 else ("state", name)] = slabs
            else:
                fields[roles.get(name, name),] = slabs
        rows = len(arrays["action"])
        is_aligned = any(len(arrays[name]) > rows for name in observed)
        has_reset_row = rows > 0 and not is_aligned and not arrays["action"].array[:1].any()
        if has_reset_row:
            self.note("The first row is the reset, which has no action, and so is no sample.")
        length = rows - has_reset_row
        with_reset = [key for key in fields if has_reset_row and key[0] != "state"]
        opener = partial(fill_table, self, Table(length), fields, Count(length, "action", length), (0, 1), with_reset)
        return [Track(length, opener, "step {}".format, "0", startup=True)]


def _is_observed(name: str) -> bool:
    return name not in _DREAMER_NOT_OBSERVED and not name.startswith("log_")
