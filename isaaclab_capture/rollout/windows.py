"""A block of the rings as the fields that the checks see. Nothing large is copied."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from isaaclab_capture.checks.window import LONGEST_SAMPLE_GAP, SAMPLED_ENVS, Field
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
        earlier = [row for row in field.thumbnails if row < rows[-1]]
        field.follows_a_rest = bool(earlier) and rows[-1] - max(earlier) > LONGEST_SAMPLE_GAP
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
        field.earlier = partial(_earlier, column, rows[0])
    return sorted(fields.values(), key=lambda field: field.spec.place_in_chain)


def _set_peaks(field: Field, positions: HostArray, count: int, peaks: HostArray) -> None:
    field.kept_peaks = np.zeros((count, peaks.shape[1]), peaks.dtype)
    field.kept_peaks[positions] = peaks


def _set_reductions(field: Field, low: HostArray, high: HostArray, sample: HostArray) -> None:
    field.known_extremes, field.known_sample = (low, high), sample


def _earlier(column: Column, first_row: int, env: int) -> HostArray:
    rows = column.present(range(first_row - len(column.rows), first_row))
    return to_host(column.take(rows, env)) if rows else np.zeros((0, *column.form.shape))
