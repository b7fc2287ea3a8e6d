"""A report's folder: the page, its scripts, and copies that are kept from one report to the next."""

import json
import os
import re
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import quote

from tqdm import tqdm

from isaaclab_capture.base.files import StrPath, write_bytes, writing
from isaaclab_capture.errors import OutputError
from isaaclab_capture.report.outlet import FORMAT_VERSION, SCRIPT_START, Outlet, Page, as_script
from isaaclab_capture.report.page import render

MARKER_FILE = "isaaclab-capture-report.json"
_SOURCE = re.compile("[0-9a-f]{12}")  # a `digest`
_REMEDY = "Check the free space, or name another folder for the report."


def check_folder(folder: StrPath) -> Path:
    """Refuse a folder with someone else's files, since a report replaces and deletes what is in its own."""
    path = Path(os.path.realpath(os.path.expanduser(folder)))
    if os.path.isfile(path) or not os.fspath(folder):
        raise OutputError(f"{os.fspath(folder)!r} is not a folder. Name a new or empty folder for the report.")
    if not os.path.exists(path / MARKER_FILE) and any(not entry.name.startswith(".") for entry in path.glob("*")):
        raise OutputError(f"{path} holds files that are not a report, and is kept. Name a new or empty folder.")
    return path


def _save(path: Path, data: bytes) -> None:
    with writing(path, _REMEDY):
        write_bytes(path, data, replace=True)


def _is_page_data(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return path.suffix == ".js" and file.read(len(SCRIPT_START)) == SCRIPT_START
    return False


class Site(Outlet):
    """Every address in it is relative, so the folder can move together with the run. `bar` counts the copies."""

    is_eager = True

    def __init__(self, folder: Path, bar: "tqdm[Any] | None" = None) -> None:
        self.folder = folder
        self._bar = bar
        self._written: set[Path] = set()
        self._cached: dict[str, set[str]] = {}
        """The names of the files in each folder of the cache that is in use."""
        self._folder_addresses: dict[Path, str] = {}
        self._write(folder / MARKER_FILE, json.dumps({"format_version": FORMAT_VERSION}).encode())

    def admit(self, path: Path) -> Path:
        return path

    def file(self, path: Path) -> str:
        folder = path.parent
        if folder not in self._folder_addresses:
            relative = os.path.relpath(folder, self.folder).replace(os.sep, "/")
            self._folder_addresses[folder] = quote(os.fsencode(relative))
        return f"{self._folder_addresses[folder]}/{quote(os.fsencode(path.name))}"

    def picture(self, source: str, name: str, make: Callable[[], bytes]) -> str:
        return self._keep(source, f"{name}.png", make)

    def kept_data(self, source: str, name: str, make: Callable[[], object]) -> str:
        return self._keep(source, f"{name}.js", lambda: as_script(make()))

    def data(self, source: str, name: str, make: Callable[[], object]) -> str:
        return self._write(self.folder / "data" / f"{name}.js", as_script(make()))

    def pages(self, name: str, make: Callable[[int], Page]) -> str:
        for number in count():
            page = make(number)
            self._write(self.folder / "data" / f"{name}_{number}.js", as_script(page._asdict()))
            if not page.has_more:
                break
        return f"data/{name}_*.js?{time.time_ns():x}"

    def _keep(self, source: str, name: str, make: Callable[[], bytes]) -> str:
        """A file that lasts for as long as reports ask for its source."""
        if source not in self._cached:
            folder = self.folder / "cache" / source
            with writing(folder, _REMEDY):
                folder.mkdir(parents=True, exist_ok=True)
                self._cached[source] = set(os.listdir(folder))
        if name not in self._cached[source]:
            _save(self.folder / "cache" / source / name, make())
            self._cached[source].add(name)
            if self._bar is not None:
                self._bar.update()
        return f"cache/{source}/{name}"

    def _write(self, path: Path, data: bytes) -> str:
        self._written.add(path)
        with writing(path, _REMEDY):
            path.parent.mkdir(parents=True, exist_ok=True)
            is_unchanged = path.is_file() and path.read_bytes() == data
        if not is_unchanged:
            _save(path, data)
        # Where a web server shows the folder, a browser must not reuse the file of an earlier report.
        return f"{path.relative_to(self.folder).as_posix()}?{zlib.crc32(data):08x}"

    def _asset(self, name: str, content: bytes) -> str:
        return self._write(self.folder / "assets" / name, content)

    def finish(self, template: str, **context: object) -> Path:
        """Write the page, remove what only earlier reports needed, and return the page's path."""
        page = self.folder / "index.html"
        self._write(page, render(template, self._asset, **context))
        self._remove_stale()
        return page

    def _remove_stale(self) -> None:
        """Only what a report writes, since a user may keep files here too. The few assets are just replaced."""
        for folder in self.folder.glob("cache/*/"):
            if folder.name not in self._cached and _SOURCE.fullmatch(folder.name) and not folder.is_symlink():
                for path in folder.iterdir():
                    if path.suffix == ".png" or _is_page_data(path):
                        path.unlink(missing_ok=True)
                with suppress(OSError):
                    folder.rmdir()
        for path in filter(_is_page_data, set(self.folder.glob("data/*.js")) - self._written):
            path.unlink(missing_ok=True)
