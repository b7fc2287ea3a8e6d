"""Images among the observations: what the policy is really fed."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from isaaclab_capture.base.messages import inform
from isaaclab_capture.data.arrays import BARE_KEY, Array, leaves, to_host
from isaaclab_capture.data.axes import Axes
from isaaclab_capture.sources.image import Arrangement, Image
from isaaclab_capture.sources.include import Include

SENSOR = "observation"


def looks_like_image(values: Array) -> bool:
    """Whether a batch is big enough in two directions. A state history or a (T,4,4) stack of poses is not."""
    shape = tuple(values.shape[1:])
    if not 2 <= len(shape) <= 4 or 0 in shape:
        return False
    side = sorted(shape[-3:])[-2]
    if str(values.dtype).endswith("uint8"):
        return side >= (4 if len(shape) == 2 else 2)
    return side >= (16 if len(shape) == 2 else 5)


def _guess(key: str, values: Array) -> tuple[Arrangement, bool]:
    """The likeliest arrangement of (N,...) `values`, and whether another is plausible."""
    if values.ndim == 3:
        return Arrangement(), False
    first, height_or_width, last = values.shape[-3:]
    # The channels are the shorter end, unless only one end has a colour image's count.
    fits = [size in (1, 3) for size in (first, last)]
    channels_first = fits[0] if fits[0] != fits[1] else first < last
    channels, side = (first, last) if channels_first else (last, first)
    unsure = min(side, height_or_width) <= max(channels, 4)
    if channels in (1, 3) or any(word in key for word in ("rgba", "albedo", "segmentation", "motion")):
        return Arrangement(channels_first), unsure
    if channels == 4:
        alpha = to_host(values[0][..., 3, :, :] if channels_first else values[0][..., 3])
        opaque = values.ndim == 5 or bool(np.all(alpha == (1 if alpha.max() <= 1 else 255)))
        return Arrangement(channels_first, 4 if opaque else 1), True
    return Arrangement(channels_first, 1 if channels % 3 else 3), True


def _describe(arrangement: Arrangement) -> str:
    frames = {None: "", 1: ", as grey frames side by side", 3: ", as RGB frames side by side", 4: ", as RGBA"}
    return f"channels {'first' if arrangement.channels_first else 'last'}{frames[arrangement.channels_per_frame]}"


class ObservationSource:
    """Finds images in nested observations. An env without a batch axis is `batched=False`."""

    def __init__(
        self,
        include: Include,
        layouts: Mapping[str | None, Axes] | None,
        *,
        batched: bool = True,
        announce: bool = True,
    ) -> None:
        self._include = include
        self._layouts = layouts or {}
        self._batched = batched
        self._announce = announce
        self._known: dict[tuple[str, tuple[int, ...]], Arrangement | None] = {}

    def read(self, observation: Any) -> Iterator[Image]:
        for key, leaf in leaves(observation):
            key, values = key or BARE_KEY, leaf if self._batched else leaf[None]
            arrangement = self.arrangement(key, values)
            if arrangement is not None and self._include.takes(SENSOR, key):
                yield Image(SENSOR, key, values, arrangement)

    def arrangement(self, key: str, values: Array) -> Arrangement | None:
        """How the (N,...) observation `key` is read as an image, or None. It is decided once."""
        known = key, tuple(values.shape[1:])
        if known not in self._known:
            self._known[known] = self._decide(key, values)
        return self._known[known]

    def _decide(self, key: str, values: Array) -> Arrangement | None:
        named = key in self._layouts and 3 <= values.ndim <= 5
        if not named and not looks_like_image(values):
            return None
        if layout := self._layouts.get(key, self._layouts.get(None)):
            return Arrangement(layout.channels_first, layout.channels_per_frame)
        arrangement, unsure = _guess(key, values)
        if unsure and self._announce:
            inform(
                f"Assuming that {SENSOR}/{key}, of shape {tuple(values.shape[1:])}, has {_describe(arrangement)}. "
                f"To override: --capture_env_sensors_layout {key}=hwc or {key}=chw, with :1, :3 or :4 after it "
                "for the channels of one frame."
            )
        return arrangement

    def why_empty(self) -> str:
        shapes = ", ".join(f"{key} {shape}" for key, shape in self._known) or "no arrays"
        return f"no chosen observation has the shape of an image ({shapes})"
