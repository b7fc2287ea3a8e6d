"""Opening steps files one at a time, and painting their raw frames."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.data.describe import describe
from isaaclab_capture.data.fields import Role
from isaaclab_capture.display.colours import INVALID
from isaaclab_capture.display.grid import grid_cells
from isaaclab_capture.display.standard import Reading, StandardPainter
from isaaclab_capture.display.tones import Tone
from isaaclab_capture.report.output import Output, file_version
from isaaclab_capture.storage.png import encode_png
from isaaclab_capture.storage.steps_reader import StoredSteps, StoredStream, open_steps


def indexed_tone(facts: JsonObject) -> Tone | None:
    """The tone that a frame had in the run's other formats. The annotated style notes a range in its place."""
    if "tone" not in facts or "range" in facts:
        return None
    return Tone(facts["tone"], facts["scale"])


def _channels_per_panel(stream: StoredStream) -> int | None:
    """How many channels make one picture. Where the file doesn't say, it is guessed as capture does."""
    spec = stream.spec
    if spec.frames > 1:
        return spec.frame_channels if spec.frame_channels in (3, 4) else 1
    if spec.role is not Role.OBSERVATION:
        return None
    guessed = describe(spec.name, spec.role, stream.frames[int(stream.present.argmax()), :1])
    return None if guessed.axes is None or guessed.axes.channels_first else guessed.channels_per_panel


def mark_invalid(grid: NDArray[np.uint8], reading: Reading) -> None:
    """Colour the pixels of a painted grid whose values are not finite."""
    if reading.invalid is not None:
        for invalid, cell in zip(reading.invalid, grid_cells(*reading.values.shape[:3])[1], strict=True):
            grid[cell][invalid.any(axis=-1)] = (*INVALID, 255)[: grid.shape[-1]]


class StoredPainter:
    """Paints one stream of an open file. Its range widens with each frame that it reads."""

    def __init__(self, stream: StoredStream) -> None:
        sensor, _, data_type = stream.spec.name.rpartition("/")
        self._stream = stream
        self._painter = StandardPainter(sensor.partition("/")[0], data_type)
        self._channels_per_panel = _channels_per_panel(stream)

    def read(self, row: int, columns: Sequence[int] | None = None) -> Reading:
        """Read a row's views of the envs at `columns` in the file, in that order. By default, of all."""
        frames = self._stream.frames[row]
        return self._painter.read(frames if columns is None else frames[list(columns)], self._channels_per_panel)

    def png(self, row: int, tone: Tone | None, columns: Sequence[int] | None = None, *, marked: bool = False) -> bytes:
        """Paint a row's grid. Without a `tone`, one is chosen. With `marked`, non-finite pixels stand out."""
        reading = self.read(row, columns)
        grid = self._painter.paint(reading if tone is None else replace(reading, tone=tone))
        if marked:
            mark_invalid(grid, reading)
        return encode_png(grid)


class OpenSteps:
    """The last file stays open, since opening one costs more than painting a frame of it."""

    def __init__(self, output: Output) -> None:
        self._output = output
        self._closing = ExitStack()
        self._open: tuple[object, StoredSteps] | None = None
        self._painters: dict[int, StoredPainter] = {}

    def close(self) -> None:
        self._open = None
        self._painters = {}
        self._closing.close()

    def read(self, path: Path) -> StoredSteps:
        """Open a steps file. The result is valid until another file is asked for."""
        identity = path, file_version(path)
        if self._open is None or self._open[0] != identity:
            self.close()
            self._output.admit(path).stat()  # which says more plainly than HDF5 that a file is gone
            stored = self._closing.enter_context(open_steps(path))
            self._open = identity, stored
        return self._open[1]

    def painter(self, path: Path, stream: int) -> StoredPainter:
        """The painter of one of the file's `streams`, by its position among them."""
        stored = self.read(path)
        if stream not in self._painters:
            self._painters[stream] = StoredPainter(stored.streams[stream])
        return self._painters[stream]

    def png(
        self, path: Path, stream: int, row: int, tone: Tone | None, columns: Sequence[int] | None, marked: bool
    ) -> bytes:
        return self.painter(path, stream).png(row, tone, columns, marked=marked)
