"""The values that a stream has shown, and by that measure whether a picture shows anything at all."""

import math

import numpy as np

from isaaclab_capture.checks.pictures.pixels import noise_in
from isaaclab_capture.data.arrays import Floats, HostArray, Mask
from isaaclab_capture.data.describe import shorter_side
from isaaclab_capture.data.fields import FieldSpec, Modality, Role

BYTE_WHITE = 255
_SMALLEST_PHOTO_SIDE = 32  # pixels; a smaller observation may be a grid of symbols
_MOST_SYMBOLS = 32  # bytes that stay below this are codes for things rather than brightness
# Both of white.
_NEARLY_BLACK = 0.012  # three levels of a byte
_MOST_NOISE = 0.1


def is_large(spec: FieldSpec) -> bool:
    return shorter_side(spec.shape) >= _SMALLEST_PHOTO_SIDE


def spread(pictures: HostArray) -> Floats:
    """(M,h,w,C) to (M,): the widest range that one channel has across the picture."""
    # Channels first for the second reduction, which NumPy would otherwise do three values at a time.
    highs = np.ascontiguousarray(pictures.max(axis=1).swapaxes(1, 2)).max(axis=2)
    lows = np.ascontiguousarray(pictures.min(axis=1).swapaxes(1, 2)).min(axis=2)
    return np.asarray(np.subtract(highs, lows, dtype=np.float64).max(axis=1))


class Exposure:
    """Follows one stream. It takes pictures as `plain` gives them."""

    def __init__(self, spec: FieldSpec) -> None:
        self.low = math.inf
        self.high = -math.inf
        self._spec = spec
        is_photo = spec.role is Role.SENSOR or (spec.frame_channels >= 3 and is_large(spec))
        self._uses_whole_bytes = spec.dtype == "uint8" and is_photo

    def follow(self, pictures: HostArray) -> None:
        self.low = min(self.low, float(pictures.min()))
        self.high = max(self.high, float(pictures.max()))

    def adopt(self, other: "Exposure") -> None:
        """Follow a stream that has shown the same pictures."""
        self.low = min(self.low, other.low)
        self.high = max(self.high, other.high)

    @property
    def white(self) -> float:
        """The magnitude of full brightness, as far as it is known."""
        return BYTE_WHITE if self._uses_whole_bytes else max(self.high, -self.low, 0.0)

    @property
    def holds_symbols(self) -> bool:
        """Then a picture of one value is as meaningful as any, unless that is 0."""
        return self._spec.dtype == "uint8" and self.white < _MOST_SYMBOLS

    def may_be_blank(self, parts: HostArray) -> Mask:
        """(M,): False where a part of each picture settles that it is not."""
        return spread(parts) <= _MOST_NOISE * self.white

    def is_blank(self, pictures: HostArray) -> Mask:
        """(M,): it has one colour, or one with only noise on it, or is nearly black."""
        if self.holds_symbols:
            return np.asarray(~pictures.any(axis=(1, 2, 3)))
        if self._spec.modality is not Modality.COLOUR:  # a wall close by is as smooth as noise, on the scale of depth
            return np.asarray(spread(pictures) == 0)
        colours = pictures[..., :3]
        is_dark = np.abs(colours).max(axis=(1, 2, 3)) <= _NEARLY_BLACK * self.white
        is_flat = spread(colours) <= np.minimum(noise_in(colours), _MOST_NOISE * self.white)
        return np.asarray(is_dark | is_flat)
