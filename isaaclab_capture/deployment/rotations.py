"""How gravity's direction and quaternions turn, and what a misread quaternion makes of gravity."""

from itertools import permutations, product

import numpy as np

from isaaclab_capture.data.arrays import Floats
from isaaclab_capture.scene.rotations import multiply

AXES = [
    np.eye(3)[list(order)] * np.array(signs)[:, None]
    for order in permutations(range(3))
    for signs in product((1, -1), repeat=3)
]
"""The 48 matrices that swap and negate axes, the identity first."""

_W_TO_END, _Z_TO_FRONT, _INVERSE = np.eye(4)[[1, 2, 3, 0]], np.eye(4)[[3, 0, 1, 2]], np.diag([1.0, -1, -1, -1])
MISREADINGS = {
    "The quaternion is x, y, z, w where the code takes it for w, x, y, z. Reorder it with [3, 0, 1, 2]": _W_TO_END,
    "The quaternion is w, x, y, z where the code takes it for x, y, z, w. Reorder it with [1, 2, 3, 0]": _Z_TO_FRONT,
    "It is rotated by the quaternion where it should be by its inverse. Negate x, y and z": _INVERSE,
}
"""What the code makes of a true w, x, y, z, each with its fix."""


def gravity_of(quaternions: Floats) -> Floats:
    """(...,3): the direction of gravity in the body's frame."""
    w, x, y, z = np.moveaxis(quaternions, -1, 0)
    return -np.stack([2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)], axis=-1)


def integrate(turns: Floats) -> Floats:
    """(T,4) attitudes of a body that starts upright, from its (T,3) angular speeds in radians a step."""
    halves = (turns[:-1] + turns[1:]) / 4
    angles = np.linalg.norm(halves, axis=1, keepdims=True)
    attitudes = np.vstack([[1.0, 0, 0, 0], np.hstack([np.cos(angles), halves * np.sinc(angles / np.pi)])])
    span = 1
    while span < len(attitudes):  # a running product, in log T passes
        attitudes[span:] = multiply(attitudes[:-span], attitudes[span:])
        span *= 2
    return attitudes


def _turns_of_quaternions() -> list[Floats]:
    attitudes, speeds = np.broadcast_arrays(np.eye(4)[:, None], np.eye(4)[None, 1:])
    in_body, in_world = multiply(attitudes, speeds) / 2, multiply(speeds, attitudes) / 2
    w_last = [np.roll(turn, -1, axis=(0, 2)) for turn in (in_body, in_world)]
    return [in_body, in_world, *w_last]


TURNS: dict[int, list[Floats]] = {3: [np.cross(np.eye(3)[:, None], np.eye(3)[None])], 4: _turns_of_quaternions()}
"""By the size K of an attitude, its (K,3,K) laws of change under each convention."""
