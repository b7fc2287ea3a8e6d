"""Our adapters round the envs that Isaac Lab's own wrappers make, and the two calls of a user's script."""

import argparse
import re
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest
import skrl
import torch
from isaaclab_rl.rl_games import RlGamesVecEnvWrapper
from isaaclab_rl.rsl_rl import RslRlVecEnvWrapper
from isaaclab_rl.sb3 import Sb3VecEnvWrapper
from isaaclab_rl.skrl import SkrlVecEnvWrapper

from isaaclab_capture import add_capture_args, get_adapter, wrap_sensor_capture
from isaaclab_capture.session import find_session
from tests.isaaclab import scenes
from tests.isaaclab.live import DIRECT, MANAGER, ON_CPU, live_env
from tests.scripted import flags, read_events, read_lines, read_pngs, read_summary

STEPS = 8
WRAPPERS = {
    "rsl_rl": RslRlVecEnvWrapper,
    "rl_games": lambda env: RlGamesVecEnvWrapper(env, "cpu", clip_obs=np.inf, clip_actions=1.0),
    "sb3": Sb3VecEnvWrapper,
    "skrl": SkrlVecEnvWrapper,
}


def drive(env, library, folder):
    """Start and step `env` as `library` does, and return the pictures and the index."""
    env.get_observations() if library == "rsl_rl" else env.reset()
    for step in range(STEPS):
        actions = torch.full((4, 1), (-0.5) ** step)
        env.step(actions.numpy() if library == "sb3" else actions)
    find_session(env).close()
    folder = folder / "sensor_frames" / "train"
    assert read_summary(folder)["errors"] == 0
    return read_pngs(folder), [line["views"] for line in read_lines(folder / "index.jsonl")]


class TestOneAgent:
    @pytest.fixture(scope="class", params=[DIRECT, MANAGER])
    @classmethod
    def env(cls, request):
        with live_env(request.param, overrides=["env.episode_length_s=0.1"]) as env:
            env.reset()  # A simulation's very first step differs a little from the same step after a later reset.
            env.step(torch.ones(4, 1))
            yield env

    @pytest.fixture
    def expected(self, env, tmp_path):
        """What the two calls for a user's own script save."""
        parser = argparse.ArgumentParser()
        add_capture_args(parser)
        args = parser.parse_args(["--capture_env_sensors", "4", "--capture_env_sensors_format", "file"])
        env.unwrapped.seed(5)
        pictures, index = drive(wrap_sensor_capture(env, tmp_path / "plain", args), None, tmp_path / "plain")
        assert "tiled_camera/rgb/episode_00002_step_00000000.png" in pictures
        assert [views[0]["truncated"] for views in index].count(True) == 1
        env.unwrapped.seed(5)
        skrl.config.torch.key = 5  # with which its wrapper seeds the env again
        return pictures, index

    @pytest.mark.parametrize("library", WRAPPERS)
    def test_an_adapter_takes_isaac_labs_wrapper(self, env, expected, tmp_path, library):
        wrapped = get_adapter(library).wrap(WRAPPERS[library](env), tmp_path, flags())
        np.testing.assert_equal(drive(wrapped, library, tmp_path), expected)

    @pytest.mark.parametrize("library", WRAPPERS)
    def test_capturing_on_both_sides_of_isaac_labs_wrapper_saves_each_frame_once(
        self, env, expected, tmp_path, library
    ):
        native = WRAPPERS[library](wrap_sensor_capture(env, tmp_path, flags()))
        assert get_adapter(library).wrap(native, tmp_path, flags()) is native
        np.testing.assert_equal(drive(native, library, tmp_path), expected)


def test_the_skrl_adapter_takes_isaac_labs_wrapper_of_several_agents(tmp_path):
    with live_env(make=lambda _: scenes.TwoAgents(scenes.two_agents_config())) as env:
        wrapped = get_adapter("skrl").wrap(SkrlVecEnvWrapper(env), tmp_path, flags())
        wrapped.reset()
        for _ in range(STEPS):
            wrapped.step(dict.fromkeys(wrapped.possible_agents, torch.ones(4, 1)))
        wrapped.close()
    lines = read_lines(tmp_path / "sensor_frames" / "train" / "index.jsonl")
    assert [(line["episode"], line["step"]) for line in lines] == [(1 + i // 6, i % 6) for i in range(STEPS + 1)]
    assert lines[-1]["views"][0]["reward"] == 1.25


@pytest.mark.parametrize("library", ["rsl_rl", "skrl"])
def test_several_agents_that_were_converted_to_one_are_one(tmp_path, library):
    from isaaclab.envs import multi_agent_to_single_agent

    with live_env(make=lambda _: scenes.TwoAgents(scenes.two_agents_config())) as env:
        single = multi_agent_to_single_agent(env)
        wrapped = get_adapter(library).wrap(single, tmp_path, flags())
        wrapped.reset()
        reward = wrapped.step(torch.ones(single.action_space.shape))[1]
        wrapped.close()
    assert reward.flatten().tolist() == [1.25] * 4
    assert len(read_lines(tmp_path / "sensor_frames" / "train" / "index.jsonl")) == 2


def test_the_script_in_the_docs_runs_as_printed(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs" / "isaac-lab.md").read_text()
    (tmp_path / "play.py").write_text(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["play.py", "--capture_env_sensors", "4", "--device", "cpu", *ON_CPU])
    runpy.run_path("play.py")
    assert len(read_events(tmp_path / "logs" / "playback" / "sensor_frames" / "train")) == 2 * 21
