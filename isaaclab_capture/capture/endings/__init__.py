"""`--capture_endings`: the last steps of the episodes that matter."""
