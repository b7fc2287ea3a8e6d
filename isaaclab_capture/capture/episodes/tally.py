"""Adding up the episodes of all envs, under each way that envs reset."""

from typing import NamedTuple

import numpy as np

from isaaclab_capture.capture.episodes.ended import Ended
from isaaclab_capture.capture.episodes.outcomes import Block, Outcomes
from isaaclab_capture.capture.resume import Earlier
from isaaclab_capture.data.arrays import Floats, Integers, Mask
from isaaclab_capture.data.episodes import Episodes
from isaaclab_capture.data.step import Step
from isaaclab_capture.sources.target import Target


class _Totals(NamedTuple):
    """Of the episodes that end at one row of a block."""

    envs: Integers
    numbers: Integers
    began: Integers
    returns: Floats


class Tally:
    """Counts an episode only if it saw all of it, from its reset to the step that reports it done."""

    def __init__(self, target: Target, start: Earlier) -> None:
        self.global_step = start.global_step
        self._target = target
        self._episodes = Episodes(
            target.num_envs, target.autoreset, episode=start.episode, global_step=start.global_step
        )
        self._returns = np.zeros(target.num_envs)
        self._is_followed = np.zeros(target.num_envs, bool)
        self._outcomes = Outcomes(target.num_envs, target.simulator)

    @property
    def episode(self) -> int:
        """The first env's, as of the last `count`."""
        return self._episodes.episode

    @property
    def uncounted_steps(self) -> int:
        return self._outcomes.rows

    @property
    def is_on_gpu(self) -> bool:
        """Whether `count` would have to wait for one."""
        return self._outcomes.is_on_gpu

    def reset(self, mask: Mask) -> None:
        """Start an episode in the envs of the (N,) `mask`. No step may be uncounted."""
        self._episodes.reset(mask)
        self._begin(mask)

    def add(self, step: Step) -> None:
        self.global_step += 1
        try:
            self._outcomes.add(step)
        except BaseException:
            self._lose_track()
            raise

    def count(self) -> Ended | None:
        """The episodes that have ended since the last call, if any have. This is what waits for a GPU."""
        if not self._outcomes.rows:
            return None
        try:
            block = self._outcomes.to_host()
            self._start_block()
            with np.errstate(all="ignore"):  # rewards may be infinite
                return self._count(block)
        except BaseException:
            self._lose_track()
            raise

    def _count(self, block: Block) -> Ended | None:
        first_step = self._episodes.global_step + 1
        done = block.terminated | block.truncated
        has_done = np.count_nonzero(done, axis=1).tolist()
        totals: dict[int, _Totals] = {}
        for row, rewards in enumerate(block.rewards):
            self._returns += rewards
            if has_done[row]:
                totals[row] = self._end(done[row])
                self._advance(done[row])
            else:
                self._advance(None)
        counts = [len(total.envs) for total in totals.values()]
        if not any(counts):
            return None
        rows = np.repeat(list(totals), counts)
        envs, numbers, began, returns = map(np.concatenate, zip(*totals.values(), strict=True))
        return Ended(
            envs=envs,
            numbers=numbers,
            global_steps=first_step + rows,
            lengths=first_step + rows - began,
            returns=returns,
            terminated=block.terminated[rows, envs],
            truncated=block.truncated[rows, envs],
            terms={name: flags[rows, envs] for name, flags in block.terms.items()},
        )

    def _end(self, done: Mask) -> _Totals:
        (envs,) = (done & self._is_followed).nonzero()
        self._is_followed[envs] = False  # an env that waits for its reset may go on saying that it is done
        now = self._episodes
        return _Totals(envs, now.episodes[envs], now.began[envs], self._returns[envs])

    def _advance(self, done: Mask | None) -> None:
        before = self._episodes.episodes
        self._episodes.advance(done)
        if self._episodes.episodes is not before:
            self._begin(self._episodes.episodes != before)

    def _begin(self, mask: Mask) -> None:
        self._returns[mask] = 0
        self._is_followed |= mask

    def _start_block(self) -> None:
        self._outcomes = Outcomes(self._target.num_envs, self._target.simulator)

    def _lose_track(self) -> None:
        """Some steps are missing, so the totals of the running episodes would be wrong."""
        self._start_block()
        self._is_followed[:] = False
        self._episodes.global_step = self.global_step
