"""Isaac Lab, and any env that has `scene.sensors` as Isaac Lab's do."""
