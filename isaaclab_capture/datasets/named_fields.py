"""`--fields`: the user's names for the parts of a dataset whose layout is not known."""

from collections.abc import Mapping

from isaaclab_capture.base.plugins import suggest
from isaaclab_capture.errors import ConfigError

ROLES = ("state", "action", "reward", "next_state", "done", "terminated", "truncated")
COUNTING_ROLES = ("action", "reward", "done", "terminated", "state")
"""The first of these that a dataset has counts its samples. States come last, since they may have a row more."""
_GROUPINGS = ("episodes", "samples")


def check_fields(fields: Mapping[str, str]) -> None:
    for role in fields:
        if role not in ROLES + _GROUPINGS:
            raise ConfigError(f"--fields has no role {role!r}. {suggest(role, ROLES + _GROUPINGS)}")
    if set(_GROUPINGS) <= set(fields):
        raise ConfigError("--fields takes episodes= or samples=, not both.")
    paths = [path.strip("/") for role, path in fields.items() if role in ROLES]
    if fields and set(fields) <= {"next_state", "truncated", *_GROUPINGS}:
        raise ConfigError("--fields needs state=, action= or reward=, to count the samples by.")
    if len(set(paths)) < len(paths) or not all(paths):
        raise ConfigError(f"--fields needs a different path for each role, not {dict(fields)}.")
