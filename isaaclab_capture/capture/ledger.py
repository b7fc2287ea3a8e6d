"""What was written, lost and skipped: the warnings, and `summary.json`."""

import json
from collections import Counter
from dataclasses import asdict
from pathlib import Path

from isaaclab_capture.base.files import write_json
from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.base.messages import Once
from isaaclab_capture.data.stream import Stream
from isaaclab_capture.storage.run_layout import SUMMARY_FILE

FORMAT_VERSION = 1
_LONGEST_REASON = 300


class ThreadCounts:
    """Counts that a single thread adds to. With no lock to hold, a signal handler can always wait for the writer."""

    def __init__(self) -> None:
        self.dropped: Counter[str] = Counter()
        """Frames, by cause."""
        self.errors = 0
        self.windows_skipped = 0


class Ledger:
    """The totals of a folder, which go on from `earlier`, its last summary."""

    def __init__(self, folder: Path, earlier: JsonObject) -> None:
        self.training = ThreadCounts()
        self.writing = ThreadCounts()
        self.writing.dropped.update(earlier.get("dropped_by_cause", {}))
        self.writing.errors = earlier.get("errors", 0)
        self.writing.windows_skipped = earlier.get("windows_skipped", 0)
        self.frames_written: int = earlier.get("frames_written", 0)
        self.last_error: str | None = earlier.get("last_error")
        self.skipped_outputs: dict[str, str] = dict(earlier.get("skipped_outputs", {}))
        self.warnings = Once()
        self._path = folder / SUMMARY_FILE

    def skip_output(self, name: str, reason: str) -> None:
        self.skipped_outputs[name] = reason[:_LONGEST_REASON]
        self.warnings.warn(("skip", name), f"Skipping {name}: {reason}. The other outputs are still saved.")

    def note_error(self, counts: ThreadCounts, error: BaseException, consequence: str) -> None:
        """Count a failure, and warn about the first of each kind."""
        cause = error.__cause__ or error
        counts.errors += 1
        self.last_error = f"{type(cause).__name__}: {cause}"[:_LONGEST_REASON]
        self.warnings.warn((type(cause), getattr(cause, "errno", None)), f"{self.last_error}. {consequence}")

    def summary(self, streams: list[Stream], **facts: object) -> JsonObject:
        dropped = Counter(dict(self.writing.dropped)) + Counter(dict(self.training.dropped))
        return {
            "format_version": FORMAT_VERSION,
            "frames_written": self.frames_written,
            "frames_dropped": dropped.total(),
            "errors": self.training.errors + self.writing.errors,
            "last_error": self.last_error,
            "dropped_by_cause": dict(dropped),
            "windows_skipped": self.training.windows_skipped + self.writing.windows_skipped,
            "skipped_outputs": dict(self.skipped_outputs),
            **facts,
            "streams": [asdict(stream) for stream in streams],
        }

    def save(self, summary: JsonObject) -> None:
        try:
            write_json(self._path, summary)
        except OSError:
            # A full disk has no block for a new file, but the old one can be overwritten within its own.
            with self._path.open("r+b") as file:
                file.write(json.dumps(summary, separators=(",", ":")).encode().ljust(self._path.stat().st_size))
