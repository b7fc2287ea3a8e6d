"""What a source hands over."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple, Protocol

from isaaclab_capture.data.arrays import Array
from isaaclab_capture.data.fields import FieldSpec, Labels
from isaaclab_capture.data.trees import Tree


class Image(NamedTuple):
    """One output for all envs. `values` is the env's own buffer: read it at once, and never write to it."""

    spec: FieldSpec
    values: Array | list[Array]
    """(N, *spec.shape); a list holds one array for each env that was asked for."""
    labels: Mapping[str, Labels] | None = None
    """Those of the camera, by data type."""
    env_ids: tuple[int, ...] | None = None
    """Set if `values` is a copy that holds only these envs."""


# Told the name of an output that can't be used, and why.
Skip = Callable[[str, str], None]


class Source(Protocol):
    def read(self, observation: Tree) -> Iterator[Image]:
        """The current images, which are valid until the env's next call."""

    def why_empty(self) -> str:
        """The reason that `read` gave nothing."""


def unshowable(shape: tuple[int, ...]) -> str | None:
    """Why a camera's batch of this shape is no image, if it is none."""
    if len(shape) not in (3, 4) or 0 in shape:
        return f"its shape {shape} is neither (envs, height, width) nor (envs, height, width, channels)"
    return None
