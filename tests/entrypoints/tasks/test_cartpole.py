from importlib.resources import files

import gymnasium as gym
import mujoco
import numpy as np
import pytest
import torch

from isaaclab_capture.errors import ConfigError
from isaaclab_capture_entrypoints import tasks

STATE, CAMERA = "Capture-Cartpole-State", "Capture-Cartpole-Camera"


def make(task=STATE, num_envs=4, seed=0, **options):
    env = gym.make(task, **{"num_envs": num_envs, "device": "cpu", **options})
    env.reset(seed=seed)
    return env


def camera(env):
    return env.scene.sensors["camera"]


@pytest.mark.parametrize("task", tasks.BUILT_IN_TASKS)
def test_a_step_returns_what_the_spaces_declare(task):
    env = make(task)
    observation, reward, terminated, truncated, _ = env.step(env.action_space.sample())
    assert env.observation_space.contains({"policy": observation["policy"].numpy()})
    assert observation["policy"].shape == (4, *env.single_observation_space["policy"].shape)
    assert [(x.shape, x.dtype) for x in (reward, terminated, truncated)] == [
        ((4,), torch.float32),
        ((4,), torch.bool),
        ((4,), torch.bool),
    ]


def test_the_motion_is_that_of_mujoco_itself():
    model = mujoco.MjModel.from_xml_string((files(tasks) / "cartpole.xml").read_text())
    data = mujoco.MjData(model)
    env = make()
    start = env.reset(seed=1)[0]["policy"][2].numpy()
    data.qpos, data.qvel = start[:2], start[2:]
    for force in [0.5, -3.0, 0.2, 0.9, -0.4] * 2:
        observation, *_ = env.step(torch.full((4, 1), force))
        data.ctrl = np.clip(force, -1, 1)
        mujoco.mj_step(model, data)
    np.testing.assert_allclose(observation["policy"][2], [*data.qpos, *data.qvel], atol=1e-4)


def test_a_fallen_pole_restarts_in_the_same_step_and_alone():
    env = make()
    observation, _ = env.reset(seed=0)
    for _ in range(100):
        action = 5 * observation["policy"][:, 1:2]
        action[1] = 1
        observation, reward, terminated, truncated, _ = env.step(action)
        if terminated.any():
            break
    assert terminated.tolist() == [False, True, False, False]
    assert not truncated.any()
    assert reward[1] < 0.5 < reward[0]
    assert observation["policy"][1, 1].abs() <= 0.15
    assert (env.episode_length_buf == 0).tolist() == terminated.tolist()


def test_a_balanced_pole_times_out_with_nearly_full_reward():
    env = make()
    observation, _ = env.reset(seed=0)
    total = 0
    for step in range(1, 301):
        observation, reward, terminated, truncated, _ = env.step(
            observation["policy"] @ torch.tensor([0.2, 4, 0.2, 0.7])
        )
        total += reward
        assert not terminated.any()
        assert truncated.tolist() == [step == 300] * 4
    assert ((total > 280) & (total <= 300)).all()


def test_a_nan_action_costs_one_episode_of_one_env():
    env = make()
    observation, _, terminated, _, _ = env.step(torch.tensor([0, float("nan"), 0, 0]))
    assert terminated.tolist() == [False, True, False, False]
    observation, reward, *_ = env.step(torch.zeros(4, 1))
    assert observation["policy"].isfinite().all()
    assert reward.isfinite().all()


def test_only_the_seed_decides_the_trajectory_however_often_the_camera_is_read():
    def trajectory(seed, watched):
        env = make(seed=seed, height=8, width=8)
        observations = []
        for _ in range(40):
            observations.append(env.step(torch.ones(4, 1))[0]["policy"])
            if watched:
                camera(env).data.output["rgb"].zero_()
        return torch.stack(observations)

    global_state = torch.get_rng_state()
    assert torch.equal(trajectory(1, watched=False), trajectory(1, watched=True))
    assert not torch.equal(trajectory(1, watched=False), trajectory(2, watched=False))
    assert torch.equal(torch.get_rng_state(), global_state)


def test_the_camera_renders_once_per_step_and_only_when_read():
    env = make()
    assert camera(env)._data_dirty
    camera(env).data.output["rgb"].zero_()
    assert not camera(env)._data_dirty
    rgb = camera(env).data.output["rgb"]
    env.step(torch.zeros(4, 1))
    assert not rgb.any()
    assert camera(env).data.output["rgb"] is rgb
    assert rgb.any()


@pytest.mark.parametrize(("height", "width"), [(64, 64), (54, 96), (120, 60)])
def test_the_streams_agree_on_a_scene_with_the_whole_rail_in_view(height, width):
    data = camera(make(height=height, width=width)).data
    rgb, depth, ids = (data.output[name] for name in ("rgb", "depth", "semantic_segmentation"))
    assert [(x.shape, x.dtype) for x in (rgb, depth, ids)] == [
        ((4, height, width, 3), torch.uint8),
        ((4, height, width, 1), torch.float32),
        ((4, height, width, 1), torch.int32),
    ]
    labels = data.info["semantic_segmentation"]["idToLabels"]
    where = {label["class"]: ids[..., 0] == int(index) for index, label in labels.items()}
    assert all(where[name].any(dim=(1, 2)).all() for name in ("left_post", "right_post", "cart", "pole"))
    assert (rgb[where["pole"]].argmax(dim=1) == 0).all()
    assert (rgb[where["cart"]].argmax(dim=1) == 2).all()
    assert (depth[where["sky"]] == 0).all()
    assert depth[where["cart"]].mean() == pytest.approx(4.4, abs=0.2)


def test_the_policy_gets_its_own_copy_of_the_cameras_image():
    env = make(CAMERA)
    seen = env.step(torch.ones(4, 1))[0]["policy"]
    assert torch.equal(seen, camera(env).data.output["rgb"])
    kept = seen.clone()
    for _ in range(5):
        later = env.step(torch.ones(4, 1))[0]["policy"]
    assert torch.equal(seen, kept)
    assert not torch.equal(later, kept)


def test_a_first_use_under_inference_mode_breaks_no_later_one():
    env = make()
    with torch.inference_mode():
        env.step(torch.zeros(4, 1))
        first = camera(env).data.output["rgb"].clone()
    env.reset(seed=5)
    assert not torch.equal(camera(env).data.output["rgb"], first)


def test_render_gives_a_new_larger_picture_each_time():
    env = make()
    first = env.render()
    env.reset(seed=1)
    assert (first.shape, first.dtype) == ((240, 320, 3), np.uint8)
    assert not np.array_equal(env.render(), first)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"num_envs": 0}, "num_envs is 0"),
        ({"height": 1.5}, "height is 1.5"),
        ({"width": 10**6}, "from 1 to 4096"),
        ({"device": "gpu"}, "'gpu' is not supported"),
        ({"device": "cuda:99"}, "cuda:99 is not available"),
    ],
)
def test_a_bad_argument_is_named(options, message):
    with pytest.raises(ConfigError, match=message):
        make(**options)


def test_an_action_of_the_wrong_size_is_refused():
    with pytest.raises(ConfigError, match=r"shape \(3, 1\).*\(4, 1\)"):
        make().step(torch.zeros(3, 1))
