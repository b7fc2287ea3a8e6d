"""What the rules of episodes share. They follow the blocks, keep a little of each, and judge at the end."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from isaaclab_capture.data.arrays import HostArray, Integers, Mask
from isaaclab_capture.data.fields import FieldSpec, Modality
from isaaclab_capture.datasets.episodes.thumbnails import thumbnails
from isaaclab_capture.datasets.findings import Findings
from isaaclab_capture.datasets.tracks import Block, FieldPath, FieldSpecs, is_action, is_clock, is_state, stored_numbers


@dataclass(frozen=True)
class EpisodeBlock:
    """A block of n samples, with its place among the episodes that are judged together."""

    block: Block
    episodes: Integers
    """(n,): each sample's episode, as a position in `EpisodeSpans`."""
    position: int
    """The position of its first sample, counted from `EpisodeSpans.origin`."""
    specs: FieldSpecs
    period: float | None
    """Seconds from one sample to the next, if the dataset states them."""

    @cached_property
    def stored(self) -> Mapping[FieldPath, FieldSpec]:
        """The specs of the numeric fields that repeat no other."""
        return {key: self.specs.of(key, values) for key, values in stored_numbers(self.block).items()}

    @cached_property
    def states(self) -> list[FieldPath]:
        """The state fields, without pictures and timestamps."""
        return [key for key, spec in self.stored.items() if is_state(key) and not spec.is_picture and not is_clock(key)]

    @cached_property
    def actions(self) -> list[FieldPath]:
        return [key for key in self.stored if is_action(key)]

    @cached_property
    def thumbnails(self) -> Mapping[FieldPath, HostArray]:
        """The (n,12,12,3) thumbnails of each colour camera."""
        return {
            key: thumbnails(spec, self.block.fields[key])
            for key, spec in self.stored.items()
            if spec.modality is Modality.COLOUR and is_state(key)
        }

    def rows(self, key: FieldPath) -> HostArray:
        """A field as (n,D)."""
        return self.block.fields[key].reshape(len(self.block), -1)


@dataclass(frozen=True)
class EpisodeSpans:
    """Where E consecutive episodes lie. A rule that keeps a value for each sample has the first episode's at 0."""

    firsts: Integers
    """(E,) sample numbers."""
    lengths: Integers
    """(E,) counts of samples."""

    @property
    def origin(self) -> int:
        return int(self.firsts[0])

    def span(self, episode: int) -> tuple[int, int]:
        """The numbers of an episode's first and last sample."""
        first = int(self.firsts[episode])
        return first, first + int(self.lengths[episode]) - 1

    def episode_of(self, sample: int) -> int:
        return int(np.searchsorted(self.firsts, sample, side="right")) - 1


class EpisodeRule(ABC):
    """Follows the samples of some episodes a block at a time, and adds its findings once it has seen them all."""

    def __init__(self, findings: Findings) -> None:
        self.findings = findings

    @abstractmethod
    def follow(self, batch: EpisodeBlock) -> None:
        """Take the next samples. Their arrays must not be kept or changed."""

    @abstractmethod
    def judge(self, spans: EpisodeSpans) -> None: ...


@dataclass
class EpisodeReduction:
    """One total for each episode, such as a sum or a maximum, however the blocks cut the episodes."""

    combine: np.ufunc
    _episodes: list[Integers] = field(default_factory=list)
    _totals: list[HostArray] = field(default_factory=list)

    def add(self, episodes: Integers, values: HostArray) -> None:
        """Add (n,...) `values` to the totals of their (n,) `episodes`, which must ascend."""
        if not len(episodes):
            return
        starts = np.flatnonzero(np.diff(episodes, prepend=-1))
        numbers = episodes[starts]
        totals = self.combine.reduceat(values, starts, axis=0, dtype=values.dtype)
        if self._episodes and self._episodes[-1][-1] == numbers[0]:
            self._totals[-1][-1] = self.combine(self._totals[-1][-1], totals[0])
            numbers, totals = numbers[1:], totals[1:]
        if len(numbers):
            self._episodes.append(numbers)
            self._totals.append(totals)

    def result(self) -> tuple[Integers, HostArray]:
        """The (K,) episodes that had values, of which there must be one, and their (K,...) totals."""
        return np.concatenate(self._episodes), np.concatenate(self._totals)


class PreviousRows:
    """Pairs each row of one field with the row before it, also across blocks."""

    def __init__(self) -> None:
        self._last: HostArray | None = None
        self._last_episode = -1

    def before(self, episodes: Integers, rows: HostArray, present: Mask) -> tuple[HostArray, Mask]:
        """For (n,...) `rows`: the row before each, and (n,) whether both are there and in one episode."""
        owners = np.where(present, episodes, -1)
        last = rows[:1] if self._last is None else self._last
        earlier = np.concatenate([last, rows[:-1]])
        is_step = present & (owners == np.concatenate([[self._last_episode], owners[:-1]]))
        self._last = rows[-1:].copy()
        self._last_episode = int(owners[-1])
        return earlier, is_step
