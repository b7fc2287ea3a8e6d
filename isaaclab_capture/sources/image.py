"""What a source hands over."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from isaaclab_capture.data.arrays import Array


class Arrangement(NamedTuple):
    """How one env's array is laid out. A leading axis of stacked frames is recognised from its rank."""

    channels_first: bool = False
    channels_per_frame: int | None = None
    """Channels that make one picture; None leaves that to the data type and the channel count."""


class Image(NamedTuple):
    """One output for all envs. `values` is the env's own buffer: read it at once, and never write to it."""

    sensor: str
    data_type: str
    values: Array | list[Array]
    """(N,H,W), (N,H,W,C) or as `arrangement` says; a list holds one array for each env that was asked for."""
    arrangement: Arrangement = Arrangement()
    labels: Mapping[Any, Any] | None = None
    """The sensor's `idToLabels`."""


# Told the name of an output that can't be used, and why.
Skip = Callable[[str, str], None]


class Source(Protocol):
    def read(self, observation: Any) -> Iterator[Image]:
        """The current images. Each is valid only until the next one is asked for."""

    def why_empty(self) -> str:
        """The reason that `read` gave nothing."""


def unshowable(shape: tuple[int, ...]) -> str | None:
    """Why a batch of this shape is no image, if it is none."""
    if len(shape) not in (3, 4) or 0 in shape:
        return f"its shape {shape} is neither (envs, height, width) nor (envs, height, width, channels)"
    return None


def channels_last(values: NDArray[Any], arrangement: Arrangement) -> tuple[NDArray[Any], int | None]:
    """Any image batch as (V,H,W,C), with stacked frames along C, and how many channels make one frame."""
    if values.ndim == 3:
        return values[..., None], 1
    if arrangement.channels_first:
        values = np.moveaxis(values, -3, -1)
    if values.ndim == 4:
        return values, arrangement.channels_per_frame
    views, _, height, width, channels = values.shape
    per_frame = arrangement.channels_per_frame or (channels if channels in (3, 4) else 1)
    return np.moveaxis(values, 1, 3).reshape(views, height, width, -1), per_frame
