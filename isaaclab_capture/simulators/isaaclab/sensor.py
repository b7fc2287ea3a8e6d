"""Looking at one sensor without changing what the task will get from it.

Isaac Lab's sensors are lazy: `.data` renders whatever is due, and restarts the `update_period` from that moment.
"""

from collections.abc import Mapping
from functools import partial
from typing import Any, TypeAlias

import torch

from isaaclab_capture.data.arrays import Array
from isaaclab_capture.data.fields import Labels
from isaaclab_capture.data.terms import Lazy
from isaaclab_capture.data.trees import as_array
from isaaclab_capture.simulators.base import SensorReading
from isaaclab_capture.simulators.isaaclab.sensor_state import is_lazy

Sensor: TypeAlias = Any
"""One of Isaac Lab's, whose types can't be imported here, or an object that is shaped like one."""

_TACTILE_IMAGES = ("tactile_rgb_image", "tactile_depth_image")


def reading_of(data: Any) -> SensorReading | None:
    """The images in a sensor's `data`, which may be none yet. None if it is no camera's."""
    outputs = getattr(data, "output", False)
    if data is None or outputs is None:
        return SensorReading({})
    if not isinstance(outputs, dict):
        outputs = {name: getattr(data, name, None) for name in _TACTILE_IMAGES}
        if all(image is None for image in outputs.values()):
            return None
    if set(map(type, outputs)) - {str}:
        outputs = {str(data_type): output for data_type, output in outputs.items()}
    return SensorReading(outputs, Lazy(partial(_labels_in, getattr(data, "info", None))))


def _labels_in(info: object) -> dict[str, Labels]:
    """The `idToLabels` in a camera's `info`, by data type. They are looked up only for a frame that is saved."""
    if isinstance(info, list) and info:  # Isaac Lab 2's `Camera` keeps one per env
        info = info[0]
    labels = {}
    for data_type, entry in info.items() if isinstance(info, dict) else ():
        if isinstance(entry, dict) and isinstance(entry.get("idToLabels"), Mapping):
            labels[str(data_type)] = entry["idToLabels"]
    return labels


def pose_of(camera: Sensor) -> Array | None:
    """A new (N,P) tensor of the position and the orientation, as far as the camera has them."""
    data = camera._data if hasattr(camera, "_data") else camera.data  # `data` would update it
    parts = [getattr(data, name, None) for name in ("pos_w", "quat_w_world")]
    known = [_as_tensor(_per_env(part)) for part in parts if part is not None]
    return torch.cat(known, dim=1) if known else None


def is_stale(sensor: Sensor) -> bool:
    """Whether reading `sensor.data` would cause an update."""
    dirty = getattr(sensor, "_data_dirty", None)
    if dirty is None and is_lazy(sensor):  # Isaac Lab 2 has only the flags of each env.
        return bool(_per_env(sensor._is_outdated).any())
    return bool(dirty)


def is_paced_by_task(sensor: Sensor) -> bool:
    """Whether a lazy sensor has an `update_period`, and the task has read it since its envs were last reset.

    Our own updates are undone, so any trace of one is the task's.
    """
    if sensor.cfg.update_period <= 0:
        return False
    traces = [vars(sensor)[name] for name in ("_frame", "_timestamp_last_update") if name in vars(sensor)]
    return any(_per_env(trace).any() for trace in traces) or not _per_env(sensor._is_outdated).all()


def renders_ahead(sensor: Sensor) -> bool:
    """Whether a lazy sensor's renderer works in the background, where a frame once asked for can't be taken back."""
    camera = getattr(sensor.cfg, "camera_cfg", None) or sensor.cfg
    return bool(getattr(getattr(camera, "renderer_cfg", None), "async_rendering", False))


def _as_tensor(values: Array) -> torch.Tensor:
    """A tensor on the values' own device. `torch.as_tensor` alone would move them to the default one."""
    return values if isinstance(values, torch.Tensor) else torch.as_tensor(values, device="cpu")


def _per_env(values: Any) -> Any:
    return as_array(values.warp if hasattr(type(values), "warp") else values)
