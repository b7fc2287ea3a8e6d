"""`periods.jsonl`, the curves of a run, and `episodes.jsonl`, the episodes of the captured envs."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from isaaclab_capture.base.json_numbers import JsonObject, json_number
from isaaclab_capture.base.messages import Once
from isaaclab_capture.base.worker import Job, Worker
from isaaclab_capture.data.arrays import Floats
from isaaclab_capture.data.episodes import Ended, EpisodeTotals
from isaaclab_capture.rollout.pipeline import Consumer, Rollout
from isaaclab_capture.rollout.summary import Summary
from isaaclab_capture.storage.journal import Journal, encode_lines
from isaaclab_capture.storage.run_layout import EPISODE_VERSION, EPISODES_FILE, PERIODS_FILE

_PARTS_OF_THE_FIRST_PERIOD = 16  # so that a run of one period has a curve; the n-th period has an n-th as many
_SHORTEST_PART = 100  # steps
_DROPPED_KEY = "episode_lines_dropped"


def end_of_part(global_step: int, period: int) -> int:
    """The last step of the part of a period that `global_step` lies in."""
    earlier_periods, earlier_steps = divmod(global_step - 1, period)
    wanted = math.ceil(_PARTS_OF_THE_FIRST_PERIOD / (earlier_periods + 1))
    parts = max(min(wanted, period // _SHORTEST_PART), 1)
    ends = (period * part // parts for part in range(1, parts + 1))
    return earlier_periods * period + next(end for end in ends if end > earlier_steps)


class EpisodeFiles:
    """The two files, as a writer's thread keeps them.

    `free_space` gives what the folder's budget has left, and `earlier` is the folder's last summary.
    """

    def __init__(self, folder: Path, earlier: JsonObject, free_space: Callable[[], float]) -> None:
        self.never_queued = 0
        """Lines that a stalled writer was spared. The training thread adds to it."""
        self._unwritten: int = earlier.get(_DROPPED_KEY, 0)
        self._episodes = Journal(folder / EPISODES_FILE)
        self._periods = Journal(folder / PERIODS_FILE)
        self._free_space = free_space
        self._warnings = Once()

    @property
    def added_bytes(self) -> int:
        return self._episodes.added_bytes + self._periods.added_bytes

    @property
    def added_usage(self) -> int:
        return self._episodes.added_usage + self._periods.added_usage

    def losses(self) -> JsonObject:
        """For the summary."""
        return {_DROPPED_KEY: self._unwritten + self.never_queued}

    def add_episodes(self, records: list[JsonObject]) -> None:
        self._write(self._episodes, records, is_draft=False)

    def add_period(self, record: JsonObject, *, is_draft: bool) -> None:
        self._write(self._periods, [record], is_draft=is_draft)

    def _write(self, journal: Journal, records: list[JsonObject], *, is_draft: bool) -> None:
        lines = encode_lines({"version": EPISODE_VERSION, **record} for record in records)
        at_stake = 0 if is_draft else len(records)
        if journal.room_needed(lines) > max(self._free_space(), 0):
            self._unwritten += at_stake
            self._warnings.warn(
                "full",
                "The disk budget has no room left for the returns of episodes; summary.json counts those that are "
                "left out. --capture_env_sensors_max_size raises it.",
            )
            return
        try:
            journal.write(lines, is_draft=is_draft)
        except OSError:
            self._unwritten += at_stake
            raise


class _Part:
    """The totals of the steps that one line covers."""

    def __init__(self, first_step: int, period: int) -> None:
        self.first_step = first_step
        self.last_step = end_of_part(first_step, period)
        self._episodes = EpisodeTotals(with_percentiles=True)
        self._sums: dict[tuple[tuple[str, ...], ...], tuple[Floats, int]] = {}
        """By the names of some figures: their (K,) sums over steps, and the number of those."""

    def add(self, summary: Summary) -> None:
        """Take what lies within its steps."""
        if summary.ended is not None:
            self._episodes.add(summary.ended.between(self.first_step, self.last_step))
        for names, steps, values in summary.means:
            if steps[0] < self.first_step or steps[-1] > self.last_step:
                values = values[(steps >= self.first_step) & (steps <= self.last_step)]
            sums, count = self._sums.get(names, (0.0, 0))
            self._sums[names] = sums + values.sum(axis=0), count + len(values)

    def record(self, weights: Mapping[str, float]) -> JsonObject:
        totals = self._episodes
        record: JsonObject = {
            "episodes": totals.lengths.count,
            "nonfinite_returns": totals.nonfinite_returns,
            "return": totals.returns.record(),
            "length": totals.lengths.record(),
            "ended_by": dict(totals.ended_by),
            "time": round(time.time(), 3),
            "reward_per_step": None,
            "action": {"mean_abs": None, "mean_change": None},
            "terms": {},
        }
        for (*parents, key), mean in self._means().items():
            place = record
            for parent in parents:
                place = place.setdefault(parent, {})
            place[key] = json_number(mean)
        for name, term in record["terms"].items():
            if name in weights:
                term["weight"] = json_number(float(weights[name]))
        return record

    def _means(self) -> dict[tuple[str, ...], float]:
        sums: dict[tuple[str, ...], float] = {}
        counts: dict[tuple[str, ...], int] = {}
        for names, (values, count) in self._sums.items():
            for name, value in zip(names, values.tolist(), strict=True):
                sums[name], counts[name] = sums.get(name, 0) + value, counts.get(name, 0) + count
        steps = counts.get(("reward_per_step",), 0)  # a part of the reward that `info` leaves out is 0
        counts.update({name: max(count, steps) for name, count in counts.items() if name[0] == "terms"})
        return {name: sums[name] / count for name, count in counts.items() if count}


class Periods(Consumer):
    """Runs on the training thread; `worker` writes `files`. A flush writes the open part as a draft, to be replaced."""

    def __init__(
        self, rollout: Rollout, period: int, captured_envs: Sequence[int], files: EpisodeFiles, worker: Worker
    ) -> None:
        self._period = period
        self._files = files
        self._worker = worker
        self._is_captured = np.isin(np.arange(rollout.target.num_envs), captured_envs)
        self._part = _Part(rollout.first_step + 1, period)
        self._last_step = rollout.first_step
        self._weights: Mapping[str, float] = {}
        self._is_closed = False
        self._warnings = Once()

    def on_block(self, summary: Summary) -> None:
        self._last_step, self._weights = summary.last_step, summary.weights
        if summary.ended is not None and len(captured := self._is_captured[summary.ended.envs].nonzero()[0]):
            self._queue(partial(self._write_episodes, summary.ended, captured.tolist()), lines=len(captured))
        self._part.add(summary)
        while summary.last_step >= self._part.last_step:
            self._publish(is_draft=False)
            self._part = _Part(self._part.last_step + 1, self._period)
            self._part.add(summary)

    def _publish(self, *, is_draft: bool) -> None:
        first, last = self._part.first_step, min(self._part.last_step, self._last_step)
        if first <= last:
            line = {"first_step": first, "last_step": last, "envs": len(self._is_captured)}
            job = partial(self._files.add_period, line | self._part.record(self._weights), is_draft=is_draft)
            self._queue(job, lines=0 if is_draft else 1)
            self._worker.wake()  # after a kill, the steps go on from the last line

    def _queue(self, job: Job, lines: int) -> None:
        if self._worker.has_stalled():  # or the jobs would pile up without bound
            self._files.never_queued += lines
        else:
            self._worker.defer(job)

    def _write_episodes(self, ended: Ended, indices: list[int]) -> None:
        self._files.add_episodes([ended.episode(index).record() for index in indices])

    def failed(self, error: Exception) -> None:
        self._warnings.warn(
            type(error),
            "Some episodes are missing from the returns and endings, and training goes on: "
            f"{type(error).__name__}: {error}",
        )

    def start_flush(self) -> None:
        if not self._is_closed:
            self._publish(is_draft=True)

    def start_close(self, seconds: float) -> bool:
        if not self._is_closed:
            self._is_closed = True
            self._publish(is_draft=False)
        return True
