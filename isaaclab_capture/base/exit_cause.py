"""Telling whether the program is ending on an exception, as an env is closed."""

import dis
import sys
import threading
import traceback

from isaaclab_capture.errors import AnomalyError, CaptureError

_LONGEST_SUMMARY = 300
_OUR_SESSION = "isaaclab_capture.session"


def ending_exception() -> BaseException | None:
    """The exception that Python exits on, or that is leaving through a `finally`, a `with` or a raising handler."""
    if has_main_thread_ended():
        return getattr(sys, "last_value", None)
    error = sys.exc_info()[1]
    if isinstance(error, SystemExit):
        return behind_exit(error)
    if isinstance(error, KeyboardInterrupt):
        return error
    return error if isinstance(error, Exception) and not _is_handled(error) else None


def behind_exit(error: SystemExit) -> BaseException | None:
    """The exception that an exit reports, or else the exit itself, unless its status is 0."""
    return (error.__context__ or error) if error.code else None


def is_interruption(error: BaseException) -> bool:
    """Ctrl-C, or an exit with the status by which shells tell a signal."""
    return isinstance(error, KeyboardInterrupt) or (isinstance(error, SystemExit) and error.code in range(129, 160))


def summary_of(error: BaseException) -> str:
    first_line = str(error).partition("\n")[0].rstrip(": ")
    return f"{type(error).__name__}: {first_line}"[:_LONGEST_SUMMARY]


def has_main_thread_ended() -> bool:
    return not threading.main_thread().is_alive() and not hasattr(sys, "ps1")


def may_be_expected(error: BaseException) -> bool:
    """Whether it is of a program's own type, which is no kind of error, as for a pruned trial."""
    builtin = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
    return builtin is Exception and type(error) is not Exception and not isinstance(error, CaptureError)


def _is_handled(error: BaseException) -> bool:
    """Whether the block that is running for it is an `except` that ends without raising."""
    if error.__traceback__ is None:
        return False
    frame = error.__traceback__.tb_frame
    ahead = (each.opname for each in dis.get_instructions(frame.f_code) if each.offset > frame.f_lasti)
    return next((name for name in ahead if name in ("POP_EXCEPT", "RERAISE", "RAISE_VARARGS")), None) == "POP_EXCEPT"


def with_contexts(error: BaseException | None) -> list[BaseException]:
    """The exception, and those during whose handling it was raised."""
    return [] if error is None else [error, *with_contexts(error.__context__)]


def original(error: BaseException) -> BaseException:
    """The exception that one of our own errors was raised from, or else `error` itself."""
    is_retold = isinstance(error, CaptureError) and not isinstance(error, AnomalyError)
    return error.__cause__ if is_retold and error.__cause__ else error


def came_from_step(error: BaseException) -> bool:
    """Whether the env's own `step()` raised it."""
    return any(frame.f_globals.get("__name__") == _OUR_SESSION for frame, _ in traceback.walk_tb(error.__traceback__))


def came_from_reset(error: BaseException) -> bool:
    """Whether it passed through the `reset()` of our wrapper or of an adapter."""
    return any(
        frame.f_code.co_name == "reset" and frame.f_globals.get("__name__", "").startswith("isaaclab_capture")
        for frame, _ in traceback.walk_tb(error.__traceback__)
    )
