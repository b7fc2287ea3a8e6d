"""Sharing out the two memory flags: how many rows of which fields are kept, and of how many envs."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from isaaclab_capture.base.sizes import format_size
from isaaclab_capture.config import CaptureConfig
from isaaclab_capture.data.fields import Role
from isaaclab_capture.errors import ConfigError
from isaaclab_capture.rollout.reader import POSES, POSES_AFTER_RESET
from isaaclab_capture.rollout.ring import Form
from isaaclab_capture.simulators.target import Target

BLOCK_ROWS = 16
"""That are summarised together, memory permitting. On a GPU, nothing is read back in between."""

TYPICAL = "typical"
TYPICAL_CHOICES = 5
"""Episodes that this rule of the endings holds, since a period's median is known only at its end."""

_BYTES_PER_ENV = 24  # of a row on the host: its episodes, and a GPU's rewards and flags
_LEAST_BYTES_PER_ENV = 1536
PLANNED_SHARE = 0.94  # the rest is for the checks' own work, and for the copies that clips are
_MOST_SHARE_OF_NUMBERS = 7 / 8  # beside pictures, and only if half gives too few rows
_MOST_ROWS = 6 * BLOCK_ROWS  # reaches back past the onset of a fault in a picture
_FEWEST_ROWS = 12  # a field that doesn't fit so many times is not kept
_ROWS_BEFORE = 24  # a fault, that a recording should have
_ROWS_AFTER = 4  # that it waits for, to show what the fault led to
_FEWEST_BLOCK_ROWS = 3
_SPARE_ROWS = 2  # beside a block: the row before it, and the next action's
_SHARE_OF_ALL_ENVS = 1 / 4  # of the endings' memory, for one block of all envs
_TOTALS_MEMORY = 16 * 10**6  # for one block, where only the totals of episodes are needed
_TOTALS_ROWS_ON_HOST = 64
_TOTALS_ROWS_ON_A_GPU = 256
_ALWAYS_KEPT = (Role.ACTION, Role.REWARD, Role.OTHER)


@dataclass(kw_only=True)
class MemoryPlan:
    depth: int
    """Rows of all envs."""
    block_rows: int
    kept: set[str]
    """The keys of the numbers that are kept for all envs."""
    rows_after: int = 0
    """That the recording of an incident can wait for."""
    for_thumbnails: int = 0
    """Bytes."""
    candidates: int = 0
    """The first envs, whose endings can be kept."""
    history_depth: int = 0
    history: set[str] = field(default_factory=set)
    """The keys of the fields that are kept for longer, and only for the candidates."""
    for_all_candidates: int = 0
    """The bytes with which all envs would be candidates."""
    too_large_for_endings: dict[str, int] = field(default_factory=dict)
    """By key, with the bytes that a single candidate would need."""


def require_memory(config: CaptureConfig, num_envs: int) -> None:
    least = _LEAST_BYTES_PER_ENV * num_envs
    if config.anomalies != "off" and config.memory < least:
        rounded_up = format_size(least * 1.01)  # it shows three digits
        raise ConfigError(
            f"{format_size(config.memory)} can't hold the recent steps of {num_envs} envs. "
            f"Raise --capture_anomalies_memory to {rounded_up} or more."
        )


def plan_memory(
    config: CaptureConfig,
    target: Target,
    numbers: Mapping[str, Form],
    frames: Mapping[str, Form],
    *,
    has_pictures: bool,
) -> MemoryPlan:
    """Plan for the fields that the env has shown so far.

    Args:
        numbers: By key, those that are to be kept for all envs.
        frames: By key, the images that endings show.
        has_pictures: Whether the checks keep thumbnails.
    """
    # Only an ending starts with the pose after a reset, and only an incident may be of any env.
    for_candidates = (POSES, POSES_AFTER_RESET) if config.anomalies == "off" else (POSES_AFTER_RESET,)
    of_all = {key: form for key, form in numbers.items() if key not in for_candidates}
    if config.anomalies != "off":
        plan = _for_checks(config.memory, target.num_envs, of_all, has_pictures=has_pictures)
    elif config.endings:
        memory = int(config.endings_memory * _SHARE_OF_ALL_ENVS)
        plan = _for_one_block(memory, target.num_envs, of_all, BLOCK_ROWS)
    else:
        is_on_host = all(isinstance(form.like, np.ndarray) for form in numbers.values())
        most_rows = _TOTALS_ROWS_ON_HOST if is_on_host else _TOTALS_ROWS_ON_A_GPU
        plan = _for_one_block(_TOTALS_MEMORY, target.num_envs, numbers, most_rows)
    if config.endings:
        _add_endings(plan, config, target, numbers, frames)
    return plan


def _fit(memory: int, rows: int, num_envs: int, numbers: Mapping[str, Form]) -> tuple[set[str], int]:
    """The fields of which `rows` fit, the smallest first and the poses last, and the bytes of one row of them."""
    kept = {key for key, form in numbers.items() if form.spec.role in _ALWAYS_KEPT or not form.shape}
    row_bytes = num_envs * (_BYTES_PER_ENV + sum(numbers[key].nbytes for key in kept))
    for key in sorted(numbers.keys() - kept, key=lambda key: (key == POSES, numbers[key].nbytes, key)):
        if (row_bytes + num_envs * numbers[key].nbytes) * rows <= memory:
            kept.add(key)
            row_bytes += num_envs * numbers[key].nbytes
    return kept, row_bytes


def _for_one_block(memory: int, num_envs: int, numbers: Mapping[str, Form], most_rows: int) -> MemoryPlan:
    fewest = _FEWEST_BLOCK_ROWS + _SPARE_ROWS
    kept, row_bytes = _fit(memory, fewest, num_envs, numbers)
    depth = min(max(memory // row_bytes, fewest), most_rows + _SPARE_ROWS)
    return MemoryPlan(depth=depth, block_rows=depth - _SPARE_ROWS, kept=kept)


def _for_checks(memory: int, num_envs: int, numbers: Mapping[str, Form], *, has_pictures: bool) -> MemoryPlan:
    planned = int(PLANNED_SHARE * memory)
    for_numbers = int(_MOST_SHARE_OF_NUMBERS * planned) if has_pictures else planned
    kept, row_bytes = _fit(for_numbers, _FEWEST_ROWS, num_envs, numbers)
    enough = _ROWS_BEFORE + _FEWEST_BLOCK_ROWS + 1
    depth = for_numbers // row_bytes
    if has_pictures:
        depth = min(depth, max(planned // 2 // row_bytes, enough))
    depth = min(max(depth, _FEWEST_BLOCK_ROWS + _SPARE_ROWS), _MOST_ROWS)
    # A block leaves 24 rows before it or, in a ring that is too short for that, takes half.
    block_rows = min(depth - 1 - _ROWS_BEFORE if depth >= enough else depth // 2, BLOCK_ROWS)
    has_room_to_wait = depth > _ROWS_BEFORE + _ROWS_AFTER + 2 * block_rows
    return MemoryPlan(
        depth=depth,
        block_rows=block_rows,
        kept=kept,
        rows_after=_ROWS_AFTER if has_room_to_wait else 0,
        for_thumbnails=max(planned - depth * row_bytes, 0),
    )


def _add_endings(
    plan: MemoryPlan, config: CaptureConfig, target: Target, numbers: Mapping[str, Form], frames: Mapping[str, Form]
) -> None:
    """Numbers get rows of their own only if those of all envs don't reach back far enough."""
    rows_per_step = 2 if target.autoreset == "disabled" and target.num_envs > 1 else 1  # other envs' resets
    depth = rows_per_step * config.endings_length + plan.block_rows + _SPARE_ROWS + 2  # blocks vary by two rows
    held = len(config.endings) + (TYPICAL_CHOICES - 1) * (TYPICAL in config.endings)
    own = {key: form for key, form in numbers.items() if plan.depth < depth or key not in plan.kept}
    sizes = {key: form.nbytes for key, form in {**own, **frames}.items()}
    shared = sum(form.nbytes for key, form in numbers.items() if key not in own)
    fixed = depth * target.num_envs * _BYTES_PER_ENV + held * plan.depth * shared
    if config.anomalies == "off":
        fixed += plan.depth * target.num_envs * sum(numbers[key].nbytes for key in plan.kept)

    def memory_for(count: int) -> int:
        """Each rule also holds its choice of episodes, and one that is being written."""
        return int((fixed + (count + held + len(config.endings)) * depth * sum(sizes.values())) / PLANNED_SHARE)

    needed = memory_for(1)
    while sizes and memory_for(1) > config.endings_memory:
        largest = max(sizes, key=sizes.__getitem__)
        plan.too_large_for_endings[largest] = needed
        del sizes[largest]
    spare = config.endings_memory - memory_for(0)
    each = memory_for(1) - memory_for(0)
    plan.candidates = 0 if spare < 0 else min(spare // each if each else target.num_envs, target.num_envs)
    plan.history_depth, plan.history, plan.for_all_candidates = depth, set(sizes), memory_for(target.num_envs)
