"""A report's folder: the page, its scripts, and copies that are kept from one report to the next."""

import hashlib
import json
import os
import shutil
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2

from isaaclab_capture.base.errors import OutputError
from isaaclab_capture.base.files import StrPath, write_bytes, writing
from isaaclab_capture.base.json_numbers import json_number
from isaaclab_capture.base.sizes import format_size

FORMAT_VERSION = 1
MARKER_FILE = "isaaclab-capture-report.json"
_REMEDY = "Check the free space, or name another folder for the report."
_SHOWN_DIGITS = 6
_HERE = Path(__file__).parent


def check_folder(folder: StrPath) -> Path:
    """Refuse a folder with someone else's files, since a report replaces and deletes what is in its own."""
    path = Path(os.path.realpath(os.path.expanduser(folder)))
    if os.path.isfile(path) or not os.fspath(folder):
        raise OutputError(f"{os.fspath(folder)!r} is not a folder. Name a new or empty folder for the report.")
    if not os.path.exists(path / MARKER_FILE) and any(not entry.name.startswith(".") for entry in path.glob("*")):
        raise OutputError(f"{path} holds files that are not a report, and is kept. Name a new or empty folder.")
    return path


def save(path: Path, data: bytes) -> None:
    with writing(path, _REMEDY):
        write_bytes(path, data, replace=True)


def remembered(path: Path, make: Callable[[], Any]) -> Any:
    """What `make` returned when a report last asked."""
    with suppress(OSError, ValueError):
        return json.loads(path.read_bytes())
    value = make()
    save(path, as_json(value))
    return value


def as_json(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":"), allow_nan=False).encode()


def shown_number(value: float) -> float | str:
    """`value` for a page's data, with no more digits than the page shows."""
    return json_number(float(f"{value:.{_SHOWN_DIGITS}g}"))


def file_identity(path: Path) -> tuple[str, int, int]:
    """What stays the same when a finished file is moved, and changes when it is replaced."""
    status = path.stat()
    return path.name, status.st_size, int(status.st_mtime)


def digest(*identity: object) -> str:
    return hashlib.sha256(ascii((FORMAT_VERSION, identity)).encode()).hexdigest()[:12]


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _figure(value: float | None) -> str:
    return "–" if value is None else f"{value:.4g}"


class Site:
    """Every address in it is relative, so the folder can move together with the run."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._used: set[Path] = set()
        self._write(folder / MARKER_FILE, as_json({"format_version": FORMAT_VERSION}))

    def url(self, path: StrPath) -> str:
        return quote(os.fsencode(os.path.relpath(path, self.folder).replace(os.sep, "/")))

    def cache(self, *identity: object) -> Path:
        """A folder for what is made from one source. It lasts while reports ask for the same `identity`."""
        folder = self.folder / "cache" / digest(*identity)
        with writing(folder, _REMEDY):
            folder.mkdir(parents=True, exist_ok=True)
        self._used.add(folder)
        return folder

    def data(self, path: Path, value: object) -> str:
        """Store `value` as a script, which unlike JSON a page may load from disk. Returns its address."""
        return self._write(path, b"receiveData(" + as_json(value) + b");\n")

    def _write(self, path: Path, data: bytes) -> str:
        self._used.add(path)
        with writing(path, _REMEDY):
            path.parent.mkdir(parents=True, exist_ok=True)
            unchanged = path.is_file() and path.read_bytes() == data
        if not unchanged:
            save(path, data)
        # Where a web server shows the folder, a browser must not reuse the file of an earlier report.
        return f"{self.url(path)}?{zlib.crc32(data):08x}"

    def _asset(self, name: str) -> str:
        return self._write(self.folder / "assets" / name, (_HERE / "static" / name).read_bytes())

    def finish(self, template: str, **context: object) -> Path:
        """Write the page, remove what only earlier reports needed, and return the page's path."""
        pages = jinja2.Environment(
            loader=jinja2.FileSystemLoader(_HERE / "templates"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        pages.filters.update(size=format_size, commas="{:,}".format, figure=_figure, counted=_counted)
        pages.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
        text = pages.get_template(template).render(asset=self._asset, **context)
        page = self.folder / "index.html"
        self._write(page, text.encode(errors="backslashreplace"))
        for stale in set(self.folder.glob("cache/*/")) - self._used:
            shutil.rmtree(stale, ignore_errors=True)
        for stale in set(self.folder.glob("data/*.js")) - self._used:
            stale.unlink(missing_ok=True)
        return page
