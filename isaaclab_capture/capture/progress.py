"""`summary.json` in a folder of endings or incidents: how far the run has come, and what the folder has lost."""

import time
from collections.abc import Callable
from pathlib import Path

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.base.worker import Worker
from isaaclab_capture.capture.ledger import FORMAT_VERSION, SUMMARY_SECONDS, save_summary
from isaaclab_capture.capture.resume import Earlier
from isaaclab_capture.rollout.summary import Summary
from isaaclab_capture.storage.run_layout import SUMMARY_FILE
from isaaclab_capture.storage.run_state import RunState


class Progress:
    """The training thread calls `advance`, and a writer's `save`. `counts` gives the folder's own keys."""

    def __init__(self, folder: Path, earlier: Earlier, counts: Callable[[], JsonObject]) -> None:
        self.is_at_rest = False
        """No step has come since the last flush, so the program can end without a loss."""
        self._position = earlier.episode, earlier.global_step
        self._kills: int = earlier.summary.get("kills", 0) + earlier.was_killed
        self._path = folder / SUMMARY_FILE
        self.run = RunState()
        self._counts = counts
        self._saved: JsonObject = {}
        self._due = 0.0

    def advance(self, summary: Summary, worker: Worker) -> None:
        episodes = summary.rows[-1].episodes
        assert episodes is not None
        self._position = int(episodes[0]), summary.last_step
        if self.is_at_rest or time.monotonic() > self._due:
            self.is_at_rest, self._due = False, time.monotonic() + SUMMARY_SECONDS
            if not worker.has_stalled():  # or the jobs would pile up without bound
                worker.submit(self.save)

    def summary(self) -> JsonObject:
        episode, global_step = self._position
        state = {"at_rest": self.is_at_rest, "kills": self._kills, "episode": episode, "global_step": global_step}
        return {"format_version": FORMAT_VERSION, **self._counts(), **state, "run": self.run.record()}

    def save(self) -> None:
        """Also when the writer is idle, so that a run that is slow to step is not taken for a killed one."""
        if (summary := self.summary()) != self._saved:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            save_summary(self._path, summary)
            self._saved = summary
