"""A block of the rings as the fields that the checks see. Nothing large is copied."""

from collections.abc import Mapping
from operator import attrgetter

import numpy as np

from isaaclab_capture.checks.pictures.statistics import PictureStatistics, measure
from isaaclab_capture.checks.window import SAMPLED_ENVS, Field, is_judged_picture
from isaaclab_capture.data.arrays import Array, Integers
from isaaclab_capture.data.fields import Role
from isaaclab_capture.data.trees import numpy_unless_on_gpu
from isaaclab_capture.rollout.reader import CLOCK
from isaaclab_capture.rollout.ring import Ring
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
    last = np.array([len(rows) - 1])
    for spec, values, *_ in thumbnails.sampled:
        field = fields[PEAKS + spec.name] = Field(spec, numpy_unless_on_gpu(values)[None], last)
        field.thumbnails = thumbnails.by_row(spec.name)
        if field.thumbnails and is_judged_picture(spec):
            field.statistics = _ask_statistics(readback, field.thumbnails, [row for _, row in thumbnails.sampled_rows])
    for spec, pose in thumbnails.poses():
        fields[spec.name] = Field(spec, pose[None], last)
    for key, column in ring.columns.items():
        spec, present = column.spec, column.present(rows)
        if not present or key == CLOCK or spec.name == schema.STATE_AFTER_RESET:
            continue
        if key.startswith(PEAKS):
            field = fields.setdefault(key, Field(spec, np.empty((0, ring.num_envs, *spec.shape)), last[:0]))
            field.kept_peaks, field.latest = readback.ask(column.padded(rows)), whole_values.get(spec.name)
            continue
        field = fields[key] = Field(spec, column.take(present), np.array(present) - rows[0])
        if spec.role in _READ_WHOLE:
            field.values = readback.ask(field.values)
            continue
        low, high = column.extremes(present)
        field.extremes = readback.ask(low, np.float64), readback.ask(high, np.float64)
        field.sample = readback.ask(field.measured[1][:, :SAMPLED_ENVS])
        if thumbnails.streams and spec.role in _SHOW_MOTION:
            field.leading = readback.ask(field.leading_on_device)
        if spec.role is Role.SIMULATOR_STATE and spec.is_float:
            after = ring.columns.get(key.replace(schema.STATE, schema.STATE_AFTER_RESET, 1))
            if after is not None and after.form.shape == spec.shape and (resets := after.present(rows)):
                field.after_reset = np.array(resets) - rows[0], readback.ask(after.take(resets, slice(SAMPLED_ENVS)))
    return sorted(fields.values(), key=attrgetter("spec.place_in_chain"))


def _ask_statistics(
    readback: Readback, frames: Mapping[int, Array], sampled_rows: list[int]
) -> tuple[Integers, PictureStatistics]:
    kept = sorted(frames)
    last_sample = max((row for row in sampled_rows[:-1] if row in frames), default=None)
    rows = [kept[0], *kept] if last_sample is None else kept[kept.index(last_sample) :]
    arrays = measure([frames[row][None] for row in rows], frames[rows[0]][None], frames[rows[-1]][None])
    return np.array(rows), PictureStatistics(*map(readback.ask, arrays))
