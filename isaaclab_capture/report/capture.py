"""One capture of a run, outlined for the page."""

from functools import partial
from pathlib import Path

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.capture.resume import read_summary
from isaaclab_capture.report.endings import read_endings
from isaaclab_capture.report.find import Capture
from isaaclab_capture.report.frames.captured import CapturedFrames
from isaaclab_capture.report.health import read_health
from isaaclab_capture.report.incidents import read_incidents
from isaaclab_capture.report.left_out import Account
from isaaclab_capture.report.outlet import Outlet, digest, file_version
from isaaclab_capture.report.progress import read_period_lines, sampled_episodes, shown_period
from isaaclab_capture.report.reading import Reading
from isaaclab_capture.report.reward_terms import describe_terms
from isaaclab_capture.report.steps_files import OpenSteps
from isaaclab_capture.status import Facts
from isaaclab_capture.storage.run_layout import ENDINGS_FILE, PERIODS_FILE, SUMMARY_FILE, TRAINING_CAPTURE


class CaptureReport:
    """Each `outline` goes on from what the last one has read. `key` is what the page's address calls the capture."""

    def __init__(self, capture: Capture, run: Path, key: str, outlet: Outlet, steps: OpenSteps) -> None:
        self.frames = 0
        self.incidents: list[JsonObject] = []
        self._capture = capture
        self._period_files = [folder / PERIODS_FILE for folder in capture.folders]
        self._run = run
        self._key = key
        self._outlet = outlet
        self._steps = steps
        self._starts = 0
        self._start()

    @property
    def unreadable(self) -> list[tuple[str, str]]:
        """The files that could not be used in full, and why."""
        return list(self._reading.unreadable.items())

    def _start(self) -> None:
        self._starts += 1
        self._reading = Reading(self._outlet, self._steps, digest(self._key))
        self._captured = CapturedFrames(self._capture.frames, self._reading, f"{self._reading.name}_{self._starts}")

    @property
    def periods_version(self) -> str:
        return digest(*map(file_version, self._period_files))

    def period_lines(self) -> list[JsonObject]:
        return read_period_lines(self._period_files, self._reading)

    def outline(self, facts: Facts) -> JsonObject:
        """`facts` are what the run's verdict has read of this capture."""
        if self._captured.is_replaced():
            self._start()
        capture, reading = self._capture, self._reading
        summary = self._summary(capture.frames)
        endings_summary = self._summary(capture.endings)
        reels = self._captured.reels(summary)
        self.incidents = read_incidents(capture.incidents, self._run, reading)
        health = read_health(capture.incidents, reading)
        progress = self._progress(has_terms=bool(facts.last_period.get("terms")))
        endings = self._endings()
        account = self._account(summary, endings_summary)
        self.frames = account.frames
        known_steps = [
            account.last_saved_step,
            facts.steps,
            *(incident["step"] for incident in self.incidents),
        ]
        return {
            "key": self._key,
            "steps": max(filter(None, known_steps), default=0),
            "frames": self.frames,
            "reels": reels,
            "incidents": self.incidents,
            "isTraining": capture.name == TRAINING_CAPTURE,
            "isChecked": capture.incidents.is_dir(),
            "health": health,
            **progress,
            "endings": endings,
            "leftOut": account.describe(),
        }

    def _summary(self, folder: Path) -> JsonObject:
        with self._reading.tolerating(SUMMARY_FILE):
            return read_summary(self._outlet.admit(folder / SUMMARY_FILE).parent)
        return {}

    def _account(self, summary: JsonObject, endings_summary: JsonObject) -> Account:
        index = self._captured.index
        return Account(
            summary=summary,
            endings_summary=endings_summary,
            incidents_summary=self._summary(self._capture.incidents),
            tally=self._captured.tally,
            is_tally_whole=self._outlet.is_eager,
            index_bytes=index.tail.offset,
            last_saved_step=index.clock[-1] if len(index) else None,
            unreadable=self._reading.unreadable,
        )

    def _progress(self, *, has_terms: bool) -> JsonObject:
        """The addresses of its periods, of its reward terms over those, and of its captured envs' episodes."""
        name, outcomes = self._reading.name, self._captured.outcomes
        version = self.periods_version
        lines, data = self.period_lines, self._outlet.data
        return {
            "periods": data(version, f"{name}_periods", lambda: list(map(shown_period, lines()))),
            "terms": data(version, f"{name}_terms", lambda: describe_terms(lines())) if has_terms else None,
            "episodes": data(
                digest(self._starts, len(outcomes)), f"{name}_episodes", partial(sampled_episodes, outcomes)
            ),
        }

    def _endings(self) -> str | None:
        """Their address, or None without any."""
        version = file_version(self._capture.endings / ENDINGS_FILE)
        if not version:
            return None
        read = partial(read_endings, self._capture.endings, self._reading)
        return self._outlet.data(digest(version), f"{self._reading.name}_endings", read)
