"""Display on torch tensors: the two public functions, and what a GPU does of the work of `tones` and `standard`."""

import torch

from isaaclab_capture.data.arrays import Array
from isaaclab_capture.display.grid import grid_cells
from isaaclab_capture.display.tones import DEPTH_TYPES
from isaaclab_capture.errors import ConfigError

SELF_SCALED_TYPES = DEPTH_TYPES | {"normals"}
"""A camera's outputs whose tone depends on no earlier frame."""

_LEAST_FLOAT = 1e-45


def normalize_camera_output_for_display(tensor: torch.Tensor, data_type: str) -> torch.Tensor:
    """Scale a camera's (N,H,W,C) output to a new float32 tensor, in which [0, 1] is black to white.

    Non-finite values count as 0. `albedo` and `motion_vectors` come back with three channels.
    """
    # Without a device, `as_tensor` would move it to the program's default one.
    values = torch.as_tensor(tensor, device=getattr(tensor, "device", "cpu")).float().nan_to_num(0.0, 0.0, 0.0)
    if data_type in DEPTH_TYPES:
        peak = values.max()
        return values / peak if peak > 0 else values
    if data_type == "normals":
        return (values + 1) / 2
    if data_type == "motion_vectors":
        return torch.nn.functional.pad((values[..., :2].clamp(-1, 1) + 1) / 2, (0, 1))
    return (values[..., :3] if data_type == "albedo" else values) / 255


def make_camera_output_grid(images: torch.Tensor) -> torch.Tensor:
    """Tile (N,H,W,C) images into one new (C,H',W') tensor of the same dtype; one channel becomes three."""
    if images.ndim != 4 or not len(images):
        raise ConfigError(f"Images of shape {tuple(images.shape)} make no grid. Pass (N,H,W,C) with N of 1 or more.")
    count, height, width, channels = images.shape
    size, cells = grid_cells(count, height, width)
    grid = images.new_zeros((3 if channels == 1 else channels, *size))
    for image, (rows, columns) in zip(images, cells, strict=True):
        grid[:, rows, columns] = image.permute(2, 0, 1)
    return grid


def to_levels(views: Array, data_type: str) -> tuple[torch.Tensor, torch.Tensor]:
    """The bytes that the `standard` style shows for floats, computed on their device without a wait.

    Args:
        views: (V,...) floats, which are left as they are.
        data_type: One of `SELF_SCALED_TYPES`.

    Returns:
        New (V,...) bytes, and a (1,2) float64 tensor: how many values were not finite, and the largest of the others.
    """
    views = torch.as_tensor(views, device=getattr(views, "device", "cpu")).detach().float()
    values = views.nan_to_num(0.0, 0.0, 0.0)
    nonfinite, peak = (values != views).sum(dtype=torch.float64), values.max()
    if data_type == "normals":
        values.add_(1).mul_(127.5)
    else:
        values.div_(peak.clamp(min=_LEAST_FLOAT)).mul_(255)  # by a tensor, or CUDA would multiply by the reciprocal
    return values.add_(0.5).clamp_(0, 255).to(torch.uint8), torch.stack([nonfinite, peak.double()])[None]
