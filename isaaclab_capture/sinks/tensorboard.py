"""The `tensorboard` format: a tag for each stream and episode."""

from pathlib import Path

from tensorboard.compat.proto.event_pb2 import Event

from isaaclab_capture.base.sizes import growth
from isaaclab_capture.sinks.base import Frame, Sink
from isaaclab_capture.storage.events import EventFile, add_image
from isaaclab_capture.storage.run_layout import tag

_FRAMING = 160  # bytes around an image and its tag, with a new file's first record


class TensorBoardSink(Sink):
    needs_raw = False

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._file = EventFile(folder)

    def write(self, frame: Frame) -> None:
        event = Event(step=frame.moment.global_step)
        add_image(event, tag(frame.stream.name, frame.moment.episode), frame.pixels.shape, frame.png)
        self.bytes_written += self._file.add(event)

    def room_needed(self, frames: list[Frame]) -> int:
        added = sum(len(frame.png) + len(frame.stream.name.encode()) + _FRAMING for frame in frames)
        return growth(self.bytes_written, added)
