"""What the layouts that keep a dataset per field have in common."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

import h5py

from isaaclab_capture.datasets.format import DatasetError
from isaaclab_capture.datasets.hdf5.columns import Hdf5Column
from isaaclab_capture.datasets.hdf5.file import Hdf5File, attribute, gaps, names_in, resolve
from isaaclab_capture.datasets.hdf5.values import WholeReader
from isaaclab_capture.datasets.tables import Table
from isaaclab_capture.datasets.tracks import BlockReader, FieldPath, Track, field_name, next_of


@dataclass(frozen=True)
class Schema:
    """How a layout names and sizes the datasets of a track."""

    # Stored path -> field of a sample. Other datasets keep their names.
    roles: Mapping[str, str]
    # How many more observations than actions there may be.
    surplus: tuple[int, ...] = (0,)
    # Names that describe the track as a whole.
    constants: tuple[str, ...] = ()
    # Names that are no data.
    ignored: tuple[str, ...] = ()

    def fitted(self, held: list[str]) -> "Schema":
        """For a group with these names: one that is called like a role, as `reward` is, has it if nothing else does."""
        roles = {
            role if role in held and path.split("/")[0] not in held else path: role for path, role in self.roles.items()
        }
        return replace(self, roles=roles)

    def rename(self, stored: FieldPath) -> FieldPath:
        for depth in range(len(stored), 0, -1):
            if role := self.roles.get(field_name(stored[:depth])):
                return (role, *stored[depth:])
        # A dataset that happens to be called like a role must not take its place.
        return (f"stored_{stored[0]}", *stored[1:]) if stored[0] in self.roles.values() else stored


def _length(hdf5: Hdf5File, group: h5py.Group, schema: Schema) -> tuple[int, str]:
    """The number of samples, and the dataset that says so: the actions, if there are any."""
    paths = {role: path for path, role in schema.roles.items()}
    for path in (paths[role] for role in ("action", "reward", "done", "terminated", "state") if role in paths):
        found = resolve(group, path)
        known = len(hdf5.problems)
        leaves = hdf5.walk(found).values() if isinstance(found, h5py.Group) else [found]
        del hdf5.problems[known:]  # they are met again when the track is read
        lengths = Counter(len(leaf) for leaf in leaves if isinstance(leaf, h5py.Dataset) and leaf.shape)
        if lengths:
            return max(
                0, lengths.most_common(1)[0][0] - (min(schema.surplus) if path == paths.get("state") else 0)
            ), path
    return 0, paths.get("action", "the actions")


def _open_table(hdf5: Hdf5File, group: h5py.Group, schema: Schema, table: Table, counted_by: str) -> BlockReader:
    leaves = {path: leaf for path, leaf in hdf5.walk(group).items() if isinstance(leaf, h5py.Dataset)}
    schema = schema.fitted(names_in(group))
    keys = {path: schema.rename(path) for path in leaves}
    for path, dataset in leaves.items():
        key, name = keys[path], field_name(path)
        has_role = key[0] in schema.roles.values()
        if path[0] in schema.ignored and not has_role:
            hdf5.note(f"{path[0]} describes the file, and is not read.")
            continue
        if not has_role and (path[0] in schema.constants or not dataset.shape or not dataset.size):
            hdf5.note(f"{path[0] if path[0] in schema.constants else name} is checked, but belongs to no sample.")
            table.constants[key] = WholeReader().read(dataset)
            continue
        allowed = schema.surplus if key[0] == "state" else (0,) if has_role else (0, *schema.surplus)
        surplus = len(dataset) - table.length if dataset.shape else None
        if surplus not in allowed:
            rows = f"has {len(dataset):,} rows" if dataset.shape else "is a single value"
            expected = f", so {table.length + 1:,} are expected" if 0 not in allowed else ""
            hdf5.flag("length", name, f"{rows}, but {counted_by} has {table.length:,}{expected}")
        if surplus is None:
            continue
        table.columns[key] = Hdf5Column(hdf5, key, dataset)
        if key[0] == "state" and next_of(key) not in keys.values():
            table.shifted.add(key)
        elif surplus > 0:
            table.longer.add(key)
    return table.blocks


def flat_track(hdf5: Hdf5File, schema: Schema, *, many_episodes: bool = True) -> list[Track]:
    """The one track of a file whose datasets lie at its root."""
    root = hdf5.file["/"]
    length, counted_by = _length(hdf5, root, schema)

    def open_track() -> BlockReader:
        return _open_table(hdf5, root, schema, Table(length, many_episodes=many_episodes), counted_by)

    return [Track(length, open_track, "row {}".format, startup=True)]


def episode_tracks(hdf5: Hdf5File, parent: h5py.Group, entries: list[tuple[int, str]], schema: Schema) -> list[Track]:
    """A track for each group in `entries`, which are (number, path under `parent`) in order."""
    missing_before = gaps(entries)
    usual: Counter[str] = Counter()

    def open_track(position: int, length: int, counted_by: str) -> BlockReader:
        name = entries[position][1]
        if position in missing_before:
            hdf5.flag("gap", name, missing_before[position])
        group = hdf5.child(parent, name)
        if not isinstance(group, h5py.Group):
            return Table(0).blocks
        for counter in ("num_samples", "total_steps"):
            if (declared := attribute(group, counter)) not in (None, length):
                hdf5.flag("length", counted_by, f"has {length:,} rows, but the attribute {counter} is {declared}")
        held = names_in(group)
        for common, times in usual.items():
            if length and common not in held and times * 2 >= len(entries):
                hdf5.flag("missing", common, f"is not here, but is in {times:,} of the {len(entries):,} episodes")
        if not length:
            hdf5.note("Episodes without a step are passed over.")
        return _open_table(hdf5, group, schema, Table(length), counted_by)

    tracks = []
    for position, (_, name) in enumerate(entries):
        group = resolve(parent, name)
        length, counted_by = 0, ""
        if isinstance(group, h5py.Group):
            length, counted_by = _length(hdf5, group, schema)
            usual.update(names_in(group))
        where = partial("{}, step {}".format, name)
        tracks.append(
            Track(length, partial(open_track, position, length, counted_by), where, name, startup=position == 0)
        )
    return tracks


def check_version(hdf5: Hdf5File, known: int) -> None:
    """Refuse one of our own formats from a later release."""
    version = attribute(hdf5.file, "format_version")
    if version not in range(1, known + 1):
        raise DatasetError(
            f"its format version is {version!r}, and the latest known is {known}. Update isaaclab-capture."
        )
