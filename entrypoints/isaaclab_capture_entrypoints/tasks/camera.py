"""A camera sensor shaped like Isaac Lab's, which renders only when it is read."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch

from isaaclab_capture_entrypoints.tasks.simulation import Renderer


@dataclass(frozen=True)
class CameraData:
    """`output` holds the camera's own (N,H,W,C) buffers, which the next render overwrites."""

    output: dict[str, torch.Tensor]
    info: dict[str, Any]


class Camera:
    """Shows the joint positions in `pose`. `retouch` may change each new image in place."""

    def __init__(
        self,
        make_renderer: Callable[[], Renderer],
        pose: torch.Tensor,
        retouch: Callable[[dict[str, torch.Tensor]], None],
    ) -> None:
        self.pose = pose
        self._make_renderer = make_renderer
        self._retouch = retouch
        self._renderer: Renderer | None = None
        self._data_dirty = True  # Isaac Lab's name for "a read would have to render".

    def show(self, pose: torch.Tensor) -> None:
        """Take over `pose` (N,J), to be rendered at the next read."""
        self.pose = pose
        self._data_dirty = True

    @property
    def data(self) -> CameraData:
        if self._renderer is None:  # Made late: with thousands of envs the buffers are large.
            self._renderer = self._make_renderer()
            self._data = _describe(self._renderer)
        if self._data_dirty:
            self._renderer.draw(self.pose)
            self._retouch(self._data.output)
            self._data_dirty = False
        return self._data


def _describe(renderer: Renderer) -> CameraData:
    labels = {str(index): {"class": name} for index, name in enumerate(renderer.labels)}
    return CameraData(
        output={"rgb": renderer.rgb, "depth": renderer.depth, "semantic_segmentation": renderer.segmentation},
        info={"rgb": None, "depth": None, "semantic_segmentation": {"idToLabels": labels}},
    )
