"""The flow behind `isaaclab-capture train`, which is the same for every RL library."""
