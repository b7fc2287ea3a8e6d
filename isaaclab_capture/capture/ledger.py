"""What was written, lost and skipped: the warnings, and `summary.json`."""

import json
from collections import Counter
from dataclasses import asdict
from pathlib import Path

from isaaclab_capture.base.files import write_json
from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.base.messages import Once
from isaaclab_capture.data.moment import Stream
from isaaclab_capture.sinks.base import FramesLost
from isaaclab_capture.sinks.windowed import FilesLost, FrameId
from isaaclab_capture.storage import drop_causes

FORMAT_VERSION = 1
SUMMARY_SECONDS = 2.0  # a kill leaves a summary at most this far behind
_LONGEST_REASON = 300


class ThreadCounts:
    """Counts that a single thread adds to. With no lock to hold, a signal handler can always wait for the writer."""

    def __init__(self) -> None:
        self.dropped: Counter[str] = Counter()
        """Frames, by cause."""
        self.errors = 0
        self.windows_skipped = 0
        self.steps_skipped = 0


class Ledger:
    """The totals of a folder, which go on from `earlier`, its last summary.

    Each frame that is queued gets settled by the writer: as written, as dropped, or as part of a skipped window.
    """

    def __init__(self, earlier: JsonObject) -> None:
        self.training = ThreadCounts()
        self.writing = ThreadCounts()
        self.writing.dropped.update(earlier.get("dropped_by_cause", {}))
        self.writing.errors = earlier.get("errors", 0)
        self.writing.windows_skipped = earlier.get("windows_skipped", 0)
        self.writing.steps_skipped = earlier.get("steps_skipped", 0)
        self.frames_written: int = earlier.get("frames_written", 0)
        self.frames_skipped = 0
        self.frames_queued = self.frames_settled
        """All so far; the training thread adds to it."""
        self.in_open_files: set[FrameId] = set()
        """Those of the written frames that can't be read until a clip or an HDF5 file is finished."""
        self.given_up_as: str | None = None
        """Set while the program may end without the writer. The summary then has the unsettled frames as dropped."""
        self.is_at_rest = False
        """No frame has come since the last flush or the close, so the program can end without an uncounted loss."""
        self._kills: int = earlier.get("kills", 0)
        self.last_error: str | None = earlier.get("last_error")
        self.skipped_outputs: dict[str, str] = dict(earlier.get("skipped_outputs", {}))
        self.warnings = Once()

    @property
    def frames_settled(self) -> int:
        return self.frames_written + self.frames_skipped + sum(dict(self.writing.dropped).values())

    def take_back(self, loss: FramesLost) -> None:
        """Count written frames as dropped after all. One that two formats lose is counted once."""
        if isinstance(loss, FilesLost):
            lost = len(self.in_open_files & loss.frames)
            self.in_open_files -= loss.frames
        else:
            lost = min(loss.count, self.frames_written)
        self.frames_written -= lost
        self.writing.dropped[drop_causes.WRITE_ERROR] += lost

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
        """Any thread may ask."""
        written, cause = self.frames_written, self.given_up_as
        dropped = Counter(dict(self.writing.dropped))
        queued = self.frames_queued - written - self.frames_skipped - dropped.total()
        unfinished = len(self.in_open_files)
        dropped += Counter(dict(self.training.dropped))
        counted_as = None
        if cause is not None and queued + unfinished:
            counted_as = cause
            written -= unfinished
            dropped[counted_as] += queued + unfinished
        return {
            "format_version": FORMAT_VERSION,
            "frames_written": written,
            "frames_dropped": dropped.total(),
            "errors": self.training.errors + self.writing.errors,
            "last_error": self.last_error,
            "dropped_by_cause": dict(dropped),
            "unsettled": {"queued": queued, "in_open_files": unfinished, "counted_as": counted_as},
            "at_rest": self.is_at_rest,
            "kills": self._kills,
            "windows_skipped": self.training.windows_skipped + self.writing.windows_skipped,
            "steps_skipped": self.training.steps_skipped + self.writing.steps_skipped,
            "skipped_outputs": dict(self.skipped_outputs),
            **facts,
            "streams": [asdict(stream) for stream in streams],
        }


def save_summary(path: Path, summary: JsonObject) -> None:
    try:
        write_json(path, summary)
    except OSError:
        # A full disk has no block for a new file, but the old one can be overwritten within its own.
        with path.open("r+b") as file:
            file.write(json.dumps(summary, separators=(",", ":")).encode().ljust(path.stat().st_size))
