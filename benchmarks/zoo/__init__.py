"""The live checks on real envs that others wrote."""
