"""The flight recorder's rows as a window for the checks. Nothing large is copied."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from isaaclab_capture.checks.window import Field, Window
from isaaclab_capture.data.arrays import Array, HostArray, Mask
from isaaclab_capture.data.describe import describe_vector
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.monitor.number_ring import NumberRing, Row, Slots
from isaaclab_capture.monitor.streams import Looked, WatchedStream
from isaaclab_capture.storage import steps_schema as schema

_NO_ROWS = np.zeros(0, np.int64)


def window_of(
    rows: Sequence[Row],
    ring: NumberRing,
    flags: Mapping[str, Mask],
    streams: Mapping[FieldSpec, WatchedStream],
    looked: Looked,
    whole_values: Mapping[str, Array],
) -> Window:
    """`rows` are of one batch, and have their episodes. `looked` and `whole_values` belong to the last of them."""
    positions = np.arange(len(rows))
    fields = _numbers(rows, ring)
    fields += [
        Field(describe_vector(name, Role.OTHER, (), "bool"), values, positions) for name, values in flags.items()
    ]

    partial_fields = {}
    for spec, batch in looked.items():
        field = partial_fields[spec.name] = Field(spec, batch[None], positions[-1:])
        if spec in streams:
            field.thumbnails = streams[spec].ring.by_row
    for name, slots in ring.peaks.items():
        if name not in partial_fields:
            partial_fields[name] = Field(slots.spec, np.empty((0, ring.num_envs, *slots.spec.shape)), _NO_ROWS)
        partial_fields[name].kept_peaks = slots.block(rows)
        partial_fields[name].latest = whole_values.get(name)
        partial_fields[name].earlier = partial(_earlier, ring, slots, rows[0].number)

    return Window(
        first_row=rows[0].number,
        steps=np.array([row.global_step for row in rows]),
        is_step=np.array([row.is_step for row in rows]),
        episode_starts=np.array([row.episode_starts for row in rows]),
        fields=[*fields, *partial_fields.values()],
    )


def _numbers(rows: Sequence[Row], ring: NumberRing) -> list[Field]:
    kept = [slots for name, slots in ring.fields.items() if name != schema.STATE_AFTER_RESET]
    if schema.REWARD in ring.outcomes:
        kept.append(ring.outcomes[schema.REWARD])
    positions = np.arange(len(rows))
    fields = [
        Field(slots.spec, slots.block(rows), positions, earlier=partial(_earlier, ring, slots, rows[0].number))
        for slots in kept
    ]
    if all(row.is_step and row.has_result for row in rows):
        return fields
    return [field.only(np.array([row.has(field.spec.role) for row in rows])) for field in fields]


def _earlier(ring: NumberRing, slots: Slots, first_number: int, env: int) -> HostArray:
    return slots.of_env([row for row in ring.rows if row.number < first_number and row.is_step], env)
