"""A file for the C libraries that write over a long time."""

import io
import os
from contextlib import suppress
from typing import Any

from isaaclab_capture.base.files import StrPath, partial_path, publish
from isaaclab_capture.base.waiting import note_progress

_MOST_HELD_BYTES = 16 * 10**6  # more than a stream's frame of 16 views at 256×256 can take


class GrowingFile(io.RawIOBase):
    """A file that a C library fills over time, and that gets its final name in `finish`.

    HDF5 and FFmpeg cope badly with a failed write, so they never see one: `check` raises it afterwards. In a
    forked child, whose exit may make them close the file, it touches nothing.

    What they write reaches the disk in `check`, outside their call. h5py holds a lock for the whole process during
    one, so a disk that stalled there would also hang the program's own use of h5py, its forks and its exit.
    """

    def __init__(self, path: StrPath) -> None:
        self.size = 0
        self._path = path
        self._partial = partial_path(path)
        self._position = 0
        self._owner = os.getpid()
        self._error: OSError | None = None
        self._held: list[tuple[int, bytes]] = []
        self._held_bytes = 0
        self._file = io.FileIO(self._partial, "w+")

    def readable(self) -> bool:
        return True

    writable = seekable = readable

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self.size)[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        self._write_held()
        if not self._usable():
            return 0
        self._file.seek(self._position)
        count = self._file.readinto(buffer)
        self._position += count
        return count

    def write(self, data: Any) -> int:
        chunk = bytes(data)
        self._held.append((self._position, chunk))
        self._held_bytes += len(chunk)
        self._position += len(chunk)
        self.size = max(self.size, self._position)
        if self._held_bytes > _MOST_HELD_BYTES:
            self._write_held()
        return len(chunk)

    def truncate(self, size: int | None = None) -> int:
        """The file on disk follows in `finish`."""
        self.size = self._position if size is None else size
        return self.size

    def _write_held(self) -> None:
        held, self._held, self._held_bytes = self._held, [], 0
        try:
            for position, chunk in held:
                rest = memoryview(chunk)
                while rest and self._usable():
                    self._file.seek(position + len(chunk) - len(rest))
                    rest = rest[self._file.write(rest) :]
                note_progress()
        except OSError as error:
            self._error = error

    def _usable(self) -> bool:
        return self._error is None and self._owner == os.getpid() and not self._file.closed

    def check(self) -> None:
        """Write what is held. Raise the first failure, or the loss of the file's folder."""
        self._write_held()
        if self._error is not None:
            raise self._error
        os.stat(self._partial)

    def finish(self) -> None:
        self.check()
        self._file.truncate(self.size)
        self._file.close()
        publish(self._partial, self._path)

    def discard(self) -> None:
        self._held = []
        with suppress(OSError):
            self._file.close()
        with suppress(OSError):
            os.unlink(self._partial)
