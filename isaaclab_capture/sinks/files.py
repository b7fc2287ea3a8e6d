"""The `file` format: a PNG for each frame."""

import os

from isaaclab_capture.base.files import atomic_path
from isaaclab_capture.sinks.base import Frame, Sink
from isaaclab_capture.storage.run_layout import stem


class FileSink(Sink):
    def write(self, frame: Frame) -> None:
        folder = os.path.join(self.folder, frame.stream.folder)
        if not os.path.isdir(folder):
            os.makedirs(folder, exist_ok=True)
        path = os.path.join(folder, f"{stem(frame.moment.episode, frame.moment.step)}.png")
        with atomic_path(path) as partial, open(partial, "wb") as file:
            file.write(frame.png)
        self.bytes_written += len(frame.png)

    def room_needed(self, frames: list[Frame]) -> int:
        return sum(len(frame.png) for frame in frames)
