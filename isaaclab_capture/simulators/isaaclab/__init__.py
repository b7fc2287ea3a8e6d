"""Isaac Lab, and any env that has `scene.sensors` as Isaac Lab's do."""

from isaaclab_capture.simulators.isaaclab.simulator import IsaacLabSimulator

__all__ = ["IsaacLabSimulator"]
