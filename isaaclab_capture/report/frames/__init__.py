"""Captured frames: their rows, the episodes that those belong to, and their pictures."""
