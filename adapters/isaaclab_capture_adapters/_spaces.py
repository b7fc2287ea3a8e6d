"""Converting a Gymnasium env's observations and actions to the tensors and spaces that a library wants."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
from gymnasium import Space, spaces

from isaaclab_capture.data.describe import SMALLEST_CNN_INPUT, describe
from isaaclab_capture.data.fields import OBSERVATION, FieldSpec, Role
from isaaclab_capture.errors import ConfigError

# Envs also write "unbounded" as float32's largest value, and a library's `high - low` overflows on that.
_UNBOUNDED = 1e30

_Path = tuple[str | int, ...]
_Convert = Callable[[torch.Tensor], torch.Tensor]


class ActionConverter:
    """Turns a library's actions into the env's. Its `space` is a Discrete from 0, or a flat, finite float32 Box."""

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


@dataclass(frozen=True, kw_only=True)
class ImageLayout:
    """The dtype and the axes in which a library wants images."""

    keep_bytes: bool  # uint8 stays uint8 and channels last; otherwise it becomes float32 in [0, 1]
    floats_channels_first: bool


def as_tensor(value: Any) -> torch.Tensor:
    """A tensor that shares `value`'s memory where torch can: not if it is read-only or flipped."""
    if isinstance(value, torch.Tensor):
        return value
    array = np.asarray(value)
    return torch.from_numpy(array if array.flags.carray else array.copy())


def copy(value: torch.Tensor, device: torch.device, dtype: torch.dtype) -> torch.Tensor:
    """A detached `value.to(..., copy=True)` in half its time: after a simulator's step, every call is a cold one."""
    if value.requires_grad:
        value = value.detach()
    if value.dtype == dtype and value.device == device:
        return value.clone()
    return value.to(device, dtype, copy=True)  # "cuda" differs from "cuda:0", and yet would need no copy


def reshape(value: torch.Tensor, shape: tuple[int, ...]) -> torch.Tensor:
    """To (N, *shape), without a call into torch where it is that already."""
    return value if value.ndim and value.shape[1:] == shape else value.reshape(-1, *shape)


def has_groups(space: Any) -> bool:
    """Whether observations come in Isaac Lab's groups: `policy`, and perhaps `critic` and others."""
    return isinstance(space, spaces.Dict) and "policy" in space.spaces


class ObservationReader:
    """Reads one group of an observation, or all of it. Nested keys are joined by `/`.

    `space` is a Box, or a flat Dict of them: vectors are float32 (D,), images have three axes.
    """

    def __init__(self, space: Space[Any], images: ImageLayout, device: torch.device, group: str | None = None) -> None:
        root: _Path = ()
        if group is not None and isinstance(space, spaces.Dict):
            root, space = (group,), space[group]
        self._leaves: dict[str, tuple[_Path, _Convert]] = {}
        boxes: dict[str, Space[Any]] = {}
        for path, leaf in leaf_spaces(space, root):
            name = "/".join(map(str, path[len(root) :]))
            boxes[name], convert = _plan(leaf, path, images, device)
            self._leaves[name] = (path, convert)
        self.space: Any = boxes[""] if "" in boxes else spaces.Dict(boxes)

    def __call__(self, observation: Any, rows: torch.Tensor | None = None) -> Any:
        """A batch-first tensor, or a dict of them, that the caller owns. `rows` picks some of the envs."""
        result = {}
        for name, (path, convert) in self._leaves.items():
            value = observation
            for key in path:
                value = value[key]
            value = as_tensor(value)
            result[name] = convert(value if rows is None else value[rows])
        return result.get("", result)


def actor_and_critic(
    space: Space[Any], images: ImageLayout, device: torch.device
) -> tuple[ObservationReader, ObservationReader | None]:
    """Readers of what the policy sees, and of what only a critic sees if there is any."""
    if not isinstance(space, spaces.Dict) or not has_groups(space):
        return ObservationReader(space, images, device), None
    critic = ObservationReader(space, images, device, "critic") if "critic" in space.spaces else None
    return ObservationReader(space, images, device, "policy"), critic


def leaf_spaces(space: Any, path: _Path = ()) -> Iterator[tuple[_Path, Space[Any]]]:
    if isinstance(space, spaces.Dict | spaces.Tuple) and len(space):
        for key, part in space.items() if isinstance(space, spaces.Dict) else enumerate(space):
            yield from leaf_spaces(part, (*path, key))
    else:
        yield path, space


def _plan(space: Space[Any], path: _Path, images: ImageLayout, device: torch.device) -> tuple[spaces.Box, _Convert]:
    if isinstance(space, spaces.Discrete):
        values = torch.arange(int(space.start), int(space.start + space.n), device=device)
        return spaces.Box(0, 1, (len(values),)), partial(_one_hot, values)
    if not isinstance(space, spaces.Box):
        raise ConfigError(
            f"The {'/'.join(['observation', *map(str, path)])} space {space} is unsupported: only Box and Discrete "
            "are, alone or in a Dict or Tuple. Convert it first, such as with gymnasium.wrappers.FlattenObservation."
        )
    spec = describe_box(space)
    if spec.is_image:
        return _plan_image(space, spec, images, device)
    size = space.low.size
    with np.errstate(over="ignore"):  # float64's largest value stands for "unbounded"
        box = spaces.Box(space.low.astype(np.float32).reshape(size), space.high.astype(np.float32).reshape(size))
    return box, partial(_flat, size, device)


def _one_hot(values: torch.Tensor, x: torch.Tensor) -> torch.Tensor:
    return (x.to(values.device).reshape(-1, 1) == values).float()


def _flat(size: int, device: torch.device, x: torch.Tensor) -> torch.Tensor:
    return copy(reshape(x, (size,)), device, torch.float32)


@dataclass(frozen=True)
class _ConvertImage:
    """Like the other conversions it is no closure, so that an env can be pickled."""

    spec: FieldSpec
    device: torch.device
    dtype: torch.dtype
    scale: torch.Tensor | None
    channels_first: bool

    def __call__(self, x: torch.Tensor) -> torch.Tensor:
        # Axes are only relabelled, since every library copies once more into its own storage.
        x = copy(self.spec.channels_last(reshape(x, self.spec.shape)), self.device, self.dtype)
        if self.scale is not None:
            x.div_(self.scale)
        return x.permute(0, 3, 1, 2) if self.channels_first else x


def describe_box(space: spaces.Box, smallest_side: int = SMALLEST_CNN_INPUT) -> FieldSpec:
    """What a Box is to a network: an image only if a CNN can take it."""
    return describe(OBSERVATION, Role.OBSERVATION, space.low[None], smallest_side=smallest_side)


def _plan_image(
    space: spaces.Box, spec: FieldSpec, images: ImageLayout, device: torch.device
) -> tuple[spaces.Box, _Convert]:
    is_bytes = space.dtype == np.uint8
    dtype = torch.uint8 if is_bytes and images.keep_bytes else torch.float32
    channels_first = dtype == torch.float32 and images.floats_channels_first
    scale = torch.tensor(255.0, device="cpu") if is_bytes and not images.keep_bytes else None
    convert = _ConvertImage(spec, device, dtype, scale, channels_first)
    bounds = (np.zeros_like(space.low), np.full_like(space.high, 255)) if is_bytes else (space.low, space.high)
    low, high = (convert(as_tensor(bound))[0].cpu().numpy() for bound in bounds)
    return spaces.Box(low, high, dtype=low.dtype.type), convert
