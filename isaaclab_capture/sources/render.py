"""Images from `render()`."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from isaaclab_capture.data.arrays import as_array, is_numeric
from isaaclab_capture.sources.image import Image, Skip, unshowable
from isaaclab_capture.sources.include import Include

# Gives a frame for each env (a sequence, which may render lazily), one frame for all, or None.
Render = Callable[[], Any]


class RenderSource:
    def __init__(self, render: Render | None, env_ids: Sequence[int], include: Include, skip: Skip) -> None:
        self._render = render
        self._env_ids = env_ids
        self._include = include
        self._skip = skip

    def read(self, observation: Any = None) -> Iterator[Image]:
        if self._render is None or not self._include.takes("render", "rgb"):
            return
        try:
            rendered = self._render()
            if isinstance(rendered, Sequence) or getattr(rendered, "ndim", 0) == 4:
                frames = [rendered[i] for i in (self._env_ids if len(rendered) > 1 else [0])]
            else:
                frames = [rendered]
            arrays = [as_array(frame) for frame in frames if frame is not None]
        except Exception as error:
            self._skip("render/rgb", f"render() raised {type(error).__name__}: {error}")
            return
        if len(arrays) < len(frames):
            return
        if problem := unshowable((len(arrays), *arrays[0].shape)):
            self._skip("render/rgb", problem)
        elif is_numeric(arrays[0]):
            yield Image("render", "rgb", arrays)

    def why_empty(self) -> str:
        return "render() gives no image; make the env with render_mode='rgb_array'"
