"""`--capture_anomalies`: every row goes into the flight recorder, and the checks read it from there."""

import glob
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from isaaclab_capture.arrays import BARE_KEY, Array, flags_of, host_flags, is_float, leaves, nearby, rewards_of, to_host
from isaaclab_capture.checks.evidence import Evidence
from isaaclab_capture.checks.finding import Finding
from isaaclab_capture.checks.incidents import Incidents
from isaaclab_capture.checks.numbers import PEAK, NumberChecks, nan_where_empty, peaks_of
from isaaclab_capture.checks.recording import Recording, cut
from isaaclab_capture.checks.ring import BATCH, FEWEST_ROWS, MOST_ROWS, NumberRing, Row
from isaaclab_capture.checks.state import StateReader
from isaaclab_capture.checks.streams import StreamChecks
from isaaclab_capture.checks.views import LOOK_EVERY
from isaaclab_capture.config import CaptureConfig
from isaaclab_capture.episodes import Episodes
from isaaclab_capture.errors import AnomalyError, ConfigError
from isaaclab_capture.messages import Once
from isaaclab_capture.names import DEPTH_WORDS, has_word
from isaaclab_capture.sizes import format_size
from isaaclab_capture.sources.image import Arrangement, Image
from isaaclab_capture.sources.include import Include
from isaaclab_capture.sources.observation import SENSOR as OBSERVATION
from isaaclab_capture.sources.observation import ObservationSource
from isaaclab_capture.sources.scene import SceneSource
from isaaclab_capture.target import Target
from isaaclab_capture.writer.worker import Worker

_BYTES_PER_ENV = 48  # of a row, for the reward, the flags, the episode counts and a few sums
_IMAGE_WORDS = DEPTH_WORDS | {"image", "img", "camera", "cam", "pixel", "gray", "grey"}


class Monitor:
    """Watches all envs. With `stop` each row is checked as it comes; with `warn`, a batch at a time."""

    def __init__(self, target: Target, folder: Path, config: CaptureConfig, episode: int, global_step: int) -> None:
        self._target = target
        self._memory = config.memory
        least = 2 * FEWEST_ROWS * _BYTES_PER_ENV * target.num_envs
        if config.memory < least:
            raise ConfigError(
                f"{format_size(config.memory)} can't hold the recent steps of {target.num_envs} envs. "
                f"Raise --capture_anomalies_memory to {format_size(least * 1.01)} or more."
            )
        self._stops = config.anomalies == "stop"
        self._warnings = Once()
        self._evidence = Evidence(folder)
        self._ring = NumberRing(target.num_envs)
        self._numbers = NumberChecks(self._ring, config.reward_threshold)
        self._streams = StreamChecks(target.num_envs, target.scene)
        self._states = StateReader(self._ring)
        self._has_layout = bool(config.layout)
        self._include = Include(config.include)
        self._scene = self._leading = SceneSource(target.scene, self._include, self._skip)
        self._observations = ObservationSource(self._include, config.layout, announce=False)
        self._episodes = Episodes(target.num_envs, target.autoreset, episode=episode, global_step=global_step)
        self._global_step = global_step
        self._rows = 0
        self._unchecked: list[Row] = []
        self._unkept: dict[str, Array] = {}
        self._check_now = self._stops
        self._busy = False
        self._worker = Worker(self._write_failed)
        self._incidents = Incidents(self._evidence, self._worker, self._cut)

    def on_reset(self, observation: Any, mask: Any) -> None:
        everyone = np.ones(self._target.num_envs, bool)
        row = Row(self._rows, self._global_step, False, everyone if mask is None else everyone & host_flags(mask))
        self._record(row, observation)

    def before_step(self, action: Any) -> None:
        self._size_ring(action)
        for key, values in self._batches(action):
            self._store(f"action/{key}" if key else "action", values)

    def on_step(self, observation: Any, reward: Any, terminated: Any, truncated: Any) -> None:
        self._global_step += 1
        self._ring.store("reward", self._rows, rewards_of(reward), always=True)
        self._ring.store("terminated", self._rows, flags_of(terminated), always=True)
        self._ring.store("truncated", self._rows, flags_of(truncated), always=True)
        self._record(Row(self._rows, self._global_step, True), observation)

    def _batches(self, tree: Any) -> Iterator[tuple[str, Array]]:
        """The (N,...) arrays in an action or an observation."""
        for key, leaf in leaves(tree):
            values = nearby(leaf)
            values = values if self._target.batched and values.ndim else values[None]
            if len(values) == self._target.num_envs and 0 not in values.shape:
                yield key, values

    def _size_ring(self, first: Any) -> None:
        """Half of the memory is for numbers. The first ones to come tell how many rows fit, with room to spare."""
        if not self._ring.depth:
            arrays = [v for key, v in self._batches(first) if not self._arrangement(key or BARE_KEY, v)]
            overhead = _BYTES_PER_ENV * self._target.num_envs
            fitting = self._memory // 2 // (overhead + 2 * sum(values.nbytes for values in arrays))
            self._ring.depth = min(max(fitting // BATCH * BATCH, FEWEST_ROWS), MOST_ROWS)
            self._ring.allowance = self._memory // 2 - overhead * self._ring.depth

    def _store(self, name: str, values: Array) -> None:
        if not self._ring.store(name, self._rows, values):
            self._warnings.warn(
                ("large", name),
                f"{name} is checked, but is too large for incidents' recordings. To keep it, raise "
                "--capture_anomalies_memory.",
            )
            if is_float(values):
                self._store_peaks(name, values, peaks_of(values))

    def _store_peaks(self, name: str, values: Array, peaks: Array) -> None:
        self._ring.store(PEAK + name, self._rows, peaks, always=True)
        self._unkept[name] = values
        # The bad element can only be found while the env's buffer still holds it.
        self._check_now |= isinstance(peaks, np.ndarray) and not np.isfinite(peaks).all()

    def _arrangement(self, key: str, values: Array) -> Arrangement | None:
        """How an observation is read as an image. Floats without channels may as well be a history or a height map."""
        if values.ndim == 3 and is_float(values) and not (self._has_layout or has_word(key, _IMAGE_WORDS)):
            return None
        return self._observations.arrangement(key, values)

    def _record(self, row: Row, observation: Any) -> None:
        self._busy = True
        try:
            self._size_ring(observation)
            if not row.is_step:
                self._ring.clear(("action", "reward", "terminated", "truncated"), row.number)
            images = []
            for key, values in self._batches(observation):
                key = key or BARE_KEY
                name = f"{OBSERVATION}/{key}"
                if (arrangement := self._arrangement(key, values)) is None:
                    self._store(name, values)
                    continue
                if self._include.takes(OBSERVATION, key):
                    images.append(Image(OBSERVATION, key, values, arrangement))
                if is_float(values) and has_word(key, DEPTH_WORDS):
                    self._numbers.skies.add(name)
                    self._store_peaks(name, values, nan_where_empty(values))
                elif is_float(values):
                    self._store_peaks(name, values, peaks_of(values))
            self._add(row)
            self._check(row, images)
        finally:
            self._busy = False
            self._unkept, self._check_now = {}, self._stops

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
        if not (batch_ends or self._check_now):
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
        return self._numbers.check(rows, self._unkept)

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
