"""Each env's episodes: their whole returns, and which of their steps were captured."""

import gymnasium as gym
import numpy as np
import pytest

from isaaclab_capture import wrap_sensor_capture
from tests.report.runs import as_released, capture, improve, read_capture, read_data, read_episodes, read_rows, report
from tests.scripted import flags


def test_returns_are_of_whole_episodes_however_little_was_captured(tmp_path):
    improve(tmp_path, [15, 25, 50], length=20)
    episodes = read_episodes(report(tmp_path).page)
    assert [episode.get("return") for episode in episodes] == [15, 25, 50, None]
    assert [episode["spans"] for episode in episodes] == [[[0, 15, 0]], [[0, 20, 15]], [[0, 20, 35]], [[0, 2, 55]]]


def test_another_env_has_its_own_episodes_with_their_gaps(tmp_path):
    improve(tmp_path, [15, 25, 50], length=20)
    first, second = read_episodes(report(tmp_path).page, env=1)
    assert (first["return"], first["spans"]) == (70, [[0, 35, 0], [40, 20, 35]])
    assert (second["began"], second["spans"]) == (70, [[20, 2, 55]])


def test_a_released_run_has_the_returns_of_only_those_episodes_that_it_captured_whole(tmp_path):
    improve(tmp_path, [15, 25, 10], length=20)
    as_released(tmp_path)
    page = report(tmp_path).page
    assert [episode.get("return") for episode in read_episodes(page)] == [15, None, 10, None]
    assert read_data(page, read_capture(page)["episodes"])["count"] == 2
    improve(tmp_path, [30], length=20)
    assert [episode.get("return") for episode in read_episodes(report(tmp_path).page)] == [15, None, 10, None, 30, None]


def test_an_episode_without_frames_is_listed_too(tmp_path):
    capture(tmp_path, 20, lengths=(5, 5), every=10)
    episodes = read_episodes(report(tmp_path).page)
    assert [(episode["number"], bool(episode["spans"])) for episode in episodes] == [
        (number, number % 2 == 1) for number in range(1, 6)
    ]


@pytest.mark.parametrize("autoreset", ["NextStep", "SameStep", None])
def test_every_row_lies_in_the_episode_and_at_the_step_that_it_says(tmp_path, autoreset, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    options = {"render_mode": "rgb_array", "max_episode_steps": 4}
    if autoreset is None:
        inner = gym.make("CartPole-v1", **options)
    else:
        inner = gym.make_vec("CartPole-v1", 2, "sync", vector_kwargs={"autoreset_mode": autoreset}, **options)
    env = wrap_sensor_capture(inner, tmp_path, flags(2, length=3, interval=4))
    env.reset(seed=0)
    for step in range(11):
        if np.any(env.step(env.action_space.sample())[3]) * (autoreset is None) or step == 5:
            env.reset()
    env.close()
    page = report(tmp_path).page
    episodes = read_episodes(page)
    placed = [
        (row + offset, episode["number"], step + offset)
        for episode in episodes
        for step, count, row in episode["spans"]
        for offset in range(count)
    ]
    assert placed == [(position, *row["views"][0][1:3]) for position, row in enumerate(read_rows(page))]
    assert [episode.get("return") for episode in episodes[:3]] == [4, None, 4]
