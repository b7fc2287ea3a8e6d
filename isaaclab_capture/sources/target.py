"""The env under watch, as far as the core needs to know it."""

from dataclasses import dataclass
from typing import Any

from isaaclab_capture.data.episodes import Autoreset
from isaaclab_capture.sources.render import Render


@dataclass(frozen=True, kw_only=True)
class Target:
    num_envs: int
    autoreset: Autoreset
    scene: Any
    """What holds `sensors`, or None."""
    render: Render | None
    batched: bool
    """Whether observations and actions have the envs along their first axis."""
