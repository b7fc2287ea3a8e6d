from types import SimpleNamespace

import gymnasium as gym
import numpy as np
import pytest
import torch
from PIL import Image

from isaaclab_capture import CaptureEnvSensors, wrap_sensor_capture
from tests.scripted import ScriptedEnv, Sensor, flags, read_pngs, read_summary, run

PICTURE = np.random.default_rng(0).integers(0, 255, (12, 10, 3), np.uint8)
GREYS = np.random.default_rng(1).integers(0, 255, (4, 12, 10), np.uint8)
GREYS_IN_A_ROW = np.hstack(list(GREYS))[..., None].repeat(3, axis=-1)


class Seeing(ScriptedEnv):
    def __init__(self, observation, sensors=None):
        super().__init__(1, sensors=sensors or {})
        self.observation = observation

    def observe(self):
        return self.observation


def streams(frames):
    return {path.rpartition("/")[0]: pixels for path, pixels in read_pngs(frames).items()}


@pytest.mark.parametrize(
    ("values", "layout", "expected", "assumes"),
    [
        (PICTURE, None, PICTURE, False),
        (PICTURE.transpose(2, 0, 1), None, PICTURE, False),
        (PICTURE.transpose(2, 0, 1) / np.float32(255), None, PICTURE, False),
        (GREYS[0], None, GREYS_IN_A_ROW[:, :10], False),
        (GREYS, None, GREYS_IN_A_ROW, True),
        (GREYS.transpose(1, 2, 0), None, GREYS_IN_A_ROW, True),
        (GREYS[:3], "chw:1", GREYS_IN_A_ROW[:, :30], False),
        (GREYS, "policy=chw:4", GREYS.transpose(1, 2, 0), False),
        (np.dstack([PICTURE, PICTURE // 2]), None, np.hstack([PICTURE, PICTURE // 2]), True),
        (np.stack([PICTURE, PICTURE // 2]), None, np.hstack([PICTURE, PICTURE // 2]), False),
        (np.stack([PICTURE, PICTURE // 2]).transpose(0, 3, 1, 2), None, np.hstack([PICTURE, PICTURE // 2]), False),
    ],
)
def test_observations_are_shown_in_any_layout(tmp_path, frames, capsys, values, layout, expected, assumes):
    run(wrap_sensor_capture(Seeing(torch.from_numpy(values[None])), tmp_path, flags(layout=layout)), 2)
    assert np.array_equal(streams(frames)["observation/policy"], expected)
    assert capsys.readouterr().out.count("--capture_env_sensors_layout") == assumes


def test_nested_observations_are_searched_and_states_left_out(tmp_path, frames):
    centred = (PICTURE / 255 - 0.5)[None]
    state = {
        "joints": np.zeros((1, 48)),
        "history": np.zeros((1, 10, 48)),
        "poses": np.zeros((1, 9, 4, 4)),
        "task": "x",
    }
    run(wrap_sensor_capture(Seeing({"policy": {"wrist": centred, **state}}), tmp_path, flags()), 0)
    ((name, picture),) = streams(frames).items()
    assert name == "observation/policy_wrist"
    assert np.abs(picture.astype(int) - PICTURE).max() <= 1


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("auto", {"s/rgb"}),
        ("observation", {"observation/policy"}),
        ("scene,observation", {"s/rgb", "observation/policy"}),
    ],
)
def test_sources_are_chosen(tmp_path, frames, source, expected):
    sensor = Sensor({"rgb": SimpleNamespace(torch=torch.from_numpy(PICTURE[None])), "depth": None})
    run(wrap_sensor_capture(Seeing(PICTURE[None], {"s": sensor}), tmp_path, flags(source=source)), 1)
    assert streams(frames).keys() == expected
    assert bool(sensor.reads) == ("s/rgb" in expected)


def cameras():
    return {name: Sensor({"rgb": PICTURE[None], "depth": PICTURE[None, ..., :1]}) for name in ("front", "arm/left")}


@pytest.mark.parametrize(
    ("include", "expected", "unread"),
    [
        ("front/*", {"front/rgb", "front/depth"}, "arm/left"),
        ("front", {"front/rgb", "front/depth"}, "arm/left"),
        ("*left/rgb", {"arm_left/rgb"}, "front"),
        ("arm/*", {"arm_left/rgb", "arm_left/depth"}, "front"),
        ("*/depth, front/rgb", {"front/rgb", "front/depth", "arm_left/depth"}, None),
    ],
)
def test_globs_choose_streams_and_the_rest_is_never_read(tmp_path, frames, caplog, include, expected, unread):
    sensors = cameras()
    run(wrap_sensor_capture(Seeing({}, sensors), tmp_path, flags(include=include)), 2)
    assert streams(frames).keys() == expected
    assert [name for name, sensor in sensors.items() if not sensor.reads] == [unread] * bool(unread)
    assert not caplog.text


@pytest.mark.parametrize("include", ["back/*", "front/rgb,*/normals"])
def test_a_glob_that_matches_nothing_lists_what_exists(tmp_path, caplog, include):
    run(wrap_sensor_capture(Seeing({}, cameras()), tmp_path, flags(include=include)), 2)
    (message,) = caplog.messages
    assert f"{include.rpartition(',')[2]} matches nothing" in message
    assert "front/rgb, front/depth, arm/left/rgb" in message


def test_outputs_that_cant_be_shown_are_named_and_the_others_saved(tmp_path, frames, caplog):
    class Broken:
        @property
        def data(self):
            raise RuntimeError("not ready")

    odd = {"points": np.zeros((1, 7)), "text": "hello", "features": np.zeros((1, 2, 2, 500)), "rgb": PICTURE[None]}
    run(wrap_sensor_capture(Seeing({}, {"broken": Broken(), "s": Sensor(odd)}), tmp_path, flags()), 3)
    assert streams(frames).keys() == {"s/rgb"}
    assert read_summary(frames)["skipped_outputs"].keys() == {"broken", "s/points", "s/text", "s/features"}
    assert len(caplog.messages) == 4


def test_a_camera_that_warms_up_is_waited_for(tmp_path, frames):
    sensor = Sensor({"rgb": None})
    env = wrap_sensor_capture(Seeing(PICTURE[None], {"s": sensor}), tmp_path, flags())
    env.reset()
    sensor.contents.output["rgb"] = PICTURE[None]
    env.step(None)
    env.close()
    assert list(read_pngs(frames)) == ["s/rgb/episode_00001_step_00000001.png"]


def test_finding_nothing_is_said_once_with_the_reasons(tmp_path, caplog):
    env = wrap_sensor_capture(gym.make("CartPole-v1"), tmp_path, flags())
    env.reset()
    env.step(0)
    env.close()
    (message,) = caplog.messages
    assert all(words in message for words in ("no images", "scene.sensors", "policy (4,)", "render_mode='rgb_array'"))


def test_a_wrapper_that_training_bypassed_says_so(tmp_path, caplog):
    inner = ScriptedEnv()
    env = wrap_sensor_capture(inner, tmp_path, flags())
    run(inner, 3)
    env.close()
    assert "never reset or stepped" in caplog.text


@pytest.fixture
def headless(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")


@pytest.mark.parametrize("mode", ["single", "sync", "async"])
def test_a_real_env_is_captured_through_render(tmp_path, frames, headless, mode):
    if mode == "single":
        inner = gym.make("CartPole-v1", render_mode="rgb_array")
    else:
        extra = {"context": "spawn"} if mode == "async" else {}
        inner = gym.make_vec("CartPole-v1", 2, mode, extra, render_mode="rgb_array")
    env = wrap_sensor_capture(inner, tmp_path, flags(ids="0" if mode == "single" else "1"))
    env.reset(seed=0)
    env.step(env.action_space.sample())
    expected = inner.render() if mode == "single" else inner.render()[1]
    env.close()
    assert np.array_equal(read_pngs(frames)["render/rgb/episode_00001_step_00000001.png"], expected)


def test_a_real_env_with_stacked_pixel_observations(tmp_path, frames, headless):
    pixels = gym.wrappers.AddRenderObservation(gym.make("MountainCar-v0", render_mode="rgb_array"))
    env = wrap_sensor_capture(gym.wrappers.FrameStackObservation(pixels, 2), tmp_path, flags())
    env.reset(seed=0)
    observation = env.step(2)[0]
    env.close()
    assert np.array_equal(streams(frames)["observation/policy"], np.hstack(list(observation)))


def test_a_camera_whose_data_comes_late_and_then_stops_is_accounted_for(tmp_path, frames, caplog):
    sensor = SimpleNamespace(data=None)
    env = wrap_sensor_capture(Seeing({}, {"s": sensor}), tmp_path, flags())
    env.reset()
    for output in (PICTURE[None], None, None):
        sensor.data = SimpleNamespace(output={"rgb": output})
        env.step(None)
    env.close()
    assert (read_summary(frames)["frames_written"], read_summary(frames)["dropped_by_cause"]) == (1, {"missing": 2})
    assert "s/rgb gave no image at step 2" in caplog.text


def test_observations_that_must_be_converted_each_keep_their_own_picture(tmp_path):
    class Cameras(gym.Env):
        def reset(self, *, seed=None, options=None):
            return {f"rgb{level}": Image.new("RGB", (64, 64), (level,) * 3) for level in range(1, 6)}, {}

    env = CaptureEnvSensors(Cameras(), tmp_path, 10, 1, 100, "file")
    env.reset()
    env.close()
    assert [pixels[0, 0, 0] for pixels in read_pngs(tmp_path).values()] == [1, 2, 3, 4, 5]
