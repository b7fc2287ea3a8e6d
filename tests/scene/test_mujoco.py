"""Scenes of MuJoCo's models, against MuJoCo's own kinematics and its own rays."""

import gymnasium as gym
import h5py
import mujoco
import numpy as np
import pytest
import torch
from stable_baselines3.common.vec_env import DummyVecEnv

import isaaclab_capture_entrypoints.tasks  # noqa: F401
from isaaclab_capture import get_adapter, replay, wrap_sensor_capture
from isaaclab_capture.scene.file import encode_scene, read_scene
from isaaclab_capture.scene.meshes import triangles
from isaaclab_capture.scene.raster import rasterise
from isaaclab_capture.scene.rotations import rotate
from isaaclab_capture.simulators.mujoco_scene import mujoco_scene
from tests.stories import read_endings

EVERYTHING = """
<mujoco>
  <asset>
    <mesh name="wedge" vertex="0 0 0  .5 0 0  0 .4 0  0 0 .3  .5 .4 0"/>
    <hfield name="hills" nrow="3" ncol="4" size="1.9 1.8 .5 .1" elevation="0 1 3 0  2 0 1 4  1 5 0 2"/>
  </asset>
  <worldbody>
    <body name="terrain" pos=".05 0 -1.5" euler="0 0 10"><geom type="hfield" hfield="hills"/></body>
    <body name="free" pos="-1 -1 0"><freejoint/><geom type="box" size=".3 .2 .1"/>
      <geom type="sphere" size=".5" group="3"/>
      <body name="ball" pos=".6 0 0" euler="10 20 30"><joint name="ball" type="ball" pos=".1 0 .1"/>
        <geom type="capsule" fromto="0 0 0 .4 .1 0" size=".1"/>
        <body name="two" pos="0 .7 0">
          <joint name="hinge" axis="1 2 0" pos="0 .1 0" ref="20"/><joint type="slide" axis="0 1 1" ref=".1"/>
          <geom type="ellipsoid" size=".3 .2 .1" euler="0 30 0"/>
        </body>
      </body>
    </body>
    <body name="mocap" mocap="true" pos="1 1 0"><geom type="cylinder" size=".2 .3" euler="70 0 0"/>
      <body name="arm" pos="-.8 0 0"><joint axis="0 0 1"/><geom type="mesh" mesh="wedge" pos="0 .1 0"/></body>
    </body>
  </worldbody>
</mujoco>
"""
ENDINGS = {"capture_endings": "worst,best,typical", "capture_endings_every": 20, "capture_env_sensors_format": "file"}


def assert_same_turns(ours, theirs):
    np.testing.assert_allclose(np.abs((ours * theirs).sum(axis=-1)), 1, atol=1e-6)


def posed(model, seed):
    """MuJoCo's data in a random state, and our motion for that."""
    data, random = mujoco.MjData(model), np.random.default_rng(seed)
    for values in (data.qpos, data.mocap_pos, data.mocap_quat):
        values += random.normal(0, 0.2, values.shape)
    state = {name: getattr(data, name)[None, None].copy() for name in ("qpos", "mocap_pos", "mocap_quat")}
    mujoco.mj_kinematics(model, data)
    return data, mujoco_scene(model, None).locate(state, [0])


@pytest.mark.parametrize("seed", range(3))
def test_poses_are_mujocos_for_every_kind_of_joint(seed):
    data, motion = posed(mujoco.MjModel.from_xml_string(EVERYTHING), seed)
    np.testing.assert_allclose(motion.position[0, 0], data.xpos[1:], atol=1e-12)
    assert_same_turns(motion.quaternion[0, 0], data.xquat[1:])


def test_stored_shapes_seen_from_above_are_where_mujocos_rays_hit():
    model = mujoco.MjModel.from_xml_string(EVERYTHING)
    data, motion = posed(model, 0)
    corners = []
    for shape in read_scene(encode_scene(mujoco_scene(model, None))).shapes:
        vertices, faces = triangles(shape)
        if shape.body >= 0:
            vertices = motion.position[0, 0, shape.body] + rotate(motion.quaternion[0, 0, shape.body], vertices)
        corners.append(vertices[faces])
    with np.errstate(all="ignore"):
        _, heights = rasterise(((np.concatenate(corners) + np.array([1.5, 1.5, 5])) * [20, 20, 1]).astype("f4"), 60)
    shown, hit = np.array([1, 1, 1, 0, 0, 0], np.uint8), np.zeros(1, np.int32)
    errors, geoms = [], set()
    for line, column in np.ndindex(60, 60):
        start = np.array([(column + 0.5) / 20 - 1.5, (line + 0.5) / 20 - 1.5, 5])
        distance = mujoco.mj_ray(model, data, start, np.array([0, 0, -1.0]), shown, 1, -1, hit)
        errors.append(abs(10 - distance - heights[line, column]))
        geoms.add(int(hit[0]))
    assert geoms == {0, 1, 3, 4, 5, 6}
    assert np.median(errors) < 1e-4
    assert np.mean(np.array(errors) > 0.03) < 0.005  # on the rims of round shapes, which are polygons here


class Witness(gym.Wrapper):
    """Notes MuJoCo's own poses, by env, episode and step."""

    def __init__(self, index, seen, task="Ant-v5"):
        super().__init__(gym.make(task, max_episode_steps=6 + index))
        self.index, self.seen, self.episode = index, seen, 0

    def note(self, result):
        model, data = self.unwrapped.model, mujoco.MjData(self.unwrapped.model)
        data.qpos = self.unwrapped.data.qpos
        mujoco.mj_kinematics(model, data)
        self.seen[self.index, self.episode, self.age] = data.xpos[1:].copy(), data.xquat[1:].copy()
        return result

    def reset(self, **options):
        self.episode, self.age = self.episode + 1, 0
        return self.note(super().reset(**options))

    def step(self, action):
        self.age += 1
        return self.note(super().step(action))


def play(kind, folder, flags):
    """What MuJoCo saw."""
    seen, actions = {}, np.random.default_rng(0).uniform(-1, 1, (40, 3, 8)).astype("f4")
    makers = [lambda index=index: Witness(index, seen) for index in range(3)]
    if kind == "sb3":
        env = get_adapter("sb3").wrap(DummyVecEnv(makers), folder, flags)
        env.seed(0)
        env.reset()
    else:
        env = makers[0]() if kind == "single" else gym.vector.SyncVectorEnv(makers, autoreset_mode=kind)
        env = wrap_sensor_capture(env, folder, flags)
        env.reset(seed=0)
    for action in actions:
        result = env.step(action[0] if kind == "single" else action)
        if kind == "single" and (result[2] or result[3]):
            env.reset()
    env.close()
    return seen


@pytest.mark.parametrize("kind", ["SameStep", "NextStep", "single", "sb3"])
def test_an_ants_endings_have_its_poses_and_it_moves_as_without_capture(tmp_path, caplog, kind):
    seen, bare = play(kind, tmp_path, ENDINGS), play(kind, tmp_path, {})
    assert all(np.array_equal(seen[key][0], bare[key][0]) for key in bare)
    lines = read_endings(tmp_path / "endings")
    assert len(lines) == 6
    for line in lines:
        data = line["data"]
        positions, turns = zip(*(seen[line["env"], line["episode"], step] for step in data["step"][:, 0]), strict=True)
        assert len(positions) == line["length"] + 1
        np.testing.assert_allclose(data["bodies/position"][:, 0], positions, atol=1e-6)
        assert_same_turns(data["bodies/quaternion"][:, 0], np.array(turns))
    assert data["names/bodies"][0] == b"torso"
    assert not caplog.text


def test_an_ants_ending_replays(tmp_path):
    play("SameStep", tmp_path, ENDINGS)
    replayed = replay(gym.make("Ant-v5"), next(tmp_path.glob("endings/*.hdf5")))
    assert len(replayed.steps) >= 6
    assert replayed.max_error < 1e-4


def test_envs_in_other_processes_are_said_to_have_no_robot(tmp_path, capsys):
    env = wrap_sensor_capture(gym.make_vec("InvertedPendulum-v5", 1, "async"), tmp_path, ENDINGS)
    env.reset()
    env.close()
    assert "A SyncVectorEnv has them" in capsys.readouterr().out


def test_a_built_in_task_has_its_cart_and_pole(tmp_path):
    env = wrap_sensor_capture(gym.make("Capture-Cartpole-State", num_envs=2, device="cpu"), tmp_path, ENDINGS)
    env.reset(seed=0)
    for _ in range(40):
        env.step(torch.ones(2, 1))
    env.close()
    line = read_endings(tmp_path / "endings")[0]
    cart, pole = line["data"]["state/joint_position"][:, 0].T
    assert abs(pole[-1]) > 0.5 or abs(cart[-1]) > 1.4
    np.testing.assert_allclose(line["data"]["bodies/position"][:, 0, 0, 0], cart, atol=1e-6)
    np.testing.assert_allclose(line["data"]["bodies/quaternion"][:, 0, 1, 2], np.sin(pole / 2), atol=1e-6)
    with h5py.File(tmp_path / "endings" / line["recording"]) as file:
        scene = read_scene(tmp_path / "scenes" / file.attrs["scene"])
    assert scene.bodies[scene.body_of("joint_velocity[pole]")] == "pole"
