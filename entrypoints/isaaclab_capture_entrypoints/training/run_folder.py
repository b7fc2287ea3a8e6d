"""The folder of a run, in which nothing is ever overwritten."""

import itertools
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

import yaml

from isaaclab_capture.base.errors import OutputError
from isaaclab_capture.base.files import atomic_path, write_json

_RUN_FORMAT = 1


def _candidates(path: Path) -> Iterator[Path]:
    yield path
    for number in itertools.count(2):
        yield path.with_stem(f"{path.stem}_{number}")


def unused_path(path: Path) -> Path:
    """`path`, or the first of `name_2.ext`, `name_3.ext`... that is free."""
    return next(candidate for candidate in _candidates(path) if not candidate.exists())


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OutputError(f"The run can't be saved under {folder}: {error}. Choose another --log_dir.") from error


def make_run_folder(log_dir: str, library: str, task: str, name: str | None) -> Path:
    """`<log_dir>/<library>/<task>/<name>`. Without a name it is a new folder, named after the time."""
    parent = Path(log_dir).expanduser() / library / re.sub(r"[^\w.-]|^\.", "_", task)
    with _writing(parent):
        parent.mkdir(parents=True, exist_ok=True)
        if name is not None:
            (parent / name).mkdir(exist_ok=True)
            return parent / name
        candidates = _candidates(parent / f"{datetime.now():%Y-%m-%d_%H-%M-%S}")
        while True:
            with suppress(FileExistsError):
                (folder := next(candidates)).mkdir()
                return folder


def describe_run(folder: Path, library: str, task: str, metadata: dict[str, Any], settings: dict[str, Any]) -> None:
    """Write `run.json`, and the settings in force as an `agent.yaml` that `--agent` takes."""
    record = {
        "version": _RUN_FORMAT,
        "library": library,
        "task": task,
        "created_at": datetime.now().astimezone().isoformat(timespec="seconds"),
        "metadata": {"isaaclab_capture": version("isaaclab-capture"), **metadata},
    }
    with _writing(folder):
        write_json(unused_path(folder / "run.json"), record)
        with atomic_path(unused_path(folder / "agent.yaml")) as partial:
            Path(partial).write_text(yaml.safe_dump(settings, sort_keys=False), encoding="utf-8")
