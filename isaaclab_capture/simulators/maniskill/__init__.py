"""ManiSkill's envs: raw, in its vector env, or made to look like a single one."""
