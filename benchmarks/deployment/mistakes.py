"""The mistakes that are planted in a loop, each with the cause that should be named first."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from benchmarks.deployment.loop import Code, Robot, rotation
from isaaclab_capture.deployment.diagnosis import Mismatch


class Mistake(NamedTuple):
    name: str
    kind: str
    roles: tuple[str, ...]
    """Of the terms that the cause must name, and no others. With none, the kind alone counts."""
    code: Code


def _changed(name: str, kind: str, roles: str, change, act=None) -> Mistake:
    """`change` is done to the values of each of `roles`, and `act` to the action on its way to the motors."""

    def read(readings, loop):
        return {role: change(readings[role]) for role in roles.split()}

    named = (*roles.split(), *(["action"] if act else []))
    return Mistake(name, kind, named, Code(read=read, act=act or Code().act))


def _orders(robot: Robot, rng: np.random.Generator) -> Iterator[Mistake]:
    count = len(robot.pose)
    limbs = np.arange(count).reshape(-1, 3 if count % 3 == 0 else 2)
    others = np.arange(len(limbs)) ^ 1 if len(limbs) == 4 else np.roll(np.arange(len(limbs)), len(limbs) // 2)
    pair = np.arange(count)
    pair[limbs[1, -2:]] = limbs[1, -2:][::-1]
    orders = {
        "by type": limbs.T.ravel(),
        "by type, sides swapped": limbs[others].T.ravel(),
        "sides swapped": limbs[others].ravel(),
        "two joints swapped": pair,
        "shuffled": rng.permutation(count),
    }
    for label, order in orders.items():
        seen, sent = (lambda values, order=order: values[order]), (lambda values, o=order: values[np.argsort(o)])
        yield _changed(f"joints {label}, observed", "joint_order", "position speed", seen)
        yield _changed(f"joints {label}, sent", "joint_order", "", None, sent)
        if robot.is_servo and label != "two joints swapped":
            yield _changed(f"joints {label}, both ways", "joint_order", "position speed", seen, sent)
    yield _changed("only the speeds by type", "joint_order", "speed", lambda values: values[limbs.T.ravel()])
    flip = np.where(np.arange(count) == rng.integers(count), -1, 1)
    yield _changed("one joint's sign, observed", "sign", "position speed", flip.__mul__)
    yield _changed("one joint's sign, sent", "sign", "", None, flip.__mul__)
    if robot.is_servo:
        yield _changed("one joint's sign, both ways", "sign", "position speed", flip.__mul__, flip.__mul__)


def _values(robot: Robot, rng: np.random.Generator) -> Iterator[Mistake]:
    scales = {term.role: term.scale for term in robot.terms}
    for role, factor in (("speed", 0.05), ("angular", 0.25), ("linear", 2.0)):  # the scales of legged_gym
        factor = 1 / factor if scales[role] != 1 else factor
        yield _changed(f"{role} scaled", "scale", role, lambda values, factor=factor: values * factor)
    yield _changed("joints in degrees", "scale", "position speed", np.degrees)
    yield _changed("angular in degrees", "scale", "angular", np.degrees)
    yield _changed("gravity in m/s²", "scale", "gravity", lambda values: values * 9.81)
    yield _changed("gravity's sign", "sign", "gravity", np.negative)
    yield _changed("angular's sign", "sign", "angular", np.negative)
    for role in ("linear", "angular", "speed", "last", "scan"):
        yield _changed(f"{role} left at 0", "frozen", role, np.zeros_like)
    yield _changed("last action scaled", "scale", "last", robot.action_scale.__mul__)
    yield _changed("scan's offset left out", "offset", "scan", lambda values: values + 0.5)
    yield _changed("action doubled", "scale", "", None, lambda action: action * 2)
    yield _changed("action halved", "scale", "", None, lambda action: action / 2)
    if np.ptp(robot.action_scale):
        yield _changed("one action scale", "scale", "", None, (robot.action_scale.min() / robot.action_scale).__mul__)
    if robot.is_servo:
        yield _changed("action not scaled", "scale", "", None, lambda action: action / robot.action_scale)
        yield _changed("pose not subtracted", "offset", "position", robot.pose.__add__)
        yield _changed("pose not added", "offset", "", None, lambda action: action - robot.pose / robot.action_scale)


def _frames(robot: Robot, rng: np.random.Generator) -> Iterator[Mistake]:
    attitude = "quaternion" if robot.linear_in_world else "gravity"
    for label, shift in (("x, y, z, w", -1), ("z, w, x, y", 1)):
        code = Code(quaternion=lambda quaternion, shift=shift: np.roll(quaternion, shift))
        yield Mistake(f"quaternion as {label}", "frame", (attitude,), code)
    if not robot.linear_in_world:  # its heading stays near 0, where the frames agree
        for role in ("angular", "linear"):
            code = Code(read=lambda readings, loop, r=role: {r: rotation(loop.data.qpos[3:7]) @ readings[r]})
            yield Mistake(f"{role} in the world's frame", "frame", (role,), code)
        yield _changed("IMU turned by 90°", "frame", "angular gravity", lambda v: np.array([v[1], -v[0], v[2]]))
    yield _changed("angular's axes swapped", "frame", "angular", lambda values: values[[1, 0, 2]])


def _layouts(robot: Robot, rng: np.random.Generator) -> Iterator[Mistake]:
    for pair in (("linear", "angular"), ("position", "speed"), ("angular", "gravity"), ("gravity", "command")):

        def order(terms, pair=pair):
            one, other = ([term.role for term in terms].index(role) for role in pair)
            terms[one], terms[other] = terms[other], terms[one]
            return terms

        yield Mistake(f"{' and '.join(pair)} swapped", "swap", pair, Code(order=order))
    if robot.history > 1:
        usual = Code().stack
        yield Mistake("history reversed", "history", (), Code(stack=lambda frames: usual(frames[::-1])))
        yield Mistake("history by frame", "history", (), Code(stack=lambda frames: [*chain(*frames)]))
        yield Mistake("history of one frame", "history", (), Code(stack=lambda f: usual(f[-1:] * len(f))))


def _timings(robot: Robot, rng: np.random.Generator) -> Iterator[Mistake]:
    yield Mistake("rate doubled", "rate", (), Code(period=0.5))
    yield Mistake("rate halved", "rate", (), Code(period=2))
    yield Mistake("actions 3 steps late", "delay", ("action",), Code(delay=3))
    yield Mistake("actions 2 steps late", "delay", ("action",), Code(delay=2))
    yield Mistake("last action a step old", "delay", ("last",), Code(read=lambda _, loop: {"last": loop.actions[-2]}))
    code = Code(read=lambda _, loop: {"speed": loop.readings[-3:][0]["speed"]})
    yield Mistake("speed 2 steps late", "delay", ("speed",), code)


def mistakes(robot: Robot, seed: int) -> dict[str, Mistake]:
    """Those that `robot` can have, by name. The seed picks the joints."""
    rng, roles = np.random.default_rng(seed), {"action", *(term.role for term in robot.terms)}
    found = (mistake for group in (_orders, _values, _frames, _layouts, _timings) for mistake in group(robot, rng))
    return {mistake.name: mistake for mistake in found if roles.issuperset(mistake.roles)}


def is_named(robot: Robot, mistake: Mistake, cause: Mismatch) -> bool:
    names = {term.role: term.name for term in robot.terms} | {"action": "action"}
    return cause.kind == mistake.kind and (not mistake.roles or set(cause.terms) == set(map(names.get, mistake.roles)))
