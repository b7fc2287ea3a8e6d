"""Damaged datasets: why a file can't be read, checked metadata, and limits on the sizes that a header may claim."""

import json
import reprlib
from pathlib import Path
from typing import Any, NamedTuple

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.datasets.format import DatasetError

MAX_SAMPLE_BYTES = 256 * 2**20  # some thirty 4K frames
MAX_SAMPLES = 100_000_000  # of one file; the check keeps some 30 bytes for each
MAX_EPISODES = 2_000_000  # that a dataset may declare; each one that is missing is a finding
MAX_METADATA_BYTES = 64 * 2**20  # of one JSON file, or one line of JSON
MAX_FIELDS = 10_000
MAX_DEPTH = 32

LFS_POINTER = b"version https://git-lfs"
LFS_CAUSE = "is a Git LFS pointer, not the data. Run `git lfs pull` in its repository"
_WORDING = {int: "a whole number", float: "a number", str: "text", list: "a list", dict: "an object"}


def check_sample_size(name: str, size: int) -> None:
    if size > MAX_SAMPLE_BYTES:
        raise DatasetError(
            f"{name} declares {size / 2**20:,.0f} MiB for one sample, past the limit of {MAX_SAMPLE_BYTES >> 20} MiB. "
            "Check that the first axis counts the steps, and that the file is not damaged."
        )


def check_episode_count(declarer: str, count: int) -> None:
    if count > MAX_EPISODES:
        raise DatasetError(f"{declarer} declares {count:,} episodes, past the limit of {MAX_EPISODES:,}. Split it.")


class LostFile(NamedTuple):
    """The finding for a file of a dataset that can't be read."""

    kind: str
    message: str
    cause: str
    """Equal for files that one remedy brings back."""


def is_lfs_pointer(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(LFS_POINTER)) == LFS_POINTER


def why_lost(root: Path, name: str, *, is_shared: bool = False) -> LostFile:
    """Explain why a file can't be read. If episodes share it, it is a finding of its own, unless an LFS pointer."""
    if not (root / name).is_file():
        return LostFile("missing", f"{name} is missing. Download it again", name if is_shared else "missing")
    if is_lfs_pointer(root / name):
        return LostFile("missing", f"{name} {LFS_CAUSE}", "lfs")
    return LostFile("corrupt", f"{name} is damaged or truncated. Download it again", name if is_shared else "corrupt")


def check_metadata_size(name: str, size: int) -> None:
    if size > MAX_METADATA_BYTES:
        raise DatasetError(
            f"{name} has {size / 2**20:,.0f} MiB, past the limit of {MAX_METADATA_BYTES >> 20} MiB for metadata. "
            "Check that it is the right file, or download it again."
        )


def read_json(root: Path, name: str) -> JsonObject:
    try:
        check_metadata_size(name, (root / name).stat().st_size)
        stored = json.loads((root / name).read_bytes())
    except (FileNotFoundError, ValueError, RecursionError):
        stored = None
    if not isinstance(stored, dict):
        raise DatasetError(f"{why_lost(root, name).message}.")
    return stored


def typed(record: JsonObject, key: str, kind: type, where: str, default: object = None) -> Any:
    """`record[key]`, which must be of this `kind`. One that is absent or null is an error, without a `default`."""
    value = record.get(key)
    if value is None:
        if default is None:
            raise DatasetError(f"{where} lacks {key!r}. Add it, or download the file again.")
        return default
    if kind is int and isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, bool) or not isinstance(value, (int, float) if kind is float else kind):
        raise DatasetError(f"{where} has {key!r}: {reprlib.repr(value)}, where {_WORDING[kind]} belongs. Correct it.")
    return value
