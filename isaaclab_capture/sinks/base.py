"""What a sink is given, and what it must do."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from isaaclab_capture.names import Stream
from isaaclab_capture.sinks.png import encode_png


@dataclass(eq=False)
class Moment:
    """One captured reset or step. The arrays are (V,), for the envs in `env_ids`."""

    global_step: int
    episode: int
    step: int
    env_ids: tuple[int, ...]
    episodes: NDArray[np.int64]
    steps: NDArray[np.int64]
    rewards: NDArray[Any] | None
    """None at a call of `reset()`."""
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    actions: dict[str, NDArray[Any]] = field(default_factory=dict)
    """(V,...) by key, which is "" for a bare array. Filled only if a sink sets `needs_actions`."""


@dataclass(eq=False)
class Frame:
    """One stream at one moment. The arrays belong to the writer, and are reused once `write` returns."""

    moment: Moment
    stream: Stream
    raw: NDArray[Any]
    """(V,H,W,C) values as the env had them; stacked frames lie along C."""
    pixels: NDArray[np.uint8]
    """The (H',W',3 or 4) picture of all views."""

    @cached_property
    def png(self) -> bytes:
        """`pixels`, encoded once for all sinks."""
        return encode_png(self.pixels)


class FramesLost(OSError):
    """An open file broke, and took `count` frames with it that earlier calls of `write` had accepted."""

    def __init__(self, count: int, cause: BaseException) -> None:
        super().__init__(str(cause))
        self.count = count


class Sink(ABC):
    """Writes frames under `folder`. It is made on the training thread, and then used only by the writer's.

    An exception from any method is counted and reported, and the sink is given the next frame as usual.
    """

    needs_actions = False

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.bytes_written = 0
        """The size of what this sink has written; the disk budget relies on it."""

    @abstractmethod
    def write(self, frame: Frame) -> None:
        """Save one frame."""

    def room_needed(self, frames: list[Frame]) -> int:
        """At most how far `bytes_written` rises if one moment's `frames` are written and the window then ends."""
        return sum(frame.raw.nbytes + frame.pixels.nbytes + 1024 for frame in frames)

    def end_window(self) -> None:  # noqa: B027
        """Finish any open file. Called after each window, on `flush()` and at the end."""
