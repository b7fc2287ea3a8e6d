"""`--capture_anomalies`: every row goes into the flight recorder, and the checks are shown it from there."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from isaaclab_capture.base.errors import AnomalyError
from isaaclab_capture.base.messages import Once
from isaaclab_capture.base.worker import Worker
from isaaclab_capture.capture.resume import Earlier
from isaaclab_capture.checks.base import SIMULATOR_WARM_UP_STEPS, RunContext
from isaaclab_capture.checks.looks import PictureHistory
from isaaclab_capture.checks.runner import CheckRunner, InstalledChecks
from isaaclab_capture.checks.window import is_look_row
from isaaclab_capture.data.arrays import to_host
from isaaclab_capture.data.describe import describe_vector
from isaaclab_capture.data.episodes import Episodes
from isaaclab_capture.data.fields import Role
from isaaclab_capture.data.finding import Finding, Severity
from isaaclab_capture.data.ignored import EXCEPTION, Ignored
from isaaclab_capture.data.incident import Incident
from isaaclab_capture.data.options import CaptureConfig
from isaaclab_capture.data.step import Reset, Step
from isaaclab_capture.data.trees import Tree
from isaaclab_capture.monitor.evidence import Evidence
from isaaclab_capture.monitor.incidents import Incidents, Patience
from isaaclab_capture.monitor.intake import Intake
from isaaclab_capture.monitor.number_ring import BATCH_ROWS, NumberRing, Row
from isaaclab_capture.monitor.recording import Recording, cut
from isaaclab_capture.monitor.streams import Batches, LiveStreams
from isaaclab_capture.monitor.windows import window_of
from isaaclab_capture.monitor.wording import Wording, in_telling_order, is_about_numbers
from isaaclab_capture.sources.image import Image
from isaaclab_capture.sources.include import Include
from isaaclab_capture.sources.target import Target
from isaaclab_capture.storage import steps_schema as schema

_LONGEST_QUOTED_ERROR = 300  # characters; the traceback has the rest
_STEP_CALL = describe_vector("step", Role.OTHER, (), "bool")  # what an exception is blamed on


class Monitor:
    """Watches all envs. With `stop` each row is checked as it comes; with `warn`, a batch at a time."""

    def __init__(
        self, target: Target, folder: Path, config: CaptureConfig, start: Earlier, announce: Callable[[Incident], None]
    ) -> None:
        self._num_envs = target.num_envs
        self._stops = config.anomalies == "stop"
        self._ignored = Ignored(config.ignore)
        self._warnings = Once()

        include = Include(config.include)
        self._ring = NumberRing(target.num_envs)
        self._intake = Intake(self._ring, target.batched, config, include)
        self._streams = LiveStreams(target, include, config.memory // 2, self._skip)
        self._episodes = Episodes(
            target.num_envs, target.autoreset, episode=start.episode, global_step=start.global_step
        )
        self._global_step = start.global_step
        self._next_row = 0
        self._unchecked: list[Row] = []
        self._is_recording_a_row = False

        context = RunContext(
            env_ids=range(target.num_envs),
            is_recorded=False,
            warm_up_steps=SIMULATOR_WARM_UP_STEPS,
            reward_threshold=config.reward_threshold,
        )
        self._checks = CheckRunner(InstalledChecks(), context)
        self._pictures = context.shared(PictureHistory)
        self._wording = Wording()

        self._evidence = Evidence(folder, announce)
        self._worker = Worker(self._write_failed)
        self._incidents = Incidents(self._evidence, self._worker, self._cut)

    def on_reset(self, reset: Reset) -> None:
        self._record(Row(self._next_row, self._global_step, reset.touched(self._num_envs)), reset.observation)

    def before_step(self, action: Tree) -> None:
        self._intake.take_action(self._next_row, action)

    def on_step(self, step: Step) -> None:
        self._global_step += 1
        self._intake.take_outcome(self._next_row, step)
        self._record(Row(self._next_row, self._global_step), step.observation)

    def _record(self, row: Row, observation: Tree) -> None:
        self._is_recording_a_row = True
        try:
            observed = self._intake.take_observation(row.number, observation)
            if not row.is_step:
                self._ring.clear(row.number, Role.ACTION)
            self._add(row)
            looked = self._take_pictures(row, observed)
            if self._stops or self._next_row % BATCH_ROWS == 0 or self._intake.needs_check_now:
                self._check_now(looked)
        finally:
            self._is_recording_a_row = False
            self._intake.end_row()

    def _add(self, row: Row) -> None:
        self._next_row += 1
        self._ring.add(row)
        self._unchecked.append(row)

    def _take_pictures(self, row: Row, observed: list[Image]) -> Batches:
        """Returns what a look has seen, if the row has one. A failure here must not cost the check of the numbers."""
        try:
            if row.number == 0:
                self._streams.start(observed)
            if is_look_row(row.number):
                return self._streams.look(row.number, observed)
            self._streams.keep(row.number, observed, self._pictures.copies)
        except Exception as error:
            self.failed(error)
        return {}

    def _check_now(self, looked: Batches) -> None:
        poisoned = self._report(self._check_rows(looked))
        if not self._stops:
            self._incidents.advance(self._global_step, Patience.STEPS_AFTER)
            return
        # Even a known fault stops each step that would hand the library a non-finite value.
        lines = self._incidents.advance(self._global_step, Patience.PROBATION_ONLY) or poisoned
        if lines:
            raise AnomalyError(f"Training is stopped by --capture_anomalies stop. {' '.join(lines)}")

    def _check_rows(self, looked: Batches) -> list[Finding]:
        rows, self._unchecked = self._unchecked, []
        if not rows:
            return []
        self._count_episodes(rows)
        window = window_of(rows, self._ring, self._streams.watched, looked, self._intake.whole_values)
        return self._checks.check(window)

    def _count_episodes(self, rows: list[Row]) -> None:
        done = np.zeros((len(rows), self._num_envs), bool)
        for name in (schema.TERMINATED, schema.TRUNCATED):
            if name in self._ring.outcomes:
                np.logical_or(done, to_host(self._ring.outcomes[name].block(rows)), out=done)
        for row, ended in zip(rows, done, strict=True):
            if row.reset_mask is None:
                self._episodes.advance(ended)
            else:
                self._episodes.reset(row.reset_mask)
            row.episodes = self._episodes.episodes
            row.episode_starts = self._episodes.began

    def _report(self, findings: list[Finding]) -> list[str]:
        """Hand findings to the incidents. Returns the sentences of those about values that would poison a learner."""
        findings = [finding for finding in findings if not self._ignored.covers(finding.kind, finding.field)]
        if not findings:
            return []
        reduced = [slots.spec for slots in self._ring.peaks.values()]
        poisoned = []
        for finding in in_telling_order(findings, list(self._streams.watched)):
            sentence = self._wording.sentence(finding, reduced)
            self._incidents.add(finding, sentence, self._global_step)
            if finding.kind == "nonfinite" and finding.severity is Severity.CERTAIN and is_about_numbers(finding):
                poisoned.append(sentence)
        return poisoned

    def _cut(self, env_ids: list[int]) -> Recording:
        return cut(self._ring, self._streams.watched, env_ids)

    def step_failed(self, error: Exception) -> None:
        """Save the ring, whose last row is the action that the env raised `error` on."""
        try:
            self._global_step += 1
            self._ring.clear(self._next_row, Role.OBSERVATION)
            self._add(Row(self._next_row, self._global_step))
            self._report(self._check_rows({}))
            what = f"raised {type(error).__name__}"
            crash = Finding(EXCEPTION, _STEP_CALL, list(range(self._num_envs)), self._global_step, what)
            sentence = f"step() {what} at step {self._global_step}: {str(error)[:_LONGEST_QUOTED_ERROR]}"
            self._incidents.add(crash, sentence, self._global_step)
            self._incidents.advance(self._global_step, Patience.PROBATION_ONLY)
            self._worker.wait()
        except Exception as own_error:  # the env's error matters more
            self.failed(own_error)

    def _skip(self, name: str, reason: str) -> None:
        self._warnings.warn(name, f"Not checked for anomalies: {name}, as {reason}.")

    def failed(self, error: Exception) -> None:
        text = f"A check for anomalies failed, and training goes on without it: {type(error).__name__}: {error}"
        self._warnings.warn(type(error), text)

    def _write_failed(self, error: Exception) -> None:
        text = f"An incident could not be saved whole in {self._evidence.folder}: {type(error).__name__}: {error}"
        self._warnings.warn(("write", type(error)), text)

    def flush(self) -> None:
        self._publish(Patience.PROBATION_ONLY)

    def close(self) -> None:
        self._publish(Patience.NONE)
        self._worker.stop()

    def _publish(self, patience: Patience) -> None:
        if not self._is_recording_a_row:  # or a signal has interrupted a step, and the ring is half written
            try:
                self._report(self._check_rows({}))
                if patience is Patience.NONE:
                    self._report(self._checks.finish())
                self._incidents.advance(self._global_step, patience)
            except Exception as error:
                self.failed(error)
        self._worker.wait()

    def describe(self) -> str:
        count = self._incidents.count
        return f"Incidents: {count} in {self._evidence.folder}" if count else "Incidents: none"
