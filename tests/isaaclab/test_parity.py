"""Isaac Lab's own capture beside ours, on the same env: the same paths, tags, steps and pixels."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pytest
import torch
import warp as wp
from hypothesis import given, settings
from hypothesis import strategies as st
from isaaclab.utils import images as their_display
from isaaclab.utils.warp import ProxyArray
from isaaclab_rl.entrypoints import common

import isaaclab_capture as ours
from tests.isaaclab import scenes
from tests.isaaclab.live import DIRECT, MANAGER, live_env
from tests.scripted import ScriptedEnv, Sensor, read_events, read_pngs

READERS = {"file": read_pngs, "tensorboard": read_events}
DEPTHS = ("depth", "distance_to_camera", "distance_to_image_plane")
RENDERED = ("rgb", "albedo", *DEPTHS, "normals", "semantic_segmentation", "instance_segmentation")
# Data type: channels, and the range of its floats (None for bytes).
GENERATED = {
    "rgb": (3, None),
    "rgba": (4, None),
    "albedo": (4, None),
    "semantic_segmentation": (4, None),
    "simple_shading_full_mdl": (3, None),
    "infrared": (1, None),
    **dict.fromkeys(DEPTHS, (1, (0, 30))),
    "normals": (3, (-1, 1)),
    "motion_vectors": (2, (-3, 3)),
}


def wrap_both(env, folder, length, views, interval, output_format):
    """Ours goes inside, so that it meets the sensors before theirs has read them."""
    schedule = (length, views, interval, output_format)
    captured = ours.CaptureEnvSensors(env, folder / "ours", *schedule, episodes="explicit")
    return common.CaptureEnvSensors(captured, str(folder / "theirs"), *schedule)


def same_pictures(folder, output_format):
    mine, theirs = (READERS[output_format](folder / side) for side in ("ours", "theirs"))
    assert sorted(mine) == sorted(theirs)
    for name, pixels in theirs.items():
        np.testing.assert_array_equal(mine[name], pixels, err_msg=str(name), strict=True)
    return theirs


def every_output(cfg):
    scenes.camera(cfg, "every", RENDERED)
    scenes.add_ray_casters(cfg)
    robot = getattr(cfg.scene, "cartpole", None) or cfg.scene.robot
    robot.spawn.semantic_tags = [("class", "cartpole")]
    cfg.episode_length_s = 0.1


@pytest.fixture(scope="module", params=[DIRECT, MANAGER])
def env(request):
    with live_env(request.param, num_envs=5, edit=every_output) as env:
        yield env


@pytest.mark.parametrize(("output_format", "views"), [("file", 5), ("tensorboard", 3)])
def test_a_live_env_gives_the_same_frames(env, tmp_path, output_format, views):
    both = wrap_both(env, tmp_path, 3, views, 5, output_format)
    for steps in (11, 2):
        both.reset()
        for _ in range(steps):
            both.step(torch.rand(5, 1) * 2 - 1)
    both.env.capture_session.close()
    if both.writer:
        both.writer.close()
    pictures = same_pictures(tmp_path, output_format)
    streams = 2 + len(RENDERED) + 1 + 2 * 3
    assert len(pictures) >= streams * (8 + 3)
    assert all(len(np.unique(pixels[..., :3])) > 1 for pixels in pictures.values())


def generate(rng, data_type, shape, holes):
    channels, limits = GENERATED[data_type]
    if limits is None:
        return torch.from_numpy(rng.integers(0, 256, (*shape, channels), dtype=np.uint8))
    values = rng.uniform(*limits, (*shape, channels)).astype(np.float32)
    spoiled = rng.random(values.shape) < holes
    values[spoiled] = rng.choice([np.nan, np.inf, -np.inf, 0], spoiled.sum())
    return torch.from_numpy(values)


@settings(derandomize=True, deadline=None, max_examples=40, database=None)
@given(
    shape=st.tuples(st.integers(1, 10), st.integers(1, 9), st.integers(1, 9)),
    schedule=st.tuples(st.integers(0, 4), st.integers(1, 12), st.integers(0, 5)),
    calls=st.lists(st.sampled_from(["step", "step", "reset"]), max_size=7),
    name=st.sampled_from(["camera", "front/camera", "wrist cam:0", "caméra"]),
    holes=st.sampled_from([0, 0.2, 1]),
    output_format=st.sampled_from(list(READERS)),
    proxies=st.booleans(),
)
def test_generated_sensors_give_the_same_frames(shape, schedule, calls, name, holes, output_format, proxies):
    wp.init()
    rng, outputs = np.random.default_rng(0), {"not_ready": None}
    scripted = ScriptedEnv(shape[0], lengths=[2] * shape[0], sensors={name: Sensor(outputs), "imu": Sensor()})
    with tempfile.TemporaryDirectory() as folder:
        both = wrap_both(scripted, Path(folder), *schedule, output_format)
        for call in ["reset", *calls]:
            for data_type in GENERATED:
                values = generate(rng, data_type, shape, holes)
                outputs[data_type] = ProxyArray(wp.from_torch(values)) if proxies else values
            both.reset() if call == "reset" else both.step(torch.zeros(shape[0], 1))
        both.close()
        assert bool(same_pictures(Path(folder), output_format)) == (schedule[0] > 0)


@pytest.mark.parametrize("views", [1, 2, 7])
@pytest.mark.parametrize("data_type", GENERATED)
def test_the_display_functions_give_the_same_tensors(data_type, views):
    values = generate(np.random.default_rng(views), data_type, (views, 5, 6), holes=0)
    expected = their_display.normalize_camera_output_for_display(values, data_type)
    assert torch.equal(ours.normalize_camera_output_for_display(values, data_type), expected)
    assert torch.equal(ours.make_camera_output_grid(expected), their_display.make_camera_output_grid(expected))


def test_every_training_flag_is_there_with_the_same_default():
    parsers = [argparse.ArgumentParser() for _ in range(2)]
    their_flags = getattr(common.add_common_train_args, "__wrapped__", common.add_common_train_args)
    for add, parser in zip((ours.add_common_train_args, their_flags), parsers, strict=True):
        add(parser, agent_default="agent", agent_help="")
    mine, theirs = (vars(parser.parse_args([])) for parser in parsers)
    assert {name: mine.get(name, "missing") for name in theirs} == theirs
