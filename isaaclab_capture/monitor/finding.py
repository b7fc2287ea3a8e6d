"""What a live check reports."""

from collections.abc import Iterable
from dataclasses import dataclass

_MOST_NAMED = 6


@dataclass(eq=False)
class Finding:
    kind: str
    field: str
    env_ids: list[int]
    """The likeliest culprits come first."""
    step: int
    message: str
    sensor: str | None = None
    """Where the image came from; None for numbers."""
    doubtful: bool = False
    """Reported only if it is still unexplained when its probation ends."""
    withdrawn: bool = False


def name_envs(env_ids: Iterable[int]) -> str:
    """Such as "env 3" or "envs 0, 4096-8191"."""
    ordered = sorted(env_ids)
    runs: list[list[int]] = []
    for env_id in ordered:
        if runs and runs[-1][1] == env_id - 1:
            runs[-1][1] = env_id
        else:
            runs.append([env_id, env_id])
    text = ", ".join(str(first) if first == last else f"{first}-{last}" for first, last in runs[:_MOST_NAMED])
    more = f", ... ({len(ordered)} in all)" if len(runs) > _MOST_NAMED else ""
    return f"{'env' if len(ordered) == 1 else 'envs'} {text}{more}"
