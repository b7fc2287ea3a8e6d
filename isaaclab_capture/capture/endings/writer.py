"""The thread behind the folder of endings, and the waits for it."""

from collections.abc import Callable
from functools import partial
from queue import Empty, SimpleQueue

from isaaclab_capture.base import waiting
from isaaclab_capture.base.messages import Once
from isaaclab_capture.base.worker import Worker
from isaaclab_capture.capture.endings.clips import RobotClips
from isaaclab_capture.capture.endings.store import Chosen, EndingStore, Kept
from isaaclab_capture.storage import drop_causes


class EndingWriter:
    """For the training thread. With `waits` off, nothing but a flush waits for the disk."""

    def __init__(self, store: EndingStore, release_folder: Callable[[], None], *, waits: bool) -> None:
        self.store = store
        self.worker = Worker(store.failed, store.progress.save, subject=f"endings to {store.folder}")
        self._release_folder = release_folder
        self._waits = waits
        self._unfinished = 0
        self._latest = 0
        """Counts the periods that have ended with endings."""
        self._finished: SimpleQueue[int] = SimpleQueue()
        self._warnings = Once()

    def submit(self, chosen: Chosen, global_step: int, clips: RobotClips, *, is_draft: bool) -> None:
        if not chosen and self.worker.has_stalled():  # or the jobs would pile up without bound
            return
        self.worker.submit(partial(self._write, dict(chosen), global_step, is_draft=is_draft))
        if chosen:
            self._unfinished += len(chosen)
            self._latest += not is_draft
            self.worker.submit(partial(self.store.announce_new, clips, partial(self._is_overtaken, self._latest)))

    def _is_overtaken(self, period: int) -> bool:
        """Whether painting would hold up a later period's recordings, and with them training, or a signal's exit."""
        return (period != self._latest and not self.worker.is_ending) or waiting.is_hurried()

    def _write(self, chosen: dict[str, Kept], global_step: int, *, is_draft: bool) -> None:
        count = len(chosen)
        try:
            self.store.write(chosen, global_step, is_draft=is_draft)
        finally:
            chosen.clear()
            self._finished.put(count)

    def _has_caught_up(self, seconds: float = 0) -> bool:
        while self._unfinished > 0:
            try:
                self._unfinished -= self._finished.get(timeout=seconds)
            except Empty:
                return False
        return True

    def make_room(self) -> bool:
        """Whether the recordings that were submitted have left the memory, after waiting if that is allowed."""
        return self._has_caught_up() or (self._waits and self.worker.wait_for(self._has_caught_up))

    def count_as_dropped(self, count: int) -> None:
        """Endings are lost because there was no room for them."""
        cause = drop_causes.STALLED if self._waits else drop_causes.QUEUE_FULL
        self.store.never_queued[cause] += count
        self._warnings.warn(
            cause,
            "Endings are dropped while earlier ones still wait for the disk; "
            f"summary.json in {self.store.folder} counts them.",
        )

    def wait(self) -> None:
        if not self.worker.wait():
            self._give_up()

    def start_close(self, seconds: float) -> bool:
        """The thread ends by itself. The folder stays claimed for as long as it may come back to it."""
        self.worker.end_after_jobs(self._release_folder)
        return self.worker.has_ended(seconds)

    def close(self) -> None:
        self.start_close(0)
        if not self.worker.stop():
            self._give_up()
        self.store.warn_of_losses()

    def _give_up(self) -> None:
        if not self._has_caught_up():
            self._warnings.warn(
                "given up", f"No longer waiting for {self.store.folder}: the latest endings have not been written."
            )
