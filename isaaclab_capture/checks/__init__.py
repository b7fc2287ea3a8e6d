"""The checks, which live training and datasets share. They need no torch.

A package adds one by naming a `Check` subclass in the entry-point group `isaaclab_capture.checks`.
"""

from isaaclab_capture.checks.base import Check, RunContext
from isaaclab_capture.checks.window import Field, Window
from isaaclab_capture.data.fields import FieldSpec, Modality, Role
from isaaclab_capture.data.finding import Finding, Severity

__all__ = ["Check", "Field", "FieldSpec", "Finding", "Modality", "Role", "RunContext", "Severity", "Window"]
