"""The folder of a run, in which nothing is ever overwritten."""

import itertools
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

import yaml

from isaaclab_capture.base.files import write_bytes, write_json, writing
from isaaclab_capture.storage.run_layout import RUN_FILE
from isaaclab_capture_entrypoints.trainers import Settings

_RUN_FORMAT = 1
_REMEDY = "Choose another --log_dir."


def _candidates(path: Path) -> Iterator[Path]:
    yield path
    for number in itertools.count(2):
        yield path.with_stem(f"{path.stem}_{number}")


def unused_path(path: Path) -> Path:
    """`path`, or the first of `name_2.ext`, `name_3.ext`... that is free."""
    return next(candidate for candidate in _candidates(path) if not candidate.exists())


def make_run_folder(log_dir: str, library: str, task: str, name: str | None) -> Path:
    """`<log_dir>/<library>/<task>/<name>`. Without a name it is a new folder, named after the time."""
    parent = Path(log_dir).expanduser() / library / re.sub(r"[^\w.-]|^\.", "_", task)
    with writing(f"the run under {parent}", _REMEDY):
        parent.mkdir(parents=True, exist_ok=True)
        if name is not None:
            (parent / name).mkdir(exist_ok=True)
            return parent / name
        candidates = _candidates(parent / f"{datetime.now():%Y-%m-%d_%H-%M-%S}")
        while True:
            with suppress(FileExistsError):
                (folder := next(candidates)).mkdir()
                return folder


def describe_run(folder: Path, library: str, task: str, metadata: dict[str, Any], settings: Settings) -> None:
    """Write `run.json`, and the settings in force as an `agent.yaml` that `--agent` takes."""
    record = {
        "version": _RUN_FORMAT,
        "library": library,
        "task": task,
        "created_at": datetime.now().astimezone().isoformat(timespec="seconds"),
        "metadata": {"isaaclab_capture": version("isaaclab-capture"), **metadata},
    }
    with writing(f"the run under {folder}", _REMEDY):
        write_json(unused_path(folder / RUN_FILE), record)
        write_bytes(unused_path(folder / "agent.yaml"), yaml.safe_dump(settings, sort_keys=False).encode())
