"""What the layouts that keep a dataset per field have in common."""

from collections import Counter
from functools import partial
from typing import NamedTuple

import h5py

from isaaclab_capture.datasets.format import DatasetError
from isaaclab_capture.datasets.hdf5.columns import Hdf5Column
from isaaclab_capture.datasets.hdf5.file import Hdf5File, Node, attribute, check_stored, gaps, names_in, resolve
from isaaclab_capture.datasets.hdf5.values import WholeReader
from isaaclab_capture.datasets.named_fields import COUNTING_ROLES
from isaaclab_capture.datasets.schema import Schema
from isaaclab_capture.datasets.tables import Table
from isaaclab_capture.datasets.tracks import BlockReader, FieldPath, Track, field_name
from isaaclab_capture.datasets.unwritten import cut_unwritten, ends_in_zeros


class _Count(NamedTuple):
    rows: int
    counted_by: str
    """The dataset that has so many: the actions, if there are any."""
    written: int
    """The number of samples."""


def _leaves(hdf5: Hdf5File, node: Node | str) -> list[h5py.Dataset]:
    known = len(hdf5.problems)
    leaves = hdf5.walk(node).values() if isinstance(node, h5py.Group) else [node]
    del hdf5.problems[known:]  # they are met again when the track is read
    return [leaf for leaf in leaves if isinstance(leaf, h5py.Dataset)]


def _count(hdf5: Hdf5File, group: h5py.Group, schema: Schema) -> _Count:
    paths = {role: path for path, role in schema.roles.items()}
    for path in (paths[role] for role in COUNTING_ROLES if role in paths):
        lengths = Counter(len(leaf) for leaf in _leaves(hdf5, resolve(group, path)) if leaf.shape)
        if lengths:
            surplus = min(schema.surplus) if path == paths.get("state") else 0
            rows = max(0, lengths.most_common(1)[0][0] - surplus)
            return _Count(rows, path, _written(hdf5, group, rows, path))
    return _Count(0, paths.get("action", "the actions"), 0)


def _written(hdf5: Hdf5File, group: h5py.Group, length: int, counted_by: str) -> int:
    """`length`, less the rows at the end that were never written."""
    counter = resolve(group, counted_by)
    if isinstance(counter, h5py.Dataset):
        check_stored(counter, rows=0)
        if not ends_in_zeros(counter, length):
            return length  # as nearly always, and then the group need not be walked
    datasets = [leaf for leaf in _leaves(hdf5, group) if leaf.shape and len(leaf) >= length]
    for dataset in datasets:
        check_stored(dataset, rows=0)
    return cut_unwritten(datasets, length, group.name.lstrip("/") or counted_by, hdf5.flag_overall)


def _allowed_surplus(schema: Schema, key: FieldPath) -> tuple[int, ...]:
    """How many more rows than samples a field may have."""
    if key[0] == "state":
        return schema.surplus
    if key[0] in schema.roles.values():
        return (0,)
    return (0, *schema.surplus)  # it may be stored with the actions, or with the observations


def _open_table(hdf5: Hdf5File, group: h5py.Group, schema: Schema, table: Table, count: _Count) -> BlockReader:
    leaves = {path: leaf for path, leaf in hdf5.walk(group).items() if isinstance(leaf, h5py.Dataset)}
    schema = schema.fitted(names_in(group))
    written = count.written if count.written < count.rows else None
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
        allowed = _allowed_surplus(schema, key)
        surplus = len(dataset) - count.rows if dataset.shape else None
        if surplus not in allowed:
            rows = f"has {len(dataset):,} rows" if dataset.shape else "is a single value"
            expected = f", so {count.rows + 1:,} are expected" if 0 not in allowed else ""
            hdf5.flag("length", name, f"{rows}, but {count.counted_by} has {count.rows:,}{expected}")
        if surplus is None:
            continue
        table.add(key, Hdf5Column(hdf5, key, dataset, written=written), stored=keys.values())
        if surplus > 0 and key not in table.shifted:
            table.longer.add(key)
    return table.blocks


def flat_track(hdf5: Hdf5File, schema: Schema, *, many_episodes: bool = True) -> list[Track]:
    """The one track of a file whose datasets lie at its root."""
    root = hdf5.file["/"]
    count = _count(hdf5, root, schema)

    def open_track() -> BlockReader:
        return _open_table(hdf5, root, schema, Table(count.written, many_episodes=many_episodes), count)

    return [Track(count.written, open_track, "row {}".format, startup=True)]


def _success(group: h5py.Group) -> bool | None:
    marked = attribute(group, "success")
    return bool(marked) if isinstance(marked, int | float) else None


def episode_tracks(hdf5: Hdf5File, parent: h5py.Group, entries: list[tuple[int, str]], schema: Schema) -> list[Track]:
    """A track for each group in `entries`, which are (number, path under `parent`) in order."""
    missing_before = gaps(entries)
    usual: Counter[str] = Counter()

    def open_track(position: int, count: _Count) -> BlockReader:
        length, counted_by, written = count
        name = entries[position][1]
        if position in missing_before:
            hdf5.flag("gap", name, missing_before[position])
        group = hdf5.child(parent, name)
        if not isinstance(group, h5py.Group):
            return Table(0).blocks
        for counter in ("num_samples", "total_steps"):
            if (declared := attribute(group, counter)) not in (None, length, written):
                hdf5.flag("length", counted_by, f"has {length:,} rows, but the attribute {counter} is {declared}")
        held = names_in(group)
        for common, times in usual.items():
            if length and common not in held and times * 2 >= len(entries):
                hdf5.flag("missing", common, f"is not here, but is in {times:,} of the {len(entries):,} episodes")
        if not length:
            hdf5.note("Episodes without a step are passed over.")
        return _open_table(hdf5, group, schema, Table(written), count)

    tracks = []
    for position, (_, name) in enumerate(entries):
        group = resolve(parent, name)
        count = _Count(0, "", 0)
        success = None
        if isinstance(group, h5py.Group):
            count = _count(hdf5, group, schema)
            success = _success(group)
            usual.update(names_in(group))
        where = partial("{}, step {}".format, name)
        opener = partial(open_track, position, count)
        tracks.append(Track(count.written, opener, where, name, startup=position == 0, success=success))
    return tracks


def check_version(hdf5: Hdf5File, known: int) -> None:
    """Refuse one of our own formats from a later release."""
    version = attribute(hdf5.file, "format_version")
    if version not in range(1, known + 1):
        raise DatasetError(
            f"its format version is {version!r}, and the latest known is {known}. Update isaaclab-capture."
        )
