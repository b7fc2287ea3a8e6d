"""A run gets the same verdict live and from its own raw capture."""

import math
from argparse import Namespace

import gymnasium as gym
import numpy as np
import pytest
import torch

from isaaclab_capture import wrap_sensor_capture
from isaaclab_capture.buffer import check_buffer
from isaaclab_capture.checks.notices.base import NoticeCheck
from isaaclab_capture.checks.runner import InstalledChecks
from tests.entrypoints.tasks.test_cartpole import CAMERA, STATE, make
from tests.monitor.robots import Robots, freezing, incidents, setting
from tests.monitor.test_images import FAULTS, HEALTHY, dimming_all
from tests.scripted import Sensor, flags


def verdicts(inner, folder, steps, act=None, **options):
    """The kinds of fault with their envs: as training reports them, and as the check of its capture does."""
    args = Namespace(**vars(flags(99, format="hdf5", length=10**6, **options)), capture_anomalies="warn")
    env = wrap_sensor_capture(inner, folder, args)
    env.reset(seed=0)
    for step in range(1, steps + 1):
        result = env.step(act(step) if act else torch.full((inner.num_envs, 2), step / 1000))
        if not hasattr(inner, "num_envs") and (result[2] or result[3]):
            env.reset()
    env.close()
    live = {(incident["kind"], env_id) for incident in incidents(folder) for env_id in incident["env_ids"]}

    result = check_buffer(folder / "sensor_frames", threshold=1e30)
    assert result.errors == []
    faults = [(each.kind, each.where) for finding in result.findings for each in finding.occurrences]
    faults += [("nonfinite", result.locate(sample).where) for sample in result.abnormal]  # a NaN reward is listed there
    return live, {(kind, int(where.split()[1].rstrip(","))) for kind, where in faults}


NUMBER_FAULTS = {
    "a NaN reward": (lambda: setting("reward", 6, math.nan, [21]), "nonfinite", "reward", [6]),
    "an infinite observation": (lambda: setting("state", (6, 1), math.inf, [21]), "nonfinite", "observation", [6]),
    "a spike in the reward": (lambda: setting("reward", 5, -1e6, [50]), "spike", "reward", [5]),
    "a spike in an observation": (lambda: setting("state", (5, 1), 1e6, [50]), "spike", "observation", [5]),
    "a lone large value": (lambda: setting("state", (5, 1), 500, [50]), "spike", "observation", [5]),
}
ALL_FAULTS = {**FAULTS, **NUMBER_FAULTS, "all dim": (lambda: dimming_all, "shift", "camera/rgb", range(8))}


def test_the_faults_here_cover_every_check():
    checks = {name for name, check in InstalledChecks().by_name.items() if not issubclass(check, NoticeCheck)}
    assert {kind for _, kind, _, _ in ALL_FAULTS.values()} == checks


@pytest.mark.parametrize("name", ALL_FAULTS)
def test_each_fault_is_found_in_both(tmp_path, name):
    make_fault, kind, _, envs = ALL_FAULTS[name]
    live, recorded = verdicts(Robots(make_fault()), tmp_path, 260)
    assert live == {(kind, env) for env in envs}
    # In a recording, each blank frame of a flicker is a finding too.
    assert recorded == live | {("blank", env) for env in envs if kind == "flicker"}


@pytest.mark.parametrize("name", ["black", "frozen", "duplicate", "dim", "stale"])
def test_a_fault_in_a_pixel_observation_is_found_in_both(tmp_path, name):
    make_fault, kind, _, envs = FAULTS[name]
    inner = Robots(make_fault(), pixels=True)
    del inner.scene
    live, recorded = verdicts(inner, tmp_path, 260)
    assert live == recorded == {(kind, env) for env in envs}


def with_recurring_bonus():
    return Robots(setting("reward", 2, 300, [60, 190, 260]))


class WithHeightMap(Robots):
    def observe(self):
        return {"heights": torch.zeros(8, 16, 48), "joints": self.state}


@pytest.mark.parametrize("make_env", [*HEALTHY.values(), with_recurring_bonus], ids=[*HEALTHY, "a recurring bonus"])
def test_a_healthy_run_is_silent_in_both(tmp_path, make_env):
    assert verdicts(make_env(), tmp_path, 270) == (set(), set())


def test_a_flat_height_map_is_no_blank_picture_in_either(tmp_path):
    assert verdicts(WithHeightMap(), tmp_path, 60, source="scene,observation") == (set(), set())


@pytest.mark.parametrize("apart", [0.0, 1.0])
def test_two_cameras_may_agree_in_both_only_if_they_stand_alike(tmp_path, apart):
    inner = Robots()
    twin = inner.scene.sensors["twin one"] = Sensor({"rgb": inner.rgb})
    inner.camera.contents.pos_w, twin.contents.pos_w = torch.zeros(8, 3), torch.full((8, 3), apart)
    live, recorded = verdicts(inner, tmp_path, 100)
    assert live == recorded == {("duplicate", env) for env in range(8) if apart}


def test_the_newest_frame_of_a_stack_is_judged_in_both(tmp_path):
    class Stacking(Robots):
        def observe(self):
            return {"stack": torch.stack([self.rgb.flip(0), self.rgb], dim=1), "joints": self.state}

    inner = Stacking(freezing(5, 70))
    del inner.scene
    assert verdicts(inner, tmp_path, 200) == ({("frozen", 5)}, {("frozen", 5)})


@pytest.mark.parametrize("task", [CAMERA, STATE])
@pytest.mark.parametrize("kind", [None, "blank", "frozen", "duplicate", "outlier"])
def test_the_built_in_cartpole_gets_one_verdict(tmp_path, task, kind):
    actions = torch.rand((150, 4, 1), generator=torch.Generator().manual_seed(0)) * 2 - 1
    inner = make(task, inject_fault=kind and f"{kind},env=2,step=40")
    live, recorded = verdicts(inner, tmp_path, 150, lambda step: actions[step - 1])
    assert live == recorded
    assert {found for found, _ in live} == ({kind} if kind else set())


def test_a_single_real_env_with_calls_of_reset_is_silent_in_both(tmp_path, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    inner = gym.wrappers.AddRenderObservation(gym.make("CartPole-v1", render_mode="rgb_array"), render_only=False)
    actions = np.random.default_rng(0).integers(2, size=121)
    assert verdicts(inner, tmp_path, 120, actions.__getitem__) == (set(), set())
