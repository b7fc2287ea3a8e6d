"""NumPy's npz files: imitation's trajectories, Dreamer's and DrQ's episodes, and flat tables."""

import zipfile
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np

from isaaclab_capture.datasets.end_to_end import Columns, Slabs, by_roles, contents, named_roles, usual_roles
from isaaclab_capture.datasets.format import DatasetError, DatasetFormat, NotReadError
from isaaclab_capture.datasets.npz.members import Member
from isaaclab_capture.datasets.tables import Table
from isaaclab_capture.datasets.tracks import FieldPath, Track

_DREAMER_NOT_OBSERVED = ("discount", "is_first", "is_last", "logprob", "reset", "success", "time", "timestamp")


class NpzFormat(DatasetFormat):
    priority = -5
    description = ".npz files"

    _archive: zipfile.ZipFile | None = None

    @classmethod
    def recognises(cls, path: Path) -> bool:
        return path.suffix.lower() == ".npz" and not path.is_dir()

    def close(self) -> None:
        if self._archive is not None:
            self._archive.close()

    def read_tracks(self) -> list[Track]:
        arrays = self._open_arrays()
        named = named_roles(self.fields, arrays)
        if self.fields and named is None:
            self.note("The named fields are not all in this file, so it is read by its layout.")
        roles = named or usual_roles(arrays)
        if {"obs", "acts", "indices"} <= arrays.keys():
            return self._imitation(arrays, roles)
        if named is not None:
            self.layout = "named fields"
            return by_roles(self, arrays, named).flat()
        if "action" in arrays and ("image" in arrays or "discount" in arrays or "is_first" in arrays):
            return self._dreamer(arrays, roles)
        if not {"state", "action"} <= set(roles.values()):
            raise NotReadError(f"its layout is not a known one. {contents(arrays)}")
        self.layout = "npz"
        return by_roles(self, arrays, roles).flat()

    def _open_arrays(self) -> dict[str, Slabs]:
        try:
            self._archive = zipfile.ZipFile(self.path)
        except zipfile.BadZipFile as error:
            raise DatasetError("this is no whole npz file: it may be truncated. Download or copy it again.") from error
        arrays = {}
        for stored in self._archive.namelist():
            if not stored.endswith(".npy"):
                continue
            name = stored.removesuffix(".npy")
            member = Member(name, self._archive.open(stored))
            if member.dtype.hasobject:
                self.note(f"{name} is pickled, and is not read, since loading a pickle can run any code.")
            elif not member.shape or member.dtype.kind not in "biuf":
                self.note(f"{name} holds no numbers for each step, and is not read.")
            else:
                arrays[name] = Slabs(name, member)
        return arrays

    def _imitation(self, arrays: dict[str, Slabs], roles: dict[str, str]) -> list[Track]:
        """`indices` parts the actions. The observations have one more row in each episode."""
        self.layout = "imitation npz"
        edges = [0, *map(int, arrays.pop("indices").array[:]), len(arrays["acts"])]
        if edges != sorted(edges):
            raise DatasetError(f"its indices do not rise from 0 to the {edges[-1]:,} rows of acts. Save it again.")
        terminal = arrays.pop("terminal").array[:] if "terminal" in arrays else np.empty(0, bool)
        columns = by_roles(self, arrays, roles)
        count = len(edges) - 1
        columns.check_lengths(edges[-1], f"the {count:,} episodes in acts have", state_surplus=(count,))
        tracks = []
        for number, (start, stop) in enumerate(pairwise(edges)):
            table = Table(stop - start)
            if number < len(terminal):
                table.add_end_flags(is_terminated=bool(terminal[number]))
            tracks.append(columns.episode(number, table, start, range(start + number, stop + number + 1)))
        return tracks

    def _dreamer(self, arrays: dict[str, Slabs], roles: dict[str, str]) -> list[Track]:
        """One episode. Its first row is the reset, so each action and reward lies beside the state that it led to."""
        self.layout = "Dreamer npz"
        fields: dict[FieldPath, Slabs] = {}
        observed = [name for name in arrays if roles.get(name, "state") == "state" and _is_observed(name)]
        for name, slabs in arrays.items():
            if name in observed:
                fields[("state",) if len(observed) == 1 else ("state", name)] = slabs
            else:
                fields[roles.get(name, name),] = slabs
        columns = Columns(self, fields)
        rows = len(arrays["action"])
        columns.check_lengths(rows, "action has", state_surplus=(0, 1))
        is_aligned = any(len(arrays[name]) > rows for name in observed)
        has_reset_row = rows > 0 and not is_aligned and not arrays["action"].array[:1].any()
        if has_reset_row:
            self.note("The first row is the reset, which has no action, and so is no sample.")
        first = int(has_reset_row)

        def rows_of(key: FieldPath) -> range:
            return range(rows + 1) if key[0] == "state" else range(first, rows)

        opener = partial(columns.open, Table(rows - first), rows_of)
        return [Track(rows - first, opener, "step {}".format, "0", startup=True)]


def _is_observed(name: str) -> bool:
    return name not in _DREAMER_NOT_OBSERVED and not name.startswith("log_")
