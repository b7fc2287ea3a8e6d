"""The numbers on a contact sheet: for the culprit, one element of each link of the chain, side by side over time."""

from typing import NamedTuple

import numpy as np

from isaaclab_capture.data.arrays import Floats, HostArray, Mask, index_of
from isaaclab_capture.data.fields import CHAIN, FieldSpec, Role
from isaaclab_capture.data.places import place_of
from isaaclab_capture.rollout.clip import Clip, Series
from isaaclab_capture.sinks.base import Incident
from isaaclab_capture.storage import steps_schema as schema

_USUAL_SHARE = 0.9  # of the earlier values; the rest may already be the fault's
_LEAST_USUAL = 1.0  # actions and states are in units in which 1 is not much, and a thing at rest has no scale

_STANDS_OUT = 10  # times the usual magnitude
_SMALLEST_SCALE = 0.01  # of the field's largest, so that a thing at rest doesn't stand out whenever it moves
_MOST_OF_A_ROLE = 2  # fields, as of a policy and a critic


def usual_magnitudes(spec: FieldSpec, values: HostArray) -> Floats:
    """The (D,) usual magnitudes of (T,V,...) values, from the earlier half of the rows. A counter's is infinite."""
    earlier = np.abs(values[: max(len(values) // 2, 1)].astype(np.float64))
    magnitudes = np.nan_to_num(earlier.reshape(len(earlier) * values.shape[1], -1), nan=0, posinf=0)
    usual = np.asarray(np.quantile(magnitudes, _USUAL_SHARE, axis=0))
    usual[spec.counters] = np.inf
    return usual


def outlier_ratios(values: HostArray, usual: Floats, least_usual: float = _LEAST_USUAL) -> Floats:
    """(T,D): how many times its `usual` magnitude each of the (T,...) values is. NaN counts as infinite."""
    with np.errstate(over="ignore"):
        ratios = np.abs(values.reshape(len(values), -1).astype(np.float64)) / np.maximum(usual, least_usual)
    return np.where(np.isnan(ratios), np.inf, ratios)


class TableColumn(NamedTuple):
    heading: str
    cells: list[str]
    stands_out: Mask


def table_of(clip: Clip, marked_step: int, incident: Incident, positions: list[int]) -> list[TableColumn]:
    """The table of the clip's first env, at the `positions` among its rows."""
    steps = [f"{'>' if step == marked_step else ''} {step}" for step in clip.global_steps[positions]]
    columns = [TableColumn("step", steps, np.zeros(len(steps), bool))]
    for role in CHAIN:
        fields = [each for each in clip.with_role(role) if each.spec.is_float or role is not Role.SIMULATOR_STATE]
        fields.sort(key=lambda series: not _is_offending(series.spec, incident))
        columns += [_column(series, incident, positions) for series in fields[:_MOST_OF_A_ROLE]]
    endings = [_ending(clip, position) for position in positions]
    if any(endings):
        columns.append(TableColumn("ended by", endings, np.zeros(len(endings), bool)))
    return columns


def worst_position(clip: Clip, incident: Incident) -> int:
    """The first row in which the first env's offending element is at its largest, or 0 if none is named."""
    for role in CHAIN:
        for spec, values, _ in clip.with_role(role):
            if (element := _offending_element(spec, incident)) is not None:
                return int(outlier_ratios(values[:, 0], np.ones(1))[:, element].argmax())
    return 0


def _is_offending(spec: FieldSpec, incident: Incident) -> bool:
    return incident.values is not None and f"{incident.values}/".startswith(f"{spec.name}/")


def _column(series: Series, incident: Incident, positions: list[int]) -> TableColumn:
    """The offending element, or else the one that is furthest from its usual size."""
    spec, values, present = series
    usual = usual_magnitudes(spec, values)
    shown = values[positions, 0].reshape(len(positions), -1)
    ratios = outlier_ratios(shown, usual, _SMALLEST_SCALE * usual.max(initial=0, where=np.isfinite(usual)) or 1.0)
    element = _offending_element(spec, incident)
    if element is None:
        element = _furthest(ratios, is_constant=(shown == shown[0]).all(axis=0))
    cells = [
        f"{value + 0:.4g}" if present[position] else ""
        for position, value in zip(positions, shown[:, element].astype(np.float64), strict=True)
    ]
    label = place_of(spec, index_of(element, spec.shape)).label
    return TableColumn(
        label.partition("` (")[0].replace(" `", "\n").rstrip("`"), cells, ratios[:, element] > _STANDS_OUT
    )


def _furthest(ratios: HostArray, is_constant: Mask) -> int:
    """The element of (R,D) `ratios` that goes furthest: among those that stand out first, or else those that move."""
    stands_out = ratios > _STANDS_OUT
    among = stands_out[stands_out.any(axis=1).argmax()] if stands_out.any() else ~is_constant
    return int(np.where(among, ratios.max(axis=0), 0).argmax())


def _offending_element(spec: FieldSpec, incident: Incident) -> int | None:
    if incident.values == spec.name and len(incident.element) == len(spec.shape):
        return int(np.ravel_multi_index(incident.element, spec.shape)) if spec.shape else 0
    for term, span in spec.spans():
        if incident.values == f"{spec.name}/{term.name}":
            return int(span.start) + (
                int(np.ravel_multi_index(incident.element, term.shape)) if incident.element else 0
            )
    return None


def _ending(clip: Clip, position: int) -> str:
    moment = clip.moment(position)
    for spec, flags, _ in clip.with_role(Role.TERMINATION_TERMS):
        if flags[position, 0].any():
            return ", ".join(term.name for term, is_set in zip(spec.terms, flags[position, 0], strict=True) if is_set)
    if moment.terminated[0]:
        return schema.TERMINATED
    return schema.TRUNCATED if moment.truncated[0] else ""
