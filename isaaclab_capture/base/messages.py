"""What the package says on the terminal."""

import contextlib
import logging
import sys
from collections.abc import Iterable
from typing import TextIO

_log = logging.getLogger("isaaclab_capture")


def printable(text: str) -> str:
    """Spell out control characters other than newlines, so that a name can't drive the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else c.encode("unicode_escape").decode() for c in text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def list_briefly(names: Iterable[str], most: int) -> str:
    """Such as "a, b and 3 more". A name that repeats counts once."""
    distinct = list(dict.fromkeys(names))
    more = f" and {len(distinct) - most} more" if len(distinct) > most else ""
    return ", ".join(distinct[:most]) + more


def inform(text: str) -> None:
    """Print a status line."""
    _print(text, sys.stdout)


def show_progress(text: str) -> None:
    """Print a line that depends on timing, and so has no place in the program's own output."""
    _print(text, sys.stderr)


def _print(text: str, stream: TextIO) -> None:
    # A closed or full stream is no reason to end training, nor is one in which a signal has interrupted a print.
    with contextlib.suppress(OSError, ValueError, RuntimeError):
        print(f"[isaaclab-capture] {printable(text)}", file=stream, flush=True)


def warn(text: str) -> None:
    """Warn through `logging`, which unlike `warnings` can't be turned into an exception."""
    _log.warning("[isaaclab-capture] Warning: %s", printable(text))


class Once:
    """Gives each warning a single time, however often its cause recurs."""

    def __init__(self) -> None:
        self._seen: set[object] = set()

    def warn(self, key: object, text: str) -> None:
        if key not in self._seen:
            self._seen.add(key)
            warn(text)
