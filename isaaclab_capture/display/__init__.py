"""Raw sensor values to pictures."""
