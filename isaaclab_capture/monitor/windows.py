"""The flight recorder's rows as a window for the checks. Nothing large is copied."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from isaaclab_capture.checks.window import SAMPLED_ENVS, Field, Window
from isaaclab_capture.data.arrays import Array, HostArray, Mask, to_host
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.data.trees import to_host_together
from isaaclab_capture.monitor.number_ring import NumberRing, Row, Slots
from isaaclab_capture.monitor.streams import Looked, WatchedStream
from isaaclab_capture.storage import steps_schema as schema

_NO_ROWS = np.zeros(0, np.int64)
_READ_WHOLE = (Role.REWARD, Role.OTHER, Role.TERMINATION_TERMS)  # for the totals of all episodes


def number_fields(rows: Sequence[Row], ring: NumberRing) -> list[Field]:
    """Those of one batch of `rows`, with the flags. All that the checks usually need of a GPU is read back at once."""
    kept = [slots for name, slots in ring.fields.items() if name != schema.STATE_AFTER_RESET]
    kept += ring.outcomes.values()
    positions = np.arange(len(rows))
    fields = [
        Field(slots.spec, slots.block(rows), positions, earlier=partial(_earlier, ring, slots, rows[0].number))
        for slots in kept
    ]
    wanted: list[Array] = []
    for slots, field in zip(kept, fields, strict=True):
        if field.spec.role in _READ_WHOLE:
            wanted.append(field.values)
        else:
            wanted += [*slots.extremes(rows), field.measured[1][:, :SAMPLED_ENVS]]
    fetched = iter(to_host_together(wanted))
    for field in fields:
        if field.spec.role in _READ_WHOLE:
            field.values = next(fetched)
        else:
            field.known_extremes, field.known_sample = (next(fetched), next(fetched)), next(fetched)
    if all(row.is_step and row.has_result for row in rows):
        return fields
    return [field.only(np.array([row.has(field.spec.role) for row in rows])) for field in fields]


def done_in(fields: Sequence[Field], shape: tuple[int, int]) -> Mask:
    """(T,N): where an episode has ended."""
    done = np.zeros(shape, bool)
    for field in fields:
        if field.spec.role is Role.OTHER:
            where = slice(None) if len(field.rows) == len(done) else field.rows
            done[where] |= to_host(field.values).astype(bool, copy=False)
    return done


def window_of(
    rows: Sequence[Row],
    ring: NumberRing,
    fields: Sequence[Field],
    streams: Mapping[FieldSpec, WatchedStream],
    looked: Looked,
    whole_values: Mapping[str, Array],
) -> Window:
    """`rows` have their episodes by now. `looked` and `whole_values` belong to the last of them."""
    positions = np.arange(len(rows))
    partial_fields = {}
    for spec, batch in looked.items():
        field = partial_fields[spec.name] = Field(spec, batch[None], positions[-1:])
        if spec in streams:
            field.thumbnails = streams[spec].ring.by_row
            field.follows_a_rest = streams[spec].ring.follows_a_rest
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


def _earlier(ring: NumberRing, slots: Slots, first_number: int, env: int) -> HostArray:
    return slots.of_env([row for row in ring.rows if row.number < first_number and row.is_step], env)
