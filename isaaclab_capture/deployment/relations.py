"""The relations that held among the terms in training, and the evidence that a log has for each."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TypeVar, cast

import numpy as np

from isaaclab_capture.data.arrays import Floats, HostArray, Integers
from isaaclab_capture.deployment.evidence import (
    STRETCH,
    accelerated,
    agreement,
    best_of,
    centred,
    explained,
    late,
    shifted,
    stretches,
    vector_explained,
)
from isaaclab_capture.deployment.layout import ObservationLayout, TermChannels, channels_of
from isaaclab_capture.deployment.reference import Reference

LEAD_IN = 6
"""Steps: the most that a relation looks back."""
_BEFORE_A_FALL = 48  # steps
_WELL_ENOUGH = 0.25  # of the usual variance of the joints' positions within a stretch of training


def _regress(known: Floats, wanted: Floats, ridge: float = 1e-6) -> HostArray:
    """(K,R) weights from (S,K) and (S,R), fitted twice so that pushes and falls count for little."""
    scale = np.sqrt((known**2).mean(axis=0)) + 1e-12
    known, weights = known / scale, np.ones((len(known), 1))
    for _ in range(2):
        weighted = known * weights
        found = np.linalg.solve(weighted.T @ known + ridge * len(known) * np.eye(len(scale)), weighted.T @ wanted)
        errors = (wanted - known @ found) ** 2
        weights = 1 / np.maximum((errors / (errors.mean(axis=0) + 1e-30)).mean(axis=1, keepdims=True) / 2, 1)
    return np.asarray(found / scale[:, None], np.float32)


def _variances(frames: HostArray) -> HostArray:
    """The (stretches,C) variances of (T,C) frames."""
    return np.asarray((centred(frames[1:]) ** 2).mean(axis=1))


class TrainingSteps:
    """The (S,C) `frames` of training. `now` and `then` are pairs of them, a step apart."""

    def __init__(self, frames: Floats, age: Integers) -> None:
        self.frames = frames
        self.rows = np.flatnonzero(age >= LEAD_IN) - 1
        self.now, self.then = frames[self.rows], frames[self.rows + 1]
        self.change = self.then - self.now
        self.ones = np.ones(len(self.rows))


class Relation(ABC):
    """Something that held among some channels in training, and that a correct deployment shows too."""

    weight = 1.0
    """Exact relations count for more, and those that only a gait brings about for less."""
    is_fitted = False
    """Whether it only approximates a robot that moves, so that chance may add to its evidence."""
    channels: Integers
    """All that it reads."""
    moved: Integers | None = None
    """(R,): the channel whose motion each of its predictions is about."""

    @abstractmethod
    def evidence(self, frames: HostArray, period: HostArray) -> HostArray:
        """(N,stretches,R), or (N,1,R) if it counts once.

        Args:
            frames: (N,T,C) float32.
            period: (N,1,1): how many times as long as training's their steps take.
        """


class Speed(Relation):
    """A position changes by its speed."""

    weight = 3.0

    def __init__(self, layout: ObservationLayout, steps: TrainingSteps) -> None:
        self.channels = layout.pairs.ravel()
        self._positions, self._speeds = layout.pairs.T
        self._weights = np.hstack(
            [_regress(np.c_[steps.now[:, v], steps.then[:, v]], steps.change[:, [q]]) for q, v in layout.pairs]
        )
        for part in layout.parts_with(self._positions):  # so that no order of the joints fits better than another
            own = np.isin(self._positions, part.channels)
            self._weights[:, own] = np.median(self._weights[:, own], axis=1, keepdims=True)

    def evidence(self, frames: HostArray, period: HostArray) -> HostArray:
        speeds, (before, after) = frames[..., self._speeds], self._weights
        moved = stretches(np.diff(frames[..., self._positions], axis=1))
        expected = stretches(period * (speeds[:, :-1] * before + speeds[:, 1:] * after))
        return agreement(moved, expected, 0.1)


class Turn(Relation):
    """Gravity's direction, or a quaternion, turns with the angular speed and has length 1."""

    weight = 3.0

    def __init__(self, layout: ObservationLayout, steps: TrainingSteps) -> None:
        assert layout.attitude is not None
        part, angular, turn = layout.attitude
        self._attitude, self._angular = part.channels, angular.channels
        self.channels = np.r_[self._attitude, self._angular]
        self._turn = turn.reshape(-1, len(turn)).astype(np.float32)

    def evidence(self, frames: HostArray, period: HostArray) -> HostArray:
        attitude, angular = frames[..., self._attitude], frames[..., self._angular]
        turns = (attitude[..., None] * angular[..., None, :]).reshape(*attitude.shape[:2], -1) @ self._turn
        turned = period * (np.cumsum(turns, axis=1) - turns / 2)
        length = stretches(np.linalg.norm(attitude[:, 1:], axis=-1, keepdims=True))
        turning = vector_explained(centred(attitude[:, 1:]), centred(turned[:, 1:]))
        return np.concatenate([turning, explained(np.ones_like(length), length)], axis=2)


class Echo(Relation):
    """A term repeats the last action."""

    weight = 3.0

    def __init__(self, layout: ObservationLayout, steps: TrainingSteps) -> None:
        self.channels, elements = layout.echoes.T
        self.answers = layout.answers[elements]
        answers = steps.now[:, self.answers]
        self.scale = ((steps.then[:, self.channels] * answers).sum(axis=0) / (answers**2).sum(axis=0)).astype("f4")

    def evidence(self, frames: HostArray, period: HostArray) -> HostArray:
        echo, answers = frames[:, 1:, self.channels], frames[:, :-1, self.answers]
        return explained(stretches(echo), stretches(answers * self.scale))


class _OfJoints(Relation):
    is_fitted = True

    def __init__(self, layout: ObservationLayout, steps: TrainingSteps) -> None:
        self.channels = layout.joints.ravel()
        self._q, self._v, self._a = layout.joints.T
        self.moved = self._q
        self._fit(layout, steps)

    @abstractmethod
    def _fit(self, layout: ObservationLayout, steps: TrainingSteps) -> None: ...


class Drive(_OfJoints):
    """A joint's own action and position make it speed up."""

    def _fit(self, layout: ObservationLayout, steps: TrainingSteps) -> None:
        self._weights = np.hstack(
            [
                _regress(
                    np.c_[steps.now[:, [q, v, a]], steps.frames[steps.rows - 1, a], steps.ones], steps.change[:, [v]]
                )
                for q, v, a in layout.joints
            ]
        )

    def evidence(self, frames: HostArray, period: HostArray) -> HostArray:
        (spring, _, push, late_push, _), action = self._weights, frames[..., self._a]
        of_action = action * push + shifted(action, 1) * late_push
        gains = 0.5 * np.minimum(period, 1), 2.0  # a leg in the air answers more than one that bears weight
        return accelerated(frames[..., self._v], frames[..., self._q] * spring, of_action, gains)


class Coupling(_OfJoints):
    """All joints and actions together predict each joint's change of speed."""

    weight = 2.0

    def _fit(self, layout: ObservationLayout, steps: TrainingSteps) -> None:
        self._state = np.r_[self._q, self._v]
        known = np.c_[steps.now[:, self._state], steps.now[:, self._a], steps.ones]
        self._of_state, self._of_action = np.split(
            _regress(known, steps.change[:, self._v], 1e-3)[:-1], [len(self._state)]
        )

    def evidence(self, frames: HostArray, period: HostArray) -> HostArray:
        gains = 0.75 * np.minimum(period, 1), 1.33 * np.maximum(period, 1)
        of_state, of_action = frames[..., self._state] @ self._of_state, frames[..., self._a] @ self._of_action
        return accelerated(frames[..., self._v], of_state, of_action, gains)


class Follow(_OfJoints):
    """A joint's position follows its recent actions."""

    weight = 0.5

    def _fit(self, layout: ObservationLayout, steps: TrainingSteps) -> None:
        recent = steps.rows[:, None] - np.arange(LEAD_IN)
        self._weights = np.hstack(
            [
                _regress(np.c_[steps.frames[recent, a], steps.ones], steps.then[:, [q]], 1e-2)
                for q, _, a in layout.joints
            ]
        )

    def expected(self, frames: HostArray) -> HostArray:
        """(...,T,J) positions after each step."""
        action = frames[..., self._a]
        return np.asarray(sum(shifted(action, lag) * self._weights[lag] for lag in range(LEAD_IN)) + self._weights[-1])

    def evidence(self, frames: HostArray, period: HostArray) -> HostArray:
        position = centred(frames[:, 1:, self._q])
        return best_of([explained(position, expected, (0.8, 1.25)) for expected in late(self.expected(frames))])


class MeanPosition(Follow):
    """On average, a joint is where its actions put it. It counts once, since a robot may lie still for long."""

    weight, is_fitted = 10.0, False

    def _fit(self, layout: ObservationLayout, steps: TrainingSteps) -> None:
        super()._fit(layout, steps)
        self._tolerance = 2 * steps.frames[:, self._q].std(axis=0).mean()

    def evidence(self, frames: HostArray, period: HostArray) -> HostArray:
        frames = frames[:, :_BEFORE_A_FALL]
        off = abs((frames[..., self._q] - self.expected(frames)).mean(axis=1, keepdims=True))
        return np.asarray(-np.clip(off / self._tolerance - 1, 0, 1))


class Recoil(_OfJoints):
    """The base turns against the joints' torques. It tells which limb is which."""

    weight = 7.5

    def _fit(self, layout: ObservationLayout, steps: TrainingSteps) -> None:
        assert layout.attitude is not None
        self._angular = self.moved = layout.attitude.angular.channels
        self.channels = np.r_[self.channels, self._angular]
        of_joints = [steps.now[:, self._q], steps.now[:, self._v], steps.then[:, self._v], steps.now[:, self._a]]
        known = np.column_stack([*of_joints, steps.now[:, self._angular], steps.ones])
        self._weights = _regress(known, steps.change[:, self._angular], 1e-3)[:-4].reshape(4, -1, 3)

    def evidence(self, frames: HostArray, period: HostArray) -> HostArray:
        weights, speed = self._weights, frames[..., self._v]
        of_state = frames[..., self._q] @ weights[0] + speed @ weights[1] + shifted(speed, -1) @ weights[2]
        return accelerated(frames[..., self._angular], of_state, frames[..., self._a] @ weights[3], (0.5, 2))


class Gait(_OfJoints):
    """The joints' motion and the base's other terms predict each of those, until the robot first tips over."""

    def _fit(self, layout: ObservationLayout, steps: TrainingSteps) -> None:
        body = channels_of(layout.body)
        self.channels, self.moved = np.r_[body, self._q], None
        self._parts = [np.flatnonzero(np.isin(body, part.channels)) for part in layout.body]
        self._mean = steps.frames[:, self.channels].mean(axis=0).astype(np.float32)
        self._attitude = layout.attitude.part.channels if layout.attitude else body[:0]
        self._upright = np.percentile(steps.frames, [10, 90], axis=0)[:, self._attitude] + [[-0.3], [0.3]]
        features = self._features(steps.frames[None], np.ones(1))[0, steps.rows]
        products = features.T @ features
        self._weights = np.zeros((len(products), len(body)), np.float32)
        for own in self._parts:
            others = np.setdiff1d(np.arange(len(products)), own)
            ridged = products[np.ix_(others, others)] + np.diag(0.03 * products.diagonal()[others] + 1e-12)
            self._weights[np.ix_(others, own)] = np.linalg.solve(ridged, products[np.ix_(others, own)])

    def _features(self, frames: HostArray, period: HostArray) -> HostArray:
        """A foot's speed over the ground is a joint's speed times a lever, which the other joints set."""
        values, count = frames[..., self.channels] - self._mean, len(self._q)
        middle, speed = (values[:, 1:] + values[:, :-1]) / 2, np.diff(values[..., -count:], axis=1) / period
        products = (middle[..., -count:, None] * speed[..., None, :]).reshape(*speed.shape[:2], -1)
        return np.concatenate([middle, speed, products], axis=-1)

    def evidence(self, frames: HostArray, period: HostArray) -> HostArray:
        features = self._features(frames, period)
        values, expected = stretches(features), stretches(features @ self._weights)
        found = [vector_explained(values[..., own], expected[..., own], (0.8, 1.6)).clip(0) for own in self._parts]
        return np.asarray(np.concatenate(found, axis=2) * self.upright(frames))

    def upright(self, frames: HostArray) -> HostArray:
        """(N,stretches,1): the share of each stretch that lies before the robot first tips over."""
        attitude, (low, high) = frames[:, 1:, self._attitude], self._upright
        is_upright = np.logical_and.accumulate(((attitude > low) & (attitude < high)).all(axis=2), axis=1)
        return np.asarray(stretches(is_upright[..., None]).mean(axis=2))


class Range(Relation):
    """The robot starts upright and in a pose that training knows, and other terms keep to training's ranges."""

    weight = 60.0

    def __init__(self, layout: ObservationLayout, steps: TrainingSteps) -> None:
        self._postures = layout.parts_with(layout.joints[:, 0]) + ([layout.attitude.part] if layout.attitude else [])
        self.parts = self._postures + layout.others
        self.channels = channels_of(self.parts)
        self._low, self._high = np.percentile(steps.frames, [1, 99], axis=0)
        for part in self.parts:
            if layout.attitude and part is layout.attitude.part:  # without the falls
                ends = np.percentile(steps.frames[:, part.channels], [10, 90], axis=0)
                self._low[part.channels], self._high[part.channels] = ends + np.array([[-0.1], [0.1]])
            elif part.channels.size <= 4 or any(part is posture for posture in self._postures):  # 0 is at rest
                self._low[part.channels] = self._low[part.channels].clip(max=0)
                self._high[part.channels] = self._high[part.channels].clip(min=0)

    def _outside(self, part: TermChannels, values: HostArray) -> HostArray:
        """(N,K), in widths of the range."""
        low, high = self._low[part.channels], self._high[part.channels]
        return np.asarray(np.maximum(low - values, values - high).clip(0) / ((high - low).mean() + 1e-12))

    def evidence(self, frames: HostArray, period: HostArray) -> HostArray:
        found = [np.zeros((len(frames), 0))]
        for number, part in enumerate(self.parts):
            values = frames[..., part.channels]
            outside = self._outside(part, values[:, 0])
            if number < len(self._postures):
                found.append(outside.max(axis=1, keepdims=True))
            else:  # the ground may be uneven, and the robot may be dropped onto it or fall later
                outside = np.minimum(outside, self._outside(part, values.mean(axis=1)))
                found.append(np.median(outside, axis=1, keepdims=True))
        return np.asarray(-np.clip(np.hstack(found)[:, None] - 0.25, 0, 1))


class Change(Relation):
    """A term that changed at most steps of training changes at all, at least while the action does."""

    weight = 100.0

    def __init__(self, layout: ObservationLayout, steps: TrainingSteps) -> None:
        self.parts = layout.sensed
        self._answers = layout.answers
        self._least_change = 0.02 * abs(steps.change[:, self._answers]).mean()
        self.channels = channels_of(self.parts)

    def evidence(self, frames: HostArray, period: HostArray) -> HostArray:
        is_active = abs(np.diff(frames[..., self._answers], axis=1)).mean(axis=2) > self._least_change
        active, is_changed = is_active.sum(axis=1), frames[:, 1:] != frames[:, :-1]
        changes = [(is_changed[..., part.channels].any(axis=2) & is_active).sum(axis=1) for part in self.parts]
        # A command that has taken the term's place changes now and then.
        is_still = [(count < 0.05 * active) & (active >= STRETCH / 2) for count in changes]
        return -np.array(is_still, np.float32).reshape(len(self.parts), len(frames)).T[:, None]


Chosen = TypeVar("Chosen", bound=Relation)


class Relations:
    """All relations that a layout allows for, fitted to the reference."""

    def __init__(self, reference: Reference, layout: ObservationLayout) -> None:
        steps = TrainingSteps(layout.frames(reference.observation, reference.action), reference.age)
        kinds: list[type] = [Range, Change]
        kinds += [Speed] if len(layout.pairs) else []
        kinds += [Echo] if len(layout.echoes) else []
        kinds += [Turn] if layout.attitude else []
        if len(layout.joints):
            kinds += [Drive, Coupling, Follow, MeanPosition]
            kinds += [Recoil] if layout.attitude else []
            kinds += [Gait] if layout.body else []
        self.by_kind: dict[type, Relation] = {kind: kind(layout, steps) for kind in kinds}
        self.training = steps.frames
        self._positions = layout.joints[:, 0] if len(layout.joints) else layout.action.channels
        self._usual_variances = np.median(_variances(steps.frames), axis=0) + 1e-30
        # Where training clipped the actions, the motors and the echo never had more.
        self._clipped = np.r_[layout.action.channels, layout.answers, layout.echoes[:, 0]]
        values = steps.frames[:, self._clipped]
        self._limits = [
            np.where((values == end).mean() > 0.005, end, unlimited).astype(np.float32)
            for end, unlimited in ((values.min(axis=0), -np.inf), (values.max(axis=0), np.inf))
        ]

    def of(self, kind: type[Chosen]) -> Chosen:
        return cast(Chosen, self.by_kind[kind])

    def motion(self, frames: HostArray) -> HostArray:
        """(stretches,): how far the joints move in each stretch of (T,C) frames, from 0 up to 1 for well enough."""
        usual = _WELL_ENOUGH * self._usual_variances[self._positions].mean()
        return np.asarray((_variances(frames[:, self._positions]).mean(axis=1) / usual).clip(max=1))

    def shares(self, frames: HostArray) -> dict[type, HostArray]:
        """For each fitted relation, (stretches,R) shares by which its evidence counts in these (T,C) frames.

        What moves less than in training counts for less, since errors of the fit then outweigh its motion.
        """
        motion, own = self.motion(frames)[:, None], (_variances(frames) / self._usual_variances).clip(max=1)
        fitted = {kind: relation for kind, relation in self.by_kind.items() if relation.is_fitted}
        return {kind: motion if each.moved is None else own[:, each.moved] for kind, each in fitted.items()}

    def clipped(self, frames: HostArray) -> HostArray:
        """A float32 copy of (...,C) frames."""
        frames = frames.astype(np.float32)
        frames[..., self._clipped] = frames[..., self._clipped].clip(*self._limits)
        return frames

    def evidence(
        self,
        kind: type,
        frames: HostArray,
        shares: Mapping[type, HostArray] | None = None,
        period: float | HostArray = 1,
    ) -> HostArray:
        """(N,R), without the relation's weight, for (N,T,C) `clipped` frames.

        Args:
            shares: Those of the log as it is, so that no fix gains by changing them.
            period: One for all, or (N,).
        """
        relation, periods = self.by_kind[kind], np.full(len(frames), period, np.float32)
        found = relation.evidence(frames, periods[:, None, None])
        return np.asarray((found * (shares or {}).get(kind, 1)).sum(axis=1))
