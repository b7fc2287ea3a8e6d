"""The hand-over from the training thread to the disk."""
