"""An episode whose last steps were kept."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class Ending:
    """What its line in `endings.jsonl` says. The length and the return are those of the whole episode."""

    rule: str
    env: int
    global_step: int
    length: int
    episode_return: float
    ended_by: str
    recording: Path
    """A steps file of that one env."""
