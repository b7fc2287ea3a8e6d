"""The addresses of a served page. A request can name only what the page was given, and never a path."""

import os
from collections import OrderedDict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from isaaclab_capture.report.outlet import Outlet, Page, as_script, digest
from isaaclab_capture.report.reading import reason_of

Resource = Callable[[], bytes | Path]
"""It gives the content, or the file that has it."""

_MOST_PICTURES = 100_000  # some 50 MB of addresses, and many times what an open page holds


def _script(make: Callable[[], object]) -> bytes:
    """The page shows the reason for a failure in place of the data."""
    try:
        return as_script(make())
    except Exception as error:
        return as_script({"error": f"This can't be read: {reason_of(error)}."})


class Served(Outlet):
    """It reads nothing from outside the folders `roots`, which are free of links."""

    is_eager = False

    def __init__(self, roots: Sequence[Path]) -> None:
        self._roots = roots
        self._lasting: dict[str, Resource] = {}
        self._lists: dict[str, Callable[[int], Page]] = {}
        self._pictures: OrderedDict[str, Resource] = OrderedDict()

    def resource(self, address: str) -> Resource | None:
        """`address` is relative to the page, and has no query."""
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
