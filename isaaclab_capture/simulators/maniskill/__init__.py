"""ManiSkill's envs: raw, in its vector env, or made to look like a single one."""

from isaaclab_capture.simulators.maniskill.simulator import ManiSkillSimulator

__all__ = ["ManiSkillSimulator"]
