"""Which stored array is which field of a sample: by a layout, by its name, or by the user's `--fields`."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from isaaclab_capture.base.messages import list_briefly
from isaaclab_capture.base.plugins import suggest
from isaaclab_capture.datasets.columns import Slabs
from isaaclab_capture.datasets.tracks import FieldPath, field_name
from isaaclab_capture.errors import ConfigError

ROLES = ("state", "action", "reward", "next_state", "done", "terminated", "truncated")
COUNTING_ROLES = ("action", "reward", "done", "terminated", "state")
"""The first of these that a dataset has counts its samples. States come last, since they may have a row more."""
_GROUPINGS = ("episodes", "samples")
_LISTED = 12  # arrays, which keep a message to a line or two
# The first of these that a dataset has gets the role.
_USUAL_NAMES = {
    "state": ("observation", "observations", "obs", "state", "states"),
    "next_state": ("next_observation", "next_observations", "next_obs", "next_state", "next_states"),
    "action": ("action", "actions", "acts"),
    "reward": ("reward", "rewards", "rews"),
    "done": ("done", "dones"),
    "terminated": ("terminated", "terminals", "terminations", "is_terminal"),
    "truncated": ("truncated", "timeouts", "truncations"),
}


def check_fields(fields: Mapping[str, str]) -> None:
    for role in fields:
        if role not in ROLES + _GROUPINGS:
            raise ConfigError(f"--fields has no role {role!r}. {suggest(role, ROLES + _GROUPINGS)}")
    if set(_GROUPINGS) <= set(fields):
        raise ConfigError("--fields takes episodes= or samples=, not both.")
    paths = [path.strip("/") for role, listed in fields.items() if role in ROLES for path in listed.split(",")]
    if fields and set(fields) <= {"next_state", "truncated", *_GROUPINGS}:
        raise ConfigError("--fields needs state=, action= or reward=, to count the samples by.")
    if len(set(paths)) < len(paths) or not all(paths):
        raise ConfigError(f"--fields needs a different path for each role, not {dict(fields)}.")


@dataclass(frozen=True)
class Schema:
    """How a layout names and sizes the datasets of a track."""

    # Stored path -> field of a sample. Other datasets keep their names.
    roles: Mapping[str, str]
    # How many more observations than actions there may be.
    surplus: tuple[int, ...] = (0,)
    # Names that describe the track as a whole.
    constants: tuple[str, ...] = ()
    # Names that are no data.
    ignored: tuple[str, ...] = ()
    # Names whose extra row, if they have one, is the reset's and comes first.
    with_reset: tuple[str, ...] = ()

    def fitted(self, held: list[str]) -> "Schema":
        """The schema for a group with the names `held`. One such as `reward` gets that role if nothing else does."""
        roles = {
            role if role in held and path.split("/")[0] not in held else path: role for path, role in self.roles.items()
        }
        return replace(self, roles=roles)

    def has_role(self, key: FieldPath) -> bool:
        return any(role.split("/")[0] == key[0] for role in self.roles.values())

    def rename(self, stored: FieldPath) -> FieldPath:
        for depth in range(len(stored), 0, -1):
            if role := self.roles.get(field_name(stored[:depth])):
                return (*role.split("/"), *stored[depth:])
        # A dataset that happens to be called like a role must not take its place.
        return (f"stored_{stored[0]}", *stored[1:]) if self.has_role(stored) else stored


def _in_role(role: str, paths: Collection[str]) -> dict[str, str]:
    """Several arrays keep their names beneath the role. Those of a `next_state` get the names of their states."""
    if len(paths) == 1:
        return dict.fromkeys(paths, role)
    return {path: f"{role}/{re.sub(r'next[_.]|[_.]next', '', path, count=1)}" for path in paths}


def named_roles(fields: Mapping[str, str]) -> dict[str, str]:
    """The role of each stored path, from `--fields`, where each role has a comma list of paths."""
    roles: dict[str, str] = {}
    for role in filter(fields.__contains__, ROLES):
        roles |= _in_role(role, [path.strip("/") for path in fields[role].split(",")])
    return roles


def usual_roles(arrays: Mapping[str, Slabs], *, by_words: bool = False) -> dict[str, str]:
    """The roles that go by their usual names; `by_words`, failing those also by a word, as `expert_actions` does."""
    lengths = {name.split("/")[0]: len(slabs) for name, slabs in arrays.items()}
    roles: dict[str, str] = {}
    for role, names in _USUAL_NAMES.items():
        roles |= dict.fromkeys([name for name in names if name in lengths][:1], role)
    if not by_words:
        return roles
    words = {name: set(re.split(r"[_.]", name.lower())) for name in lengths}
    words = {name: own for name, own in words.items() if not any(map(str.isdecimal, own))}  # those may be episodes
    for role in sorted(_USUAL_NAMES.keys() - roles.values(), key=lambda role: (role == "state", role)):
        usual = _USUAL_NAMES[role.removeprefix("next_")]
        matches = [name for name in words if name not in roles and not words[name].isdisjoint(usual)]
        matches = [name for name in matches if ("next" in words[name]) == (role == "next_state")]
        # A shorter one, such as `obs_mean`, describes the dataset.
        matches = [name for name in matches if lengths[name] >= max(map(lengths.__getitem__, matches)) - 1]
        if len(matches) == 1 or role in ("state", "next_state"):
            roles |= _in_role(role, matches)
    return roles


def is_trained_on(name: str) -> bool:
    """Whether an array is called like an observation, an action or a reward."""
    words = re.split(r"[_./]", name.lower())
    return any(word in _USUAL_NAMES[role] for word in words for role in ("state", "action", "reward"))


def has_all(arrays: Mapping[str, Slabs], roles: Mapping[str, str]) -> bool:
    return bool(roles) and all(any(f"{name}/".startswith(f"{path}/") for name in arrays) for path in roles)


def by_field(arrays: Mapping[str, Slabs], roles: Mapping[str, str]) -> dict[FieldPath, Slabs]:
    schema = Schema(roles)
    return {schema.rename(tuple(name.split("/"))): slabs for name, slabs in arrays.items()}


def contents(arrays: Mapping[str, Slabs]) -> str:
    """A message that lists a dataset's arrays, and says how to name their roles."""
    held = list_briefly((f"{name} {slabs.array.shape}" for name, slabs in arrays.items()), _LISTED) or "no array"
    return f"It holds {held}. Name its fields, as in: --fields state=NAME,NAME action=NAME reward=NAME"
