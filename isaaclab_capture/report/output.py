"""How a page gets its data, pictures and scripts: the interface, and a report that is written into a folder."""

import hashlib
import json
import os
import re
import time
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import jinja2
from markupsafe import Markup, escape
from tqdm import tqdm

from isaaclab_capture.base.files import StrPath, write_bytes, writing
from isaaclab_capture.base.json_numbers import json_number
from isaaclab_capture.base.messages import counted
from isaaclab_capture.errors import OutputError

FORMAT_VERSION = 3
"""It goes up when the form of kept data changes, so that an earlier report's is made again."""
SCRIPT_START = b"receiveData("
_USUAL_DIGITS = 4
_SHOWN_DIGITS = 7  # those of a float32

Publish = Callable[[str, bytes], str]
"""It takes the name and the content of a script, a style or an icon, and gives its address."""

_HERE = Path(__file__).parent

MARKER_FILE = "isaaclab-capture-report.json"
_SOURCE = re.compile("[0-9a-f]{12}")  # a `digest`
_REMEDY = "Check the free space, or name another folder for the report."


class Page(NamedTuple):
    """One part of a long list."""

    items: list[object]
    has_more: bool
    is_settled: bool
    """Whether the page will stay as it is while the run goes on, so that a browser may keep it."""


class Output(ABC):
    """Gives each thing that a page needs an address. `FolderOutput` writes it, and `ServedOutput` serves it.

    Most methods take a function that makes the thing. A `source` is a `digest` of what it is made from: with the same
    source and name, it is the same thing.
    """

    is_eager: bool
    """Everything is made at once, so all that is missing or broken is known beforehand."""

    @abstractmethod
    def admit(self, path: Path) -> Path:
        """Return `path`, or raise `PermissionError` if a page must not show it. All of a run is read through this."""

    @abstractmethod
    def file(self, path: Path) -> str:
        """The address of a run's own picture or clip."""

    @abstractmethod
    def picture(self, source: str, name: str, make: Callable[[], bytes]) -> str:
        """The address of a PNG."""

    @abstractmethod
    def kept_data(self, source: str, name: str, make: Callable[[], object]) -> str:
        """The address of a value that is costly to make, and so is kept. Its pictures have the same source."""

    @abstractmethod
    def data(self, source: str, name: str, make: Callable[[], object]) -> str:
        """The address of a value that is unique by its name, and changes as the run goes on."""

    @abstractmethod
    def pages(self, name: str, make: Callable[[int], Page]) -> str:
        """The address of a long list, in which `*` stands for the number of a page."""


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


def _asset(publish: Publish, name: str, parts: Sequence[str] = ()) -> str:
    """A file of `static`, or several joined under `name`, since each request costs a round trip through ssh."""
    files = [f"{part}{Path(name).suffix}" for part in parts] or [name]
    return publish(Path(name).name, b"\n".join((_HERE / "static" / file).read_bytes() for file in files))


def figure(value: float | None) -> str:
    """A number in few digits, but with enough that a fraction does not read as a whole number."""
    if value is None:
        return "–"
    for digits in range(_USUAL_DIGITS, _SHOWN_DIGITS + 1):
        text = f"{value:.{digits}g}"
        if not text.lstrip("-").isdecimal() or float(text) == value:
            break
    return text


def _with_code(text: str) -> Markup:
    """`text` as HTML, with what stands between backticks as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def templates_in(folder: Path) -> jinja2.Environment:
    """The templates of `folder`, with escaping on and the filters that all pages share."""
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folder),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters.update(commas="{:,}".format, figure=figure, counted=counted, with_code=_with_code)
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return pages


def render(template: str, publish: Publish, **context: object) -> bytes:
    """The HTML of a page. Its scripts and styles are handed to `publish`."""
    text = templates_in(_HERE / "templates").get_template(template).render(asset=partial(_asset, publish), **context)
    return text.encode(errors="backslashreplace")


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


class FolderOutput(Output):
    """Writes a report's folder. Addresses are relative, so it can move with the run. `bar` counts the copies."""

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
        """Delete the data and pictures of earlier reports, and nothing else: a user may keep files here too."""
        for folder in self.folder.glob("cache/*/"):
            if folder.name not in self._cached and _SOURCE.fullmatch(folder.name) and not folder.is_symlink():
                for path in folder.iterdir():
                    if path.suffix == ".png" or _is_page_data(path):
                        path.unlink(missing_ok=True)
                with suppress(OSError):
                    folder.rmdir()
        for path in filter(_is_page_data, set(self.folder.glob("data/*.js")) - self._written):
            path.unlink(missing_ok=True)
