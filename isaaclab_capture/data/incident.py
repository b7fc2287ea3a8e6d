"""A fault that the live checks have reported."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Incident:
    """As it was first reported. If it spreads later, only its line in `incidents.jsonl` follows."""

    kind: str
    field: str
    env_ids: tuple[int, ...]
    step: int
    message: str
    term: str | None = None
    recording: Path | None = None
    """A steps file, or None if none could be saved."""
    contact_sheet: Path | None = None
    values: str | None = None
    """The dataset in the recording that has the offending number, if it is about one."""
    element: tuple[int, ...] = ()
    """Its index in one env's value of that."""
    first_steps: tuple[int, ...] = ()
    """For each of `env_ids`, the step at which it was first seen there."""
