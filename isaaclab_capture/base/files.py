"""Writing files so that a kill never leaves a broken one under its final name."""

import io
import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from isaaclab_capture.base.errors import OutputError

StrPath = str | os.PathLike[str]


def partial_path(path: StrPath) -> str:
    """Where `path` is written until it is whole: a hidden name in the same folder."""
    folder, name = os.path.split(path)
    return os.path.join(folder, f".{name}.{os.getpid()}.part")


def publish(partial: StrPath, path: StrPath, *, replace: bool = False) -> None:
    """Give a finished file its final name."""
    if not replace and os.path.lexists(path):
        raise FileExistsError(f"{os.fspath(path)} exists already, and is kept")
    os.replace(partial, path)


@contextmanager
def atomic_path(path: StrPath, *, replace: bool = False) -> Iterator[str]:
    """Yield a path to write to; it becomes `path` if the block succeeds, and is removed otherwise."""
    partial = partial_path(path)
    try:
        yield partial
        publish(partial, path, replace=replace)
    except BaseException:
        with suppress(OSError):
            os.unlink(partial)
        raise


@contextmanager
def writable_folder(folder: StrPath) -> Iterator[None]:
    """Make `folder` and try a file in it. Any failure, in the block too, becomes an `OutputError`."""
    try:
        os.makedirs(folder, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        yield
    except OutputError:
        raise
    except OSError as error:
        raise OutputError(
            f"Can't write to {os.fspath(folder)}: {error.strerror or error}. Fix that, or choose another folder."
        ) from error


def write_json(path: StrPath, value: Any) -> None:
    """Replace `path` with `value`, atomically."""
    with atomic_path(path, replace=True) as partial, open(partial, "w", encoding="utf-8") as file:
        file.write(json.dumps(value, indent=2) + "\n")


def append_whole(path: StrPath, data: bytes) -> None:
    """Append all of `data` or, if the disk refuses part of it, none."""
    with open(path, "ab", buffering=0) as file:
        start, rest = file.tell(), memoryview(data)
        try:
            while rest:
                rest = rest[file.write(rest) :]
        except OSError:
            file.truncate(start)
            raise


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
