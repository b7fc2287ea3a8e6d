"""How data and pictures reach a page: written into a folder beforehand, or served when they are asked for."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from isaaclab_capture.base.json_numbers import json_number

FORMAT_VERSION = 3
"""It goes up when the form of kept data changes, so that an earlier report's is made again."""
SCRIPT_START = b"receiveData("
_SHOWN_DIGITS = 7  # those of a float32


class Page(NamedTuple):
    """One part of a long list."""

    items: list[object]
    has_more: bool
    is_settled: bool
    """It will stay as it is while the run goes on."""


class Outlet(ABC):
    """Most methods take a function that makes a thing, and return the address at which a page gets it.

    A `source` is a `digest` of what the thing is made from. With the same source and name, it is the same thing.
    """

    is_eager: bool
    """Everything is made at once, so all that is missing or broken is known beforehand."""

    @abstractmethod
    def admit(self, path: Path) -> Path:
        """`path`, if a page may be shown what it holds. Every file of a run is read through this."""

    @abstractmethod
    def file(self, path: Path) -> str:
        """A run's own picture or clip."""

    @abstractmethod
    def picture(self, source: str, name: str, make: Callable[[], bytes]) -> str:
        """A PNG."""

    @abstractmethod
    def kept_data(self, source: str, name: str, make: Callable[[], object]) -> str:
        """A value that is costly to make, and whose pictures have the same source."""

    @abstractmethod
    def data(self, source: str, name: str, make: Callable[[], object]) -> str:
        """A value that is unique by its name, and changes as the run goes on."""

    @abstractmethod
    def pages(self, name: str, make: Callable[[int], Page]) -> str:
        """A long list. In the address, `*` stands for the number of a page."""


def as_script(value: object) -> bytes:
    """A page on disk may load a script, but no JSON."""
    return SCRIPT_START + json.dumps(value, separators=(",", ":"), allow_nan=False).encode() + b");\n"


def shown_number(value: float) -> float | str:
    """`value` for a page's data, with no more digits than the page shows."""
    return json_number(float(f"{value:.{_SHOWN_DIGITS}g}"))


def digest(*identity: object) -> str:
    return hashlib.sha256(ascii((FORMAT_VERSION, identity)).encode()).hexdigest()[:12]


def file_identity(path: Path) -> tuple[str, int, int]:
    """What stays the same when a finished file is moved, and changes when it is replaced."""
    status = path.stat()
    return path.name, status.st_size, int(status.st_mtime)


def file_version(path: Path) -> tuple[int, ...]:
    """What changes whenever a file or a folder does, ending with its time. Empty while there is none."""
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns
