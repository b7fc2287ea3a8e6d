"""What frames are filed under."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Stream:
    """One output of one sensor."""

    sensor: str
    data_type: str
    name: str
    """`<sensor>/<data_type>`, unique in the run."""
    folder: str
    """The same as two safe path components."""
