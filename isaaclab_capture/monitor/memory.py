"""Sharing the flight recorder's memory between the numbers and the pictures that an env has."""

from dataclasses import dataclass

from isaaclab_capture.base.sizes import format_size
from isaaclab_capture.checks.window import LONGEST_LOOK_GAP
from isaaclab_capture.errors import ConfigError

_BYTES_PER_ENV = 48  # of a row, for the reward, the flags, the episode counts and a few peaks
_LEAST_BYTES_PER_ENV = 32 * _BYTES_PER_ENV
_PLANNED_SHARE = 0.94  # the rest is for the checks' own work, and for the copies that recordings are
_MOST_SHARE_OF_NUMBERS = 7 / 8  # beside pictures, and only if half gives too few rows

_MOST_ROWS = 100  # reaches back past the onset of a fault in a picture
_FEWEST_ROWS = 12  # a field that doesn't fit so many times is not kept
_ROWS_BEFORE = 24  # a fault, that a recording should have
_ROWS_AFTER = 4  # that it waits for, to show what the fault led to
_MOST_BATCH_ROWS = LONGEST_LOOK_GAP  # so that a batch reaches from any look to the next
_USUAL_BATCH_ROWS = _MOST_BATCH_ROWS // 2 + 1  # where a longer one would take the room to wait
_FEWEST_BATCH_ROWS = 3
_ENOUGH_ROWS = _ROWS_BEFORE + _FEWEST_BATCH_ROWS + 1  # one slot is the next action's


@dataclass(frozen=True)
class MemoryPlan:
    depth: int
    """Rows of numbers."""
    batch_rows: int
    """Rows that are checked together. On a GPU, nothing is read back in between."""
    rows_after: int
    for_fields: int
    for_frames: int
    spare: int
    """These three are bytes."""


def require_memory(memory: int, num_envs: int) -> None:
    least = _LEAST_BYTES_PER_ENV * num_envs
    if memory < least:
        rounded_up = format_size(least * 1.01)  # it shows three digits
        raise ConfigError(
            f"{format_size(memory)} can't hold the recent steps of {num_envs} envs. "
            f"Raise --capture_anomalies_memory to {rounded_up} or more."
        )


def plan_memory(memory: int, num_envs: int, field_bytes: list[int], *, has_pictures: bool) -> MemoryPlan:
    """`field_bytes` are those of one row of each field."""
    planned = int(_PLANNED_SHARE * memory)
    most_for_numbers = int(_MOST_SHARE_OF_NUMBERS * planned) if has_pictures else planned
    overhead = row_bytes = _BYTES_PER_ENV * num_envs
    for size in sorted(field_bytes):
        if (row_bytes + size) * _FEWEST_ROWS <= most_for_numbers:
            row_bytes += size

    depth = most_for_numbers // row_bytes
    if has_pictures:
        depth = min(depth, max(planned // 2 // row_bytes, _ENOUGH_ROWS))
    depth = min(depth, _MOST_ROWS)
    room = depth - _ROWS_BEFORE - _ROWS_AFTER
    batch_rows = min(max(depth - 1 - _ROWS_BEFORE, _FEWEST_BATCH_ROWS), _USUAL_BATCH_ROWS)
    if room > 2 * _MOST_BATCH_ROWS:
        batch_rows = _MOST_BATCH_ROWS
    has_room_to_wait = room > 2 * batch_rows

    unused = planned - depth * row_bytes
    for_later_fields = 0 if has_pictures else unused // 2  # or for a camera that has no picture yet
    return MemoryPlan(
        depth=depth,
        batch_rows=batch_rows,
        rows_after=_ROWS_AFTER if has_room_to_wait else 0,
        for_fields=depth * (row_bytes - overhead) + for_later_fields + (memory - planned) // 2,
        for_frames=unused - for_later_fields,
        spare=memory - planned,
    )
