"""Faults that last: for how long a flag has been set in each env."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from isaaclab_capture.data.arrays import Integers, Mask


class Streaks:
    """Follows (K,N) flags from one window to the next."""

    def __init__(self) -> None:
        self._lengths: Integers | int = 0
        self._onsets: Integers | int = 0

    def end(self) -> None:
        """End all streaks, as a window without any flag would."""
        self._lengths = 0

    def extend(self, flags: Mask, steps: Integers) -> tuple[Integers, Integers]:
        """Two (K,N): how many flags in a row are set up to each one, and the step of the first of those."""
        positions = np.arange(len(flags))[:, None]
        last_unset = np.maximum.accumulate(np.where(flags, -1, positions), axis=0)
        carried = np.where(last_unset < 0, self._lengths, 0)
        lengths = positions - last_unset + carried
        onsets_here = steps[np.minimum(last_unset + 1, len(flags) - 1)]
        onsets = np.where(carried > 0, self._onsets, onsets_here)
        self._lengths, self._onsets = lengths[-1], onsets[-1]
        return lengths, onsets


class Span(NamedTuple):
    """Envs whose flags began together, and were last set together."""

    envs: list[int]
    onset: int
    last: int
    """A position along K."""


def spans(flags: Mask, onsets: Integers) -> Iterator[Span]:
    """The stretches of (K,N) `flags` in order of their `onsets`, which are as `Streaks.extend` gives them."""
    is_last = flags.copy()
    is_last[:-1] &= ~flags[1:]
    positions, envs = np.nonzero(is_last)
    groups: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    for onset, last, env in zip(onsets[is_last].tolist(), positions.tolist(), envs.tolist(), strict=True):
        groups[onset, last].append(env)
    for (onset, last), members in sorted(groups.items()):
        yield Span(members, onset, last)
