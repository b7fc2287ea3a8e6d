"""d3rlpy's layout: `observations_0`, `actions_0` and so on, all at the root."""

import re
from collections import defaultdict
from functools import partial

import h5py

from isaaclab_capture.datasets.hdf5.columns import Hdf5Column
from isaaclab_capture.datasets.hdf5.file import Hdf5File, gaps, names_in, resolve
from isaaclab_capture.datasets.hdf5.layouts.base import Layout
from isaaclab_capture.datasets.tables import Table
from isaaclab_capture.datasets.tracks import BlockReader, FieldPath, Track

_ROLES = {"observations": "state", "actions": "action", "rewards": "reward"}
_NAME = re.compile(r"(observations|actions|rewards)_([0-9]{1,18})(?:_([0-9]+))?")  # the last is a tuple's part


def _scalar(hdf5: Hdf5File, name: str) -> int | None:
    found = resolve(hdf5.file, name)
    is_number = isinstance(found, h5py.Dataset) and found.shape == () and found.dtype.kind in "biuf"
    return int(hdf5.file[name][()]) if is_number else None


def _rows(hdf5: Hdf5File, name: str) -> int:
    found = resolve(hdf5.file, name)
    return len(found) if isinstance(found, h5py.Dataset) and found.shape else 0


def _open(hdf5: Hdf5File, number: int, names: dict[FieldPath, str], length: int, gap: str | None) -> BlockReader:
    if gap:
        hdf5.flag("gap", f"episode {number}", gap)
    table = Table(length)
    for stem, role in _ROLES.items():
        if all(key[0] != role for key in names):
            hdf5.flag("missing", f"{stem}_{number}", "is not in the file")
    for key, name in names.items():
        dataset = hdf5.child(hdf5.file, name)
        if isinstance(dataset, h5py.Dataset) and dataset.shape:
            if len(dataset) != length:
                hdf5.flag("length", name, f"has {len(dataset):,} rows, but the episode has {length:,}")
            table.add(key, Hdf5Column(hdf5, key, dataset))
    if (terminated := _scalar(hdf5, f"terminated_{number}")) is not None:
        table.add_end_flags(is_terminated=bool(terminated))
    return table.blocks


def read_d3rlpy(hdf5: Hdf5File) -> Layout | None:
    held = names_in(hdf5.file)
    if "num_episodes" not in held:
        return None
    episodes: defaultdict[int, dict[FieldPath, str]] = defaultdict(dict)
    for match in filter(None, map(_NAME.fullmatch, held)):
        stem, number, part = match.groups()
        key = (_ROLES[stem],) if part is None else (_ROLES[stem], part)
        episodes[int(number)][key] = match[0]
    if not episodes:
        return None
    if (declared := _scalar(hdf5, "num_episodes")) not in (None, len(episodes)):
        hdf5.flag_overall("length", "num_episodes", f"is {declared}, but the file has {len(episodes):,} episodes")
    numbers = sorted(episodes)
    missing_before = gaps([(number, f"episode {number}") for number in numbers])
    tracks = []
    for position, number in enumerate(numbers):
        names = episodes[number]
        length = _rows(hdf5, names[min(names)])  # the actions, if there are any
        opener = partial(_open, hdf5, number, names, length, missing_before.get(position))
        tracks.append(Track(length, opener, "step {}".format, str(number), startup=position == 0))
    return Layout("d3rlpy", tracks)
