"""Files in a layout that is not known, whose fields the user names."""

import fnmatch
import re
from collections.abc import Mapping

import h5py

from isaaclab_capture.base.errors import ConfigError
from isaaclab_capture.base.plugins import suggest
from isaaclab_capture.datasets.hdf5.layouts.frames import SampleGroups
from isaaclab_capture.datasets.hdf5.layouts.public import Layout
from isaaclab_capture.datasets.hdf5.layouts.tables import Schema, episode_tracks, flat_track
from isaaclab_capture.datasets.hdf5.source import DatasetError, Source, names_in, resolve, subgroup

_ROLES = ("state", "action", "reward", "next_state", "done", "terminated", "truncated")
_GROUPINGS = ("episodes", "samples")
_LISTED = 40


def check_fields(fields: Mapping[str, str]) -> None:
    for role in fields:
        if role not in _ROLES + _GROUPINGS:
            raise ConfigError(f"--fields has no role {role!r}. {suggest(role, _ROLES + _GROUPINGS)}")
    if set(_GROUPINGS) <= set(fields):
        raise ConfigError("--fields takes episodes= or samples=, not both.")
    paths = [path.strip("/") for role, path in fields.items() if role in _ROLES]
    if fields and set(fields) <= {"next_state", "truncated", *_GROUPINGS}:
        raise ConfigError("--fields needs state=, action= or reward=, to count the samples by.")
    if len(set(paths)) < len(paths) or not all(paths):
        raise ConfigError(f"--fields needs a different path for each role, not {dict(fields)}.")


def _matching_groups(file: h5py.File, pattern: str) -> list[tuple[int, str]]:
    """(number, path) in order. The number is the last in the path, or the position if some path has none."""
    folder, _, last = pattern.strip("/").rpartition("/")
    parent = subgroup(file, folder)
    names = [] if parent is None else [name for name in names_in(parent) if fnmatch.fnmatchcase(name, last)]
    paths = [path for name in names if subgroup(file, path := f"{folder}/{name}".lstrip("/")) is not None]
    numbers = [re.findall(r"[0-9]{1,18}", path.rpartition("/")[2]) for path in paths]
    if all(len(found) == 1 and len(found[0]) < 8 for found in numbers):
        return sorted((int(found[0]), path) for found, path in zip(numbers, paths, strict=True))
    return list(enumerate(sorted(paths)))


def read_named(source: Source, fields: Mapping[str, str]) -> Layout:
    schema = Schema({path.strip("/"): role for role, path in fields.items() if role in _ROLES}, surplus=(0, 1))
    pattern = fields.get("episodes", fields.get("samples"))
    entries = [] if pattern is None else _matching_groups(source.file, pattern)
    if pattern is not None and not entries:
        raise DatasetError(f"no group matches {pattern!r}. {contents(source)}")
    groups = [subgroup(source.file, path) for _, path in entries] or [source.file]
    for path, role in schema.roles.items():
        if all(isinstance(resolve(group, path), str) for group in groups):
            raise DatasetError(f"it has no {path!r} to read as the {role}. {contents(source)}")
    if "samples" in fields:
        return "named fields", SampleGroups(source, entries, schema.rename).track(len(entries))
    return "named fields", episode_tracks(source, source.file, entries, schema) if entries else flat_track(
        source, schema
    )


def contents(source: Source) -> str:
    """The first things in the file, and how to name them. Of groups that differ only in a number, one is shown."""
    lines: list[str] = []

    def show(group: h5py.Group, prefix: str, depth: int) -> None:
        alike: dict[str, list[str]] = {}
        for name in names_in(group):
            alike.setdefault(re.sub(r"[0-9]+$", "*", name), []).append(name)
        for pattern, names in alike.items():
            for name in names[:1] if len(names) > 3 else names:
                if len(lines) > _LISTED:
                    return
                found, path = resolve(group, name), prefix + name
                more = f"  (and {len(names) - 1:,} more like {prefix}{pattern})" if len(names) > 3 else ""
                what = f"  {found.shape} {found.dtype}" if isinstance(found, h5py.Dataset) else "/"
                lines.append(f"  {path}{f' {found}' if isinstance(found, str) else what}{more}".replace("\n", "\\n"))
                if isinstance(found, h5py.Group) and depth < 4:
                    show(found, f"{path}/", depth + 1)

    show(source.file, "", 0)
    lines[_LISTED:] = ["  ..."] * (len(lines) > _LISTED)
    return "\n".join(
        [
            "It holds:",
            *lines,
            "Name its fields, as in: --fields state=PATH action=PATH reward=PATH done=PATH",
            "With a group per episode or sample, add episodes='runs/*' or samples='step_*', and give paths within one.",
        ]
    )
