"""`time`: within an episode, a timestamp runs backwards, jumps, or stands still."""

from array import array
from collections import defaultdict

import numpy as np

from isaaclab_capture.data.arrays import HostArray, Mask
from isaaclab_capture.datasets.episodes.base import EpisodeBlock, EpisodeRule, EpisodeSpans, PreviousRows
from isaaclab_capture.datasets.findings import Findings
from isaaclab_capture.datasets.tracks import FieldPath, field_name, is_clock

_JUMP = 5  # times the usual step; a wall clock on a busy machine is late by a step or two now and then
OFF_RATE = 0.5  # of a stated period: from there on, a neighbouring frame is the nearer one


class _Clock:
    def __init__(self) -> None:
        self.steps = PreviousRows()
        self.ticks = array("f")
        """For each sample, the time since the one before it, or NaN."""
        self.resolution = 0.0


class ClockRule(EpisodeRule):
    def __init__(self, findings: Findings) -> None:
        super().__init__(findings)
        self._clocks: defaultdict[tuple[FieldPath, float | None], _Clock] = defaultdict(_Clock)

    def follow(self, batch: EpisodeBlock) -> None:
        for key, spec in batch.stored.items():
            if is_clock(key) and spec.shape in ((), (1,)):
                clock = self._clocks[key, batch.period]
                times = batch.rows(key)[:, 0]
                earlier, is_step = clock.steps.before(batch.episodes, times, batch.block.has(key))
                ticks = np.where(is_step, np.subtract(times, earlier, dtype=np.float64), np.nan)
                unseen = np.full(batch.position - len(clock.ticks), np.nan)
                clock.ticks.frombytes(np.concatenate([unseen, ticks]).astype(np.float32).tobytes())
                if spec.dtype == "float32":
                    clock.resolution = max(clock.resolution, float(np.spacing(np.abs(times).max())))

    def judge(self, spans: EpisodeSpans) -> None:
        for (key, period), clock in self._clocks.items():
            ticks = np.frombuffer(clock.ticks, np.float32)
            forward = ticks[ticks > 0]
            if period is None and len(forward) < np.count_nonzero(ticks < 0):
                continue  # it counts down the time that is left
            usual = period or (float(np.median(forward)) if len(forward) else np.inf)
            is_coarse = clock.resolution >= min(usual, 1)
            hint = f". float32 resolves only {clock.resolution:g} at this size: count from 0" if is_coarse else ""
            faults = {"runs backwards, by {:.4g}": ticks < 0, f"stands still{hint}": ticks == 0}
            if period is None:
                faults[f"jumps by {{:.4g}}, where a step usually takes {usual:.4g}"] = ticks > _JUMP * usual
            else:
                is_off = (ticks > 0) & (np.abs(ticks - period) >= OFF_RATE * period)
                faults[f"jumps by {{:.4g}}, where the frame rate makes a step {period:.4g}"] = is_off
            self._report(field_name(key), ticks, faults, spans)

    def _report(self, field: str, ticks: HostArray, faults: dict[str, Mask], spans: EpisodeSpans) -> None:
        """Add one finding for each fault in each episode, at the sample where it first happens."""
        for wording, is_wrong in faults.items():
            samples = spans.origin + np.flatnonzero(is_wrong)
            episodes = np.searchsorted(spans.firsts, samples, side="right")
            _, positions, counts = np.unique(episodes, return_index=True, return_counts=True)
            for sample, count in zip(samples[positions].tolist(), counts.tolist(), strict=True):
                message = wording.format(abs(ticks[sample - spans.origin]))
                if count > 1:
                    message += f" ({count:,} times in this episode)"
                finding = self.findings.placed("time", field, sample, 1, message)
                finding.cause = field, wording
                self.findings.add(finding)
