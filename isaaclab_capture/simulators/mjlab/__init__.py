"""mjlab's `ManagerBasedRlEnv`."""
