"""Quaternions as (...,4) arrays of w, x, y, z, and vectors as (...,3). All functions broadcast."""

import numpy as np

from isaaclab_capture.data.arrays import HostArray

IDENTITY = np.array([1.0, 0, 0, 0])


def normalised(quaternion: HostArray) -> HostArray:
    """Scale quaternions to length 1. One of length 0 becomes the identity."""
    length = np.linalg.norm(quaternion, axis=-1, keepdims=True)
    return np.where(length == 0, IDENTITY, quaternion / np.where(length == 0, 1, length))


def multiply(first: HostArray, second: HostArray) -> HostArray:
    w, v, other_w, other_v = first[..., :1], first[..., 1:], second[..., :1], second[..., 1:]
    scalar = w * other_w - (v * other_v).sum(axis=-1, keepdims=True)
    return np.concatenate([scalar, w * other_v + other_w * v + np.cross(v, other_v)], axis=-1)


def rotate(quaternion: HostArray, vector: HostArray) -> HostArray:
    twice = 2 * np.cross(quaternion[..., 1:], vector)
    rotated: HostArray = vector + quaternion[..., :1] * twice + np.cross(quaternion[..., 1:], twice)
    return rotated


def about(axis: HostArray, angle: HostArray) -> HostArray:
    """The turn by (...,1) radians about a unit `axis`."""
    return np.concatenate([np.cos(angle / 2), np.sin(angle / 2) * axis], axis=-1)


def matrix(quaternion: HostArray) -> HostArray:
    """(...,3,3), such that `points @ matrix` turns rows of points."""
    w, x, y, z = np.moveaxis(normalised(quaternion), -1, 0)
    rows = [
        (1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)),
        (2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)),
        (2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)),
    ]
    return np.moveaxis(np.array(rows), (0, 1), (-2, -1))


def from_matrix(turn: HostArray) -> HostArray:
    """The (4,) quaternion whose `matrix` is nearest to a (3,3) one."""
    skew = turn[[1, 2, 0], [2, 0, 1]] - turn[[2, 0, 1], [1, 2, 0]]
    trace = np.trace(turn)
    outer = np.block([[trace, skew], [skew[:, None], turn + turn.T - trace * np.eye(3)]])
    nearest: HostArray = np.linalg.eigh(outer)[1][:, -1]
    return nearest
