"""Output formats. A package adds one by naming a `Sink` subclass in the entry-point group `isaaclab_capture.sinks`."""

from isaaclab_capture.data.moment import Moment
from isaaclab_capture.sinks.base import Ending, Frame, FramesLost, Incident, Sink

__all__ = ["Ending", "Frame", "FramesLost", "Incident", "Moment", "Sink"]
