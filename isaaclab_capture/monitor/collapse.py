"""The `collapse` incident: a learning curve from the blocks' summaries, what moved first, and clips of both sides."""

from collections import Counter

import numpy as np

from isaaclab_capture.checks.thresholds import THRESHOLDS
from isaaclab_capture.data.describe import describe_vector
from isaaclab_capture.data.fields import Role
from isaaclab_capture.data.finding import Finding
from isaaclab_capture.data.ignored import COLLAPSE
from isaaclab_capture.monitor.incidents import RECORDED_ENVS, Incidents, TrackedFault
from isaaclab_capture.monitor.learning_curve import (
    ACTION,
    ENDING,
    REWARD,
    TERM,
    WEIGHT,
    Figure,
    LearningCurve,
    Move,
    Point,
)
from isaaclab_capture.monitor.sheet import Recording
from isaaclab_capture.rollout.clip import Cut
from isaaclab_capture.rollout.pipeline import Rollout
from isaaclab_capture.rollout.summary import Means, Summary

RETURN = describe_vector("return", Role.OTHER, (), "float64")
"""What a collapse is filed under."""

_MOST_DESCRIBED = 3
_ADVICE = {
    WEIGHT: "look at the curriculum",
    ACTION: "look at the learner's action noise and learning rate",
    ENDING: "watch how episodes end now",
    TERM: "look at that term",
}


def _figure_of(keys: tuple[str, ...]) -> Figure | None:
    if keys[0] == "terms":
        return (TERM, keys[1]) if keys[2] == "mean" else None
    return {"reward_per_step": REWARD, "mean_abs": (ACTION, "")}.get(keys[-1])


def _name(move: Move) -> str:
    kind, name = move.figure
    names = {
        WEIGHT: f"the weight of `{name}`",
        ACTION: "the actions' size",
        ENDING: f"the share of endings by `{name}`",
    }
    return names.get(kind, f"the reward term `{name}`")


def _describe_move(move: Move) -> str:
    form = ".0%" if move.figure[0] == ENDING else ".3g"
    return f"{_name(move)}, from {move.before:{form}} to {move.after:{form}}, near step {move.step}"


class Collapses:
    """Runs on the training thread. Nothing but a collapse itself waits for a GPU."""

    def __init__(self, rollout: Rollout, incidents: Incidents, first_level: float | None) -> None:
        self._rollout = rollout
        self._incidents = incidents
        self.curve = LearningCurve(rollout.first_step, first_level)
        self._envs = list(range(min(rollout.target.num_envs, RECORDED_ENVS)))
        self._before: Cut | None = None
        self._reported: tuple[float, TrackedFault] | None = None
        """The latest collapse, with the best level before it."""
        self._start_point(rollout.first_step)

    def _start_point(self, step: int) -> None:
        self._due = step + THRESHOLDS.point_steps
        self._episodes, self._sum, self._longest = 0, 0.0, 0
        self._ended_by: Counter[str] = Counter()
        self._means: dict[object, Means] = {}

    def add(self, summary: Summary) -> None:
        for means in summary.means:  # the latest block stands for its point
            self._means[means.names] = means
        if (ended := summary.ended) is not None and len(returns := ended.returns[np.isfinite(ended.returns)]):
            self._episodes += len(returns)
            self._sum += float(returns.sum())
            self._longest = max(self._longest, int(ended.lengths.max()))
            for cause, flags in (ended.terms or ended.causes()).items():
                self._ended_by[cause] += int(np.count_nonzero(flags))
        if not self._episodes or summary.last_step < self._due:
            return
        curve, point = self.curve, self._point(summary)
        self._start_point(summary.last_step)
        if curve.add(point):
            self._report(point.step)
        elif curve.last_good is point and (
            self._before is None or point.step - self._before.last_step >= THRESHOLDS.level_steps
        ):
            self._before = self._rollout.rings.cut_recent(self._envs)

    def _point(self, summary: Summary) -> Point:
        figures: dict[Figure, float] = {(WEIGHT, name): float(weight) for name, weight in summary.weights.items()}
        figures.update({(ENDING, name): count / self._episodes for name, count in self._ended_by.items()})
        for names, _, values in self._means.values():
            for keys, mean in zip(names, np.nan_to_num(values.mean(axis=0)).tolist(), strict=True):
                if figure := _figure_of(keys):
                    figures[figure] = mean
        mean_return, when = self._sum / self._episodes, summary.rows[-1].time
        return Point(summary.last_step, when, self._episodes, mean_return, self._longest, figures)

    def _report(self, now: int) -> None:
        best, level, last_good = self.curve.best, self.curve.level, self.curve.last_good
        assert best is not None
        assert level is not None
        assert last_good is not None
        if self._reported is not None and best.value <= self._reported[0]:
            self._incidents.recur(self._reported[1])
            return
        moves = self.curve.moves()
        fall = f"fell from {best.value:.3g} to {level.value:.3g} after step {last_good.step}"
        explanation = (
            f"The return {fall}, so look at the learner's curves. No reward term, ending or action moved with it."
        )
        if moves:
            explanation = f"The return {fall}; {_name(moves[0])[:72]} moved first, so {_ADVICE[moves[0].figure[0]]}."
            explanation += f" In order: {'; '.join(map(_describe_move, moves[:_MOST_DESCRIBED]))}."
        explanation += f" By step {now} it had lost {min(self.curve.lost(level.value), 1):.0%} of what it had gained."
        fault = self._incidents.add_own(
            Finding(COLLAPSE, RETURN, self._envs, last_good.step + 1, fall),
            explanation,
            Recording(self._rollout.rings.cut_recent(self._envs).clip(), now),
            began_at=last_good.time,
            before=self._before.clip() if self._before else None,
            returns={"best": best.value, "best_step": best.points[-1].step, "now": level.value, "now_step": now},
            moved=[
                {"kind": kind, "name": name or None, "step": step, "before": before, "after": after}
                for step, (kind, name), before, after in moves
            ],
        )
        self._reported = best.value, fault
