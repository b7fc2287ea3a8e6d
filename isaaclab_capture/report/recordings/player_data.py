"""The player's data for a recording: its rows, a series for each element of its numbers, and those to plot first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.data.arrays import Floats, Mask, index_of, name_index
from isaaclab_capture.report.output import shown_number
from isaaclab_capture.storage import steps_schema as schema

_MOST_ELEMENTS = 512  # of one field; twice a large humanoid's observation, and still quick to load
_TERM_GROUPS = {
    schema.REWARD_TERMS: "reward term",
    schema.ACTION_TERMS: "applied action",
    schema.TERMINATION_TERMS: "termination term",
}
_LEAST_SCALE = 1e-3  # below it, a resting value's noise would pass for a leap


class Kind(IntEnum):
    """What a field of a recording is, in the order in which the player lists them."""

    REWARD = 0
    REWARD_TERM = 1
    APPLIED_ACTION = 2
    ACTION = 3
    STATE = 4
    OBSERVATION = 5
    OTHER = 6


# How many of a kind are plotted at first, so that all fit on a screen, and the kind whose presence makes it needless.
_PLOTTED = {
    Kind.REWARD: (1, None),
    Kind.REWARD_TERM: (5, None),
    Kind.APPLIED_ACTION: (2, None),
    Kind.ACTION: (2, Kind.APPLIED_ACTION),
    Kind.STATE: (4, None),
    Kind.OBSERVATION: (4, Kind.STATE),
}


@dataclass(frozen=True)
class Numbers:
    """One field of T rows and V envs. The arrays are only read."""

    path: str
    kind: Kind
    values: Floats
    """(T,V,...)."""
    present: Mask
    """(T,): the rows that have it. The others hold filler."""
    names: Sequence[str] = ()
    """The names of its flattened elements, if they have any."""

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.values.shape[2:])

    @property
    def flat(self) -> Floats:
        """The values as (T,V,D)."""
        return self.values.reshape(*self.values.shape[:2], -1)

    def index_text(self, element: int) -> str:
        """An element's index as an incident's message has it: `[3, 1]`, or nothing for a scalar."""
        return name_index(index_of(element, self.shape))

    def key(self, element: int) -> str:
        return self.path + self.index_text(element)

    def name(self, element: int) -> str:
        return self.names[element] if len(self.names) == self.flat.shape[2] else ""

    def title(self, element: int) -> str:
        """An element's name, in the words of an incident's message."""
        name = self.name(element)
        if self.kind in (Kind.ACTION, Kind.OBSERVATION):  # whose elements are named after their terms
            return f"{self.key(element)} {name}".rstrip()
        return in_words(self.path) + (f"[{name}]" if name else self.index_text(element))

    def departures(self, row: int, view: int = 0, starts: Mask | None = None) -> Floats:
        """(D,): how far each element of one env has got by `row`, in units of its usual change before.

        `starts` are the (T,) rows that follow a reset. It moves all of the state, which tells nothing.
        """
        present = self.present[: row + 1]
        values = self.flat[: row + 1, view][present]
        if not len(values):
            return np.zeros(self.flat.shape[2])
        finite = np.nan_to_num(values, posinf=0, neginf=0)
        with np.errstate(all="ignore"):
            if starts is not None and self.kind is Kind.STATE:
                finite -= np.cumsum(np.diff(finite, axis=0, prepend=0) * starts[: row + 1, None][present], axis=0)
            early = finite[: max(len(values) // 2, 1)]
            distances = np.abs(finite - np.median(early, axis=0)).max(axis=0)
            scores = distances / np.maximum(np.ptp(early, axis=0), _LEAST_SCALE)
            counts_steps = (np.diff(finite, axis=0) == 1).sum(axis=0) > len(values) / 2
        scores[counts_steps] = 0  # a counter always moves, and tells nothing
        return np.where(np.isfinite(values).all(axis=0), np.nan_to_num(scores), np.inf)

    def own_offenders(self, view: int, named: Sequence[int]) -> list[int]:
        """The elements that went bad in one env, where `named` are those that an incident names for the first."""
        is_bad = ~np.isfinite(self.flat[self.present, view])
        first: list[int] = np.flatnonzero(is_bad[is_bad.any(axis=1)][:1]).tolist()
        return first[:1] if view and first and set(first).isdisjoint(named) else list(named)


class Offender(NamedTuple):
    """What went bad in the first env."""

    field: Numbers
    elements: list[int]


def in_words(path: str) -> str:
    """A field's path in words, such as "reward term alive" for `terms/reward/alive`."""
    for group, words in _TERM_GROUPS.items():
        if path.startswith(f"{group}/"):
            return f"{words} {path.removeprefix(f'{group}/')}"
    return path


def flat_element(field: Numbers, index: Sequence[int] | None) -> int | None:
    """The position of `index` among the field's flattened elements, or None if it names none."""
    if field.flat.shape[2] == 1:
        return 0
    if index and len(index) == len(field.shape) and all(0 <= i < n for i, n in zip(index, field.shape, strict=True)):
        return int(np.ravel_multi_index(tuple(index), field.shape))
    return None


def _series(field: Numbers, element: int) -> JsonObject:
    present = field.present.tolist()
    values = [
        [shown_number(value) if is_there else None for value, is_there in zip(of_env, present, strict=True)]
        for of_env in field.flat[:, :, element].T.tolist()
    ]
    label = f"{field.index_text(element)} {field.name(element)}".strip() or field.path.rpartition("/")[2]
    return {"key": field.key(element), "title": field.title(element), "label": label, "values": values}


def _group(field: Numbers, shown: int) -> str:
    """The heading of a field's values. Scalars share that of their folder."""
    if not field.shape:
        folder = field.path.rpartition("/")[0]
        return f"{_TERM_GROUPS[folder]}s" if folder in _TERM_GROUPS else folder
    size = field.flat.shape[2]
    return in_words(field.path) + (f" (the {shown} of {size:,} that moved most)" if shown < size else "")


def _first_plotted(fields: list[Numbers], departures: dict[str, Floats]) -> Iterator[str]:
    """The keys to plot at first: of each kind, the elements that have moved most, in their stored order."""
    kinds = {field.kind for field in fields}
    for kind, (count, better) in _PLOTTED.items():
        if better in kinds:
            continue
        # Of a state, what has the names of joints tells more than the commands and clocks beside it.
        has_joints = kind is Kind.STATE and any(field.names for field in fields if field.kind is kind)
        candidates = [
            (-float(departures[field.path][element]), place, element)
            for place, field in enumerate(fields)
            if field.kind is kind and (field.names or not has_joints)
            for element in np.argsort(-departures[field.path], kind="stable")[:count].tolist()
        ]
        for place, element in sorted(candidate[1:] for candidate in sorted(candidates)[:count]):
            yield fields[place].key(element)


def describe_numbers(
    fields: list[Numbers], row: int, offender: Offender | None, starts: Mask | None = None
) -> JsonObject:
    """The series, with the `offenders` of all envs and the first env's choice of those to plot.

    Args:
        row: Where the fault shows, or the last one.
        starts: The rows at which the first env's episodes begin.
    """
    fields = sorted(fields, key=lambda field: field.kind)
    departures = {field.path: field.departures(row, 0, starts) for field in fields}
    described = []
    offenders: list[list[str]] = [[]]
    for field in fields:
        views = range(field.values.shape[1])
        of_any_env = np.max(
            [departures[field.path], *(field.departures(len(field.present), view) for view in views[1:])], 0
        )
        kept = set(np.argsort(-of_any_env, kind="stable")[:_MOST_ELEMENTS].tolist())
        if offender is not None and offender.field is field:
            by_env = [field.own_offenders(view, offender.elements) for view in views]
            kept.update(*by_env)
            offenders = [list(map(field.key, elements)) for elements in by_env]
        series = [_series(field, element) for element in sorted(kept)]
        described.append({"group": _group(field, len(series)), "series": series})
    plotted = dict.fromkeys([*offenders[0], *_first_plotted(fields, departures)])
    return {"fields": described, "offenders": offenders, "plotted": list(plotted)}


def describe_recording(
    *,
    axis: str,
    envs: Sequence[int | None],
    streams: Sequence[str],
    rows: list[JsonObject],
    marked: tuple[float, float],
    numbers: JsonObject,
    robot: JsonObject | None = None,
) -> JsonObject:
    """All that the player is given of an incident, an ending or a dataset's finding.

    Args:
        axis: What the rows are counted in, such as "training step".
        envs: The ids of the V envs, or one None for a dataset.
        streams: The names of its image streams, in the order in which they are shown.
        rows: For each of the T rows: its `step` on the axis, the envs' `views`, and its `frames`.
        marked: The first and the last step of the fault. The player opens at the first.
        numbers: From `describe_numbers`.
        robot: From `RecordedRobot.describe`.
    """
    first, last = marked
    shown = {"axis": axis, "envs": envs, "streams": streams, "rows": rows, "robot": robot}
    return shown | {"marked": first, "lastMarked": last} | numbers
