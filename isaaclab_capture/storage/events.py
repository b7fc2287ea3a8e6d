"""TensorBoard's event files: records framed by hand, for the sake of a hardware CRC."""

import os
import struct
import time
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import google_crc32c
from tensorboard.compat.proto.event_pb2 import Event

from isaaclab_capture.base.files import append_whole

EVENT_GLOB = "events.out.tfevents.*"
RECORD_HEAD = struct.Struct("<QI")  # a length and its checksum
_TAIL = struct.Struct("<I")


def _masked_crc(data: bytes) -> int:
    crc = int(google_crc32c.value(data))
    return ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF


def _record(event: Event) -> bytes:
    event.wall_time = time.time()
    data = event.SerializeToString()
    length_crc = _masked_crc(struct.pack("<Q", len(data)))
    return b"".join((RECORD_HEAD.pack(len(data), length_crc), data, _TAIL.pack(_masked_crc(data))))


def add_image(event: Event, tag: str, shape: tuple[int, ...], png: bytes) -> None:
    """Put the PNG of an (H,W,C) picture into `event`."""
    image = event.summary.value.add(tag=tag).image
    image.height, image.width, image.colorspace = shape
    image.encoded_image_string = png


class EventFile:
    """Appends to a new event file in `folder`; a record behind an old file's torn end would be lost."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._path: Path | None = None

    def add(self, event: Event) -> int:
        """Write one event, and return the bytes that took."""
        record = _record(event)
        if self._path is not None and self._path.exists():
            append_whole(self._path, record)
            return len(record)
        # TensorBoard reads a folder's files in the order of their names.
        seconds, nanoseconds = divmod(time.time_ns(), 10**9)
        path = self._folder / f"events.out.tfevents.{seconds}.{nanoseconds:09d}.{uuid.uuid4().hex[:8]}"
        record = _record(Event(file_version="brain.Event:2")) + record
        append_whole(path, record)
        self._path = path
        return len(record)


def span_at(file: BinaryIO, start: int, end: int) -> tuple[int, int] | None:
    """The offset and size of the record at `start`, if a whole one lies there and before `end`."""
    if start + RECORD_HEAD.size > end:
        return None
    file.seek(start)
    head = file.read(RECORD_HEAD.size)
    length, crc = RECORD_HEAD.unpack(head)
    size = RECORD_HEAD.size + length + _TAIL.size
    if crc != _masked_crc(head[:8]) or start + size > end:
        return None
    return start, size


def record_spans(file: BinaryIO) -> Iterator[tuple[int, int]]:
    """The offset and size of each whole record. A torn end is left out; no payload is read."""
    start, end = 0, file.seek(0, os.SEEK_END)
    while span := span_at(file, start, end):
        yield span
        start = sum(span)


def read_event(file: BinaryIO, span: tuple[int, int]) -> Event | None:
    """The event in a span from `record_spans`, or None if it is damaged."""
    file.seek(span[0])
    record = file.read(span[1])
    data = record[RECORD_HEAD.size : -_TAIL.size]
    return Event.FromString(data) if _TAIL.pack(_masked_crc(data)) == record[-_TAIL.size :] else None
