"""Consecutive samples of which something is true."""

from collections.abc import Iterator

import numpy as np

from isaaclab_capture.data.arrays import Mask


def stretches_of(mask: Mask, fewest: int = 1) -> Iterator[tuple[int, int]]:
    """The start and the stop of each stretch of at least `fewest` True."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    starts, stops = edges[::2], edges[1::2]
    is_long = stops - starts >= fewest
    return zip(starts[is_long].tolist(), stops[is_long].tolist(), strict=True)
