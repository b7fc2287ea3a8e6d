"""Getting queued work to the disk when its owner is dropped or the process ends, however it ends."""

import atexit
import builtins
import functools
import gc
import multiprocessing.util
import os
import sys
import threading
import weakref
from collections.abc import Callable
from typing import Any, NoReturn, Protocol

from isaaclab_capture.base import signals, waiting
from isaaclab_capture.base.exit_cause import ending_exception, has_main_thread_ended


class Closable(Protocol):
    """A session, as the exit and signal hooks need it."""

    active: bool

    def _note_exit(self, error: BaseException) -> None: ...
    def _start_flush(self) -> None: ...
    def _start_close(self, seconds: float) -> bool: ...
    def flush(self) -> None: ...
    def close(self) -> None: ...


_open: dict[int, weakref.ref[Closable]] = {}
_dropped: list[Closable] = []
"""The items that the program has let go of, until they are closed."""
_closing_dropped = threading.Lock()
_hooked_process: int | None = None
_has_failed = False
_on_failure: list[Callable[[], None]] = []


def _all_open() -> list[Closable]:
    items = [*(reference() for reference in list(_open.values())), *_dropped]
    return [item for item in items if item is not None]


def flush_all() -> None:
    items = _all_open()
    for item in items:  # so that a stalled one can't use up the others' time
        item._start_flush()
    for item in items:
        item.flush()


def _close_all() -> None:
    def close_each() -> None:
        for item in _all_open():
            item.close()

    finish(close_each, ending_on=getattr(sys, "last_value", None))
    while _on_failure and has_main_thread_ended() and (_has_failed or isinstance(ending_exception(), Exception)):
        _on_failure.pop()()


def if_the_program_fails(action: Callable[[], None]) -> None:
    """Run `action` if the program exits on an exception or with an error status, unless a new capture opens first."""
    _on_failure.append(action)


def finish(close: Callable[[], None], ending_on: BaseException | None) -> None:
    """Run `close`, which can be called again after an interruption. Ctrl-C shortens its waits, but can't skip it.

    `ending_on` is the exception that made the program stop, if one did.
    """
    if isinstance(ending_on, KeyboardInterrupt):
        _hurry(close)
        return
    try:
        close()
    except (KeyboardInterrupt, SystemExit):
        _hurry(close)
        raise


def _hurry(close: Callable[[], None]) -> None:
    with signals.hurried([]):
        close()
    if not _open:  # which couldn't be done while signals were held back
        signals.uninstall()


def _noting_failures(real_exit: Callable[[Any], NoReturn]) -> Callable[[Any], NoReturn]:
    """Hydra and others turn an exception into `sys.exit(1)`, of which an exit hook could learn nothing."""

    @functools.wraps(real_exit)
    def exit_noting(code: Any = None) -> NoReturn:
        global _has_failed
        if threading.current_thread() is threading.main_thread():
            _has_failed = bool(code)
            for item in _all_open() if code else ():
                item._note_exit(sys.exc_info()[1] or SystemExit(code))
        real_exit(code)

    return exit_noting


def register(item: Closable) -> None:
    """Close `item` at exit, and flush it before a signal may end the process. This doesn't keep it alive."""
    global _hooked_process, _has_failed
    _has_failed = False
    _on_failure.clear()
    _open[id(item)] = weakref.ref(item)
    if _hooked_process != os.getpid():
        _hooked_process = os.getpid()
        atexit.register(_close_all)
        for module, name in ((sys, "exit"), (builtins, "exit"), (builtins, "quit")):
            if hasattr(module, name):
                setattr(module, name, _noting_failures(getattr(module, name)))
        # Workers of `multiprocessing` leave without running `atexit`.
        multiprocessing.util.Finalize(None, _close_all, exitpriority=0)
    signals.install(flush_all)


def unregister(item: Closable) -> None:
    _open.pop(id(item), None)
    if item in _dropped:
        _dropped.remove(item)
    if not _open:
        signals.uninstall()


def close_dropped(item: Closable) -> None:
    """Close an item from its `__del__`, which runs on whichever thread collects garbage."""
    _dropped.append(item)
    if _after_collection not in gc.callbacks:
        gc.callbacks.append(_after_collection)
    _try_to_close([item], waiting.DROPPED_SECONDS)


def _after_collection(phase: str, info: dict[str, int]) -> None:
    if _dropped and phase == "stop":
        _try_to_close(list(_dropped), 0)


def _try_to_close(items: list[Closable], seconds: float) -> None:
    """What is not closed now is tried again after each collection, and waited for at exit."""
    # A writer can't wait for itself, and must not touch the GPU.
    if waiting.on_writer_thread() or not _closing_dropped.acquire(blocking=False):
        return
    try:
        for item in items:
            if item._start_close(seconds):
                item.close()
    finally:
        _closing_dropped.release()


def _disown_all() -> None:
    """A forked child has none of the threads, and must not write its parent's frames again."""
    for item in _all_open():
        item.active = False
    _open.clear()
    _dropped.clear()
    _on_failure.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_all)
