"""The one place where a reset or a step becomes work. Wrappers and adapters only call this."""

import sys
import time
import uuid
from collections.abc import Callable
from typing import Protocol, TypeVar

from isaaclab_capture.base import shutdown, signals
from isaaclab_capture.base.files import StrPath
from isaaclab_capture.base.messages import Once, inform
from isaaclab_capture.capture.audience import Audience
from isaaclab_capture.capture.frames import FrameCapture
from isaaclab_capture.config import CaptureConfig
from isaaclab_capture.data.episodes import Autoreset
from isaaclab_capture.data.step import Reset, Step
from isaaclab_capture.data.trees import Tree
from isaaclab_capture.errors import AnomalyError
from isaaclab_capture.monitor.driver import Monitor
from isaaclab_capture.session_parts import open_parts
from isaaclab_capture.simulators.base import Render
from isaaclab_capture.simulators.layers import layers
from isaaclab_capture.simulators.registry import find_simulator, run_watched
from isaaclab_capture.sources.target import Target
from isaaclab_capture.storage.run_layout import TRAINING_CAPTURE, CaptureFolders, check_name, rank_dir

__all__ = ["CaptureSession", "open_session"]

Result = TypeVar("Result")

_copied_sessions = Once()  # a planner may copy its env at every step


class _Part(Protocol):
    """Frame capture, or the watch on episodes or for anomalies."""

    def on_reset(self, reset: Reset) -> None: ...
    def before_step(self, action: Tree) -> None: ...
    def on_step(self, step: Step) -> None: ...
    def failed(self, error: Exception) -> None: ...
    def flush(self) -> None: ...
    def describe(self) -> str: ...


class CaptureSession:
    """Watches one env. It copies what it needs before a call returns, and changes nothing that it is given.

    Only `AnomalyError` ever comes out of it once it is made: any other failure is reported, and training goes on.
    It closes itself when it is dropped. A copy of it, by `pickle` or `deepcopy`, does nothing.
    """

    active = False
    """False once closed, in a copy, and in a forked child."""
    started = False
    """Whether a reset has been seen."""
    frames: FrameCapture | None = None
    _monitor: Monitor | None = None
    _is_copy = False
    _closed = False
    _stepped = False

    def __init__(self, target: Target, config: CaptureConfig, folders: CaptureFolders) -> None:
        parts = open_parts(target, config, folders)
        self._simulator = target.simulator
        self.frames = parts.frames
        self._episodes = parts.episodes
        self._monitor = parts.monitor
        self._monitoring = parts.monitoring
        self._sinks: FrameCapture | Audience = parts.sinks
        self._parts: list[_Part] = [part for part in (parts.frames, parts.episodes, parts.monitor) if part is not None]
        self._identity = uuid.uuid4()
        self._warnings = Once()
        self.active = True
        shutdown.register(self)

    def __getstate__(self) -> dict[str, object]:
        """Threads and folders can't be copied, and two envs can't share them."""
        return {"_parts": [], "_is_copy": True, "_identity": self._identity, "started": self.started}

    def __del__(self) -> None:
        if self.active:
            shutdown.close_dropped(self)

    def on_reset(self, observation: Tree, mask: Tree = None, info: Tree = None) -> None:
        """Call after a real reset. `mask` is (N,) for one that touched only some envs."""
        self.started = True
        reset = Reset(observation, mask, info)
        for part in self._parts if self.active else self._no_parts():
            try:
                part.on_reset(reset)
            except Exception as error:
                self._handle(part, error)

    def run_step(self, action: Tree, step: Callable[[], Result]) -> Result:
        """Note the (N,...) `action`, and return `step()`, which runs the env."""
        for part in self._parts if self.active else self._no_parts():
            try:
                part.before_step(action)
            except Exception as error:
                self._handle(part, error)
        try:
            if not self.active or not self._parts:
                return step()
            return run_watched(self._simulator, self._before_reset, step)
        except Exception as error:
            if self._monitor is not None and self.active:
                self._monitor.step_failed(error)
            raise

    def _before_reset(self) -> None:
        if self._monitor is not None:
            self._monitor.before_reset()

    def on_step(self, observation: Tree, reward: Tree, terminated: Tree, truncated: Tree, info: Tree = None) -> None:
        """Call after each step. Rewards and flags are (N,) or (N,1), torch or NumPy, or dicts of those by agent."""
        self._stepped = True
        step = Step(observation, reward, terminated, truncated, info)
        for part in self._parts if self.active else self._no_parts():
            try:
                part.on_step(step)
            except Exception as error:
                self._handle(part, error)

    def _on_unreadable_step(self, error: Exception) -> None:
        """In place of `on_step`, for an adapter that could not make sense of its library's result."""
        self._stepped = True
        for part in self._parts:
            self._handle(part, error)

    def _no_parts(self) -> list[_Part]:
        if self._is_copy:
            _copied_sessions.warn(
                self._identity,
                "Nothing is captured from a copy of a wrapped env. To capture it, wrap it with a name of its own.",
            )
            return []
        where = "after close()" if self._closed else "in a process forked after it was wrapped; wrap it there"
        self._warnings.warn(where, f"Nothing is captured from an env that is used {where}.")
        return []

    def _handle(self, part: _Part, error: Exception) -> None:
        signals.reraise_if_from_handler(error)
        if isinstance(error, AnomalyError):
            self.flush()
            raise error
        part.failed(error)

    def _start_flush(self) -> None:
        if not self.active:
            return
        for part in (self._episodes, self.frames):
            if part is not None:
                part.start_flush()

    def _expect_steps(self, steps: int) -> None:
        """A trainer's word on how many calls of `step()` are to come, for the forecast of the disk budget."""
        if self.frames is not None:
            self.frames.recorder.spending.forecast.planned_steps = steps

    def flush(self) -> None:
        """Return once everything so far is on disk or, with a warning, once the disk has stalled."""
        if not self.active:
            return
        for part in (self._monitor, self._episodes, self._sinks):  # the sinks last, since they are told of the rest
            if part is not None:
                part.flush()

    def close(self) -> None:
        """Flush and stop. It happens by itself at exit, and a second call does nothing."""
        shutdown.finish(self._close, ending_on=sys.exc_info()[1])

    def _start_close(self, seconds: float) -> bool:
        """Whether `close` will have nothing to wait for, after waiting up to `seconds` in all."""
        self._monitoring.close()
        deadline = time.monotonic() + seconds
        if self._episodes is not None and not self._episodes.start_close(seconds):
            return False
        return self._sinks.start_close(max(deadline - time.monotonic(), 0))

    def _close(self) -> None:
        if not self.active:
            return
        self.flush()  # first, so that the long wait is one that can be taken up again after a Ctrl-C
        self._monitoring.close()
        if self._episodes is not None:
            self._episodes.close()
        self._sinks.close()
        self._closed, self.active = True, False
        shutdown.unregister(self)
        if self._parts and not self.started and not self._stepped:
            self._warnings.warn(
                "unused",
                "Capture was on, but its wrapper was never reset or stepped, so nothing was recorded. If training "
                "ran, it used the env underneath: pass on the env that wrapping returns, and wrap before the "
                "library's own wrapper.",
            )

    def describe(self) -> str:
        """Lines for the end of a run: what was saved, where, and how to look at it."""
        self.flush()
        return "\n".join(filter(None, (part.describe() for part in self._parts)))


def find_session(env: object) -> CaptureSession | None:
    """The session that a layer of `env` keeps in its attribute `capture_session`."""
    sessions = (getattr(layer, "__dict__", {}).get("capture_session") for layer in layers(env))
    return next((session for session in sessions if session is not None), None)


def is_captured(env: object) -> bool:
    """Whether `env` is being captured already, so that another wrapper must leave it alone."""
    session = find_session(env)
    if session is None or not session.active or not session._parts:
        return False
    inform("This env is captured already, so it is not wrapped a second time.")
    return True


def open_session(
    env: object,
    log_dir: StrPath,
    args: object,
    *,
    num_envs: int,
    autoreset: Autoreset = "same_step",
    render: Render | None = None,
    name: str = TRAINING_CAPTURE,
) -> CaptureSession | None:
    """A session for an adapter's batched `env`, or None if nothing is switched on or it is captured already."""
    check_name(name)
    config = CaptureConfig.from_args(args)
    if not config.enabled or is_captured(env):
        return None
    simulator = find_simulator(env)
    target = Target(env=env, num_envs=num_envs, autoreset=autoreset, batched=True, render=render, simulator=simulator)
    return CaptureSession(target, config, CaptureFolders.under(rank_dir(log_dir), name))
