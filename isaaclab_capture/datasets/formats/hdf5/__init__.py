"""HDF5 files, in any of the known layouts or with fields that the user names."""

import fnmatch
import re
from collections.abc import Mapping
from pathlib import Path

import h5py

from isaaclab_capture.datasets.fields import Schema, named_roles
from isaaclab_capture.datasets.format import DatasetError, DatasetFormat, RecordedRollout
from isaaclab_capture.datasets.formats.hdf5 import public
from isaaclab_capture.datasets.formats.hdf5.file import Hdf5File, names_in, resolve, subgroup
from isaaclab_capture.datasets.formats.hdf5.frames import SampleGroups, read_frames
from isaaclab_capture.datasets.formats.hdf5.steps import read_steps
from isaaclab_capture.datasets.formats.hdf5.tables import RecognisedLayout, episode_tracks, flat_track
from isaaclab_capture.datasets.tracks import Track

_LISTED = 40  # lines, about a screenful
_MOST_ALIKE = 3  # names that differ only in a number are all shown up to so many, as they may be cameras
_DEEPEST_SHOWN = 4  # groups within groups; known layouts keep their fields no deeper
_DIGITS_OF_A_DATE = 8  # a number so long is a timestamp, and no episode's

_READERS = (
    read_steps,
    read_frames,
    public.read_demos,
    public.read_minari,
    public.read_maniskill,
    public.read_d4rl,
    public.read_aloha,
    public.read_robotwin,
)


def _matching_groups(file: h5py.File, pattern: str) -> list[tuple[int, str]]:
    """(number, path) in order. The number is the last in the path, or the position if some path has none."""
    folder, _, last = pattern.strip("/").rpartition("/")
    parent = subgroup(file, folder)
    names = [] if parent is None else [name for name in names_in(parent) if fnmatch.fnmatchcase(name, last)]
    paths = [path for name in names if subgroup(file, path := f"{folder}/{name}".lstrip("/")) is not None]
    numbers = [re.findall(r"[0-9]{1,18}", path.rpartition("/")[2]) for path in paths]
    if all(len(found) == 1 and len(found[0]) < _DIGITS_OF_A_DATE for found in numbers):
        return sorted((int(found[0]), path) for found, path in zip(numbers, paths, strict=True))
    return list(enumerate(sorted(paths)))


def read_named(hdf5: Hdf5File, fields: Mapping[str, str]) -> RecognisedLayout:
    schema = Schema(named_roles(fields), surplus=(0, 1))
    pattern = fields.get("episodes", fields.get("samples"))
    entries = [] if pattern is None else _matching_groups(hdf5.file, pattern)
    if pattern is not None and not entries:
        raise DatasetError(f"no group matches {pattern!r}. {contents(hdf5)}")
    groups = [subgroup(hdf5.file, path) for _, path in entries] or [hdf5.file]
    for path, role in schema.roles.items():
        if all(isinstance(resolve(group, path), str) for group in groups):
            raise DatasetError(f"it has no {path!r} to read as the {role}. {contents(hdf5)}")
    if "samples" in fields:
        return RecognisedLayout("named fields", SampleGroups(hdf5, entries, schema.rename).track(len(entries)))
    if entries:
        return RecognisedLayout("named fields", episode_tracks(hdf5, hdf5.file, entries, schema))
    return RecognisedLayout("named fields", flat_track(hdf5, schema))


def contents(hdf5: Hdf5File) -> str:
    """The first things in the file, and how to name them. Of groups that differ only in a number, one is shown."""
    lines: list[str] = []

    def show(group: h5py.Group, prefix: str, depth: int) -> None:
        alike: dict[str, list[str]] = {}
        for name in names_in(group):
            alike.setdefault(re.sub(r"[0-9]+$", "*", name), []).append(name)
        for pattern, names in alike.items():
            are_many = len(names) > _MOST_ALIKE
            for name in names[:1] if are_many else names:
                if len(lines) > _LISTED:
                    return
                found, path = resolve(group, name), prefix + name
                more = f"  (and {len(names) - 1:,} more like {prefix}{pattern})" if are_many else ""
                what = f"  {found.shape} {found.dtype}" if isinstance(found, h5py.Dataset) else "/"
                lines.append(f"  {path}{f' {found}' if isinstance(found, str) else what}{more}".replace("\n", "\\n"))
                if isinstance(found, h5py.Group) and depth < _DEEPEST_SHOWN:
                    show(found, f"{path}/", depth + 1)

    show(hdf5.file, "", 0)
    if len(lines) > _LISTED:
        lines[_LISTED:] = ["  ..."]
    return "\n".join(
        [
            "It holds:",
            *lines,
            "Name its fields, as in: --fields state=PATH action=PATH reward=PATH done=PATH",
            "With a group per episode or sample, add episodes='runs/*' or samples='step_*', and give paths within one.",
        ]
    )


def _recognise(hdf5: Hdf5File) -> RecognisedLayout | None:
    for read in _READERS:
        if (layout := read(hdf5)) is not None:
            return layout
    return None


def read_layout(hdf5: Hdf5File, fields: Mapping[str, str]) -> RecognisedLayout:
    """A file that lacks the named `fields` may still be in a known layout."""
    if (known := public.read_d3rlpy(hdf5)) is not None:
        if fields:
            hdf5.note("A named field would be that of one episode alone, so this file is read by its layout.")
        return known
    if fields:
        try:
            return read_named(hdf5, fields)
        except DatasetError:
            if (known := _recognise(hdf5)) is None:
                raise
            hdf5.note("The named fields are not all in this file, so it is read by its layout.")
            return known
    if (known := _recognise(hdf5)) is not None:
        return known
    if names_in(hdf5.file):
        raise DatasetError(f"its layout is not a known one. {contents(hdf5)}")
    raise DatasetError("it has no samples: it holds no group or dataset. Check that the recording ran.")


class Hdf5Format(DatasetFormat):
    priority = -10
    description = ".hdf5, .h5 or .hdf files"

    _rollout: RecordedRollout | None = None

    @classmethod
    def recognises(cls, path: Path) -> bool:
        return path.name.lower().endswith((".hdf5", ".h5", ".hdf")) and not path.is_dir()

    @classmethod
    def might_read(cls, path: Path) -> bool:
        return True  # HDF5 files go by many names

    def read_tracks(self) -> list[Track]:
        hdf5 = Hdf5File(self)
        self._opened.enter_context(hdf5.file)
        self.layout, tracks, self._rollout = read_layout(hdf5, self.fields)
        return tracks

    def rollout(self) -> RecordedRollout | None:
        return self._rollout
