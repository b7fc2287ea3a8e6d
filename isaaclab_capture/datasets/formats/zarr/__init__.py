"""Diffusion Policy's replay buffer: `data/<key>` has all episodes end to end, and `meta/episode_ends` parts them."""

import posixpath
import zipfile
from itertools import pairwise
from pathlib import Path

from isaaclab_capture.base.plugins import explaining_missing_extras
from isaaclab_capture.datasets.arrays import Arrays, flat_tracks, split_tracks
from isaaclab_capture.datasets.columns import Slabs
from isaaclab_capture.datasets.damage import check_episode_count
from isaaclab_capture.datasets.fields import by_field, contents, has_all, named_roles, usual_roles
from isaaclab_capture.datasets.format import UNCHECKED, DatasetError, DatasetFormat, NotReadError
from isaaclab_capture.datasets.tracks import FieldPath, Track, is_action, is_clock

_GROUP_FILES = (".zgroup", "zarr.json")
_ENDS = "meta/episode_ends"
_NOT_OBSERVED = ("success", "is_success")


def _fields_of(arrays: dict[str, Slabs]) -> dict[FieldPath, Slabs]:
    """The arrays by field. Whatever is no action, outcome or timestamp is taken for an observation."""
    roles = {name: role for name, role in usual_roles(arrays).items() if role not in ("state", "next_state")}
    fields = {}
    for name, slabs in arrays.items():
        first, *rest = name.split("/")
        key = (roles.get(first, first), *rest)
        is_observed = not (first in roles or first in _NOT_OBSERVED or is_action(key) or is_clock(key))
        fields[("state", *key) if is_observed else key] = slabs
    return fields


class ZarrFormat(DatasetFormat):
    priority = -5
    description = "zarr folders or zips"

    @classmethod
    def recognises(cls, path: Path) -> bool:
        if path.is_dir():
            return (path / _ENDS).is_dir() or any((path / name).is_file() for name in _GROUP_FILES)
        if path.name.lower().endswith(".zarr.zip"):
            return True
        if path.suffix.lower() != ".zip" or not path.is_file() or not zipfile.is_zipfile(path):
            return False
        with zipfile.ZipFile(path) as archive:
            return any(posixpath.basename(name) in _GROUP_FILES for name in archive.namelist())

    def read_tracks(self) -> list[Track]:
        arrays = self._open_arrays()
        ends = arrays.pop(_ENDS, None)
        if ends is not None:
            arrays = {name: slabs for name, slabs in arrays.items() if not name.startswith("meta/")}
        arrays = {name.removeprefix("data/"): slabs for name, slabs in arrays.items()}
        roles = {path.removeprefix("data/"): role for path, role in named_roles(self.fields).items()}
        if has_all(arrays, roles):
            self.layout = "named fields"
            fields = by_field(arrays, roles)
        elif ends is None:
            raise NotReadError(f"its layout is not a known one, since it has no {_ENDS}. {contents(arrays)}")
        else:
            if self.fields:
                self.note("The named fields are not all in this dataset, so it is read by its layout.")
            self.layout = "Diffusion Policy zarr"
            fields = _fields_of(arrays)
        return flat_tracks(self, fields) if ends is None else self._episodes(fields, ends)

    def _open_arrays(self) -> dict[str, Slabs]:
        with explaining_missing_extras("Reading the zarr format"):
            from isaaclab_capture.datasets.formats.zarr.store import NO_NUMBERS, ZarrStore

        arrays = {}
        for name, array in ZarrStore(self.path, self._opened).open_arrays().items():
            if isinstance(array, str):
                self.note(f"{name} is not read: it {array}.")
                if name.startswith("data/") and array != NO_NUMBERS:
                    self.flag_overall(UNCHECKED, name, f"is not read: it {array}")
            else:
                arrays[name] = Slabs(name, array, array.chunk_rows)
        return arrays

    def _episodes(self, fields: Arrays, ends: Slabs) -> list[Track]:
        check_episode_count("it", len(ends))
        edges = [0, *map(int, ends.array[:])]
        if edges != sorted(edges):
            wrong = next(number for number, (start, stop) in enumerate(pairwise(edges)) if stop < start)
            message = f"falls from {edges[wrong]:,} to {edges[wrong + 1]:,} at episode {wrong}, but must only rise"
            self.flag_overall("length", _ENDS, message)
            self.flag_overall(UNCHECKED, _ENDS, "is out of order, so any episode may be cut wrongly")
            edges.sort()
        if not any(map(len, fields.values())):
            raise DatasetError("it has no array under data/ that can be read. Copy it again.")
        return split_tracks(self, fields, edges, _ENDS)
