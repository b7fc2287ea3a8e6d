"""Saving frames: the schedule, the queue to the writer's thread, the disk budget, and resuming."""
