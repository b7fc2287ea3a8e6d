from argparse import Namespace
from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np
import pytest

from isaaclab_capture import wrap_sensor_capture
from isaaclab_capture.session import open_session
from isaaclab_capture.simulators import Simulator
from isaaclab_capture.simulators.registry import find_simulator
from tests.monitor.robots import brief, incidents
from tests.plugins import install_example, register
from tests.scripted import ScriptedEnv, flags, read_pngs, run, view_colours


class World:
    """No `gym.Env`. Env 0 is done at every third step, and a view's middle is (env, step, 0)."""

    __module__ = "toy_engine.world"

    def __init__(self, black_env=None):
        self.count, self.steps, self.black_env = 4, 0, black_env
        self.cameras = {"front": SimpleNamespace(shoot=self.shoot)}

    def shoot(self):
        views = np.zeros((4, 8, 8, 3), np.uint8)
        views[:, 1:, :, 0], views[:, 1:, :, 1] = np.arange(4)[:, None, None], self.steps
        views[:, 0] = 200
        if self.black_env is not None:
            views[self.black_env] = 0
        return views

    def reset(self, seed=None):
        return np.zeros((4, 2)), {}

    def step(self, action):
        self.steps += 1
        done = np.array([self.steps % 3 == 0, False, False, False])
        return np.zeros((4, 2)), np.ones(4), done, np.zeros(4, bool), {}

    def close(self):
        pass


def drive(env, steps):
    env.reset()
    for _ in range(steps):
        env.step(np.zeros((4, 1)))
    env.close()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return install_example("writing-a-simulator.md", tmp_path_factory.mktemp("package"))


@pytest.fixture
def example(site, monkeypatch):
    monkeypatch.syspath_prepend(site)


def test_without_its_simulator_an_env_is_refused(tmp_path):
    with pytest.raises(ValueError, match="World is not a Gymnasium env, nor one of a registered simulator"):
        wrap_sensor_capture(World(), tmp_path, flags())


def test_the_examples_cameras_are_captured_in_the_right_episodes(example, tmp_path, frames, caplog):
    drive(wrap_sensor_capture(World(), tmp_path, flags()), 4)
    pictures = read_pngs(frames / "front/rgb")
    assert [name[12] + name[-5] for name in pictures] == ["10", "11", "12", "20", "21"]
    assert view_colours(list(pictures.values())[-1], 4) == [(env, 4, 0) for env in range(4)]
    assert not caplog.text


def test_the_examples_cameras_are_checked(example, tmp_path):
    drive(wrap_sensor_capture(World(black_env=2), tmp_path, Namespace(capture_anomalies="warn")), 60)
    assert brief(incidents(tmp_path)) == [("blank", "front/rgb", [2])]


def test_the_envs_attributes_can_be_read_and_written_through_the_wrapper(example, tmp_path):
    world = World()
    env = wrap_sensor_capture(world, tmp_path, flags())
    env.steps = 7
    assert (env.count, world.steps, env.capture_num_envs) == (4, 7, 4)
    assert not hasattr(world, "capture_session")
    assert wrap_sensor_capture(env, tmp_path, flags()) is env
    drive(env, 0)


def test_its_cameras_are_found_under_a_librarys_wrapper(example, tmp_path, frames):
    native = SimpleNamespace(env=World())
    with pytest.raises(ValueError, match="get_adapter"):
        wrap_sensor_capture(native, tmp_path, flags())
    session = open_session(native, tmp_path, flags(), num_envs=4)
    session.on_reset(np.zeros((4, 2)))
    session.close()
    assert list(read_pngs(frames)) == ["front/rgb/episode_00001_step_00000000.png"]


class Unsure(Simulator):
    num_envs, autoreset = 4, "same_step"

    @classmethod
    def recognises(cls, env):
        raise RuntimeError("no licence")


class Greedy(Simulator):
    autoreset = "same_step"

    @classmethod
    def recognises(cls, env):
        return True

    @property
    def num_envs(self):
        return self.env.count


class Unfinished(Simulator):
    @classmethod
    def recognises(cls, env):
        return True


@pytest.mark.parametrize("broken", ["no_such_module:Sim", "json:loads", Unsure, Greedy, Unfinished])
def test_a_broken_simulator_costs_one_warning(tmp_path, monkeypatch, caplog, broken):
    register(monkeypatch, tmp_path, "simulators", broken=broken)
    for name in ("first", "second"):
        run(wrap_sensor_capture(ScriptedEnv(), tmp_path / name, flags()), 1)
        assert len(read_pngs(tmp_path / name)) == 2
    (message,) = caplog.messages
    assert "The broken simulator plugin" in message


def test_a_hook_that_raises_after_the_step_does_not_end_training(tmp_path, frames, monkeypatch, caplog):
    @contextmanager
    def stepping(simulator, before_reset):
        yield
        raise KeyError("gone")

    env = wrap_sensor_capture(ScriptedEnv(), tmp_path, vars(flags()) | {"capture_anomalies": "warn"})
    monkeypatch.setattr(type(find_simulator(env)), "stepping", stepping)
    run(env, 2)
    assert len(read_pngs(frames)) == 3
    assert caplog.text.count("stepping") == 1
