"""Shapes as triangles, and meshes with fewer of them."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from isaaclab_capture.base.waiting import note_progress
from isaaclab_capture.data.arrays import HostArray
from isaaclab_capture.scene.model import Mesh, Shape
from isaaclab_capture.scene.rotations import matrix

_SIDES = 20  # of a round shape
_ARCS = 5  # from its equator to a pole
_FINEST_CELL = 1 / 1000  # of the largest mesh's extent
_CELL_GROWTH = 1.25
_BOX = Mesh(
    np.array([(x, y, z) for x in (-1.0, 1) for y in (-1, 1) for z in (-1, 1)]),
    np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])[
        :, [0, 1, 2, 0, 2, 3]
    ].reshape(-1, 3),
)


@cache
def _grid_faces(rows: int, columns: int) -> HostArray:
    """Two triangles for each cell of a grid of vertices, split as MuJoCo splits a height field's."""
    first = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).reshape(-1, 1)
    return np.reshape(first + np.array([0, 1, columns + 1, 0, columns + 1, columns]), (-1, 3))


def _turned(radii: HostArray, heights: HostArray) -> Mesh:
    """The surface of a profile that is turned about z."""
    angles = np.linspace(0, 2 * np.pi, _SIDES + 1)
    rings = np.broadcast_arrays(radii[:, None] * np.cos(angles), radii[:, None] * np.sin(angles), heights[:, None])
    return Mesh(np.stack(rings, axis=-1).reshape(-1, 3), _grid_faces(len(radii), _SIDES + 1))


def _unit_mesh(shape: Shape) -> Mesh:
    """What the shape's size is a factor of."""
    if shape.mesh is not None:
        return shape.mesh
    if shape.heights is not None:
        rows, columns = shape.heights.shape
        x, y = np.meshgrid(np.linspace(-1, 1, columns), np.linspace(-1, 1, rows))
        return Mesh(np.stack([x, y, shape.heights], axis=-1).reshape(-1, 3), _grid_faces(rows, columns))
    if shape.kind == "cylinder":
        return _turned(np.array([0, 1, 1, 0]), np.array([-1, -1, 1, 1]))
    if shape.kind == "cone":
        return _turned(np.array([0, 1, 0]), np.array([-1, -1, 1]))
    if shape.kind == "ellipsoid":
        arc = np.linspace(-np.pi / 2, np.pi / 2, 2 * _ARCS + 1)
        return _turned(np.cos(arc), np.sin(arc))
    return _BOX


def triangles(shape: Shape) -> Mesh:
    """A shape's triangles, in the frame of its body. A plane has none, since it has no end."""
    if shape.kind == "capsule":
        arc = np.linspace(0, np.pi / 2, _ARCS + 1)
        radii, heights = shape.size[0] * np.cos(arc), shape.size[2] + shape.size[0] * np.sin(arc)
        vertices, faces = _turned(np.r_[radii[::-1], radii], np.r_[-heights[::-1], heights])
    else:
        vertices, faces = _unit_mesh(shape)
        vertices = vertices * np.asarray(shape.size)
    placed = vertices @ matrix(np.asarray(shape.quaternion, float)) + np.asarray(shape.position)
    return Mesh(placed.astype(np.float32), faces[: 0 if shape.kind == "plane" else None])


def joined(meshes: Sequence[Mesh]) -> Mesh:
    starts = np.cumsum([0, *(len(mesh.vertices) for mesh in meshes)])
    vertices = np.concatenate([np.zeros((0, 3), np.float32), *(mesh.vertices for mesh in meshes)])
    faces = [mesh.faces + start for mesh, start in zip(meshes, starts, strict=False)]
    return Mesh(vertices, np.concatenate([np.zeros((0, 3), np.int64), *faces]))


def compacted(vertices: HostArray, faces: HostArray) -> Mesh:
    """A mesh without the vertices that no face uses."""
    used, renumbered = np.unique(faces, return_inverse=True)
    return Mesh(vertices[used], renumbered.reshape(-1, 3))


def _clustered(mesh: Mesh, cell: float) -> Mesh:
    """The vertices within each cube of a grid become their mean. Faces that collapse or repeat are dropped."""
    if not len(mesh.faces):
        return mesh
    cells = ((mesh.vertices - mesh.vertices.min(axis=0)) / cell).astype(np.int64)
    _, cluster = np.unique(np.ravel_multi_index(tuple(cells.T), cells.max(axis=0) + 1), return_inverse=True)
    counts = np.bincount(cluster)
    means = np.stack([np.bincount(cluster, column) / counts for column in mesh.vertices.T], axis=1)
    faces = cluster[mesh.faces]
    low, middle, high = np.sort(faces, axis=1).T
    (whole,) = ((low < middle) & (middle < high)).nonzero()
    _, first = np.unique(((low * len(means) + middle) * len(means) + high)[whole], return_index=True)
    return compacted(means.astype(np.float32), faces[whole[first]])


def simplified(meshes: Sequence[Mesh], most_faces: int, scales: Sequence[float] | None = None) -> list[Mesh]:
    """The meshes on the finest common grid on which they have `most_faces` in all. `scales` make metres of each."""
    scales = [1.0] * len(meshes) if scales is None else scales
    result = list(meshes)
    extents = [float(np.ptp(mesh.vertices, axis=0).max()) if len(mesh.faces) else 0 for mesh in meshes]
    cell = _FINEST_CELL * max(np.multiply(extents, scales), default=0) or 1.0
    while (count := sum(len(mesh.faces) for mesh in result)) > most_faces:
        result = [_clustered(mesh, cell / scale) for mesh, scale in zip(meshes, scales, strict=True)]
        # The faces fall at most with the square of the cell, so this never passes over a grid that would do.
        cell *= max((min(count, sum(len(mesh.faces) for mesh in result)) / most_faces) ** 0.5, _CELL_GROWTH)
        note_progress()
    return result
