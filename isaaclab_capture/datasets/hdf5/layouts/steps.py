"""Our own raw captures and incident recordings: T rows by V envs."""

from functools import partial
from itertools import pairwise

import h5py
import numpy as np

from isaaclab_capture.checks.detectors import Array
from isaaclab_capture.datasets.hdf5.columns import Column, Table
from isaaclab_capture.datasets.hdf5.layouts.public import Layout
from isaaclab_capture.datasets.hdf5.layouts.tables import check_version
from isaaclab_capture.datasets.hdf5.source import DatasetError, Source, attribute
from isaaclab_capture.datasets.hdf5.values import WholeReader
from isaaclab_capture.datasets.tracks import BlockReader, Key, Track, field_name

_FIELDS = ("action", "reward", "terminated", "truncated")
_STATES = ("frames", "observation")


def _where(env_id: int, first_step: int, offset: int) -> str:
    return f"env {env_id}, global step {first_step + offset}"


def read_steps(source: Source) -> Layout | None:
    """A track for each stretch of one env's episode that no reset row or jump interrupts."""
    if attribute(source.file, "format") != "isaaclab-capture-steps":
        return None
    check_version(source, 1)
    leaves = {path: leaf for path, leaf in source.walk(source.file).items() if isinstance(leaf, h5py.Dataset)}

    def whole(*path: str) -> Array:
        if path not in leaves:
            raise DatasetError(f"this capture lacks the dataset {field_name(path)}. Copy or record it again.")
        return np.asarray(WholeReader().read(leaves[path])[0])

    env_ids, global_step, is_step, episode, age = map(whole, ("env_ids", "global_step", "is_step", "episode", "step"))
    is_step, done = is_step.astype(bool), whole("terminated").astype(bool) | whole("truncated").astype(bool)
    stored = {("frames", *path[1:]): whole(*path) for path in leaves if path[0] == "present"}
    data = {path: leaf for path, leaf in leaves.items() if path[0] in _FIELDS + _STATES}
    shape = (len(global_step), len(env_ids))
    shapes = {
        ("episode",): episode.shape,
        ("step",): age.shape,
        **{path: leaf.shape[:2] for path, leaf in data.items()},
    }
    for path, actual in shapes.items():
        if actual != shape:
            raise DatasetError(f"{field_name(path)} has {actual} rows and envs, not {shape}. Copy or record it again.")
    # A step row is one global step after the row before it, unless rows were left out in between.
    joined = np.concatenate([[False], np.diff(global_step) == 1])

    def open_track(env: int, start: int, stop: int) -> BlockReader:
        table = Table(stop - start, after_step=True)
        for path, dataset in data.items():
            key: Key = path
            if path[0] in _FIELDS:
                table.columns[key] = Column(source, key, dataset, start, env)
                continue
            key = ("state", *path[1:]) if path[0] == "frames" else ("state", *path)
            present = stored.get(path, np.ones(len(dataset), dtype=bool)).astype(bool)
            present[: start - int(joined[start])] = False
            table.columns[key] = Column(source, key, dataset, start - 1, env, present)
            table.shifted.add(key)
        return table.blocks

    tracks = []
    for env, env_id in enumerate(env_ids.tolist()):
        continues = joined & is_step & np.roll(is_step & ~done[:, env], 1)
        for start, stop in pairwise([*np.flatnonzero(~continues).tolist(), len(is_step)]):
            if is_step[start]:
                step = int(global_step[start])
                # An env that resets within its last step shows the new episode's number in that row.
                number = episode[start, env] - (done[start, env] and age[start, env] == 0)
                name = f"{number} of env {env_id}"
                where = partial(_where, env_id, step)
                tracks.append(
                    Track(stop - start, partial(open_track, env, start, stop), where, name, startup=step <= 1)
                )
    return "capture", tracks
