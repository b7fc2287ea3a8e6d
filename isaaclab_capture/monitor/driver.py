"""`--capture_anomalies`: every row goes into the flight recorder, and the checks read it from there."""

import glob
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from isaaclab_capture.base.errors import AnomalyError
from isaaclab_capture.base.messages import Once
from isaaclab_capture.base.worker import Worker
from isaaclab_capture.data.arrays import flags_of, host_flags, rewards_of, to_host
from isaaclab_capture.data.episodes import Episodes
from isaaclab_capture.data.options import CaptureConfig
from isaaclab_capture.monitor.evidence import Evidence
from isaaclab_capture.monitor.finding import Finding
from isaaclab_capture.monitor.incidents import Incidents
from isaaclab_capture.monitor.intake import Intake
from isaaclab_capture.monitor.numbers import PEAK, NumberChecks
from isaaclab_capture.monitor.recording import Recording, cut
from isaaclab_capture.monitor.ring import BATCH, NumberRing, Row
from isaaclab_capture.monitor.state import StateReader
from isaaclab_capture.monitor.streams import StreamChecks
from isaaclab_capture.monitor.views import LOOK_EVERY
from isaaclab_capture.sources.image import Image
from isaaclab_capture.sources.include import Include
from isaaclab_capture.sources.observation import SENSOR as OBSERVATION
from isaaclab_capture.sources.scene import SceneSource
from isaaclab_capture.sources.target import Target


class Monitor:
    """Watches all envs. With `stop` each row is checked as it comes; with `warn`, a batch at a time."""

    def __init__(self, target: Target, folder: Path, config: CaptureConfig, episode: int, global_step: int) -> None:
        self._target = target
        self._memory = config.memory
        self._stops = config.anomalies == "stop"
        self._warnings = Once()
        self._include = Include(config.include)
        self._ring = NumberRing(target.num_envs)
        self._intake = Intake(self._ring, target.batched, config, self._include)
        self._evidence = Evidence(folder)
        self._numbers = NumberChecks(self._ring, config.reward_threshold, self._intake.skies)
        self._streams = StreamChecks(target.num_envs, target.scene)
        self._states = StateReader(self._ring)
        self._scene = self._leading = SceneSource(target.scene, self._include, self._skip)
        self._episodes = Episodes(target.num_envs, target.autoreset, episode=episode, global_step=global_step)
        self._global_step = global_step
        self._rows = 0
        self._unchecked: list[Row] = []
        self._busy = False
        self._worker = Worker(self._write_failed)
        self._incidents = Incidents(self._evidence, self._worker, self._cut)

    def on_reset(self, observation: Any, mask: Any) -> None:
        everyone = np.ones(self._target.num_envs, bool)
        row = Row(self._rows, self._global_step, False, everyone if mask is None else everyone & host_flags(mask))
        self._record(row, observation)

    def before_step(self, action: Any) -> None:
        self._intake.take_action(self._rows, action)

    def on_step(self, observation: Any, reward: Any, terminated: Any, truncated: Any) -> None:
        self._global_step += 1
        self._ring.store("reward", self._rows, rewards_of(reward), always=True)
        self._ring.store("terminated", self._rows, flags_of(terminated), always=True)
        self._ring.store("truncated", self._rows, flags_of(truncated), always=True)
        self._record(Row(self._rows, self._global_step, True), observation)

    def _record(self, row: Row, observation: Any) -> None:
        self._busy = True
        try:
            images = self._intake.take_observation(row.number, observation)
            if not row.is_step:
                self._ring.clear(("action", "reward", "terminated", "truncated"), row.number)
            self._add(row)
            self._check(row, images)
        finally:
            self._busy = False
            self._intake.end_row()

    def _add(self, row: Row) -> None:
        self._rows += 1
        self._ring.add(row)
        self._unchecked.append(row)

    def _check(self, row: Row, observed: list[Image]) -> None:
        def images() -> Iterator[Image]:
            yield from self._scene.read()
            yield from observed

        batch_ends = self._rows % BATCH == 0
        looks = self._rows % LOOK_EVERY == 0
        if row.number == 0:
            self._plan(images())
        if not looks and self._streams.watched:
            self._streams.keep([*self._leading.read(refresh=False), *observed], row)
        if not (batch_ends or self._stops or self._intake.urgent):
            return
        findings = self._check_numbers()
        if looks:
            state = self._states.read(self._ring.rows[-2], row) if self._streams.watched else None
            seen = self._streams.look(images(), row, state)
            if seen is None:
                self._plan(images())
            findings += [*(seen or ()), *self._streams.stale_resets(list(self._ring.rows)[-LOOK_EVERY - 3 :])]
        lines = self._report(findings, hurry=self._stops)
        # Even a known fault stops each step that would hand the library a non-finite value.
        lines = lines or [found.message for found in findings if found.kind == "nonfinite" and not found.sensor]
        if lines and self._stops:
            raise AnomalyError(f"Training is stopped by --capture_anomalies stop. {' '.join(lines)}")

    def _plan(self, images: Iterator[Image]) -> None:
        self._streams.plan(images, self._memory // 2)
        names = [glob.escape("/".join(key)) for key, watched in self._streams.watched.items() if watched.leads]
        self._leading = SceneSource(self._target.scene, Include(names), self._skip)
        if not names and (globs := ",".join(self._include.unmatched)):
            self._skip("all images", f"--capture_env_sensors_include {globs} matches none")

    def _check_numbers(self) -> list[Finding]:
        rows, self._unchecked = self._unchecked, []
        if not rows:
            return []
        done = np.zeros((len(rows), self._target.num_envs), bool)
        for name in {"terminated", "truncated"} & self._ring.fields.keys():
            np.logical_or(done, to_host(self._ring.block(name, rows)), out=done)
        for row, ended in zip(rows, done, strict=True):
            if row.reset_mask is None:
                self._episodes.advance(ended)
            else:
                self._episodes.reset(row.reset_mask)
            row.episodes, row.began = self._episodes.episodes, self._episodes.began
        return self._numbers.check(rows, self._intake.unkept)

    def _report(self, findings: list[Finding], *, hurry: bool, final: bool = False) -> list[str]:
        for finding in findings:
            self._incidents.add(finding, self._global_step)
        return self._incidents.advance(self._global_step, hurry=hurry, final=final)

    def _cut(self, env_ids: list[int]) -> Recording:
        return cut(self._ring, {key: watched.ring for key, watched in self._streams.watched.items()}, env_ids)

    def step_failed(self, error: Exception) -> None:
        """Save the ring, whose last row is the action that the env raised `error` on."""
        try:
            self._global_step += 1
            self._ring.clear((OBSERVATION, PEAK + OBSERVATION, "reward", "terminated", "truncated"), self._rows)
            self._add(Row(self._rows, self._global_step, True))
            message = f"step() raised {type(error).__name__} at step {self._global_step}: {str(error)[:300]}"
            everyone = list(range(self._target.num_envs))
            crash = Finding("exception", "step", everyone, self._global_step, message)
            self._report([*self._check_numbers(), crash], hurry=True)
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

    def flush(self, final: bool = False) -> None:
        if not self._busy:  # or a signal has interrupted a step, and the ring is half written
            try:
                self._report(self._check_numbers(), hurry=True, final=final)
            except Exception as error:
                self.failed(error)
        self._worker.wait()

    def close(self) -> None:
        self.flush(final=True)
        self._worker.stop()

    def describe(self) -> str:
        count = self._incidents.count
        return f"Incidents: {count} in {self._evidence.folder}" if count else "Incidents: none"
