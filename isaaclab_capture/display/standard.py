"""The `standard` style: views in a grid, and nothing else."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from isaaclab_capture.data.arrays import HostArray
from isaaclab_capture.display.grid import BORDER, copy_pixels, grid_cells, grid_shape
from isaaclab_capture.display.tones import DEPTH_TYPES, Tone, ToneChooser, id_colours, to_bytes

MOST_PANELS = 64
_STRIP_VALUES = 2**16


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
        low, high = 0.0, 255.0
        if values.dtype != np.uint8 or values.shape[-1] == 1 or self._data_type in DEPTH_TYPES:
            low, high = float(values.min()), float(values.max())
        if not math.isfinite(high - low):
            invalid = ~np.isfinite(values)
            values = values.copy()
            np.putmask(values, invalid, 0)
            low, high = float(values.min()), float(values.max())
        return Reading(
            values, invalid, self._tones.choose(values, low, high), low, high, values.shape[2] // raw.shape[2]
        )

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
            for chosen, target in self._strips:
                views = values[chosen]
                if tone.kind == "ids":
                    target[...] = id_colours(combined_ids(views))
                    continue
                levels = to_bytes(views, tone, self._scratch[: len(views)], in_range)
                if levels.shape[-1] < 3:
                    levels = levels.astype(np.uint8, copy=False)
                copy_pixels(target[..., :2] if tone.kind == "motion" else target, levels)
        return self._grid

    def _lay_out(self, shape: tuple[int, ...]) -> None:
        """Split the grid into strips of views, small enough for the several passes over floats to stay in the cache."""
        self._shape = count, height, width, channels = shape
        size, cells = grid_cells(count, height, width)
        columns = grid_shape(count)[1]
        most = min(max(_STRIP_VALUES // (height * width * channels), 1), columns)
        self._grid = np.zeros((*size, max(channels, 3)), np.uint8)
        self._scratch = np.empty((most, height, width, channels), np.float32)
        self._strips: list[tuple[slice, NDArray[np.uint8]]] = []
        for row_start in range(0, count, columns):
            for start in range(row_start, row_end := min(row_start + columns, count), most):
                length, first = min(most, row_end - start), self._grid[cells[start]]
                strides = ((width + BORDER) * first.strides[1], *first.strides)
                self._strips.append((slice(start, start + length), as_strided(first, (length, *first.shape), strides)))


def combined_ids(values: HostArray) -> HostArray:
    """(..., 1 or 2) ids to (...,) integers."""
    ids = values[..., 0].astype(np.int64) if values.dtype.kind == "f" else values[..., 0]
    return ids if values.shape[-1] == 1 else ids.astype(np.int64) + (values[..., 1].astype(np.int64) << 32)
