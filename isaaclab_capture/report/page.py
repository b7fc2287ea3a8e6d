"""The HTML of a page, and its scripts and styles."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import jinja2

from isaaclab_capture.base.messages import counted
from isaaclab_capture.report.wording import figure

Publish = Callable[[str, bytes], str]
"""It takes the name and the content of a script, a style or an icon, and gives its address."""

_HERE = Path(__file__).parent


def _asset(publish: Publish, name: str, parts: Sequence[str] = ()) -> str:
    """A file of `static`, or several joined under `name`, since each request costs a round trip through ssh."""
    files = [f"{part}{Path(name).suffix}" for part in parts] or [name]
    return publish(Path(name).name, b"\n".join((_HERE / "static" / file).read_bytes() for file in files))


def render(template: str, publish: Publish, **context: object) -> bytes:
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters.update(commas="{:,}".format, figure=figure, counted=counted)
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    text = pages.get_template(template).render(asset=partial(_asset, publish), **context)
    return text.encode(errors="backslashreplace")
