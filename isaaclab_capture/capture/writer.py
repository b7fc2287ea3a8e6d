"""The threads behind a recorder: the writer, and one that saves the summary while the writer is stuck."""

from collections.abc import Callable

from isaaclab_capture.base import waiting
from isaaclab_capture.base.messages import warn
from isaaclab_capture.base.worker import Worker
from isaaclab_capture.capture.recorder import Recorder
from isaaclab_capture.storage import drop_causes


class Writer:
    """Whenever a wait for `worker` is given up, the frames that it still has are counted as dropped."""

    def __init__(self, recorder: Recorder, release_folder: Callable[[], None]) -> None:
        self._release_folder = release_folder
        self._recorder = recorder
        self._ledger = recorder.ledger
        self._told_of = 0
        self.worker = Worker(recorder.failed, recorder.idle, f"frames to {recorder.folder}")
        # Started now, since Python 3.12 refuses new threads to an exit hook.
        self._summary_worker = Worker(recorder.failed, self._watch, f"the summary in {recorder.folder}")
        self.worker.submit(recorder.start)

    def start_flush(self) -> None:
        self.worker.submit(self._recorder.flush)

    def wait(self) -> None:
        if not self.worker.wait():
            self._give_up()

    def start_close(self) -> None:
        """Both threads end by themselves. The folder stays claimed for as long as the writer may come back to it."""
        self.worker.end_after_jobs(self._recorder.close, self._release_folder, self._summary_worker.end_after_jobs)

    def close(self) -> None:
        self.start_close()
        if self.worker.stop():
            self._summary_worker.stop()
        else:
            self._give_up()

    def _give_up(self) -> None:
        if self._ledger.given_up_as is None:
            self._ledger.given_up_as = drop_causes.INTERRUPTED if waiting.is_hurried() else drop_causes.STALLED
        self._summary_worker.submit(self._save_summary)
        deadline = waiting.counting_deadline()
        self._summary_worker.wait(lambda: deadline)
        # The summary may lie on the disk that doesn't answer, so the count is also printed.
        dropped = self._recorder.summary()["frames_dropped"]
        if dropped != self._told_of:
            self._told_of = dropped
            warn(f"No longer waiting for {self._recorder.folder}: {dropped:,} frames in all have not been written.")

    def _watch(self) -> None:
        if self.worker.has_stalled():
            self._ledger.given_up_as = self._ledger.given_up_as or drop_causes.STALLED
            self._save_summary()

    def _save_summary(self) -> None:
        self._recorder.save_summary()
        if not self.worker.has_stalled():  # both threads were stuck, and ours may have replaced a newer summary
            self._recorder.save_summary()
