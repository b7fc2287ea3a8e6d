"""The painted clips of endings, and the bounds on their work."""

import io
import json
import threading

import av
import numpy as np
import torch
from PIL import Image, ImageSequence
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from isaaclab_capture.capture.endings import clips
from isaaclab_capture.scene.painter import RobotPainter
from tests.scene.carts import Carts, drive, share_of, wrap
from tests.scripted import read_lines


def gifs(folder):
    events = EventAccumulator(str(folder / "endings")).Reload()
    return {tag: events.Images(tag) for tag in events.Tags()["images"]}


def summary(folder):
    return json.loads((folder / "endings/summary.json").read_text())


def test_an_ending_plays_in_real_time_in_tensorboard_and_as_an_mp4(tmp_path):
    drive(wrap(Carts(), tmp_path, endings="best", env_sensors_format="tensorboard,video"), 25)
    (line,) = read_lines(tmp_path / "endings/endings.jsonl")
    (event,) = gifs(tmp_path)["endings/best"]
    gif = Image.open(io.BytesIO(event.encoded_image_string))
    assert (event.step, gif.format, gif.n_frames, gif.info["duration"]) == (22, "GIF", 12, 40)
    with av.open(str((tmp_path / "endings" / line["recording"]).with_suffix(".mp4"))) as video:
        assert video.streams.video[0].average_rate == 25
        frames = [frame.to_ndarray(format="rgb24") for frame in video.decode()]
    assert len(frames) == 12
    for picture in (*frames, *(frame.convert("RGB") for frame in ImageSequence.Iterator(gif))):
        assert share_of(picture, "green") > 0.05
    assert not np.array_equal(frames[0], frames[1])


def test_a_period_paints_a_bounded_number_of_frames_and_they_are_the_last(tmp_path, monkeypatch):
    monkeypatch.setattr(clips, "FRAMES_IN_A_PERIOD", 6)
    rows, paint = [], RobotPainter.paint
    monkeypatch.setattr(RobotPainter, "paint", lambda self, row, text: rows.append(row) or paint(self, row, text))
    drive(wrap(Carts(), tmp_path, endings="worst,best"), 25)
    assert rows == [16, 18, 20, 18, 20, 22]


def test_painting_that_has_used_up_its_time_is_left_out_and_counted(tmp_path, monkeypatch):
    monkeypatch.setattr(clips, "_FREE_SECONDS", 1e-6)
    monkeypatch.setattr(clips, "_TIME_SHARE", 0)
    env = wrap(Carts(length=4), tmp_path, endings="worst,best", endings_every=8)
    env.reset()
    for _ in range(8):
        env.step(torch.zeros(3, 2))
    env.flush()
    drive(env, 8)
    assert {tag: len(events) for tag, events in gifs(tmp_path).items()} == {"endings/worst": 1, "endings/best": 1}
    assert (summary(tmp_path)["endings_written"], summary(tmp_path)["clips_left_out"]) == (4, 2)


def test_painting_gives_way_to_the_next_periods_recordings(tmp_path, monkeypatch):
    has_begun, may_go_on, captions, paint = threading.Event(), threading.Event(), [], RobotPainter.paint

    def slow(self, row, caption):
        has_begun.set()
        assert may_go_on.wait(30)
        captions.append(caption)
        return paint(self, row, caption)

    monkeypatch.setattr(RobotPainter, "paint", slow)
    env = wrap(Carts(length=8), tmp_path, endings="worst", endings_every=10, anomalies="stop")
    env.reset()
    for step in range(1, 21):
        env.step(torch.zeros(3, 2))
        assert step != 10 or has_begun.wait(30)
    may_go_on.set()
    env.flush()
    env.close()
    assert len(captions) == 1 + 5
    assert (summary(tmp_path)["endings_written"], summary(tmp_path)["clips_left_out"]) == (2, 1)


def test_a_replaced_draft_takes_its_mp4_with_it(tmp_path):
    env = wrap(Carts(length=4), tmp_path, endings="best", env_sensors_format="video")
    env.reset()
    for _ in range(6):
        env.step(torch.zeros(3, 2))
        env.flush()
    env.close()
    assert sorted(path.name for path in tmp_path.glob("endings/step_*")) == [
        f"step_00000006_env_0002.{suffix}" for suffix in ("hdf5", "mp4")
    ]


def test_the_scene_and_the_clips_count_against_the_disk_budget(tmp_path):
    flags = {"endings": "best", "endings_every": 10, "env_sensors_format": "tensorboard,video"}
    drive(wrap(Carts(length=6), tmp_path, env_sensors_max_size="400kB", **flags), 300)
    assert list(tmp_path.glob("scenes/*"))
    assert 200_000 < sum(path.stat().st_blocks * 512 for path in tmp_path.rglob("*")) <= 400_000
