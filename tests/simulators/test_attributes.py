"""Wrapping hides none of an env's attributes, and takes none over."""

import gymnasium as gym
import pytest

from isaaclab_capture import wrap_sensor_capture
from isaaclab_capture.simulators.layers import owner
from tests.scripted import ScriptedEnv, flags


@pytest.fixture
def env(tmp_path):
    inner = ScriptedEnv()
    inner.gravity = 9.81
    env = wrap_sensor_capture(inner, tmp_path, flags())
    env.reset()
    yield env
    env.close()


def test_they_can_be_read_through_the_wrapper(env):
    assert env.gravity == 9.81
    assert not hasattr(env, "levity")


def test_they_are_set_where_they_lie(env):
    gym.Wrapper(env).set_wrapper_attr("gravity", 1.62)
    assert env.unwrapped.gravity == 1.62
    assert owner(env, "gravity") is env.unwrapped


def test_a_new_one_is_set_on_the_wrapper(env):
    env.set_wrapper_attr("levity", 1)
    assert env.levity == 1
    assert not hasattr(env.unwrapped, "levity")
