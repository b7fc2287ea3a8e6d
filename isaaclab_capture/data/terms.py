"""The parts of a step that a task has names for."""

import math
from collections.abc import Callable, Collection, ItemsView, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from isaaclab_capture.data.arrays import Array, dtype_name, name_index

Value = TypeVar("Value")


class Term(NamedTuple):
    """One of the named parts that lie end to end in a vector."""

    name: str
    shape: tuple[int, ...] = ()
    element_names: tuple[str, ...] = ()
    """One for each element, such as the joints' names, or none."""
    is_counter: bool = False
    """A count of steps or the like, which a trainer may set to anything, and whose size tells nothing."""

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def name_element(self, index: tuple[int, ...]) -> str:
        """The name of the element at `index`, such as `grip[1]`, `joint_vel[elbow]`, or `alive` for a scalar."""
        return self.name + name_index(index, self.element_names)


class Columns(Mapping[str, Array]):
    """The (N,) columns of one (N,K) array, by name. Unlike the values of a dict, they can be copied all at once.

    Args:
        names: The name of each of the K columns.
        table: An (N,K) tensor or array. It is kept without a copy, and never written to.
    """

    def __init__(self, names: Sequence[str], table: Array) -> None:
        self.names = names
        self.table = table

    def __getitem__(self, name: str) -> Array:
        if name not in self.names:
            raise KeyError(name)
        return self.table[:, self.names.index(name)]

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)


class Lazy(Mapping[str, Value]):
    """A dict that is read anew whenever it is looked into, and costs nothing otherwise."""

    def __init__(self, read: Callable[[], Mapping[str, Value]]) -> None:
        self._read = read

    def __getitem__(self, name: str) -> Value:
        return self._read()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._read())

    def __len__(self) -> int:
        return len(self._read())

    def items(self) -> ItemsView[str, Value]:
        return self._read().items()


@dataclass(slots=True, kw_only=True)
class Terms:
    """The terms of the latest step, by kind and name. They may be the simulator's own buffers: none is written to."""

    termination: Mapping[str, Array] = field(default_factory=dict)
    """(N,) flags: the envs whose episode the term has just ended. Time limits are among them."""
    reward: Mapping[str, Array] = field(default_factory=dict)
    """(N,): what each term adds to the reward. A NaN that the simulator turns into 0 is given as NaN."""
    action: Mapping[str, Array] = field(default_factory=dict)
    """(N,D): the action as it was applied, after scaling."""
    weight: Mapping[str, float] = field(default_factory=dict)
    """The weight of each reward term, as the task states it now. It is looked up only once in several steps."""
    effort: Mapping[str, Array] = field(default_factory=dict)
    """(N,J) by group of motors: the torque or force of each. It too is looked up only once in several steps."""
    effort_limit: Mapping[str, Array] = field(default_factory=dict)
    """(J,) or (N,J) by the same groups: the largest magnitude of each effort, or 0 where there is none."""


@dataclass(frozen=True, kw_only=True)
class Names:
    """What a task calls the elements of its arrays."""

    observation: Mapping[str, Sequence[Term]] = field(default_factory=dict)
    """By the key of an observation, such as `policy`, or "" for a bare one: the terms that it is joined from."""
    action: Sequence[Term] = ()
    """The terms that a bare action is split into."""
    state: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By the key in `Simulator.state`: a name for each element."""
    weightless: Collection[str] = ()
    """Not needed: a reward term is expected to vary only if `Terms.weight` gives it a positive weight."""
    motors: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By the key in `Terms.effort`: a name for each motor."""
    commands: Collection[str] = ()
    """The keys in `Simulator.state` that hold what the policy is asked to do."""


def is_counter(state: Array) -> bool:
    """Whether a part of a simulator's state only counts something. Trainers set those as they please."""
    return "int" in dtype_name(state.dtype)
