"""mjlab's `ManagerBasedRlEnv`."""

from isaaclab_capture.simulators.mjlab.simulator import MjlabSimulator

__all__ = ["MjlabSimulator"]
