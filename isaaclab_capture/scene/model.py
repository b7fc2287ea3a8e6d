"""What a simulator tells of its scene. Lengths are metres, z is up, and quaternions are w, x, y, z."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, get_args

import numpy as np

from isaaclab_capture.data.arrays import HostArray

Kind = Literal["plane", "box", "ellipsoid", "capsule", "cylinder", "cone", "mesh", "heightfield"]
KINDS: tuple[Kind, ...] = get_args(Kind)
WORLD = -1
"""The `body` of a shape that never moves."""
SHAPE_COLUMNS = {"size": slice(0, 3), "position": slice(3, 6), "quaternion": slice(6, 10), "colour": slice(10, 14)}
"""Where each lies among a shape's `numbers`."""
SHAPE_NUMBERS = 14


class Mesh(NamedTuple):
    """Triangles over shared vertices. The arrays are kept without a copy, and never written to."""

    vertices: HostArray
    """(P,3) floats."""
    faces: HostArray
    """(F,3) indices into them."""


@dataclass(frozen=True, eq=False)
class Shape:
    """One visible solid, placed in the frame of its body. Its arrays are its own, and nothing changes them.

    Attributes:
        kind: A `plane` is level ground without end. Capsules, cylinders and cones lie along z.
        body: Its index in `Scene.bodies`, or `WORLD`.
        size: Half its extent along each axis, without a capsule's caps. For a mesh and for heights it is a factor.
        colour: Red, green, blue and opacity, from 0 to 1. A shape of opacity 0 is not drawn, and any other is opaque.
        mesh: That of the kind `mesh`. Shapes that share the object share its room in the file.
        heights: Those of a `heightfield`, as (rows along y, columns along x).
    """

    kind: Kind
    body: int = WORLD
    size: Sequence[float] = (1, 1, 1)
    position: Sequence[float] = (0, 0, 0)
    quaternion: Sequence[float] = (1, 0, 0, 0)
    colour: Sequence[float] = (0.7, 0.7, 0.7, 1)
    mesh: Mesh | None = None
    heights: HostArray | None = None

    @property
    def numbers(self) -> list[float]:
        """Its size, position, quaternion and colour, as 14 numbers."""
        return [*self.size, *self.position, *self.quaternion, *self.colour]

    def with_numbers(self, numbers: HostArray) -> "Shape":
        return replace(self, **{name: numbers[span].tolist() for name, span in SHAPE_COLUMNS.items()})


class Motion(NamedTuple):
    """The poses of B bodies in T rows of V envs, in the world's frame, as floats."""

    position: HostArray
    """(T,V,B,3)."""
    quaternion: HostArray
    """(T,V,B,4), as w, x, y, z."""
    varied: HostArray | None = None
    """(T,V,S,14): the `numbers` of the scene's `varied` shapes."""


Locate = Callable[[Mapping[str, HostArray], Sequence[int]], Motion]
"""Works out the bodies' poses, from (T,V,...) recorded arrays by path and the ids of those V envs."""


def joined_poses(recorded: Mapping[str, HostArray], env_ids: Sequence[int]) -> Motion:
    """For a simulator whose `poses()` are (N,b,7) positions and quaternions, in the order of the scene's bodies."""
    poses = np.concatenate(list(recorded.values()), axis=2)
    return Motion(poses[..., :3], poses[..., 3:])


@dataclass(frozen=True, kw_only=True, eq=False)
class Scene:
    """The shapes of one env, and the ground of all.

    Attributes:
        bodies: The names of the B rigid bodies.
        robot: The bodies that the camera follows, with the base first. By default, all.
        joints: By a joint's name, the body that it moves.
        step_seconds: The time of one `step()`, if it is known.
        varied: The shapes whose size, place or colour differs between envs or episodes.
        state: The paths in `Simulator.state` that `locate` is given, before those of `Simulator.poses`.
        locate: Works out the poses. It runs on a writer's thread, so it must not touch the simulator.
    """

    bodies: Sequence[str]
    shapes: Sequence[Shape]
    robot: Sequence[int] = ()
    joints: Mapping[str, int] = field(default_factory=dict)
    step_seconds: float | None = None
    varied: Sequence[int] = ()
    state: Sequence[str] = ()
    locate: Locate = joined_poses

    def body_of(self, label: str) -> int | None:
        """The body of the joint that an element's label names, as in `joint_vel[knee]` or `robot/base.vx`."""
        name = label.rpartition("[")[2].removesuffix("]")
        for joint in (name, name.rpartition(".")[0]):
            # A task may leave out the asset's name, which tells two robots' joints apart.
            bodies = {body for known, body in self.joints.items() if joint and f"/{known}".endswith(f"/{joint}")}
            if len(bodies) == 1:
                return bodies.pop()
        return None
