"""The commands, trainers and built-in tasks."""
