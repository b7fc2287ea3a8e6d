"""`--capture_on_incident`: running the user's command for each new incident."""

import json
import os
import signal
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from isaaclab_capture.base import waiting
from isaaclab_capture.base.messages import Once
from isaaclab_capture.data.ignored import COLLAPSE, CRASH
from isaaclab_capture.monitor.incident_files import IncidentLine

_MOST_RUNS = 20  # and as many again for crashes and collapses, which a storm of others must not crowd out
_SECONDS_AT_EXIT = 10.0
_FOLDER_VARIABLE = "CAPTURE_INCIDENTS_FOLDER"


class IncidentCommand:
    """Runs the command in `words`, if any. `start` and `poll` are for the writer's thread, the rest for later.

    Messages name only the program, since its arguments may hold a secret address.
    """

    def __init__(self, words: tuple[str, ...], folder: Path) -> None:
        self._words = words
        self._folder = folder
        self._name = f"{os.path.basename(words[0])}, of --capture_on_incident," if words else ""
        self._runs = 0
        self._running: list[subprocess.Popen[bytes]] = []
        self._warnings = Once()

    def start(self, incident: IncidentLine) -> None:
        if not self._words:
            return
        if self._runs >= _MOST_RUNS * (1 + (incident.kind in (CRASH, COLLAPSE))):
            self._warnings.warn("storm", f"{self._name} has run {self._runs} times, so further incidents go without.")
            return
        self._runs += 1
        try:
            # A file, as a pipe would block on a command that doesn't read. In a session of its own, Ctrl-C spares it.
            with tempfile.TemporaryFile() as line:
                line.write(json.dumps(incident.record()).encode() + b"\n")
                line.seek(0)
                variables = os.environ | {_FOLDER_VARIABLE: str(self._folder)}
                self._running.append(subprocess.Popen(self._words, stdin=line, env=variables, start_new_session=True))
        except OSError as error:
            self._warnings.warn(error.errno, f"{self._name} could not be started: {error.strerror}. Training goes on.")

    def poll(self) -> None:
        for process in list(self._running):
            if (status := process.poll()) is not None:
                self._running = [other for other in self._running if other is not process]
                if status:
                    self._warnings.warn("failed", f"{self._name} failed with exit status {status}. Training goes on.")

    def wait(self, seconds: float) -> bool:
        """Whether all have ended within `seconds`."""
        deadline = min(time.monotonic() + seconds, waiting.deadline())
        for process in list(self._running):
            with suppress(subprocess.TimeoutExpired):
                process.wait(max(deadline - time.monotonic(), 0))
        self.poll()
        return not self._running

    def finish(self) -> None:
        if not self.wait(_SECONDS_AT_EXIT):
            self._warnings.warn("slow", f"{self._name} had not ended in {_SECONDS_AT_EXIT:g} s, and is killed.")
            for process in self._running:
                with suppress(OSError):
                    os.killpg(process.pid, signal.SIGKILL) if hasattr(os, "killpg") else process.kill()
                    process.wait()
            self._running = []
