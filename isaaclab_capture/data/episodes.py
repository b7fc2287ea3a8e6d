"""Episodes that have ended: one, a batch of them, and their totals."""

import math
from collections import Counter
from dataclasses import dataclass, fields

import numpy as np

from isaaclab_capture.base.json_numbers import JsonObject, json_number
from isaaclab_capture.data.arrays import Floats, HostArray, Integers, Mask

TERMINATED = "terminated"
TRUNCATED = "truncated"

_PERCENTILES = (5, 25, 50, 75, 95)
_MOST_SAMPLES = 2**20  # 8 MB; a random sample of half as many places a percentile to one rank in a thousand


@dataclass(frozen=True, kw_only=True)
class Episode:
    """One episode that has ended."""

    env: int
    number: int
    """Its number among its env's episodes, as the index counts them."""
    row: int
    """The number of the row that ended it."""
    global_step: int
    """The global step of its last step."""
    length: int
    episode_return: float
    terminated: bool
    truncated: bool
    ended_by: str
    """The termination terms that are set, with commas between, or failing any, the flag."""

    def record(self) -> JsonObject:
        return {
            "env": self.env,
            "episode": self.number,
            "global_step": self.global_step,
            "length": self.length,
            "return": json_number(self.episode_return),
            "ended_by": self.ended_by,
            TERMINATED: self.terminated,
            TRUNCATED: self.truncated,
        }


@dataclass(frozen=True, kw_only=True)
class Ended:
    """E episodes as (E,) arrays, in the order of their ends."""

    envs: Integers
    numbers: Integers
    rows: Integers
    global_steps: Integers
    lengths: Integers
    returns: Floats
    terminated: Mask
    truncated: Mask
    terms: dict[str, Mask]
    """The flags of each termination term."""

    def __len__(self) -> int:
        return len(self.envs)

    def __getitem__(self, chosen: slice | Mask) -> "Ended":
        arrays = {each.name: getattr(self, each.name)[chosen] for each in fields(self) if each.name != "terms"}
        return Ended(**arrays, terms={name: flags[chosen] for name, flags in self.terms.items()})

    def between(self, first_step: int, last_step: int) -> "Ended":
        """The episodes that ended from the global step `first_step` to `last_step`, both included."""
        start, stop = np.searchsorted(self.global_steps, [first_step, last_step + 1]).tolist()
        return self if stop - start == len(self.envs) else self[start:stop]

    def causes(self) -> dict[str, Mask]:
        """(E,) flags for each way of ending. An episode that fails just as its time is up counts as terminated."""
        return {**self.terms, TERMINATED: self.terminated, TRUNCATED: self.truncated & ~self.terminated}

    def episode(self, index: int) -> Episode:
        terms = ",".join(name for name, flags in self.terms.items() if flags[index])
        return Episode(
            env=int(self.envs[index]),
            number=int(self.numbers[index]),
            row=int(self.rows[index]),
            global_step=int(self.global_steps[index]),
            length=int(self.lengths[index]),
            episode_return=float(self.returns[index]),
            terminated=bool(self.terminated[index]),
            truncated=bool(self.truncated[index]),
            ended_by=terms or (TERMINATED if self.terminated[index] else TRUNCATED),
        )


class Distribution:
    """Statistics of the finite numbers that it is given. Past a million, percentiles are of a random sample."""

    def __init__(self, *, with_percentiles: bool) -> None:
        self.count = 0
        self._sum = 0.0
        self._lowest, self._highest = math.inf, -math.inf
        self._sample: list[Floats] | None = [] if with_percentiles else None
        self._sampled = 0
        self._share = 1.0

    def add(self, numbers: HostArray) -> None:
        values = numbers[np.isfinite(numbers)].astype(np.float64)
        if not len(values):
            return
        self.count += len(values)
        with np.errstate(all="ignore"):
            self._sum += float(values.sum())
        self._lowest = min(self._lowest, float(values.min()))
        self._highest = max(self._highest, float(values.max()))
        if self._sample is not None:
            self._sample.append(self._thinned(values, self._share))
            self._sampled += len(self._sample[-1])
            if self._sampled > _MOST_SAMPLES:
                self._sample = [self._thinned(np.concatenate(self._sample), 0.5)]
                self._sampled, self._share = len(self._sample[0]), self._share / 2

    def _thinned(self, values: Floats, share: float) -> Floats:
        """A random `share` of the values. Every n-th one could be in step with the envs."""
        return values if share == 1 else values[np.random.default_rng(self.count).random(len(values)) < share]

    def record(self) -> JsonObject | None:
        if not self.count:
            return None
        numbers = {"min": self._lowest, "mean": self._sum / self.count, "max": self._highest}
        if self._sample is not None:
            # Not `np.percentile`, which imports modules at its first call, and that may be in a signal handler.
            ordered = np.sort(np.concatenate(self._sample))
            values = np.interp(_PERCENTILES, np.linspace(0, 100, len(ordered)), ordered)
            numbers.update({f"p{rank}": value for rank, value in zip(_PERCENTILES, values.tolist(), strict=True)})
        return {name: json_number(value) for name, value in numbers.items()}


class EpisodeTotals:
    """The returns, lengths and causes of ending of any number of episodes."""

    def __init__(self, *, with_percentiles: bool) -> None:
        self.returns = Distribution(with_percentiles=with_percentiles)
        self.lengths = Distribution(with_percentiles=with_percentiles)
        self.ended_by: Counter[str] = Counter({TERMINATED: 0, TRUNCATED: 0})

    @property
    def nonfinite_returns(self) -> int:
        return self.lengths.count - self.returns.count

    def add(self, ended: Ended) -> None:
        self.returns.add(ended.returns)
        self.lengths.add(ended.lengths)
        for cause, flags in ended.causes().items():
            self.ended_by[cause] += int(np.count_nonzero(flags))
