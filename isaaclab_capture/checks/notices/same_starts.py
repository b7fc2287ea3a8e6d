"""`same_starts`: envs start unlike each other, but each always in the same way, as when a reset restores a copy."""

from collections.abc import Iterator

import numpy as np

from isaaclab_capture.base.messages import list_briefly
from isaaclab_capture.checks.base import RunContext
from isaaclab_capture.checks.notices.base import EPISODES, MOST_NAMED, NoticeCheck, terms_of
from isaaclab_capture.checks.thresholds import THRESHOLDS
from isaaclab_capture.checks.window import SAMPLED_ENVS, Field, Window
from isaaclab_capture.data.arrays import Integers, Mask
from isaaclab_capture.data.describe import GOAL_WORDS, has_word
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.data.finding import Finding

_NOT_THE_START = GOAL_WORDS | {"action"}  # drawn apart from it, or left over from the episode before


class _Starts:
    """What one field held at the starts of the sampled envs' episodes."""

    def __init__(self, spec: FieldSpec, num_envs: int) -> None:
        self.spec = spec
        terms = [(term, elements) for term, elements in terms_of(spec) if not has_word(term.name, _NOT_THE_START)]
        self._names = [term.name or spec.name for term, elements in terms for _ in elements]
        self._elements = np.array([element for _, elements in terms for element in elements], np.int64)
        self._first = np.zeros((num_envs, len(self._elements)))
        self._is_known = np.zeros(num_envs, bool)
        self._moves = np.zeros(len(self._elements), bool)
        self.repeats = 0
        self.is_redrawn = False

    def add(self, field: Field, begins: Mask) -> None:
        """Note the values at the rows where the (T,M) `begins` says that an episode starts."""
        sample = field.sample
        by_row = dict(zip(field.rows.tolist(), sample, strict=True))
        if field.after_reset is not None:
            by_row.update(zip(field.after_reset[0].tolist(), field.after_reset[1], strict=True))
        for row in by_row.keys() & np.flatnonzero(begins.any(axis=1)).tolist():
            values = by_row[row][:, self._elements]
            again, new = begins[row] & self._is_known, begins[row] & ~self._is_known
            self.is_redrawn |= not np.array_equal(values[again], self._first[again])
            self.repeats += int(np.count_nonzero(again))
            self._first[new], self._is_known[new] = values[new], True
        self._moves |= (sample[-1][:, self._elements] != self._first)[self._is_known].any(axis=0)

    def unlike(self) -> list[str]:
        """The terms in which the envs' starts differ. What never moves, such as a mass, is drawn only once."""
        most = THRESHOLDS.least_spacing if self.spec.role is Role.SIMULATOR_STATE else np.inf
        first = self._first[self._is_known]
        differs = np.zeros(len(self._elements), bool)
        for start in first:
            gaps = np.abs(first - start)
            differs |= ((gaps > THRESHOLDS.least_move) & (gaps < most)).any(axis=0)
        return list(dict.fromkeys(self._names[position] for position in np.flatnonzero(differs & self._moves)))


class SameStartsCheck(NoticeCheck):
    """Compares the starts by the simulator's state, which has no noise, or failing that by each observation."""

    is_for_datasets = False

    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        self._num_envs = min(len(context.env_ids), SAMPLED_ENVS)
        self._is_settled = self._num_envs < 2
        self._began: Integers | None = None
        self._starts: dict[FieldSpec, _Starts] = {}

    def follow(self, window: Window) -> None:
        if self._is_settled:
            return
        began = window.episode_starts[:, : self._num_envs]
        # The run's first start is left out: a trainer may have stepped the env before we see it.
        begins = began != np.concatenate([began[:1] if self._began is None else self._began, began[:-1]])
        self._began = began[-1:]
        states = [field for field in window.numbers(Role.SIMULATOR_STATE) if field.spec.is_float]
        for field in states or window.numbers(Role.OBSERVATION):
            if field.has_elements:
                if field.spec not in self._starts:
                    self._starts[field.spec] = _Starts(field.spec, self._num_envs)
                self._starts[field.spec].add(field, begins)
        redrawn = [starts.is_redrawn for starts in self._starts.values()]
        # Noise redraws one group of observations and spares another, while the state is one whole.
        if any(redrawn) if states else redrawn and all(redrawn):
            self._is_settled, self._starts = True, {}

    def notices(self) -> Iterator[Finding]:
        for starts in self._starts.values():
            if not starts.is_redrawn and starts.repeats >= THRESHOLDS.enough and (terms := starts.unlike()):
                unlike = list_briefly([f"`{term}`" for term in terms], most=MOST_NAMED)
                message = (
                    f"have started exactly as their env's earlier ones in all {starts.repeats:,} cases"
                    f"{self.in_sample}, though the envs differ in {unlike}"
                )
                advice = "Look for a reset that puts back a stored state, or that seeds its env anew."
                yield self.notice("same_starts", EPISODES, message, advice)
                return
