"""A library's actions, in the form that a Gymnasium env declares."""

from typing import Any

import numpy as np
import torch
from gymnasium import Space, spaces

from isaaclab_capture.errors import ConfigError

# Envs also write "unbounded" as float32's largest value, and a library's `high - low` overflows on that.
_UNBOUNDED = 1e30


class Actions:
    """`space` is what a library is told: a Discrete from 0, or a flat float32 Box with finite bounds."""

    space: Any

    def __init__(self, declared: Space[Any], device: torch.device) -> None:
        self._device = device
        self._bounds: tuple[torch.Tensor, torch.Tensor] | None = None
        if isinstance(declared, spaces.Discrete):
            self.space = spaces.Discrete(int(declared.n))
            self._start, self._dtype = int(declared.start), torch.int64
        elif isinstance(declared, spaces.Box) and np.issubdtype(declared.low.dtype, np.floating):
            low, high = declared.low.reshape(-1), declared.high.reshape(-1)
            self._bounds = torch.tensor(low, device=device), torch.tensor(high, device=device)
            self._dtype = self._bounds[0].dtype
            self.space = spaces.Box(
                np.where(low > -_UNBOUNDED, low, np.minimum(high - 1, -1)).astype(np.float32),
                np.where(high < _UNBOUNDED, high, np.maximum(low + 1, 1)).astype(np.float32),
            )
        else:
            raise ConfigError(
                f"The action space {declared} is unsupported: only Discrete and a Box of floats are. "
                "Convert it first, such as with gymnasium.wrappers.TransformAction."
            )

    def __call__(self, actions: torch.Tensor) -> torch.Tensor:
        """A new tensor on the env's device, with the env's own dtype and bounds."""
        if actions.requires_grad or actions.dtype != self._dtype or actions.device != self._device:
            actions = actions.detach().to(self._device, self._dtype)
        return actions + self._start if self._bounds is None else actions.clamp(*self._bounds)
