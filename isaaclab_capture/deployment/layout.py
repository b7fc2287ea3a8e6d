"""What the columns of an observation are, found from how they behave in training. No term is known by its name.

A *frame* is the newest values of all terms, followed by the action twice: as it reached the motors, which a fix may
change, and as the policy gave it. Its positions are called *channels*.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from isaaclab_capture.data.arrays import Floats, Integers, Mask
from isaaclab_capture.deployment.reference import Reference
from isaaclab_capture.deployment.rotations import TURNS, gravity_of

ACTION = "action"
_RELATED = 0.5  # the correlation of a position's change with its speed
_UNIT = 0.005  # how far from 1 noise may take the median length of an attitude
_DRIVEN = 0.25  # of the median joint's response. A wheel has no position, so its action is left with a wrong pair
_TURNS_WITH = 0.1  # that of an attitude's change with the angular speed, which noise all but hides


class TermChannels(NamedTuple):
    """Where one term, or the action, lies in a frame and in the observation."""

    name: str
    channels: Integers
    columns: Integers
    """(H,K): where its history lies in the observation, newest first."""
    labels: tuple[str, ...] = ()


class Attitude(NamedTuple):
    """Gravity's direction or a quaternion, and the angular speed that turns it."""

    part: TermChannels
    angular: TermChannels
    turn: Floats
    """(K,3,K): its change over a step is `einsum("i,j,ijk", attitude, angular, turn)`."""

    def has(self, term: TermChannels) -> bool:
        return term is self.part or term is self.angular

    @property
    def has_w_first(self) -> bool:
        return bool(self.turn[0, :, 1:].diagonal().all())

    def gravity(self, frames: Floats) -> Floats:
        """(T,3), from (T,C)."""
        values = frames[:, self.part.channels]
        return values if len(self.turn) == 3 else gravity_of(np.roll(values, 0 if self.has_w_first else 1, axis=1))


@dataclass(frozen=True, kw_only=True)
class ObservationLayout:
    """The terms of an observation, and which channels are joints, the last action and the attitude."""

    terms: list[TermChannels]
    action: TermChannels
    is_moving: Mask
    """(C,): the channels that change at most steps, as commands don't."""
    echoes: Integers
    """(E,2): the channels that repeat the last action, each with its element of that."""
    pairs: Integers
    """(P,2): the channels of a position and of its speed."""
    joints: Integers
    """(J,3): those of a position, its speed and the action that drives it, in the order of the positions."""
    attitude: Attitude | None
    joint_names: list[str]

    def frames(self, observation: Floats, action: Floats) -> Floats:
        """Make (T,C) frames from (T,D) observations and (T,A) actions."""
        return np.hstack([observation[:, np.concatenate([term.columns[0] for term in self.terms])], action, action])

    def parts_with(self, channels: Integers) -> list[TermChannels]:
        return [part for part in (*self.terms, self.action) if np.isin(part.channels, channels).any()]

    @property
    def answers(self) -> Integers:
        """The channels of the action as the policy gave it."""
        return self.action.channels + len(self.action.channels)

    @property
    def sensed(self) -> list[TermChannels]:
        """The terms that change at most steps."""
        return [term for term in self.terms if self.is_moving[term.channels].any()]

    @property
    def others(self) -> list[TermChannels]:
        """The terms that move, and are neither joints, the last action nor the attitude: a height scan, say."""
        taken = [self.joints.ravel(), self.echoes[:, 0], *([self.attitude.part.channels] if self.attitude else [])]
        return [term for term in self.sensed if not np.isin(term.channels, np.concatenate(taken)).any()]

    @property
    def body(self) -> list[TermChannels]:
        """The small ones of the `others`, with the attitude: the base's speeds and the like, but no clock."""

        def is_clock(term: TermChannels) -> bool:
            return bool(np.isin(self.pairs, term.channels).all(axis=1).any())  # a cosine is its sine's speed

        small = [term for term in self.others if len(term.channels) <= 4 and not is_clock(term)]
        return sorted(small + ([self.attitude.part] if self.attitude else []), key=lambda term: term.channels[0])


def names_of(parts: Sequence[TermChannels]) -> tuple[str, ...]:
    return tuple(part.name for part in parts)


def channels_of(parts: Sequence[TermChannels]) -> Integers:
    return np.concatenate([np.zeros(0, int), *(part.channels for part in parts)])


def correlations(one: Floats, other: Floats) -> Floats:
    """(I,J), between the columns of (T,I) and (T,J). A constant column has 0."""
    one, other = (values - values.mean(axis=0) for values in (one, other))
    sizes = np.outer(np.linalg.norm(one, axis=0), np.linalg.norm(other, axis=0))
    return np.asarray(one.T @ other / np.maximum(sizes, 1e-30))


def find_layout(reference: Reference) -> ObservationLayout:
    later = np.flatnonzero(reference.age > 0)
    chains = _histories(reference.observation[later - 1], reference.observation[later])
    newest = np.array(list(chains))
    before, after = reference.observation[later - 1][:, newest], reference.observation[later][:, newest]
    action = reference.action[later - 1]
    is_moving = (before != after).mean(axis=0) > 0.5
    likeness = correlations(after, action)
    is_echo = likeness.max(axis=1) > 0.9999
    is_free = is_moving & ~is_echo

    names = np.repeat([term.name for term in reference.terms], [term.size for term in reference.terms])
    if len(set(names)) > 1:
        owners = names[newest]
        spans = [np.flatnonzero(owners == name) for name in dict.fromkeys(owners)]
    else:
        spans = [np.arange(start, start + size) for size in (3, 4) for start in range(len(newest) - size + 1)]
    turning = _turning(before, after, [span for span in spans if is_free[span].all()])
    if turning is not None:
        is_free[np.concatenate(turning[:2])] = False
    pairs = _pairs(before, after, np.flatnonzero(is_free))
    stated = [label for term in reference.terms for label in term.element_names or [""] * term.size]
    joints = _named_joints(pairs, np.array(stated)[newest] if stated else [], reference.action_names)
    if not len(joints):
        joints = _driven_joints(before, after, action, pairs)
    if len(joints):  # a gait also makes unlike terms rise and fall together
        pairs = pairs[np.isin(pairs[:, 0], joints[:, 0]) | ~np.isin(pairs, joints[:, :2]).any(axis=1)]
    if len(set(names)) <= 1:
        marks = np.where(is_echo, 1, np.where(is_moving, 0, 2))
        for mark, span in enumerate([joints[:, 0], joints[:, 1], *(turning or ())[:2]], 3):
            marks[span] = mark
        edges = [0, *np.flatnonzero((np.diff(marks) != 0) | (np.diff(newest) != 1)) + 1, len(newest)]
        spans = [np.arange(start, stop) for start, stop in pairwise(edges)]

    terms, channel_of, start = [], np.zeros(len(newest), int), 0
    for span in spans:
        depth = min(len(chains[column]) for column in newest[span])
        columns = np.array([chains[column][:depth] for column in newest[span]]).T
        name = str(names[columns[0, 0]]) if len(set(names)) > 1 else _slice_name(columns)
        labels = next((term.element_names for term in reference.terms if term.name == name), ())
        channel_of[span] = np.arange(start, start + len(span))
        terms.append(TermChannels(name, channel_of[span], columns, labels if len(labels) == len(span) else ()))
        start += len(span)
    by_first = {int(span[0]): term for span, term in zip(spans, terms, strict=True)}
    elements = np.arange(action.shape[1])
    joints = np.column_stack([channel_of[joints[:, :2]], start + joints[:, 2]])
    labels_of = {channel: label for term in terms for channel, label in zip(term.channels, term.labels, strict=False)}
    labels_of |= dict(enumerate(reference.action_names, start))
    return ObservationLayout(
        terms=terms,
        action=TermChannels(ACTION, start + elements, elements[None], reference.action_names),
        is_moving=np.r_[is_moving[np.argsort(channel_of)], np.ones(len(elements), bool)],
        echoes=np.column_stack([channel_of[is_echo], likeness.argmax(axis=1)[is_echo]]),
        pairs=channel_of[pairs],
        joints=joints,
        attitude=turning and Attitude(by_first[turning[0][0]], by_first[turning[1][0]], turning[2]),
        joint_names=[labels_of.get(row[0]) or labels_of.get(row[2], f"joint {n}") for n, row in enumerate(joints)],
    )


def _slice_name(columns: Integers) -> str:
    """A name such as `observation[3:6]` for an unnamed term. It covers its history, if that lies beside it."""
    named = columns if np.ptp(columns) < columns.size else columns[0]
    return f"observation[{named.min()}]" if named.size == 1 else f"observation[{named.min()}:{named.max() + 1}]"


def _histories(before: Floats, after: Floats) -> dict[int, list[int]]:
    """For each column that is no copy of the step before: itself, and the columns that its values then pass through."""
    sources: dict[bytes, list[int]] = {}
    for column, values in enumerate(before.T):
        sources.setdefault(values.tobytes(), []).append(column)
    successor = {}
    for column, values in enumerate(after.T):
        equal = sources.get(values.tobytes(), [])
        if equal and column not in equal:
            successor[equal.pop(0)] = column
    chains = {column: [column] for column in range(before.shape[1]) if column not in successor.values()}
    for chain in chains.values():
        while chain[-1] in successor:
            chain.append(successor[chain[-1]])
    return chains


def _turning(before: Floats, after: Floats, spans: list[Integers]) -> tuple[Integers, Integers, Floats] | None:
    """The vector of length 1 and the angular speed whose turn explains the most of its change, with that turn."""
    units = [
        span
        for span in spans
        if len(span) in TURNS and abs(np.median(np.linalg.norm(after[:, span], axis=1)) - 1) < _UNIT
    ]
    best, found = _TURNS_WITH, None
    middle = (before + after) / 2
    for unit, angular in product(units, (span for span in spans if len(span) == 3)):
        if np.isin(unit, angular).any():
            continue
        change = after[:, unit] - before[:, unit]
        products = (middle[:, unit, None] * middle[:, None, angular]).reshape(len(middle), -1)
        for turn in TURNS[len(unit)]:
            expected = products @ turn.reshape(-1, len(unit))
            correlation = np.median(correlations(change, expected).diagonal())
            if correlation > best:
                fitted = turn * np.vdot(change, expected) / np.vdot(expected, expected)
                best, found = correlation, (unit, angular, fitted)
    return found


def _pairs(before: Floats, after: Floats, free: Integers) -> Integers:
    """(P,2): a position changes in step with its speed."""
    if not len(free):
        return np.zeros((0, 2), int)
    related = correlations((after - before)[:, free], (after + before)[:, free])
    speeds, own = related.argmax(axis=1), np.arange(len(free))
    is_pair = (related.argmax(axis=0)[speeds] == own) & (related[own, speeds] > _RELATED)
    # In an oscillation the speed's change also follows the position, but with the other sign.
    return np.column_stack([free[is_pair], free[speeds[is_pair]]])


def _named_joints(pairs: Integers, labels: Sequence[str], action_names: Sequence[str]) -> Integers:
    """(J,3): the pairs that have the name of an element of the action, each with that."""
    named = [(*pair, labels[pair[0]]) for pair in pairs] if len(labels) else []
    return np.array([(*pair, action_names.index(name)) for *pair, name in named if name in action_names], int)


def _driven_joints(before: Floats, after: Floats, action: Floats, pairs: Integers) -> Integers:
    """(J,3): each element of the action with the pair whose speed it changes most, given all else that is known."""
    if not len(pairs):
        return np.zeros((0, 3), int)
    known = np.column_stack([before[:, pairs.ravel()], action, np.ones(len(action))])
    speeds = after[:, pairs[:, 1]]
    effects = np.linalg.lstsq(known, speeds, rcond=None)[0][pairs.size : -1]
    effects = (abs(effects) * action.std(axis=0)[:, None] / speeds.std(axis=0)).T
    driven = sorted(best_matches(effects).items())
    # Without exploration, joints that move alike are hard to tell apart. So the plain order stands unless it is poor.
    if len(pairs) == action.shape[1] and effects.trace() > sum(effects[match] for match in driven) / 2:
        return np.column_stack([pairs, np.arange(len(pairs))])
    least = _DRIVEN * np.median([effects[match] for match in driven])
    return np.array([(*pairs[pair], element) for pair, element in driven if effects[pair, element] >= least])


def best_matches(scores: Floats) -> dict[int, int]:
    """A column for as many rows as can have one of their own, the highest scores first."""
    matches: dict[int, int] = {}
    for row, column in zip(*np.unravel_index(np.argsort(-scores, axis=None), scores.shape), strict=True):
        if row not in matches and column not in matches.values():
            matches[int(row)] = int(column)
    return matches
