"""Logging to the W&B run that the program has open, without starting one or moving its step."""

import atexit
import sys
import time
from collections import deque
from collections.abc import Callable
from itertools import count
from typing import TYPE_CHECKING

from isaaclab_capture.base import shutdown, waiting
from isaaclab_capture.base.messages import Once

if TYPE_CHECKING:
    from wandb.sdk.wandb_run import Run

Entry = Callable[[], dict[str, object]]
"""Makes the values of one clip, ending or incident, by key. They are made only once there is a run."""

_PATIENCE_SECONDS = 120.0  # trainers start their run after the env is made, once the agent is built


class Outbox:
    """Holds entries until there is a run. Only the writer's thread uses it."""

    def __init__(self) -> None:
        self._entries: deque[Entry] = deque()
        self._waiting_since = 0.0
        self._run: Run | None = None
        self._step: int | None = None
        self._keys_at_step: set[str] = set()
        self._warnings = Once()

    def add(self, entry: Entry) -> None:
        if not self._entries:
            self._waiting_since = time.monotonic()
        self._entries.append(entry)

    def send(self) -> None:
        run = self.find_run()
        while run is not None and self._entries:
            self._send_one(run, self._entries.popleft())
            waiting.note_progress()
            run = self.find_run()
        if time.monotonic() - self._waiting_since > _PATIENCE_SECONDS:
            self.warn_of_unsent()

    def warn_of_unsent(self) -> None:
        if self._entries:
            self._warnings.warn(
                "no run",
                "The wandb format has something to send, but this process has no open W&B run, and capture never "
                "starts one. Call wandb.init(), or switch on the trainer's W&B logger, and close the env before "
                "wandb.finish(). Clips, endings and incidents are on disk all the same.",
            )

    def find_run(self) -> "Run | None":
        run: Run | None = sys.modules["wandb"].run
        if run is not None and run is not self._run:
            self._run, self._step = run, None
            _flush_before_finish(run)
        return run

    def _send_one(self, run: "Run", entry: Entry) -> None:
        try:
            if values := entry():
                self._log(run, values)
        except Exception as error:
            self._warnings.warn(
                type(error),
                f"A clip, ending or incident could not be sent to W&B, and is only on disk. Training goes on. "
                f"{type(error).__name__}: {error}",
            )

    def _log(self, run: "Run", values: dict[str, object]) -> None:
        """W&B keeps one value for a key and step, so a second one within a step gets a numbered key."""
        if _step_of(run) != self._step:
            self._keys_at_step.clear()
        suffixes = (f"_{number}" if number > 1 else "" for number in count(1))
        suffix = next(each for each in suffixes if self._keys_at_step.isdisjoint(key + each for key in values))
        numbered = {key + suffix: value for key, value in values.items()}
        run.log(numbered, commit=False)
        self._keys_at_step.update(numbered)
        self._step = _step_of(run)  # again, since the trainer may have moved on just before we logged


def _step_of(run: "Run") -> int:
    """A run that several processes share has no step to ask for."""
    return 0 if run.settings.mode == "shared" else run.step


def _flush_before_finish(run: "Run") -> None:
    """A run may end before the env is closed, and so before the last window and period are over.

    RSL-RL finishes its run itself. At exit, hooks run in reverse order, and W&B's may have been registered after ours.
    """
    from wandb.sdk.wandb_run import TeardownHook, TeardownStage

    run._teardown_hooks.append(TeardownHook(shutdown.flush_all, TeardownStage.EARLY))
    atexit.register(shutdown.flush_all)
