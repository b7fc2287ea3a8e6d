"""A background thread that runs jobs in order."""

import contextlib
import os
import threading
import time
from collections.abc import Callable
from queue import Empty, SimpleQueue

from isaaclab_capture.base import waiting
from isaaclab_capture.base.messages import show_progress, warn

Job = Callable[[], None]

_IDLE_SECONDS = 1.0
_BATCH = 16  # deferred jobs that are worth waking the thread for
_POLL_SECONDS = 0.1  # how soon a wait notices that it should end
_WAKING_SECONDS = 0.5  # after Ctrl-Z or a breakpoint the thread only looks stalled, and has this long to move
_RETRY_SECONDS = 10.0  # a retry may redo much work before it fails again


class TryAgain(Exception):
    """A job failed with `error`. `retry` is run now and then, and at each `wait` and `stop`, until it returns."""

    def __init__(self, retry: Job, error: Exception) -> None:
        super().__init__(str(error))
        self.error = error
        self.retry = retry


class Worker:
    """A thread for jobs. Its `SimpleQueue` may be used by a signal handler even while interrupted code uses it.

    `on_idle` runs after a second without jobs, and `on_error` gets whatever a job raises. `subject` is what messages
    call its output. Its waits keep to the limits in `waiting`.
    """

    def __init__(
        self, on_error: Callable[[Exception], None], on_idle: Job = lambda: None, subject: str = "files"
    ) -> None:
        self.is_ending = False
        self._on_error = on_error
        self._on_idle = on_idle
        self._subject = subject
        self._jobs: SimpleQueue[Job | None] = SimpleQueue()
        self._wakeups: SimpleQueue[None] = SimpleQueue()
        self._retries: set[Job] = set()
        self._retried_at = time.monotonic()
        self._reported_at = -waiting.REPORT_SECONDS
        # Values of the thread's `last_progress`, which any progress makes obsolete.
        self._overdue: tuple[float, float] | None = None  # with the time at which that was first seen
        self._given_up_on: float | None = None
        self._owner = os.getpid()
        # A daemon, since Python joins other threads before it runs the exit hook that would stop this one.
        self._thread = waiting.WriterThread(target=self._run, name="isaaclab-capture", daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        """False once stopped, and in a forked child."""
        return self._owner == os.getpid() and self._thread.is_alive()

    def submit(self, job: Job) -> None:
        self._jobs.put(job)
        self.wake()

    def defer(self, job: Job) -> None:
        """Run `job` within a second. Woken for each, the thread finds its caches cold and takes twice the CPU."""
        self._jobs.put(job)
        if self._jobs.qsize() >= _BATCH:
            self.wake()

    def wake(self) -> None:
        """Start on the deferred jobs now."""
        if self._wakeups.empty():
            self._wakeups.put(None)

    def has_stalled(self) -> bool:
        """Whether waiting is of no use until the thread next makes progress. Each stall is warned of once."""
        progress, now = self._thread.last_progress, time.monotonic()
        if progress is None:
            return False
        if progress == self._given_up_on:
            return True
        if now - progress < waiting.STALL_SECONDS:
            return False
        if self._overdue is None or self._overdue[0] != progress:
            self._overdue = progress, now
        if now - self._overdue[1] < _WAKING_SECONDS:
            return False
        self._given_up_on = progress
        warn(
            f"Writing {self._subject} has stalled: no progress for {now - progress:.0f} s. The program no longer "
            "waits for it, and writing resumes once the disk answers. Check the disk, or its network mount."
        )
        return True

    def wait_for(self, attempt: Callable[[float], bool], deadline: Callable[[], float] = waiting.deadline) -> bool:
        """Repeat `attempt`, which may block for the seconds that it is given, until it is true. False if given up."""
        began = time.monotonic()
        self.wake()
        while self.running and not self.has_stalled():
            if attempt(_POLL_SECONDS):
                return True
            now = time.monotonic()
            if now > deadline():
                self._given_up_on = self._thread.last_progress
                break
            if now - began > waiting.QUIET_SECONDS and now - self._reported_at > waiting.REPORT_SECONDS:
                self._reported_at = now
                show_progress(f"Waiting to write {self._subject}: {self._jobs.qsize():,} writes to go.")
        return attempt(0)

    def wait(self, deadline: Callable[[], float] = waiting.deadline) -> bool:
        """Wait for every job so far. False if that was given up; the jobs are still done if the program lives on."""
        if not self.running:
            return True
        done = threading.Lock()
        done.acquire()
        self.submit(self._retry)
        self.submit(done.release)
        return self.wait_for(lambda seconds: done.acquire(timeout=seconds), deadline) or not self.running

    def end_after_jobs(self, *last_jobs: Job) -> None:
        """Have the thread end by itself, after the jobs so far and these. A second call does nothing."""
        if not self.is_ending:
            self.is_ending = True
            for job in (*last_jobs, self._retry, None):
                self._jobs.put(job)
        self.wake()

    def stop(self) -> bool:
        """End the thread after the jobs so far, and wait as `wait` does."""
        self.end_after_jobs()
        return self.wait_for(self.has_ended)

    def has_ended(self, seconds: float) -> bool:
        """Whether the thread ends within `seconds`."""
        self._thread.join(seconds)
        return not self.running

    def _run(self) -> None:
        # On Linux, a thread that is woken may take the training thread's core at once, unless it is a batch thread.
        with contextlib.suppress(AttributeError, OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
        while self._run_next():
            self._thread.last_progress = None

    def _run_next(self) -> bool:
        """A call of its own, so that nothing of a job is held while the thread sleeps."""
        if self._jobs.empty():
            with contextlib.suppress(Empty):
                self._wakeups.get(timeout=_IDLE_SECONDS)
                return True
        job = self._idle if self._jobs.empty() else self._jobs.get()
        if job is None:
            return False
        self._attempt(job)
        return True

    def _attempt(self, job: Job) -> None:
        self._thread.last_progress = time.monotonic()
        try:
            job()
        except TryAgain as failure:
            self._retries.add(failure.retry)
            self._on_error(failure.error)
        except Exception as error:
            self._on_error(error)

    def _idle(self) -> None:
        if time.monotonic() - self._retried_at > _RETRY_SECONDS:
            self._retry()
        self._on_idle()

    def _retry(self) -> None:
        retries, self._retries = self._retries, set()
        for retry in retries:
            self._attempt(retry)
        self._retried_at = time.monotonic()
