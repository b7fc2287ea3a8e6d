"""The parts of a step that a task has names for."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from isaaclab_capture.data.arrays import Array


@dataclass(slots=True, kw_only=True)
class Terms:
    """The terms of the latest step, by kind and name. They may be the simulator's own buffers: none is written to."""

    termination: Mapping[str, Array] = field(default_factory=dict)
    """(N,) flags: the envs whose episode the term has just ended. Time limits are among them."""
