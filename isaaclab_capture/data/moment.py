"""The small values that go with the frames of one captured step."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(eq=False)
class Moment:
    """One captured reset or step. The arrays are (V,), for the envs in `env_ids`."""

    global_step: int
    episode: int
    step: int
    env_ids: tuple[int, ...]
    episodes: NDArray[np.int64]
    steps: NDArray[np.int64]
    rewards: NDArray[Any] | None
    """None at a call of `reset()`."""
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    actions: dict[str, NDArray[Any]] = field(default_factory=dict)
    """(V,...) by key, which is "" for a bare array. Filled only if a sink sets `needs_actions`."""
