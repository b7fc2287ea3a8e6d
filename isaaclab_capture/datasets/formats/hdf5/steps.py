"""Our own raw captures and incident recordings: T rows by V envs."""

import math
import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import h5py
import numpy as np

from isaaclab_capture.checks.window import Field
from isaaclab_capture.data.arrays import HostArray, Mask
from isaaclab_capture.data.describe import describe_vector
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.datasets.columns import StoredColumn
from isaaclab_capture.datasets.format import DatasetError, RecordedRollout
from isaaclab_capture.datasets.formats.hdf5.file import Hdf5File, attribute
from isaaclab_capture.datasets.formats.hdf5.tables import RecognisedLayout, check_version
from isaaclab_capture.datasets.formats.hdf5.values import WholeReader, read_rows, slabs_of
from isaaclab_capture.datasets.tables import Table
from isaaclab_capture.datasets.tracks import BlockReader, FieldPath, Track, field_name
from isaaclab_capture.storage import steps_schema as schema
from isaaclab_capture.storage.steps_reader import BrokenStepsFile, StoredSteps

_ROLES = {
    schema.ACTION: Role.ACTION,
    schema.REWARD: Role.REWARD,
    schema.TERMINATED: Role.OTHER,
    schema.TRUNCATED: Role.OTHER,
    schema.OBSERVATION: Role.OBSERVATION,
    schema.POSE: Role.POSE,
}


@dataclass(frozen=True)
class _StoredField:
    spec: FieldSpec
    dataset: h5py.Dataset
    """(T,V,...)."""
    present: Mask
    """(T,)."""
    path: FieldPath
    """Where a sample has it."""


def _stored_fields(stored: StoredSteps) -> Iterator[_StoredField]:
    every_row = np.ones(len(stored.is_step), bool)
    for group, role in _ROLES.items():
        for name, dataset in stored.under(group).items():
            spec = describe_vector(name, role, dataset.shape[2:], dataset.dtype)
            path = tuple(name.split("/"))
            if role is Role.OBSERVATION:
                yield _StoredField(spec, dataset, stored.has_result, ("state", *path))
            else:
                yield _StoredField(spec, dataset, every_row if role is Role.POSE else stored.is_step, path)
    for stream in stored.streams:
        yield _StoredField(stream.spec, stream.frames, stream.present, ("state", *stream.folder.split("/")))


def _where(env_id: int, first_step: int, offset: int) -> str:
    return f"env {env_id}, global step {first_step + offset}"


class _StepsLayout:
    def __init__(self, hdf5: Hdf5File, stored: StoredSteps) -> None:
        self._hdf5 = hdf5
        self._stored = stored
        self._fields = list(_stored_fields(stored))
        # A step's row is one global step after the row before it, unless rows were left out in between.
        self._follows_a_row = np.concatenate([[False], np.diff(stored.global_steps) == 1])

    def tracks(self) -> Iterator[Track]:
        """A track for each stretch of one env's episode that no reset row or gap interrupts."""
        stored = self._stored
        done = stored.terminated | stored.truncated
        for env, env_id in enumerate(stored.env_ids.tolist()):
            continues = self._follows_a_row & stored.is_step & np.roll(stored.is_step & ~done[:, env], 1)
            for start, stop in pairwise([*np.flatnonzero(~continues).tolist(), len(continues)]):
                if not stored.is_step[start]:
                    continue
                # An env that resets within its last step shows the new episode's number in that row.
                has_reset = done[start, env] and stored.steps[start, env] == 0
                episode = f"{stored.episodes[start, env] - has_reset} of env {env_id}"
                where = partial(_where, env_id, int(stored.global_steps[start]))
                yield Track(stop - start, partial(self._open_track, env, start, stop), where, episode)

    def _open_track(self, env: int, start: int, stop: int) -> BlockReader:
        table = Table(stop - start, after_step=True)
        for field in self._fields:
            if field.spec.role is Role.POSE:
                continue
            is_state = field.path[0] == "state"
            present = field.present.copy()
            present[: start - int(self._follows_a_row[start])] = False
            slabs = slabs_of(field.dataset.name, field.dataset, env=env)
            rows = range(start - is_state, stop)
            table.add(field.path, StoredColumn(self._hdf5.dataset, field.path, slabs, rows, present))
        return table.blocks

    def rollout(self) -> RecordedRollout:
        stored, file = self._stored, self._hdf5.file
        env_ids = tuple(stored.env_ids.tolist())
        # The samples are the first env's steps, then the second's. A reset belongs to the step that follows it.
        steps_before = np.cumsum(stored.is_step) - stored.is_step
        count = int(stored.is_step.sum())
        samples = np.minimum(steps_before, count - 1)[:, None] + count * np.arange(len(env_ids))
        path = os.path.abspath(file.filename)
        is_recording = "incident" in file.attrs
        return RecordedRollout(
            run=(path if is_recording else os.path.dirname(path), env_ids),
            env_ids=env_ids,
            global_steps=stored.global_steps,
            is_step=stored.is_step,
            episode_starts=stored.global_steps[:, None] - stored.steps,
            samples=samples,
            paths={field.spec.name: field.path for field in self._fields},
            row_bytes=sum(math.prod(field.dataset.shape[1:]) * field.dataset.dtype.itemsize for field in self._fields),
            read=self._read_rows,
        )

    def _read_rows(self, start: int, stop: int) -> list[Field]:
        fields = []
        for field in self._fields:
            if field.dataset.dtype.kind not in "biuf" or not field.dataset.size:
                continue
            whole = Field(field.spec, read_rows(field.dataset, start, stop), np.arange(stop - start))
            fields.append(whole.only(field.present[start:stop]))
        return fields


def _read_whole(dataset: h5py.Dataset) -> HostArray:
    return np.asarray(WholeReader().read(dataset)[0])


def read_steps(hdf5: Hdf5File) -> RecognisedLayout | None:
    if attribute(hdf5.file, "format") != schema.FORMAT:
        return None
    check_version(hdf5, schema.FORMAT_VERSION)
    nodes = hdf5.walk(hdf5.file)
    datasets = {field_name(path): node for path, node in nodes.items() if isinstance(node, h5py.Dataset)}
    try:
        stored = StoredSteps(datasets, _read_whole)
        stored.check_shapes()
    except BrokenStepsFile as error:
        raise DatasetError(f"{error}. Copy or record it again.") from error
    layout = _StepsLayout(hdf5, stored)
    return RecognisedLayout("capture", list(layout.tracks()), layout.rollout())
