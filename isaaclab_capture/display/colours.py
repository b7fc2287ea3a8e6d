"""The colours of the `annotated` style, which are chosen for reading."""

import math
import re
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from isaaclab_capture.data.arrays import HostArray
from isaaclab_capture.data.fields import Labels
from isaaclab_capture.display.grid import thinned
from isaaclab_capture.display.standard import Reading, combined_ids
from isaaclab_capture.display.tones import id_colours, to_bytes

Colour = tuple[int, int, int]
Range = tuple[float, float]

INVALID: Colour = (226, 92, 200)
NO_HIT: Colour = (72, 72, 72)

# Nine stops along viridis (public domain), turned round so that near is bright.
_STOPS = np.frombuffer(bytes.fromhex("fde725 addc30 5ec962 28ae80 21918c 2c728e 3b528b 472d7b 440154"), np.uint8)
DEPTH_COLOURS = np.stack(
    [np.interp(np.arange(256), np.linspace(0, 255, 9), _STOPS[channel::3]) for channel in range(3)], axis=-1
).astype(np.uint8)

_SAMPLE_SIDE = 96  # pixels; enough for a percentile
_DEPTH_PERCENTILES = (1, 98)  # so that a few stray hits don't use up the colours
_FLAT_MARGIN = 0.1  # of the distance, on each side, where all hits have the same
_RANGE_SLACK = 0.15  # of its width; a range that moves less is kept
_SPEED_PERCENTILE = 95  # edges of objects give a few far larger speeds
_FAR_TOO_LARGE = 4  # times the speeds; their colours would be faint


def depth_range(depth: HostArray, previous: Range | None) -> Range | None:
    """The distances that most hits lie between. `previous` is kept while it is close, so that colours hold still."""
    sample = thinned(depth, _SAMPLE_SIDE)
    hits = sample[sample > 0] if np.any(sample > 0) else depth[depth > 0]
    if not hits.size:
        return previous
    nearer = hits[hits < hits.max()]  # the farthest value is often a far plane that fills the sky
    low, high = map(float, np.percentile(nearer if nearer.size else hits, _DEPTH_PERCENTILES))
    if high <= low:
        low, high = (1 - _FLAT_MARGIN) * low, (1 + _FLAT_MARGIN) * high
    slack = _RANGE_SLACK * (high - low)
    if previous and abs(previous[0] - low) < slack and abs(previous[1] - high) < slack:
        return previous
    return low, high


def colour_depth(depth: HostArray, span: Range) -> NDArray[np.uint8]:
    """(V,H,W) to (V,H,W,3). Zero and less stand for a ray that hit nothing."""
    levels = (np.clip(depth.astype(np.float32), *span) - span[0]) * (255 / (span[1] - span[0]))
    colours = DEPTH_COLOURS.take(levels.astype(np.uint8), axis=0)
    colours[depth <= 0] = NO_HIT
    return colours


def motion_range(motion: HostArray, previous: Range | None) -> Range:
    """A power of two that the moving pixels reach. It grows at once, and shrinks only when far too large."""
    speeds = np.abs(motion[motion != 0].astype(np.float32))
    if not speeds.size:
        return previous or (-1.0, 1.0)
    limit = 2.0 ** math.ceil(math.log2(float(np.percentile(speeds, _SPEED_PERCENTILE))))
    return previous if previous and limit <= previous[1] <= _FAR_TOO_LARGE * limit else (-limit, limit)


def colour_motion(motion: HostArray, span: Range) -> NDArray[np.uint8]:
    """(V,H,W,2) to (V,H,W,3): grey at rest, with hue for the direction and strength for the speed."""
    flow = np.clip(motion.astype(np.float32), *span) / np.float32(span[1])
    axes = np.array([[127, -64, -64], [0, 110, -110]], np.float32)
    return np.asarray(np.clip(128 + flow @ axes, 0, 255), np.uint8)


MOTION_KEYS: list[tuple[Colour, str]] = [
    ((255, 64, 64), "+x"),
    ((1, 192, 192), "-x"),
    ((128, 238, 18), "+y"),
    ((128, 18, 238), "-y"),
]


def colour_plain(reading: Reading) -> NDArray[np.uint8]:
    """(V,H,W,3) as the standard style has it, but opaque."""
    if reading.tone.kind == "ids":
        return id_colours(combined_ids(reading.values))
    values = reading.values[..., :3]
    with np.errstate(over="ignore"):
        levels = to_bytes(values, reading.tone, np.empty(values.shape, np.float32), in_range=False)
    return np.broadcast_to(levels, (*levels.shape[:-1], 3)).astype(np.uint8)


def legend(reading: Reading, labels: Labels | None) -> list[tuple[Colour, str]]:
    """The colour and name of each id in view. `idToLabels` has ids as keys or, if colorized, RGBA tuples."""
    names = {}
    for key, label in dict(labels or {}).items():
        text = ", ".join(map(str, label.values())) if isinstance(label, Mapping) else str(label)
        names[tuple(map(int, key if isinstance(key, tuple) else re.findall(r"-?\d+", str(key))))[:3]] = text
    if reading.tone.kind == "ids":
        ids = np.unique(combined_ids(reading.values))
        entries = zip(id_colours(ids).tolist(), ids.tolist(), strict=True)
        return [((r, g, b), names.get((i,), f"id {i}")) for (r, g, b), i in entries]
    if not names or reading.values.dtype != np.uint8 or reading.values.shape[-1] < 3:
        return []
    packed = np.unique(reading.values[..., :3].astype(np.uint32) @ np.array([65536, 256, 1], np.uint32))
    colours = [(value >> 16, value >> 8 & 255, value & 255) for value in packed.tolist()]
    return [(colour, names[colour]) for colour in colours if colour in names]
