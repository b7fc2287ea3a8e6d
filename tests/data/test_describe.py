"""The one rule for what a field is."""

import operator

import numpy as np
import pytest
import torch

from isaaclab_capture.data.describe import SMALLEST_CNN_INPUT, describe
from isaaclab_capture.data.fields import Modality, Role
from isaaclab_capture.rollout.reader import per_env


def spec_of(key, shape, dtype="u1", role=Role.OBSERVATION, **options):
    return describe(f"observation/{key}", role, np.zeros((2, *shape), dtype), **options)


@pytest.mark.parametrize("role", [Role.OBSERVATION, Role.STATE])
@pytest.mark.parametrize(
    ("key", "shape", "dtype", "modality"),
    [
        ("policy", (48,), "f4", Modality.VECTOR),
        ("history", (10, 48), "f4", Modality.VECTOR),
        ("camera_poses", (9, 4, 4), "f4", Modality.VECTOR),
        ("heights", (16, 48), "f4", Modality.GRID),
        ("bodies", (8, 20, 13), "f4", Modality.GRID),
        ("board", (6, 7, 2), "u1", Modality.GRID),
        ("features", (32, 32, 20), "f4", Modality.GRID),
        ("policy", (7, 7, 3), "u1", Modality.COLOUR),
        ("policy", (84, 84), "u1", Modality.COLOUR),
        ("policy", (4, 64, 64, 3), "u1", Modality.COLOUR),
        ("policy", (3, 64, 64), "f4", Modality.COLOUR),
        ("depth_camera/rgb", (64, 64, 3), "u1", Modality.COLOUR),
        ("locomotion_view", (64, 64, 3), "u1", Modality.COLOUR),
        ("wristDepth", (64, 64), "f4", Modality.DEPTH),
        ("xyz", (64, 64, 3), "f4", Modality.GEOMETRY),
        ("segmentation", (64, 64), "i4", Modality.IDS),
        ("normals", (64, 64, 3), "f4", Modality.SURFACE),
    ],
)
def test_live_and_stored_fields_are_told_apart_alike(role, key, shape, dtype, modality):
    assert spec_of(key, shape, dtype, role).modality is modality


def test_an_action_is_never_an_image():
    assert not spec_of("brush", (64, 64, 3), role=Role.ACTION).is_image


@pytest.mark.parametrize(("side", "is_image"), [(15, False), (16, True)])
def test_a_network_needs_a_larger_image_than_a_person(side, is_image):
    assert spec_of("policy", (side, 64, 3)).is_image
    assert spec_of("policy", (side, 64, 3), smallest_side=SMALLEST_CNN_INPUT).is_image == is_image


@pytest.mark.parametrize("convert", [np.asarray, torch.from_numpy])
@pytest.mark.parametrize("channels_first", [False, True])
def test_a_stack_goes_along_the_channels_and_its_newest_frame_is_the_last(convert, channels_first):
    frames = np.random.default_rng(0).integers(255, size=(2, 4, 20, 24, 3), dtype=np.uint8)
    batch = convert(frames.transpose(0, 1, 4, 2, 3) if channels_first else frames)
    spec = describe("observation/policy", Role.OBSERVATION, batch)
    assert np.array_equal(spec.channels_last(batch), np.concatenate(list(frames.swapaxes(0, 1)), axis=-1))
    assert np.array_equal(spec.newest_frame(batch), frames[:, -1])


def test_agents_rewards_are_summed_and_an_env_is_done_when_all_its_agents_are():
    flags = {"a": torch.tensor([[True], [True]]), "b": torch.tensor([[True], [False]])}
    assert per_env({"a": np.ones(2), "b": np.arange(2)}).tolist() == [1, 2]
    assert per_env(flags, operator.mul).tolist() == [True, False]
