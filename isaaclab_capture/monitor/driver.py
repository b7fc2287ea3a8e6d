"""`--capture_anomalies`: every row goes into the flight recorder, and the checks are shown it from there."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from isaaclab_capture.base.messages import Once, inform
from isaaclab_capture.base.signals import reraise_if_from_handler
from isaaclab_capture.base.worker import Worker
from isaaclab_capture.capture.resume import Earlier
from isaaclab_capture.checks.base import SIMULATOR_WARM_UP_STEPS, RunContext
from isaaclab_capture.checks.numbers.ranges import Ranges
from isaaclab_capture.checks.runner import CheckRunner, InstalledChecks
from isaaclab_capture.config import CaptureConfig
from isaaclab_capture.data.arrays import Floats
from isaaclab_capture.data.finding import Finding, Severity
from isaaclab_capture.data.ignored import CRASH, EXCEPTION, Ignored
from isaaclab_capture.data.step import Reset, Step
from isaaclab_capture.data.trees import Tree, is_capturing_graph
from isaaclab_capture.errors import AnomalyError
from isaaclab_capture.monitor.causes import Causes
from isaaclab_capture.monitor.coverage import describe_coverage
from isaaclab_capture.monitor.crash import (
    PROGRAM,
    STEP_CALL,
    ending_exception,
    origin_of,
    report_crash,
    report_exception,
)
from isaaclab_capture.monitor.evidence import Evidence
from isaaclab_capture.monitor.flight_recorder import FlightRecorder
from isaaclab_capture.monitor.health import Health
from isaaclab_capture.monitor.incidents import Incidents, Patience
from isaaclab_capture.monitor.intake import NORMALISED
from isaaclab_capture.monitor.wording import Wording, in_telling_order, is_about_numbers
from isaaclab_capture.simulators import stated
from isaaclab_capture.sinks.base import Incident
from isaaclab_capture.sources.target import Target
from isaaclab_capture.storage import steps_schema as schema

Answer = TypeVar("Answer")


def _is_poison(finding: Finding) -> bool:
    """Whether a learner would be handed a value that is not finite."""
    is_certain = finding.kind == "nonfinite" and finding.severity is Severity.CERTAIN
    return is_certain and is_about_numbers(finding) and finding.field != schema.STATE


class Monitor:
    """Watches all envs. With `stop` each row is checked as it comes; with `warn`, a batch at a time."""

    def __init__(
        self, target: Target, folder: Path, config: CaptureConfig, start: Earlier, announce: Callable[[Incident], None]
    ) -> None:
        self._stops = config.anomalies == "stop"
        self._ignored = Ignored(config.ignore)
        self._warnings = Once()
        self._skipped: set[str] = set()
        self._known_failures: set[object] = set()
        self._first_step = start.global_step
        self._is_recording_a_row = False
        self._normalisers_are_poisoned = False

        bounds = self._ask_env(lambda: stated.action_bounds(target.env))
        action_size = None if bounds is None else len(bounds[0])
        self._recorder = FlightRecorder(target, config, start, action_size, self._skip, self.failed)

        self._context = self._describe_run(target, config, bounds)
        self._installed = InstalledChecks()
        self._checks = CheckRunner(self._installed, self._context)
        self._causes = Causes(self._recorder.ring)
        self._wording = Wording(self._recorder.ring, self._causes)
        self._evidence = Evidence(folder, announce)
        self._worker = Worker(self._write_failed, subject="incidents")
        self._incidents = Incidents(self._evidence, self._worker, self._recorder)
        self._health = Health(folder, self._context, self._worker, lambda: self._wanted(self._checks.notices()))

    def _describe_run(self, target: Target, config: CaptureConfig, bounds: tuple[Floats, Floats] | None) -> RunContext:
        simulator = target.simulator
        return RunContext(
            env_ids=range(target.num_envs),
            is_recorded=False,
            warm_up_steps=SIMULATOR_WARM_UP_STEPS,
            reward_threshold=config.reward_threshold,
            action_bounds=bounds,
            doubt=self._recorder.streams.doubt,
            weightless_terms=self._recorder.intake.source.names.weightless,
            episode_limit=self._ask_env(lambda: stated.episode_limit(target.env)),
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
        return self._recorder.global_step - self._first_step

    def on_reset(self, reset: Reset) -> None:
        self._record(self._recorder.take_reset, reset)

    def before_step(self, action: Tree) -> None:
        self._recorder.take_action(action)

    def before_reset(self) -> None:
        """Note the state that a reset within the step is about to take away."""
        try:
            self._recorder.take_state_before_reset()
        except Exception as error:
            self.failed(error)

    def on_step(self, step: Step) -> None:
        self._record(self._recorder.take_step, step)

    def _record(self, take: Callable[[Answer], None], result: Answer) -> None:
        self._is_recording_a_row = True
        try:
            self._take(take, result)
            is_report_due = self._health.is_due(self._steps)
            if self._stops or is_report_due or self._recorder.is_due:
                self._check_now(is_report_due=is_report_due)
        finally:
            self._is_recording_a_row = False
            self._recorder.end_row()

    def _take(self, take: Callable[[Answer], None], result: Answer) -> None:
        """If a part of a row can't be stored, the rest is still checked."""
        try:
            take(result)
        except Exception as error:
            if self._recorder.plan is None:
                raise
            self.failed(error)

    def _check_now(self, *, is_report_due: bool) -> None:
        poisoned = self._check_rows()
        if is_report_due:
            self._health.report(self._steps)
        if not self._stops:
            self._incidents.advance(self._recorder.global_step, Patience.STEPS_AFTER)
            return
        # Even a known fault stops each step that would hand the library a non-finite value.
        lines = self._incidents.advance(self._recorder.global_step, Patience.PROBATION_ONLY) or poisoned
        if lines:
            raise AnomalyError(f"Training is stopped by --capture_anomalies stop. {' '.join(lines)}")

    def _check_rows(self) -> list[str]:
        window = self._recorder.window()
        return [] if window is None else self._report(self._checks.check(window))

    def _wanted(self, findings: list[Finding]) -> list[Finding]:
        """Without the muted ones, and without what a normaliser has only made of the env's own values."""
        own = [finding for finding in findings if not finding.field.startswith(NORMALISED)]
        normalised = [finding for finding in findings if finding.field.startswith(NORMALISED)]
        self._normalisers_are_poisoned |= any(finding.kind == "nonfinite" for finding in own)
        if not self._normalisers_are_poisoned:
            own += [finding for finding in normalised if finding.severity is Severity.CERTAIN]
        return [finding for finding in own if not self._ignored.covers(finding.kind, finding.path)]

    def _report(self, findings: list[Finding]) -> list[str]:
        """Hand findings to the incidents. Returns the sentences of those about values that would poison a learner."""
        if not findings:
            return []
        for finding in findings:
            self._causes.blame_term(finding)
        poisoned = []
        for finding in in_telling_order(self._wanted(findings), list(self._recorder.streams.watched)):
            if finding.severity is Severity.NOTICE:
                self._health.add(finding)
                continue
            self._recorder.streams.fault(finding.spec, self._recorder.ring.rows[-1].number)
            tell = self._wording.teller(finding)
            self._incidents.add(finding, tell, self._recorder.global_step)
            if self._stops and _is_poison(finding):
                poisoned.append(tell())
        return poisoned

    def step_failed(self, error: Exception) -> None:
        """Save the ring, whose last row is the action that the env raised `error` on."""
        try:
            self._recorder.take_failure()
            self._check_rows()
            self._incidents.advance(self._recorder.global_step, Patience.PROBATION_ONLY)
            origin = origin_of(error)
            if origin not in self._known_failures and not self._ignored.covers(EXCEPTION, STEP_CALL.name):
                self._known_failures.add(origin)
                report_exception(error, self._recorder, self._incidents)
            self._worker.wait()
        except Exception as own_error:  # the env's error matters more
            self.failed(own_error)

    def _report_crash(self) -> None:
        error = ending_exception()
        if error is not None and self._steps and not self._ignored.covers(CRASH, PROGRAM.name):
            ranges = self._context.shared(Ranges)
            report_crash(error, self._recorder, self._incidents, ranges, is_all_checked=not self._left_out())

    def _skip(self, name: str, reason: str) -> None:
        self._skipped.add(name)
        self._warnings.warn(name, f"Not checked for anomalies: {name}, as {reason}.")

    def failed(self, error: Exception) -> None:
        reraise_if_from_handler(error)
        text = f"A check for anomalies failed, and training goes on without it: {type(error).__name__}: {error}"
        self._skipped.add("some steps")
        self._warnings.warn(type(error), text)

    def _write_failed(self, error: Exception) -> None:
        cause = f"{type(error).__name__}: {error}"
        text = f"An incident or the health report could not be saved whole in {self._evidence.folder}: {cause}"
        self._warnings.warn(("write", type(error)), text)

    def flush(self) -> None:
        self._publish(Patience.PROBATION_ONLY)

    def close(self) -> None:
        self._publish(Patience.NONE)
        self._worker.stop()
        self._recorder.intake.normalisers.close()
        if self._steps:
            inform(describe_coverage(self._recorder, self._context, self._steps, self._left_out()))

    def _left_out(self) -> list[str]:
        muted = [f"{', '.join(self._ignored.rules)}, as muted"] if self._ignored.rules else []
        failed = [f"{name}, whose check failed" for name in sorted(self._installed.failures)]
        return [*muted, *failed, *(f"{name}, as warned above" for name in sorted(self._skipped))]

    def _publish(self, patience: Patience) -> None:
        # A signal may have interrupted a step and left the ring half written, or a learner that captures a graph.
        if not self._is_recording_a_row and self._recorder.plan is not None and not is_capturing_graph():
            try:
                self._check_rows()
                if patience is Patience.NONE:
                    self._report(self._checks.finish())
                self._incidents.advance(self._recorder.global_step, patience)
                if patience is Patience.NONE:
                    self._report_crash()
                self._health.report(self._steps, is_last=patience is Patience.NONE)
            except Exception as error:
                self.failed(error)
        self._worker.wait()

    def describe(self) -> str:
        count, notices = self._incidents.count, len(self._health.notices)
        lines = [f"Incidents: {count} in {self._evidence.folder}" if count else "Incidents: none"]
        if notices:
            lines.append(f"Notices: {notices} in {self._health.path}")
        return "\n".join(lines)
