"""Errors that a user can act on. The commands print them without a traceback."""

__all__ = ["AnomalyError", "CaptureError", "ConfigError", "MissingDependencyError", "OutputError"]


class CaptureError(Exception):
    """The message names the value, the cause and the remedy."""


class ConfigError(CaptureError, ValueError):
    """A flag, an argument or a setting has a value that can't be used."""


class MissingDependencyError(CaptureError, ImportError):
    """An optional package is not installed."""


class OutputError(CaptureError, OSError):
    """A folder or file can't be written."""


class AnomalyError(CaptureError, RuntimeError):
    """`--capture_anomalies stop` found bad data. The recording is on disk by the time this is raised."""
