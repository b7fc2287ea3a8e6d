"""What every layout is read into: tracks of consecutive samples, delivered in blocks."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from isaaclab_capture.data.arrays import HostArray, Mask, is_numeric
from isaaclab_capture.data.describe import describe
from isaaclab_capture.data.fields import FieldSpec, Role

# A field's path through the nested dicts of a sample.
FieldPath = tuple[str, ...]
# One sample's values, flat.
Sample = dict[FieldPath, Any]

REWARD: FieldPath = ("reward",)
DONE: FieldPath = ("done",)


def field_name(key: FieldPath) -> str:
    return "/".join(key)


def next_of(key: FieldPath) -> FieldPath:
    """The field of `next_state` that matches a field of `state`."""
    return ("next_state", *key[1:])


def nest(row: Sample) -> dict[str, Any]:
    """A sample as nested dicts, with arrays of its own."""
    sample: dict[str, Any] = {}
    for key, value in row.items():
        parent = sample
        for name in key[:-1]:
            parent = parent.setdefault(name, {})
        parent[key[-1]] = value.copy() if isinstance(value, np.ndarray) else value
    return sample


def is_action(key: FieldPath) -> bool:
    return key[0] in ("action", "actions", "move", "attack") or key[0].startswith("action_")


def is_state(key: FieldPath) -> bool:
    return key[0] in ("state", "states", "env_states") or key[0].startswith("state_")


def is_of_whole_scene(key: FieldPath) -> bool:
    """Whether it is the simulator's own state of all bodies, of which many are fixed."""
    return key[0] in ("states", "env_states")


def is_clock(key: FieldPath) -> bool:
    """Whether it is the time of the step. One that lies deeper may be that of a slower sensor."""
    is_shallow = len(key) == 1 or (len(key) == 2 and key[0] == "state")
    return is_shallow and key[-1].lower() in ("time", "times", "timestamp", "timestamps")


def role_of(key: FieldPath) -> Role:
    if key[0] == "reward":
        return Role.REWARD
    if is_action(key):
        return Role.ACTION
    return Role.STATE if is_state(key) or key[0] == "next_state" else Role.OTHER


def describe_field(key: FieldPath, values: HostArray) -> FieldSpec:
    """The spec of a numeric field, of which `values` are (n, ...) samples."""
    return describe(field_name(key), role_of(key), values)


def any_per_row(flags: HostArray) -> Mask:
    """(n, ...) numbers -> (n,) bool."""
    return np.asarray(flags.any(axis=tuple(range(1, flags.ndim))))


@dataclass
class Block:
    """Some consecutive samples of one track, n in all. Its arrays may be shared with other blocks: never write to them.

    Attributes:
        offset: The position of its first sample in the track.
        follows: (n,) bool, whether each sample continues the episode of the one before it.
        fields: (n,...) values by path, such as `("state", "camera")`. Text and ragged values have the dtype object.
        present: (n,) bool for each field that some samples lack. Its other rows are filler.
        derived: The fields that repeat a neighbouring sample's values, and are checked there.
        extras: Stored values that no sample has, such as a last observation. Each is the row that a fault in it is
            reported at, the field, and (m,...) values.
        full_shapes: The stored shape of each picture that was decoded at a smaller size.
    """

    offset: int
    follows: Mask
    fields: dict[FieldPath, HostArray] = field(default_factory=dict)
    present: dict[FieldPath, Mask] = field(default_factory=dict)
    derived: set[FieldPath] = field(default_factory=set)
    extras: list[tuple[int, FieldPath, HostArray]] = field(default_factory=list)
    full_shapes: Mapping[FieldPath, tuple[int, ...]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.follows)

    def put(self, key: FieldPath, values: HostArray, present: Mask) -> None:
        """Add a field's (n,...) `values`, uncopied, for the samples whose (n,) `present` is True."""
        if present.any():
            self.fields[key] = values
            if not present.all():
                self.present[key] = present

    def has(self, key: FieldPath) -> Mask:
        """(n,) bool: which samples have the field."""
        return self.present[key] if key in self.present else np.full(len(self), key in self.fields)

    def sample(self, i: int) -> Sample:
        """The fields of the sample at position `i`, as views of the block's arrays."""
        return {
            key: values[i] for key, values in self.fields.items() if key not in self.present or self.present[key][i]
        }


def has_numbers(value: object) -> bool:
    """Whether it is an array or a NumPy scalar with at least one real number."""
    return isinstance(value, np.ndarray | np.generic) and value.size > 0 and is_numeric(np.asarray(value))


def stored_numbers(block: Block) -> dict[FieldPath, HostArray]:
    """The fields that hold numbers, and repeat no other."""
    return {key: values for key, values in block.fields.items() if key not in block.derived and has_numbers(values)}


BlockReader = Callable[[int, int], Iterator[Block]]


@dataclass
class Track:
    """Samples that are stored together: an episode, a flat table, or a run of frame groups.

    Attributes:
        length: The number of samples.
        open: Opens the stored arrays. The function that it returns yields the `Block`s from `start` up to `stop`.
        where: Names a sample's place in the file, from its position. It outlives the open file, so it must not hold it.
        episode: The episode's name. None if only done flags part the episodes, which are then counted from 0.
        startup: The simulator may have just started, so a few blank images at the beginning are normal.
        success: Whether the episode is marked as a success, if it is marked as a whole.
    """

    length: int
    open: Callable[[], BlockReader]
    where: Callable[[int], str]
    episode: str | None = None
    startup: bool = False
    success: bool | None = None


class FieldSpecs:
    """Each field is described once, from its first values, so that all rules take it for the same thing."""

    def __init__(self, element_names: Mapping[str, tuple[str, ...]] | None = None) -> None:
        self._element_names = element_names or {}
        self._known: dict[object, FieldSpec] = {}

    def of(self, key: FieldPath, values: HostArray) -> FieldSpec:
        """The spec of a field, of which `values` are (n,...) numbers."""
        form = key, values.shape[1:], values.dtype
        if form not in self._known:
            spec = describe_field(key, values)
            names = self._element_names.get(field_name(key), ())
            if len(names) == math.prod(spec.shape):
                spec = replace(spec, element_names=names)
            self._known[form] = spec
        return self._known[form]
