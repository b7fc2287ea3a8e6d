"""How long the program may be kept waiting for a writer. Every wait in the package follows these limits.

A wait goes on for as long as the writer makes progress, and says so. It ends when the writer has stalled, or soon
after a signal.
"""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

STALL_SECONDS = 30.0  # without progress; a busy network disk pauses for less
QUIET_SECONDS = 2.0  # a shorter wait is not worth a line
REPORT_SECONDS = 5.0  # between two lines about a wait
DROPPED_SECONDS = 1.0  # for an env that is dropped: the program didn't ask to wait, and the writer can go on alone

# After a signal. Together they stay under 10 s, since a scheduler's SIGKILL may follow within 30.
BACKLOG_SECONDS = 5.0  # for writing what is queued
FINISHING_SECONDS = 2.0  # then for finishing the open files
COUNTING_SECONDS = 1.0  # then for the summary, if the writer is stuck

_signalled_at = math.inf


@contextmanager
def hurrying() -> Iterator[None]:
    """Within the block, all waits and writers share the time that a signal allows."""
    global _signalled_at
    before = _signalled_at
    _signalled_at = min(before, time.monotonic())
    try:
        yield
    finally:
        _signalled_at = before


def is_hurried() -> bool:
    return _signalled_at < math.inf


def must_drop_backlog() -> bool:
    return time.monotonic() > _signalled_at + BACKLOG_SECONDS


def deadline() -> float:
    """When a wait ends even though there is progress, by `time.monotonic`."""
    return _signalled_at + BACKLOG_SECONDS + FINISHING_SECONDS


def counting_deadline() -> float:
    """When to stop waiting for a summary that is asked for now."""
    return min(time.monotonic(), deadline()) + COUNTING_SECONDS


class WriterThread(threading.Thread):
    last_progress: float | None = None
    """By `time.monotonic`; None while it has no job."""


def on_writer_thread() -> bool:
    return isinstance(threading.current_thread(), WriterThread)


def note_progress() -> None:
    """Called between the writes of one job, so that a long job is not taken for a stalled one."""
    thread = threading.current_thread()
    if isinstance(thread, WriterThread):
        thread.last_progress = time.monotonic()
