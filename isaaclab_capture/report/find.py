"""From the folder that a user names to a run and its captures."""

import os
import re
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import chain
from pathlib import Path

from isaaclab_capture.base.files import StrPath
from isaaclab_capture.errors import ConfigError
from isaaclab_capture.storage.events import EVENT_GLOB
from isaaclab_capture.storage.run_layout import (
    ENDINGS_FILE,
    ENDINGS_FOLDER,
    FRAMES_FOLDER,
    HEALTH_FILE,
    INCIDENTS_FILE,
    INCIDENTS_FOLDER,
    INDEX_FILE,
    PERIODS_FILE,
    RANK_PATTERN,
    REPORT_FOLDER,
    RUN_FILE,
    SUMMARY_FILE,
    TRAINING_CAPTURE,
    numbered,
)

_STAMP = re.compile(r"\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d")
_SIDE_FOLDER = re.compile(rf"({INCIDENTS_FOLDER}|{ENDINGS_FOLDER})(?:_(.+))?")
_DEEPEST = 6  # a run lies three folders under `logs`, and Hydra or a sweep adds a few
_MOST_FOLDERS = 50_000  # a few seconds of searching


@dataclass(frozen=True)
class Capture:
    """What one wrapper of one rank wrote. Any of the folders may be absent."""

    rank: int
    name: str
    frames: Path
    incidents: Path
    endings: Path

    @property
    def folders(self) -> tuple[Path, Path, Path]:
        return self.frames, self.incidents, self.endings


@dataclass(frozen=True)
class StoredRun:
    """A run's folder, and the captures in it."""

    folder: Path
    captures: list[Capture]
    """Empty if the run captured nothing."""

    @property
    def started(self) -> float:
        """The time in the folder's name, which survives a copy; failing that, when its captures last changed."""
        with suppress(ValueError):
            if stamp := _STAMP.search(self.folder.name):
                return datetime.strptime(stamp[0], "%Y-%m-%d_%H-%M-%S").timestamp()
        folders = [folder for each in self.captures for folder in each.folders if folder.is_dir()]
        return max(folder.stat().st_mtime for folder in folders or [self.folder])


def _subfolders(folder: Path) -> list[str]:
    return [name for name in next(os.walk(folder), ("", [], []))[1] if not name.startswith(".")]


def _is_ours(capture: Capture) -> bool:
    """Whether we wrote it: a project may have a folder `incidents` too. Ours has our files or, at first, nothing."""
    our_files = {
        capture.incidents: (INCIDENTS_FILE, HEALTH_FILE, PERIODS_FILE),
        capture.endings: (ENDINGS_FILE, PERIODS_FILE),
    }
    for folder, names in our_files.items():
        with suppress(OSError):
            if any((folder / name).is_file() for name in names) or not os.listdir(folder):
                return True
    return os.path.isdir(capture.frames) or any(
        _has_summary(folder, b'"episode_lines_dropped"') for folder in our_files
    )


def _has_summary(folder: Path, key: bytes) -> bool:
    with suppress(OSError):
        return key in (folder / SUMMARY_FILE).read_bytes()
    return False


def _suffixes(rank_folder: Path) -> list[str]:
    """What follows `incidents` or `endings` in the names of folders, such as "" or "_eval"."""
    matches = filter(None, map(_SIDE_FOLDER.fullmatch, _subfolders(rank_folder)))
    return sorted({match[0].removeprefix(match[1]) for match in matches})


def _capture(rank: int, frames: Path, rank_folder: Path, suffix: str) -> Capture:
    return Capture(
        rank,
        frames.name,
        frames,
        rank_folder / f"{INCIDENTS_FOLDER}{suffix}",
        rank_folder / f"{ENDINGS_FOLDER}{suffix}",
    )


def _captures_under(rank: int, rank_folder: Path) -> list[Capture]:
    """The captures that the flags have laid out in a rank's folder, with `train` first."""
    with_frames = _subfolders(rank_folder / FRAMES_FOLDER)
    suffixes = {name: "" if name == TRAINING_CAPTURE else f"_{name}" for name in with_frames}
    found = _suffixes(rank_folder)
    for suffix in found:
        name = suffix[1:] or TRAINING_CAPTURE
        if name.isdecimal() and name not in with_frames:  # `incidents_2` goes with `train_2`
            name = TRAINING_CAPTURE + suffix
        if suffixes.get(name, suffix) != suffix and suffixes[name] in found:
            name = INCIDENTS_FOLDER + suffix  # a user's own `train_2` as well
        suffixes[name] = suffix
    names = sorted(suffixes, key=lambda name: (name != TRAINING_CAPTURE, name))
    captures = [_capture(rank, rank_folder / FRAMES_FOLDER / name, rank_folder, suffixes[name]) for name in names]
    return list(filter(_is_ours, captures))


def _captures_at(folder: Path) -> list[Capture]:
    """The captures of `CaptureEnvSensors`, which writes straight into the folder that it is given."""
    captures = [_capture(0, folder, folder, "")]
    for suffix in _suffixes(folder):
        if suffix[1:].isdecimal():
            captures.append(_capture(0, numbered(folder, int(suffix[1:])), folder, suffix))
    return captures


def _run_in(folder: Path, children: list[str]) -> StoredRun | None:
    rank_folders = [(0, folder)] + [
        (int(m[1]), folder / name) for name in children if (m := RANK_PATTERN.fullmatch(name))
    ]
    captures = [capture for rank, rank_folder in sorted(rank_folders) for capture in _captures_under(rank, rank_folder)]
    if os.path.isfile(folder / INDEX_FILE) and _has_summary(folder, b'"frames_written"'):
        captures = _captures_at(folder)
    return StoredRun(folder, captures) if captures or os.path.isfile(folder / RUN_FILE) else None


def with_new_captures(run: StoredRun) -> StoredRun:
    """`run`, with the captures that have begun since it was found."""
    return _run_in(run.folder, _subfolders(run.folder)) or run


def _runs_under(top: Path) -> list[StoredRun]:
    runs: list[StoredRun] = []
    waiting = deque([(top, 0)])
    for _ in range(_MOST_FOLDERS):
        if not waiting:
            return runs
        folder, depth = waiting.popleft()
        children = _subfolders(folder)
        if run := _run_in(Path(os.path.realpath(folder)), children):
            runs.append(run)
        elif depth < _DEEPEST:
            waiting.extend((folder / name, depth + 1) for name in children)
    raise ConfigError(f"{top} has more than {_MOST_FOLDERS:,} folders to search. Name the run, or a folder near it.")


def _enclosing_run(folder: Path) -> Path:
    """The run's own folder, if `folder` is one of its parts."""
    if folder.parent.name == FRAMES_FOLDER:
        folder = folder.parent
    is_part = folder.name in (FRAMES_FOLDER, REPORT_FOLDER) or _SIDE_FOLDER.fullmatch(folder.name)
    if is_part and _run_in(folder.parent, []):
        folder = folder.parent
    return folder.parent if RANK_PATTERN.fullmatch(folder.name) else folder


def find_run(path: StrPath) -> tuple[StoredRun, StoredRun | None]:
    """The latest run with captures at or under `path`, and a later one without any, if there is one."""
    folder = Path(os.path.realpath(os.path.expanduser(path)))
    if not os.path.isdir(folder):
        cause = "is a file" if os.path.exists(folder) else "does not exist"
        raise ConfigError(f"{os.fspath(path)} {cause}. Name the folder of a run, or a folder of runs such as logs.")
    runs = sorted(_runs_under(_enclosing_run(folder)), key=lambda run: (run.started, run.folder))
    if captured := [run for run in runs if run.captures]:
        return captured[-1], None if runs[-1].captures else runs[-1]
    # Isaac Lab's `CaptureEnvSensors`, with a folder of the user's choice, leaves only its frames to go by.
    if not runs and any(chain(folder.glob(EVENT_GLOB), folder.glob("*/*/episode_*_step_*.png"))):
        return StoredRun(folder, _captures_at(folder)), None
    cause = f"The run {runs[-1].folder} captured nothing" if runs else f"There is no captured run in {folder}"
    raise ConfigError(f"{cause}. Train with --capture_env_sensors 4 or --capture_anomalies warn, and try again.")
