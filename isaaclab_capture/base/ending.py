"""Telling whether the program is ending on an exception, as an env is closed."""

import dis
import sys
import threading
import traceback

_ORDINARY_FAILURES = (ArithmeticError, AssertionError, MemoryError, OSError, RuntimeError, ValueError)
_OUR_SESSION = "isaaclab_capture.session"


def ending_exception() -> BaseException | None:
    """The one that Python exits on, or that is on its way out through a `finally`, a `with` or a handler that raises.

    On its way, an exception of a program's own type may be one that it expects, as for a pruned trial.
    """
    if not threading.main_thread().is_alive() and not hasattr(sys, "ps1"):
        return getattr(sys, "last_value", None)
    error = sys.exc_info()[1]
    if isinstance(error, KeyboardInterrupt):
        return error
    return error if isinstance(error, _ORDINARY_FAILURES) and not _is_handled(error) else None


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


def came_from_step(error: BaseException) -> bool:
    """Whether the env's own `step()` raised it."""
    return any(frame.f_globals.get("__name__") == _OUR_SESSION for frame, _ in traceback.walk_tb(error.__traceback__))
