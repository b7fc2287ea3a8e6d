"""A file of JSON lines that only grows, except that its last lines may be a draft."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from isaaclab_capture.base.files import append_whole
from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.base.sizes import growth

_LONGEST_LINE = 2**22  # bytes; a line of the index with thousands of views


def encode_lines(records: Iterable[JsonObject]) -> bytes:
    return b"".join(json.dumps(record, separators=(",", ":")).encode() + b"\n" for record in records)


def mend(path: Path) -> int:
    """Cut off a last line that a kill tore, so that the next one starts clean. Returns the file's size."""
    with path.open("a+b") as file:
        start = file.seek(max(file.tell() - _LONGEST_LINE, 0))
        return file.truncate(start + file.read().rfind(b"\n") + 1)


def last_line(path: Path) -> JsonObject:
    """The last whole record, or {} if there is none to read."""
    with suppress(OSError, ValueError, IndexError), path.open("rb") as file:
        file.seek(max(path.stat().st_size - _LONGEST_LINE, 0))
        record = json.loads(file.read().split(b"\n")[-2])
        return record if isinstance(record, dict) else {}
    return {}


class Journal:
    """The file is made by the first line. One thread writes, and any may read the sizes."""

    def __init__(self, path: Path) -> None:
        self.added_bytes = 0
        self._path = path
        self._first_size = mend(path) if path.exists() else 0
        self._draft_bytes = 0

    @property
    def added_usage(self) -> int:
        """`added_bytes` in disk blocks."""
        return growth(self._first_size, self.added_bytes)

    def room_needed(self, lines: bytes) -> int:
        return growth(self._first_size + self.added_bytes, len(lines) - self._draft_bytes)

    def write(self, lines: bytes, *, is_draft: bool = False) -> None:
        """Append `lines`, in place of the draft if there is one."""
        if self._draft_bytes:
            with suppress(FileNotFoundError):
                os.truncate(self._path, max(self._path.stat().st_size - self._draft_bytes, 0))
            self.added_bytes -= self._draft_bytes
            self._draft_bytes = 0
        if lines:
            append_whole(self._path, lines)
            self.added_bytes += len(lines)
        if is_draft:
            self._draft_bytes = len(lines)
