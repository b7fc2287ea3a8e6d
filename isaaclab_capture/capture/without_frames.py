"""The sinks that take incidents and endings in a run that saves no frames."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from isaaclab_capture.base.messages import Once
from isaaclab_capture.base.plugins import load_plugin
from isaaclab_capture.base.worker import Worker
from isaaclab_capture.rollout.pipeline import Consumer
from isaaclab_capture.sinks.base import Ending, Incident, Sink


class SinksWithoutFrames(Consumer):
    """Those of `formats` that can do without frames. If there are none, it starts no thread and does nothing."""

    def __init__(self, folder: Path, formats: tuple[str, ...]) -> None:
        classes: dict[str, type[Sink]] = {name: load_plugin("sink", name) for name in formats}
        self._sinks = {name: kind(folder) for name, kind in classes.items() if not kind.needs_frames}
        self._warnings = Once()
        self._worker: Worker | None = None
        if self._sinks:
            self._worker = Worker(self._failed, self._idle, f"to {', '.join(self._sinks)}")
        self._tell(lambda sink: sink.start())

    def announce(self, incident: Incident) -> None:
        self._tell(lambda sink: sink.incident(incident))

    def announce_ending(self, ending: Ending) -> None:
        self._tell(lambda sink: sink.ending(ending))

    def flush(self) -> None:
        self._tell(lambda sink: sink.end_window())
        if self._worker is not None:
            self._worker.wait()

    def start_close(self, seconds: float) -> bool:
        """Whether the sinks are closed within `seconds`. If not, their thread finishes by itself."""
        if self._worker is None:
            return True
        self._worker.end_after_jobs(*(sink.close for sink in self._sinks.values()))
        return self._worker.has_ended(seconds)

    def close(self) -> None:
        self.start_close(0)
        if self._worker is not None:
            self._worker.stop()

    def _tell(self, call: Callable[[Sink], None]) -> None:
        if self._worker is None or self._worker.is_ending:
            return
        for sink in self._sinks.values():
            self._worker.submit(partial(call, sink))

    def _idle(self) -> None:
        for sink in self._sinks.values():
            sink.idle()

    def _failed(self, error: Exception) -> None:
        self._warnings.warn(
            type(error),
            f"Sending to {', '.join(self._sinks)} failed, and training goes on: {type(error).__name__}: {error}",
        )
