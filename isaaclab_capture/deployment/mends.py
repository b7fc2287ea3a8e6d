"""The mistakes that deployments make, each as the change that undoes it on a log, and in words."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import permutations, product
from typing import Literal

import numpy as np

from isaaclab_capture.data.arrays import Floats, HostArray, Integers
from isaaclab_capture.deployment import rotations
from isaaclab_capture.deployment.evidence import shifted
from isaaclab_capture.deployment.layout import ACTION, Layout, Part
from isaaclab_capture.deployment.reference import Reference

Kind = Literal[
    "joint_order", "offset", "scale", "sign", "swap", "frozen", "frame", "rate", "delay", "history", "unexplained"
]

RARE = 10.0
"""The price of a mistake that is seldom made, or that is one of many alike."""
_DEGREES = 180 / np.pi
_USUAL_FACTORS = (2, 4, 10, 20, _DEGREES)
_OTHER_FACTORS = (3, 6, 100, 1000)
_SLIP = 10  # times the base's speed may be off what its gait suggests, as when the robot steps in place
_MOST_TERMS = 12  # whose order is tried. A task without names may fall into dozens
_PERIODS = (2, 1 / 2, 4, 1 / 4, 3, 1 / 3, 10, 1 / 10, 1.5, 1 / 1.5)


@dataclass(frozen=True)
class Mend:
    kind: Kind
    terms: tuple[str, ...]
    message: str
    undo: Callable[[HostArray], HostArray] = np.copy
    """From the log's (T,C) frames to what training would have shown of the same motion."""
    price: float = 0.0
    """Evidence that it must make up for."""
    period: float = 1.0
    """Of the log's steps, in training's."""


def listed(parts: Sequence[Part]) -> str:
    """Such as "`joint_pos`, `joint_vel` and the action"."""
    *others, last = ("the action" if part.name == ACTION else f"`{part.name}`" for part in parts)
    return f"{', '.join(others)} and {last}" if others else last


def subject(parts: Sequence[Part], singular: str = "is", plural: str = "are") -> str:
    """`listed`, at the start of a sentence and with a verb."""
    text = listed(parts)
    return f"{text[0].upper()}{text[1:]} {plural if len(parts) > 1 else singular}"


def numbers(values: Floats) -> str:
    return f"[{', '.join(f'{value + 0:.3g}' for value in values)}]"


def channels_of(parts: Sequence[Part]) -> Integers:
    return np.concatenate([part.channels for part in parts])


def linear(
    kind: Kind,
    parts: Sequence[Part],
    message: str,
    channels: Integers | None = None,
    *,
    source: Integers | None = None,
    gain: float | Floats = 1.0,
    shift: float | Floats = 0.0,
    price: float = 0.0,
) -> Mend:
    """The true values of `channels`, by default all of the parts', are `frames[source] * gain + shift`."""
    changed = channels_of(parts) if channels is None else channels

    def undo(frames: HostArray) -> HostArray:
        mended = frames.copy()
        mended[:, changed] = frames[:, changed if source is None else source] * gain + shift
        return mended

    return Mend(kind, tuple(part.name for part in parts), message, undo, price)


def _sensed(layout: Layout) -> list[Part]:
    return [term for term in layout.terms if layout.is_moving[term.channels].any()]


def scales(reference: Reference, layout: Layout) -> Iterator[Mend]:
    attitude = [layout.attitude.part, layout.attitude.angular] if layout.attitude else []
    exactly_known = np.concatenate([layout.pairs.ravel(), *(part.channels for part in attitude)])
    for term in _sensed(layout):
        text = f"{subject([term])} negated. Multiply it by -1."
        if layout.attitude and term is layout.attitude.part and len(term.channels) == 3:
            text += " An accelerometer reads the opposite of gravity, and a misread quaternion can look the same."
        yield linear("sign", [term], text, gain=-1)
        for size, power in product((*_USUAL_FACTORS, *_OTHER_FACTORS), (1, -1)):
            factor, price = size**power, 0 if size in _USUAL_FACTORS else RARE
            if size <= _SLIP and len(term.channels) <= 4 and not np.isin(term.channels, exactly_known).any():
                continue
            text = (
                f"{subject([term])} about {1 / factor:.3g} times as large as in training. Multiply it by {factor:.3g}."
            )
            if factor == 1 / _DEGREES:
                text = f"{subject([term])} in degrees, where training has radians. Multiply it by pi / 180."
            elif layout.attitude and term is layout.attitude.part:
                text = f"{subject([term])} about {1 / factor:.3g} long, and 1 in training. Divide it by its length."
            yield linear("scale", [term], text, gain=factor, price=price)
    if joints := layout.parts_with(layout.joints[:, :2]):
        text = f"{subject(joints)} in degrees, where training has radians. Multiply them by pi / 180."
        yield linear("scale", joints, text, gain=1 / _DEGREES)

    action, scale = [layout.action], reference.action_scale
    yield linear("sign", action, "The action reaches the motors negated. Multiply it by -1 on the way.", gain=-1)
    mend = "Compare its scale with training's"
    if scale is not None:
        mend = f"Training multiplies it by {numbers(scale) if np.ptp(scale) > 1e-4 else f'{scale[0]:.3g}'}"
    for factor in (2, 1 / 2, 4, 1 / 4):
        text = f"The action moves the joints about {factor:g} times as far as in training. {mend}. "
        text += f"Far {'stiffer' if factor > 1 else 'softer'} motors can look the same."
        yield linear("scale", action, text, gain=factor)
    if scale is not None and scale.all() and abs(scale).max() < 2 / 3:
        yield linear("scale", action, f"The action reaches the motors unscaled. {mend}.", gain=1 / scale)
    if scale is not None and scale.all() and np.ptp(scale) > 0.2 * abs(scale).max():
        for one in {scale.min(), scale.max()}:
            text = f"The action has one scale for all joints, about {one:.3g}. {mend}."
            yield linear("scale", action, text, gain=one / scale, price=RARE)


def offsets(layout: Layout, frames: HostArray, training: Floats) -> Iterator[Mend]:
    for term in layout.others:
        shift = float(np.median(training[:, term.channels]) - np.median(frames[:, term.channels]))
        text = f"{subject([term])} off by about {-shift:.2g}. Add {shift:.2g}, or the offset that the task gives it."
        yield linear("offset", [term], text, shift=shift, price=RARE)


def echoes(layout: Layout, frames: HostArray, scale: HostArray) -> Iterator[Mend]:
    """The term that repeats the last action has each element from some element, scaled and shifted."""
    channels, answers = layout.echoes[:, 0], layout.answers[layout.echoes[:, 1]]
    parts, shown, wanted = layout.parts_with(channels), frames[1:, channels], frames[:-1, answers] * scale
    mend = "Give it the policy's raw answer from the step before."
    spread = shown - shown.mean(axis=0)
    gain = (spread * wanted).sum(axis=0) / ((spread**2).sum(axis=0) + 1e-30)
    shift = (wanted - shown * gain).mean(axis=0)
    yield linear("offset", parts, f"{subject(parts)} the last action plus an offset. {mend}", channels, shift=shift)
    text = f"{subject(parts)} the last action after scaling, or the motors' targets. {mend} "
    text += "If it has that, then the log's action is not the raw one."
    yield linear("scale", parts, text, channels, gain=gain, shift=shift, price=-1)  # rather than a round factor near it
    order = ((shown[:, None] - wanted[:, :, None]) ** 2).sum(axis=0).argmin(axis=1)
    if len(set(order.tolist())) == len(order):
        text = f"{subject(parts)} the last action in another joint order. {mend}"
        yield linear("joint_order", parts, text, channels, source=channels[order])
    for steps, text in (
        (1, f"{subject(parts)} the action from two steps before. {mend}"),
        (-1, f"{subject(parts)} the action of its own row. Log a copy of the observation, before the next is made."),
    ):
        yield Mend(
            "delay", tuple(part.name for part in parts), text, partial(_delayed, channels=channels, steps=-steps)
        )


def _delayed(frames: HostArray, channels: Integers, steps: int) -> HostArray:
    mended = frames.copy()
    mended[:, channels] = shifted(frames[:, channels], steps)
    return mended


def timings(reference: Reference, layout: Layout, clocked: float | None) -> Iterator[Mend]:
    """`clocked` is the log's period by its own times, in training's."""

    def rate(period: float, price: float) -> Mend:
        text = f"The loop runs at about {1 / period:.3g} times training's rate."
        if step := reference.time_step:
            text = f"The loop runs at about {1 / (period * step):.3g} Hz, and training at {1 / step:.3g} Hz. "
            text += f"Call the policy every {1000 * step:.3g} ms."
        return Mend("rate", (), text, price=price, period=period)

    for period in _PERIODS:
        yield rate(period, (0 if period in _PERIODS[:4] else RARE) + (0 if clocked is None else 3 * RARE))
    if clocked is not None and not 0.85 < clocked < 1.15:
        yield rate(clocked, -3 * RARE)  # the motion need only not contradict the clock
    joints = layout.parts_with(layout.joints[:, :2])
    groups = [[layout.action], *([part] for part in joints)]
    if layout.attitude:
        imu = [part for part in layout.body if part is layout.attitude.part or part is layout.attitude.angular]
        groups += [imu, *([part] for part in imu)]
    for parts, steps in product(groups, (2, 3, 4, 6)):
        late = f"about {steps} steps" + (
            f" ({1000 * steps * reference.time_step:.3g} ms)" if reference.time_step else ""
        )
        is_action = parts[0] is layout.action
        text = f"{subject(parts)} {late} older than the other terms. Look for a filter or a queue."
        if is_action:
            text = f"The action takes effect {late} later than in training, or all sensors are that late. Look for a "
            text += "filter or a queue, or train with that delay."
        undo = partial(_delayed, channels=channels_of(parts), steps=steps if is_action else -steps)
        yield Mend("delay", tuple(part.name for part in parts), text, undo, 0 if is_action else 2.5 * RARE)


def other_orders(layout: Layout) -> Iterator[tuple[list[Part], Mend]]:
    """The orders in which two terms have changed places, or one has gone past two or more."""
    terms = layout.terms
    for source, target in permutations(range(min(len(terms), _MOST_TERMS)), 2):
        swapped, moved = list(terms), list(terms)
        swapped[source], swapped[target] = terms[target], terms[source]
        moved.insert(target, moved.pop(source))
        for logged in [swapped] * (source < target) + [moved] * (abs(source - target) > 1):
            parts = [there for term, there in zip(terms, logged, strict=True) if term is not there]
            text = f"{subject(parts)} {'in that order' if logged is moved else 'swapped'}. "
            text += f"Training's order is {', '.join(term.name for term in terms)}."
            names = tuple(term.name for term, there in zip(terms, logged, strict=True) if term is not there)
            yield logged, Mend("swap", names, text, price=RARE * (logged is moved))


def swaps(layout: Layout) -> Iterator[Mend]:
    for logged, mend in other_orders(layout):
        yield replace(mend, undo=linear("swap", layout.terms, "", source=np.argsort(channels_of(logged))).undo)


def frames_of_reference(layout: Layout, frames: HostArray) -> Iterator[Mend]:
    vectors = [term for term in layout.body if len(term.channels) == 3]
    groups = [[term] for term in vectors]
    attitude = layout.attitude
    if attitude and len(attitude.part.channels) == 4:
        for shift, mend in ((1, "[3, 0, 1, 2]"), (-1, "[1, 2, 3, 0]")):
            text = f"{subject([attitude.part])} a quaternion with its w at the other end. Reorder it with {mend}."
            yield linear("frame", [attitude.part], text, source=np.roll(attitude.part.channels, shift))
        text = f"{subject([attitude.part])} the inverse of training's quaternion. Negate x, y and z."
        yield linear(
            "frame",
            [attitude.part],
            text,
            gain=np.roll([1.0, -1, -1, -1], 0 if attitude.has_w_first else -1),
            price=RARE,
        )
    elif attitude:
        imu = [term for term in vectors if term is attitude.part or term is attitude.angular]
        groups += [imu, vectors][: 1 + (len(vectors) > 2)]
        headings = np.cumsum(frames[:, attitude.angular.channels[2]]) * abs(attitude.turn).max()
        speeds = [term for term in vectors if term is not attitude.part]
        for parts in [[term] for term in speeds] + [speeds] * (len(speeds) > 1):
            text = (
                f"{subject(parts)} in the world's frame, where training has the body's. Rotate by the inverse of the "
            )
            text += "base's quaternion."
            for start in np.linspace(0, 2 * np.pi, 12, endpoint=False):
                undo = partial(_turned, parts=parts, angles=-start - headings)
                yield Mend("frame", tuple(part.name for part in parts), text, undo, -RARE / 2)  # MuJoCo gives it so
    for parts, axes in product(groups, rotations.AXES[1:]):
        if axes.trace() == -3 or (len(parts) > 1 and np.linalg.det(axes) < 0):  # a sensor is mounted by a rotation
            continue
        order, signs = abs(axes).argmax(axis=1), axes.sum(axis=1)
        wanted = ", ".join("-" * int(sign < 0) + "xyz"[axis] for axis, sign in zip(order, signs, strict=True))
        kind: Kind = "sign" if axes.trace() == 1 and abs(axes).trace() == 3 else "frame"
        text = f"{subject(parts)} in other axes than in training. Give ({wanted}) in place of (x, y, z)."
        channels = np.array([part.channels for part in parts])
        yield linear(kind, parts, text, channels, source=channels[:, order], gain=signs, price=1.5 * RARE)


def _turned(frames: HostArray, parts: Sequence[Part], angles: HostArray) -> HostArray:
    """About the vertical."""
    mended = frames.copy()
    for x, y, _ in (part.channels for part in parts):
        turned = (frames[:, x] + 1j * frames[:, y]) * np.exp(1j * angles[: len(frames)])
        mended[:, x], mended[:, y] = turned.real, turned.imag
    return mended


def misread_quaternion(layout: Layout, frames: HostArray) -> Mend | None:
    """Gravity that was worked out from a misread quaternion. It can't be undone, so it is compared with the gyro's.

    That must fit closely, and twice as well as gravity in any other axes. If gravity starts as it should, the robot
    may be on a slope or the gyro may be wrong, so it must also explain most of how gravity moves.
    """
    if layout.attitude is None or len(layout.attitude.part.channels) != 3:
        return None
    part, angular, turn = layout.attitude
    attitudes = rotations.integrate(frames[:, angular.channels] * abs(turn).max())
    logged, early = frames[:64, part.channels], attitudes[:64]
    true = rotations.gravity_of(early)
    rival = min(((logged - true @ axes) ** 2).mean() for axes in rotations.AXES)
    if logged[0] @ true[0] > 0.9:
        rival = min(rival, (logged - true).var(axis=0).mean(), logged.var(axis=0).mean() / 2)
    headed = rotations.multiply(rotations.about_vertical(np.linspace(-np.pi, np.pi, 360))[:, None], early)
    error, mend = min(
        (((rotations.gravity_of(headed @ reading.T) - logged) ** 2).mean(axis=(1, 2)).min(), mend)
        for mend, reading in rotations.MISREADINGS.items()
    )
    if error > min(rival / 2, 0.1**2):
        return None

    def undo(frames: HostArray) -> HostArray:
        mended = frames.copy()
        mended[:, part.channels] = rotations.gravity_of(attitudes[: len(frames)])
        return mended

    return Mend("frame", (part.name,), f"{subject([part])} worked out from a misread quaternion. {mend}.", undo)
