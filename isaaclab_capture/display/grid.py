"""Placing views in a grid."""

import numpy as np

from isaaclab_capture.data.arrays import HostArray

BORDER = 2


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


def copy_pixels(target: HostArray, source: HostArray) -> None:
    """Copy (..., C) `source` into `target`; one channel fills them all."""
    if source.shape[-1] == target.shape[-1] and source.strides[-2] == source.shape[-1] * source.strides[-1]:
        np.copyto(target, source, casting="unsafe")
        return
    # NumPy's inner loop would be a single pixel long here; a pass for each channel is 7 times faster.
    for channel in range(target.shape[-1]):
        np.copyto(target[..., channel], source[..., channel % source.shape[-1]], casting="unsafe")


def thinned(images: HostArray, side: int) -> HostArray:
    """A view of (V,H,W,...) images with every n-th pixel, so that at least `side` are left along each axis."""
    _, height, width = images.shape[:3]
    return images[:, :: max(height // side, 1), :: max(width // side, 1)]
