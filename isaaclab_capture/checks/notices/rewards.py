"""`wrong_sign`, `floored`, `ending_pays` and `dominant`: what the reward and its terms pay for."""

from collections.abc import Iterator

import numpy as np

from isaaclab_capture.checks.base import RunContext
from isaaclab_capture.checks.notices.base import SAMPLED_ROWS, NoticeCheck
from isaaclab_capture.checks.scales import Ranges
from isaaclab_capture.checks.thresholds import THRESHOLDS
from isaaclab_capture.checks.window import SAMPLED_ENVS, Field, Window
from isaaclab_capture.data.arrays import Floats, Mask
from isaaclab_capture.data.describe import has_word
from isaaclab_capture.data.episodes import TERMINATED
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.data.finding import Finding

_SUCCESS_WORDS = frozenset({"success", "goal", "reached"})
_FEWEST_TERMS = 3  # of two, one is often the task and the other a small cost
_LATE = "in the last quarter of the run"

# The rows of a table of sums over sampled steps. Its first column is the reward's, and the others are its terms'.
_STEPS, _SUM, _MAGNITUDE, _AT_PEAK, _FLOORED, _FAILURES, _AT_FAILURES = range(7)


def _sums(values: Floats, has_failed: Mask) -> Floats:
    """The (7,1+K) table, for S steps of single envs: (S,1+K) rewards and terms, and (S,) flags."""
    is_finite = np.isfinite(values).all(axis=1)
    values, has_failed = values[is_finite], has_failed[is_finite]
    sums = np.zeros((7, values.shape[1]))
    sums[_STEPS], sums[_SUM], sums[_MAGNITUDE] = len(values), values.sum(axis=0), np.abs(values).sum(axis=0)
    sums[_FLOORED] = np.count_nonzero((values[:, 0] == 0) & (values[:, 1:].sum(axis=1) < 0))
    sums[_FAILURES], sums[_AT_FAILURES] = np.count_nonzero(has_failed), values[has_failed].sum(axis=0)
    sums[_AT_PEAK] = np.count_nonzero(values == values.max(axis=0, initial=0), axis=0)
    return sums


class RewardsCheck(NoticeCheck):
    kinds = ("wrong_sign", "ending_pays", "dominant")
    is_for_datasets = False
    samples = True

    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        self._ranges = context.shared(Ranges)
        self._reward: FieldSpec | None = None
        self._terms: FieldSpec | None = None
        self._tables: dict[int, Floats] = {}
        """The table of sums of each sample, for the second half of the run."""

    def follow(self, window: Window) -> None:
        fields = {field.spec.role: field for field in window.numbers(Role.REWARD, Role.REWARD_TERMS)}
        reward, terms = fields.get(Role.REWARD), fields.get(Role.REWARD_TERMS)
        if reward is None or (terms is not None and len(terms.rows) != len(reward.rows)):
            return
        if terms is not None and terms.spec.shape != (len(terms.spec.terms),):
            terms = None
        if (spec := None if terms is None else terms.spec) != self._terms:
            self._terms, self._tables = spec, {}
        self._reward = reward.spec
        values = np.concatenate([field.sample for field in (reward, terms) if field], axis=2, dtype=np.float64)
        sums = _sums(values.reshape(-1, values.shape[2]), _failures(window, reward).ravel())
        number = window.first_row // SAMPLED_ROWS
        self._tables[number] = self._tables.get(number, 0) + sums
        while (oldest := next(iter(self._tables))) < number // 2:
            del self._tables[oldest]

    def notices(self) -> Iterator[Finding]:
        yield from self._wrong_signs()
        if self._reward is None or not self._tables or self._ranges.rows < THRESHOLDS.well_into_training:
            return
        tables = np.array(list(self._tables.values()))
        earlier, late = (half.sum(axis=0) for half in np.split(tables, [len(tables) // 2]))
        if earlier[_STEPS, 0] and late[_STEPS, 0]:
            yield from self._floored(self._reward, late)
            yield from self._ending_pays(self._reward, earlier, late)
            yield from self._dominant(late)

    def _wrong_signs(self) -> Iterator[Finding]:
        for spec, low, high in self._ranges.of.values():
            weights = dict(self.context.reward_weights().items()) if spec.role is Role.REWARD_TERMS else {}
            for term, span in spec.spans() if weights else ():
                if weights.get(term.name, 0) < 0 and low[span].min() >= 0 and high[span].max() > 0:
                    message = (
                        f"has a weight of {weights[term.name]:g}, yet has only ever added to the reward, "
                        f"by up to {high[span].max():.3g} a step"
                    )
                    advice = "Its function is negative already. Look at the sign of that, or of the weight."
                    yield self.notice("wrong_sign", spec, message, advice, term.name)

    def _floored(self, reward: FieldSpec, late: Floats) -> Iterator[Finding]:
        share = late[_FLOORED, 0] / late[_STEPS, 0]
        if share >= THRESHOLDS.nearly_always:
            message = f"is 0 at {share:.0%} of the steps {_LATE} while its terms sum to less{self.in_sample}"
            advice = f"The floor hides what the policy does.{self._largest_penalty(late)} Lower the penalties."
            yield self.notice("floored", reward, message, advice)

    def _ending_pays(self, reward: FieldSpec, earlier: Floats, late: Floats) -> Iterator[Finding]:
        before, now = (sums[_SUM, 0] / sums[_STEPS, 0] for sums in (earlier, late))
        both = earlier + late
        is_recovering = before < THRESHOLDS.still_growing * now
        if now >= 0 or is_recovering or both[_FAILURES, 0] < THRESHOLDS.beyond_chance:
            return
        last = both[_AT_FAILURES, 0] / both[_FAILURES, 0]
        others = (both[_SUM, 0] - both[_AT_FAILURES, 0]) / max(both[_STEPS, 0] - both[_FAILURES, 0], 1)
        has_a_charge = (-both[_AT_FAILURES, 1:] > THRESHOLDS.nearly_always * both[_MAGNITUDE, 1:]).any()
        # A last step that gains is a goal, which the policy is meant to hurry to.
        if THRESHOLDS.enough * others < last < 0 and not has_a_charge:
            message = f"is {now:.3g} for an average step {_LATE}{self.in_sample}, and nothing charges for ending"
            advice = (
                f"So an episode that terminates early loses less.{self._largest_penalty(late)} "
                "Lower the penalties, or add a bonus for each step or a penalty for terminating."
            )
            yield self.notice("ending_pays", reward, message, advice)

    def _dominant(self, late: Floats) -> Iterator[Finding]:
        magnitudes = late[_MAGNITUDE, 1:]
        if self._terms is None or np.count_nonzero(magnitudes) < _FEWEST_TERMS:
            return
        largest = int(magnitudes.argmax())
        share, mean = magnitudes[largest] / magnitudes.sum(), late[_SUM, 1 + largest] / late[_STEPS, 0]
        is_constant_bonus = mean > 0 and late[_AT_PEAK, 1 + largest] >= THRESHOLDS.nearly_always * late[_STEPS, 0]
        if share > THRESHOLDS.dominant and not is_constant_bonus:
            message = f"is {share:.0%} of all terms' magnitudes {_LATE}, at {mean:.3g} a step{self.in_sample}"
            advice = "The other terms hardly count beside it. Look at its weight and its unit."
            yield self.notice("dominant", self._terms, message, advice, self._terms.terms[largest].name)

    def _largest_penalty(self, sums: Floats) -> str:
        if self._terms is None:
            return ""
        means = sums[_SUM, 1:] / sums[_STEPS, 0]
        name = self._terms.terms[int(means.argmin())].name
        return f" The largest penalty is `{name}`, at {means.min():.3g} a step." if means.min() < 0 else ""


def _failures(window: Window, reward: Field) -> Mask:
    """(R,M) at the reward's rows: the episodes that terminate, other than by a term that is named for success."""
    terminated = window.flags(TERMINATED)
    failed = np.zeros(window.episode_starts.shape, bool) if terminated is None else terminated
    failed = failed[:, :SAMPLED_ENVS].copy()
    for field in window.numbers(Role.TERMINATION_TERMS):
        for position, term in enumerate(field.spec.terms):
            if has_word(term.name, _SUCCESS_WORDS):
                failed[field.rows] &= ~field.sample[..., position]
    return failed[reward.rows]
