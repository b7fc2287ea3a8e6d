"""Whether a run is going on, or how it has ended: `run` in each of its summaries."""

import hashlib
import json
import os
import socket
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from isaaclab_capture.base.exit_cause import (
    ending_exception,
    has_main_thread_ended,
    is_interruption,
    may_be_expected,
    original,
    summary_of,
    with_contexts,
)
from isaaclab_capture.base.files import write_json
from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.errors import AnomalyError

RUNNING = "running"
FINISHED = "finished"
CRASHED = "crashed"
STOPPED = "stopped"
INTERRUPTED = "interrupted"
KILLED = "killed"

_HEARTBEAT_SECONDS = 4  # an idle writer finds its summary changed this often
_SILENT_SECONDS = 300  # after which a run on another machine counts as killed


def _machine() -> str:
    """Containers of one host may share its name, but not their process ids. Runs get shared, so it is a digest."""
    names = [socket.gethostname()]
    with suppress(OSError):
        names += [os.readlink("/proc/self/ns/pid")]
    return hashlib.sha256(repr(names).encode()).hexdigest()[:16]


def _started(pid: int) -> int | None:
    """When a living process began, in ticks since the boot, which tells it from a later one with its id."""
    with suppress(OSError):
        state, *others = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        return None if state in "ZX" else int(others[18])
    return None


class RunState:
    """That of this process. The training thread changes it, and any may ask for its record."""

    def __init__(self) -> None:
        self.state = RUNNING
        self.steps = 0
        self._stepped = time.time()
        self._first_stepped: float | None = None
        self.ending_on: BaseException | None = None
        """The exception that ends the program, for as long as the capture is closing."""
        self._error: str | None = None
        self._was_signalled = False
        pid = os.getpid()
        self._process = {"machine": _machine(), "pid": pid, "started": _started(pid), "opened": time.time()}
        self._process["ranks"] = int(size) if (size := os.environ.get("WORLD_SIZE", "")).isdecimal() else 1

    def go_on(self, steps: int) -> None:
        self.state, self.steps, self._stepped, self.ending_on = RUNNING, steps, time.time(), None
        self._first_stepped = self._first_stepped or self._stepped

    def interrupt(self) -> None:
        """A signal has come. The program may take some more steps before it ends."""
        self._was_signalled = True
        self.state = INTERRUPTED if self.state == RUNNING else self.state

    def end(self) -> BaseException | None:
        """The capture is closing. Returns an exception that the program is handling, which may yet end it."""
        error = self.ending_on or ending_exception()
        doubtful = None if error else sys.exc_info()[1]
        if error is not None and may_be_expected(error) and not (self.ending_on or has_main_thread_ended()):
            doubtful, error = error, None
        self.ending_on = error = error and original(error)
        errors = with_contexts(error)
        if self.state == STOPPED or any(isinstance(each, AnomalyError) for each in errors):
            self.state = STOPPED
        elif (
            error is None
            or any(map(is_interruption, errors))
            or (self._was_signalled and isinstance(error, SystemExit))
        ):
            self.state = INTERRUPTED if error or self._was_signalled else FINISHED
        else:
            self.crash(summary_of(error))
        return doubtful if self.state == FINISHED and isinstance(doubtful, Exception) else None

    def crash(self, error: str) -> None:
        self.state, self._error = CRASHED, error

    def mend(self, summaries: Sequence[Path]) -> None:
        """Put the record into the summaries of a capture that has closed."""
        for path in summaries:
            with suppress(OSError, ValueError, LookupError):
                if (summary := json.loads(path.read_bytes()))["run"]["opened"] == self._process["opened"]:
                    write_json(path, summary | {"run": self.record()})

    def record(self) -> JsonObject:
        updated = int(time.time()) // _HEARTBEAT_SECONDS * _HEARTBEAT_SECONDS
        progress = {"steps": self.steps, "stepped": int(self._stepped), "updated": updated}
        first = {"first_stepped": self._first_stepped}
        return {"state": self.state, "error": self._error, **progress, **first, **self._process}


def idle_minutes(record: JsonObject) -> int:
    """For how long a running run has taken no step, or 0 unless that is longer than any update of a learner."""
    seconds = time.time() - record["stepped"]
    return int(seconds // 60) if seconds > _SILENT_SECONDS and state_now(record) == RUNNING else 0


def state_now(record: JsonObject) -> str:
    """The state that a stored record shows, with `killed` for a run that has stopped without saying so."""
    if record["state"] != RUNNING:
        return str(record["state"])
    if record["machine"] == _machine() and record["started"] is not None:
        return RUNNING if _started(record["pid"]) == record["started"] else KILLED
    return RUNNING if time.time() - record["updated"] < _SILENT_SECONDS else KILLED
