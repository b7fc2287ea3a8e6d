import math

import gymnasium as gym
import numpy as np
import pytest
import torch

from isaaclab_capture import AnomalyError, wrap_sensor_capture
from tests.monitor.robots import Robots, brief, freezing, incidents, setting, since, watch
from tests.scripted import Sensor

START = 70


def copying(env):
    if env.steps >= START:
        env.rgb[5], env.depth[5] = env.rgb[2], env.depth[2]


def dimming(env):
    if env.steps >= START:
        env.rgb[5] //= 3


def dimming_all(env):
    if env.steps >= START:
        env.rgb //= 3


def lagging(env):
    if env.steps >= START:
        shown = env.phase.clone()
        shown[5] = env.before_reset[5]
        env.draw(shown)


FAULTS = {
    "black": (lambda: setting("rgb", 5, 0, since(START)), "blank", "camera/rgb", [5]),
    "one colour": (lambda: setting("rgb", 5, torch.tensor([9, 80, 200]), since(START)), "blank", "camera/rgb", [5]),
    "all black": (lambda: setting("rgba", ..., 0, since(START)), "blank", "camera/rgb", list(range(8))),
    "no depth": (lambda: setting("depth", 5, math.nan, since(START)), "nonfinite", "camera/depth", [5]),
    "frozen": (lambda: freezing(5, START), "frozen", "camera/rgb", [5]),
    "all frozen": (lambda: freezing(..., START), "frozen", "camera/rgb", list(range(8))),
    "duplicate": (lambda: copying, "duplicate", "camera/rgb", [2, 5]),
    "dim": (lambda: dimming, "outlier", "camera/rgb", [5]),
    "flicker": (lambda: setting("rgb", 5, 0, range(START, 10**6, 10)), "flicker", "camera/rgb", [5]),
    "stale": (lambda: lagging, "stale_reset", "camera/rgb", [5]),
}


@pytest.mark.parametrize("pixels", [False, True], ids=["state", "pixels"])
@pytest.mark.parametrize("name", FAULTS)
def test_a_lasting_fault_is_one_incident(tmp_path, name, pixels):
    make, *expected = FAULTS[name]
    found = watch(Robots(make(), pixels=pixels), tmp_path, 300)
    assert brief(found) == [tuple(expected)]
    assert START <= found[0]["step"] <= START + 100


@pytest.mark.parametrize("name", FAULTS)
def test_stop_comes_within_100_steps(tmp_path, name):
    make, kind, *_ = FAULTS[name]
    lifetime = 12 if kind == "stale_reset" else 40  # so that five resets fit
    with pytest.raises(AnomalyError, match=kind):
        watch(Robots(make(), lifetime=lifetime), tmp_path, START + 100, "stop")


@pytest.mark.parametrize("pixels", [False, True], ids=["state", "pixels"])
def test_a_camera_that_never_worked_is_frozen(tmp_path, pixels):
    assert brief(watch(Robots(freezing(..., 0), pixels=pixels), tmp_path, 100)) == [
        ("frozen", "camera/rgb", list(range(8)))
    ]


def test_among_thousands_of_envs_only_the_empty_ones_are_named(tmp_path):
    inner = Robots(setting("rgb", slice(4096, None), 0, since(0)), num_envs=8192, size=8)
    (incident,) = watch(inner, tmp_path, 50, memory="64MB")
    assert (incident["kind"], incident["env_ids"]) == ("blank", list(range(4096, 8192)))
    assert "envs 4096-8191" in incident["message"]


@pytest.mark.parametrize("apart", [0.0, 1.0])
def test_two_cameras_may_agree_only_if_they_stand_alike(tmp_path, apart):
    inner = Robots()
    twin = inner.scene.sensors["twin"] = Sensor({"rgb": inner.rgb})
    inner.camera.contents.pos_w, twin.contents.pos_w = torch.zeros(8, 3), torch.full((8, 3), apart)
    assert brief(watch(inner, tmp_path, 100)) == [("duplicate", "twin/rgb", list(range(8)))] * bool(apart)


@pytest.mark.parametrize("name", ["frozen", "duplicate"])
def test_resets_are_evidence_where_there_are_only_pixels_and_a_constant_reward(tmp_path, name):
    make, *expected = FAULTS[name]
    fault = make()
    inner = Robots(lambda env: (fault(env), env.reward.fill_(1)), pixels=True)
    assert brief(watch(inner, tmp_path, 200)) == [tuple(expected)]


def test_a_fault_that_starts_just_after_a_reset_is_no_stale_reset(tmp_path):
    inner = Robots(setting("rgb", 5, 0, since(91)))  # env 5 restarts at step 90
    assert [incident["kind"] for incident in watch(inner, tmp_path, 160)] == ["blank"]


def test_a_name_is_read_by_whole_words(tmp_path):
    inner = Robots()
    inner.camera.contents.output = {"locomotion_view": torch.zeros(8, 8, 8, 3)}
    assert [incident["kind"] for incident in watch(inner, tmp_path, 60)] == ["blank"]


def slower(period):
    shown = {}

    def fault(env):
        if env.steps % period == 0 or not shown:
            shown["phase"] = env.phase
        env.draw(shown["phase"])

    return Robots(fault)


def alike():
    inner = Robots()
    inner.starts[:] = inner.starts[:, :1].clone()
    inner.phase[:], inner.lifetimes[:] = inner.phase[0].clone(), 40
    return inner


def jittering(env):
    env.state += 1e-3 * torch.randn(env.state.shape, generator=env.generator)
    env.reward += torch.randn(env.num_envs, generator=env.generator)


def coming_to_rest(env):
    env.speed = float(env.steps < 100)
    jittering(env)


def lit_at_random(env):
    env.rgb[...] = env.rgb * torch.linspace(0.3, 1, env.num_envs)[:, None, None, None]


def with_quiet_outputs():
    inner = Robots()
    inner.camera.contents.output.update(
        motion_vectors=torch.zeros(8, 32, 32, 2), semantic_segmentation=torch.zeros(8, 32, 32, 1, dtype=torch.int32)
    )
    return inner


def mostly_noise(env):
    env.speed = float(env.steps < 100)
    env.state = torch.cat([env.state, torch.randn((env.num_envs, 6), generator=env.generator)], dim=1)


def relit_for_each_episode(env):
    draws = env.starts[(env.steps - env.ages) % 64, range(env.num_envs), 0]
    env.rgb[...] = env.rgb * (0.38 + 0.11 * draws)[:, None, None, None]


def driving_out_of_view(env):
    env.rgb[3], env.depth[3, :-4] = 100, math.inf
    column = env.steps // 3
    env.rgb[3, 12:20, column : column + 4], env.depth[3, 12:20, column : column + 4] = 220, 2


def test_a_view_that_stays_empty_through_a_reset_is_not_excused(tmp_path):
    inner = Robots(driving_out_of_view, lifetime=250)
    (incident,) = watch(inner, tmp_path, 280)
    assert (incident["kind"], incident["env_ids"]) == ("blank", [3])
    assert incident["step"] > 200


HEALTHY = {
    "a robot that drives out of view": lambda: Robots(driving_out_of_view, lifetime=10**6),
    "at rest, with mostly noise for a state": lambda: Robots(mostly_noise, lifetime=10**6),
    "four envs, relit for each episode": lambda: Robots(relit_for_each_episode, num_envs=4, lifetime=70),
    "an infinite sky, and rgb beside rgba": Robots,
    "pixels alone": lambda: Robots(pixels=True),
    "a NaN sky": lambda: Robots(lambda env: env.depth.masked_fill_(env.depth.isinf(), math.nan)),
    "warm-up frames": lambda: Robots(setting("rgba", ..., 0, range(20))),
    **{f"a camera with period {period}": lambda period=period: slower(period) for period in (2, 5, 30)},
    "at rest": lambda: Robots(jittering, speed=0, lifetime=10**6),
    "at rest, pixels alone": lambda: Robots(jittering, speed=0, lifetime=10**6, pixels=True),
    "coming to rest": lambda: Robots(coming_to_rest, lifetime=10**6),
    "envs that start alike": alike,
    "randomised lighting": lambda: Robots(lit_at_random),
    "nothing labelled or moving": with_quiet_outputs,
    "a single env": lambda: Robots(num_envs=1),
}


@pytest.mark.parametrize("name", HEALTHY)
def test_healthy_runs_raise_no_alarm(tmp_path, name):
    assert watch(HEALTHY[name](), tmp_path, 500, "stop") == []


def test_one_blank_frame_after_two_flashes_is_no_flicker(tmp_path):
    def flashing(env):
        if env.steps in (70, 100):
            env.rgb[5] //= 2
        setting("rgb", 5, 0, [140])(env)

    assert watch(Robots(flashing, lifetime=1000), tmp_path, 200, "stop") == []


def test_a_height_map_of_level_ground_is_no_blank_view(tmp_path):
    class OnLevelGround(Robots):
        def observe(self):
            return {"policy": self.state, "height_map": torch.full((8, 1, 16, 16), 0.5)}

    assert watch(OnLevelGround(), tmp_path, 100, "stop") == []


def test_a_thin_line_that_moves_on_black_is_no_flicker(tmp_path):
    class Line(gym.Env):
        steps = 0

        def reset(self, **_):
            return self.step(None)[0], {}

        def step(self, action):
            self.steps += 1
            picture = np.zeros((128, 128, 3), np.uint8)
            picture[self.steps % 128] = 255
            return picture, 1.0, False, False, {}

    with wrap_sensor_capture(Line(), tmp_path, {"capture_anomalies": "stop"}) as env:
        env.reset()
        for _ in range(200):
            env.step(0)
    assert incidents(tmp_path) == []
