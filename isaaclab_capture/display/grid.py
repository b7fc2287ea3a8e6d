"""Placing views in a grid."""

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from isaaclab_capture.data.arrays import HostArray

BORDER = 2
_IN_EVERY_BYTE = 0x01010101  # a level times this is a word of four such bytes


def grid_shape(count: int) -> tuple[int, int]:
    """Rows and columns for `count` views."""
    columns = round(count**0.5)
    return -(-count // columns), columns


def grid_cells(count: int, height: int, width: int) -> tuple[tuple[int, int], list[tuple[slice, slice]]]:
    """The height and width of a grid, and where each view lies in it. A single view has no border."""
    border = BORDER if count > 1 else 0
    rows, columns = grid_shape(count)
    corners = [
        (border + i // columns * (height + border), border + i % columns * (width + border)) for i in range(count)
    ]
    size = (border + rows * (height + border), border + columns * (width + border))
    return size, [(slice(top, top + height), slice(left, left + width)) for top, left in corners]


class Strip:
    """Neighbouring views of an (H',W',C) `grid`, which are drawn at once. `first` is the top left one's cell."""

    def __init__(self, grid: NDArray[np.uint8], first: tuple[slice, slice], rows: int, columns: int) -> None:
        view = grid[first]
        height, width, _ = view.shape
        strides = ((height + BORDER) * view.strides[0], (width + BORDER) * view.strides[1], *view.strides)
        self.pixels = as_strided(view, (rows, columns, *view.shape), strides)
        """(rows, columns, H, W, C), in the grid's own memory."""
        self._words = _words(self.pixels)

    def draw_grey(self, levels: HostArray) -> None:
        """(rows, columns, H, W, 1) `levels` into an RGB grid, a word at a time as in `_copy_as_words`."""
        grey = levels[..., 0].astype(np.int32).view(np.uint32)  # floats convert faster to a signed type
        grey *= _IN_EVERY_BYTE
        self._words[...] = grey[..., :-1]
        self.pixels[..., -1, :] = levels[..., -1, :]


def copy_pixels(target: HostArray, source: HostArray) -> None:
    """Copy (..., W, C) `source` into `target`; one channel fills them all."""
    channels = target.shape[-1]
    if source.shape[-1] == channels and source.strides[-2] == channels * source.strides[-1]:
        np.copyto(target, source, casting="unsafe")
    elif _are_spaced_bytes(target, source):
        _copy_as_words(target, source)
    else:
        # NumPy's inner loop would be a single pixel long here; a pass for each channel is 7 times faster.
        for channel in range(channels):
            np.copyto(target[..., channel], source[..., channel % source.shape[-1]], casting="unsafe")


def _are_spaced_bytes(target: HostArray, source: HostArray) -> bool:
    """Whether `source` has RGB pixels with gaps between them, as when it is thinned or cut from RGBA."""
    is_rgb = source.shape == target.shape and target.shape[-1] == 3 and source.dtype == target.dtype == np.uint8
    return is_rgb and target.strides[-2:] == (3, 1) and source.strides[-1] == 1 and source.strides[-2] > 3


def _copy_as_words(target: HostArray, source: HostArray) -> None:
    """Four bytes at a time, which is three times faster. Each pixel overwrites the stray byte of the one before."""
    np.copyto(_words(target), _words(source))
    target[..., -1, :] = source[..., -1, :]


def _words(pixels: HostArray) -> HostArray:
    """A view of the four bytes that begin at each pixel of a line, but for the last."""
    *batch, width, _ = pixels.shape
    return as_strided(pixels, (*batch, width - 1, 4), pixels.strides).view(np.uint32)[..., 0]


def thinned(images: HostArray, side: int) -> HostArray:
    """A view of (V,H,W,...) images with every n-th pixel, so that at least `side` are left along each axis."""
    _, height, width = images.shape[:3]
    return images[:, :: max(height // side, 1), :: max(width // side, 1)]
