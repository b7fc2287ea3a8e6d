"""Shapes from USD and poses from the assets, against Isaac Lab's own."""

from types import SimpleNamespace

import isaaclab.sim as sim
import numpy as np
import pytest
import torch
from isaaclab.assets import AssetBaseCfg, RigidObjectCfg
from isaaclab.envs import mdp
from isaaclab.envs.mdp.actions.joint_actions import JointPositionAction
from isaaclab.envs.mdp.actions.task_space_actions import DifferentialInverseKinematicsAction
from isaaclab.utils import configclass
from pxr import Gf, UsdGeom

from isaaclab_capture import replay, wrap_sensor_capture
from isaaclab_capture.scene.file import read_scene
from isaaclab_capture.scene.meshes import triangles
from isaaclab_capture.scene.rotations import rotate
from isaaclab_capture.simulators.managers import Managers
from isaaclab_capture.simulators.registry import find_simulator
from tests.isaaclab.live import DIRECT, WITHOUT_CAMERA, live_env
from tests.stories import read_endings

FLAGS = {
    "capture_endings": "worst,best",
    "capture_anomalies": "warn",
    "capture_env_sensors_format": "file",
    "capture_env_sensors_include": "none",
}
STEPS = 14


def short(cfg):
    cfg.episode_length_s = 0.1


def furnished(cfg):
    """With a floor, a table in each env, and a falling capsule."""
    short(cfg)
    cfg.scene.ground = AssetBaseCfg(prim_path="/World/floor", spawn=sim.MeshCuboidCfg(size=(200, 200, 0.1)))
    red = sim.PreviewSurfaceCfg(diffuse_color=(1.0, 0.0, 0.0))
    cfg.scene.table = AssetBaseCfg(
        prim_path="{ENV_REGEX_NS}/Table",
        spawn=sim.CuboidCfg(size=(1, 2, 0.5), visual_material=red),
        init_state=AssetBaseCfg.InitialStateCfg(pos=(2, 0, 0.25)),
    )
    physics = {"rigid_props": sim.RigidBodyPropertiesCfg(), "mass_props": sim.MassPropertiesCfg(mass=1)}
    cfg.scene.pill = RigidObjectCfg(
        prim_path="{ENV_REGEX_NS}/Pill",
        spawn=sim.CapsuleCfg(radius=0.1, height=0.6, axis="X", collision_props=sim.CollisionPropertiesCfg(), **physics),
        init_state=RigidObjectCfg.InitialStateCfg(pos=(-2, 0, 3)),
    )


def play(env, folder):
    """By training step, the robot's (N,B,7) poses from before any reset."""
    inner, seen = env.unwrapped, {}
    robot = next(iter(inner.scene.articulations.values()))
    method = "_reset_envs_from_buffer" if hasattr(inner, "_reset_envs_from_buffer") else "_reset_idx"
    original = getattr(inner, method)

    def note():
        seen.setdefault(inner.common_step_counter, robot.data.body_link_pose_w.torch.numpy().copy())

    env = wrap_sensor_capture(env, folder, FLAGS)
    env.reset(seed=0)
    setattr(inner, method, lambda *given: (note(), original(*given))[1])
    for action in torch.rand(STEPS, inner.num_envs, 1, generator=torch.Generator().manual_seed(0)):
        env.step(action)
        note()
    env.capture_session.close()
    return seen


@pytest.mark.parametrize(("task", "edit"), [(WITHOUT_CAMERA, furnished), (DIRECT, short)])
def test_recorded_poses_are_the_simulators_and_shapes_are_the_stages(tmp_path, caplog, task, edit):
    with live_env(task, edit=edit) as env:
        seen, origins = play(env, tmp_path), env.unwrapped.scene.env_origins.numpy()
    lines = read_endings(tmp_path / "endings")
    assert len(lines) == 2
    for line in lines:
        data = line["data"]
        theirs = np.array([seen[step][line["env"]] for step in data["global_step"][1:]])
        assert np.array_equal(data["bodies/position"][1:, 0, :3], theirs[..., :3])
        assert np.array_equal(data["bodies/quaternion"][1:, 0, :3], theirs[..., [6, 3, 4, 5]])
        cart = data["bodies/position"][:, 0, 1, 1] - origins[line["env"], 1]
        joints = next(values for path, values in data.items() if path.startswith("state") and "joint_position" in path)
        np.testing.assert_allclose(cart, joints[:, 0, 0], atol=1e-4)  # also at the reset
    assert "3D" not in caplog.text

    scene = read_scene(next(tmp_path.glob("scenes/*")))
    names = [name.rpartition("/")[2] for name in scene.bodies]
    shapes = {names[shape.body] if shape.body >= 0 else "world": shape for shape in scene.shapes}
    extents = {name: np.ptp(triangles(shape).vertices, axis=0) for name, shape in shapes.items()}
    np.testing.assert_allclose(extents["pole"], (0.1, 0.1, 1.2), atol=1e-5)
    assert names[scene.body_of("joint_vel[cart_to_pole]")] == "pole"
    if edit is furnished:
        assert names == ["slider", "cart", "pole", "Pill", "env_origin"]
        np.testing.assert_allclose([extents["Pill"], extents["world"]], [(0.8, 0.2, 0.2), (200, 200, 0.1)], atol=1e-4)
        table, place = shapes["env_origin"], data["bodies/position"][0, 0, -1]
        corner = place + rotate(data["bodies/quaternion"][0, 0, -1], triangles(table).vertices).max(axis=0)
        np.testing.assert_allclose(corner - origins[line["env"]], (2.5, 1, 0.5), atol=1e-5)
        assert table.colour == [1, 0, 0, 1]


def with_heading(cfg):
    short(cfg)
    cfg.scene.ground = None
    ranges = mdp.UniformVelocityCommandCfg.Ranges((-1, 1), (-1, 1), (-9, 9), heading=(-3, 3))
    command = mdp.UniformVelocityCommandCfg(
        asset_name="robot", resampling_time_range=(9, 9), heading_command=True, ranges=ranges
    )
    cfg.commands = configclass(type("Commands", (), {"walk": command}))()


def test_a_replay_keeps_a_heading_command_and_a_hidden_plane_is_the_ground(tmp_path):
    with live_env(WITHOUT_CAMERA, edit=with_heading) as env:
        stage = env.unwrapped.sim.stage
        plane = UsdGeom.Plane.Define(stage, "/World/ground/collider")
        plane.CreatePurposeAttr("guide")
        plane.AddTranslateOp().Set(Gf.Vec3d(0, 0, -1))
        picture = UsdGeom.Mesh.Define(stage, "/World/ground/picture")
        picture.CreatePointsAttr([(-9, -9, -1), (9, -9, -1), (9, 9, -1), (-9, 9, -1)])
        picture.CreateFaceVertexCountsAttr([4])
        picture.CreateFaceVertexIndicesAttr([0, 1, 2, 3])
        ground = [shape for shape in find_simulator(env).scene().shapes if shape.body < 0]
        assert [(shape.kind, shape.position[2]) for shape in ground] == [("plane", -1)]

        play(env, tmp_path)
        replayed = replay(env, next(tmp_path.glob("endings/*.hdf5")))
    assert len(replayed.steps) > 3
    assert replayed.max_error < 1e-3


def test_an_action_in_task_space_is_not_named_after_joints():
    terms = {"arm": DifferentialInverseKinematicsAction, "legs": JointPositionAction}
    terms = {name: kind.__new__(kind) for name, kind in terms.items()}
    for term in terms.values():
        term._joint_names, term._debug_vis_handle = ["a", "b", "c"], None
    manager = SimpleNamespace(active_terms=list(terms), action_term_dim=[3, 3], get_term=terms.get)
    named = Managers(SimpleNamespace(action_manager=manager)).names({}).action
    assert [term.element_names for term in named] == [(), ("a", "b", "c")]
