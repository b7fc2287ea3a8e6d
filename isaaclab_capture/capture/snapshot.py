"""What crosses from the training thread to the writer's."""

from dataclasses import dataclass, field
from typing import NamedTuple

import torch

from isaaclab_capture.capture.copier import Unpacker
from isaaclab_capture.capture.pool import Buffer
from isaaclab_capture.data.arrays import Array, to_host
from isaaclab_capture.data.fields import OBSERVATION, FieldSpec, Labels
from isaaclab_capture.data.moment import Moment


class CopiedImage(NamedTuple):
    """One stream's views."""

    spec: FieldSpec
    env_ids: tuple[int, ...]
    buffer: Buffer
    unpack: Unpacker
    labels: Labels | None
    statistics: Buffer | None = None
    """Set if a GPU has turned the floats into the bytes to show: the second result of `to_levels`."""


@dataclass(eq=False)
class Snapshot:
    """One captured step. The writer owns it from `bring_to_host` until it is handed back."""

    moment: Moment
    window: int
    """Which window it belongs to, counted from 1."""
    window_start: int
    """The global step at which that window opened."""
    actions: dict[str, Array]
    """Like `observations` and `poses`: (V,...) copies for the moment, which may still be on a GPU."""
    observations: dict[str, Array] = field(default_factory=dict)
    poses: dict[str, Array] = field(default_factory=dict)
    images: list[CopiedImage] = field(default_factory=list)
    buffers: list[Buffer] = field(default_factory=list)
    events: list[torch.cuda.Event] = field(default_factory=list)
    """The buffers are filled once all of these have happened."""
    nbytes: int = 0
    ends_window: bool = False

    def bring_to_host(self) -> None:
        """Wait for the GPU's copies and let go of all that is the GPU's, so that the writer makes no CUDA call."""
        while self.events:
            self.events.pop().synchronize()
        if self.actions or self.observations or self.poses:
            self._complete_moment()
            self.actions, self.observations, self.poses = {}, {}, {}

    def _complete_moment(self) -> None:
        """An observation that is among the images is not stored a second time."""
        drawn = {image.spec.name for image in self.images}
        self.moment.actions = {key: to_host(values) for key, values in self.actions.items()}
        self.moment.poses = {camera: to_host(values) for camera, values in self.poses.items()}
        self.moment.observations = {
            key: to_host(values) for key, values in self.observations.items() if f"{OBSERVATION}/{key}" not in drawn
        }
