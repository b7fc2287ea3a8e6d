"""Finding, among thousands of envs, the one whose picture is most like each other's."""

from functools import lru_cache

import numpy as np

from isaaclab_capture.checks.pictures.fingerprints import in_pieces
from isaaclab_capture.checks.pictures.pixels import differ, lines_of, plain
from isaaclab_capture.data.arrays import Array, HostArray, Integers, Mask, to_host

_LINES = 32  # so that a paddle or a hand is crossed wherever it is
_SKETCH_SIZE = 32  # numbers that stand for a picture; distances between them are right to about a quarter
_NEIGHBOURS = 16  # on each side in the order of one number. Exact copies are adjacent, and noisy ones near
_ENVS_AT_A_TIME = 128  # bounds the temporary memory


@lru_cache(maxsize=16)
def _weights(size: int) -> HostArray:
    generator = np.random.default_rng(0)  # its own: training's random numbers must stay untouched
    return generator.choice(np.array([-1, 1], np.float32), (size // _SKETCH_SIZE, _SKETCH_SIZE))


def _sketches(thumbnails: HostArray) -> HostArray:
    """(N,h,w,C) to (N,32): sums of the values with random signs."""
    flat = to_host(lines_of(thumbnails, _LINES)).reshape(len(thumbnails), -1)
    if flat.shape[1] < _SKETCH_SIZE:
        return flat.astype(np.float64)
    weights = _weights(flat.shape[1])
    groups = flat[:, : weights.size].reshape(len(flat), *weights.shape)
    return np.asarray(np.einsum("ngs,gs->ns", groups, weights, dtype=np.float32), np.float64)


def likeliest_twins(thumbnails: HostArray) -> Integers:
    """(N,h,w,C) with N of 2 or more, to (N,) other envs."""
    sketches = _sketches(thumbnails)
    count = len(sketches)
    order = np.argsort(sketches.sum(axis=1), kind="stable")
    ordered = sketches[order]
    width = min(2 * _NEIGHBOURS, count - 1)
    places = np.arange(count)[:, None]
    neighbours = np.clip(places - _NEIGHBOURS, 0, count - 1 - width) + np.arange(width)
    neighbours += neighbours >= places
    twins = np.empty(count, np.int64)
    for start in range(0, count, _ENVS_AT_A_TIME):
        piece = slice(start, start + _ENVS_AT_A_TIME)
        gaps = ordered[neighbours[piece]] - ordered[piece, None]
        nearest = np.einsum("nks,nks->nk", gaps, gaps).argmin(axis=1)
        twins[order[piece]] = order[np.take_along_axis(neighbours[piece], nearest[:, None], axis=1)[:, 0]]
    return twins


def look_alike(pictures: Array, envs: Integers, other_pictures: Array, other_envs: Integers) -> Mask:
    """(M,): two (N,H,W,C) have the same picture, but for noise, at each pair of envs."""
    same = np.ones(len(envs), bool)
    for piece in in_pieces(len(envs), pictures):
        same[piece] = ~differ(plain(pictures[envs[piece]]), plain(other_pictures[other_envs[piece]]))
    return same
