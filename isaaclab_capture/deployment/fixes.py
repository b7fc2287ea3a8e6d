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
from isaaclab_capture.deployment.layout import ACTION, ObservationLayout, TermChannels, channels_of, names_of
from isaaclab_capture.deployment.reference import Reference
from isaaclab_capture.scene.rotations import about, multiply

Kind = Literal[
    "joint_order", "offset", "scale", "sign", "swap", "frozen", "frame", "rate", "delay", "history", "unexplained"
]

RARE = 10.0
"""The penalty of a mistake that is seldom made, or that is one of many alike."""
_DEGREES = 180 / np.pi
_USUAL_FACTORS = (2, 4, 10, 20, _DEGREES)
_OTHER_FACTORS = (3, 6, 100, 1000)
_SLIP = 10  # times the base's speed may be off what its gait suggests, as when the robot steps in place
_MOST_TERMS = 12  # whose order is tried. A task without names may fall into dozens
_PERIODS = (2, 1 / 2, 4, 1 / 4, 3, 1 / 3, 10, 1 / 10, 1.5, 1 / 1.5)


@dataclass(frozen=True)
class Fix:
    """One known mistake: what to tell the user, and how to undo it on a log."""

    kind: Kind
    terms: tuple[str, ...]
    message: str
    undo: Callable[[HostArray], HostArray] = np.copy
    """From the log's (T,C) frames to what training would have shown of the same motion."""
    penalty: float = 0.0
    """Subtracted from the evidence that it restores, so that a rare mistake needs more."""
    period: float = 1.0
    """How long a step of the log takes, in training's steps."""


def listed(parts: Sequence[TermChannels]) -> str:
    """Name some terms, such as "`joint_pos`, `joint_vel` and the action"."""
    *others, last = ("the action" if part.name == ACTION else f"`{part.name}`" for part in parts)
    return f"{', '.join(others)} and {last}" if others else last


def subject(parts: Sequence[TermChannels], singular: str = "is", plural: str = "are") -> str:
    """`listed`, at the start of a sentence and with a verb."""
    text = listed(parts)
    return f"{text[0].upper()}{text[1:]} {plural if len(parts) > 1 else singular}"


def numbers(values: Floats) -> str:
    return f"[{', '.join(f'{value + 0:.3g}' for value in values)}]"


def linear(
    kind: Kind,
    parts: Sequence[TermChannels],
    message: str,
    channels: Integers | None = None,
    *,
    source: Integers | None = None,
    gain: float | Floats = 1.0,
    shift: float | Floats = 0.0,
    penalty: float = 0.0,
) -> Fix:
    """The true values of `channels`, by default all of the parts', are `frames[source] * gain + shift`."""
    changed = channels_of(parts) if channels is None else channels

    def undo(frames: HostArray) -> HostArray:
        fixed = frames.copy()
        fixed[:, changed] = frames[:, changed if source is None else source] * gain + shift
        return fixed

    return Fix(kind, names_of(parts), message, undo, penalty)


def scales(reference: Reference, layout: ObservationLayout) -> Iterator[Fix]:
    attitude = [layout.attitude.part, layout.attitude.angular] if layout.attitude else []
    exactly_known = np.r_[layout.pairs.ravel(), channels_of(attitude)]
    for term in layout.sensed:
        text = f"{subject([term])} negated. Multiply it by -1."
        if layout.attitude and term is layout.attitude.part and len(term.channels) == 3:
            text += " An accelerometer reads the opposite of gravity, and a misread quaternion can look the same."
        yield linear("sign", [term], text, gain=-1)
        for size, power in product((*_USUAL_FACTORS, *_OTHER_FACTORS), (1, -1)):
            factor, penalty = size**power, 0 if size in _USUAL_FACTORS else RARE
            if size <= _SLIP and len(term.channels) <= 4 and not np.isin(term.channels, exactly_known).any():
                continue
            text = (
                f"{subject([term])} about {1 / factor:.3g} times as large as in training. Multiply it by {factor:.3g}."
            )
            if factor == 1 / _DEGREES:
                text = f"{subject([term])} in degrees, where training has radians. Multiply it by pi / 180."
            elif layout.attitude and term is layout.attitude.part:
                text = f"{subject([term])} about {1 / factor:.3g} long, and 1 in training. Divide it by its length."
            yield linear("scale", [term], text, gain=factor, penalty=penalty)
    if joints := layout.parts_with(layout.joints[:, :2]):
        text = f"{subject(joints)} in degrees, where training has radians. Multiply them by pi / 180."
        yield linear("scale", joints, text, gain=1 / _DEGREES)

    action, scale = [layout.action], reference.action_scale
    yield linear("sign", action, "The action reaches the motors negated. Multiply it by -1 on the way.", gain=-1)
    fix = "Compare its scale with training's"
    if scale is not None:
        fix = f"Training multiplies it by {numbers(scale) if np.ptp(scale) > 1e-4 else f'{scale[0]:.3g}'}"
    for factor in (2, 1 / 2, 4, 1 / 4):
        text = f"The action moves the joints about {factor:g} times as far as in training. {fix}. "
        text += f"Far {'stiffer' if factor > 1 else 'softer'} motors can look the same."
        yield linear("scale", action, text, gain=factor)
    if scale is not None and scale.all() and abs(scale).max() < 2 / 3:
        yield linear("scale", action, f"The action reaches the motors unscaled. {fix}.", gain=1 / scale)
    if scale is not None and scale.all() and np.ptp(scale) > 0.2 * abs(scale).max():
        for one in {scale.min(), scale.max()}:
            text = f"The action has one scale for all joints, about {one:.3g}. {fix}."
            yield linear("scale", action, text, gain=one / scale, penalty=RARE)


def offsets(layout: ObservationLayout, frames: HostArray, training: Floats) -> Iterator[Fix]:
    for term in layout.others:
        shift = float(np.median(training[:, term.channels]) - np.median(frames[:, term.channels]))
        text = f"{subject([term])} off by about {-shift:.2g}. Add {shift:.2g}, or the offset that the task gives it."
        yield linear("offset", [term], text, shift=shift, penalty=RARE)


def echoes(layout: ObservationLayout, frames: HostArray, scale: HostArray) -> Iterator[Fix]:
    """The term that repeats the last action has each element from some element, scaled and shifted."""
    channels, answers = layout.echoes[:, 0], layout.answers[layout.echoes[:, 1]]
    parts, shown, wanted = layout.parts_with(channels), frames[1:, channels], frames[:-1, answers] * scale
    fix = "Give it the policy's raw answer from the step before."
    spread = shown - shown.mean(axis=0)
    gain = (spread * wanted).sum(axis=0) / ((spread**2).sum(axis=0) + 1e-30)
    shift = (wanted - shown * gain).mean(axis=0)
    yield linear("offset", parts, f"{subject(parts)} the last action plus an offset. {fix}", channels, shift=shift)
    text = f"{subject(parts)} the last action after scaling, or the motors' targets. {fix} "
    text += "If it has that, then the log's action is not the raw one."
    # Its penalty puts it ahead of a round factor near it.
    yield linear("scale", parts, text, channels, gain=gain, shift=shift, penalty=-1)
    order = ((shown[:, None] - wanted[:, :, None]) ** 2).sum(axis=0).argmin(axis=1)
    if len(set(order.tolist())) == len(order):
        text = f"{subject(parts)} the last action in another joint order. {fix}"
        yield linear("joint_order", parts, text, channels, source=channels[order])
    for steps, text in (
        (1, f"{subject(parts)} the action from two steps before. {fix}"),
        (-1, f"{subject(parts)} the action of its own row. Log a copy of the observation, before the next is made."),
    ):
        yield Fix("delay", names_of(parts), text, partial(_delayed, channels=channels, steps=-steps))


def _delayed(frames: HostArray, channels: Integers, steps: int) -> HostArray:
    fixed = frames.copy()
    fixed[:, channels] = shifted(frames[:, channels], steps)
    return fixed


def timings(reference: Reference, layout: ObservationLayout, clocked: float | None) -> Iterator[Fix]:
    """The fixes of rates and delays. `clocked` is the log's period by its own times, in training's steps."""

    def rate(period: float, penalty: float) -> Fix:
        text = f"The loop runs at about {1 / period:.3g} times training's rate."
        if step := reference.time_step:
            text = f"The loop runs at about {1 / (period * step):.3g} Hz, and training at {1 / step:.3g} Hz. "
            text += f"Call the policy every {1000 * step:.3g} ms."
        return Fix("rate", (), text, penalty=penalty, period=period)

    for period in _PERIODS:
        yield rate(period, (0 if period in _PERIODS[:4] else RARE) + (0 if clocked is None else 3 * RARE))
    if clocked is not None and not 0.85 < clocked < 1.15:
        yield rate(clocked, -3 * RARE)  # the motion need only not contradict the clock
    joints = layout.parts_with(layout.joints[:, :2])
    groups = [[layout.action], *([part] for part in joints)]
    if layout.attitude:
        imu = list(filter(layout.attitude.has, layout.body))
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
        yield Fix("delay", names_of(parts), text, undo, 0 if is_action else 2.5 * RARE)


def other_orders(layout: ObservationLayout) -> Iterator[tuple[list[TermChannels], Fix]]:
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
            yield logged, Fix("swap", names, text, penalty=RARE * (logged is moved))


def swaps(layout: ObservationLayout) -> Iterator[Fix]:
    for logged, fix in other_orders(layout):
        yield replace(fix, undo=linear("swap", layout.terms, "", source=np.argsort(channels_of(logged))).undo)


def frames_of_reference(layout: ObservationLayout, frames: HostArray) -> Iterator[Fix]:
    vectors = [term for term in layout.body if len(term.channels) == 3]
    groups = [[term] for term in vectors]
    attitude = layout.attitude
    if attitude and len(attitude.part.channels) == 4:
        for shift, fix in ((1, "[3, 0, 1, 2]"), (-1, "[1, 2, 3, 0]")):
            text = f"{subject([attitude.part])} a quaternion with its w at the other end. Reorder it with {fix}."
            yield linear("frame", [attitude.part], text, source=np.roll(attitude.part.channels, shift))
        text = f"{subject([attitude.part])} the inverse of training's quaternion. Negate x, y and z."
        gain = np.roll([1.0, -1, -1, -1], 0 if attitude.has_w_first else -1)
        yield linear("frame", [attitude.part], text, gain=gain, penalty=RARE)
    elif attitude:
        imu = list(filter(attitude.has, vectors))
        groups += [imu, vectors][: 1 + (len(vectors) > 2)]
        headings = np.cumsum(frames[:, attitude.angular.channels[2]]) * abs(attitude.turn).max()
        speeds = [term for term in vectors if term is not attitude.part]
        for parts in [[term] for term in speeds] + [speeds] * (len(speeds) > 1):
            text = f"{subject(parts)} in the world's frame, where training has the body's. "
            text += "Rotate by the inverse of the base's quaternion."
            for start in np.linspace(0, 2 * np.pi, 12, endpoint=False):
                undo = partial(_turned, parts=parts, angles=-start - headings)
                yield Fix("frame", names_of(parts), text, undo, -RARE / 2)  # MuJoCo gives it so
    for parts, axes in product(groups, rotations.AXES[1:]):
        if axes.trace() == -3 or (len(parts) > 1 and np.linalg.det(axes) < 0):  # a sensor is mounted by a rotation
            continue
        order, signs = abs(axes).argmax(axis=1), axes.sum(axis=1)
        wanted = ", ".join("-" * int(sign < 0) + "xyz"[axis] for axis, sign in zip(order, signs, strict=True))
        kind: Kind = "sign" if axes.trace() == 1 and abs(axes).trace() == 3 else "frame"
        text = f"{subject(parts)} in other axes than in training. Give ({wanted}) in place of (x, y, z)."
        channels = np.array([part.channels for part in parts])
        yield linear(kind, parts, text, channels, source=channels[:, order], gain=signs, penalty=1.5 * RARE)


def _turned(frames: HostArray, parts: Sequence[TermChannels], angles: HostArray) -> HostArray:
    """A copy of `frames`, with the vectors of `parts` turned about the vertical by (T,) `angles`."""
    fixed = frames.copy()
    for x, y, _ in (part.channels for part in parts):
        turned = (frames[:, x] + 1j * frames[:, y]) * np.exp(1j * angles[: len(frames)])
        fixed[:, x], fixed[:, y] = turned.real, turned.imag
    return fixed


def misread_quaternion(layout: ObservationLayout, frames: HostArray) -> Fix | None:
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
    headed = multiply(about(np.array([0, 0, 1]), np.linspace(-np.pi, np.pi, 360)[:, None, None]), early)
    error, fix = min(
        (((rotations.gravity_of(headed @ reading.T) - logged) ** 2).mean(axis=(1, 2)).min(), fix)
        for fix, reading in rotations.MISREADINGS.items()
    )
    if error > min(rival / 2, 0.1**2):
        return None

    def undo(frames: HostArray) -> HostArray:
        fixed = frames.copy()
        fixed[:, part.channels] = rotations.gravity_of(attitudes[: len(frames)])
        return fixed

    return Fix("frame", (part.name,), f"{subject([part])} worked out from a misread quaternion. {fix}.", undo)


def _unshifted(layout: ObservationLayout, observation: Floats) -> list[TermChannels]:
    """The terms whose older frames are not, at most steps, the newer ones of the step before."""
    found = []
    for term in layout.terms:
        older, newer = observation[1:, term.columns[1:]], observation[:-1, term.columns[:-1]]
        if np.isclose(older, newer, rtol=1e-4, atol=1e-6).all(axis=(1, 2)).mean() < 0.7:
            found.append(term)
    return found


def _keys(layout: ObservationLayout, depth: int, width: int) -> tuple[Integers, Integers, Integers]:
    """For each column: the number of its term, the age of its frame, and its element."""
    number, age, element = np.zeros((3, width), int)
    for index, term in enumerate(layout.terms):
        columns = term.columns
        if len(columns) == 1 and not layout.is_moving[term.channels].any() and columns.size % depth == 0:
            columns = columns.reshape(depth, -1)  # a command that never changed, so that its frames were all alike
        number[columns], (age[columns], element[columns]) = index, np.indices(columns.shape)
    return number, age, element


def _arrangements(layout: ObservationLayout, width: int) -> Iterator[tuple[Integers, Fix]]:
    """Other ways to lay out the same values, each as training's column for each of the log's."""
    with_history = [term for term in layout.terms if len(term.columns) > 1]
    example, names = with_history[0].columns, names_of(with_history)
    number, age, element = _keys(layout, len(example), width)
    is_by_frame = abs(example[0, 0] - example[1, 0]) > example.shape[1]
    ways = {
        f"{grouping}, {end} first": np.lexsort(keys(age * sign)[::-1])
        for end, sign in (("oldest", -1), ("newest", 1))
        for grouping, keys in (
            ("term by term", lambda ages: (number, ages, element)),
            ("frame by frame", lambda ages: (ages, number, element)),
            ("value by value", lambda ages: (number, element, ages)),
        )
    }
    trained = f"{'frame by frame' if is_by_frame else 'term by term'}, "
    trained += "newest first" if example[0, 0] < example[1, 0] else "oldest first"
    for way, columns in ways.items():
        yield columns, Fix("history", names, f"The history is laid out {way}. Lay it out as training does: {trained}.")
    if is_by_frame:  # then swapped terms shift as they should
        return
    for logged, fix in other_orders(layout):
        places = np.argsort([term.channels[0] for term in logged])
        yield np.argsort(places[number], kind="stable"), fix


def fix_history(layout: ObservationLayout, observation: Floats) -> tuple[Floats, Fix | None]:
    """The (T,D) `observation` with its columns where training has them, and the mistake if there was one."""
    broken = _unshifted(layout, observation)
    if not broken:
        return observation, None
    for columns, fix in _arrangements(layout, observation.shape[1]):
        if not _unshifted(layout, fixed := observation[:, np.argsort(columns)]):
            return fixed, fix
    frames = [observation[:, term.columns] for term in broken]
    how = "whose frames are not the values of the last steps"
    if all((values == values[:, :1]).all() for values in frames):
        how = "that repeats one frame"
    elif all((values[:, 1:] == values[0, 1:]).all() for values in frames):
        how = "whose older frames never change"
    text = f"{subject(broken, 'has', 'have')} a history {how}. Shift it by one frame at each step, as training does."
    return observation, Fix("history", names_of(broken), text)
