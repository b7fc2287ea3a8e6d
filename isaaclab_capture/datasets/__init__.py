"""Recorded datasets: their formats, the dataset driver of the checks, and the export. Nothing here imports torch.

A package adds a format by naming a `DatasetFormat` subclass in the entry-point group `isaaclab_capture.datasets`.
"""

from isaaclab_capture.datasets.format import DatasetError, DatasetFormat
from isaaclab_capture.datasets.tables import episode_track
from isaaclab_capture.datasets.tracks import Block, Track

__all__ = ["Block", "DatasetError", "DatasetFormat", "Track", "episode_track"]
