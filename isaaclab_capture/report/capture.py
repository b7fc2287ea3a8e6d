"""One capture of a run, outlined for the page."""

from functools import partial
from pathlib import Path

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.capture.resume import read_summary
from isaaclab_capture.report.files import CaptureFiles
from isaaclab_capture.report.find import Capture
from isaaclab_capture.report.frames.sequence import CapturedFrames
from isaaclab_capture.report.left_out import LeftOut
from isaaclab_capture.report.output import Output, digest, file_version
from isaaclab_capture.report.periods import describe_terms, read_period_lines, sampled_episodes, shown_period
from isaaclab_capture.report.records import read_endings, read_health, read_incidents
from isaaclab_capture.report.steps_files import OpenSteps
from isaaclab_capture.status import Facts
from isaaclab_capture.storage.run_layout import ENDINGS_FILE, PERIODS_FILE, SUMMARY_FILE, TRAINING_CAPTURE


class CaptureReport:
    """Reads one capture for the page, and goes on from there as it grows. `key` names it in the page's address."""

    def __init__(self, capture: Capture, run: Path, key: str, output: Output, steps: OpenSteps) -> None:
        self.frames = 0
        self.incidents: list[JsonObject] = []
        self._capture = capture
        self._period_files = [folder / PERIODS_FILE for folder in capture.folders]
        self._run = run
        self._key = key
        self._output = output
        self._steps = steps
        self._starts = 0
        self._start()

    @property
    def unreadable(self) -> list[tuple[str, str]]:
        """The files that could not be used in full, and why."""
        return list(self._files.unreadable.items())

    def _start(self) -> None:
        self._starts += 1
        self._files = CaptureFiles(self._output, self._steps, digest(self._key))
        self._captured = CapturedFrames(self._capture.frames, self._files, f"{self._files.name}_{self._starts}")

    @property
    def periods_version(self) -> str:
        return digest(*map(file_version, self._period_files))

    def period_lines(self) -> list[JsonObject]:
        return read_period_lines(self._period_files, self._files)

    def outline(self, facts: Facts) -> JsonObject:
        """What the page needs of this capture at first. `facts` are what the run's verdict has read of it."""
        if self._captured.is_replaced():
            self._start()
        capture, files = self._capture, self._files
        summary = self._summary(capture.frames)
        endings_summary = self._summary(capture.endings)
        sequences = self._captured.sequences(summary)
        self.incidents = read_incidents(capture.incidents, self._run, files)
        health = read_health(capture.incidents, files)
        progress = self._progress(has_terms=bool(facts.last_period.get("terms")))
        endings = self._endings()
        left_out = self._left_out(summary, endings_summary)
        self.frames = left_out.frames
        known_steps = [
            left_out.last_saved_step,
            facts.steps,
            *(incident["step"] for incident in self.incidents),
        ]
        return {
            "key": self._key,
            "steps": max(filter(None, known_steps), default=0),
            "frames": self.frames,
            "sequences": sequences,
            "incidents": self.incidents,
            "isTraining": capture.name == TRAINING_CAPTURE,
            "isChecked": capture.incidents.is_dir(),
            "health": health,
            **progress,
            "endings": endings,
            "leftOut": left_out.describe(),
        }

    def _summary(self, folder: Path) -> JsonObject:
        with self._files.tolerating(SUMMARY_FILE):
            return read_summary(self._output.admit(folder / SUMMARY_FILE).parent)
        return {}

    def _left_out(self, summary: JsonObject, endings_summary: JsonObject) -> LeftOut:
        index = self._captured.index
        return LeftOut(
            summary=summary,
            endings_summary=endings_summary,
            incidents_summary=self._summary(self._capture.incidents),
            counts=self._captured.counts,
            are_counts_whole=self._output.is_eager,
            index_bytes=index.tail.offset,
            last_saved_step=index.clock[-1] if len(index) else None,
            unreadable=self._files.unreadable,
        )

    def _progress(self, *, has_terms: bool) -> JsonObject:
        """The addresses of its periods, of its reward terms over those, and of its captured envs' episodes."""
        name, outcomes = self._files.name, self._captured.outcomes
        version = self.periods_version
        lines, data = self.period_lines, self._output.data
        return {
            "periods": data(version, f"{name}_periods", lambda: list(map(shown_period, lines()))),
            "terms": data(version, f"{name}_terms", lambda: describe_terms(lines())) if has_terms else None,
            "episodes": data(
                digest(self._starts, len(outcomes)), f"{name}_episodes", partial(sampled_episodes, outcomes)
            ),
        }

    def count_endings(self) -> int:
        try:
            return (self._capture.endings / ENDINGS_FILE).read_bytes().count(b"\n")
        except OSError:
            return 0

    def _endings(self) -> str | None:
        """The address of the list of endings, or None without any."""
        version = file_version(self._capture.endings / ENDINGS_FILE)
        if not version:
            return None
        read = partial(read_endings, self._capture.endings, self._files)
        return self._output.data(digest(version), f"{self._files.name}_endings", read)
