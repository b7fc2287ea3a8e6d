"""What a sink is given, and what it must do."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from isaaclab_capture.base.sizes import in_blocks
from isaaclab_capture.data.arrays import HostArray
from isaaclab_capture.data.fields import FieldSpec
from isaaclab_capture.data.moment import Moment, Stream
from isaaclab_capture.storage.png import encode_png


@dataclass(frozen=True)
class Incident:
    """As it was first reported. If it spreads later, only its line in `incidents.jsonl` follows."""

    kind: str
    field: str
    env_ids: tuple[int, ...]
    step: int
    message: str
    term: str | None = None
    recording: Path | None = None
    """A steps file, or None if none could be saved."""
    contact_sheet: Path | None = None
    values: str | None = None
    """The dataset in the recording that has the offending number, if it is about one."""
    element: tuple[int, ...] = ()
    """Its index in one env's value of that."""
    first_steps: tuple[int, ...] = ()
    """For each of `env_ids`, the step at which it was first seen there."""


@dataclass(frozen=True, kw_only=True)
class Ending:
    """What its line in `endings.jsonl` says. The length and the return are those of the whole episode."""

    rule: str
    env: int
    global_step: int
    length: int
    episode_return: float
    ended_by: str
    recording: Path
    """A steps file of that one env."""
    robot_video: Path | None = None
    """An MP4 of its robot, if the formats `video` or `wandb` had one painted."""


_FILE_OVERHEAD = 1024  # bytes that a format may need for a frame's header


@dataclass(eq=False)
class Frame:
    """One stream at one moment. The arrays belong to the writer, and are reused once `write` returns."""

    moment: Moment
    stream: Stream
    raw: HostArray
    """(V,H,W,C) values as the env had them; stacked frames lie along C."""
    pixels: NDArray[np.uint8]
    """The (H',W',3 or 4) picture of all views."""
    spec: FieldSpec | None = None
    """What the stream is, and its shape in the env. The writer always sets it."""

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
    needs_observations = False
    needs_raw = True
    """If no sink does, `Frame.raw` may hold the bytes to show in place of a GPU's floats."""
    needs_frames = True
    """If not, it is told of incidents and endings also in a run that saves no frames, where `folder` may not exist."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.bytes_written = 0
        """The size of what this sink has written; the disk budget relies on it."""

    def start(self) -> None:
        """Called once, before any other method. Open here what must belong to the writer's thread."""

    @abstractmethod
    def write(self, frame: Frame) -> None:
        """Save one frame."""

    def disk_usage(self) -> int:
        """The room that `bytes_written` takes in whole disk blocks. A sink with many files adds up each one's.

        Any thread may call it, so it only returns what is known already.
        """
        return in_blocks(self.bytes_written)

    def room_needed(self, frames: list[Frame]) -> int:
        """At most how far `disk_usage` rises if one moment's `frames` are written and the window then ends."""
        return in_blocks(sum(frame.raw.nbytes + frame.pixels.nbytes + _FILE_OVERHEAD for frame in frames))

    def end_window(self) -> None:
        """Finish any open file. Called after each window, on `flush()` and at the end."""

    def incident(self, incident: Incident) -> None:
        """Called for each incident of `--capture_anomalies`, once its files are on disk."""

    def ending(self, ending: Ending) -> None:
        """Called for each episode that `--capture_endings` keeps, once its recording is on disk."""

    def idle(self) -> None:
        """Called about once a second while there is nothing to write."""

    def close(self) -> None:
        """Called once, after the last `end_window`, when the env is closed or the program exits."""
