"""A z-buffer in NumPy. Triangles are (F,3,3) float32: three corners each."""

import numpy as np

from isaaclab_capture.data.arrays import HostArray, Integers


def clipped(corners: HostArray, near: float) -> tuple[HostArray, Integers]:
    """What lies beyond z = `near`, as triangles, and for each the number of the one that it is a part of."""
    is_beyond = corners[:, :, 2] > near
    counts = is_beyond[:, 0].astype(np.int8) + is_beyond[:, 1] + is_beyond[:, 2]
    whole = np.flatnonzero(counts == 3)
    if len(whole) == len(corners):
        return corners, whole
    pieces, faces = [corners[whole]], [whole]
    for count in (1, 2):
        cut = np.flatnonzero(counts == count)
        alone = (is_beyond[cut] == (count == 1)).argmax(axis=1)  # on its side of the plane
        a, b, c = (corners[cut, (alone + turn) % 3] for turn in range(3))
        ab, ac = (a + (other - a) * ((near - a[:, 2:]) / (other[:, 2:] - a[:, 2:])) for other in (b, c))
        for piece in [(a, ab, ac)] if count == 1 else [(ab, b, c), (ab, c, ac)]:
            pieces.append(np.stack(piece, axis=1))
            faces.append(cut)
    return np.concatenate(pieces), np.concatenate(faces)


def _ranges(starts: HostArray, counts: HostArray) -> HostArray:
    """`range(start, start + count)` of each, end to end."""
    ends = np.cumsum(counts, dtype=np.int32)
    values: HostArray = np.arange(ends[-1] if len(ends) else 0, dtype=np.int32)
    values += np.repeat(starts - (ends - counts), counts)
    return values


def _pixel(coordinate: HostArray, size: int) -> HostArray:
    """The first one whose centre is not before `coordinate`."""
    first: HostArray = np.ceil(np.fmin(np.fmax(coordinate - 0.5, 0), size)).astype(np.int32)
    return first


def rasterise(corners: HostArray, size: int) -> tuple[HostArray, HostArray]:
    """The nearest triangle at each pixel of a square.

    Args:
        corners: x and y in pixels, and a nearness above 0 that is linear across the screen.

    Returns:
        (size,size) int32 numbers of triangles, and their float32 nearness, which is 0 where there is none.
    """
    order = np.argsort(corners[:, :, 1], axis=1) + 3 * np.arange(len(corners))[:, None]
    (x0, y0, w0), (x1, y1, w1), (x2, y2, w2) = corners.reshape(-1, 3).take(order.T, axis=0).transpose(0, 2, 1)
    top = _pixel(y0, size)
    heights = _pixel(y2, size) - top
    area = (x1 - x0) * (y2 - y0) - (x2 - x0) * (y1 - y0)
    heights[(area == 0) | (np.maximum(np.maximum(x0, x1), x2) < 0) | (np.minimum(np.minimum(x0, x1), x2) > size)] = 0
    per_x = ((w1 - w0) * (y2 - y0) - (w2 - w0) * (y1 - y0)) / area
    slopes = (x2 - x0) / (y2 - y0), (x1 - x0) / (y1 - y0), (x2 - x1) / (y2 - y1), (w2 - w0) / (y2 - y0)
    by_line = np.repeat(np.stack([x0, y0, w0, x1, y1, per_x, *slopes]), heights, axis=1)
    x0, y0, w0, x1, y1, per_x, long_slope, upper_slope, lower_slope, per_y = by_line

    # A span for each line of each triangle, from its long edge to one of the two others.
    lines = _ranges(top, heights)
    y = lines.astype(np.float32) + 0.5
    on_long = x0 + long_slope * (y - y0)
    on_short = x1 + np.where(y < y1, upper_slope, lower_slope) * (y - y1)
    left = _pixel(np.minimum(on_long, on_short), size)
    widths = _pixel(np.maximum(on_long, on_short), size) - left
    at_left = w0 + per_y * (y - y0) + per_x * (left.astype(np.float32) + 0.5 - on_long)

    across = _ranges(np.zeros_like(left), widths)
    # Positive floats sort as their bits do, so one maximum finds both the nearness and its triangle.
    keys = np.empty((len(across), 2), np.int32)
    keys[:, 0] = np.repeat(np.repeat(np.arange(len(corners), dtype=np.int32), heights), widths)
    keys[:, 1] = (np.repeat(at_left, widths) + np.repeat(per_x, widths) * across.astype(np.float32)).view(np.int32)
    nearest = np.zeros(size * size, "<i8")
    np.maximum.at(nearest, np.repeat(lines * size + left, widths) + across, keys.view("<i8")[:, 0])
    halves = nearest.view(np.int32).reshape(size, size, 2)
    return halves[..., 0], halves[..., 1].view(np.float32)
