"""A background thread that runs jobs in order."""

import contextlib
import os
import threading
from collections.abc import Callable
from queue import Empty, SimpleQueue

_NAP_SECONDS = 1.0
_BATCH = 16  # deferred jobs that are worth waking the thread for
_POLL_SECONDS = 0.2  # how soon a wait notices that the thread has ended


class Worker:
    """Built on `SimpleQueue`, which a signal handler may use even while the code it interrupted does.

    `on_idle` runs after a second without jobs, and `on_error` gets whatever a job raises.
    """

    def __init__(self, on_error: Callable[[Exception], None], on_idle: Callable[[], None] = lambda: None) -> None:
        self._on_error = on_error
        self._on_idle = on_idle
        self._jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._bell: SimpleQueue[None] = SimpleQueue()
        self._owner = os.getpid()
        # A daemon, since Python joins other threads before it runs the exit hook that would stop this one.
        self._thread = threading.Thread(target=self._run, name="isaaclab-capture", daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        """False once stopped, and in a forked child."""
        return self._owner == os.getpid() and self._thread.is_alive()

    def submit(self, job: Callable[[], None]) -> None:
        self._jobs.put(job)
        self.wake()

    def defer(self, job: Callable[[], None]) -> None:
        """Run `job` within a second. Woken for each, the thread finds its caches cold and takes twice the CPU."""
        self._jobs.put(job)
        if self._jobs.qsize() >= _BATCH:
            self.wake()

    def wake(self) -> None:
        """Start on the deferred jobs now."""
        if self._bell.empty():
            self._bell.put(None)

    def wait(self) -> None:
        """Return once every job so far is done."""
        done = threading.Lock()
        done.acquire()
        self.submit(done.release)
        while self.running and not done.acquire(timeout=_POLL_SECONDS):
            pass

    def stop(self) -> None:
        self.wait()
        if self.running:
            self._jobs.put(None)
            self.wake()
            self._thread.join()

    def _run(self) -> None:
        while True:
            if self._jobs.empty():
                with contextlib.suppress(Empty):
                    self._bell.get(timeout=_NAP_SECONDS)
                    continue
            job = self._on_idle if self._jobs.empty() else self._jobs.get()
            if job is None:
                return
            try:
                job()
            except Exception as error:
                self._on_error(error)
