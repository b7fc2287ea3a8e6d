"""What the package says on the terminal."""

import contextlib
import logging

_log = logging.getLogger("isaaclab_capture")


def printable(text: str) -> str:
    """Spell out control characters other than newlines, so that a name can't drive the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else c.encode("unicode_escape").decode() for c in text)


def inform(text: str) -> None:
    """Print a status line. A closed or full stdout is no reason to end training."""
    with contextlib.suppress(OSError, ValueError):
        print(f"[isaaclab-capture] {printable(text)}", flush=True)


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
