"""The `standard` style: views in a grid, and nothing else."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from isaaclab_capture.data.arrays import HostArray, aligned_array
from isaaclab_capture.display.grid import Strip, copy_pixels, grid_cells, grid_shape
from isaaclab_capture.display.tones import DEPTH_TYPES, Tone, ToneChooser, id_colours, to_bytes

MOST_PANELS = 64
_STRIP_VALUES = 2**18  # floats that stay in the cache from one pass over them to the next


@dataclass(frozen=True)
class Reading:
    """A frame's values, made ready to draw."""

    values: HostArray
    """(V,H,W,C) and finite. Stacked frames lie side by side, so C is at most 4."""
    invalid: NDArray[np.bool_] | None
    """(V,H,W,C), where the raw values were not finite; None if nowhere."""
    tone: Tone
    low: float
    high: float
    panels: int = 1
    """How many frames lie side by side."""

    @property
    def nonfinite(self) -> int:
        return 0 if self.invalid is None else int(np.count_nonzero(self.invalid))


def side_by_side(values: HostArray, per_frame: int) -> HostArray:
    """(V,H,W,T*C) to (V,H,T*W,C)."""
    views, height, width, channels = values.shape
    if channels == per_frame:
        return values
    if channels % per_frame:
        raise ValueError(f"its {channels} channels don't divide into frames of {per_frame}")
    if channels // per_frame > MOST_PANELS:
        raise ValueError(f"its {channels} channels would make more than {MOST_PANELS} pictures side by side")
    stacked = values.reshape(views, height, width, -1, per_frame)
    return stacked.transpose(0, 1, 3, 2, 4).reshape(views, height, -1, per_frame)


def _extremes(values: HostArray) -> tuple[float, float] | None:
    """The least and the greatest of (V,H,W,C) `values`, or None as soon as one is found that is not finite."""
    low, high = math.inf, -math.inf
    views = max(_STRIP_VALUES // values[0].size, 1)
    for start in range(0, len(values), views):
        strip = values[start : start + views]
        least, greatest = float(strip.min()), float(strip.max())
        if not math.isfinite(greatest - least):
            return None
        low, high = min(low, least), max(high, greatest)
    return low, high


def _zero_invalid(values: NDArray[np.float32]) -> tuple[HostArray, NDArray[np.bool_]]:
    """A copy with 0 for what is not finite, and where that is. Multiplying the bits is faster than a mask."""
    finite = np.isfinite(values)
    bits = values.view(np.int32) * finite
    return bits.view(np.float32), np.logical_not(finite, out=finite)


class StandardPainter:
    """Paints one stream. It remembers the stream's range, and reuses its buffers."""

    def __init__(self, sensor: str, data_type: str) -> None:
        self._data_type = data_type
        self._tones = ToneChooser(sensor, data_type)
        self._shape: tuple[int, ...] = ()

    def read(self, raw: HostArray, channels_per_frame: int | None = None) -> Reading:
        """Prepare (V,H,W,C) `raw` values, which are left as they are."""
        values = self._panels(raw, channels_per_frame)
        if values.dtype.kind == "f" and values.dtype != np.float32:
            with np.errstate(over="ignore"):
                values = values.astype(np.float32)
        invalid = None
        is_byte_colour = values.dtype == np.uint8 and values.shape[-1] > 1 and self._data_type not in DEPTH_TYPES
        extremes = (0.0, 255.0) if is_byte_colour else _extremes(values)
        if extremes is None:
            values, invalid = _zero_invalid(values)
            extremes = float(values.min()), float(values.max())
        low, high = extremes
        return Reading(
            values, invalid, self._tones.choose(values, low, high), low, high, values.shape[2] // raw.shape[2]
        )

    def read_levels(self, levels: HostArray, channels_per_frame: int | None) -> Reading:
        """Prepare (V,H,W,C) bytes that are already those to show."""
        return Reading(self._panels(levels, channels_per_frame), None, Tone("linear", 255.0), 0.0, 255.0)

    def _panels(self, raw: HostArray, per_frame: int | None) -> HostArray:
        channels = raw.shape[-1]
        if per_frame is None:
            if self._data_type == "albedo" and channels > 3:
                return raw[..., :3]
            if self._data_type == "motion_vectors":
                return raw[..., :2]
            if channels == 2 and "seg" in self._data_type and raw.dtype.kind == "i":
                return raw  # MuJoCo's pairs of an id and its kind
            per_frame = channels if channels in (1, 3, 4) else 1 if channels % 3 else 3
        return side_by_side(raw, per_frame)

    def paint(self, reading: Reading) -> NDArray[np.uint8]:
        """The (H',W',3 or 4) grid. The painter owns it, and overwrites it on the next call."""
        values, tone = reading.values, reading.tone
        if values.shape != self._shape:
            self._lay_out(values.shape)
        floor = 0 if tone.kind in ("linear", "depth") else -1
        in_range = tone.scale is not None and floor * tone.scale <= reading.low and reading.high <= tone.scale
        with np.errstate(over="ignore"):
            for chosen, strip, scratch in self._strips:
                views = values[chosen].reshape(scratch.shape)
                if tone.kind == "ids":
                    strip.pixels[...] = id_colours(combined_ids(views))
                    continue
                levels = to_bytes(views, tone, scratch, in_range)
                if levels.shape[-1] == 1:
                    strip.draw_grey(levels)
                elif tone.kind == "motion":
                    copy_pixels(strip.pixels[..., :2], levels.astype(np.uint8))
                else:
                    copy_pixels(strip.pixels, levels)
        return self._grid

    def _lay_out(self, shape: tuple[int, ...]) -> None:
        """Split the grid into as few strips as fit in the cache: whole rows of views, or else parts of one."""
        self._shape = count, height, width, channels = shape
        size, cells = grid_cells(count, height, width)
        columns = grid_shape(count)[1]
        most = min(max(_STRIP_VALUES // (height * width * channels), 1), count)
        self._grid = np.zeros((*size, max(channels, 3)), np.uint8)
        floats = aligned_array((most, height, width, channels), np.dtype(np.float32))
        self._strips: list[tuple[slice, Strip, NDArray[np.float32]]] = []
        start = 0
        while start < count:
            room = min(most, count - start)
            across = min(room, columns - start % columns)
            down = room // columns if across == columns else 1
            length = down * across
            strip = Strip(self._grid, cells[start], down, across)
            scratch = floats[:length].reshape(down, across, height, width, channels)
            self._strips.append((slice(start, start + length), strip, scratch))
            start += length


def combined_ids(values: HostArray) -> HostArray:
    """(..., 1 or 2) ids to (...,) integers."""
    ids = values[..., 0].astype(np.int64) if values.dtype.kind == "f" else values[..., 0]
    return ids if values.shape[-1] == 1 else ids.astype(np.int64) + (values[..., 1].astype(np.int64) << 32)
