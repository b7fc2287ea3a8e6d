"""What is known of each simulator. A package adds one in the entry-point group `isaaclab_capture.simulators`."""

from isaaclab_capture.data.terms import Columns, Names, Term, Terms
from isaaclab_capture.scene.model import Mesh, Motion, Scene, Shape
from isaaclab_capture.simulators.base import SensorReading, Simulator, UnreadableSensor

__all__ = [
    "Columns",
    "Mesh",
    "Motion",
    "Names",
    "Scene",
    "SensorReading",
    "Shape",
    "Simulator",
    "Term",
    "Terms",
    "UnreadableSensor",
]
