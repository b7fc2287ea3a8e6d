"""The scene of an `MjModel`, for mjlab, Gymnasium and the built-in tasks. Only the model's arrays are read.

Poses are worked out from the recorded `qpos`, so a step pays nothing for them. The live `xpos` is a substep old.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from isaaclab_capture.data.arrays import HostArray, Integers
from isaaclab_capture.scene.model import SHAPE_COLUMNS, WORLD, Kind, Mesh, Motion, Scene, Shape
from isaaclab_capture.scene.rotations import about, matrix, multiply, normalised, rotate

Model = Any
"""An `MjModel`, whose type can't be imported here."""

_FREE, _BALL, _SLIDE, _HINGE = range(4)  # mjtJoint
# By mjtGeom: the kind, and which of a geom's sizes goes along each axis.
_GEOMS: dict[int, tuple[Kind, list[int]]] = {
    0: ("plane", []),
    1: ("heightfield", []),
    2: ("ellipsoid", [0, 0, 0]),
    3: ("capsule", [0, 0, 1]),
    4: ("ellipsoid", [0, 1, 2]),
    5: ("cylinder", [0, 0, 1]),
    6: ("box", [0, 1, 2]),
    7: ("mesh", []),
    8: ("mesh", []),
}
_SHOWN_GROUPS = 3  # as in MuJoCo's viewer. Models keep their colliders in the others
_UNSET_COLOUR = (0.5, 0.5, 0.5, 1)
_RGB_TEXTURE = 1  # mjtTextureRole
# The elements of a joint that has several.
_POSITIONS = {_FREE: ("x", "y", "z", "qw", "qx", "qy", "qz"), _BALL: ("qw", "qx", "qy", "qz")}
_VELOCITIES = {_FREE: ("vx", "vy", "vz", "wx", "wy", "wz"), _BALL: ("wx", "wy", "wz")}

_STATE_FIELDS = {"qpos": "nq", "qvel": "nv", "act": "na", "mocap_pos": "nmocap", "mocap_quat": "nmocap"}
BODY_FIELDS = ("body_pos", "body_quat", "jnt_pos", "jnt_axis", "qpos0")
GEOM_FIELDS = {"geom_size": "size", "geom_pos": "position", "geom_quat": "quaternion", "geom_rgba": "colour"}
MESH_FIELD = "geom_dataid"
"""These fields of the model may differ between envs."""
_TREE_FIELDS = ("body_parentid", "body_mocapid", "body_jntadr", "body_jntnum", "jnt_type", "jnt_qposadr")


def _joint_name(model: Model, joint: int) -> str:
    return model.joint(joint).name or f"joint {joint}"


def state_fields(model: Model) -> list[str]:
    """The fields of an `MjData` that make up its state, without those that this model leaves empty."""
    return [name for name, count in _STATE_FIELDS.items() if getattr(model, count)]


def element_names(model: Model) -> dict[str, list[str]]:
    """The joint behind each element of `qpos` and `qvel`."""
    names: dict[str, list[str]] = {"qpos": [], "qvel": []}
    for joint in range(model.njnt):
        name = _joint_name(model, joint)
        for path, parts_by_type in (("qpos", _POSITIONS), ("qvel", _VELOCITIES)):
            parts = parts_by_type.get(int(model.jnt_type[joint]))
            names[path] += [name] if parts is None else [f"{name}.{part}" for part in parts]
    return names


def shown_geoms(model: Model) -> Integers:
    """The geoms that MuJoCo's viewer shows or, in a model whose robot has only colliders, all."""
    is_shown = model.geom_group < _SHOWN_GROUPS
    if not (is_shown & (model.body_weldid[model.geom_bodyid] > 0)).any():
        is_shown[:] = True
    return np.flatnonzero(is_shown & np.isin(model.geom_type, list(_GEOMS)))


class _Shapes:
    """Makes a model's geoms into shapes, with one copy of each mesh."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._meshes: dict[int, Mesh] = {}
        self._colours: dict[int, HostArray] = {}

    def _mesh(self, number: int) -> Mesh:
        model = self._model
        if number not in self._meshes:
            vertices = model.mesh_vert[model.mesh_vertadr[number] :][: model.mesh_vertnum[number]]
            faces = model.mesh_face[model.mesh_faceadr[number] :][: model.mesh_facenum[number]]
            self._meshes[number] = Mesh(vertices.copy(), faces.copy())
        return self._meshes[number]

    def _material_colour(self, material: int) -> HostArray:
        """A material's colour, times the mean of its texture, which is not drawn."""
        model = self._model
        if material not in self._colours:
            colour = self._colours[material] = model.mat_rgba[material].copy()
            texture = np.ravel(model.mat_texid[material])[_RGB_TEXTURE]
            if texture >= 0 and (channels := model.tex_nchannel[texture]) >= 3:
                count = int(model.tex_width[texture]) * int(model.tex_height[texture])
                pixels = model.tex_data[model.tex_adr[texture] :][: count * channels].reshape(count, channels)
                colour[:3] *= pixels[:: count // 4096 | 1, :3].mean(axis=0) / 255
        return self._colours[material]

    def of(self, geom: int, data_id: int) -> Shape:
        model = self._model
        kind, axes = _GEOMS[int(model.geom_type[geom])]
        body, colour = int(model.geom_bodyid[geom]), model.geom_rgba[geom]
        if model.geom_matid[geom] >= 0 and tuple(colour) == _UNSET_COLOUR:
            colour = self._material_colour(int(model.geom_matid[geom]))
        size = model.geom_size[geom][axes].tolist() if axes else [1, 1, 1]
        position, quaternion = model.geom_pos[geom], model.geom_quat[geom]
        while body and _is_fixed(model, body):  # such as a terrain's, which is cut to size when it is drawn
            position = model.body_pos[body] + rotate(model.body_quat[body], position)
            quaternion = multiply(model.body_quat[body], quaternion)
            body = int(model.body_parentid[body])
        shape = Shape(kind, body + WORLD, size, position.tolist(), quaternion.tolist(), colour.tolist())
        if kind == "mesh":
            return replace(shape, mesh=self._mesh(data_id))
        if kind == "heightfield":
            rows, columns = model.hfield_nrow[data_id], model.hfield_ncol[data_id]
            heights = model.hfield_data[model.hfield_adr[data_id] :][: rows * columns].reshape(rows, columns)
            return replace(shape, size=model.hfield_size[data_id, :3].tolist(), heights=heights.copy())
        if kind == "plane" and (body or matrix(quaternion)[2, 2] < 1 - 1e-6):  # a wall or a slope
            return replace(shape, kind="box", size=[*(side or 100 for side in model.geom_size[geom, :2].tolist()), 0])
        return shape


def _is_fixed(model: Model, body: int) -> bool:
    """Whether it is welded to the world, and carries nothing that moves."""
    root = model.body_rootid[body]
    return bool(model.body_mocapid[root] < 0 and not model.body_jntnum[model.body_rootid == root].any())


class _Kinematics:
    """What `mj_kinematics` does, for all rows and envs at once, from copies of the model's arrays."""

    def __init__(self, model: Model, qpos: str, changed: Mapping[str, Integers]) -> None:
        self._tree = {name: getattr(model, name).tolist() for name in _TREE_FIELDS}
        self._fields = {name: getattr(model, name).copy() for name in BODY_FIELDS}
        self._qpos = qpos
        self._changed = changed
        self.varied: list[tuple[int, int, list[int], list[float]]] = []
        """For each varied shape: its geom and mesh, the axes of its size, and its numbers in the model."""

    def _own(self, recorded: Mapping[str, HostArray], name: str, index: int) -> HostArray | None:
        """(T,V,...) values of one row of a field of the model, if the envs have their own."""
        (places,) = np.nonzero(self._changed.get(name, np.zeros(0)) == index)
        return recorded[name][:, :, places[0]].astype(float) if len(places) else None

    def __call__(self, recorded: Mapping[str, HostArray], env_ids: Sequence[int]) -> Motion:
        def field(name: str, index: int) -> HostArray:
            own = self._own(recorded, name, index)
            return self._fields[name][index] if own is None else own

        tree, qpos = self._tree, recorded[self._qpos].astype(float)
        positions = np.zeros((len(tree["body_parentid"]), *qpos.shape[:2], 3))
        quaternions = normalised(np.zeros((*positions.shape[:3], 4)))
        for body, parent in list(enumerate(tree["body_parentid"]))[1:]:
            offset, turn = field("body_pos", body), field("body_quat", body)
            if (mocap := tree["body_mocapid"][body]) >= 0:
                offset, turn = recorded["mocap_pos"][:, :, mocap], normalised(recorded["mocap_quat"][:, :, mocap])
            position = positions[parent] + rotate(quaternions[parent], offset)
            quaternion = multiply(quaternions[parent], np.broadcast_to(turn, quaternions[parent].shape))
            for joint in range(first := tree["body_jntadr"][body], first + tree["body_jntnum"][body]):
                kind, at = tree["jnt_type"][joint], tree["jnt_qposadr"][joint]
                axis, anchor = field("jnt_axis", joint), field("jnt_pos", joint)
                amount = (qpos[..., at] - field("qpos0", at))[..., None]
                if kind == _FREE:
                    position, quaternion = qpos[..., at : at + 3], normalised(qpos[..., at + 3 : at + 7])
                elif kind == _SLIDE:
                    position = position + rotate(quaternion, axis) * amount
                else:
                    pivot = position + rotate(quaternion, anchor)
                    turn = about(axis, amount) if kind == _HINGE else normalised(qpos[..., at : at + 4])
                    quaternion = multiply(quaternion, turn)
                    position = pivot - rotate(quaternion, anchor)
            positions[body], quaternions[body] = position, normalised(quaternion)
        varied = self._varied_numbers(recorded, qpos.shape[:2]) if self.varied else None
        return Motion(np.moveaxis(positions[1:], 0, 2), np.moveaxis(quaternions[1:], 0, 2), varied)

    def _varied_numbers(self, recorded: Mapping[str, HostArray], shape: tuple[int, ...]) -> HostArray:
        numbers = np.tile([usual for *_, usual in self.varied], (*shape, 1, 1)).astype(float)
        for place, (geom, data_id, axes, _) in enumerate(self.varied):
            for name, column in GEOM_FIELDS.items():
                own = self._own(recorded, name, geom)
                if own is not None and (column != "size" or axes):
                    numbers[:, :, place, SHAPE_COLUMNS[column]] = own[..., axes] if column == "size" else own
            if (meshes := self._own(recorded, MESH_FIELD, geom)) is not None:
                numbers[:, :, place, -1] *= meshes == data_id
        return numbers


def mujoco_scene(
    model: Model,
    step_seconds: float | None,
    *,
    qpos: str = "qpos",
    changed: Mapping[str, Integers] | None = None,
    meshes: Mapping[int, Sequence[int]] | None = None,
) -> Scene:
    """The model's bodies without the world. `Simulator.state` has its `qpos`, and any `mocap_pos` and `mocap_quat`.

    Args:
        qpos: The path of that in the state.
        changed: By field of the model, the rows that envs have their own values of. `Simulator.poses` gives those.
        meshes: By geom, all the meshes that it has in some env.
    """
    changed = changed or {}
    kinematics, maker = _Kinematics(model, qpos, changed), _Shapes(model)
    own_geoms = {geom for name in (*GEOM_FIELDS, MESH_FIELD) for geom in np.ravel(changed.get(name, ())).tolist()}
    shapes, varied = [], []
    for geom in shown_geoms(model).tolist():
        for data_id in (meshes or {}).get(geom, [int(model.geom_dataid[geom])]):
            shapes.append(maker.of(geom, data_id))
            if geom in own_geoms and shapes[-1].body != WORLD:
                varied.append(len(shapes) - 1)
                kinematics.varied.append((geom, data_id, _GEOMS[int(model.geom_type[geom])][1], shapes[-1].numbers))
    joints_by_root = np.bincount(model.body_rootid, model.body_jntnum)
    return Scene(
        bodies=[model.body(body).name or f"body {body}" for body in range(1, model.nbody)],
        shapes=shapes,
        robot=np.flatnonzero(model.body_rootid[1:] == joints_by_root.argmax()).tolist(),
        joints={_joint_name(model, joint): int(model.jnt_bodyid[joint]) - 1 for joint in range(model.njnt)},
        step_seconds=step_seconds,
        varied=varied,
        state=[qpos, *(("mocap_pos", "mocap_quat") if model.nmocap else ())],
        locate=kinematics,
    )
