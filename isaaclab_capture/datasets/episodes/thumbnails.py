"""Pictures reduced to their rough layout and colours, and the faults that can be undone on those."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from isaaclab_capture.data.arrays import HostArray, Integers
from isaaclab_capture.data.fields import FieldSpec

NOTICEABLE = 0.02
"""A difference of five levels in 255, which averaged noise and lossy video stay below."""

_CELLS = 12  # along each side
_POINTS = 3  # that are averaged along each side of a cell
_UPPER_QUARTILE = 0.75


@cache
def _grid(size: int) -> Integers:
    """Positions that are symmetric, so that a flipped picture has the flipped thumbnail."""
    count = _CELLS * _POINTS
    half = ((np.arange(count // 2) + 0.5) * size / count).astype(np.int64)
    return np.concatenate([half, size - 1 - half[::-1]])


def thumbnails(spec: FieldSpec, values: HostArray) -> HostArray:
    """(n,*spec.shape) pictures as new (n,12,12,3) float32. Bytes are put on 0 to 1."""
    frames = spec.newest_frame(values)
    count, height, width, channels = frames.shape
    points = frames[:, _grid(height)].take(_grid(width), axis=2).astype(np.float32)
    lines = points.reshape(count, _CELLS, _POINTS, -1).sum(axis=2)
    cells = lines.reshape(count, _CELLS, _CELLS, _POINTS, channels).sum(axis=3)
    cells /= _POINTS**2 * (255 if spec.dtype == "uint8" else 1)
    cells[~np.isfinite(cells)] = 0
    return np.asarray(cells[..., [0, 1, 2] if channels >= 3 else [0, 0, 0]])


def gaps(one: HostArray, other: HostArray) -> HostArray:
    """(...,12,12,3) to (...,12,12): the largest difference in each cell."""
    return np.asarray(np.abs(one - other).max(axis=-1))


def distance(one: HostArray, other: HostArray) -> float:
    """The difference that a quarter of the cells of two thumbnails reach. A moving object doesn't count."""
    return float(np.sort(gaps(one, other), axis=None)[int(_UPPER_QUARTILE * _CELLS**2)])


class ImageFault(NamedTuple):
    """A way in which a whole picture can be wrong, with the function that undoes it on (...,12,12,3) cells."""

    kind: str
    wording: str
    undo: Callable[[HostArray], HostArray]
    is_certain: bool = True


IMAGE_FAULTS = (
    ImageFault("flipped", "is upside down", lambda cells: cells[..., ::-1, :, :]),
    ImageFault("flipped", "is upside down, turned by half a turn", lambda cells: cells[..., ::-1, ::-1, :]),
    # A scene may well be set up the other way round.
    ImageFault("flipped", "looks mirrored", lambda cells: cells[..., ::-1, :], is_certain=False),
    ImageFault("colours", "has its colours inverted", lambda cells: 1 - cells),
    ImageFault("colours", "has red and blue swapped", lambda cells: cells[..., ::-1]),
)
