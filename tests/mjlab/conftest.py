"""mjlab without a screen or an account."""

import os

# Before any test module is imported, and so before MuJoCo is.
os.environ.update(MUJOCO_GL="disable", WANDB_MODE="disabled")
