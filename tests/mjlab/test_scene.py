"""Poses and shapes against MuJoCo Warp's own, on the stock robots."""

import mjlab.tasks  # noqa: F401
import numpy as np
import pytest
import torch
from mjlab.envs import ManagerBasedRlEnv
from mjlab.envs.mdp import dr
from mjlab.managers import EventTermCfg, SceneEntityCfg
from mjlab.tasks.registry import load_env_cfg

from isaaclab_capture import replay, wrap_sensor_capture
from isaaclab_capture.scene.file import read_scene
from isaaclab_capture.scene.geometry import Geometry
from isaaclab_capture.scene.recorded import stored_playback
from isaaclab_capture.storage.steps_reader import open_steps
from tests.mjlab.live import random_actions
from tests.stories import read_endings

EPISODE_STEPS = 4
FLAGS = {"capture_endings": "worst,best", "capture_endings_every": EPISODE_STEPS, "capture_env_sensors_format": "file"}
YAM = "Mjlab-Lift-Cube-Yam"


def make(task, edit=None, num_envs=2):
    cfg = load_env_cfg(task)
    cfg.scene.num_envs, cfg.seed = num_envs, 0
    cfg.episode_length_s = (EPISODE_STEPS - 0.5) * cfg.decimation * cfg.sim.mujoco.timestep
    if edit:
        edit(cfg)
    return ManagerBasedRlEnv(cfg, device="cpu")


def capture(env, folder):
    """By training step: Warp's positions, quaternions and geoms' sizes, from before any reset."""
    seen, sim, original = {}, env.sim, env.recorder_manager.record_pre_reset

    def note(*env_ids):
        if env.common_step_counter not in seen:
            sim.forward()
            arrays = sim.data.xpos[:, 1:], sim.data.xquat[:, 1:], sim.model.geom_size[:]
            seen[env.common_step_counter] = [values.numpy().copy() for values in arrays]
        return original(*env_ids) if env_ids else None

    env.recorder_manager.record_pre_reset = note
    wrapped = wrap_sensor_capture(env, folder, FLAGS)
    wrapped.reset()
    for action in random_actions(env, 2 * EPISODE_STEPS):
        wrapped.step(action)
        note()
    wrapped.close()
    return seen


def randomise_the_arm(cfg):
    cube, link = SceneEntityCfg("cube", geom_names=".*"), SceneEntityCfg("robot", body_names="link_3")
    sizes = {"asset_cfg": cube, "ranges": (0.5, 2.0), "operation": "scale"}
    places = {"asset_cfg": link, "ranges": (0.01, 0.05), "operation": "add"}
    cfg.events["cube_size"] = EventTermCfg(func=dr.geom_size, mode="reset", params=sizes)
    cfg.events["link_place"] = EventTermCfg(func=dr.body_pos, mode="reset", params=places)


@pytest.mark.parametrize(("task", "edit"), [("Mjlab-Velocity-Rough-Unitree-G1", None), (YAM, randomise_the_arm)])
def test_recorded_poses_and_sizes_are_the_simulators(tmp_path, caplog, task, edit):
    env = make(task, edit)
    model = env.sim.mj_model
    seen = capture(env, tmp_path)
    (path,) = tmp_path.glob("scenes/*")
    geometry = Geometry(read_scene(path))
    assert path.stat().st_size < 2 * 10**6
    lines = read_endings(tmp_path / "endings")
    assert len(lines) == 4
    for line in lines:
        data = line["data"]
        assert data["names/bodies"].tolist() == [model.body(body).name.encode() for body in range(1, model.nbody)]
        for row, step in list(enumerate(data["global_step"]))[1:]:
            position, quaternion = (values[line["env"]] for values in seen[step][:2])
            np.testing.assert_allclose(data["bodies/position"][row, 0], position, atol=2e-5)
            np.testing.assert_allclose(np.abs((data["bodies/quaternion"][row, 0] * quaternion).sum(-1)), 1, atol=1e-5)
        with open_steps(tmp_path / "endings" / line["recording"]) as stored:
            playback = stored_playback(stored, geometry, 0, -1)
        if edit:
            (cube,) = playback.varied
            (geom,) = np.flatnonzero(model.geom_bodyid == cube.body + 1)
            own_size = seen[line["global_step"]][2][line["env"], geom]
            np.testing.assert_allclose(cube.mesh.vertices.max(axis=0), own_size, atol=1e-6)
        else:
            assert geometry.tiles_near(playback.focus, 0)
    assert "isaaclab-capture" not in caplog.text


def test_one_env_replays_a_task_whose_command_has_a_table_of_one_row(tmp_path):
    def with_table(env):
        env.command_manager.get_term("lift_height").table = torch.arange(5)[None]
        return env

    capture(with_table(make(YAM)), tmp_path)
    replayed = replay(with_table(make(YAM, num_envs=1)), min(tmp_path.glob("endings/*.hdf5")))
    assert len(replayed.steps) == EPISODE_STEPS
    assert replayed.max_error < 1e-2
