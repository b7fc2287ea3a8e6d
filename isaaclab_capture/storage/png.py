"""A PNG encoder for the hot path: the Up filter in NumPy, then ISA-L."""

import struct
from functools import lru_cache

import numpy as np
from isal import isal_zlib
from numpy.typing import NDArray
from zlib_ng import zlib_ng

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_COLOUR_TYPES = {3: 2, 4: 6}
_UP = 2
_ZLIB_HEADER = b"\x78\x01"
_RAW_DEFLATE = -15
_SAMPLE_EVERY = 17  # rows; a prime, so that it does not keep pace with the views of a grid
_FLAT_RATIO = 30  # a sample that shrinks so many times is a flat render, and no camera's


def _chunk(kind: bytes, data: bytes) -> tuple[bytes, ...]:
    return struct.pack(">I", len(data)), kind, data, struct.pack(">I", isal_zlib.crc32(data, isal_zlib.crc32(kind)))


_END = b"".join(_chunk(b"IEND", b""))


@lru_cache
def _head(height: int, width: int, channels: int) -> bytes:
    header = struct.pack(">IIBBBBB", width, height, 8, _COLOUR_TYPES[channels], 0, 0, 0)
    return b"".join((_SIGNATURE, *_chunk(b"IHDR", header)))


def _deflate(rows: NDArray[np.uint8]) -> bytes:
    """ISA-L is the fastest by far, but wastes bits on long runs: it makes a flat render up to twice as large.

    So where a sample of the rows shrinks to almost nothing, zlib-ng takes over, which is quick on just such data.
    """
    sample = rows[::_SAMPLE_EVERY].tobytes()
    if len(isal_zlib.compress(sample, 1, _RAW_DEFLATE)) * _FLAT_RATIO < len(sample):
        return zlib_ng.compress(rows.data, 2)
    checksum = struct.pack(">I", zlib_ng.adler32(rows.data))  # six times as fast as ISA-L's own
    return b"".join((_ZLIB_HEADER, isal_zlib.compress(rows.data, 1, _RAW_DEFLATE), checksum))


def encode_png(pixels: NDArray[np.uint8]) -> bytes:
    """(H,W,3 or 4) bytes to a PNG file."""
    height, width, channels = pixels.shape
    rows = pixels.reshape(height, -1)
    filtered = np.empty((height, 1 + width * channels), np.uint8)
    filtered[:, 0] = _UP
    filtered[0, 1:] = rows[0]
    np.subtract(rows[1:], rows[:-1], out=filtered[1:, 1:])
    return b"".join((_head(height, width, channels), *_chunk(b"IDAT", _deflate(filtered)), _END))
