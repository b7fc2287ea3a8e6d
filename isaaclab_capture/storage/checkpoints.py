"""A run's checkpoints, known by their names and times. None is ever opened."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from isaaclab_capture.storage.run_layout import (
    ENDINGS_FOLDER,
    FRAMES_FOLDER,
    INCIDENTS_FOLDER,
    RANK_PATTERN,
    REPORT_FOLDER,
)

_SUFFIXES = (".pt", ".pth", ".zip", ".ckpt", ".safetensors")
_NOT_SEARCHED = (FRAMES_FOLDER, ENDINGS_FOLDER, INCIDENTS_FOLDER, REPORT_FOLDER, "exported", "videos", "wandb", ".")
_DEEPEST = 3  # folders: RL-Games has `nn/`, skrl `<experiment>/checkpoints/`
_MOST_FOLDERS = 200
_CLOCK_TICK = 0.005  # seconds, by which a file's time may be early


class Checkpoint(NamedTuple):
    time: float
    path: str


def trainer_files(folder: Path) -> Iterator[Path]:
    """The files that a trainer may have written, in the run whose own folder, or rank's folder, this is."""
    run = folder.parent if RANK_PATTERN.fullmatch(folder.name) else folder
    for _, (parent, children, names) in zip(range(_MOST_FOLDERS), os.walk(run), strict=False):
        is_deepest = len(Path(parent).relative_to(run).parts) >= _DEEPEST
        children[:] = [] if is_deepest else [name for name in children if not name.startswith(_NOT_SEARCHED)]
        yield from (Path(parent, name) for name in names if not name.startswith("."))


def checkpoints(folder: Path) -> list[Checkpoint]:
    """Those among the `trainer_files`, from the oldest."""
    found = []
    for path in trainer_files(folder):
        if path.suffix in _SUFFIXES:
            with suppress(OSError):  # a trainer has just replaced it
                found.append(Checkpoint(path.stat().st_mtime, str(path)))
    return sorted(found)


def newest_checkpoint(folder: Path, *, before: float) -> str | None:
    """The path of the last one that was written before that time, by the wall clock.

    One with a number in its name comes first, since a `last.pt` will be written again.
    """
    earlier = [each.path for each in checkpoints(folder) if each.time + _CLOCK_TICK < before]
    numbered = [path for path in earlier if any(map(str.isdigit, Path(path).stem))]
    return next(reversed(numbered or earlier), None)


def unless_rewritten(path: str | None, since: float) -> str | None:
    with suppress(OSError):
        if path is not None and Path(path).stat().st_mtime > since:
            return None
    return path
