"""See what a policy sees, and learn when its data goes wrong."""

import importlib
from typing import TYPE_CHECKING, Any

from isaaclab_capture.errors import AnomalyError, CaptureError

if TYPE_CHECKING:
    from isaaclab_capture.args import add_capture_args, add_common_train_args
    from isaaclab_capture.base.plugins import get_adapter
    from isaaclab_capture.display.tensors import make_camera_output_grid, normalize_camera_output_for_display
    from isaaclab_capture.replaying import replay
    from isaaclab_capture.wrapper import CaptureEnvSensors, wrap_sensor_capture

__all__ = [
    "AnomalyError",
    "CaptureEnvSensors",
    "CaptureError",
    "add_capture_args",
    "add_common_train_args",
    "get_adapter",
    "make_camera_output_grid",
    "normalize_camera_output_for_display",
    "replay",
    "wrap_sensor_capture",
]

# Loaded on first use, so that `--help` and the buffer check never wait for torch.
_HOMES = {
    "CaptureEnvSensors": "wrapper",
    "add_capture_args": "args",
    "add_common_train_args": "args",
    "get_adapter": "base.plugins",
    "make_camera_output_grid": "display.tensors",
    "normalize_camera_output_for_display": "display.tensors",
    "replay": "replaying",
    "wrap_sensor_capture": "wrapper",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
