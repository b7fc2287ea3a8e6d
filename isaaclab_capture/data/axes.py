"""`Axes`, which is apart from `fields.py` because the options need it, and `--help` must not import NumPy."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Axes:
    """How one env's image is laid out. A leading axis of stacked frames is recognised from the rank."""

    channels_first: bool = False
    channels_per_frame: int | None = None
    """Channels that make one picture; None leaves that to the data type and the number of channels."""
