"""Which fields are images."""

import re

import numpy as np

from isaaclab_capture.checks.detectors import Array
from isaaclab_capture.datasets.tracks import Key, field_name, is_action, is_numeric

_GEOMETRY = re.compile("depth|distance|disparity|normal(s|$)|range|position|xyz|point", re.IGNORECASE)


def as_images(key: Key, values: Array) -> Array | None:
    """(n, ...) values as an (n, H, W, C) view; None if they are no images, as poses and feature tables are not."""
    if not is_numeric(values) or values.ndim not in (3, 4) or is_action(key):
        return None
    pixels = values.dtype == np.uint8
    channels = range(1, 17) if pixels else (1, 3, 4, 6, 9, 12)  # frames may be stacked
    if values.ndim == 3:
        if not (pixels or "depth" in field_name(key).lower()):
            return None
        values = values[..., None]
    elif values.shape[1] < values.shape[3] and values.shape[1] in channels:
        values = values.transpose(0, 2, 3, 1)
    return values if min(values.shape[1:3]) >= (8 if pixels else 16) and values.shape[3] in channels else None


def may_show_sky(key: Key, images: Array) -> bool:
    """Whether the images measure geometry, which has no finite value where a ray hits nothing."""
    return images.shape[3] == 1 or _GEOMETRY.search(field_name(key)) is not None
