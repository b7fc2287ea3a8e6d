"""A block of the rings as the fields that the checks see. Nothing large is copied."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from isaaclab_capture.checks.pictures.statistics import PictureStatistics, measure
from isaaclab_capture.checks.window import SAMPLED_ENVS, Field, is_judged_picture
from isaaclab_capture.data.arrays import Array, HostArray, to_host
from isaaclab_capture.data.fields import Role
from isaaclab_capture.data.trees import numpy_unless_on_gpu
from isaaclab_capture.rollout.reader import CLOCK
from isaaclab_capture.rollout.ring import Column, Ring
from isaaclab_capture.rollout.summary import Readback
from isaaclab_capture.rollout.thumbnails import Thumbnails
from isaaclab_capture.storage import steps_schema as schema

PEAKS = "peaks/"
"""Begins the key of a field of which only each env's largest magnitude is kept."""

_READ_WHOLE = (Role.REWARD, Role.OTHER, Role.TERMINATION_TERMS)
_SHOW_MOTION = (Role.ACTION, Role.OBSERVATION, Role.SIMULATOR_STATE)


def ask_fields(
    readback: Readback, ring: Ring, thumbnails: Thumbnails, rows: list[int], whole_values: Mapping[str, Array]
) -> list[Field]:
    """The fields of `rows`, which have all that the checks usually need of a GPU once `readback` has fetched it.

    Args:
        whole_values: By name, the (N,...) values at the last row of the fields of which the ring has only peaks.
    """
    fields: dict[str, Field] = {}
    for image in thumbnails.sampled:
        spec = image.spec
        field = fields[PEAKS + spec.name] = Field(
            spec, numpy_unless_on_gpu(image.values)[None], np.array([len(rows) - 1])
        )
        field.thumbnails = thumbnails.by_row(spec.name)
        if field.thumbnails and is_judged_picture(spec):
            _ask_statistics(readback, field, field.thumbnails, [row for _, row in thumbnails.sampled_rows])
    for spec, pose in thumbnails.poses():
        fields[spec.name] = Field(spec, pose[None], np.array([len(rows) - 1]))
    for key, column in ring.columns.items():
        spec, present = column.spec, column.present(rows)
        if not present or key == CLOCK or spec.name == schema.STATE_AFTER_RESET:
            continue
        if key.startswith(PEAKS):
            field = fields.setdefault(
                key, Field(spec, np.empty((0, ring.num_envs, *spec.shape)), np.zeros(0, np.int64))
            )
            field.latest = whole_values.get(spec.name)
            readback.ask(partial(_set_peaks, field, np.array(present) - rows[0], len(rows)), column.take(present))
        else:
            field = fields[key] = Field(spec, column.take(present), np.array(present) - rows[0])
            if spec.role in _READ_WHOLE:
                readback.ask(partial(setattr, field, "values"), field.values)
            else:
                sample = field.measured[1][:, :SAMPLED_ENVS]
                readback.ask(partial(_set_reductions, field), *column.extremes(present), sample)
                if thumbnails.streams and spec.role in _SHOW_MOTION:
                    readback.ask(partial(setattr, field, "known_leading"), field.leading_on_device)
        field.earlier = partial(_earlier, column, rows[0])
    for key, field in fields.items():
        if field.spec.role is Role.SIMULATOR_STATE and field.spec.is_float:
            after = ring.columns.get(key.replace(schema.STATE, schema.STATE_AFTER_RESET, 1))
            if after is not None and after.form.shape == field.spec.shape and (present := after.present(rows)):
                take = partial(_set_after_reset, field, np.array(present) - rows[0])
                readback.ask(take, after.take(present, slice(SAMPLED_ENVS)))
    return sorted(fields.values(), key=lambda field: field.spec.place_in_chain)


def _ask_statistics(readback: Readback, field: Field, frames: Mapping[int, Array], sampled_rows: list[int]) -> None:
    kept = sorted(frames)
    last_sample = max((row for row in sampled_rows[:-1] if row in frames), default=None)
    rows = [kept[0], *kept] if last_sample is None else kept[kept.index(last_sample) :]
    arrays = measure([frames[row][None] for row in rows], frames[rows[0]][None], frames[rows[-1]][None])
    readback.ask(lambda *copies: setattr(field, "statistics", (np.array(rows), PictureStatistics(*copies))), *arrays)


def _set_peaks(field: Field, positions: HostArray, count: int, peaks: HostArray) -> None:
    field.kept_peaks = np.zeros((count, peaks.shape[1]), peaks.dtype)
    field.kept_peaks[positions] = peaks


def _set_reductions(field: Field, low: HostArray, high: HostArray, sample: HostArray) -> None:
    field.known_extremes, field.known_sample = (low, high), sample


def _set_after_reset(field: Field, positions: HostArray, sample: HostArray) -> None:
    field.after_reset = positions, sample


def _earlier(column: Column, first_row: int, env: int) -> HostArray:
    rows = column.present(range(first_row - len(column.rows), first_row))
    return to_host(column.take(rows, env))
