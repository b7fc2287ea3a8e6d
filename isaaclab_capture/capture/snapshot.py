"""What crosses from the training thread to the writer's."""

from dataclasses import dataclass, field
from typing import NamedTuple

import torch

from isaaclab_capture.capture.copier import Reader
from isaaclab_capture.capture.pool import Buffer
from isaaclab_capture.data.arrays import Array, to_host
from isaaclab_capture.data.fields import OBSERVATION, FieldSpec, Labels
from isaaclab_capture.data.moment import Moment


class CopiedImage(NamedTuple):
    """One stream's views."""

    spec: FieldSpec
    env_ids: tuple[int, ...]
    buffer: Buffer
    reader: Reader
    labels: Labels | None


@dataclass(eq=False)
class Snapshot:
    """One captured step. The writer owns it from `submit` until it is handed back."""

    moment: Moment
    window: int
    """Which window it belongs to, counted from 1."""
    actions: dict[str, Array]
    """Like `observations` and `poses`: (V,...) copies for the moment, which may still be on a GPU."""
    observations: dict[str, Array] = field(default_factory=dict)
    poses: dict[str, Array] = field(default_factory=dict)
    images: list[CopiedImage] = field(default_factory=list)
    buffers: list[Buffer] = field(default_factory=list)
    events: list[torch.cuda.Event] = field(default_factory=list)
    """The buffers are filled once all of these have happened."""
    nbytes: int = 0

    def complete_moment(self) -> None:
        """Bring the numbers to the host. An observation that is among the images is not stored a second time."""
        drawn = {image.spec.name for image in self.images}
        self.moment.actions = {key: to_host(values) for key, values in self.actions.items()}
        self.moment.poses = {camera: to_host(values) for camera, values in self.poses.items()}
        self.moment.observations = {
            key: to_host(values) for key, values in self.observations.items() if f"{OBSERVATION}/{key}" not in drawn
        }
