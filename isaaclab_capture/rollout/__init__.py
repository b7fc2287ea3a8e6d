"""The one pipeline of a step: it is read once, stored in a ring, counted once, and summarised with its block."""
