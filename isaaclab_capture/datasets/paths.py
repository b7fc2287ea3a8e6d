"""From the paths a user typed to the files to read, and guards for the files to write."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import NamedTuple

from isaaclab_capture.base.files import StrPath
from isaaclab_capture.datasets.opening import Formats
from isaaclab_capture.errors import OutputError

EXPORT_FOLDER = os.path.join("data", "buffer_check")


class Input(NamedTuple):
    """A dataset to check."""

    path: str
    named: str
    """What the user named, outright or by a pattern: this very dataset, or a folder that holds it."""


def _by_number(path: str) -> list[int | str]:
    return [int(part) if i % 2 else part for i, part in enumerate(re.split(r"([0-9]+)", path))]


def _datasets_under(top: str, formats: Formats) -> list[str]:
    exports = os.path.abspath(EXPORT_FOLDER)
    found: list[str] = []
    denied: list[OSError] = []
    for parent, folders, names in os.walk(top, onerror=denied.append):
        if formats.recognising(parent):
            found.append(parent)
            folders.clear()
            continue
        visible = [name for name in folders if not name.startswith(".")]
        # Or a second check of `data` would count the first one's export too.
        folders[:] = [name for name in visible if os.path.abspath(os.path.join(parent, name)) != exports]
        files = [os.path.join(parent, name) for name in names if not name.startswith(".")]
        found += filter(formats.recognising, files)
    # A folder that can't be listed stays, to be reported like any input that can't be read.
    return sorted(found + [error.filename for error in denied], key=_by_number)


def expand(paths: StrPath | Iterable[StrPath], formats: Formats) -> list[Input]:
    """Replace folders and patterns by their datasets. One that matches nothing stays, for opening it to say so.

    A dataset counts once, however many paths lead to it, or it would be found to be a copy of itself.
    """
    datasets: dict[str, Input] = {}
    for typed in [paths] if isinstance(paths, str | os.PathLike) else paths:
        path = os.path.expanduser(typed)
        matches = [path] if os.path.lexists(path) else sorted(glob.glob(path, recursive=True), key=_by_number)
        is_found = False
        for match in matches or [path]:
            found = _datasets_under(match, formats) if os.path.isdir(match) else [match]
            for each in found:
                first = datasets.setdefault(os.path.realpath(each), Input(each, match))
                if each == match:
                    datasets[os.path.realpath(each)] = Input(first.path, first.path)
            is_found |= bool(found)
        if not is_found:
            datasets[os.path.realpath(path)] = Input(path, path)
    return list(datasets.values())


def default_export_path() -> str:
    """A name under `data/buffer_check` that is not taken."""
    stem = os.path.join(EXPORT_FOLDER, f"buffer_samples_{datetime.now():%Y%m%d_%H%M%S}")
    names = (f"{stem}_{n}.hdf5" if n > 1 else f"{stem}.hdf5" for n in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _files_of(dataset: str) -> Iterator[Path]:
    """The files of a dataset: all in its folder, or the file with the metadata that may lie beside it."""
    path = Path(dataset)
    if not path.is_dir():
        yield from (path, path.parent / f"{path.stem}.json", path.parent / "metadata.json")
    visited = set()
    for parent, folders, names in os.walk(path, followlinks=True):
        if os.path.realpath(parent) in visited:
            folders.clear()
        visited.add(os.path.realpath(parent))
        yield from (Path(parent, name) for name in names)


def check_output(path: StrPath, *, overwrite: bool, inputs: Iterable[str] = ()) -> str:
    """Refuse a path that must not be written, before any work is spent on it."""
    path = os.path.expanduser(path)
    if os.path.isdir(path) or not os.path.basename(path):
        raise OutputError(f"{path!r} is not a file name. Name the file to write, not its folder.")
    for dataset in inputs if os.path.exists(path) else ():
        if any(os.path.exists(file) and os.path.samefile(file, path) for file in _files_of(dataset)):
            raise OutputError(
                f"{path} is one of the files being checked, as part of {dataset}, and is never replaced. Choose "
                "another name."
            )
    if os.path.exists(path) and not os.path.isfile(path):
        raise OutputError(f"{path} is a device or a pipe. Name a regular file.")
    if os.path.lexists(path) and not overwrite:
        raise OutputError(f"{path} exists already. Choose another name, or pass --overwrite (overwrite=True).")
    return path
