"""What a capture did not save, or the report can't show, each with its cause."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.base.messages import counted
from isaaclab_capture.base.sizes import format_size
from isaaclab_capture.report.frames.formats import FORMATS
from isaaclab_capture.report.frames.sequence import GONE, OTHER_FORMAT, UNFINISHED, UNWRITTEN
from isaaclab_capture.storage import drop_causes

_RAISE_THE_BUDGET = "Raise --capture_env_sensors_max_size to keep more."
_WHY_DROPPED = {
    drop_causes.QUEUE_FULL: "The writer was behind, and --capture_env_sensors_on_full is drop rather than wait.",
    drop_causes.TOO_LARGE: "One step's frames did not fit into the queue. Raise --capture_env_sensors_queue_size.",
    drop_causes.UNSHOWABLE: "Their values could not be drawn. The skipped output below says why.",
    drop_causes.MISSING: "Their stream gave no image at those steps.",
    drop_causes.OVER_BUDGET: f"The disk budget had no room for them. {_RAISE_THE_BUDGET}",
    drop_causes.STALLED: "The disk did not answer for half a minute, so training went on without waiting for it.",
    drop_causes.INTERRUPTED: "A signal or Ctrl-C left only a few seconds for writing, and these were still queued.",
    drop_causes.KILLED: "The run was killed while these were queued, or in a clip or an HDF5 file that was still open.",
    drop_causes.WRITE_ERROR: "A file could not be written.",
}
_WHY_MISSING = {
    UNFINISHED: "They are in a clip or an HDF5 file that is still being written, or that a kill left unfinished.",
    UNWRITTEN: "Their file could not be written, and they are among the dropped.",
    OTHER_FORMAT: "They were saved only in formats that the report does not read.",
    GONE: "They were saved, but no file that can be read has them now: it was deleted, damaged, or not copied along.",
}
_WINDOWED_FORMATS = {"video", "wandb", "hdf5"}
_CAUSES_OF_LOST_FILES = {drop_causes.KILLED, drop_causes.STALLED, drop_causes.WRITE_ERROR}


class Omission(NamedTuple):
    """A row of the Left out view."""

    what: str
    tag: str
    why: str


@dataclass(frozen=True, kw_only=True)
class LeftOut:
    """Words what one capture has dropped, skipped or lost, from its summaries and from the frames that were found."""

    summary: JsonObject
    endings_summary: JsonObject
    incidents_summary: JsonObject
    counts: Counter[str]
    """Frames by their format, or by why none has them."""
    are_counts_whole: bool
    index_bytes: int
    last_saved_step: int | None
    unreadable: dict[str, str]

    @property
    def shown_formats(self) -> dict[str, int]:
        return {kind.name: self.counts[kind.name] for kind in FORMATS if self.counts[kind.name]}

    @property
    def frames(self) -> int:
        """How many frames have a picture or, while not all have been looked for, how many were written."""
        found = sum(self.shown_formats.values())
        return found if self.are_counts_whole else max(self.summary.get("frames_written", 0), found)

    def describe(self) -> JsonObject:
        losses = [*self._dropped(), *self._skipped(), *self._failures(), *self._missing()]
        losses += [Omission(name, "unreadable", reason) for name, reason in self.unreadable.items()]
        doubts = list(self._doubts())
        return {
            "figures": list(self._figures()),
            "losses": [loss._asdict() for loss in losses],
            "notes": doubts + list(self._notes()),
            "isWhole": bool(self.summary) and not losses and not doubts,
        }

    def _figures(self) -> Iterator[tuple[str, str, str]]:
        """The headline figures, each as a number, what it counts, and a detail."""
        summary = self.summary
        if not self.are_counts_whole:
            yield f"{self.frames:,}", "frames saved", ""
        else:
            yield f"{self.frames:,}", "frames shown", " and ".join(f"from {name}" for name in self.shown_formats)
        if summary:
            yield f"{summary.get('frames_dropped', 0):,}", "frames dropped", ""
            yield f"{summary.get('windows_skipped', 0):,}", "windows skipped", ""
            budget = f"of a budget of {format_size(summary['max_size'])}" if summary.get("max_size") else ""
            yield format_size(summary.get("disk_usage") or summary.get("bytes_written", 0)), "on disk", budget

    @property
    def _summaries(self) -> tuple[JsonObject, ...]:
        return self.summary, self.endings_summary, self.incidents_summary

    def _dropped(self) -> Iterator[Omission]:
        for summary, noun in zip(self._summaries, ("frame", "ending", "incident"), strict=True):
            for cause, count in summary.get("dropped_by_cause", {}).items():
                yield Omission(f"{counted(count, noun)} dropped", cause, _WHY_DROPPED.get(cause, ""))
            if lines := summary.get("episode_lines_dropped"):
                why = "The disk or its budget had no room for these returns and lengths, so the curves lack them."
                yield Omission(f"{counted(lines, 'record')} of episodes dropped", "episodes", why)
        if kills := max(summary.get("kills", 0) for summary in self._summaries):
            why = "Frames and episodes that were in memory then, unknown to the summary, are in no count."
            yield Omission(f"Killed {counted(kills, 'time')}, and resumed", drop_causes.KILLED, why)

    def _skipped(self) -> Iterator[Omission]:
        summary = self.summary
        if not summary.get("windows_skipped"):
            return
        why = "Once half of the disk budget is used, windows are kept ever more rarely."
        if self.last_saved_step is None or drop_causes.OVER_BUDGET in summary.get("dropped_by_cause", ()):
            why = "The disk budget ran out."
        if self.last_saved_step is not None:
            steps = max(summary.get("global_step", 0), self.last_saved_step)
            why += f" The last frame is of training step {self.last_saved_step:,} of {steps:,}."
        yield Omission(
            f"{counted(summary['windows_skipped'], 'window')} skipped", "budget", f"{why} {_RAISE_THE_BUDGET}"
        )

    def _failures(self) -> Iterator[Omission]:
        for output, reason in self.summary.get("skipped_outputs", {}).items():
            yield Omission(output, "skipped output", reason)
        if errors := self.summary.get("errors"):
            yield Omission(counted(errors, "error"), "error", f"The last was: {self.summary.get('last_error')}")

    def _missing(self) -> Iterator[Omission]:
        had_open_files = _WINDOWED_FORMATS.intersection(self.summary.get("formats", ()))
        has_lost_files = had_open_files and _CAUSES_OF_LOST_FILES.intersection(self.summary.get("dropped_by_cause", ()))
        for cause, why in _WHY_MISSING.items():
            if cause == GONE and has_lost_files:
                why = "Their file was lost before it was finished, and they are among the dropped; or it is gone since."
            if count := self.counts[cause]:
                yield Omission(f"{counted(count, 'frame')} without a picture", cause.replace("_", " "), why)

    def _doubts(self) -> Iterator[str]:
        """Why there may be losses besides those listed."""
        summary = self.summary
        is_behind = self.index_bytes > summary.get("index_bytes", 0) or summary.get("unsettled", {}).get("queued")
        is_open = not summary.get("at_rest", True) and not summary.get("unsettled", {}).get("counted_as")
        if summary and (is_behind or is_open or self.counts[UNFINISHED]):
            yield "The run is live, or was killed, so these counts may be low: they leave out frames in its memory."
        if summary and not self.are_counts_whole:
            yield "A frame's file is looked for when the frame comes near, so a missing one is listed only then."

    def _notes(self) -> Iterator[str]:
        if self.summary:
            if "kills" not in self.summary:
                yield "The release that made this run did not note kills, so frames that one cost may be in no count."
            return
        if self.counts or self.last_saved_step is not None:
            yield "There is no summary.json, as with Isaac Lab's built-in capture, so what was left out is not known."
        else:
            yield "No frames were captured. If the task has a camera, `--capture_env_sensors 4` saves some."
