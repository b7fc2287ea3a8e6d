"""What a check reports."""

import re
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from enum import Enum

from isaaclab_capture.data.fields import FieldSpec
from isaaclab_capture.data.places import field_name, place_of, term_path

PENDING_STEPS = 2000
"""How long a doubtful finding is usually pending: a few episodes, in which a rare event can recur."""

_MOST_RANGES_NAMED = 6  # keeps a message to one line
_KIND = re.compile(r"[A-Za-z0-9_]{1,64}")  # it becomes part of a file's name


class Severity(Enum):
    """How sure a check is of a finding, which decides what becomes of it."""

    CERTAIN = "certain"
    """The data is wrong. This can stop training, or fail `--strict`."""
    DOUBTFUL = "doubtful"
    """It may be a rare event. It is reported unless it is withdrawn in time, and never stops training."""
    NOTICE = "notice"
    """Worth a look, and may well be meant. It goes into the health report, and never stops or fails anything."""


@dataclass(eq=False)
class Finding:
    """A fault in one field. The driver adds where it is: the env and step of a run, or the sample of a dataset."""

    kind: str
    spec: FieldSpec
    envs: list[int]
    """Positions along a window's N, with the likeliest culprit first."""
    step: int
    """One of the run's `Window.steps`: where the fault was first seen."""
    message: str
    """What follows the field's name, such as "is nan"."""
    _: KW_ONLY
    last_step: int | None = None
    """Where it was last seen, if it lasts."""
    element: tuple[int, ...] = ()
    """The index that `message` is about, in the first of `envs`."""
    term: str | None = None
    """The task's own name for the part of the field, such as a reward term. By default, that of `element`."""
    detail: str = ""
    """Further sentences."""
    severity: Severity = Severity.CERTAIN
    probation: int = PENDING_STEPS
    """For how many steps after `step` a doubtful finding is pending. Its check may shorten that later."""
    withdrawn: bool = False
    """A check sets this on a doubtful finding that has turned out to be healthy."""
    worst: float | None = None
    """The value of `element` that is furthest out, where the fault is one of size."""

    def __post_init__(self) -> None:
        if not _KIND.fullmatch(self.kind):
            raise ValueError(f"{self.kind!r} is no kind of finding. Use up to 64 letters, digits and underscores")
        if not isinstance(self.spec, FieldSpec):
            raise TypeError(f"a finding takes the field's spec, not {self.spec!r}")
        # Plain numbers, whatever NumPy types they came as, since they go into JSON.
        self.envs = list(map(int, self.envs))
        self.step = int(self.step)
        self.element = tuple(map(int, self.element))
        if self.term is None and self.spec.terms:
            self.term = place_of(self.spec, self.element).term

    @property
    def field(self) -> str:
        """The name of the field that it is reported under."""
        return field_name(self.spec)

    @property
    def path(self) -> str:
        """The field, and its term beneath it."""
        return term_path(self.spec, self.term)

    @property
    def end_step(self) -> int:
        """The last step at which the fault was seen."""
        return self.step if self.last_step is None else int(self.last_step)


def name_envs(env_ids: Iterable[int]) -> str:
    """Env ids in words, such as "env 3" or "envs 0, 4096-8191"."""
    ordered = sorted(env_ids)
    ranges: list[list[int]] = []
    for env_id in ordered:
        if ranges and ranges[-1][1] == env_id - 1:
            ranges[-1][1] = env_id
        else:
            ranges.append([env_id, env_id])
    named = [str(first) if first == last else f"{first}-{last}" for first, last in ranges[:_MOST_RANGES_NAMED]]
    if len(ranges) > _MOST_RANGES_NAMED:
        named.append(f"... ({len(ordered)} in all)")
    noun = "env" if len(ordered) == 1 else "envs"
    return f"{noun} {', '.join(named)}"
