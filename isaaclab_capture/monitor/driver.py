"""`--capture_anomalies`: the checks are shown each block of rows, and what they find becomes incidents."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from isaaclab_capture.base import waiting
from isaaclab_capture.base.exit_cause import came_from_step, with_contexts
from isaaclab_capture.base.files import writable_folder
from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.base.messages import Once, counted, inform, warn
from isaaclab_capture.base.signals import reraise_if_from_handler
from isaaclab_capture.base.worker import TryAgain, Worker
from isaaclab_capture.capture.claim import Claim
from isaaclab_capture.capture.periods import EpisodeFiles, end_of_part
from isaaclab_capture.capture.progress import Progress
from isaaclab_capture.capture.resume import Earlier
from isaaclab_capture.checks.base import SIMULATOR_WARM_UP_STEPS, RunContext
from isaaclab_capture.checks.runner import CheckRunner, InstalledChecks
from isaaclab_capture.checks.scales import Scales
from isaaclab_capture.config import CaptureConfig
from isaaclab_capture.data.finding import Finding, Severity
from isaaclab_capture.data.ignored import COLLAPSE, CRASH, EXCEPTION, Ignored
from isaaclab_capture.data.trees import is_capturing_graph
from isaaclab_capture.errors import AnomalyError
from isaaclab_capture.monitor.causes import Causes
from isaaclab_capture.monitor.collapse import RETURN, Collapses
from isaaclab_capture.monitor.command import IncidentCommand
from isaaclab_capture.monitor.coverage import checked, unchecked
from isaaclab_capture.monitor.crash import PROGRAM, STEP_CALL, origin_of, report_crash, report_exception
from isaaclab_capture.monitor.health import Health
from isaaclab_capture.monitor.incident_files import IncidentFiles, IncidentLine
from isaaclab_capture.monitor.incidents import Incidents, TrackedFault
from isaaclab_capture.rollout.pipeline import Consumer, Rollout
from isaaclab_capture.rollout.reader import NORMALISED
from isaaclab_capture.rollout.summary import Summary
from isaaclab_capture.simulators import stated
from isaaclab_capture.simulators.target import Target
from isaaclab_capture.sinks.base import Incident
from isaaclab_capture.status import OK, Facts, describe, judge
from isaaclab_capture.storage import steps_schema as schema
from isaaclab_capture.storage.run_state import CRASHED, RunState

Answer = TypeVar("Answer")

_LONGEST_REASON = 300


class Monitor(Consumer):
    """Watches all envs. With `stop` each row is a block of its own."""

    def __init__(
        self,
        rollout: Rollout,
        config: CaptureConfig,
        claim: Claim,
        earlier: Earlier,
        run: RunState,
        announce: Callable[[Incident], None],
    ) -> None:
        self._rollout = rollout
        self._run = run
        self._earlier: JsonObject = earlier.summary.get("checks", {})
        self._first_level = self._earlier.get("first_level")
        self._release_folder = claim.release
        self._stops = config.anomalies == "stop"
        self._period = config.endings_every
        self._ignored = Ignored(config.ignore)
        self._warnings = Once()
        self._skipped: dict[str, str] = {}
        self._failure: str | None = None
        self._checked_steps = 0
        self._last_step_time = time.time()
        self._gaps: list[str] = []
        self._status: JsonObject = {}
        self._exceptions: dict[object, TrackedFault] = {}
        self._normalisers_are_poisoned = False
        self._is_closed = False
        self._known_plan: object = None
        self._step = rollout.first_step
        self._next_report = end_of_part(self._step + 1, self._period)
        self._context = self._describe_run(rollout.target, config)
        self._installed = InstalledChecks()
        self._checks = CheckRunner(self._installed, self._context)
        self._causes = Causes(rollout.rings, self._context.shared(Scales))
        self._command = IncidentCommand(config.on_incident, claim.folder)
        self._files = IncidentFiles(claim.folder, [self._command.start, announce])
        with writable_folder(claim.folder):
            self.episode_files = EpisodeFiles(claim.folder, earlier.summary, lambda: math.inf)
            self._progress = Progress(claim.folder, earlier, self._counts)
            self._progress.run = run
            self._progress.save()
        self.worker = Worker(self._write_failed, self._idle, subject="incidents")
        self._incidents = Incidents(self._files, self.worker, rollout, self._causes, self._ignored)
        self._collapses = Collapses(rollout, self._incidents, self._first_level)
        self._health = Health(
            claim.folder,
            self._context,
            self.worker,
            lambda: self._wanted(self._checks.notices()),
            rollout.reader.names.commands,
        )

    def _counts(self) -> JsonObject:
        """What the checks add to the summary. Any thread may ask."""
        failures = [
            f"the {name} check, which failed with {why}" for name, why in dict(self._installed.failures).items()
        ]
        failures += [f"some steps, as reading them failed with {self._failure}"] * bool(self._failure)
        failures += ["everything, as it is muted"] * self._ignored.covers("*", "*")
        if lost := self._is_closed and self._files.lost():
            failures.append(f"{counted(lost, 'incident')}, which could not be saved")
        checks = {"steps": self._checked_steps, "failures": failures, "unchecked": [*self._left_out(), *self._gaps]}
        over_all_runs = {
            "steps_in_all": self._earlier.get("steps_in_all", 0) + self._checked_steps,
            "first_level": self._first_level,
        }
        return {**self.episode_files.losses(), "checks": checks | over_all_runs}

    def _idle(self) -> None:
        self._command.poll()
        self._progress.save()

    def _describe_run(self, target: Target, config: CaptureConfig) -> RunContext:
        simulator, reader = target.simulator, self._rollout.reader
        return RunContext(
            env_ids=range(target.num_envs),
            is_recorded=False,
            warm_up_steps=SIMULATOR_WARM_UP_STEPS,
            reward_threshold=config.reward_threshold,
            action_bounds=partial(stated.action_bounds, target.env),
            doubt=self._rollout.rings.thumbnails.doubt,
            reward_weights=lambda: reader.latest_terms.weight,
            episode_limit=self._ask_env(lambda: stated.episode_limit(target.env)),
            is_finite_horizon=bool(self._ask_env(lambda: stated.is_finite_horizon(target.env))),
            why_first_frames_are_stale=self._ask_env(simulator.why_first_frames_are_stale) if simulator else None,
        )

    def _ask_env(self, question: Callable[[], Answer]) -> Answer | None:
        try:
            return question()
        except Exception as error:
            self.failed(error)
            return None

    @property
    def _steps(self) -> int:
        return self._step - self._rollout.first_step

    def on_block(self, summary: Summary) -> None:
        assert summary.window is not None
        self._step, self._last_step_time = summary.last_step, summary.rows[-1].time
        self._progress.advance(summary, self.worker)
        if summary.ended is not None:
            self._health.totals.add(summary.ended)
        if self._rollout.rings.plan is not self._known_plan:
            self._follow_layout()
        self._report(self._checks.check(summary.window))
        self._checked_steps += len([row for row in summary.rows if row.rewards is not None])
        if not self._ignored.covers(COLLAPSE, RETURN.name):
            self._collapses.add(summary)
            self._first_level = self._collapses.curve.first_level
        if self._step >= self._next_report:
            self._next_report = end_of_part(self._step + 1, self._period)
            self._report_health(is_last=False)
        reasons = self._incidents.advance(
            self._step, rows_after=0 if self._stops else self._rollout.rings.plan.rows_after
        )
        self._incidents.update_lines(at_once=False)
        if self._stops and reasons:
            raise AnomalyError(f"Training is stopped by --capture_anomalies stop. {' '.join(dict.fromkeys(reasons))}")

    def _report_health(self, *, is_last: bool) -> None:
        self._health.report(self._steps, is_last=is_last)
        self._gaps = list(unchecked(self._rollout, self._context, self._health.totals.lengths.count))

    def _follow_layout(self) -> None:
        self._known_plan = self._rollout.rings.plan
        if (terminations := self._rollout.rings.recent.columns.get(schema.TERMINATION_TERMS)) is not None:
            self._health.totals.ended_by.update({term.name: 0 for term in terminations.spec.terms})
        for name in self._rollout.rings.left_out_of_incidents():
            text = f"{name} is checked, but is too large for recordings. To keep it, raise --capture_anomalies_memory."
            self._warnings.warn(("large", name), text)
        unmatched = ",".join(self._rollout.images.include.unmatched)
        if unmatched and self._steps and not self._rollout.rings.thumbnails.streams:
            self.skipped("the images", f"--capture_env_sensors_include {unmatched} matches none", is_image=True)

    def _wanted(self, findings: list[Finding]) -> list[Finding]:
        """Drop the muted findings, and those that a normaliser has only made of the env's own values."""
        own = [finding for finding in findings if not finding.field.startswith(NORMALISED)]
        normalised = [finding for finding in findings if finding.field.startswith(NORMALISED)]
        self._normalisers_are_poisoned |= any(finding.kind == "nonfinite" for finding in own)
        if not self._normalisers_are_poisoned:
            own += [finding for finding in normalised if finding.severity is Severity.CERTAIN]
        return [finding for finding in own if not self._ignored.covers(finding.kind, finding.path)]

    def _report(self, findings: list[Finding]) -> None:
        if not findings:
            return
        faults = []
        for finding in self._wanted(list(map(self._causes.blame_term, findings))):
            if finding.severity is Severity.NOTICE:
                self._health.add(finding)
            else:
                self._rollout.rings.thumbnails.fault(finding.spec, self._rollout.rings.rows[-1].number)
                faults.append(finding)
        self._incidents.add(faults)

    def step_failed(self, error: Exception) -> None:
        """Save the ring, whose last row is the action that the env raised `error` on."""
        try:
            with suppress(AnomalyError):
                self._rollout.add_failed_step()
            self._incidents.advance(self._step)
            if (origin := origin_of(error)) in self._exceptions:
                self._incidents.recur(self._exceptions[origin])
            elif not self._ignored.covers(EXCEPTION, STEP_CALL.name):
                self._exceptions[origin] = report_exception(error, self._rollout, self._incidents)
            self.worker.wait()
        except Exception as own_error:  # the env's error matters more
            self.failed(own_error)

    def _report_crash(self) -> None:
        errors = with_contexts(self._run.ending_on)
        is_untold = self._run.state == CRASHED and not any(map(came_from_step, errors))
        if is_untold and not self._ignored.covers(CRASH, PROGRAM.name):
            scales, is_all_checked = self._context.shared(Scales), not (self._left_out() or self._has_failed)
            report_crash(errors[0], self._rollout, self._incidents, scales, is_all_checked=is_all_checked)

    def report_late_crash(self, error: str) -> None:
        """Write the incident of a crash that shows only at exit, when the ring and the writer's thread are gone."""
        if self._ignored.covers(CRASH, PROGRAM.name) or self._exceptions:
            return
        message = (
            f"The program failed after step {self._step}, so look at its traceback. It had closed its env on {error}."
        )
        line = IncidentLine(CRASH, PROGRAM.name, (), self._step, message, time=round(time.time(), 3), further_keys={})
        warn(f"Incident ({CRASH}): {message}")
        with suppress(TryAgain):
            self._files.add(len(self._incidents.published) + 1, line, None, None, self._last_step_time)
        self._command.finish()

    @property
    def _has_failed(self) -> bool:
        return bool(self._failure or self._installed.failures)

    def skipped(self, name: str, reason: str, *, is_image: bool) -> None:
        self._skipped[name] = reason
        self._warnings.warn(name, f"Not checked for anomalies: {name}, as {reason}.")

    def failed(self, error: Exception) -> None:
        reraise_if_from_handler(error)
        text = f"A check for anomalies failed, and training goes on without it: {type(error).__name__}: {error}"
        self._failure = self._failure or f"{type(error).__name__}: {error}"[:_LONGEST_REASON]
        self._warnings.warn(type(error), text)

    def _write_failed(self, error: Exception) -> None:
        cause = f"{type(error).__name__}: {error}"
        text = f"An incident or the health report could not be saved whole in {self._files.folder}: {cause}"
        self._warnings.warn(("write", type(error)), text)

    def start_flush(self) -> None:
        self._publish(is_last=False)

    def flush(self) -> None:
        self.worker.wait()

    def start_close(self, seconds: float) -> bool:
        if not self._is_closed:
            self._publish(is_last=True)
            self._is_closed = True
            self.worker.stop()
            self._release_folder()
            if self._steps or self._incidents.published:
                facts = Facts(summaries=[self._progress.summary()], incidents=self._files.records())
                self._status = judge([facts], is_of_all_ranks=False)
                self._status["notices"] = self._health.notices
                verdict = describe(self._status, lists_notices=False)  # they have been printed
                inform(f"{checked(self._rollout, self._context, self._checked_steps)}{verdict}")
            if lost := self._files.lost():
                self._warnings.warn(
                    "lost",
                    f"{counted(lost, 'incident')} of this run could not be saved whole in {self._files.folder}.",
                )
        return self._command.wait(seconds)

    def close(self) -> None:
        self._command.finish()

    def _left_out(self) -> list[str]:
        muted = [f"{', '.join(self._ignored.rules)}, as muted"] if self._ignored.rules else []
        return [*muted, *(f"{name}, as {why}"[:_LONGEST_REASON] for name, why in sorted(dict(self._skipped).items()))]

    def _publish(self, *, is_last: bool) -> None:
        # A signal may have interrupted a step and left the ring half written, or a learner that captures a graph.
        if self._is_closed or self._rollout.is_busy or is_capturing_graph():
            return
        try:
            if is_last:
                self._report(self._checks.finish())
            self._incidents.advance(self._step, is_last=is_last or waiting.is_hurried())
            self._incidents.update_lines(at_once=True)
            if is_last:
                self._report_crash()
            if self._rollout.rings.rows:
                self._report_health(is_last=is_last)
        except Exception as error:
            self.failed(error)
        self._progress.is_at_rest = True
        self.worker.submit(self._progress.save)

    def describe(self) -> str:
        count, notices = len(self._incidents.published), len(self._health.notices)
        lines = [f"Incidents: {count} in {self._files.folder}"] * bool(count)
        lines += ["Incidents: none"] * (self._status.get("verdict") == OK)
        lines += [f"Notices: {notices} in {self._health.path}"] * bool(notices)
        return "\n".join(lines)
