"""The file in which a run keeps a scene's shapes once (docs/robot.md)."""

import io
import json
import math
import re
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

import h5py
import numpy as np

from isaaclab_capture.base.sizes import format_size
from isaaclab_capture.data.arrays import HostArray
from isaaclab_capture.scene.meshes import simplified
from isaaclab_capture.scene.model import KINDS, SHAPE_NUMBERS, WORLD, Mesh, Scene, Shape
from isaaclab_capture.storage.run_layout import SCENES_FOLDER

FORMAT = "isaaclab-capture-scene"
FORMAT_VERSION = 1
SUFFIX = ".scene"

MOST_BODIES = 4096
MOST_SHAPES = 100_000
MOST_FACES = 8_000_000  # as drawn. Isaac Lab's rough terrain is a mesh of some two million
_MOST_FILE_BYTES = 128 * 10**6
_STORED_BODY_FACES = 120_000  # a humanoid then has cells of some 4 mm
_STORED_GROUND_FACES = MOST_FACES // 2
_PRIMITIVE_FACES = {"plane": 0, "box": 12}
_ROUND_FACES = 440
_FARTHEST = 1e7  # metres; float32 resolves no robot out there
_NAME = re.compile(rf"[0-9a-f]{{16}}{re.escape(SUFFIX)}")
# The columns and the most rows of each dataset.
_TABLES = {
    "shapes/index": (3, MOST_SHAPES),
    "shapes/numbers": (SHAPE_NUMBERS, MOST_SHAPES),
    "meshes/counts": (2, MOST_SHAPES),
    "meshes/vertices": (3, MOST_FACES),
    "meshes/faces": (3, MOST_FACES),
    "heightfields/counts": (2, MOST_SHAPES),
    "heightfields/heights": (1, MOST_FACES),
}


class BrokenScene(ValueError):
    """The scene is not laid out as one is, or is past a limit."""


def scenes_folder(recording: Path) -> Path:
    """Beside the recording's own folder, so that incidents and endings share it."""
    return recording.parent.parent / SCENES_FOLDER


def scene_path(recording: Path, name: str) -> Path:
    """Where the scene lies that a recording names."""
    if not _NAME.fullmatch(name):
        raise BrokenScene(f"{name[:80]!r} is not the name of a scene file")
    return scenes_folder(recording) / name


def _require(condition: object, problem: str) -> None:
    if not condition:
        raise BrokenScene(problem)


def _require_at_most(count: int, most: int, what: str) -> None:
    _require(count <= most, f"it has {count:,} {what}, and the limit is {most:,}")


def _is_within(indices: Iterable[int] | HostArray, low: int, stop: int) -> bool:
    array = indices if isinstance(indices, np.ndarray) else np.array(list(indices))
    return not array.size or (array.dtype.kind in "iu" and low <= array.min() and array.max() < stop)


def _is_near(values: HostArray) -> bool:
    return bool((np.abs(values) < _FARTHEST).all())


def check_scene(scene: Scene) -> None:
    """Raise `BrokenScene` unless it can be drawn."""
    count = len(scene.bodies)
    _require(count, "it has no bodies")
    _require_at_most(count, MOST_BODIES, "bodies")
    _require_at_most(len(scene.shapes), MOST_SHAPES, "shapes")
    _require(_is_within([*scene.robot, *scene.joints.values()], 0, count), "a joint or the robot names no body of it")
    _require(_is_within((shape.body for shape in scene.shapes), WORLD, count), "a shape belongs to no body of it")
    _require(_is_within(scene.varied, 0, len(scene.shapes)), "`varied` names no shape of it")
    _require(scene.step_seconds is None or 0 < scene.step_seconds < math.inf, "its time step is not above 0")
    for shape in scene.shapes:
        _require(shape.kind in KINDS, f"a shape's kind is {shape.kind!r}, which is none of {', '.join(KINDS)}")
        has_data = (shape.mesh is not None, shape.heights is not None)
        _require(has_data == (shape.kind == "mesh", shape.kind == "heightfield"), f"a {shape.kind} has the wrong data")
    numbers = [shape.numbers for shape in scene.shapes]
    _require(all(len(row) == SHAPE_NUMBERS for row in numbers), "a shape's size, place or colour has the wrong length")
    _require(_is_near(np.array(numbers)), f"a shape's size or place is not a number below {_FARTHEST:g}")
    for vertices, faces in _meshes(scene.shapes).values():
        _require(vertices.shape[1:] == faces.shape[1:] == (3,), "a mesh is not (P,3) vertices and (F,3) faces")
        _require(_is_near(vertices) and _is_within(faces, 0, len(vertices)), "a mesh has a vertex that is no place")
    for heights in _heightfields(scene.shapes).values():
        _require(heights.ndim == 2 and min(heights.shape) > 1 and _is_near(heights), "a height field is no grid")


def _meshes(shapes: Iterable[Shape]) -> dict[int, Mesh]:
    return {id(shape.mesh): shape.mesh for shape in shapes if shape.mesh is not None}


def _heightfields(shapes: Iterable[Shape]) -> dict[int, HostArray]:
    return {id(shape.heights): shape.heights for shape in shapes if shape.heights is not None}


def _stored_meshes(scene: Scene) -> dict[int, Mesh]:
    """Simplified meshes, by the `id` of the scene's own. The ground stays far finer, since feet must meet it."""
    stored: dict[int, Mesh] = {}
    for is_ground, most in ((False, _STORED_BODY_FACES), (True, _STORED_GROUND_FACES)):
        shapes = [shape for shape in scene.shapes if (shape.body == WORLD) == is_ground]
        scales = {id(shape.mesh): max(map(abs, shape.size)) or 1 for shape in shapes}
        meshes = {key: mesh for key, mesh in _meshes(shapes).items() if key not in stored}
        stored.update(
            zip(meshes, simplified(list(meshes.values()), most, [scales[key] for key in meshes]), strict=True)
        )
    return stored


def _table(parts: Iterable[HostArray], dtype: type, columns: int) -> HostArray:
    rows = [np.zeros((0, columns)), *(np.reshape(part, (-1, columns)) for part in parts)]
    return np.concatenate(rows, dtype=dtype, casting="unsafe")


def encode_scene(scene: Scene) -> bytes:
    """The file's content, which is the same for the same scene."""
    meshes, heightfields = _stored_meshes(scene), _heightfields(scene.shapes)
    places = {key: place for found in (meshes, heightfields) for place, key in enumerate(found)}
    index = [
        (KINDS.index(shape.kind), shape.body, places.get(id(shape.heights if shape.mesh is None else shape.mesh), -1))
        for shape in scene.shapes
    ]
    tables = {
        "shapes/index": ([np.array(index)], np.int32),
        "shapes/numbers": ([np.array([shape.numbers for shape in scene.shapes])], np.float32),
        "meshes/counts": ([np.array([len(mesh.vertices), len(mesh.faces)]) for mesh in meshes.values()], np.int32),
        "meshes/vertices": ([mesh.vertices for mesh in meshes.values()], np.float32),
        "meshes/faces": ([mesh.faces for mesh in meshes.values()], np.int32),
        "heightfields/counts": ([np.array(heights.shape) for heights in heightfields.values()], np.int32),
        "heightfields/heights": (list(heightfields.values()), np.float32),
    }
    about = {
        "bodies": list(scene.bodies),
        "robot": list(map(int, scene.robot)),
        "joints": {name: int(body) for name, body in scene.joints.items()},
        "step_seconds": scene.step_seconds and float(scene.step_seconds),
        "varied": list(map(int, scene.varied)),
    }
    content = io.BytesIO()
    with h5py.File(content, "w") as file:
        file.attrs.update(format=FORMAT, format_version=FORMAT_VERSION, about=json.dumps(about))
        for path, (parts, dtype) in tables.items():
            table = _table(parts, dtype, _TABLES[path][0])
            chunks = (min(len(table), 2**16), 1)  # a column by itself compresses best
            packing = {"chunks": chunks, "shuffle": True, "compression": "gzip"} if len(table) else {}
            file.create_dataset(path, data=table, track_times=False, **packing)
    return content.getvalue()


def _read_table(file: h5py.File, path: str) -> HostArray:
    """Read one of the file's tables, once its size is known to be within the limits."""
    group, name = path.split("/")
    _require(isinstance(file.get(group, getlink=True), h5py.HardLink), f"it lacks {group}")
    _require(isinstance(file[group].get(name, getlink=True), h5py.HardLink), f"it lacks {path}")
    dataset, (columns, most) = file[path], _TABLES[path]
    _require(isinstance(dataset, h5py.Dataset) and not dataset.external and not dataset.is_virtual, f"it lacks {path}")
    _require(dataset.ndim == 2 and dataset.shape[1] == columns and dataset.dtype.kind in "if", f"{path} is no table")
    _require_at_most(max(len(dataset), math.prod(dataset.chunks or ()) // columns), most, f"rows of {path}")
    return np.asarray(dataset[()])


def _split(table: HostArray, counts: HostArray) -> list[HostArray]:
    _require((counts >= 0).all() and counts.sum() == len(table), "its counts don't add up to its tables")
    return [table[start:stop] for start, stop in pairwise(np.cumsum([0, *counts.tolist()]))]


def _decode(file: h5py.File) -> Scene:
    version = file.attrs.get("format"), file.attrs.get("format_version")
    _require(
        version == (FORMAT, FORMAT_VERSION),
        f"it is not a scene file of version {FORMAT_VERSION}; a newer isaaclab-capture may read it",
    )
    index, numbers, mesh_counts, vertices, faces, grids, heights = (_read_table(file, path) for path in _TABLES)
    meshes = list(map(Mesh, _split(vertices, mesh_counts[:, 0]), _split(faces, mesh_counts[:, 1])))
    heightfields = list(map(np.reshape, _split(heights, grids.prod(axis=1)), grids))
    counts = {"mesh": mesh_counts[:, 1].tolist(), "heightfield": (2 * grids.prod(axis=1)).tolist()}
    kinds = [KINDS[number] for number in index[:, 0].tolist()]
    drawn = (
        counts[kind][place] if kind in counts else _PRIMITIVE_FACES.get(kind, _ROUND_FACES)
        for kind, place in zip(kinds, index[:, 2].tolist(), strict=True)
    )
    _require_at_most(sum(drawn), MOST_FACES, "triangles")
    shapes = []
    for kind, (_, body, place), row in zip(kinds, index.tolist(), numbers, strict=True):
        mesh, grid = meshes[place] if kind == "mesh" else None, heightfields[place] if kind == "heightfield" else None
        shapes.append(Shape(kind, body, mesh=mesh, heights=grid).with_numbers(row))
    about = json.loads(file.attrs["about"])
    scene = Scene(
        bodies=list(map(str, about["bodies"])),
        shapes=shapes,
        robot=about["robot"],
        joints=dict(about["joints"]),
        step_seconds=about["step_seconds"],
        varied=about["varied"],
    )
    check_scene(scene)
    return scene


def read_scene(source: Path | bytes) -> Scene:
    """Read a scene from a file, or from its content. Raises `OSError` or `BrokenScene`."""
    size = len(source) if isinstance(source, bytes) else source.stat().st_size
    _require(
        size <= _MOST_FILE_BYTES, f"it takes {format_size(size)}, and the limit is {format_size(_MOST_FILE_BYTES)}"
    )
    with h5py.File(io.BytesIO(source)) if isinstance(source, bytes) else h5py.File(source, locking=False) as file:
        try:
            return _decode(file)
        except BrokenScene:
            raise
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise BrokenScene(f"it is damaged ({type(error).__name__}: {error})") from error
