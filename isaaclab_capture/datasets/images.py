"""Pictures that are stored as JPEG or PNG files, one in each row."""

import io
from collections.abc import Callable, Iterable

import numpy as np
from PIL import Image

from isaaclab_capture.data.arrays import HostArray, Mask
from isaaclab_capture.datasets.limits import check_sample_size

_SIGNATURES = (b"\xff\xd8\xff", b"\x89PNG\r\n\x1a\n")

Flag = Callable[[str, str, str, int | None], None]
"""`DatasetFormat.flag`."""


def is_encoded(row: object) -> bool:
    """Whether a value is the bytes of a JPEG or PNG file."""
    if isinstance(row, np.ndarray) and row.ndim == 1 and row.dtype == np.uint8:
        row = row[:8].tobytes()
    return isinstance(row, bytes) and row.startswith(_SIGNATURES)


def decode_image(row: HostArray | bytes, name: str) -> HostArray | None:
    """The pixels of a JPEG or PNG, which zeros may follow; None if it is corrupt."""
    try:
        with Image.open(io.BytesIO(bytes(row)), formats=["JPEG", "PNG"]) as image:
            check_sample_size(name, image.width * image.height * len(image.getbands()))
            return np.asarray(image.convert("RGB") if image.mode == "P" else image)
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        return None


def first_picture(rows: Iterable[HostArray | bytes], name: str) -> HostArray | None:
    """The first of `rows` that can be decoded, if any is an image file."""
    pictures = (decode_image(row, name) for row in rows if is_encoded(row))
    return next((picture for picture in pictures if picture is not None), None)


class ImageDecoder:
    """Decodes the rows of one field of one track, and flags those that give no picture like `like`."""

    def __init__(self, name: str, like: HostArray, flag: Flag) -> None:
        self._name = name
        self._like = like
        self._flag = flag
        self._flagged: set[int] = set()

    def decode(self, rows: HostArray, offset: int, present: Mask) -> HostArray:
        """(n,) files to new (n,...) pictures. The (n,) `present` is cleared where there is none."""
        like = self._like
        pictures = np.zeros((len(rows), *like.shape), like.dtype)
        for i in np.flatnonzero(present).tolist():
            picture = None if rows[i] is None else decode_image(rows[i], self._name)
            if picture is not None and picture.shape == like.shape:
                pictures[i] = picture
                continue
            present[i] = False
            if offset + i not in self._flagged:  # a row at the edge of a block is read twice
                self._flagged.add(offset + i)
                if picture is None:
                    self._flag("corrupt", self._name, "the compressed image can't be decoded", offset + i)
                else:
                    self._flag("shape", self._name, f"is {picture.shape}, not {like.shape}", offset + i)
        return pictures
