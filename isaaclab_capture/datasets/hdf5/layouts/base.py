"""What the reader of a layout gives."""

from typing import NamedTuple

from isaaclab_capture.datasets.format import Rollout
from isaaclab_capture.datasets.tracks import Track


class Layout(NamedTuple):
    name: str
    tracks: list[Track]
    rollout: Rollout | None = None
