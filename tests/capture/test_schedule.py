import tempfile

import gymnasium as gym
import numpy as np
import pytest
import torch
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from hypothesis import given
from hypothesis import strategies as st

from isaaclab_capture import CaptureEnvSensors, wrap_sensor_capture
from tests.scripted import ScriptedEnv, Sensor, flags, read_events, read_lines, read_pngs, run, view_colours


def name(episode, step, stream="camera/rgb"):
    return f"{stream}/episode_{episode:05d}_step_{step:08d}.png"


@given(
    length=st.integers(0, 6),
    interval=st.integers(0, 6),
    lifetime=st.integers(1, 9),
    mode=st.sampled_from(["auto", "explicit"]),
    resets=st.lists(st.sampled_from([False] * 4 + [True]), max_size=20),
)
def test_frames_are_saved_exactly_where_the_rule_says(length, interval, lifetime, mode, resets):
    with tempfile.TemporaryDirectory() as folder:
        inner = ScriptedEnv(2, [lifetime, 3])
        env = CaptureEnvSensors(inner, folder, length, 2, interval, "file", episodes=mode)
        expected, episode, step = {}, 0, 0
        for reset in [True, *resets]:
            if reset:
                env.reset()
            else:
                reset = bool(env.step(None)[2][0]) and mode == "auto"
            episode, step = (episode + 1, 0) if reset else (episode, step + 1)
            if step % max(interval, 1) < length:
                expected[name(episode, step)] = [(i, inner.steps, int(inner.ages[i])) for i in range(2)]
        env.close()
        assert {path: view_colours(grid, 2) for path, grid in read_pngs(folder).items()} == expected
        assert inner.camera.reads == len(expected)


def test_tensorboard_gets_the_same_pixels_under_episode_tags_and_global_steps(tmp_path, frames):
    run(wrap_sensor_capture(ScriptedEnv(lengths=[3] * 4), tmp_path, flags(format="tensorboard,file", length=2)), 4)
    events, files = read_events(frames), read_pngs(frames)
    places = {(1, 0): 0, (1, 1): 1, (2, 0): 3, (2, 1): 4}
    assert len(events) == len(files) == len(places)
    for (episode, step), global_step in places.items():
        assert np.array_equal(events[f"camera/rgb/episode_{episode:05d}", global_step], files[name(episode, step)])


def test_the_index_has_each_views_own_episode(tmp_path, frames):
    run(wrap_sensor_capture(ScriptedEnv(lengths=[9, 9, 9, 2]), tmp_path, flags(0, ids="1,3")), 2)
    first, _, last = read_lines(frames / "index.jsonl")
    assert first["views"][0]["reward"] is None
    assert last == {
        "global_step": 2,
        "episode": 1,
        "step": 2,
        "views": [
            {"env": 1, "episode": 1, "step": 2, "reward": 2.0, "terminated": False, "truncated": False},
            {"env": 3, "episode": 2, "step": 0, "reward": 4.0, "terminated": True, "truncated": False},
        ],
        "streams": {"camera/rgb": {"nonfinite": 0, "tone": "linear", "scale": 255.0}},
    }


def test_the_first_of_the_ids_leads(tmp_path, frames):
    run(wrap_sensor_capture(ScriptedEnv(lengths=[9, 9, 9, 2]), tmp_path, flags(0, ids="3,0")), 2)
    assert view_colours(read_pngs(frames)[name(2, 0)], 2) == [(3, 2, 0), (0, 2, 2)]


def test_an_id_out_of_range_names_the_range(tmp_path):
    with pytest.raises(ValueError, match=r"Env id 4 .* 0 to 3"):
        wrap_sensor_capture(ScriptedEnv(), tmp_path, flags(ids="0,4"))


def test_a_sensor_without_images_is_read_once(tmp_path):
    env = ScriptedEnv()
    imu = env.scene.sensors["imu"] = Sensor()
    run(wrap_sensor_capture(env, tmp_path, flags(99)), 5)
    assert (imu.reads, env.camera.reads) == (1, 6)


def test_a_scene_that_doesnt_state_its_size_still_shows_all_views(tmp_path, frames):
    env = ScriptedEnv()
    del env.num_envs
    wrapped = wrap_sensor_capture(env, tmp_path, flags(3))
    env.num_envs = 4
    run(wrapped, 0)
    assert view_colours(read_pngs(frames)[name(1, 0)], 3) == [(0, 0, 0), (1, 0, 0), (2, 0, 0)]


def test_an_env_of_several_agents_is_done_when_all_are(tmp_path, frames):
    class Team(ScriptedEnv):
        def step(self, action):
            observation, reward, done, cut, info = super().step(action)
            return observation, {"a": reward, "b": reward}, {"a": done, "b": ~cut}, {"a": cut, "b": cut}, info

    run(wrap_sensor_capture(Team(1, [2]), tmp_path, flags()), 2)
    lines = read_lines(frames / "index.jsonl")
    assert [(line["episode"], line["views"][0]["reward"]) for line in lines] == [(1, None), (1, 1.0), (2, 2.0)]


class Counter(gym.Env):
    """Shows its own episode and step, and ends after `lifetime` steps."""

    observation_space = gym.spaces.Box(0, 255, (8, 8, 3), np.uint8)
    action_space = gym.spaces.Discrete(2)

    def __init__(self, lifetime):
        self.lifetime, self.episode = lifetime, 0

    def observe(self):
        return np.full((8, 8, 3), (self.lifetime, self.episode, self.age), np.uint8)

    def reset(self, *, seed=None, options=None):
        self.episode, self.age = self.episode + 1, 0
        return self.observe(), {}

    def step(self, action):
        self.age += 1
        return self.observe(), 1.0, self.age == self.lifetime, False, {}


def assert_labels_match_pixels(frames, count):
    lines, files = read_lines(frames / "index.jsonl"), read_pngs(frames)
    assert len(lines) == len(files) > 8
    assert lines[-1]["episode"] > 2
    for line in lines:
        shown = view_colours(files[name(line["episode"], line["step"], "observation/policy")], count)
        assert [colour[1:] for colour in shown] == [(view["episode"], view["step"]) for view in line["views"]]
        assert shown[0][1:] == (line["episode"], line["step"])


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("vector", [SyncVectorEnv, gym.vector.AsyncVectorEnv])
def test_each_autoreset_mode_puts_frames_in_the_right_episode(tmp_path, frames, vector, mode):
    env = wrap_sensor_capture(vector([lambda: Counter(3), lambda: Counter(2)], autoreset_mode=mode), tmp_path, flags())
    assert isinstance(env, gym.vector.VectorEnv)
    env.reset()
    for _ in range(10):
        done = env.step(np.zeros(2, int))[2]
        if mode is AutoresetMode.DISABLED and done.any():
            env.reset(options={"reset_mask": done})
    env.close()
    assert_labels_match_pixels(frames, 2)


@pytest.mark.parametrize("resets_itself", [False, True])
def test_a_single_env_keeps_its_last_frame(tmp_path, frames, resets_itself):
    env = wrap_sensor_capture(gym.wrappers.Autoreset(Counter(3)) if resets_itself else Counter(3), tmp_path, flags())
    env.reset()
    for _ in range(10):
        if env.step(0)[2] and not resets_itself:
            env.reset()
    env.close()
    assert_labels_match_pixels(frames, 1)
    assert name(1, 3, "observation/policy") in read_pngs(frames)


def test_capture_leaves_results_buffers_and_random_numbers_alone(tmp_path):
    depth = torch.full((4, 8, 8, 1), torch.nan)
    inner = ScriptedEnv(sensors={"camera": Sensor({"depth": depth})})
    states = torch.get_rng_state(), np.random.get_state()[1].copy()
    args = flags(format="file,tensorboard,hdf5,video")
    args.capture_anomalies = "warn"
    env = wrap_sensor_capture(inner, tmp_path, args)
    with torch.inference_mode():
        run(env, 20, close=False)
    assert env.step(torch.zeros(4, 1))[2] is inner.done
    env.close()
    assert depth.isnan().all()
    assert torch.equal(states[0], torch.get_rng_state())
    assert np.array_equal(states[1], np.random.get_state()[1])
