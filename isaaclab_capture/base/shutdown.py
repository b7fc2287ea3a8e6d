"""Getting queued work to the disk when the process ends, however it ends."""

import atexit
import multiprocessing.util
import os
import signal
import threading
from types import FrameType
from typing import Any, Protocol

_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGINT", "SIGHUP") if hasattr(signal, name)]


class Closable(Protocol):
    active: bool

    def flush(self) -> None: ...
    def close(self) -> None: ...


_open: list[Closable] = []
_hooked_process: int | None = None


class _FlushFirst:
    """A signal handler that flushes, and then does what the program would have done without it."""

    def __init__(self, previous: Any) -> None:
        self.previous = previous
        self._flushing = False

    def __call__(self, number: int, frame: FrameType | None) -> None:
        # A second signal doesn't wait again, so a hung disk can't make the process unkillable.
        if not self._flushing:
            self._flushing = True
            try:
                for item in list(_open):
                    item.flush()
            finally:
                self._flushing = False
        if callable(self.previous):
            self.previous(number, frame)
        else:
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)


def _close_all() -> None:
    for item in list(_open):
        item.close()


def register(item: Closable) -> None:
    """Close `item` at exit, and flush it before a signal may end the process."""
    global _hooked_process
    _open.append(item)
    if _hooked_process != os.getpid():
        _hooked_process = os.getpid()
        atexit.register(_close_all)
        # Workers of `multiprocessing` leave without running `atexit`.
        multiprocessing.util.Finalize(None, _close_all, exitpriority=0)
    if threading.current_thread() is threading.main_thread():
        for number in _SIGNALS:
            previous = signal.getsignal(number)
            # KeyboardInterrupt ends in `atexit`, and a handler set from C (None) couldn't be called from ours.
            harmless = previous in (signal.SIG_IGN, signal.default_int_handler, None)
            if not harmless and not isinstance(previous, _FlushFirst):
                signal.signal(number, _FlushFirst(previous))


def unregister(item: Closable) -> None:
    if item in _open:
        _open.remove(item)
    if not _open and threading.current_thread() is threading.main_thread():
        for number in _SIGNALS:
            if isinstance(handler := signal.getsignal(number), _FlushFirst):
                signal.signal(number, handler.previous)


def _disown_all() -> None:
    """A forked child has none of the threads, and must not write its parent's frames again."""
    while _open:
        _open.pop().active = False


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_all)
