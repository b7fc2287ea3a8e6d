"""The flight recorder's rows as a window for the checks. Nothing large is copied."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from isaaclab_capture.checks.window import Field, Window
from isaaclab_capture.data.arrays import Array, Mask
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.monitor.frame_ring import FrameRing
from isaaclab_capture.monitor.number_ring import NumberRing, Row
from isaaclab_capture.monitor.streams import Batches, WatchedStream
from isaaclab_capture.storage import steps_schema as schema

_NO_ROWS = np.zeros(0, np.int64)


def window_of(
    rows: Sequence[Row],
    ring: NumberRing,
    streams: Mapping[FieldSpec, WatchedStream],
    looked: Batches,
    whole_values: Mapping[str, Array],
) -> Window:
    """`rows` are of one batch, and have their episodes. `looked` and `whole_values` belong to the last of them."""
    is_step = np.array([row.is_step for row in rows])
    fields = _numbers(rows, ring, is_step)

    partial_fields = {}
    for spec, batch in looked.items():
        field = partial_fields[spec.name] = Field(spec, batch[None], np.array([len(rows) - 1]))
        if spec in streams:
            field.kept_thumbnail = partial(_thumbnail, streams[spec].ring, rows[0].number)
    for name, slots in ring.peaks.items():
        if name not in partial_fields:
            partial_fields[name] = Field(slots.spec, np.empty((0, ring.num_envs, *slots.spec.shape)), _NO_ROWS)
        partial_fields[name].kept_peaks = slots.block(rows)
        partial_fields[name].latest = whole_values.get(name)

    return Window(
        first_row=rows[0].number,
        steps=np.array([row.global_step for row in rows]),
        is_step=is_step,
        episode_starts=np.array([row.episode_starts for row in rows]),
        fields=[*fields, *partial_fields.values()],
    )


def _numbers(rows: Sequence[Row], ring: NumberRing, is_step: Mask) -> list[Field]:
    kept = list(ring.fields.values())
    if schema.REWARD in ring.outcomes:
        kept.append(ring.outcomes[schema.REWARD])
    positions = np.arange(len(rows))
    fields = [Field(slots.spec, slots.block(rows), positions) for slots in kept]
    if is_step.all():
        return fields
    return [field if field.spec.role is Role.OBSERVATION else field.only(is_step) for field in fields]


def _thumbnail(ring: FrameRing, first_number: int, row: int) -> Array | None:
    return ring.at(first_number + row)
