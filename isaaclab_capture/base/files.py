"""Writing files so that a kill never leaves a broken one under its final name."""

import io
import json
import os
import re
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from isaaclab_capture.errors import CaptureError, OutputError

StrPath = str | os.PathLike[str]
Errors = tuple[type[Exception], ...]

_USUAL_REMEDY = "Check the free space and the folder's permissions."
_PARTIAL_NAME = re.compile(r"\.(.+)\.\d+\.part", re.DOTALL)


def partial_path(path: StrPath) -> str:
    """Where `path` is written until it is whole: a hidden name in the same folder, which is this thread's alone."""
    folder, name = os.path.split(path)
    return os.path.join(folder, f".{name}.{threading.get_native_id()}.part")


def final_name(name: str) -> str | None:
    """The name that a file from `partial_path` was to get, or None if it is no such file."""
    match = _PARTIAL_NAME.fullmatch(name)
    return match[1] if match else None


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
def writing(what: StrPath, remedy: str = _USUAL_REMEDY, errors: Errors = (OSError,)) -> Iterator[None]:
    """Turn the block's failure to write `what` into an `OutputError`. `errors` are those that mean such a failure."""
    try:
        yield
    except CaptureError:
        raise
    except errors as error:
        quoted = re.search(r"error message = '(.*?)'", str(error))  # HDF5 buries the system's words in its own
        cause = quoted[1] if quoted else getattr(error, "strerror", None) or error
        raise OutputError(f"Can't write {os.fspath(what)}: {cause}. {remedy}") from error


@contextmanager
def writable_folder(folder: StrPath) -> Iterator[None]:
    """Make `folder` and try a file in it. Any failure, in the block too, becomes an `OutputError`."""
    with writing(f"to {os.fspath(folder)}", "Fix that, or choose another folder."):
        os.makedirs(folder, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        yield


def make_parent(path: StrPath) -> None:
    os.makedirs(os.path.dirname(path) or ".", exist_ok=True)


def _write_all(file: io.FileIO, data: bytes) -> None:
    """An unbuffered file costs fewer system calls, but may take only a part at a time."""
    written = file.write(data)
    while written < len(data):
        written += file.write(memoryview(data)[written:])


def write_bytes(path: StrPath, data: bytes, *, replace: bool = False) -> None:
    """Write a whole file, atomically."""
    with atomic_path(path, replace=replace) as partial, io.FileIO(partial, "w") as file:
        _write_all(file, data)


def write_json(path: StrPath, value: object) -> None:
    """Replace `path` with `value`, atomically."""
    write_bytes(path, f"{json.dumps(value, indent=2)}\n".encode(), replace=True)


def append_whole(path: StrPath, data: bytes) -> None:
    """Append all of `data` or, if the disk refuses part of it, none."""
    with io.FileIO(path, "a") as file:
        start = file.tell()
        try:
            _write_all(file, data)
        except OSError:
            file.truncate(start)
            raise
