"""Mistakes in the joints' order, signs and default pose, on the way from the sensors or to the motors."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from isaaclab_capture.data.arrays import Floats, HostArray, Integers
from isaaclab_capture.deployment.fixes import RARE, Fix, linear, listed, numbers, subject
from isaaclab_capture.deployment.layout import ObservationLayout, TermChannels, best_matches, channels_of
from isaaclab_capture.deployment.reference import Reference
from isaaclab_capture.deployment.relations import Drive, Follow, MeanPosition, Relations, Speed

# Which of a joint's position, speed and action a mistake touches.
_POSITION, _SPEED, _SENT, _OBSERVED, _BOTH = [0], [1], [2], [0, 1], [0, 1, 2]


def usual_orders(names: Sequence[str]) -> list[Integers]:
    """Limb by limb or type by type, with the limbs' sides or ends swapped or not, and the way back from each."""
    count, words = len(names), [set(re.split(r"[\W_]+", name)) for name in names]
    tables = [np.arange(count).reshape(-1, size) for size in range(2, count // 2 + 1) if count % size == 0]

    def is_named(table: Integers) -> bool:
        """Whether each row has a word of its own, such as `FL` or `hip`."""
        return len({frozenset(set.intersection(*(words[joint] for joint in row))) for row in table}) == len(table)

    found = set()
    for table in list(filter(is_named, tables)) or tables:
        for limbs, is_by_limb in ((table, True), (table.T, False)):
            own = np.arange(len(limbs))
            for way in [own] + [own ^ 1, np.roll(own, len(own) // 2), own[::-1]] * (len(own) in (2, 4, 6, 8)):
                kept = limbs[way] if is_by_limb else limbs[way].T
                found |= {tuple(order) for each in (kept.ravel(), kept.T.ravel()) for order in (each, each.argsort())}
    return [np.array(order) for order in sorted(found - {tuple(range(count))})]


def _best_order(scores: Floats) -> Integers:
    """For each row of (J,J) a column of its own, such that no exchange of two raises the sum."""
    own, matches = np.arange(len(scores)), best_matches(scores)
    order = np.array([matches[row] for row in range(len(own))])
    for _ in range(scores.size):
        kept = scores[own, order]
        gains = scores[:, order] + scores[:, order].T - kept[:, None] - kept
        pair = list(np.unravel_index(gains.argmax(), gains.shape))
        if not gains.max() > 1e-6:
            break
        order[pair] = order[pair[::-1]]
    return order


class JointMistakes:
    """Proposes the fixes of joints' orders, signs and offsets."""

    def __init__(self, reference: Reference, layout: ObservationLayout, relations: Relations) -> None:
        self._layout, self._relations = layout, relations
        self._joints, self._names = layout.joints, layout.joint_names
        self._own = np.arange(len(self._joints))
        self._usual_orders = usual_orders(self._names)
        elements = self._joints[:, 2] - layout.action.channels[0]
        self._scale, self._pose = np.ones(len(elements)), np.zeros(len(elements))
        self._has_targets = False
        """Whether actions are positions, relative to the default pose."""
        if reference.action_scale is not None and reference.action_offset is not None and reference.action_scale.all():
            self._scale, self._pose = reference.action_scale[elements], reference.action_offset[elements]
            self._has_targets = bool(self._pose.any())
        if not self._has_targets:  # a task without names has its joints in the robot's order
            stated = reference.default_pose
            names = self._names if set(self._names) <= set(stated) or len(stated) != len(elements) else stated
            self._pose = np.array([stated.get(name, 0.0) for name in names])

    def _parts(self, side: list[int]) -> list[TermChannels]:
        return self._layout.parts_with(self._joints[:, side])

    def _evidence(self, fixes: list[Fix], frames: HostArray) -> HostArray:
        """(N,J), from the relations that each joint has by itself."""
        relations, shares = self._relations, self._relations.shares(frames)
        fixed = relations.clipped(np.array([fix.undo(frames) for fix in fixes]))
        pairs = np.isin(self._layout.pairs[:, 0], self._joints[:, 0])
        drive, follow = (relations.evidence(kind, fixed, shares) for kind in (Drive, Follow))
        return np.asarray(relations.evidence(Speed, fixed)[:, pairs] + drive + follow)

    def _penalty_per_joint(self, frames: HostArray) -> float:
        """The penalty for each joint that a fix is free to move. It grows with the log, as chance does."""
        return 1.5 + 0.4 * float(self._relations.motion(frames).sum())

    def orders(self, frames: HostArray) -> Iterator[Fix]:
        count, each = len(self._own), self._penalty_per_joint(frames)
        for side, is_absolute in product((_OBSERVED, _SENT, _BOTH, _POSITION, _SPEED), (False, True)):
            if count < 2 or (is_absolute and (not self._pose.any() or side in (_POSITION, _SPEED))):
                continue
            if side not in (_POSITION, _SPEED):
                yield from (self._order(side, order, is_absolute, 0) for order in self._usual_orders)
            # The rotations of the order try each joint in each slot.
            rotated = (self._own + self._own[:, None]) % count
            scores = each / 2 * np.eye(count)
            scores[self._own, rotated] += self._evidence(
                [self._order(side, o, is_absolute, 0) for o in rotated], frames
            )
            order = _best_order(scores)
            if moved := int((order != self._own).sum()):
                yield self._order(side, order, is_absolute, RARE + each * moved)

    def _order(self, side: list[int], order: Integers, is_absolute: bool, penalty: float) -> Fix:
        """The values of joint j are in slot `order[j]`. Absolute ones took the default pose and scale along."""
        gain, shift = np.ones(self._joints.shape), np.zeros(self._joints.shape)
        if is_absolute:
            shift[:, 0] = self._pose[order] - self._pose
            shift[:, 2], gain[:, 2] = shift[:, 0] / self._scale * self._has_targets, self._scale[order] / self._scale
        parts, holders = self._parts(side), np.argsort(order)
        slot = int((holders != self._own).argmax())
        where = f"slot {self._slots(side[0], self._own)[1][slot]}"
        where += f" {'drives' if side == _SENT else 'holds'} `{self._names[holders[slot]]}`"
        text = f"{subject(parts)} in another joint order: {where}, where training has `{self._names[slot]}`."
        if side != _SENT:
            text += f" Reorder{' what is observed' * (side == _BOTH)} with {self._slots(side[0], order)[0]}"
            text += " before the default pose is subtracted." if is_absolute else "."
        if side in (_SENT, _BOTH):
            text += (
                f" Reorder the {'targets' if is_absolute else 'action'} with {self._slots(2, holders)[0]} on the way "
            )
            text += "to the motors."
        if penalty or side == _BOTH:  # limbs that are alike can pass for each other
            text += " That order is only the closest fit, so compare the joints' names too."
        channels, source = self._joints[:, side], self._joints[order][:, side]
        gain, shift = gain[:, side], shift[:, side]
        return linear("joint_order", parts, text, channels, source=source, gain=gain, shift=shift, penalty=penalty)

    def _slots(self, role: int, order: Integers) -> tuple[list[int], Integers]:
        """`order` as indices into the terms of a role, which may have other elements too, and each joint's index."""
        channels = channels_of(self._parts([role]))
        slots, indices = np.searchsorted(channels, self._joints[:, role]), np.arange(len(channels))
        indices[slots] = slots[order]
        return indices.tolist(), slots

    def signs(self, frames: HostArray) -> Iterator[Fix]:
        each = self._penalty_per_joint(frames)
        as_logged = self._evidence([Fix("sign", (), "")], frames)[0]
        for side in (_OBSERVED, _SENT, _BOTH, _SPEED):
            for joint in self._own:
                yield self._sign(side, self._own[[joint]], False, 0)
                if self._pose[joint] and side != _SPEED:
                    yield self._sign(side, self._own[[joint]], True, 0)
            gains = self._evidence([self._sign(side, self._own, False, 0)], frames)[0] - as_logged
            if len(several := np.flatnonzero(gains > each / 2)) > 1:
                yield self._sign(side, several, False, RARE + each * len(several))

    def _sign(self, side: list[int], joints: Integers, is_absolute: bool, penalty: float) -> Fix:
        """An absolute position is negated with its default pose."""
        shift = -2 * is_absolute * np.c_[self._pose, 0 * self._pose, self._pose / self._scale * self._has_targets]
        parts, names = self._parts(side), ", ".join(f"`{self._names[joint]}`" for joint in joints)
        text = f"The sign of {names} is flipped in {listed(parts)}. Negate {'it' if len(joints) == 1 else 'them'} there"
        text += ", with the default pose." if is_absolute else "."
        return linear(
            "sign", parts, text, self._joints[joints][:, side], gain=-1, shift=shift[joints][:, side], penalty=penalty
        )

    def offsets(self, frames: HostArray) -> Iterator[Fix]:
        (position, _, action), pose = self._joints.T, numbers(self._pose)
        observed, sent = self._parts(_POSITION), self._parts(_SENT)
        for sign in (1, -1) if self._pose.any() else ():
            text = (
                f"{subject(observed, 'has', 'have')} the default pose in it, where training has not. Subtract {pose}."
            )
            if sign > 0:
                text = f"{subject(observed, 'has', 'have')} the default pose subtracted once too often. Add {pose}."
            yield linear("offset", observed, text, position, shift=sign * self._pose)
            text = f"The action reaches the motors without the default pose. Add {pose} after scaling it."
            if sign > 0:
                text = f"The action has the default pose added twice on the way to the motors. Subtract {pose}."
            for share in (1, 0.6) if self._has_targets else ():  # joints stop at their limits
                yield linear("offset", sent, text, action, shift=share * sign * self._pose / self._scale)
        seen = set()
        for order in self._usual_orders if self._has_targets else ():
            if (off := self._pose[order] - self._pose).any() and tuple(off) not in seen:
                seen.add(tuple(off))
                text = (
                    f"The default pose is in another joint order, for {listed(observed + sent)}. Training's is {pose}."
                )
                shift, channels = np.c_[off, off / self._scale], np.c_[position, action]
                yield linear("offset", observed + sent, text, channels, shift=shift, penalty=RARE)
        # Any other offset, of the joints that are far from where their actions put them.
        if (is_off := self._relations.evidence(MeanPosition, self._relations.clipped(frames[None]))[0] < 0).any():
            off = np.median(frames[:, position] - self._relations.of(MeanPosition).expected(frames), axis=0) * is_off
            names = ", ".join(f"`{self._names[joint]}`" for joint in np.flatnonzero(is_off))
            text = f"{subject(observed)} off by about {numbers(off[is_off].round(1))} at {names}. Compare the default "
            text += "pose and the motors' zero positions with training's."
            yield linear("offset", observed, text, position, shift=-off, penalty=RARE + 5 * is_off.sum())
