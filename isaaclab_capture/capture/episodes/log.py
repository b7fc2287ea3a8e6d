"""What is recorded of episodes: each one of the captured envs, and the spread of all in a period."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from isaaclab_capture.base.worker import Job, Worker
from isaaclab_capture.capture.episodes.ended import Ended
from isaaclab_capture.capture.episodes.files import EpisodeFiles
from isaaclab_capture.capture.episodes.spread import Spread

_PARTS_OF_THE_FIRST_PERIOD = 16  # so that a run of one period has a curve; the n-th period has an n-th as many
_SHORTEST_PART = 100  # steps


def _end_of_part(global_step: int, period: int) -> int:
    """The last step of the part of a period that `global_step` lies in."""
    earlier_periods, earlier_steps = divmod(global_step - 1, period)
    wanted = math.ceil(_PARTS_OF_THE_FIRST_PERIOD / (earlier_periods + 1))
    parts = max(min(wanted, period // _SHORTEST_PART), 1)
    ends = (period * part // parts for part in range(1, parts + 1))
    return earlier_periods * period + next(end for end in ends if end > earlier_steps)


class EpisodeLog:
    """Runs on the training thread; `worker` writes `files`."""

    def __init__(
        self, files: EpisodeFiles, worker: Worker, env_ids: Sequence[int], num_envs: int, global_step: int, period: int
    ) -> None:
        self._period = period
        self._files = files
        self._worker = worker
        self._is_captured = np.isin(np.arange(num_envs), env_ids)
        self._spread = Spread()
        self._first_step = global_step + 1

    def add(self, ended: Ended) -> None:
        self._spread_out(ended)
        (captured,) = self._is_captured[ended.envs].nonzero()
        if len(captured):
            self._queue(partial(self._write_episodes, ended, captured.tolist()), lines=len(captured))

    def _spread_out(self, ended: Ended) -> None:
        """Each episode goes to the part that it ended in, however late it is counted."""
        start = 0
        while start < len(ended.envs):
            last_step = _end_of_part(self._first_step, self._period)
            stop = int(np.searchsorted(ended.global_steps, last_step, side="right"))
            self._spread.add(ended, slice(start, stop))
            if stop < len(ended.envs):
                self.publish(last_step, is_draft=False)
            start = stop

    def publish(self, global_step: int, *, is_draft: bool) -> None:
        """Write the spread up to `global_step`. Unless that is a draft, the next one begins."""
        if self._spread.episodes:
            span = {"first_step": self._first_step, "last_step": global_step, "envs": len(self._is_captured)}
            job = partial(self._files.add_period, span | self._spread.record(), is_draft=is_draft)
            self._queue(job, lines=0 if is_draft else 1)
        if not is_draft:
            self._spread = Spread()
            self._first_step = global_step + 1

    def _queue(self, job: Job, lines: int) -> None:
        if self._worker.has_stalled():  # or the jobs would pile up without bound
            self._files.never_queued += lines
        else:
            self._worker.defer(job)

    def _write_episodes(self, ended: Ended, indices: list[int]) -> None:
        self._files.add_episodes([ended.episode(index).record() for index in indices])
