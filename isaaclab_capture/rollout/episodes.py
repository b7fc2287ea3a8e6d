"""The rows of a run, and the one count of its episodes, under each way that envs reset."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from isaaclab_capture.data.arrays import Floats, HostArray, Integers, Mask
from isaaclab_capture.data.episodes import Ended
from isaaclab_capture.simulators.base import Autoreset


@dataclass(eq=False, slots=True)
class Row:
    """A call of `reset()` or `step()`. Its arrays are (N,) and on the host."""

    number: int
    global_step: int
    is_step: bool = True
    reset_mask: Mask | None = None
    """The envs that a call of `reset()` touched."""
    has_result: bool = True
    """False for a step that raised, which has only its action."""
    time: float = field(default_factory=time.time)
    episodes: Integers | None = None
    """Each env's episode after the row. Like all below, it is None until the row is counted."""
    began: Integers | None = None
    """The global step at which each of those episodes began. Rows share these two arrays, so none may change them."""
    rewards: HostArray | None = None
    terminated: Mask | None = None
    truncated: Mask | None = None
    """These three are valid until the ring comes round to the row, and None where the env gave none."""


class EpisodeTracker:
    """Follows all envs. An episode counts if it was seen whole, from its reset to the step that reports it done."""

    def __init__(self, num_envs: int, autoreset: Autoreset, episode: int, global_step: int) -> None:
        """`episode` and `global_step` are where an earlier run in the folder ended, or 0."""
        self.episodes = np.full(num_envs, episode, np.int64)
        self.began = np.full(num_envs, global_step, np.int64)
        self._autoreset = autoreset
        self._is_resumed = bool(episode or global_step)
        self._returns = np.zeros(num_envs)
        self._is_followed = np.zeros(num_envs, bool)
        self._has_head_start = np.zeros(num_envs, bool)
        self._due = np.zeros(0, np.int64)
        """The envs that the next step only resets."""
        self._ends: list[tuple[Row, Integers, Integers, Integers, Floats, Mask]] = []

    def count(self, row: Row, clock: HostArray | None = None) -> None:
        """Take the next row, and give it its episodes.

        Args:
            row: With its rewards and flags, if it is a step that gave them.
            clock: (N,) steps that the env took each episode to have had before this one, if it was asked.
        """
        if self._is_resumed:
            self._is_resumed = False
            self.episodes = self.episodes + row.is_step  # the earlier run's last episodes don't go on
        if clock is not None:
            self._has_head_start |= clock > row.global_step - 1 - self.began
        if row.reset_mask is not None:
            self._due = self._due[~row.reset_mask[self._due]]
            self._begin(row.reset_mask.nonzero()[0], row.global_step)
        elif row.has_result:
            self._step(row)
        row.episodes, row.began = self.episodes, self.began

    def _step(self, row: Row) -> None:
        if row.rewards is None or row.terminated is None or row.truncated is None:
            self._is_followed[:] = False  # the totals of the running episodes would be wrong
        else:
            with np.errstate(all="ignore"):  # rewards may be infinite
                self._returns += row.rewards
        done = self._due[:0]
        if row.terminated is not None and row.truncated is not None:
            (done,) = (row.terminated | row.truncated).nonzero()
        if len(done):
            envs = done[self._is_followed[done]]  # one that waits for its reset may go on saying that it is done
            self._is_followed[envs] = False
            self._ends.append((row, envs, self.episodes, self.began, self._returns[envs], self._has_head_start[envs]))
        if self._autoreset == "next_step":
            done, self._due = self._due, done
        if len(done) and self._autoreset != "disabled":
            self._begin(done, row.global_step)

    def _begin(self, envs: Integers, global_step: int) -> None:
        self.episodes, self.began = self.episodes.copy(), self.began.copy()
        self.episodes[envs] += 1
        self.began[envs] = global_step
        self._returns[envs] = 0
        self._is_followed[envs] = True
        self._has_head_start[envs] = False

    def take_ended(self, term_names: list[str], term_flags: Mapping[int, Mask]) -> Ended | None:
        """The episodes that have ended since the last call, if any have.

        One whose clock the trainer set forward is left out if it ran out of time, since it was never whole.

        Args:
            term_names: Of the K termination terms.
            term_flags: (N,K) by the number of their row.
        """
        ends, self._ends = self._ends, []
        parts = []
        for row, envs, episodes, began, returns, has_head_start in ends:
            assert row.terminated is not None
            assert row.truncated is not None
            flags = term_flags.get(row.number)
            terms = np.zeros((len(envs), len(term_names)), bool) if flags is None else flags[envs]
            outcome = returns, row.terminated[envs], row.truncated[envs]
            parts.append((envs, episodes[envs], began[envs], *outcome, terms, has_head_start))
        if not parts:
            return None
        columns = map(np.concatenate, zip(*parts, strict=True))
        envs, numbers, began, returns, terminated, truncated, terms, has_head_start = columns
        places = [(row.number, row.global_step) for row, *_ in ends]
        rows, steps = np.repeat(places, [len(part[0]) for part in parts], axis=0).T
        ended = Ended(
            envs=envs,
            numbers=numbers,
            rows=rows,
            global_steps=steps,
            lengths=steps - began,
            returns=returns,
            terminated=terminated,
            truncated=truncated,
            terms=dict(zip(term_names, terms.T, strict=True)),
        )
        if has_head_start.any():
            ended = ended[terminated | ~has_head_start]
        return ended if len(ended) else None
