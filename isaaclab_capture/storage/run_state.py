"""Whether a run is going on, or how it has ended: `run` in each of its summaries."""

import atexit
import hashlib
import json
import os
import socket
import time
import weakref
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from isaaclab_capture.base.ending import (
    ending_exception,
    has_main_thread_ended,
    may_be_expected,
    original,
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
_LONGEST_ERROR = 300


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
        self.ending_on: BaseException | None = None
        """The exception that ends the program, for as long as the capture is closing."""
        self._error: str | None = None
        self._was_signalled = False
        pid = os.getpid()
        self._process = {"machine": _machine(), "pid": pid, "started": _started(pid), "opened": time.time()}

    def go_on(self, steps: int) -> None:
        self.state, self.steps, self._stepped, self.ending_on = RUNNING, steps, time.time(), None

    def interrupt(self) -> None:
        """A signal has come. The program may take some more steps before it ends."""
        self._was_signalled = True
        self.state = INTERRUPTED if self.state == RUNNING else self.state

    def end(self, summaries: Sequence[Path]) -> None:
        """The capture is closing. `summaries` are the files that will have the record."""
        error = self.ending_on or ending_exception()
        if error is not None and may_be_expected(error) and not (self.ending_on or has_main_thread_ended()):
            atexit.register(self._mend_if_fatal, weakref.ref(error), summaries)
            error = None
        self.ending_on = error = error and original(error)
        errors = with_contexts(error)
        if self.state == STOPPED or any(isinstance(each, AnomalyError) for each in errors):
            self.state = STOPPED
        elif error is None or not all(isinstance(each, Exception) for each in errors):
            self.state = INTERRUPTED if error or self._was_signalled else FINISHED
        else:
            self._crash(error)

    def _crash(self, error: BaseException) -> None:
        first_line = str(error).partition("\n")[0]
        self.state, self._error = CRASHED, f"{type(error).__name__}: {first_line}"[:_LONGEST_ERROR]

    def _mend_if_fatal(self, doubtful: weakref.ref[BaseException], summaries: Sequence[Path]) -> None:
        """At exit it is known whether the program caught an exception of its own type."""
        if (error := doubtful()) is not None and error is ending_exception():
            self._crash(error)
            for path in summaries:
                with suppress(OSError, ValueError, LookupError):
                    if (summary := json.loads(path.read_bytes()))["run"]["opened"] == self._process["opened"]:
                        write_json(path, summary | {"run": self.record()})

    def record(self) -> JsonObject:
        updated = int(time.time()) // _HEARTBEAT_SECONDS * _HEARTBEAT_SECONDS
        progress = {"steps": self.steps, "stepped": int(self._stepped), "updated": updated}
        return {"state": self.state, "error": self._error, **progress, **self._process}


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
