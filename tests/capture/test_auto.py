"""--capture_auto."""

import argparse

import gymnasium as gym
import numpy as np
import pytest
import torch

import isaaclab_capture_entrypoints.tasks  # noqa: F401
from isaaclab_capture import add_capture_args, wrap_sensor_capture
from isaaclab_capture.config import CaptureConfig
from isaaclab_capture.simulators.isaaclab.simulator import IsaacLabSimulator
from tests.adapters import drivers
from tests.monitor.robots import Robots
from tests.scripted import read_lines


def parse(*arguments):
    parser = argparse.ArgumentParser()
    add_capture_args(parser)
    return parser.parse_args(["--capture_auto", *arguments])


def play(env, steps, action):
    env.reset()
    for _ in range(steps):
        if np.ndim(done := env.step(action)[2]) == 0 and done:
            env.reset()
    env.close()


def folders(run):
    return sorted(path.name for path in run.iterdir())


@pytest.mark.parametrize("form", [lambda args: args, vars])
def test_any_other_flag_overrides_its_part_even_with_its_default(form):
    config = CaptureConfig.from_args(form(parse()))
    assert (config.anomalies, config.endings[:2], config.views, config.every) == ("warn", ("worst", "best"), 4, 2000)
    assert not hasattr(parse(), "enable_cameras")
    args = parse("--capture_anomalies", "off", "--capture_env_sensors", "0", "--capture_endings_every", "500")
    config = CaptureConfig.from_args(form(args))
    assert (config.anomalies, config.endings[:2], config.views, config.every) == ("off", ("worst", "best"), 0, 500)


def test_a_mapping_takes_it():
    assert CaptureConfig.from_args({"capture_auto": True}) == CaptureConfig.from_args(parse())
    assert CaptureConfig.from_args({"capture_auto": True, "capture_anomalies": "off"}).anomalies == "off"
    assert not CaptureConfig.from_args({"capture_auto": False}).enabled


def test_a_task_without_a_camera_is_never_rendered(tmp_path, caplog):
    env = gym.make("CartPole-v1", render_mode="rgb_array")
    env.unwrapped.render = lambda: pytest.fail("rendered")
    play(wrap_sensor_capture(env, tmp_path, parse()), 100, 0)
    assert folders(tmp_path) == ["endings", "incidents"]
    assert {"worst", "best"} <= {line["rule"] for line in read_lines(tmp_path / "endings/endings.jsonl")}
    assert not caplog.text


def test_a_task_that_reads_a_camera_gets_a_short_window_in_each_period(tmp_path, frames):
    play(wrap_sensor_capture(Robots(), tmp_path, parse("--capture_endings_every", "200")), 500, torch.zeros(8, 2))
    lines = read_lines(frames / "index.jsonl")
    assert {len(line["views"]) for line in lines} == {4}
    assert {line["global_step"] // 200 for line in lines} == {0, 1, 2}
    assert len(lines) <= 3 * 50


def test_a_picture_among_the_observations_is_a_camera(tmp_path):
    space = gym.spaces.Box(0, 255, (32, 32, 3), np.uint8)
    make = lambda: gym.wrappers.TransformObservation(gym.make("CartPole-v1"), lambda _: space.sample(), space)  # noqa: E731
    play(wrap_sensor_capture(gym.vector.SyncVectorEnv([make] * 2), tmp_path, parse()), 20, [0, 0])
    assert folders(tmp_path) == ["endings", "incidents", "sensor_frames"]


def test_a_camera_that_the_task_leaves_unread_stays_so(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(IsaacLabSimulator, "needs_rendering", lambda self, name: True)
    robots = Robots()
    play(wrap_sensor_capture(robots, tmp_path, parse()), 100, torch.zeros(8, 2))
    assert robots.camera.reads == 0
    assert folders(tmp_path) == ["endings", "incidents"]
    assert "Not checked: the pictures of camera, which the task doesn't read." in capsys.readouterr().out


@pytest.mark.parametrize("library", ["rl_games", "rsl_rl", "sb3", "skrl"])
@pytest.mark.parametrize("is_native", [False, True])
def test_every_adapter_takes_it(tmp_path, library, is_native):
    driver = {"rl_games": drivers.RlGames, "rsl_rl": drivers.RslRl, "sb3": drivers.Sb3, "skrl": drivers.Skrl}[library]()
    env = gym.make("Capture-Cartpole-Camera", num_envs=4, device="cpu", height=36, width=36)
    env = driver.wrap(driver.wrap(env, tmp_path, {}) if is_native else env, tmp_path, {"capture_auto": True})
    driver.start(env)
    for _ in range(5):
        driver.step(env, torch.zeros(4, 1))
    env.close()
    assert folders(tmp_path) == ["endings", "incidents", "sensor_frames"]
