"""`copies`: two observation terms, or two parts of one, are equal; a reward term is a multiple of another."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from isaaclab_capture.checks.base import RunContext
from isaaclab_capture.checks.notices.base import NoticeCheck, name_elements, terms_of
from isaaclab_capture.checks.thresholds import THRESHOLDS
from isaaclab_capture.checks.window import Field, Window
from isaaclab_capture.data.arrays import HostArray, Integers, Mask
from isaaclab_capture.data.describe import GOAL_WORDS, has_word
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.data.finding import Finding

_SCAN_WORDS = frozenset({"scan", "scanner", "map", "heights", "lidar", "ray", "depth"})
_MAY_REPEAT = _SCAN_WORDS | GOAL_WORDS | {"phase", "clock"}  # flat ground, or legs that are to move in pairs
_SMALLEST = 1e-30  # below it float32 runs out of digits, as an exponential reward may


class _EqualElements:
    """The elements of one group of observations that have been equal to another in every sample."""

    def __init__(self, specs: list[FieldSpec], width: int) -> None:
        self.specs = specs
        self.first = np.zeros(width, np.int64)
        """(D,): for each element, the first that it has always been equal to, which may be itself."""
        self.open = np.arange(width)
        """The elements that still have an equal."""
        self._changes = np.zeros(width, np.int64)
        self._steps = 0
        self._last: HostArray | None = None

    def add(self, sample: HostArray) -> None:
        """Take (R,M,D) values."""
        rows = sample[..., self.open] + 0  # which makes -0.0 and 0.0 the same bytes
        if not np.array_equal(rows, sample[..., self.first[self.open]]):
            firsts: dict[tuple[int, bytes], int] = {}
            for element, values in zip(self.open.tolist(), np.moveaxis(rows, 2, 0), strict=True):
                self.first[element] = firsts.setdefault((self.first[element], values.tobytes()), element)
            has_equal = np.bincount(self.first)[self.first[self.open]] > 1
            self.open, rows = self.open[has_equal], rows[..., has_equal]
        if len(rows) == 1 and self._last is not None:
            rows = np.concatenate([self._last[..., self.open], rows])
        self._changes[self.open] += np.count_nonzero(rows[1:] != rows[:-1], axis=(0, 1))
        self._steps += (len(rows) - 1) * rows.shape[1]
        self._last = sample[-1:].copy()

    def moving(self) -> Mask:
        """(D,): the open ones that change from step to step. Flags, constants and commands are often rightly equal."""
        moving = np.zeros(len(self.first), bool)
        moving[self.open] = self._changes[self.open] >= max(THRESHOLDS.moved * self._steps, THRESHOLDS.enough)
        return moving


class _Multiples:
    """The pairs of reward terms whose ratio has been the same in every sample."""

    def __init__(self, spec: FieldSpec) -> None:
        self.spec = spec
        self._earlier, self._later = np.triu_indices(len(spec.terms), 1)
        self._low, self._high = np.full((2, len(self._later)), np.nan)
        self._values: defaultdict[int, set[float]] = defaultdict(set)

    def add(self, sample: HostArray) -> None:
        """Take (R,M,K) values."""
        if not len(self._later):
            return
        values = sample.reshape(-1, sample.shape[2])
        earlier, later = values[:, self._earlier], values[:, self._later]
        counts = np.maximum(np.abs(earlier), np.abs(later)) > _SMALLEST
        ratios = np.where(counts, later / earlier, np.nan)
        low, high = np.fmin(self._low, np.fmin.reduce(ratios)), np.fmax(self._high, np.fmax.reduce(ratios))
        kept = np.isnan(low) | (high - low < THRESHOLDS.same_ratio * np.abs(low))  # so neither 0 nor infinite
        self._earlier, self._later, self._low, self._high = (
            self._earlier[kept],
            self._later[kept],
            low[kept],
            high[kept],
        )
        for term in set(self._later[~np.isnan(self._low)].tolist()):
            if len(self._values[term]) < THRESHOLDS.enough:
                self._values[term].update(values[np.isfinite(values[:, term]), term].tolist())

    def found(self) -> dict[str, tuple[str, float]]:
        """For each term that is a multiple of an earlier one: that term, and the factor. Flags don't count."""
        found: dict[str, tuple[str, float]] = {}
        for earlier, later, ratio in zip(self._earlier.tolist(), self._later.tolist(), self._low.tolist(), strict=True):
            if np.isfinite(ratio) and len(self._values[later]) >= THRESHOLDS.enough:
                found.setdefault(self.spec.terms[later].name, (self.spec.terms[earlier].name, ratio))
        return found


class CopiesCheck(NoticeCheck):
    """Groups of observations are not compared, since those of an actor and a critic rightly share terms."""

    is_for_datasets = False
    samples = True

    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        self._groups: dict[str, _EqualElements] = {}
        self._multiples: _Multiples | None = None

    def follow(self, window: Window) -> None:
        groups: defaultdict[str, list[Field]] = defaultdict(list)
        for field in window.numbers(Role.OBSERVATION, Role.REWARD_TERMS):
            spec = field.spec
            if spec.role is Role.OBSERVATION:
                is_term_of_a_group = len(spec.terms) == 1 and spec.key.endswith(f"/{spec.terms[0].name}")
                groups[spec.name.rpartition("/")[0] if is_term_of_a_group else spec.name].append(field)
            elif spec.shape == (len(spec.terms),):
                if self._multiples is None or self._multiples.spec is not spec:
                    self._multiples = _Multiples(spec)
                self._multiples.add(field.sample)
        for name, fields in groups.items():
            self._compare(name, fields)

    def _compare(self, name: str, fields: list[Field]) -> None:
        group, specs = self._groups.get(name), [field.spec for field in fields]
        if group is not None and group.specs == specs and not len(group.open):
            return
        if any(not field.has_elements or len(field.rows) != len(fields[0].rows) for field in fields):
            return
        sample = np.concatenate([field.sample for field in fields], axis=2)
        if group is None or group.specs != specs:
            group = self._groups[name] = _EqualElements(specs, sample.shape[2])
        group.add(sample)

    def notices(self) -> Iterator[Finding]:
        for group in self._groups.values():
            if (moving := group.moving()).any():
                yield from self._of_observation(group, moving)
        if self._multiples is not None:
            for term, (other, ratio) in self._multiples.found().items():
                message = f"is {ratio:.4g} times `{other}` at every step that was compared{self.in_sample}"
                advice = "Look whether both call the same function, with the same parameters."
                yield self.notice("copies", self._multiples.spec, message, advice, term)

    def _of_observation(self, group: _EqualElements, moving: Mask) -> Iterator[Finding]:
        """A term that is only a part of another, as of its own history, is no copy."""
        compared, start = f"at every step that was compared{self.in_sample}", 0
        seen: dict[bytes, str] = {}
        for spec in group.specs:
            terms = terms_of(spec)
            for term, elements in terms:
                first, moves = group.first[start + elements], moving[start + elements]
                if not moves.any():
                    continue
                if (other := seen.setdefault(first.tobytes(), term.name)) != term.name:
                    advice = "Look whether both call the same function, or read the same buffer."
                    yield self.notice("copies", spec, f"equals `{other}` {compared}", advice, term.name)
                elif not has_word(term.name or spec.key, _MAY_REPEAT):
                    originals, copies = _repeats(first, moves)
                    if len(copies):
                        parts = f"{name_elements(term, copies)} equal to {name_elements(term, np.unique(originals))}"
                        advice = "Look for a wrong index or getter, or a history that is filled with one buffer."
                        yield self.notice("copies", spec, f"has {parts} {compared}", advice, term.name or None)
            start += sum(len(elements) for _, elements in terms)


def _repeats(first: Integers, moves: Mask) -> tuple[Integers, Integers]:
    """The positions in a term of each original and its copy. A long run of equals is a scan of flat ground."""
    _, positions, classes = np.unique(first, return_index=True, return_inverse=True)
    neighbours = np.bincount(classes[1:][classes[1:] == classes[:-1]], minlength=len(positions))
    is_copy = moves & (positions[classes] != np.arange(len(first))) & (neighbours[classes] < THRESHOLDS.enough)
    return positions[classes][is_copy], np.flatnonzero(is_copy)
