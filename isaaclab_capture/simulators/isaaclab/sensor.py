"""Looking at one sensor without changing what the task will get from it.

Isaac Lab's sensors are lazy: `.data` renders whatever is due, and restarts the `update_period` from that moment.
"""

import sys
from collections.abc import Mapping
from typing import Any

from isaaclab_capture.data.arrays import as_array
from isaaclab_capture.simulators.isaaclab.sensor_state import is_lazy, is_warp_array

_TACTILE_IMAGES = ("tactile_rgb_image", "tactile_depth_image")


def outputs_of(data: Any) -> Mapping[Any, Any] | None:
    """The images of a sensor's `data` by data type; empty if it has none yet, and None if it is no camera."""
    outputs = getattr(data, "output", False)
    if outputs is None or isinstance(outputs, dict):
        return outputs or {}
    images = {name: getattr(data, name, None) for name in _TACTILE_IMAGES}
    return images if any(image is not None for image in images.values()) else None


def last_data(sensor: Any) -> Any:
    """What a lazy sensor's last update left, or None if that can't be had without another."""
    return vars(sensor).get("_data") if is_lazy(sensor) else None


def is_stale(sensor: Any) -> bool:
    """Whether reading `sensor.data` would cause an update."""
    dirty = getattr(sensor, "_data_dirty", None)
    if dirty is None and is_lazy(sensor):  # Isaac Lab 2 has only the flags of each env.
        return bool(_per_env(sensor._is_outdated).any())
    return bool(dirty)


def is_paced_by_task(sensor: Any) -> bool:
    """Whether a lazy sensor has an `update_period`, and the task has read it since its envs were last reset.

    Our own updates are undone, so any trace of one is the task's.
    """
    if sensor.cfg.update_period <= 0:
        return False
    traces = [vars(sensor)[name] for name in ("_frame", "_timestamp_last_update") if name in vars(sensor)]
    return any(_per_env(trace).any() for trace in traces) or not _per_env(sensor._is_outdated).all()


def renders_ahead(sensor: Any) -> bool:
    """Whether a lazy sensor's renderer works in the background, where a frame once asked for can't be taken back."""
    camera = getattr(sensor.cfg, "camera_cfg", None) or sensor.cfg
    return bool(getattr(getattr(camera, "renderer_cfg", None), "async_rendering", False))


def _per_env(values: Any) -> Any:
    values = values.warp if hasattr(type(values), "warp") else values
    return sys.modules["warp"].to_torch(values) if is_warp_array(values) else as_array(values)
