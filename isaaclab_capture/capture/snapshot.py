"""What crosses from the training thread to the writer's."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import torch

from isaaclab_capture.capture.pool import Buffer, Reader
from isaaclab_capture.data.arrays import Array
from isaaclab_capture.data.moment import Moment
from isaaclab_capture.sources.image import Arrangement


class Shot(NamedTuple):
    """One stream's views, copied."""

    sensor: str
    data_type: str
    env_ids: tuple[int, ...]
    buffer: Buffer
    reader: Reader
    arrangement: Arrangement
    labels: Mapping[Any, Any] | None


@dataclass(eq=False)
class Snapshot:
    """One captured step. The writer owns it from `submit` until it is handed back."""

    moment: Moment
    window: int
    """Which window it belongs to, counted from 1."""
    actions: dict[str, Array]
    shots: list[Shot] = field(default_factory=list)
    buffers: list[Buffer] = field(default_factory=list)
    events: list[torch.cuda.Event] = field(default_factory=list)
    """The buffers are filled once all of these have happened."""
    nbytes: int = 0
