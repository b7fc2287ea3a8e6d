"""From the folder that a user names to a run and its ranks."""

import os
import re
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import chain
from pathlib import Path

from isaaclab_capture.base.errors import ConfigError
from isaaclab_capture.base.files import StrPath
from isaaclab_capture.storage.events import EVENT_GLOB
from isaaclab_capture.storage.run_layout import (
    FRAMES_FOLDER,
    INCIDENTS_FILE,
    INCIDENTS_FOLDER,
    INDEX_FILE,
    RANK_PATTERN,
    REPORT_FOLDER,
    RUN_FILE,
    SUMMARY_FILE,
    TRAINING_CAPTURE,
    CaptureFolders,
)

_STAMP = re.compile(r"\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d")
_DEEPEST = 6  # a run lies three folders under `logs`, and Hydra or a sweep adds a few
_MOST_FOLDERS = 50_000  # a few seconds of searching


@dataclass(frozen=True)
class Rank:
    """Either folder may be absent."""

    number: int
    frames: Path
    incidents: Path

    @classmethod
    def of(cls, number: int, folders: CaptureFolders) -> "Rank":
        return cls(number, Path(folders.frames), Path(folders.incidents))


@dataclass(frozen=True)
class Run:
    folder: Path
    ranks: list[Rank]
    """Empty if the run captured nothing."""

    @property
    def started(self) -> float:
        """The time in the folder's name, which survives a copy; failing that, when its captures last changed."""
        with suppress(ValueError):
            if stamp := _STAMP.search(self.folder.name):
                return datetime.strptime(stamp[0], "%Y-%m-%d_%H-%M-%S").timestamp()
        folders = [folder for rank in self.ranks for folder in (rank.frames, rank.incidents) if folder.is_dir()]
        return max(folder.stat().st_mtime for folder in folders or [self.folder])


def _is_ours(rank: Rank) -> bool:
    """A project may have a folder of `incidents` too. Ours has their list or, until the first one, nothing."""
    with suppress(OSError):
        return rank.frames.is_dir() or (rank.incidents / INCIDENTS_FILE).is_file() or not os.listdir(rank.incidents)
    return False


def _run_in(folder: Path, children: list[str]) -> Run | None:
    homes = [(0, folder)] + [(int(m[1]), folder / name) for name in children if (m := RANK_PATTERN.fullmatch(name))]
    ranks = [Rank.of(number, CaptureFolders.under(home)) for number, home in sorted(homes)]
    ranks = [rank for rank in ranks if _is_ours(rank)]
    # `CaptureEnvSensors` writes straight into the folder that it is given.
    with suppress(OSError):
        if (folder / INDEX_FILE).is_file() and b'"frames_written"' in (folder / SUMMARY_FILE).read_bytes():
            ranks = [Rank.of(0, CaptureFolders.at(folder))]
    return Run(folder, ranks) if ranks or os.path.isfile(folder / RUN_FILE) else None


def _runs_under(top: Path) -> list[Run]:
    runs: list[Run] = []
    waiting = deque([(top, 0)])
    for _ in range(_MOST_FOLDERS):
        if not waiting:
            return runs
        folder, depth = waiting.popleft()
        children = [name for name in next(os.walk(folder), ("", [], []))[1] if not name.startswith(".")]
        if run := _run_in(Path(os.path.realpath(folder)), children):
            runs.append(run)
        elif depth < _DEEPEST:
            waiting.extend((folder / name, depth + 1) for name in children)
    raise ConfigError(f"{top} has more than {_MOST_FOLDERS:,} folders to search. Name the run, or a folder near it.")


def _enclosing_run(folder: Path) -> Path:
    """The run's own folder, if `folder` is one of its parts."""
    if folder.parts[-2:] == (FRAMES_FOLDER, TRAINING_CAPTURE):
        folder = folder.parent
    if folder.name in (FRAMES_FOLDER, INCIDENTS_FOLDER, REPORT_FOLDER) and _run_in(folder.parent, []):
        folder = folder.parent
    return folder.parent if RANK_PATTERN.fullmatch(folder.name) else folder


def find_run(path: StrPath) -> tuple[Run, Run | None]:
    """The latest run with captures at or under `path`, and a later one without any, if there is one."""
    folder = Path(os.path.realpath(os.path.expanduser(path)))
    if not os.path.isdir(folder):
        cause = "is a file" if os.path.exists(folder) else "does not exist"
        raise ConfigError(f"{os.fspath(path)} {cause}. Name the folder of a run, or a folder of runs such as logs.")
    runs = sorted(_runs_under(_enclosing_run(folder)), key=lambda run: (run.started, run.folder))
    if captured := [run for run in runs if run.ranks]:
        return captured[-1], None if runs[-1].ranks else runs[-1]
    # Isaac Lab's `CaptureEnvSensors`, with a folder of the user's choice, leaves only its frames to go by.
    if not runs and any(chain(folder.glob(EVENT_GLOB), folder.glob("*/*/episode_*_step_*.png"))):
        return Run(folder, [Rank.of(0, CaptureFolders.at(folder))]), None
    cause = f"The run {runs[-1].folder} captured nothing" if runs else f"There is no captured run in {folder}"
    raise ConfigError(f"{cause}. Train with --capture_env_sensors 4 or --capture_anomalies warn, and try again.")
