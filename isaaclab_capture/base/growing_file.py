"""A file for the C libraries that write over a long time."""

import io
import os
from contextlib import suppress
from typing import Any

from isaaclab_capture.base.files import StrPath, partial_path, publish


class GrowingFile(io.RawIOBase):
    """A file that a C library fills over time, and that gets its final name in `finish`.

    HDF5 and FFmpeg cope badly with a failed write, so they never see one: `check` raises it afterwards. In a
    forked child, whose exit may make them close the file, it touches nothing.
    """

    def __init__(self, path: StrPath) -> None:
        self.size = 0
        self._path = path
        self._partial = partial_path(path)
        self._position = 0
        self._owner = os.getpid()
        self._error: OSError | None = None
        self._file = io.FileIO(self._partial, "w+")

    def readable(self) -> bool:
        return True

    writable = seekable = readable

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self.size)[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        if not self._usable():
            return 0
        self._file.seek(self._position)
        count = self._file.readinto(buffer)
        self._position += count
        return count

    def write(self, data: Any) -> int:
        whole = rest = memoryview(data).cast("B")
        try:
            while rest and self._usable():
                self._file.seek(self._position + len(whole) - len(rest))
                rest = rest[self._file.write(rest) :]
        except OSError as error:
            self._error = error
        self._position += len(whole)
        self.size = max(self.size, self._position)
        return len(whole)

    def truncate(self, size: int | None = None) -> int:
        self.size = self._position if size is None else size
        try:
            if self._usable():
                self._file.truncate(self.size)
        except OSError as error:
            self._error = error
        return self.size

    def _usable(self) -> bool:
        return self._error is None and self._owner == os.getpid() and not self._file.closed

    def check(self) -> None:
        """Raise the first failure, or the loss of the file's folder."""
        if self._error is not None:
            raise self._error
        os.stat(self._partial)

    def finish(self) -> None:
        self.check()
        self._file.close()
        publish(self._partial, self._path)

    def discard(self) -> None:
        with suppress(OSError):
            self._file.close()
        with suppress(OSError):
            os.unlink(self._partial)
