"""The `file` format: a PNG for each frame."""

import os
from pathlib import Path

from isaaclab_capture.base.files import write_bytes
from isaaclab_capture.base.sizes import room_for_file, taken_by_file
from isaaclab_capture.sinks.base import Frame, Sink
from isaaclab_capture.sinks.folders import StreamFolders
from isaaclab_capture.storage.run_layout import stem


class FileSink(Sink):
    needs_raw = False

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._folders = StreamFolders(folder)
        self._taken = 0

    def write(self, frame: Frame) -> None:
        folder = self._folders.make(frame.stream)
        path = f"{folder}{os.sep}{stem(frame.moment.episode, frame.moment.step)}.png"
        write_bytes(path, frame.png)
        self.bytes_written += len(frame.png)
        self._taken += taken_by_file(path)

    def disk_usage(self) -> int:
        return self._taken + self._folders.taken

    def room_needed(self, frames: list[Frame]) -> int:
        return sum(room_for_file(len(frame.png)) + self._folders.room_needed(frame.stream) for frame in frames)
