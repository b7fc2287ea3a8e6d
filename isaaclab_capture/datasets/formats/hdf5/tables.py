"""The layouts that keep a dataset per field: in a group for each episode, or at the root."""

from collections import Counter
from functools import partial
from typing import NamedTuple

import h5py

from isaaclab_capture.datasets.arrays import Arrays, Count, count_rows, ends_in_zeros, fill_table, written_rows
from isaaclab_capture.datasets.fields import COUNTING_ROLES, Schema
from isaaclab_capture.datasets.format import DatasetError, RecordedRollout
from isaaclab_capture.datasets.formats.hdf5.file import Hdf5File, Node, attribute, gaps, names_in, resolve
from isaaclab_capture.datasets.formats.hdf5.values import WholeReader, slabs_of
from isaaclab_capture.datasets.tables import Table
from isaaclab_capture.datasets.tracks import BlockReader, FieldPath, Track, field_name


class RecognisedLayout(NamedTuple):
    """The name of a file's layout, and the file's samples as that layout reads them."""

    name: str
    tracks: list[Track]
    rollout: RecordedRollout | None = None


def _arrays_under(hdf5: Hdf5File, group: h5py.Group, path: str, schema: Schema) -> Arrays:
    """The arrays under `path`, for counting their rows. Their faults are reported later, when the track is read."""
    known = len(hdf5.dataset.problems)
    node = resolve(group, path)
    leaves: dict[FieldPath, Node | str] = dict(hdf5.walk(node)) if isinstance(node, h5py.Group) else {(): node}
    del hdf5.dataset.problems[known:]
    above = tuple(filter(None, path.split("/")))
    return {
        schema.rename(above + below): slabs_of(field_name(above + below), leaf, rows=0)
        for below, leaf in leaves.items()
        if isinstance(leaf, h5py.Dataset) and leaf.shape
    }


def _count(hdf5: Hdf5File, group: h5py.Group, schema: Schema) -> Count:
    for path in (
        path for role in COUNTING_ROLES for path, field in schema.roles.items() if field.split("/")[0] == role
    ):
        counters = _arrays_under(hdf5, group, path, schema)
        if (count := count_rows(counters, schema.surplus)) is None:
            continue
        # Nearly always they don't, and then the group need not be walked.
        if any(ends_in_zeros(slabs.array, count.rows) for slabs in counters.values() if len(slabs) >= count.rows):
            arrays = _arrays_under(hdf5, group, "", schema)
            return count._replace(written=written_rows(hdf5.dataset, arrays, count.rows, group.name[1:] or path))
        return count
    return Count(0, "actions", 0)


def _open_table(hdf5: Hdf5File, group: h5py.Group, schema: Schema, table: Table, count: Count) -> BlockReader:
    schema = schema.fitted(names_in(group))
    arrays = {}
    for path, dataset in hdf5.walk(group).items():
        key, name = schema.rename(path), field_name(path)
        if not isinstance(dataset, h5py.Dataset):
            continue
        if path[0] in schema.ignored and not schema.has_role(key):
            hdf5.note(f"{path[0]} describes the file, and is not read.")
        elif not schema.has_role(key) and (path[0] in schema.constants or not dataset.shape or not dataset.size):
            hdf5.note(f"{path[0] if path[0] in schema.constants else name} is checked, but belongs to no sample.")
            table.constants[key] = WholeReader().read(dataset)
        elif not dataset.shape:
            hdf5.flag("length", name, f"is a single value, but {count.counted_by} has {count.rows:,}")
        else:
            arrays[key] = slabs_of(name, dataset, rows=count.written if count.written < count.rows else None)
    with_reset = [key for key, slabs in arrays.items() if key[0] in schema.with_reset and len(slabs) == count.rows + 1]
    return fill_table(hdf5.dataset, table, arrays, count, schema.surplus, with_reset)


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

    def open_track(position: int, count: Count) -> BlockReader:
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
        count = Count(0, "", 0)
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
