"""Evidence for a crash: a number that the learner was shown, and that has grown without ever being an incident."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from isaaclab_capture.checks.numbers.ranges import Ranges
from isaaclab_capture.data.arrays import Floats, index_of, to_host
from isaaclab_capture.data.fields import Role
from isaaclab_capture.data.finding import Finding
from isaaclab_capture.data.places import place_of
from isaaclab_capture.data.trees import to_host_together
from isaaclab_capture.rollout.episodes import Row
from isaaclab_capture.rollout.pipeline import Rollout
from isaaclab_capture.rollout.ring import Column

_ROLES = (Role.ACTION, Role.OBSERVATION, Role.REWARD_TERMS, Role.REWARD)
_FEWEST_ROWS = 8  # to compare the later half of with the earlier
_GROWN_LATELY = 5  # times; the largest of many ordinary values hardly doubles
_GROWN_SINCE_START = 50  # times; a policy that learns to run does make its numbers several times larger


class _Growth(NamedTuple):
    rank: tuple[bool, float]
    """A term comes before the reward that it is part of."""
    slots: Column
    element: int
    sentence: str


def _largest(slots: Column, rows: list[Row]) -> Floats:
    """(D,): the magnitude of each element in any env."""
    largest = np.zeros(slots.values[0, 0].reshape(-1).shape)
    for row in slots.present(row.number for row in rows):
        low, high = (extreme.astype(np.float64) for extreme in to_host_together(slots.extremes([row])))
        largest = np.fmax(largest, np.fmax(-low, high))
    return largest


def _growths(slots: Column, rows: list[Row], ranges: Ranges) -> Iterator[_Growth]:
    half = len(rows) // 2
    later = _largest(slots, rows[half:])
    baselines = [(_largest(slots, rows[:half]), _GROWN_LATELY, f"in {len(rows)} steps")]
    if slots.spec.name in ranges.early:
        _, low, high = ranges.early[slots.spec.name]
        at_first = np.fmax(-low, high)
        baselines.append((at_first, _GROWN_SINCE_START, "since the run's first steps"))
        if at_first.shape == later.shape:
            later = np.where(later > at_first, later, 0)  # a penalty that has been there all along has not grown
    for earlier, least, when in baselines:
        if earlier.shape != later.shape:
            continue
        matters = (earlier > 0) & (later >= earlier.max())
        factors = np.divide(later, earlier, out=np.zeros(len(later)), where=matters)
        element = int(factors.argmax())
        if factors[element] >= least:
            label = place_of(slots.spec, index_of(element, slots.spec.shape)).label
            change = f"its largest magnitude went from {earlier[element]:.3g} to {later[element]:.3g}"
            rank = slots.spec.role is not Role.REWARD, float(factors[element])
            yield _Growth(rank, slots, element, f"{label} was growing: {when} {change}.")


def find_growth(rollout: Rollout, ranges: Ranges) -> Finding | None:
    """The element that has grown most, if any has markedly, in the env where it is largest. Its message is whole."""
    rows = [row for row in rollout.recent_rows() if row.is_step and row.has_result]
    if len(rows) < _FEWEST_ROWS:
        return None
    kept = [
        slots
        for slots in rollout.recent.columns.values()
        if slots.spec.role in _ROLES
        and slots.form.shape == slots.spec.shape
        and not slots.spec.name.startswith("normalised/")
    ]
    growths = [growth for slots in kept for growth in _growths(slots, rows, ranges)]
    if not growths:
        return None
    _, slots, element, sentence = max(growths, key=lambda growth: growth.rank)
    values = to_host(slots.values.reshape(*slots.values.shape[:2], -1)[..., element]).astype(np.float64)
    env = int(np.nan_to_num(np.abs(values)).max(axis=0).argmax())
    index = index_of(element, slots.spec.shape)
    return Finding("growth", slots.spec, [env], rows[-1].global_step, sentence, element=index)
