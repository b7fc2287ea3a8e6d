"""Every kind of sensor on the real simulator: capture shows it, and training can't tell."""

import itertools
import random
from collections import Counter
from types import SimpleNamespace

import h5py
import numpy as np
import pytest
import torch
from isaaclab_rl.entrypoints import common

from isaaclab_capture import CaptureEnvSensors
from isaaclab_capture.simulators.cameras import Include, SceneSource
from isaaclab_capture.simulators.registry import find_simulator
from tests.isaaclab import scenes
from tests.isaaclab.live import live_env
from tests.scripted import read_pngs, read_summary

STEPS = 24
PERIOD = 0.05  # three steps, against the task's four
CAMERAS = ("tiled_camera", "slow", "noisy", "gel", "tactile", "ray_camera", "multi_mesh_camera")
READ_BY_TASK = (*CAMERAS, "imu", "scanner")


def build_scene(cfg, folder):
    scenes.camera(cfg, "slow", ["rgb", "depth"], update_period=PERIOD)
    scenes.camera(cfg, "noisy", ["depth"], class_type=scenes.NoisyCamera)
    scenes.camera(cfg, "spectator", update_period=PERIOD, update_latest_camera_pose=True)
    scenes.add_tactile(cfg, folder)
    scenes.add_ray_casters(cfg)
    scenes.add_imu(cfg)
    cfg.scene.ray_camera.update_period = PERIOD
    cfg.episode_length_s = 0.25


def count_updates(sensors):
    counts = Counter()
    for name, sensor in sensors.items():

        def update(mask, name=name, real=sensor._update_buffers_impl):
            counts[name] += 1
            real(mask)

        sensor._update_buffers_impl = update
    return counts


def roll_out(folder, wrap):
    """What a policy would be given in a new simulation. The envs' episodes end at different steps."""
    with live_env(edit=lambda cfg: build_scene(cfg, folder), make=scenes.SlowReader) as task:
        task.reads = READ_BY_TASK
        task.scene["tactile"].get_initial_render()
        updates = count_updates(task.scene.sensors)
        env = wrap(task)
        seen = [{key: values.clone() for key, values in env.reset(seed=3)[0].items()}]
        task.episode_length_buf += torch.tensor([0, 2, 5, 9])
        for _ in range(STEPS):
            with torch.inference_mode():
                observation, reward, terminated, truncated, _ = env.step(torch.rand(4, 1) * 2 - 1)
            given = {**observation, "reward": reward, "done": terminated | truncated}
            seen.append({key: values.clone() for key, values in given.items()})
        frames = {name: task.scene[name].frame for name in ("slow", "spectator", "ray_camera")}
        frames = {name: getattr(counter, "torch", counter).tolist() for name, counter in frames.items()}
        draws = (torch.rand(1).item(), np.random.rand(), random.random())
        env.close()
    return SimpleNamespace(seen=seen, updates=updates, frames=frames, draws=draws, folder=folder)


def differing(one, other):
    """The observations that are not the same, bit for bit, at every step."""
    pairs = zip(one.seen, other.seen, strict=True)
    return {key for a, b in pairs for key in a if a[key].numpy().tobytes() != b[key].numpy().tobytes()}


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return roll_out(tmp_path_factory.mktemp("plain"), lambda env: env)


@pytest.fixture(scope="module")
def captured(tmp_path_factory):
    folder = tmp_path_factory.mktemp("captured")
    run = roll_out(folder, lambda env: CaptureEnvSensors(env, folder, 99, 4, 99, "file,hdf5", episodes="explicit"))
    with h5py.File(next(folder.glob("*.hdf5"))) as file:
        run.saved = {
            f"{name}/{kind}": values[()] for name, sensor in file["frames"].items() for kind, values in sensor.items()
        }
    return run


def test_training_is_the_same_bit_for_bit_with_capture_on(plain, captured):
    assert sum(step["done"].sum() for step in plain.seen[1:]) >= 4
    assert differing(plain, captured) == set()
    assert captured.draws == plain.draws
    assert captured.frames == plain.frames


def test_the_built_in_capture_does_change_this_training(plain, tmp_path):
    built_in = roll_out(tmp_path, lambda env: common.CaptureEnvSensors(env, str(tmp_path), 99, 4, 99, "file"))
    assert {"slow/rgb", "ray_camera/normals", "imu", "scanner", "noisy/depth"} <= differing(plain, built_in)


def test_sensors_without_images_are_never_updated(plain, captured):
    for name in ("imu", "scanner"):
        assert captured.updates[name] == plain.updates[name] == STEPS // 4 + 1


def test_a_camera_is_rendered_only_at_steps_where_the_task_did_not(captured):
    assert captured.updates["tiled_camera"] == STEPS + 1


@pytest.mark.parametrize("stream", ["slow/rgb", "slow/depth", "ray_camera/distance_to_camera"])
def test_a_slow_camera_that_the_policy_reads_is_shown_as_the_policy_sees_it(captured, stream):
    np.testing.assert_array_equal(captured.saved[stream], np.stack([step[stream] for step in captured.seen]))


@pytest.mark.parametrize(
    "stream", ["spectator/rgb", "tiled_camera/rgb", "multi_mesh_camera/distance_to_camera", "tactile/tactile_rgb_image"]
)
def test_any_other_camera_gives_a_fresh_frame_at_every_step(captured, stream):
    frames = captured.saved[stream]
    assert len(frames) == STEPS + 1
    assert not any(np.array_equal(a, b, equal_nan=True) for a, b in itertools.pairwise(frames))


def test_a_camera_that_only_capture_reads_shows_the_present(captured):
    """It stands where `slow` does, which is up to date just after the task's read."""
    np.testing.assert_array_equal(captured.saved["spectator/rgb"][:13:4, 0], captured.saved["slow/rgb"][:13:4, 0])
    assert captured.frames["spectator"] == [0] * 4


def test_every_kind_of_camera_gives_a_picture(captured):
    pictures = {name.rpartition("/")[0]: pixels for name, pixels in read_pngs(captured.folder).items()}
    rays = ("distance_to_image_plane", "distance_to_camera", "normals")
    assert {f"{name}/{kind}" for name in ("ray_camera", "multi_mesh_camera") for kind in rays} <= set(pictures)
    assert {"tactile/tactile_rgb_image", "tactile/tactile_depth_image"} <= set(pictures)
    assert {name.partition("/")[0] for name in pictures} == {*CAMERAS, "spectator"}
    for name, pixels in pictures.items():
        first_view = pixels[2 : len(pixels) // 2 - 1, 2 : len(pixels) // 2 - 1]
        assert np.ptp(first_view, axis=(0, 1)).max() > 60, name
    assert pictures["tactile/tactile_rgb_image"][2, 2].tolist() == [90, 120, 150]  # the untouched gel
    summary = read_summary(captured.folder)
    assert (summary["errors"], summary["skipped_outputs"]) == (0, {})


class TestOneScene:
    @pytest.fixture(scope="class")
    @classmethod
    def running(cls):
        with live_env(edit=lambda cfg: scenes.camera(cfg, "spectator")) as env:
            env.reset()
            yield env

    @pytest.fixture
    def scene(self, running):
        running.step(torch.ones(4, 1))
        return running.unwrapped.scene

    @staticmethod
    def read(scene, **options):
        skipped = {}
        images = SceneSource(find_simulator(SimpleNamespace(scene=scene)), Include(), skipped.__setitem__).read(
            **options
        )
        return {image.spec.name: image.values for image in images}, skipped

    def test_without_refresh_only_what_the_task_has_read_is_given_and_nothing_is_copied(self, scene):
        images, skipped = self.read(scene, refresh=False)
        assert (set(images), skipped) == ({"tiled_camera/rgb", "tiled_camera/rgba"}, {})
        assert images["tiled_camera/rgba"] is scene["tiled_camera"].data.output["rgba"].torch

    def test_an_image_outlives_the_sensors_being_put_back(self, scene):
        images, _ = self.read(scene)
        assert scene["spectator"]._data_dirty
        assert torch.equal(images["spectator/rgb"], scenes.images(scene["spectator"])["rgb"])

    def test_a_camera_that_fails_half_way_is_put_back_and_named(self, scene, monkeypatch):
        camera = scene["spectator"]
        before = camera.frame.torch.tolist()
        monkeypatch.setattr(camera, "_mark_buffers_updated", lambda: 1 / 0)
        images, skipped = self.read(scene)
        assert "tiled_camera/rgb" in images
        assert "ZeroDivisionError" in skipped["spectator"]
        assert camera.frame.torch.tolist() == before

    def test_a_camera_that_renders_in_the_background_is_left_alone_and_named(self, scene, monkeypatch):
        from isaaclab_ov.renderers import OVRTXRendererCfg

        for camera in scene.sensors.values():
            monkeypatch.setattr(camera.cfg, "renderer_cfg", OVRTXRendererCfg(async_rendering=True))
        images, skipped = self.read(scene)
        assert set(images) == {"tiled_camera/rgb", "tiled_camera/rgba"}
        assert list(skipped) == ["spectator"]
        assert "async_rendering" in skipped["spectator"]
