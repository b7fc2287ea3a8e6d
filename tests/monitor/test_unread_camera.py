"""A camera that only the checks render is looked at ever more rarely, and its faults are still found."""

import math

import pytest

from tests.monitor.robots import Robots, brief, watch


class LazyCamera:
    def __init__(self, robots):
        self.robots, self.renders, self._data_dirty = robots, [], True

    @property
    def data(self):
        if self._data_dirty:
            self.renders.append(self.robots.steps)
            self.robots.draw_now()
        self._data_dirty = False
        return self.robots.camera.data


class Unread(Robots):
    """`spoil(env)` changes each picture that is rendered."""

    def __init__(self, spoil=lambda env: None, **options):
        super().__init__(**options)
        self.spoil = spoil
        self.lazy = self.scene.sensors["camera"] = LazyCamera(self)

    def draw(self, phase):
        self.lazy._data_dirty = True

    def draw_now(self):
        super().draw(self.phase)
        self.spoil(self)


def run(inner, folder, steps):
    return watch(inner, folder, steps, act=lambda step, action: action.fill_(math.sin(step)))


def test_a_healthy_one_is_soon_left_alone_and_the_closing_lines_say_so(tmp_path, capsys):
    inner = Unread()
    assert run(inner, tmp_path, 7000) == []
    assert len([step for step in inner.lazy.renders if step < 500]) >= 31
    assert 1 <= len([step for step in inner.lazy.renders if step > 4000]) <= 6
    assert "most steps of camera, which only the checks render" in capsys.readouterr().out


def blank(env):
    env.rgb[3] = 0


def frozen(env):
    env.rgb[3] = vars(env).setdefault("kept", env.rgb[3].clone())


def duplicate(env):
    env.rgb[3] = env.rgb[2]


def outlier(env):
    env.rgb[3] //= 3


def shift(env):
    env.rgb[:] //= 3


@pytest.mark.parametrize("fault", [blank, frozen, duplicate, outlier, shift])
def test_a_late_fault_is_one_incident(tmp_path, fault):
    inner = Unread(lambda env: env.steps > 700 and fault(env))
    ((kind, field, envs),) = brief(run(inner, tmp_path, 1900))
    assert (kind, field) == (fault.__name__, "camera/rgb")
    assert 3 in envs


def test_a_robot_that_has_left_the_view_unseen_is_no_fault(tmp_path):
    def leave_while_nobody_looks(env):
        gap = env.steps - env.lazy.renders[-2] if len(env.lazy.renders) > 1 else 0
        if gap > 20:
            env.gone_until = env.steps + env.lifetimes[3] - env.ages[3]
        if env.steps < vars(env).get("gone_until", 0):
            env.rgb[3] = 100

    inner = Unread(leave_while_nobody_looks, lifetime=300)
    assert run(inner, tmp_path, 2500) == []
    assert inner.gone_until > 600
