import os
import sys

import av
import h5py
import numpy as np
import pytest
import torch

from isaaclab_capture import CaptureEnvSensors, CaptureError, wrap_sensor_capture
from tests.scripted import REAL_FRAMES, ScriptedEnv, Sensor, flags, read_pngs, read_summary, run, view_colours


def decode(path):
    with av.open(str(path)) as clip:
        stream = clip.streams.video[0]
        assert (stream.codec_context.name, stream.codec_context.pix_fmt) == ("h264", "yuv420p")
        return [frame.to_ndarray(format="rgb24") for frame in clip.decode(stream)]


@pytest.mark.parametrize(
    ("length", "interval", "clips"), [(3, 5, {0: 3, 5: 3, 10: 1}), (4, 4, {0: 4, 4: 4, 8: 3}), (6, 0, {0: 6, 6: 5})]
)
def test_video_has_a_clip_for_each_window(tmp_path, frames, length, interval, clips):
    run(wrap_sensor_capture(ScriptedEnv(), tmp_path, flags(format="video", length=length, interval=interval)), 10)
    found = {path.name: len(decode(path)) for path in (frames / "camera" / "rgb").iterdir()}
    assert found == {f"episode_00001_step_{step:08d}.mp4": count for step, count in clips.items()}


def test_video_of_an_odd_size_looks_like_the_picture(tmp_path, frames):
    rgba = np.load(REAL_FRAMES)["all.rgba"][:1, :95, :91]
    run(wrap_sensor_capture(ScriptedEnv(1, sensors={"s": Sensor({"rgba": rgba})}), tmp_path, flags(format="video")), 2)
    last = decode(frames / "s" / "rgba" / "episode_00001_step_00000000.mp4")[-1]
    assert last.shape == (96, 92, 3)
    assert np.abs(last[:95, :91].astype(int) - rgba[0, ..., :3]).mean() < 3


def test_video_without_pyav_gives_the_install_command(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(CaptureError, match=r"isaaclab-capture\[video\]"):
        wrap_sensor_capture(ScriptedEnv(), tmp_path, flags(format="video"))


def test_hdf5_keeps_exact_values_and_the_action_as_it_was_given(tmp_path, frames):
    class Clipping(ScriptedEnv):
        def step(self, action):
            return super().step(action.zero_())

    inner = Clipping(lengths=[9, 9, 9, 2])
    depth = np.load(REAL_FRAMES)["ray.distance_to_image_plane"]
    coarse = torch.rand(4, 5, 5, 1).bfloat16()
    inner.scene.sensors["ray"] = Sensor({"depth": depth, "coarse": coarse})
    env = wrap_sensor_capture(inner, tmp_path, flags(format="hdf5", ids="0,3"))
    env.reset()
    for step in (1, 2):
        env.step(torch.arange(4.0)[:, None] + step)
    env.close()
    with h5py.File(frames / "episode_00001_step_00000000.hdf5") as file:
        assert file.attrs["format_version"] == 1
        assert np.array_equal(file["frames/ray/depth"][2], depth[[0, 3]], equal_nan=True)
        assert np.array_equal(file["frames/ray/coarse"][0], coarse[[0, 3]].float())
        assert file["frames/camera/rgb"][:, 1, 0, 0].tolist() == [[3, 0, 0], [3, 1, 1], [3, 2, 0]]
        assert file["action"][..., 0].tolist() == [[0, 0], [1, 4], [2, 5]]
        assert file["reward"][()].tolist() == [[0, 0], [0.5, 3.5], [1, 4]]
        assert file["terminated"][:, 1].tolist() == [False, False, True]
        assert file["is_step"][()].tolist() == [False, True, True]
        assert (file["env_ids"][()].tolist(), file["episode"][2].tolist()) == ([0, 3], [1, 2])


def test_a_long_hdf5_window_is_whole(tmp_path, frames):
    run(wrap_sensor_capture(ScriptedEnv(1), tmp_path, flags(format="hdf5", length=600)), 599)
    with h5py.File(frames / "episode_00001_step_00000000.hdf5") as file:
        assert file["global_step"][()].tolist() == list(range(600))
        assert file["frames/camera/rgb"][:, 0, 0, 0, 1].tolist() == [step % 256 for step in range(600)]


def test_flush_puts_an_open_window_on_disk_and_the_rest_follows(tmp_path, frames):
    env = wrap_sensor_capture(ScriptedEnv(), tmp_path, flags(format="video,hdf5,file"))
    run(env, 2, close=False)
    env.flush()
    assert len(decode(frames / "camera/rgb/episode_00001_step_00000000.mp4")) == len(read_pngs(frames)) == 3
    assert read_summary(frames)["frames_written"] == 3
    env.step(torch.zeros(4, 1))
    env.close()
    env.close()
    assert len(decode(frames / "camera/rgb/episode_00001_step_00000003.mp4")) == 1
    assert len(list(frames.glob("*.hdf5"))) == 2
    assert env.unwrapped.closed
    sizes = [path.stat().st_size for path in frames.rglob("*") if path.is_file() and path.name != "summary.json"]
    assert read_summary(frames)["bytes_written"] == sum(sizes)


def test_a_stream_that_changes_shape_goes_on_in_new_files(tmp_path, frames):
    inner = ScriptedEnv(1)
    env = wrap_sensor_capture(inner, tmp_path, flags(format="video,hdf5"))
    env.reset()
    inner.camera.contents.output["rgb"] = torch.zeros(1, 20, 30, 3, dtype=torch.uint8)
    env.step(torch.zeros(1, 1))
    env.close()
    assert [decode(path)[0].shape[:2] for path in sorted(frames.rglob("*.mp4"))] == [(8, 8), (20, 30)]
    assert (read_summary(frames)["frames_written"], read_summary(frames)["errors"]) == (2, 0)


def test_another_package_adds_a_format(tmp_path, monkeypatch):
    (tmp_path / "npy_sink.py").write_text(
        "import numpy as np\n"
        "from isaaclab_capture.sinks import Sink\n"
        "class NpySink(Sink):\n"
        "    def write(self, frame):\n"
        "        np.save(self.folder / f'{frame.moment.global_step}.npy', frame.pixels)\n"
    )
    os.mkdir(info := tmp_path / "npy_sink-1.0.dist-info")
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: npy-sink\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[isaaclab_capture.sinks]\nnpy = npy_sink:NpySink\n")
    monkeypatch.syspath_prepend(tmp_path)
    run(CaptureEnvSensors(ScriptedEnv(), tmp_path / "out", 9, 2, 9, "npy"), 1)
    assert view_colours(np.load(tmp_path / "out" / "1.npy"), 2) == [(0, 1, 1), (1, 1, 1)]


def test_hdf5_keeps_a_fraction_after_many_whole_actions(tmp_path, frames):
    env = wrap_sensor_capture(ScriptedEnv(1), tmp_path, flags(format="hdf5", length=400))
    env.reset()
    for action in [1] * 300 + [0.75]:
        env.step(np.array([[action]]))
    env.close()
    with h5py.File(frames / "episode_00001_step_00000000.hdf5") as file:
        assert file["action"][:, 0, 0].tolist() == [0] + [1] * 300 + [0.75]
