"""How much of a quantity a prediction explains, in each stretch of a log.

Evidence is `-log` of the share that is left unexplained: 0 for a prediction that explains nothing, and below 0 only for
one that goes the wrong way. So a fallen robot, which nothing from training predicts, is evidence for nothing.
Arrays are float32, with N versions of a log, T steps and R quantities.
"""

import numpy as np

from isaaclab_capture.data.arrays import HostArray

STRETCH = 16
"""Steps."""
_EXACT = 0.03  # a share that counts as all explained
_TINY = 1e-18

Gains = tuple[float | HostArray, float | HostArray]
"""The least and the most by which a correct deployment may exceed a prediction, as its motors and loads differ."""


def shifted(values: HostArray, steps: int) -> HostArray:
    """(...,T,R) values as they were `steps` before, or will be if that is negative. The ends are repeated."""
    length = values.shape[-2]
    return values[..., np.clip(np.arange(length) - steps, 0, length - 1), :]


def stretches(values: HostArray) -> HostArray:
    """(...,T,R) as (...,T // STRETCH,STRETCH,R)."""
    count = values.shape[-2] // STRETCH
    return values[..., : count * STRETCH, :].reshape(*values.shape[:-2], count, STRETCH, values.shape[-1])


def centred(values: HostArray) -> HostArray:
    """`stretches`, each less its mean, which a payload or a slope would change."""
    values = stretches(values)
    return np.asarray(values - np.einsum("...tr->...r", values)[..., None, :] / STRETCH)


def _dot(one: HostArray, other: HostArray) -> HostArray:
    return np.asarray(np.einsum("...tr,...tr->...r", one, other))


def _evidence(quantity: HostArray, shared: HostArray, prediction: HostArray, gains: Gains) -> HostArray:
    """The evidence of each stretch, from its sums of squares and of products."""
    quantity, prediction = abs(quantity) + _TINY, abs(prediction) + _TINY
    gain = np.where(shared < 0, shared / prediction, np.clip(shared / prediction, *gains))
    left = 1 - gain * (2 * shared - gain * prediction) / quantity
    return np.asarray(-np.sign(shared) * np.log(np.clip(left, _EXACT, 1)))


def explained(quantity: HostArray, prediction: HostArray, gains: Gains = (1, 1)) -> HostArray:
    """(N,stretches,R), from two arrays of `stretches`."""
    return _evidence(_dot(quantity, quantity), _dot(quantity, prediction), _dot(prediction, prediction), gains)


def agreement(one: HostArray, other: HostArray, tolerance: float) -> HostArray:
    """(N,stretches,R), for two arrays of `stretches` that should be equal, and may both be noisy.

    Noise makes either seem larger. So their sizes count against them only if each one's fit to the other says so.
    """
    ones, shared, others = _dot(one, one), _dot(one, other), _dot(other, other)
    gains = 0, 1 + tolerance
    return np.asarray(np.minimum(_evidence(ones, shared, others, gains), _evidence(others, shared, ones, gains)))


def vector_explained(quantity: HostArray, prediction: HostArray, gains: Gains = (1, 1)) -> HostArray:
    """(N,stretches,1): the same for all R together, so that a component that hardly moves counts for little."""
    quantity, prediction = (values.reshape(*values.shape[:2], -1, 1) for values in (quantity, prediction))
    return np.asarray(explained(quantity, prediction, gains) * (quantity.shape[2] // STRETCH))


def late(values: HostArray) -> list[HostArray]:
    """`centred` (N,T,R) values without the last step: as they are, half a step late, and a step late.

    An action may take that long to reach the motors of a correct deployment.
    """
    now, before = centred(values[:, :-1]), centred(shifted(values, 1)[:, :-1])
    return [now, (now + before) / 2, before]


def best_of(evidence: list[HostArray]) -> HostArray:
    """Choose among several (N,stretches,R) arrays of evidence: for each of the N logs, the one with the most."""
    stacked = np.stack(evidence)
    return np.asarray(stacked[stacked.sum(axis=(2, 3)).argmax(axis=0), np.arange(stacked.shape[1])])


def accelerated(speed: HostArray, of_state: HostArray, of_action: HostArray, gains: Gains) -> HostArray:
    """(N,stretches,R): for the change of `speed`, predicted as the sum of the other two (N,T,R).

    What the speed itself explains is left out on both sides, since damping and noise differ between robots.
    """
    change, speed, of_state = centred(np.diff(speed, axis=1)), centred(speed[:, :-1]), centred(of_state[:, :-1])
    squares, damping = _dot(speed, speed) + _TINY, _dot(change, speed)
    whole = _dot(change, change) - damping**2 / squares
    found = []
    for push in late(of_action):
        force = of_state + push
        along = _dot(force, speed)
        shared, size = _dot(force, change) - along * damping / squares, _dot(force, force) - along**2 / squares
        found.append(_evidence(whole, shared, size, gains))
    return best_of(found)
