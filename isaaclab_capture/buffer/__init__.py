"""Recorded episodes: a buffer to hold them, and a check before training on them. Nothing here imports torch."""

from isaaclab_capture.buffer.check import check_buffer
from isaaclab_capture.buffer.samples import frames_around, read_samples, save_images
from isaaclab_capture.buffer.text import format_result
from isaaclab_capture.buffer.training_buffer import TrainingBuffer
from isaaclab_capture.datasets.format import DatasetError
from isaaclab_capture.datasets.result import CheckResult, Finding
from isaaclab_capture.datasets.settings import load_preset

__all__ = [
    "CheckResult",
    "DatasetError",
    "Finding",
    "TrainingBuffer",
    "check_buffer",
    "format_result",
    "frames_around",
    "load_preset",
    "read_samples",
    "save_images",
]
