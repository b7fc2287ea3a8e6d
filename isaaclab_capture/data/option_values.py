"""The kinds of value that an option takes, read as people type them."""

import math
import numbers
import os
import re
import shlex
import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from isaaclab_capture.base.plugins import plugin_names, suggest
from isaaclab_capture.base.sizes import format_size, parse_size
from isaaclab_capture.data.axes import Axes
from isaaclab_capture.data.ignored import COLLAPSE, CRASH, EXCEPTION, Ignored, kinds_of_checks
from isaaclab_capture.errors import ConfigError

_SOURCES = ("auto", "scene", "observation", "render")


def _spell(value: object) -> object:
    if isinstance(value, tuple):
        return ",".join(value) or None
    return value


@dataclass(frozen=True)
class ValueKind:
    """How an option's value is parsed, shown in `--help`, and stored on a namespace."""

    metavar: str
    parse: Callable[[object], object]
    """From text or a Python value to the setting. Raises `ConfigError`."""
    on_namespace: Callable[[str], object] = str
    """What argparse stores. Lists and sizes stay text, as scripts that log their arguments expect."""
    spell: Callable[[object], object] = _spell
    """From a default setting to what argparse stores for it."""


def _items(value: object) -> list[str]:
    """The distinct entries of a comma list or a sequence, in order."""
    parts = value if isinstance(value, Iterable) and not isinstance(value, str) else str(value).split(",")
    stripped = (str(part).strip() for part in parts)
    items = list(dict.fromkeys(item for item in stripped if item))
    if not items:
        raise ConfigError(f"{value!r} is an empty list. Give one or more values with commas between them.")
    return items


def _count(value: object) -> int:
    text = str(int(value)) if isinstance(value, numbers.Integral) else str(value)
    if not re.fullmatch(r"\s*[+-]?\d+(_\d+)*\s*", text):
        raise ConfigError(f"{value!r} is not a whole number. Give 0 or more, such as 4.")
    if int(text) < 0:
        raise ConfigError(f"{value} is negative. Give 0 or more.")
    return int(text)


def _at_least_one(value: object) -> int:
    if str(value).strip().startswith("-") or _count(value) == 0:
        raise ConfigError(f"{value} is too few steps. Give 1 or more.")
    return _count(value)


def _choice(value: object, choices: tuple[str, ...]) -> str:
    if value not in choices:
        raise ConfigError(f"{value!r} is not a known value. {suggest(str(value), choices)}")
    return str(value)


def _formats(value: object) -> tuple[str, ...]:
    known = plugin_names("sink")
    formats = _items(value) if str(value).strip(", ") else [""]
    for name in formats:
        if name not in known:
            raise ConfigError(f"Unsupported sensor capture output format: {name!r}. {suggest(name, known)}")
    return tuple(formats)


def _sources(value: object) -> tuple[str, ...]:
    sources = tuple(_choice(item, _SOURCES) for item in _items(value))
    if "auto" in sources and len(sources) > 1:
        raise ConfigError(f"{value!r} mixes 'auto' with named sources. Give 'auto' alone, or only names.")
    return sources


def _axes_by_key(value: object) -> dict[str | None, Axes]:
    by_key = {}
    for text in _items(value):
        match = re.fullmatch(r"(?:(.+)=)?((?i:hwc|chw))(?::([134]))?", text)
        if not match:
            raise ConfigError(f"{text!r} is no layout. Write [KEY=]hwc or [KEY=]chw, and maybe :1, :3 or :4 after it.")
        key, order, channels = match.groups()
        by_key[key] = Axes(order.lower() == "chw", int(channels) if channels else None)
    return by_key


def _memory(value: object) -> int:
    size = parse_size(value)
    if not size:
        raise ConfigError(f"{value!r} leaves no room. Give a size such as 256MB.")
    return size


def _spell_size(size: object) -> str:
    return format_size(parse_size(size)).replace(" ", "")


def _positive(value: object) -> float:
    try:
        number = float(value)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        number = math.nan
    if not 0 < number < math.inf:
        raise ConfigError(f"{value!r} is not a positive number. Give one such as 10 or 0.5.")
    return number


def _ignored(value: object) -> tuple[str, ...]:
    return Ignored.parse(_items(value), kinds_of_checks() | {COLLAPSE, CRASH, EXCEPTION}).rules


def _switch(value: object) -> bool:
    return _choice(str(value).strip().lower(), ("true", "false", "1", "0")) in ("true", "1")


def _command(value: object) -> tuple[str, ...]:
    """A command's words, with the program's full path. An error quotes no other word, which may be a secret."""
    try:
        words = list(map(str, value)) if isinstance(value, list | tuple) else shlex.split(str(value))
    except ValueError as error:
        raise ConfigError(f"The command can't be split into words: {str(error).lower()}. Mend its quotes.") from None
    if not words:
        raise ConfigError("The command is empty. Give a program and its arguments, in quotes.")
    if (program := shutil.which(os.path.expanduser(words[0]))) is None:
        raise ConfigError(f"{words[0]!r} is no program that can be run. Give one on the PATH, or an executable file.")
    return os.path.abspath(program), *words[1:]


def one_of(*choices: str) -> ValueKind:
    return ValueKind(f"{{{','.join(choices)}}}", lambda value: _choice(value, choices))


SWITCH = ValueKind("", _switch)
COMMAND = ValueKind("COMMAND", _command)
COUNT = ValueKind("N", _count, int)
STEPS = ValueKind("STEPS", _count, int)
SOME_STEPS = ValueKind("STEPS", _at_least_one, int)
INTERVAL = ValueKind("STEPS", lambda value: max(_count(value), 1), int)
POSITIVE = ValueKind("X", _positive, float)
DISK_SIZE = ValueKind("SIZE", parse_size, spell=_spell_size)
MEMORY_SIZE = ValueKind("SIZE", _memory, spell=_spell_size)
ENV_IDS = ValueKind("LIST", lambda value: tuple(dict.fromkeys(map(_count, _items(value)))))
GLOBS = ValueKind("LIST", lambda value: tuple(_items(value)))
NAMES = ValueKind("LIST", lambda value: () if value == "off" else tuple(_items(value)))
FORMATS = ValueKind("LIST", _formats)
SOURCES = ValueKind("LIST", _sources)
IGNORED = ValueKind("LIST", _ignored)
AXES = ValueKind("LIST", _axes_by_key)
