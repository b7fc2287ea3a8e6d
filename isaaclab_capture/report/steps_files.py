"""Steps files, opened one at a time."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from isaaclab_capture.display.tones import Tone
from isaaclab_capture.report.outlet import Outlet, file_version
from isaaclab_capture.report.painting import StreamPainter
from isaaclab_capture.storage.steps_reader import StoredSteps, open_steps


class OpenSteps:
    """The last file stays open, since opening one costs more than painting a frame of it."""

    def __init__(self, outlet: Outlet) -> None:
        self._outlet = outlet
        self._closing = ExitStack()
        self._open: tuple[object, StoredSteps] | None = None
        self._painters: dict[int, StreamPainter] = {}

    def close(self) -> None:
        self._open = None
        self._painters = {}
        self._closing.close()

    def read(self, path: Path) -> StoredSteps:
        """It is valid until another file is asked for."""
        identity = path, file_version(path)
        if self._open is None or self._open[0] != identity:
            self.close()
            self._outlet.admit(path).stat()  # which says more plainly than HDF5 that a file is gone
            stored = self._closing.enter_context(open_steps(path))
            self._open = identity, stored
        return self._open[1]

    def painter(self, path: Path, stream: int) -> StreamPainter:
        """For one of the file's `streams`, by its place among them."""
        stored = self.read(path)
        if stream not in self._painters:
            self._painters[stream] = StreamPainter(stored.streams[stream])
        return self._painters[stream]

    def png(
        self, path: Path, stream: int, row: int, tone: Tone | None, columns: Sequence[int] | None, marked: bool
    ) -> bytes:
        return self.painter(path, stream).png(row, tone, columns, marked=marked)
