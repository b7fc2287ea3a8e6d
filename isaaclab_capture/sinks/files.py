"""The `file` format: a PNG for each frame."""

import os

from isaaclab_capture.base.files import write_bytes
from isaaclab_capture.sinks.base import Frame, Sink
from isaaclab_capture.storage.run_layout import stem


class FileSink(Sink):
    def write(self, frame: Frame) -> None:
        folder = os.path.join(self.folder, frame.stream.folder)
        if not os.path.isdir(folder):
            os.makedirs(folder, exist_ok=True)
        path = os.path.join(folder, f"{stem(frame.moment.episode, frame.moment.step)}.png")
        write_bytes(path, frame.png)
        self.bytes_written += len(frame.png)

    def room_needed(self, frames: list[Frame]) -> int:
        return sum(len(frame.png) for frame in frames)
