"""Serving the page of live runs, to this machine alone, and there only to whoever was given its address."""

import io
import os
import re
import secrets
import socketserver
import sys
import threading
import time
import uuid
from collections import OrderedDict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path, PurePosixPath
from typing import BinaryIO
from urllib.parse import parse_qs

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.errors import CaptureError, ConfigError
from isaaclab_capture.report.files import reason_of
from isaaclab_capture.report.find import StoredRun
from isaaclab_capture.report.output import Output, Page, as_script, digest, render
from isaaclab_capture.report.run import TEMPLATE, Runs

Resource = Callable[[], bytes | Path]
"""It gives the content, or the file that has it."""

_MOST_PICTURES = 100_000  # some 50 MB of addresses, and many times what an open page holds

HOST = "127.0.0.1"
DEFAULT_PORT = 6007  # beside TensorBoard's
_PAGE = "index.html"
_OUTLINE = "outline.js"
_SEARCH_SECONDS = 5.0  # between two searches for a newer run
# With any port, since ssh may forward another. Another name may be a site's own, which it has pointed here.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?", re.IGNORECASE)
_RANGE = re.compile(r"bytes=(\d{1,18})-(\d{0,18})")
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".mp4": "video/mp4",
}
# So that no other site in the user's browser can load the data as a script, or frame the page.
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def _script(make: Callable[[], object]) -> bytes:
    """The page shows the reason for a failure in place of the data."""
    try:
        return as_script(make())
    except Exception as error:
        return as_script({"error": f"This can't be read: {reason_of(error)}."})


class ServedOutput(Output):
    """Makes things when a request names their address, which is never a path. It reads only within `roots`."""

    is_eager = False

    def __init__(self, roots: Sequence[Path]) -> None:
        self._roots = roots
        self._lasting: dict[str, Resource] = {}
        self._lists: dict[str, Callable[[int], Page]] = {}
        self._pictures: OrderedDict[str, Resource] = OrderedDict()

    def resource(self, address: str) -> Resource | None:
        """What lies at an address, which is relative to the page and has no query. None if it is unknown."""
        name, _, number = address.removesuffix(".js").rpartition("_")
        if name in self._lists and number.isdecimal() and number.isascii():
            return partial(_script, lambda: self._lists[name](int(number))._asdict())
        return self._lasting.get(address) or self._pictures.get(address)

    def admit(self, path: Path) -> Path:
        target = Path(os.path.realpath(path))
        if not any(map(target.is_relative_to, self._roots)):
            raise PermissionError("a link leads out of the run, and nothing from there is served")
        return path

    def asset(self, name: str, content: bytes) -> str:
        self._lasting[f"assets/{name}"] = partial(bytes, content)
        return f"assets/{name}"

    def file(self, path: Path) -> str:
        # Again when it is sent, since a link may have taken its place by then.
        return self._add_picture(f"files/{digest(str(path))}{path.suffix}", partial(self.admit, self.admit(path)))

    def picture(self, source: str, name: str, make: Callable[[], bytes]) -> str:
        return self._add_picture(f"pictures/{source}/{name}.png", make)

    def _add_picture(self, address: str, resource: Resource) -> str:
        self._pictures[address] = resource
        self._pictures.move_to_end(address)
        if len(self._pictures) > _MOST_PICTURES:
            self._pictures.popitem(last=False)
        return address

    def kept_data(self, source: str, name: str, make: Callable[[], object]) -> str:
        return self.data(source, f"{source}_{name}", make)

    def data(self, source: str, name: str, make: Callable[[], object]) -> str:
        self._lasting[f"data/{name}.js"] = partial(_script, make)
        return f"data/{name}.js?{source}"

    def pages(self, name: str, make: Callable[[int], Page]) -> str:
        self._lists[f"data/{name}"] = make
        return f"data/{name}_*.js"


class ReportServer(socketserver.ThreadingTCPServer):
    """Serves the page of some runs, and writes nothing. It listens once made, and answers in `serve_forever`.

    `find_again` gives the runs to show by now. When those are others, open pages load anew.
    """

    daemon_threads = True
    allow_reuse_address = sys.platform != "win32"  # where it would let two servers share a port
    request_queue_size = 64  # a page asks for many pictures at once

    def __init__(
        self, runs: Sequence[StoredRun], port: int, find_again: Callable[[], Sequence[StoredRun]] | None = None
    ) -> None:
        self.token = secrets.token_urlsafe(24)
        self.is_closed = False
        self._lock = threading.Lock()
        self._find_again = find_again
        self._searched_at = time.monotonic()
        self._show(runs)
        super().__init__((HOST, port), _Handler)

    def _show(self, runs: Sequence[StoredRun]) -> None:
        self._folders = [run.folder for run in runs]
        self._output = ServedOutput(self._folders)
        self._runs = Runs(runs, self._output)
        self._identity = uuid.uuid4().hex

    def _follow_newer_runs(self) -> None:
        if self._find_again is not None and time.monotonic() - self._searched_at > _SEARCH_SECONDS:
            with suppress(CaptureError, OSError):
                runs = self._find_again()
                if [run.folder for run in runs] != self._folders:
                    self._runs.close()
                    self._show(runs)
            self._searched_at = time.monotonic()

    @property
    def port(self) -> int:
        return self.server_address[1]

    @property
    def address(self) -> str:
        return f"http://{HOST}:{self.port}/?token={self.token}"

    def server_close(self) -> None:
        super().server_close()
        with self._lock:
            self.is_closed = True
            self._runs.close()

    def handle_error(self, request: object, client_address: object) -> None:
        if not isinstance(sys.exc_info()[1], ConnectionError):  # a browser drops what it no longer needs
            super().handle_error(request, client_address)  # type: ignore[arg-type]

    def content(self, address: str, query: str) -> bytes | Path | None:
        """What lies at an address of the page, or the file that has it."""
        with self._lock:
            if address in (_PAGE, _OUTLINE):
                self._follow_newer_runs()
            if address == _PAGE:
                return render(TEMPLATE, self._output.asset, outline=self._outline())
            if address == _OUTLINE:  # the query is the version that the page has
                outline = self._outline()
                return as_script(None if query == outline["version"] else outline)
            resource = self._output.resource(address)
            return None if resource is None else resource()

    def _outline(self) -> JsonObject:
        outline = self._runs.outline()
        return outline | {"server": self._identity, "version": digest(self._identity, outline)}


class _Handler(BaseHTTPRequestHandler):
    server: ReportServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True  # or each small reply waits 40 ms

    def log_message(self, format: str, *args: object) -> None:
        pass

    def do_GET(self) -> None:
        if self.server.is_closed:  # a browser's open connection outlives the listening
            self.close_connection = True
            return
        if not _OWN_HOST.fullmatch(self.headers.get("Host", "")):
            self.send_error(HTTPStatus.FORBIDDEN, explain=f"Only requests to {HOST} or localhost are answered")
            return
        path, _, query = self.path.partition("?")
        cookies = (part.strip().partition("=") for part in self.headers.get("Cookie", "").split(";"))
        given = [*parse_qs(query).get("token", []), *(value for name, _, value in cookies if name == self._cookie)]
        if not any(secrets.compare_digest(each.encode(errors="replace"), self.server.token.encode()) for each in given):
            self.send_error(HTTPStatus.FORBIDDEN, explain="Open the whole address that report --serve has printed")
            return
        address = path.removeprefix("/") or _PAGE
        try:
            content = self.server.content(address, query)
            body = content.open("rb") if isinstance(content, Path) else content
        except Exception as error:
            self.send_error(HTTPStatus.NOT_FOUND, explain=f"It can't be read: {error}")
            return
        if body is None:
            self.send_error(HTTPStatus.NOT_FOUND, explain="The report has no such address")
            return
        with io.BytesIO(body) if isinstance(body, bytes) else body as file:
            self._send(file, _TYPES[PurePosixPath(address).suffix])

    @property
    def _cookie(self) -> str:
        """The cookie's name. It has the port, since a browser shares cookies between two servers' ports."""
        return f"isaaclab-capture-{self.headers['Host'].partition(':')[2]}"

    def _send(self, file: BinaryIO, content_type: str) -> None:
        """Send a file, or the range of it that a browser asks for to seek in a clip."""
        size = file.seek(0, os.SEEK_END)
        start, stop = 0, size
        wanted = _RANGE.fullmatch(self.headers.get("Range", ""))
        if wanted and int(wanted[1]) <= min(int(wanted[2] or size), size - 1):
            start, stop = int(wanted[1]), min(int(wanted[2] or size) + 1, size)
            self.send_response(HTTPStatus.PARTIAL_CONTENT)
            self.send_header("Content-Range", f"bytes {start}-{stop - 1}/{size}")
        else:
            self.send_response(HTTPStatus.OK)
        own = {"Content-Type": content_type, "Content-Length": str(stop - start), "Accept-Ranges": "bytes"}
        own["Set-Cookie"] = f"{self._cookie}={self.server.token}; Path=/; HttpOnly; SameSite=Strict"
        for name, value in (_HEADERS | own).items():
            self.send_header(name, value)
        self.end_headers()
        file.seek(start)
        if stop > start:
            self.connection.sendfile(file, start, stop - start)


def open_server(
    runs: Sequence[StoredRun], port: int | None, find_again: Callable[[], Sequence[StoredRun]] | None = None
) -> ReportServer:
    """Start listening on `port`. Without one, take the default or, if that is taken, any."""
    try:
        return ReportServer(runs, DEFAULT_PORT if port is None else port, find_again)
    except (OSError, OverflowError) as error:
        if port is None:
            return open_server(runs, 0, find_again)
        cause = getattr(error, "strerror", None) or "a port is a number from 0 to 65535"
        raise ConfigError(f"Can't listen on port {port} of {HOST}: {cause}. Give another --port.") from error
