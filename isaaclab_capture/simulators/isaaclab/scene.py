"""The scene of an Isaac Lab env: shapes from its USD stage, since headless physics holds only colliders."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np
import torch

from isaaclab_capture.data.arrays import Array, HostArray
from isaaclab_capture.data.trees import as_array
from isaaclab_capture.scene.model import WORLD, Kind, Mesh, Motion, Scene, Shape, joined_poses
from isaaclab_capture.scene.rotations import IDENTITY, from_matrix

Prim = Any
"""One of USD's, whose types can't be imported here."""

ENV_ORIGIN = "env_origin"
"""The body that carries what each env has a fixed copy of, such as a table."""

_ROUND: dict[str, Kind] = {"Capsule": "capsule", "Cylinder": "cylinder", "Cone": "cone"}
_COLOUR_INPUTS = ("diffuseColor", "diffuse_color_constant")  # of USD's preview surface, and of Omniverse's materials
_FLAT = 1e-3  # metres


def _assets(scene: Any) -> dict[str, Any]:
    return {**scene.articulations, **scene.rigid_objects, **scene.rigid_object_collections}


def body_poses(scene: Any) -> dict[str, Array]:
    """Each asset's own (N,b,7) buffer of positions and quaternions."""
    poses = {}
    for name, asset in _assets(scene).items():
        own = getattr(asset.data, "body_link_pose_w", None)
        poses[name] = as_array(asset.data.object_link_pose_w if own is None else own)  # Isaac Lab 2's collections
    return poses


def _locate(
    order: list[int], origins: HostArray | None, recorded: Mapping[str, HostArray], env_ids: Sequence[int]
) -> Motion:
    position, quaternion, _ = joined_poses(recorded, env_ids)
    quaternion = quaternion[..., order]
    if origins is not None:
        rows = (*position.shape[:2], 1)
        position = np.concatenate([position, np.broadcast_to(origins[list(env_ids), None], (*rows, 3))], axis=2)
        quaternion = np.concatenate([quaternion, np.broadcast_to(IDENTITY, (*rows, 4))], axis=2)
    return Motion(position, quaternion)


def _quaternion_order() -> list[int]:
    """Where w, x, y and z lie: Isaac Lab 3 has w last, and 2 had it first."""
    identity = import_module("isaaclab.utils.math").quat_from_euler_xyz(*torch.zeros(3, 1))
    return [0, 1, 2, 3] if identity[0, 0] else [3, 0, 1, 2]


@dataclass(frozen=True)
class _Body:
    name: str
    root: str
    """A pattern of the path of its asset's prim."""
    prim_name: str | None
    """None for the one rigid body under that."""

    def is_at(self, prim: Prim) -> bool:
        return self.prim_name in (None, prim.GetName()) and _is_under(prim, self.root)


def _is_under(prim: Prim, pattern: str) -> bool:
    return re.match(f"(?:{pattern})(/|$)", str(prim.GetPath())) is not None


def _bodies(scene: Any) -> Iterator[_Body]:
    """The scene's rigid bodies, in the order of `body_poses`."""
    for name, asset in _assets(scene).items():
        if name in scene.rigid_object_collections:
            yield from (_Body(f"{name}/{key}", each.prim_path, None) for key, each in asset.cfg.rigid_objects.items())
        else:
            for body in asset.body_names:
                yield _Body(f"{name}/{body}", asset.cfg.prim_path, body if name in scene.articulations else None)


def _fans(counts: HostArray, indices: HostArray) -> HostArray:
    """Polygons of `counts` corners each, as triangles."""
    fans = np.maximum(counts - 2, 0)
    first = np.repeat(np.cumsum(counts) - counts, fans)
    second = first + 1 + np.arange(fans.sum()) - np.repeat(np.cumsum(fans) - fans, fans)
    faces: HostArray = indices[np.stack([first, second, second + 1], axis=1)]
    return faces


class _Stage:
    """Reads the first env, and all that lies outside the envs."""

    def __init__(self, stage: Any, scene: Any) -> None:
        self._usd, self._geom, self._physics, self._shade = (
            import_module(f"pxr.{name}") for name in ("Usd", "UsdGeom", "UsdPhysics", "UsdShade")
        )
        self._stage = stage
        self._transforms = self._geom.XformCache()
        self._env_paths: list[str] = scene.env_prim_paths
        soft = {**getattr(scene, "deformable_objects", {}), **getattr(scene, "cable_objects", {})}
        self._soft_roots = [asset.cfg.prim_path for asset in soft.values()]
        self.bodies = list(_bodies(scene))
        self._body_at: dict[str, int] = {}
        self._prims = list(self._walk())

    def _walk(self) -> Iterator[Prim]:
        others = set(self._env_paths[1:])
        prims = iter(self._usd.PrimRange(self._stage.GetPseudoRoot(), self._usd.TraverseInstanceProxies()))
        for prim in prims:
            path = str(prim.GetPath())
            is_soft = any(_is_under(prim, root) for root in self._soft_roots)
            if path in others or is_soft or prim.IsA(self._geom.PointInstancer):  # the last are a task's markers
                prims.PruneChildren()
                continue
            if prim.HasAPI(self._physics.RigidBodyAPI):
                found = [index for index, body in enumerate(self.bodies) if body.is_at(prim)]
                if found:
                    self._body_at[path] = found[0]
                elif not self._physics.RigidBodyAPI(prim).GetKinematicEnabledAttr().Get():
                    is_part = any(path.startswith(f"{known}/") for known in self._body_at)
                    if not is_part:  # it moves, and no asset says where to
                        prims.PruneChildren()
            yield prim

    def find_joints(self) -> dict[str, int]:
        joints = {}
        for prim in self._prims:
            if prim.IsA(self._physics.Joint):
                for target in self._physics.Joint(prim).GetBody1Rel().GetTargets()[:1]:
                    if (body := self._body_at.get(str(target))) is not None:
                        joints[f"{self.bodies[body].name.partition('/')[0]}/{prim.GetName()}"] = body
        return joints

    def origins(self) -> HostArray:
        """(N,3), of the envs' prims. The scene's own `env_origins` may be a terrain's."""
        return np.array([self._to_world(self._stage.GetPrimAtPath(path))[3, :3] for path in self._env_paths])

    def _to_world(self, prim: Prim) -> HostArray:
        """(4,4), for rows of points."""
        return np.array(self._transforms.GetLocalToWorldTransform(prim))

    def shapes(self, *, with_colliders: bool) -> Iterator[Shape]:
        for prim in self._prims:
            if prim.IsA(self._geom.Gprim):
                image = self._geom.Imageable(prim)
                is_shown = image.ComputePurpose() in ("default", "render") and image.ComputeVisibility() != "invisible"
                shape = self._shape(prim) if is_shown or with_colliders or prim.GetTypeName() == "Plane" else None
                if shape is not None:
                    yield replace(shape, colour=(*self._colour(prim), 1))

    def _frame(self, prim: Prim) -> tuple[int, HostArray]:
        """A prim's body, and its (4,4) place in that body's frame, which has no scale."""
        ancestor = prim
        while not ancestor.IsPseudoRoot():
            path = str(ancestor.GetPath())
            if path in self._body_at or path == self._env_paths[0]:
                frame = self._to_world(ancestor)
                frame[:3, :3] /= np.linalg.norm(frame[:3, :3], axis=1, keepdims=True)
                return self._body_at.get(path, len(self.bodies)), self._to_world(prim) @ np.linalg.inv(frame)
            ancestor = ancestor.GetParent()
        return WORLD, self._to_world(prim)

    def _shape(self, prim: Prim) -> Shape | None:
        def value(name: str) -> Any:
            return prim.GetAttribute(name).Get()

        kind, (body, place) = prim.GetTypeName(), self._frame(prim)
        axes, position = place[:3, :3], place[3, :3]
        if kind == "Mesh":
            if not value("points") or not value("faceVertexCounts"):
                return None
            faces = _fans(np.array(value("faceVertexCounts")), np.array(value("faceVertexIndices")))
            return Shape("mesh", body, mesh=Mesh((np.array(value("points")) @ axes + position).astype("f4"), faces))
        if kind in _ROUND or kind == "Plane":
            axes = np.roll(axes, 2 - "XYZ".index(value("axis")), axis=0)  # so that it lies along z
        scale = np.linalg.norm(axes, axis=1)
        if not scale.all():
            return None
        turn = axes / scale[:, None]
        turn[0] *= np.sign(np.linalg.det(turn))  # each of these is its own mirror image
        placed = partial(Shape, body=body, position=position.tolist(), quaternion=from_matrix(turn).tolist())
        if kind == "Plane":
            return placed("plane") if body == WORLD and turn[2, 2] > 1 - 1e-6 else None
        if kind == "Cube":
            return placed("box", size=(scale * value("size") / 2).tolist())
        if kind == "Sphere":
            return placed("ellipsoid", size=(scale * value("radius")).tolist())
        if kind in _ROUND:
            return placed(_ROUND[kind], size=(scale * [value("radius"), value("radius"), value("height") / 2]).tolist())
        return None

    def _colour(self, prim: Prim) -> Sequence[float]:
        material = self._shade.MaterialBindingAPI(prim).ComputeBoundMaterial()[0]
        for part in self._usd.PrimRange(material.GetPrim(), self._usd.TraverseInstanceProxies()) if material else ():
            for name in _COLOUR_INPUTS:
                if (colour := part.GetAttribute(f"inputs:{name}")) and colour.Get() is not None:
                    return _for_display(colour.Get())
        colours = self._geom.Gprim(prim).GetDisplayColorAttr().Get()
        return _for_display(colours[0]) if colours else Shape.colour[:3]


def _for_display(linear: Sequence[float]) -> list[float]:
    return [max(float(channel), 0) ** (1 / 2.2) for channel in list(linear)[:3]]


def _is_picture_of_ground(shape: Shape, heights: list[float]) -> bool:
    """Isaac Lab's ground is a hidden plane, under a flat mesh that carries its texture."""
    if shape.body != WORLD or shape.mesh is None:
        return False
    return any(np.abs(shape.mesh.vertices[:, 2] - height).max() < _FLAT for height in heights)


def read_scene(env: Any) -> Scene | None:
    """The env's scene, or None if it has no stage or no rigid bodies."""
    usd_stage = getattr(getattr(env, "sim", None), "stage", None)
    if usd_stage is None or not _assets(env.scene):
        return None
    stage = _Stage(usd_stage, env.scene)
    names = [body.name for body in stage.bodies]
    shapes = list(stage.shapes(with_colliders=False))
    if not any(0 <= shape.body < len(names) for shape in shapes):
        shapes = list(stage.shapes(with_colliders=True))
    heights = [shape.position[2] for shape in shapes if shape.kind == "plane"]
    shapes = [shape for shape in shapes if not _is_picture_of_ground(shape, heights)]
    origins = stage.origins() if any(shape.body == len(names) for shape in shapes) else None
    counts = {name: poses.shape[1] for name, poses in body_poses(env.scene).items()}
    robot = max(counts, key=counts.__getitem__)
    return Scene(
        bodies=names + [ENV_ORIGIN] * (origins is not None),
        shapes=shapes,
        robot=[index for index, name in enumerate(names) if name.startswith(f"{robot}/")],
        joints=stage.find_joints(),
        step_seconds=env.step_dt,
        locate=partial(_locate, _quaternion_order(), origins),
    )
