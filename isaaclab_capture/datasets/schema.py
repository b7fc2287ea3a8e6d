"""From the names under which a layout stores its arrays to the fields of a sample."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from isaaclab_capture.datasets.tracks import FieldPath, field_name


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

    def fitted(self, held: list[str]) -> "Schema":
        """For a group with these names: one that is called like a role, as `reward` is, has it if nothing else does."""
        roles = {
            role if role in held and path.split("/")[0] not in held else path: role for path, role in self.roles.items()
        }
        return replace(self, roles=roles)

    def rename(self, stored: FieldPath) -> FieldPath:
        for depth in range(len(stored), 0, -1):
            if role := self.roles.get(field_name(stored[:depth])):
                return (role, *stored[depth:])
        # A dataset that happens to be called like a role must not take its place.
        return (f"stored_{stored[0]}", *stored[1:]) if stored[0] in self.roles.values() else stored
