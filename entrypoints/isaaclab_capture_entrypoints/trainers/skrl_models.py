"""Networks for skrl, which leaves them to its user."""

from itertools import pairwise
from typing import Any

import gymnasium as gym
import torch
from skrl.models.torch import CategoricalMixin, DeterministicMixin, GaussianMixin, Model
from skrl.utils.spaces.torch import unflatten_tensorized_space
from torch import nn

_CONTRAST = 10.0


class Centre(nn.Module):
    """A skrl preprocessor for flat images (N,D) in [0, 1], which takes away the running mean image.

    What moves then stands out. Dividing by each pixel's spread as well would be slower, and would magnify rare pixels.
    """

    mean: torch.Tensor
    count: torch.Tensor

    def __init__(self, size: Any, device: torch.device) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(gym.spaces.flatdim(size), device=device))
        self.register_buffer("count", torch.zeros((), dtype=torch.long))

    def forward(self, images: torch.Tensor, *, train: bool = False) -> torch.Tensor:
        if train or not self.count:
            self.count += len(images)
            self.mean.lerp_(images.mean(dim=0), len(images) / int(self.count))
        return torch.add(self.mean * -_CONTRAST, images, alpha=_CONTRAST)


class _Network(nn.Module):
    """From skrl's flat observation (N,D) to (N,outputs). Each (H,W,C) part goes through convolutions first."""

    def __init__(self, space: Any, outputs: int, layers: list[int], convolutions: list[int]) -> None:
        super().__init__()
        self._space = space if isinstance(space, gym.spaces.Dict) else gym.spaces.Dict(policy=space)
        self.encoders = nn.ModuleList(_encoder(part.shape, convolutions) for part in self._space.values())
        with torch.no_grad():
            features = self._encode(torch.zeros(1, gym.spaces.flatdim(space))).shape[1]
        hidden = [module for size in pairwise([features, *layers]) for module in (nn.Linear(*size), nn.ELU())]
        self.head = nn.Sequential(*hidden, nn.Linear(layers[-1], outputs))

    def _encode(self, flat: torch.Tensor) -> torch.Tensor:
        parts = unflatten_tensorized_space(self._space, flat)
        inputs = (parts[key].movedim(-1, 1) for key in self._space)
        return torch.cat([encoder(part) for encoder, part in zip(self.encoders, inputs, strict=True)], dim=1)

    def forward(self, flat: torch.Tensor) -> Any:
        return self.head(self._encode(flat))


class _Keypoints(nn.Module):
    """A spatial softmax: from (N,C,H,W) to (N,2C), the x and y at which each channel responds."""

    def forward(self, maps: torch.Tensor) -> torch.Tensor:
        weights = maps.flatten(2).softmax(dim=-1).view(maps.shape)
        rows, columns = (torch.linspace(-4, 4, side, device=maps.device) for side in maps.shape[2:])
        return torch.cat((weights.sum(dim=2) @ columns, weights.sum(dim=3) @ rows), dim=1)


def _encoder(shape: Any, convolutions: list[int]) -> nn.Module:
    """Small enough for a CPU. Positions are what control needs, and keypoints give them after few samples."""
    if len(shape) != 3:
        return nn.Identity()
    deeper = [module for size in pairwise(convolutions) for module in (nn.ELU(), nn.Conv2d(*size, 3, padding=1))]
    return nn.Sequential(nn.AvgPool2d(2), nn.Conv2d(shape[-1], convolutions[0], 4, stride=2), *deeper, _Keypoints())


class _Model(Model):  # type: ignore[misc]
    def __init__(self, env: Any, device: torch.device, network: _Network, log_std: float | None = None) -> None:
        Model.__init__(self, observation_space=env.observation_space, action_space=env.action_space, device=device)
        self.network = network
        self.log_std = None if log_std is None else nn.Parameter(torch.full((self.num_actions,), log_std))

    def compute(self, inputs: dict[str, Any], role: str = "") -> tuple[torch.Tensor, dict[str, Any]]:
        return self.network(inputs["observations"]), {"log_std": self.log_std}


class _Gaussian(GaussianMixin, _Model):  # type: ignore[misc]
    def __init__(self, *arguments: Any) -> None:
        _Model.__init__(self, *arguments)
        GaussianMixin.__init__(self)


class _Categorical(CategoricalMixin, _Model):  # type: ignore[misc]
    def __init__(self, *arguments: Any) -> None:
        _Model.__init__(self, *arguments)
        CategoricalMixin.__init__(self)


class _Value(DeterministicMixin, _Model):  # type: ignore[misc]
    def __init__(self, *arguments: Any) -> None:
        _Model.__init__(self, *arguments)
        DeterministicMixin.__init__(self)


def make_models(
    env: Any, device: torch.device, *, layers: list[int], convolutions: list[int], initial_log_std: float
) -> dict[str, Any]:
    """A policy and a value function that share no weights."""
    actor = _Network(env.observation_space, gym.spaces.flatdim(env.action_space), layers, convolutions)
    critic = _Network(env.observation_space, 1, layers, convolutions)
    if isinstance(env.action_space, gym.spaces.Discrete):
        policy: _Model = _Categorical(env, device, actor)
    else:
        policy = _Gaussian(env, device, actor, initial_log_std)
    return {"policy": policy, "value": _Value(env, device, critic)}
