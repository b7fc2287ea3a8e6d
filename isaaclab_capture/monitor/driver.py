"""`--capture_anomalies`: every row goes into the flight recorder, and the checks are shown it from there."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from isaaclab_capture.base.errors import AnomalyError
from isaaclab_capture.base.messages import Once, inform
from isaaclab_capture.base.signals import reraise_if_from_handler
from isaaclab_capture.base.worker import Worker
from isaaclab_capture.capture.resume import Earlier
from isaaclab_capture.checks.base import SIMULATOR_WARM_UP_STEPS, RunContext
from isaaclab_capture.checks.runner import CheckRunner, InstalledChecks
from isaaclab_capture.data.describe import describe_vector
from isaaclab_capture.data.fields import Role
from isaaclab_capture.data.finding import Finding, Severity
from isaaclab_capture.data.ignored import CRASH, EXCEPTION, Ignored
from isaaclab_capture.data.incident import Incident
from isaaclab_capture.data.options import CaptureConfig
from isaaclab_capture.data.step import Reset, Step
from isaaclab_capture.data.trees import Tree
from isaaclab_capture.monitor.coverage import describe_coverage
from isaaclab_capture.monitor.crash import describe_growth, ending_exception
from isaaclab_capture.monitor.evidence import Evidence
from isaaclab_capture.monitor.flight_recorder import FlightRecorder
from isaaclab_capture.monitor.health import Health
from isaaclab_capture.monitor.incidents import Incidents, Patience
from isaaclab_capture.monitor.intake import NORMALISED
from isaaclab_capture.monitor.recording import most_extreme_envs
from isaaclab_capture.monitor.wording import Wording, in_telling_order, is_about_numbers
from isaaclab_capture.simulators import stated
from isaaclab_capture.sources.target import Target

Answer = TypeVar("Answer")

_LONGEST_QUOTED_ERROR = 300  # characters; the traceback has the rest
_STEP_CALL = describe_vector("step", Role.OTHER, (), "bool")  # what an exception is blamed on
_PROGRAM = describe_vector("program", Role.OTHER, (), "bool")  # and what a crash is
_CRASH_ENVS = 8  # as in any other recording


class Monitor:
    """Watches all envs. With `stop` each row is checked as it comes; with `warn`, a batch at a time."""

    def __init__(
        self, target: Target, folder: Path, config: CaptureConfig, start: Earlier, announce: Callable[[Incident], None]
    ) -> None:
        self._stops = config.anomalies == "stop"
        self._ignored = Ignored(config.ignore)
        self._warnings = Once()
        self._skipped: set[str] = set()
        self._first_step = start.global_step
        self._is_recording_a_row = False
        self._normalisers_are_poisoned = False

        self._context = self._describe_run(target, config)
        self._installed = InstalledChecks()
        self._checks = CheckRunner(self._installed, self._context)
        self._wording = Wording()
        self._evidence = Evidence(folder, announce)

        bounds = self._context.action_bounds
        action_size = None if bounds is None else len(bounds[0])
        self._recorder = FlightRecorder(target, config, start, action_size, self._skip, self.failed)
        self._worker = Worker(self._write_failed, subject="incidents")
        self._incidents = Incidents(self._evidence, self._worker, self._recorder)
        self._health = Health(folder, self._context, self._worker, lambda: self._wanted(self._checks.notices()))

    def _describe_run(self, target: Target, config: CaptureConfig) -> RunContext:
        simulator = target.simulator
        return RunContext(
            env_ids=range(target.num_envs),
            is_recorded=False,
            warm_up_steps=SIMULATOR_WARM_UP_STEPS,
            reward_threshold=config.reward_threshold,
            action_bounds=self._ask_env(lambda: stated.action_bounds(target.env)),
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

    def on_step(self, step: Step) -> None:
        self._record(self._recorder.take_step, step)

    def _record(self, take: Callable[[Answer], None], result: Answer) -> None:
        self._is_recording_a_row = True
        try:
            take(result)
            is_report_due = self._health.is_due(self._steps)
            if self._stops or is_report_due or self._recorder.is_due:
                self._check_now(is_report_due=is_report_due)
        finally:
            self._is_recording_a_row = False
            self._recorder.end_row()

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
        self._normalisers_are_poisoned |= any(finding.kind == "nonfinite" for finding in own)
        if not self._normalisers_are_poisoned:
            own += [finding for finding in findings if finding not in own and finding.severity is Severity.CERTAIN]
        return [finding for finding in own if not self._ignored.covers(finding.kind, finding.field)]

    def _report(self, findings: list[Finding]) -> list[str]:
        """Hand findings to the incidents. Returns the sentences of those about values that would poison a learner."""
        if not findings:
            return []
        reduced = [slots.spec for slots in self._recorder.ring.peaks.values()]
        poisoned = []
        for finding in in_telling_order(self._wanted(findings), list(self._recorder.streams.watched)):
            if finding.severity is Severity.NOTICE:
                self._health.add(finding)
                continue
            sentence = self._wording.sentence(finding, reduced)
            self._incidents.add(finding, sentence, self._recorder.global_step)
            if finding.kind == "nonfinite" and finding.severity is Severity.CERTAIN and is_about_numbers(finding):
                poisoned.append(sentence)
        return poisoned

    def step_failed(self, error: Exception) -> None:
        """Save the ring, whose last row is the action that the env raised `error` on."""
        try:
            self._recorder.take_failure()
            self._check_rows()
            self._incidents.advance(self._recorder.global_step, Patience.PROBATION_ONLY)
            if not self._ignored.covers(EXCEPTION, _STEP_CALL.name):
                self._report_exception(error)
            self._worker.wait()
        except Exception as own_error:  # the env's error matters more
            self.failed(own_error)

    def _report_exception(self, error: Exception) -> None:
        step, all_envs = self._recorder.global_step, list(self._context.env_ids)
        what = f"raised {type(error).__name__}"
        sentence = f"step() {what} at step {step}: {str(error)[:_LONGEST_QUOTED_ERROR]}"
        recorded = self._recorder.envs_that_fit()
        if len(recorded) < len(all_envs):
            sentence += f" (For lack of memory, the recording has the {len(recorded)} envs with the wildest numbers.)"
        finding = Finding(EXCEPTION, _STEP_CALL, all_envs, step, what)
        self._incidents.add_recorded(finding, sentence, self._recorder.cut(recorded, step))

    def _report_crash(self) -> None:
        error, step = ending_exception(), self._recorder.global_step
        if error is None or not self._steps or self._ignored.covers(CRASH, _PROGRAM.name):
            return
        what = f"raised {type(error).__name__}"
        quoted = str(error)[:_LONGEST_QUOTED_ERROR].rstrip(".")
        sentence = f"The program {what} outside step(), after step {step}: {quoted}. {self._evidence_for_crash()}"
        envs = most_extreme_envs(self._recorder.ring, _CRASH_ENVS)
        self._incidents.add_recorded(
            Finding(CRASH, _PROGRAM, envs, step, what), sentence, self._recorder.cut(envs, step)
        )

    def _evidence_for_crash(self) -> str:
        if self._incidents.about_numbers is not None:
            return f"The env's data had gone wrong before: {self._incidents.about_numbers}"
        if growth := describe_growth(self._recorder.ring):
            return growth
        if self._left_out():
            return "Nothing was found in the env's data, but not all of it was checked."
        return "The env's actions, observations and rewards were finite and ordinary, so look at the learner."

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
        # A signal may have interrupted a step, and left the ring half written.
        if not self._is_recording_a_row and self._recorder.plan is not None:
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
