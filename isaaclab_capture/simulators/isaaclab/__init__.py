"""Isaac Lab."""
