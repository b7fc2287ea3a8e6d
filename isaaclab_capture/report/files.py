"""Reading a capture's files so that a damaged one costs only itself, and a growing one only what it has gained."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.errors import CaptureError
from isaaclab_capture.report.output import Output
from isaaclab_capture.report.steps_files import OpenSteps
from isaaclab_capture.storage.index import read_index

_BLOCK = 2**21  # bytes; they stay in the cache while they are searched


def check_version(record: JsonObject, known: int, what: str) -> None:
    if record["version"] != known:
        raise ValueError(f"{what} has version {record['version']}; a newer isaaclab-capture may read it")


@dataclass
class CaptureFiles:
    """What the readers of one capture's files share."""

    output: Output
    steps: OpenSteps
    name: str
    """Part of each address, which keeps those of different captures apart."""
    unreadable: dict[str, str] = field(default_factory=dict)
    """The files that could not be used in full, and why."""

    @contextmanager
    def tolerating(self, name: str) -> Iterator[None]:
        """Note a failure to read the file `name`, and go on. A report that can't be written is still an error."""
        try:
            yield
        except CaptureError:
            raise
        except Exception as error:
            self.unreadable[name] = reason_of(error)

    def json_file(self, path: Path) -> JsonObject:
        """The object in a JSON file, or an empty one if there is none to read. NaN and infinity become text."""
        with self.tolerating(path.name):
            if path.is_file():
                return dict(
                    json.loads(self.output.admit(path).read_bytes(), parse_constant=lambda name: str(float(name)))
                )
        return {}

    def json_lines(self, path: Path) -> list[JsonObject]:
        with self.tolerating(path.name):
            if path.is_file():
                return list(read_index(self.output.admit(path)))
        return []


def reason_of(error: Exception) -> str:
    """An error's text without the file's path, which is of no use once the page has moved."""
    return getattr(error, "strerror", None) or str(error) or type(error).__name__


class Tail:
    """Follows a file of lines, and reads only what has been added."""

    def __init__(self, path: Path, output: Output) -> None:
        self.path = path
        self.offset = 0
        self._output = output
        self._last_bytes = b""

    def is_replaced(self) -> bool:
        """Whether the file no longer has what was read last, as when a run was deleted and begun again."""
        try:
            with self.path.open("rb") as file:
                file.seek(self.offset - len(self._last_bytes))
                return file.read(len(self._last_bytes)) != self._last_bytes
        except OSError:
            return self.offset > 0

    def new_blocks(self) -> Iterator[tuple[int, bytes]]:
        """Whole lines, each block with its offset. A last line that is still being written is left for later."""
        if not self.path.is_file():
            return
        with self._output.admit(self.path).open("rb") as file:
            file.seek(self.offset)
            while block := file.read(_BLOCK) + file.readline():
                lines = block[: block.rfind(b"\n") + 1]
                if lines:
                    yield self.offset, lines
                    self.offset += len(lines)
                    self._last_bytes = lines[lines.rfind(b"\n", 0, -1) + 1 :]
                if len(lines) < len(block):
                    return


def within_run(stored: str | None, run: Path) -> str | None:
    """A stored path from the run's folder on, which stays true when the run is moved."""
    if stored is None:
        return None
    _, is_within, rest = f"/{Path(stored).as_posix()}".rpartition(f"/{run.name}/")
    return rest if is_within else stored
