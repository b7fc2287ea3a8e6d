"""The names in a reference (docs/deployment.md)."""

REFERENCE_FILE = "reference.hdf5"
ATTRIBUTE = "reference"
"""The root attribute that holds, as JSON, all that a plain steps file lacks."""
VERSION = 1
FEWEST_STEPS = 500
"""Over all envs. Fewer say too little of what is usual, so they are not kept, and replace no earlier reference."""
