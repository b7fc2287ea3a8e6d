"""Images from `render()`."""

from collections.abc import Iterator, Sequence
from typing import Any

from isaaclab_capture.base.signals import reraise_if_from_handler
from isaaclab_capture.data.arrays import is_numeric
from isaaclab_capture.data.describe import describe_sensor
from isaaclab_capture.data.trees import Tree, as_array
from isaaclab_capture.simulators.base import Render
from isaaclab_capture.sources.image import Image, Skip, unshowable
from isaaclab_capture.sources.include import Include


class RenderSource:
    def __init__(self, render: Render | None, env_ids: Sequence[int], include: Include, skip: Skip) -> None:
        self._render = render
        self.env_ids = env_ids
        self._include = include
        self._skip = skip

    def read(self, observation: Tree = None) -> Iterator[Image]:
        if self._render is None or not self._include.takes("render", "rgb"):
            return
        try:
            frames = self._chosen(self._render())
            arrays = [as_array(frame) for frame in frames if frame is not None]
        except Exception as error:
            reraise_if_from_handler(error)
            self._skip("render/rgb", f"render() raised {type(error).__name__}: {error}")
            return
        if len(arrays) < len(frames):
            return
        if problem := unshowable((len(arrays), *arrays[0].shape)):
            self._skip("render/rgb", problem)
        elif is_numeric(arrays[0]):
            yield Image(describe_sensor("render", "rgb", tuple(arrays[0].shape), arrays[0].dtype), arrays)

    def _chosen(self, rendered: Any) -> list[object]:
        """The captured envs' frames, or the one that stands for all."""
        is_batch = isinstance(rendered, Sequence) or getattr(rendered, "ndim", 0) == 4
        if not is_batch:
            return [rendered]
        env_ids = self.env_ids if len(rendered) > 1 else [0]
        return [rendered[env_id] for env_id in env_ids]

    def why_empty(self) -> str:
        return "render() gives no image; make the env with render_mode='rgb_array'"
