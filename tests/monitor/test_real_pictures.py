"""Pictures as real envs give them: noisy, periodic, stacked, symbolic, and without any state beside them."""

import io
from types import SimpleNamespace

import av
import gymnasium as gym
import numpy as np
import pytest
import torch

from benchmarks.zoo.envs import atari, drawn_grid, symbolic_grid
from isaaclab_capture import AnomalyError
from isaaclab_capture.buffer import check_buffer
from tests.datasets import files
from tests.monitor.real_envs import Spoiled, batch, notices, watch_real
from tests.monitor.robots import Robots, brief, freezing, setting, since, watch
from tests.monitor.test_images import FAULTS, START, dimming_all
from tests.scripted import Sensor

EVERYONE = list(range(8))


def with_noise(fault, envs=..., deviation=None):
    def noisy(env):
        fault(env)
        shape = env.rgb[envs].shape
        if deviation is None:
            noise = torch.randint(-2, 3, shape, generator=env.generator)
        else:
            noise = (deviation * torch.randn(shape, generator=env.generator)).round()
        env.rgb[envs] = (env.rgb[envs] + noise).clamp(0, 255).byte()

    return noisy


@pytest.mark.parametrize("noise", [{}, {"envs": 5}, {"deviation": 1.5}], ids=["all", "one env", "normal"])
@pytest.mark.parametrize("name", ["black", "one colour", "frozen", "duplicate", "flicker", "stale"])
def test_noise_hides_no_fault(tmp_path, name, noise):
    make, *expected = FAULTS[name]
    inner = Robots(with_noise(make(), **noise), lifetime=20)
    del inner.camera.contents.output["depth"]
    assert brief(watch(inner, tmp_path, 200)) == [tuple(expected)]


def test_a_freeze_is_placed_at_its_first_repeated_frame(tmp_path):
    (incident,) = watch(Robots(freezing(5, START)), tmp_path, 170)
    assert incident["step"] == START + 1


def test_a_freeze_is_found_through_lossy_video(tmp_path):
    robots = Robots(num_envs=1, size=96, lifetime=10**6)
    robots.reset()
    texture = np.random.default_rng(0).integers(30, size=(12, 12, 3), dtype=np.uint8).repeat(8, 0).repeat(8, 1)
    steps = [(robots.step(None)[0]["policy"][0].numpy(), robots.rgb[0].numpy() + texture) for _ in range(150)]
    joints, frames = map(np.stack, zip(*steps, strict=True))

    def frozen_samples(pictures):
        with av.open(clip := io.BytesIO(), "w", format="mp4") as container:
            stream = container.add_stream("libx264", 30, {"crf": "20", "g": "10"}, width=96, height=96)
            for picture in (*(av.VideoFrame.from_ndarray(one) for one in pictures), None):
                container.mux(stream.encode(picture))
        with av.open(io.BytesIO(clip.getvalue())) as container:
            decoded = np.stack([frame.to_ndarray(format="rgb24") for frame in container.decode()])
        demo = {"actions": joints, "obs": {"view": decoded, "joints": joints}}
        result = check_buffer(files.write(tmp_path / "a.hdf5", {"data": {"demo_0": demo}}))
        assert {finding.kind for finding in result.findings} <= {"frozen"}
        return sum(each.count for finding in result.findings for each in finding.occurrences)

    assert frozen_samples(frames) == 0
    frames[60:120] = frames[60]
    assert 30 < frozen_samples(frames) < 60


def with_period(period):
    def gait(env):
        env.draw(env.starts[0] + 2 * torch.pi * (env.steps % period) / period)

    return gait


def still_colours(env):
    env.rgb[...] = 100
    env.rgb[:, 20:28, 20:28] = 220
    env.rgb[range(8), 12, range(4, 28, 3)] = 0


def blinking(env):
    still_colours(env)
    env.rgb[:, 16, 16] = 255 * (env.steps % 16 == 5)


def one_pixel_moving(env):
    still_colours(env)
    env.rgb[range(8), 1, 1 + 4 * ((env.steps // 3 + torch.arange(8)) % 7)] = 160


@pytest.mark.parametrize("noisy", [False, True])
@pytest.mark.parametrize("motion", [*map(with_period, (2, 3, 8, 16)), blinking, one_pixel_moving])
def test_any_motion_is_motion(tmp_path, motion, noisy):
    assert watch(Robots(with_noise(motion) if noisy else motion, lifetime=10**6), tmp_path, 300, "stop") == []


def test_a_pixel_that_moves_between_those_of_the_thumbnails_is_motion(tmp_path):
    assert watch(Robots(one_pixel_moving, lifetime=10**6), tmp_path, 300, "stop", memory="400kB") == []


@pytest.mark.parametrize("period", [8, 16])
def test_no_period_hides_from_the_looks_at_a_camera_that_the_task_doesnt_read(tmp_path, monkeypatch, period):
    monkeypatch.setattr(
        "isaaclab_capture.simulators.isaaclab.simulator.IsaacLabSimulator.needs_rendering", lambda *_: True
    )
    assert watch(Robots(with_period(period), lifetime=10**6), tmp_path / "healthy", 400, "stop") == []
    assert brief(watch(Robots(freezing(5, START)), tmp_path, START + 100)) == [("frozen", "camera/rgb", [5])]


@pytest.mark.parametrize("period", [2, 8, 10, 16, 33])
@pytest.mark.parametrize("envs", [[5], EVERYONE], ids=["one", "all"])
def test_flicker_of_any_period_is_found(tmp_path, period, envs):
    found = watch(Robots(setting("rgb", envs, 0, range(START, 10**6, period)), lifetime=10**6), tmp_path, 300)
    assert brief(found) == [("flicker", "camera/rgb", envs)]
    assert found[0]["step"] == START


def test_flicker_in_an_observation_alone_is_found_beside_its_camera(tmp_path):
    class Dropping(Robots):
        def observe(self):
            return {"policy": self.rgb * (self.steps % 10 != 9)}

    assert brief(watch(Dropping(), tmp_path, 100)) == [("flicker", "observation/policy", EVERYONE)]


def losing_lower_half(env):
    env.rgb[:, 16:] *= env.steps < START


def overflowing(env):
    env.rgb += 100 * (env.steps >= START)


@pytest.mark.parametrize("fault", [dimming_all, losing_lower_half, overflowing])
@pytest.mark.parametrize("num_envs", [1, 8])
def test_a_shift_is_found_and_stops_nothing(tmp_path, fault, num_envs):
    found = watch(Robots(with_noise(fault), num_envs=num_envs), tmp_path, 300, "stop")
    assert brief(found) == [("shift", "camera/rgb", list(range(num_envs)))]
    assert found[0]["step"] == START


@pytest.mark.parametrize(("until", "expected"), [(190, []), (300, [("shift", "observation/policy", [0])])])
def test_without_a_state_a_view_that_darkens_is_a_notice_until_it_outlasts_a_reset(tmp_path, until, expected):
    def night(env):
        env.rgb //= 1 + 2 * (100 <= env.steps < until)

    inner = Robots(night, num_envs=1, lifetime=200, pixels=True)
    del inner.scene
    assert brief(watch(inner, tmp_path, 260)) == expected
    assert "shift" in str(notices(tmp_path))


def test_a_light_that_fades_by_degrees_is_no_shift(tmp_path):
    def dusk(env):
        env.rgb[...] = env.rgb * 0.997**env.steps

    assert watch(Robots(dusk), tmp_path, 400) == []


@pytest.mark.parametrize("start", [0, START])
def test_views_that_are_nearly_black_are_blank(tmp_path, start):
    def darken(env):
        if env.steps >= start:
            env.rgb //= 100

    assert brief(watch(Robots(darken), tmp_path, 170)) == [("blank", "camera/rgb", EVERYONE)]


@pytest.mark.parametrize("with_camera", [False, True])
@pytest.mark.parametrize(("keys", "is_fault"), [(("left", "right"), True), (("policy", "critic"), False)])
def test_two_keys_may_show_one_camera_only_if_they_name_its_audience(tmp_path, keys, is_fault, with_camera):
    class TwoKeys(Robots):
        def observe(self):
            return {key: self.rgb.clone() for key in keys}

    inner = TwoKeys()
    if not with_camera:
        del inner.scene
    assert brief(watch(inner, tmp_path, 100)) == [("duplicate", "observation/right", EVERYONE)] * is_fault


@pytest.mark.parametrize("key", ["desired_goal", "second"])
def test_a_goal_image_is_not_frozen(tmp_path, key):
    class WithGoal(Robots):
        def observe(self):
            is_new = (self.ages == 0)[:, None, None, None]
            self.goal = torch.where(is_new, self.rgb, getattr(self, "goal", self.rgb))
            return {"view": self.rgb.clone(), key: self.goal, "joints": self.state}

    assert watch(WithGoal(lifetime=70 if key == "desired_goal" else 50), tmp_path, 300, "stop") == []


def test_isaac_labs_default_stale_frame_is_a_notice_that_names_the_setting(tmp_path, capsys):
    def stale(env):
        env.draw(env.before_reset)

    inner = Robots(stale, lifetime=12)
    inner.cfg = SimpleNamespace(num_rerenders_on_reset=0)
    assert watch(inner, tmp_path, 200, "stop") == []
    assert "num_rerenders_on_reset" in notices(tmp_path)["stale_reset", "camera/rgb"]
    assert capsys.readouterr().out.count("num_rerenders_on_reset") == 1

    inner = Robots(stale, lifetime=12)
    inner.cfg, inner.has_rtx_sensors = SimpleNamespace(num_rerenders_on_reset=0), False
    with pytest.raises(AnomalyError, match="stale_reset"):
        watch(inner, tmp_path / "another renderer", 200, "stop")


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    "grid", [lambda: symbolic_grid("Empty-5x5"), lambda: drawn_grid("Empty-Random-6x6", whole=True)]
)
def test_minigrid_is_never_stopped(tmp_path, grid, seed):
    assert watch_real(batch(grid), tmp_path, 500, "stop", seed=100 * seed) == []


def test_pong_frozen_in_one_env_is_found_from_pixels_alone(tmp_path):
    def freeze(env):
        if env.steps >= 90:
            env.observation[2] = vars(env).setdefault("kept", env.observation[2].copy())

    found = watch_real(Spoiled(batch(lambda: atari("Pong"), 4), freeze), tmp_path, 190)
    assert brief(found) == [("frozen", "observation/policy", [2])]
    assert "actions vary" in found[0]["message"]


class StaleFirstFrame(gym.ObservationWrapper):
    last = None

    def observation(self, observation):
        self.last = observation
        return observation

    def reset(self, **arguments):
        last = self.last
        observation, info = super().reset(**arguments)
        return observation if last is None else last, info


@pytest.mark.parametrize("stale", [False, True])
def test_a_stale_first_frame_is_found_in_a_stack(tmp_path, stale):
    def make():
        pong = gym.wrappers.TimeLimit(atari("Pong"), 30)
        return gym.wrappers.FrameStackObservation(StaleFirstFrame(pong) if stale else pong, 4)

    found = watch_real(batch(make, 2), tmp_path, 190)
    assert brief(found) == [("stale_reset", "observation/policy", [0, 1])] * stale


@pytest.mark.parametrize("stale", [False, True])
def test_a_stale_first_frame_is_found_if_the_agent_then_idles(tmp_path, stale):
    def idling(env):
        env.speed = ((env.ages > 3) & (env.ages < 12)).float()[:, None]
        env.draw(env.before_reset if stale else env.phase)

    found = watch(Robots(idling, lifetime=18), tmp_path, 150)
    assert brief(found) == [("stale_reset", "camera/rgb", EVERYONE)] * stale


def test_one_late_reset_convicts_nothing(tmp_path):
    def once(env):
        if env.steps == 90:  # when env 5 restarts
            env.draw(env.before_reset)

    assert watch(Robots(once), tmp_path, 300, "stop") == []


def test_a_noisy_duplicate_is_found_among_hundreds_of_envs(tmp_path):
    def copy(env):
        env.rgb[200] = env.rgb[17]

    inner = Robots(with_noise(copy), num_envs=256)
    inner.scene.sensors["camera"] = Sensor({"rgb": inner.rgb})
    assert brief(watch(inner, tmp_path, 100)) == [("duplicate", "camera/rgb", [17, 200])]


def test_a_camera_may_be_blank_for_its_first_32_steps_but_no_longer(tmp_path):
    assert watch(Robots(setting("rgba", ..., 0, range(32))), tmp_path / "warm", 100) == []
    assert brief(watch(Robots(setting("rgba", ..., 0, since(0))), tmp_path, 50)) == [("blank", "camera/rgb", EVERYONE)]


def test_a_view_that_keeps_dimming_for_a_frame_flickers_but_stops_nothing(tmp_path):
    def dip(env):
        env.rgb[5] //= 1 + 2 * (env.steps % 10 == 0)

    assert brief(watch(Robots(dip, lifetime=10**6), tmp_path, 100, "stop")) == [("flicker", "camera/rgb", [5])]


@pytest.mark.parametrize("num_envs", [1, 8])
def test_an_env_that_enters_a_new_room_is_no_shift(tmp_path, num_envs):
    def new_room(env):
        if env.steps >= START:
            env.rgb[0] = torch.where((torch.arange(32) % 8 < 4)[:, None], 20, 170) + env.rgb[0] // 4

    assert watch(Robots(new_room, num_envs=num_envs, lifetime=10**6), tmp_path, 300) == []


def test_an_agent_that_only_turns_has_no_stale_resets(tmp_path):
    def make():
        return gym.wrappers.TimeLimit(drawn_grid("Dynamic-Obstacles-8x8", whole=False), 32)

    assert watch_real(batch(make, 4), tmp_path, 400, "stop", act=lambda step: np.zeros(4, int)) == []


def test_between_looks_alone_only_most_envs_make_a_shift(tmp_path, monkeypatch):
    def leaving(env):
        env.rgb -= 100
        env.rgb[6] //= 1 + 3 * (env.steps >= START)

    monkeypatch.setattr(
        "isaaclab_capture.simulators.isaaclab.simulator.IsaacLabSimulator.needs_rendering", lambda *_: True
    )
    assert "shift" not in [incident["kind"] for incident in watch(Robots(leaving), tmp_path / "one", 200)]
    assert brief(watch(Robots(dimming_all), tmp_path, 200)) == [("shift", "camera/rgb", EVERYONE)]
