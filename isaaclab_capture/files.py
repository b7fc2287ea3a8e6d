"""Writing files so that a kill never leaves a broken one under its final name."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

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


def write_json(path: StrPath, value: Any) -> None:
    """Replace `path` with `value`, atomically."""
    with atomic_path(path, replace=True) as partial, open(partial, "w", encoding="utf-8") as file:
        file.write(json.dumps(value, indent=2) + "\n")
