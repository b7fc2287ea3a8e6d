"""The one place where a reset or a step becomes work. Wrappers and adapters only call this."""

import sys
import time
import uuid
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from isaaclab_capture.base import shutdown, signals, waiting
from isaaclab_capture.base.exit_cause import summary_of
from isaaclab_capture.base.files import StrPath
from isaaclab_capture.base.messages import Once, inform
from isaaclab_capture.capture.claim import claim_folders
from isaaclab_capture.capture.endings.keeper import EndingKeeper, check_rules
from isaaclab_capture.capture.endings.store import EndingStore
from isaaclab_capture.capture.endings.writer import EndingWriter
from isaaclab_capture.capture.frames import FrameCapture
from isaaclab_capture.capture.periods import Periods
from isaaclab_capture.capture.recorder import Recorder
from isaaclab_capture.capture.resume import survey
from isaaclab_capture.capture.shares import share_budget
from isaaclab_capture.capture.without_frames import SinksWithoutFrames
from isaaclab_capture.config import CaptureConfig
from isaaclab_capture.data.trees import Tree
from isaaclab_capture.deployment.keeper import ReferenceKeeper
from isaaclab_capture.errors import AnomalyError, ConfigError
from isaaclab_capture.monitor.driver import Monitor
from isaaclab_capture.rollout.images import reads_a_camera
from isaaclab_capture.rollout.pipeline import Consumer, Rollout
from isaaclab_capture.rollout.readable import WrongForm, require_observation, require_outcome
from isaaclab_capture.simulators.base import Autoreset, Render
from isaaclab_capture.simulators.layers import layers
from isaaclab_capture.simulators.registry import find_simulator, run_watched, terms_of
from isaaclab_capture.simulators.target import Target
from isaaclab_capture.storage.run_layout import SUMMARY_FILE, TRAINING_CAPTURE, CaptureFolders, check_name, rank_dir
from isaaclab_capture.storage.run_state import STOPPED, RunState

__all__ = ["CaptureSession", "open_session"]

Result = TypeVar("Result")

_STEPS_BETWEEN_HOOKS = 64
_copied_sessions = Once()  # a planner may copy its env at every step


def _crash_after_close(run: RunState, summaries: list[Path], monitor: Monitor | None, error: str) -> None:
    """The env was closed while `error` was being handled, and the program has failed after all."""
    run.crash(error)
    run.mend(summaries)
    if monitor is not None:
        monitor.report_late_crash(error)


class CaptureSession:
    """Watches one env. It copies what it needs before a call returns, and changes nothing that it is given.

    An env whose first step can't be read is refused with a `ConfigError`. After that only `AnomalyError` ever comes
    out of it: any other failure is reported, and training goes on.
    It closes itself when it is dropped. A copy of it, by `pickle` or `deepcopy`, does nothing.
    """

    active = False
    """False once closed, in a copy, and in a forked child."""
    started = False
    """Whether a reset has been seen."""
    frames: FrameCapture | None = None
    _monitor: Monitor | None = None
    _rollout: Rollout | None = None
    """None unless it is active and something is switched on."""
    _is_copy = False
    _closed = False
    _stepped = False
    _has_read_a_step = False

    def __init__(self, target: Target, config: CaptureConfig, folders: CaptureFolders) -> None:
        self._consumers: list[Consumer] = []
        """In the order of closing: each may write through those that follow it."""
        self._identity = uuid.uuid4()
        self._warnings = Once()
        self._run = RunState()
        self._summaries: list[Path] = []
        self._needs_numbers = config.anomalies != "off" or bool(config.endings)
        """Frames alone do without a reward and flags."""
        if config.enabled:
            with ExitStack() as on_failure:
                self._open(target, config, folders, on_failure)
                on_failure.pop_all()
        self.active = True
        shutdown.register(self)

    def _open(self, target: Target, config: CaptureConfig, folders: CaptureFolders, on_failure: ExitStack) -> None:
        if not config.may_render and not reads_a_camera(target):
            config = replace(config, views=0)
        if not config.enabled:
            return
        if config.endings:
            check_rules(config.endings, terms_of(target.simulator).termination)
        captured_envs = config.env_ids(target.num_envs)
        for_frames, for_endings, for_incidents = claim_folders(config, folders, on_failure)
        self._summaries = [each.folder / SUMMARY_FILE for each in (for_frames, for_endings, for_incidents)]
        start, earlier_incidents = survey(for_endings.folder), survey(for_incidents.folder)
        shares = share_budget(config, for_frames.folder, for_endings.folder, start)
        start.reach(earlier_incidents.episode, earlier_incidents.global_step)
        recorder = Recorder(for_frames.folder, config, shares.frames, start, self._run) if for_frames.claim else None
        earlier_frames = recorder.earlier if recorder else survey(for_frames.folder)
        start.reach(earlier_frames.episode, earlier_frames.global_step)
        rollout = Rollout(target, config, start.episode, start.global_step)
        on_failure.callback(rollout.free)
        self._run.steps = start.global_step

        homes = []  # for the periods, which go into the first of the folders
        sinks: FrameCapture | SinksWithoutFrames
        if recorder and for_frames.claim:
            sinks = self.frames = rollout.row_taker = FrameCapture(rollout, config, recorder, for_frames.claim.release)
            homes.append((recorder.episode_files, sinks.worker))
        else:
            sinks = SinksWithoutFrames(for_frames.folder, config.formats)
        on_failure.callback(sinks.close)
        consumers: list[Consumer] = [sinks]
        guests: list[Consumer] = []  # they write through another's thread, so they are the first to close
        if for_endings.claim:
            store = EndingStore(for_endings.folder, shares.endings, sinks.announce_ending)
            store.progress.run = self._run
            writer = EndingWriter(store, for_endings.claim.release, waits=config.on_full == "wait")
            on_failure.callback(writer.close)
            consumers.append(EndingKeeper(rollout, config, writer))
            homes.append((store.episode_files, writer.worker))
        if for_incidents.claim:
            self._monitor = Monitor(rollout, config, for_incidents.claim, earlier_incidents, self._run, sinks.announce)
            consumers.append(self._monitor)  # the last to see a block, since it may end training
            homes.append((self._monitor.episode_files, self._monitor.worker))
            guests.append(ReferenceKeeper(rollout, config.endings_every, for_incidents.folder, self._monitor.worker))
        guests.insert(0, Periods(rollout, config.endings_every, captured_envs, *homes[0]))
        rollout.consumers = [*guests, *consumers]
        self._consumers, self._rollout = [*guests, *reversed(consumers)], rollout

    def __getstate__(self) -> dict[str, object]:
        """Threads and folders can't be copied, and two envs can't share them."""
        return {"_consumers": [], "_is_copy": True, "_identity": self._identity, "started": self.started}

    def __del__(self) -> None:
        if self.active:
            shutdown.close_dropped(self)

    def on_reset(self, observation: Tree, mask: Tree = None, info: Tree = None) -> None:
        """Call after a real reset. `mask` is (N,) for one that touched only some envs."""
        self.started = True
        if not self.active:
            self._warn_of_use()
        elif self._rollout is not None:
            try:
                self._rollout.add_reset(observation, mask)
            except AnomalyError:
                self._run.state = STOPPED
                self.flush()
                raise

    def run_step(self, action: Tree, step: Callable[[], Result]) -> Result:
        """Note the (N,...) `action`, and return `step()`, which runs the env."""
        rollout = self._rollout
        if rollout is None or not self.active:
            return step()
        rollout.add_action(action)
        try:
            return run_watched(rollout.target.simulator, rollout.add_state_before_reset, step)
        except Exception as error:
            if self._monitor is not None and self.active:
                self._monitor.step_failed(error)
            raise

    def on_step(self, observation: Tree, reward: Tree, terminated: Tree, truncated: Tree, info: Tree = None) -> None:
        """Call after each step. Rewards and flags are (N,) or (N,1), torch or NumPy, or dicts of those by agent."""
        self._stepped = True
        if not self.active:
            self._warn_of_use()
        elif self._rollout is not None:
            if not self._has_read_a_step:
                self._require_readable(self._rollout.target, observation, (reward, terminated, truncated))
            self._run.go_on(self._rollout.global_step + 1)
            if self._run.steps % _STEPS_BETWEEN_HOOKS == 1:  # trainers install their own handlers after the env is made
                signals.install(shutdown.flush_all)
            try:
                self._rollout.add_step(observation, reward, terminated, truncated, info)
            except AnomalyError:
                self._run.state = STOPPED
                self.flush()
                raise

    def _require_readable(self, target: Target, observation: Tree, outcome: tuple[Tree, Tree, Tree]) -> None:
        try:
            if self._needs_numbers:
                require_outcome(target, *outcome)
            if self._monitor is not None:
                require_observation(target, observation)
        except Exception as error:
            self._refuse_if_first(target, "step", error)
        self._has_read_a_step = True

    def _refuse_if_first(self, target: Target, call: str, error: Exception) -> None:
        signals.reraise_if_from_handler(error)
        if not self._has_read_a_step and (self._needs_numbers or isinstance(error, WrongForm)):
            raise ConfigError(
                f"Capture can't read what {type(target.env).__name__}.{call}() returns: {error}. Convert it with a "
                "wrapper beneath capture, use the adapter of its own library, or train without capture."
            ) from error

    def _on_unreadable_reset(self, error: Exception) -> None:
        """In place of `on_reset`, for a wrapper that could not make sense of the result."""
        if self.active and self._rollout is not None:
            self._refuse_if_first(self._rollout.target, "reset", error)
            self._rollout.failed(error)

    def _on_unreadable_step(self, error: Exception) -> None:
        """In place of `on_step`, for a wrapper or an adapter that could not make sense of the result."""
        self._stepped = True
        if self.active and self._rollout is not None:
            self._refuse_if_first(self._rollout.target, "step", error)
            self._run.go_on(self._rollout.global_step + 1)
            self._rollout.add_unreadable_step(error)

    def _warn_of_use(self) -> None:
        if self._is_copy:
            _copied_sessions.warn(
                self._identity,
                "Nothing is captured from a copy of a wrapped env. To capture it, wrap it with a name of its own.",
            )
        else:
            where = "after close()" if self._closed else "in a process forked after it was wrapped; wrap it there"
            self._warnings.warn(where, f"Nothing is captured from an env that is used {where}.")

    def _expect_steps(self, steps: int) -> None:
        """A trainer's word on how many calls of `step()` are to come, for the forecast of the disk budget."""
        if self.frames is not None:
            self.frames.recorder.disk_space.forecast.planned_steps = steps

    def _end_block(self) -> None:
        if self._rollout is not None:
            with suppress(AnomalyError):  # it is reported, and a flush must not end training
                self._rollout.end_block()

    def _note_exit(self, error: BaseException) -> None:
        self._run.ending_on = error

    def _start_flush(self) -> None:
        if self.active:
            if waiting.is_hurried():
                self._run.interrupt()
            self._end_block()
            for consumer in self._consumers:
                self._attempt(consumer, consumer.start_flush)

    def flush(self) -> None:
        """Return once everything so far is on disk or, with a warning, once the disk has stalled."""
        self._start_flush()
        for consumer in self._consumers if self.active else ():
            consumer.flush()

    def _attempt(self, consumer: Consumer, call: Callable[[], Result]) -> Result | None:
        try:
            return call()
        except Exception as error:  # after an error in CUDA, the last steps can't be fetched
            signals.reraise_if_from_handler(error)
            consumer.failed(error)
            return None

    def close(self) -> None:
        """Flush and stop. It happens by itself at exit, and a second call does nothing."""
        shutdown.finish(self._close, ending_on=sys.exc_info()[1])

    def _start_close(self, seconds: float) -> bool:
        """Whether `close` will have nothing to wait for, after waiting up to `seconds` in all."""
        self._end_block()
        self._end_run()
        deadline = time.monotonic() + seconds
        return all(
            self._attempt(each, partial(each.start_close, max(deadline - time.monotonic(), 0)))
            for each in self._consumers
        )

    def _end_run(self) -> None:
        summaries, self._summaries = self._summaries, []
        if summaries and (doubtful := self._run.end()) is not None:
            shutdown.if_the_program_fails(
                partial(_crash_after_close, self._run, summaries, self._monitor, summary_of(doubtful))
            )

    def _close(self) -> None:
        if not self.active:
            return
        self.flush()  # first, so that the long wait is one that can be taken up again after a Ctrl-C
        self._end_run()
        for consumer in self._consumers:
            self._attempt(consumer, partial(consumer.start_close, 0))
            consumer.close()
        self._closed, self.active, self._run.ending_on = True, False, None
        shutdown.unregister(self)
        if self._rollout is not None:
            self._rollout.free()
            self._rollout = None
        if self._consumers and not self.started and not self._stepped:
            self._warnings.warn(
                "unused",
                "Capture was on, but its wrapper was never reset or stepped, so nothing was recorded. If training "
                "ran, it used the env underneath: pass on the env that wrapping returns, and wrap before the "
                "library's own wrapper.",
            )

    def describe(self) -> str:
        """Lines for the end of a run: what was saved, where, and how to look at it."""
        self.flush()
        return "\n".join(filter(None, (consumer.describe() for consumer in reversed(self._consumers))))


def find_session(env: object) -> CaptureSession | None:
    """The session that a layer of `env` keeps in its attribute `capture_session`."""
    sessions = (getattr(layer, "__dict__", {}).get("capture_session") for layer in layers(env))
    return next((session for session in sessions if session is not None), None)


def is_captured(env: object) -> bool:
    """Whether `env` is being captured already, so that another wrapper must leave it alone."""
    session = find_session(env)
    if session is None or not session.active or not session._consumers:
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
