"""A scene as coloured triangles, for the painter and for the browser alike."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from isaaclab_capture.base.waiting import note_progress
from isaaclab_capture.data.arrays import HostArray
from isaaclab_capture.scene.meshes import compacted, joined, simplified, triangles
from isaaclab_capture.scene.model import WORLD, Mesh, Scene, Shape

GROUND_COLOUR = np.array([0.84, 0.87, 0.91])
_GROUND_TINT = 0.2  # of its own colour, which a terrain generator makes loud
_TILE = 8.0  # metres
_COARSE_FACES = 7000


class ColouredMesh(NamedTuple):
    """Triangles of one colour, in the frame of one body."""

    body: int
    colour: tuple[float, ...]
    """Red, green and blue, from 0 to 1."""
    mesh: Mesh


class Tile(NamedTuple):
    """Some of the ground."""

    low: HostArray
    high: HostArray
    """The (2,) corners of what it covers."""
    parts: list[ColouredMesh]


def parts_of(shapes: Iterable[Shape]) -> list[ColouredMesh]:
    parts = []
    for shape in shapes:
        colour = np.clip(shape.colour[:3], 0, 1)
        if shape.body == WORLD:
            colour = GROUND_COLOUR + _GROUND_TINT * (colour - GROUND_COLOUR)
        if shape.colour[3] > 0 and len((mesh := triangles(shape)).faces):
            parts.append(ColouredMesh(shape.body, tuple(colour.round(3).tolist()), mesh))
    return parts


def coarsened(parts: Sequence[ColouredMesh]) -> list[ColouredMesh]:
    """The parts with as few triangles as the painter has time for."""
    meshes = simplified([part.mesh for part in parts], _COARSE_FACES)
    return [part._replace(mesh=mesh) for part, mesh in zip(parts, meshes, strict=True)]


def _by_tile(mesh: Mesh) -> Iterator[tuple[complex, Mesh]]:
    """Each triangle goes to the tile of its first corner. A mesh that is about as small as a tile stays whole."""
    corners = np.floor(mesh.vertices[:, :2] / _TILE)
    if np.ptp(mesh.vertices[:, :2], axis=0).max() <= 1.5 * _TILE:
        yield complex(*np.floor(mesh.vertices[:, :2].mean(axis=0) / _TILE)), mesh
        return
    keys = (corners[:, 0] + 1j * corners[:, 1])[mesh.faces[:, 0]]
    order = np.argsort(keys, kind="stable")
    for faces in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1):
        yield complex(keys[faces[0]]), compacted(mesh.vertices, mesh.faces[faces])


class Geometry:
    """A scene's triangles, each made when first asked for. Its `varied` shapes are left to each recording."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        varied = set(scene.varied)
        self._shapes = [shape for index, shape in enumerate(scene.shapes) if index not in varied]
        planes = [shape.position[2] for shape in self._shapes if shape.kind == "plane" and shape.body == WORLD]
        self.floor: float | None = max(planes, default=None)
        """The height of the level ground, if there is any."""

    @cached_property
    def parts(self) -> list[ColouredMesh]:
        """The meshes of the bodies, without the ground."""
        return parts_of(shape for shape in self._shapes if shape.body != WORLD)

    @cached_property
    def coarse_parts(self) -> list[ColouredMesh]:
        return coarsened(self.parts)

    @cached_property
    def tiles(self) -> list[Tile]:
        meshes: defaultdict[complex, defaultdict[tuple[float, ...], list[Mesh]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for part in parts_of(shape for shape in self._shapes if shape.body == WORLD):
            for key, mesh in _by_tile(part.mesh):
                meshes[key][part.colour].append(mesh)
            note_progress()
        tiles = []
        for by_colour in meshes.values():
            parts = [ColouredMesh(WORLD, colour, joined(found)) for colour, found in by_colour.items()]
            points = np.concatenate([part.mesh.vertices[:, :2] for part in parts])
            tiles.append(Tile(points.min(axis=0), points.max(axis=0), parts))
        return tiles

    def tiles_near(self, path: HostArray, reach: float) -> list[int]:
        """The numbers of those within `reach` of any of the (T,3) points."""
        points = path[:, :2]
        gaps = (np.maximum(tile.low - points, points - tile.high).max(axis=1).min() for tile in self.tiles)
        return [number for number, gap in enumerate(gaps) if gap <= reach]
