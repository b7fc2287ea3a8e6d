"""mjlab's cameras. They render at every step and reset, so reading one changes nothing."""

from typing import Any

import torch

from isaaclab_capture.data.fields import Labels
from isaaclab_capture.simulators.layers import derives_from

_GEOM = 5  # MuJoCo's mjOBJ_GEOM
_TYPE_SHIFT = 32  # a pixel's id and its type are drawn as one number, with the type in the upper half
_BACKGROUND = -1 + (-1 << _TYPE_SHIFT)


def is_camera(sensor: object) -> bool:
    return derives_from(sensor, "mjlab", "CameraSensor")


def images_of(camera: Any) -> dict[str, torch.Tensor]:
    """The renderer's own buffers: `rgb` (N,H,W,3) uint8, `depth` (N,H,W,1) float32, `segmentation` (N,H,W,2) int32."""
    data = camera.data
    return {data_type: getattr(data, data_type) for data_type in camera.cfg.data_types}


def pose_of(camera: Any, sim: Any) -> torch.Tensor:
    """A new (N,12) tensor of the position and the rotation matrix."""
    position = sim.data.cam_xpos[:, camera.camera_idx]
    rotation = sim.data.cam_xmat[:, camera.camera_idx]
    return torch.cat([position, rotation.flatten(1)], dim=1)


def segment_labels(model: Any) -> Labels:
    """The name of each geom of an `MjModel` or, if it has none, that of its body."""
    labels = {_BACKGROUND: "background"}
    for geom in range(model.ngeom):
        name = model.geom(geom).name or model.body(model.geom_bodyid[geom]).name
        labels[geom + (_GEOM << _TYPE_SHIFT)] = name
    return labels
