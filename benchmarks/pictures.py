"""Pictures that are harder to save than the built-in task's flat renders."""

import importlib.util
from pathlib import Path

import numpy as np
from PIL import Image

from isaaclab_capture.display.grid import grid_cells

_STILLS = "source/isaaclab_tasks/test/golden_images/shadow_hand"
_RENDERERS = ("physx-isaacsim_rtx", "newton-isaacsim_rtx", "newton-ovrtx", "ovphysx-ovrtx")
_VIEWS, _SIDE = 4, 120  # of each still
_NOISE = 2.0  # levels of 255, as a standard deviation


def _read_views(renderer: str, data_type: str) -> list[np.ndarray]:
    package = Path(importlib.util.find_spec("isaaclab").origin).parent
    grid = np.asarray(Image.open(package / _STILLS / f"{renderer}_renderer-{data_type}.png"))
    return [grid[cell] for cell in grid_cells(_VIEWS, _SIDE, _SIDE)[1]]


def _cut(views: list[np.ndarray], count: int, side: int) -> np.ndarray:
    """(count, side, side, 3) from a wall of the views.

    They show one pose, so each is turned or mirrored in its own way. Deflate would otherwise find a view in the next.
    """
    turned = [np.rot90(view, turns) for turns, view in enumerate(views)]
    strip = np.hstack(turned + [view[:, ::-1] for view in turned])
    wall = np.pad(strip, ((0, side), (0, count * side), (0, 0)), mode="wrap")
    return np.stack(np.hsplit(wall[:side, : count * side], count))


def rtx_stills(count: int, side: int) -> dict[str, np.ndarray]:
    """Real RTX renders of a hand, from the tests of the installed Isaac Lab, as (4, count, side, side, C) buffers.

    They are stored as pictures, so depth and normals are made floats again. The sky's depth is infinite, as RTX's is.
    """
    rgb, depth, normals = (
        np.stack([_cut(_read_views(renderer, data_type), count, side) for renderer in _RENDERERS])
        for data_type in ("rgb", "depth", "normals")
    )
    depth = depth[..., :1].astype(np.float32)
    is_sky = depth == 0
    return {
        "rgba": np.concatenate([rgb, np.full_like(rgb[..., :1], 255)], axis=-1),
        "depth": np.where(is_sky, np.float32(np.inf), depth / 255),
        "normals": np.where(is_sky, np.float32(0), normals.astype(np.float32) / 127.5 - 1),
    }


def with_noise(frames: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """With Gaussian noise in every value but alpha and the sky's depth, as from a sensor's noise model."""
    generator = np.random.default_rng(0)

    def noise(values: np.ndarray) -> np.ndarray:
        return generator.standard_normal(values.shape, np.float32) * _NOISE

    rgba, depth, normals = frames["rgba"].copy(), frames["depth"], frames["normals"]
    rgba[..., :3] = (rgba[..., :3] + noise(rgba[..., :3])).round().clip(0, 255)
    return {
        "rgba": rgba,
        "depth": depth * (1 + noise(depth) / 255),
        "normals": (normals + noise(normals) / 127.5).clip(-1, 1),
    }
