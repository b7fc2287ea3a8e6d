"""Deciding how a stream's values become brightness, and applying that."""

import math
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from isaaclab_capture.data.arrays import HostArray
from isaaclab_capture.data.describe import COLOUR_WORDS, DEPTH_WORDS, ID_WORDS, has_word
from isaaclab_capture.display.grid import thinned

DEPTH_TYPES = frozenset({"depth", "distance_to_camera", "distance_to_image_plane"})

# Twenty colours that are far apart; larger ids get theirs from a hash.
_PALETTE = np.frombuffer(
    bytes.fromhex(
        "000000 e8453c 3fb950 f5d33d 3d7bf0 f58a2e a35be0 3fd6e8 ee5fc4 b4e35a "
        "f7b6c2 1f9e8f d5c2ff a9702f fff3b8 9c2743 a6f5c9 8a8f1f ffd0a1 5560b8"
    ),
    np.uint8,
).reshape(-1, 3)

_SAMPLE_SIDE = 64  # pixels; enough for a percentile
_BRIGHT_PERCENTILE = 99  # above it lie highlights and stray pixels
_STRAY_RATIO = 2  # a top value further above the bright ones than this is a stray
_SIGNED_SHARE = 0.1  # of the bright end; less below zero is a filter's overshoot
_MOST_OF_UNIT_RANGE = 1.5  # floats from 0 to 1, with highlights
_LEAST_OF_BYTE_RANGE = 32  # smaller values would be nearly black on a byte's scale
_MOST_EXPOSURE = 1e6  # keeps the tone curve finite
_LARGEST_EXPONENT = 127  # of a float32


class Tone(NamedTuple):
    """`scale` is the value that is shown as white; for `signed` and `motion`, its negative is black."""

    kind: Literal["linear", "depth", "signed", "motion", "hdr", "ids"]
    scale: float | None


def id_colours(ids: HostArray) -> NDArray[np.uint8]:
    """(...,) integers to (..., 3) colours that depend on the id alone. Only 0, the background, is black."""
    if ids.min() >= 0 and ids.max() < len(_PALETTE):
        return _PALETTE.take(ids.astype(np.intp, copy=False), axis=0)
    mixed = ids.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(31))) * np.uint64(0xBF58476D1CE4E5B9)
    channels = [(mixed >> np.uint64(shift)).astype(np.uint8) for shift in (56, 48, 40)]
    colours: NDArray[np.uint8] = (np.stack(channels, axis=-1) * np.uint16(3) // 4 + 64).astype(np.uint8)
    small = (ids >= 0) & (ids < len(_PALETTE))
    colours[small] = _PALETTE[ids[small]]
    return colours


def _ceiling(value: float) -> float:
    """The next power of two, so that a scale changes rarely."""
    return 2.0 ** min(math.ceil(math.log2(value)), _LARGEST_EXPONENT) if value > 0 else 1.0


class ToneChooser:
    """Chooses the tone of one stream. Its range only ever widens, so a dark frame never makes it flicker."""

    def __init__(self, sensor: str, data_type: str) -> None:
        self._name = data_type.lower()
        self._data_type = data_type
        # A policy's input is often normalised, whatever it is called.
        self._trust_name = sensor != "observation"
        self._low = 0.0
        self._high = 0.0
        self._bright = 0.0
        self._whole = True

    def choose(self, values: HostArray, low: float, high: float) -> Tone:
        """The tone for finite (V,H,W,C) `values`, whose extremes are given."""
        kind, channels = values.dtype.kind, values.shape[-1]
        is_byte = values.dtype == np.uint8
        self._low = min(self._low, low)
        if kind == "b":
            return Tone("linear", 1.0)
        if self._data_type in DEPTH_TYPES or (channels == 1 and not is_byte and has_word(self._data_type, DEPTH_WORDS)):
            if self._low >= 0 or (self._trust_name and self._data_type in DEPTH_TYPES):
                return Tone("depth", high if high > 0 else 1.0)
        elif self._data_type == "normals" and kind != "u":
            return Tone("signed", 1.0)
        elif self._data_type == "motion_vectors" and channels > 1:
            return Tone("motion", 1.0)
        elif self._holds_ids(values):
            return Tone("ids", None)
        if is_byte and not has_word(self._data_type, frozenset({"mask"})):
            return Tone("linear", 255.0)
        if high > self._high:
            self._widen(values, high)
        return self._by_range(kind == "f", channels)

    def _holds_ids(self, values: HostArray) -> bool:
        named, channels = has_word(self._data_type, ID_WORDS), values.shape[-1]
        if values.dtype.kind == "f":
            return named and channels == 1 and np.array_equal(values, np.rint(values))
        # Narrow integers are more often brightness, as from a thermal camera.
        return (named and channels <= 2) or (channels == 1 and values.itemsize > 2 and self._name != "rgb")

    def _widen(self, values: HostArray, high: float) -> None:
        """Track the brightest value, and a brightness that a few stray pixels can't move."""
        sample = thinned(values, _SAMPLE_SIDE)[..., :3]
        lit = sample[sample > 0]
        bright = float(np.percentile(lit, _BRIGHT_PERCENTILE)) if lit.size else high
        self._whole = self._whole and np.array_equal(lit, np.rint(lit))
        self._bright = max(self._bright, bright)
        # While the top belongs to strays, the next frame's bulk may still be brighter: look again then.
        self._high = min(high, _STRAY_RATIO * self._bright)

    def _by_range(self, is_float: bool, channels: int) -> Tone:
        if "hdr" in self._name:
            return Tone("hdr", _ceiling(self._bright))
        if -self._low > _SIGNED_SHARE * self._bright:
            return Tone("signed", _ceiling(max(-self._low, self._bright)))
        if is_float and self._bright <= _MOST_OF_UNIT_RANGE:
            return Tone("linear", 1.0)
        dark_colour = self._whole and has_word(self._data_type, COLOUR_WORDS)
        if self._bright <= 256 and (dark_colour or self._bright > _LEAST_OF_BYTE_RANGE):
            return Tone("linear", 255.0)
        if is_float and channels >= 3 and not self._whole:
            return Tone("hdr", _ceiling(self._bright))
        if is_float:
            return Tone("linear", _ceiling(self._bright))
        return Tone("linear", max(_ceiling(self._bright + 1) - 1, 1))


def to_bytes(view: HostArray, tone: Tone, scratch: NDArray[np.float32], in_range: bool) -> HostArray:
    """Finite (...,C) values as numbers whose whole part is the byte to show.

    The result is `view` itself or `scratch`, of the same shape. The float32 operations are those of
    `normalize_camera_output_for_display`, in its order, so that the bytes are the same to the last bit.
    """
    assert tone.scale is not None
    if tone == ("linear", 255.0) and view.dtype == np.uint8:
        return view
    values = view
    if tone.scale != 1:
        values = np.divide(view, np.float32(tone.scale), out=scratch, dtype=np.float32, casting="unsafe")
    gain = np.float32(255)
    if tone.kind in ("signed", "motion"):
        values = np.add(values, np.float32(1), out=scratch, dtype=np.float32, casting="unsafe")
        gain = np.float32(127.5)
    elif tone.kind == "hdr":
        # Reinhard's curve, with the stream's bright end at three quarters, then display gamma.
        exposed = np.clip(values, 0, _MOST_EXPOSURE, out=scratch, casting="unsafe")
        values = np.power(exposed / (exposed + np.float32(1 / 3)), np.float32(1 / 2.2), out=scratch)
    np.multiply(values, gain, out=scratch, dtype=np.float32, casting="unsafe")
    scratch += np.float32(0.5)
    return scratch if in_range else scratch.clip(0, 255, out=scratch)
