"""Reading part of a chunk costs as much as all of it, so whole chunks are read and kept, if they fit."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from isaaclab_capture.data.arrays import HostArray

_MIN_SLAB_BYTES = 2**18  # a smaller read costs mostly the library's own time


class SlabCache:
    """Holds the slab of one array that was read last. A slab is some layers of chunks, of at most `most_bytes`."""

    def __init__(self, length: int, *, row_bytes: int, chunk_rows: int, most_bytes: int) -> None:
        size = max(1, row_bytes)
        chunks = math.ceil(_MIN_SLAB_BYTES / (chunk_rows * size))
        self._rows = max(1, min(chunks * chunk_rows, most_bytes // size))
        self._length = length
        self._start = -1
        self._values: HostArray | None = None

    def pieces(self, start: int, stop: int, load: Callable[[range], HostArray]) -> Iterator[HostArray]:
        """The rows from `start` up to `stop`, a slab's share at a time. `load` reads the rows of a slab."""
        for at in range(start - start % self._rows, stop, self._rows):
            if self._values is None or at != self._start:
                self._values = None  # freed before the next is read
                self._values = load(range(at, min(at + self._rows, self._length)))
                self._start = at
            # A copy, since a view would keep its slab alive.
            yield self._values[max(0, start - at) : stop - at].copy()


def joined(pieces: list[HostArray]) -> HostArray:
    return pieces[0] if len(pieces) == 1 else np.concatenate(pieces)
