"""Running before the program's own signal handlers, without being cut short by the next signal."""

import signal
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

from isaaclab_capture.base import waiting

Handler = Callable[[int, FrameType | None], object] | int | None

_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGINT", "SIGHUP") if hasattr(signal, name)]


class _RunFirst:
    """A signal handler that runs `action`, and then does what the program would have done without it."""

    def __init__(self, action: Callable[[], None], previous: Handler) -> None:
        self._action = action
        self.previous = previous

    def __call__(self, number: int, frame: FrameType | None) -> None:
        with hurried([(number, self.previous)], frame):
            self._action()


def _replaceable_handlers() -> dict[int, Handler]:
    """The handlers that we can wrap: none off the main thread, and none that was set from C or ignores."""
    if threading.current_thread() is not threading.main_thread():
        return {}
    handlers = {number: signal.getsignal(number) for number in _SIGNALS}
    return {number: handler for number, handler in handlers.items() if handler not in (signal.SIG_IGN, None)}


def install(action: Callable[[], None]) -> None:
    """Run `action`, in a hurry, before a signal may end the program."""
    if waiting.is_hurried():  # the handlers are only holding signals back just now
        return
    for number, handler in _replaceable_handlers().items():
        # A KeyboardInterrupt ends in the exit hook.
        if handler is not signal.default_int_handler and not isinstance(handler, _RunFirst):
            signal.signal(number, _RunFirst(action, handler))


def uninstall() -> None:
    for number, handler in _replaceable_handlers().items():
        if isinstance(handler, _RunFirst):
            signal.signal(number, handler.previous)


@contextmanager
def hurried(due: list[tuple[int, Handler]], frame: FrameType | None = None) -> Iterator[None]:
    """Limit the block's waits to a few seconds, and hold signals back meanwhile. They follow those that are `due`."""
    handlers = _replaceable_handlers()

    def hold(number: int, frame: FrameType | None) -> None:
        handler = handlers[number]
        due.append((number, handler.previous if isinstance(handler, _RunFirst) else handler))

    try:
        for number in handlers:
            signal.signal(number, hold)
        with waiting.hurrying():
            yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for number, handler in due:
            _deliver(number, handler, frame)


def _deliver(number: int, handler: Handler, frame: FrameType | None) -> None:
    if callable(handler):
        handler(number, frame)
    else:
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)


def reraise_if_from_handler(error: BaseException) -> None:
    """A signal handler's exception is the program's, and only happened to be raised inside this package's code."""
    handlers = [_deliver, *map(signal.getsignal, signal.valid_signals())]
    codes = {getattr(handler, "__code__", None) for handler in handlers}
    if any(frame.f_code in codes for frame, _ in traceback.walk_tb(error.__traceback__)):
        raise error
