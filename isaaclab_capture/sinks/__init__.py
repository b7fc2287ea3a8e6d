"""Output formats. A package adds one by naming a `Sink` subclass in the entry-point group `isaaclab_capture.sinks`."""

from isaaclab_capture.data.ending import Ending
from isaaclab_capture.data.incident import Incident
from isaaclab_capture.data.moment import Moment
from isaaclab_capture.sinks.base import Frame, FramesLost, Sink

__all__ = ["Ending", "Frame", "FramesLost", "Incident", "Moment", "Sink"]
