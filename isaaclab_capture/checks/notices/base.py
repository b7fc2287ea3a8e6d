"""What the checks that only give notices share."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterable
from typing import ClassVar

import numpy as np

from isaaclab_capture.checks.base import Check
from isaaclab_capture.checks.window import SAMPLE_EVERY, SAMPLED_ENVS, Window
from isaaclab_capture.data.arrays import Integers, index_of, name_index
from isaaclab_capture.data.describe import GOAL_WORDS, describe_vector, has_word
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.data.finding import Finding, Severity
from isaaclab_capture.data.terms import Term

EPISODES = describe_vector("episodes", Role.OTHER, (), "int64")
"""What a notice about them is filed under."""

MOST_NAMED = 6
"""How many elements a notice names, which keeps it to a line."""

SAMPLED_ROWS = 61
"""A check that `samples` sees about one block in so many rows. A prime, so that no episode is in step with it."""

_JOINT_WORDS = frozenset({"joint", "dof"})
_MOTION_WORDS = frozenset({"pos", "position", "angle", "vel", "velocity"})


class NoticeCheck(Check):
    """A check that finds no faults in windows. It only follows them, and answers when asked for `notices`."""

    is_for_datasets: ClassVar[bool] = True
    samples: ClassVar[bool] = False

    def check(self, window: Window) -> Iterable[Finding]:
        is_due = not self.samples or window.first_row % SAMPLED_ROWS < SAMPLE_EVERY
        if is_due and (self.is_for_datasets or not self.context.is_recorded):
            self.follow(window)
        return ()

    @abstractmethod
    def follow(self, window: Window) -> None: ...

    def notice(self, kind: str, spec: FieldSpec, message: str, advice: str, term: str | None = None) -> Finding:
        """Make a notice about all envs."""
        envs = list(range(len(self.context.env_ids)))
        return Finding(kind, spec, envs, 0, message, term=term, detail=advice, severity=Severity.NOTICE)

    @property
    def in_sample(self) -> str:
        """Ends a statement that rests on `Field.sample`."""
        return f", in the first {SAMPLED_ENVS} envs" if len(self.context.env_ids) > SAMPLED_ENVS else ""


def terms_of(spec: FieldSpec) -> list[tuple[Term, Integers]]:
    """Each term, and its elements among the flattened ones. A field without terms is one whose name is empty."""
    if not spec.terms:
        whole = Term("", spec.shape, spec.element_names)
        return [(whole, np.arange(whole.size))]
    pieces: dict[str, list[tuple[Term, Integers]]] = defaultdict(list)  # a history may have one for each step
    for term, span in spec.spans():
        pieces[term.name].append((term, np.arange(span.start, span.stop)))
    joined = []
    for name, parts in pieces.items():
        elements = np.concatenate([part for _, part in parts])
        joined.append((parts[0][0] if len(parts) == 1 else Term(name, elements.shape), elements))
    return joined


def is_joint_motion(term: Term) -> bool:
    """Whether it is named for the positions or velocities that joints have, rather than for those they should have."""
    name = term.name
    return has_word(name, _JOINT_WORDS) and has_word(name, _MOTION_WORDS) and not has_word(name, GOAL_WORDS)


def name_elements(term: Term, positions: Integers) -> str:
    """Name some of a term's flattened elements, such as "[3:6], [9]" or "[hip], [knee]"."""
    if term.element_names or len(term.shape) > 1:
        named = [name_index(index_of(position, term.shape), term.element_names) for position in positions]
    else:
        runs = np.split(positions, np.flatnonzero(np.diff(positions) != 1) + 1)
        named = [f"[{run[0]}]" if len(run) == 1 else f"[{run[0]}:{run[-1] + 1}]" for run in runs]
    return ", ".join(named[:MOST_NAMED]) + ", ..." * (len(named) > MOST_NAMED)
