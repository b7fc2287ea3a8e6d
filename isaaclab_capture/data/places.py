"""One element of a field, in the task's own words."""

from typing import NamedTuple

import numpy as np

from isaaclab_capture.data.arrays import index_of
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.data.terms import Term

# For a vector that we have joined from terms: the field that it is reported under, and what one term is called.
_JOINED = {
    Role.APPLIED_ACTION: ("action", "applied action"),
    Role.SIMULATOR_STATE: ("state", "state"),
    Role.REWARD_TERMS: ("reward", "reward term"),
    Role.TERMINATION_TERMS: ("terminated", "termination term"),
}


class ElementPlace(NamedTuple):
    """Where an element is, for a message and in a steps file."""

    term: str | None
    label: str
    """Such as "reward term `closeness`", or "observation/policy[5]" where there are no terms."""
    dataset: str
    """Its path in a steps file."""
    element: tuple[int, ...]
    """Its index within one env's value of `dataset`."""


def is_joined(spec: FieldSpec) -> bool:
    """Whether the env has its terms only apart, so that a position in the whole would mean nothing to a user."""
    return spec.role in _JOINED


def field_name(spec: FieldSpec) -> str:
    """What it is reported under. A reward's terms belong to `reward`."""
    return _JOINED[spec.role][0] if is_joined(spec) else spec.name


def term_path(spec: FieldSpec, term: str | None) -> str:
    """A field's name with its term beneath it, such as `reward/alive` or `observation/policy/grip`."""
    field = field_name(spec)
    return field if term is None or field.endswith(f"/{term}") else f"{field}/{term}"


def place_of(spec: FieldSpec, index: tuple[int, ...], term_name: str | None = None) -> ElementPlace:
    """The place of the element at `index`. Without an index, that of a whole term, or else of the whole field."""
    plain = spec.name + spec.name_element(index)
    found = _term_at(spec, index) if index else _whole_term(spec, term_name)
    if found is None:
        return ElementPlace(None, plain, spec.name, index)
    term, within = found
    if is_joined(spec):
        label = f"{_JOINED[spec.role][1]} `{term.name_element(within)}`"
        return ElementPlace(term.name, label, f"{spec.name}/{term.name}", within)
    noun, _, name = term_path(spec, term.name).partition("/")
    label = f"{noun} term `{term._replace(name=name).name_element(within)}`"
    return ElementPlace(term.name, f"{label} ({plain})" if index and len(spec.terms) > 1 else label, spec.name, index)


def element_labels(spec: FieldSpec) -> list[str]:
    """A label such as `grip[1]` for each of the flattened elements of a field that has terms."""
    return [term.name_element(index) for term in spec.terms for index in np.ndindex(term.shape)]


def _term_at(spec: FieldSpec, index: tuple[int, ...]) -> tuple[Term, tuple[int, ...]] | None:
    element = int(np.ravel_multi_index(index, spec.shape)) if spec.terms else 0
    for term, span in spec.spans():
        if element < span.stop:
            return term, index_of(element - span.start, term.shape)
    return None


def _whole_term(spec: FieldSpec, name: str | None) -> tuple[Term, tuple[int, ...]] | None:
    return next(((term, ()) for term in spec.terms if term.name == name or len(spec.terms) == 1), None)
