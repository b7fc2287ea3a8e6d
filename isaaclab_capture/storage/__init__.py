"""The stored formats, each written and read in one place, and where they lie in a run."""
