"""The errors that a program may catch."""

from isaaclab_capture.base.errors import AnomalyError, CaptureError, ConfigError, MissingDependencyError, OutputError

__all__ = ["AnomalyError", "CaptureError", "ConfigError", "MissingDependencyError", "OutputError"]
