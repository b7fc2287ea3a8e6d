"""What the readers of a capture's files share."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.errors import CaptureError
from isaaclab_capture.report.outlet import Outlet
from isaaclab_capture.report.steps_files import OpenSteps
from isaaclab_capture.storage.index import read_index


def check_version(record: JsonObject, known: int, what: str) -> None:
    if record["version"] != known:
        raise ValueError(f"{what} has version {record['version']}; a newer isaaclab-capture may read it")


@dataclass
class Reading:
    """The reading of one capture."""

    outlet: Outlet
    steps: OpenSteps
    name: str
    """Sets its addresses apart from those of other captures."""
    unreadable: dict[str, str] = field(default_factory=dict)
    """The files that could not be used in full, and why."""

    @contextmanager
    def tolerating(self, name: str) -> Iterator[None]:
        """One damaged file costs only what it holds. A report that can't be written is still an error."""
        try:
            yield
        except CaptureError:
            raise
        except Exception as error:
            self.unreadable[name] = reason_of(error)

    def json_file(self, path: Path) -> JsonObject:
        """Empty if there is none to read. A number that is not finite is text."""
        with self.tolerating(path.name):
            if path.is_file():
                return dict(
                    json.loads(self.outlet.admit(path).read_bytes(), parse_constant=lambda name: str(float(name)))
                )
        return {}

    def json_lines(self, path: Path) -> list[JsonObject]:
        with self.tolerating(path.name):
            if path.is_file():
                return list(read_index(self.outlet.admit(path)))
        return []


def reason_of(error: Exception) -> str:
    """Without the file's path, which is of no use once the page has moved."""
    return getattr(error, "strerror", None) or str(error) or type(error).__name__
