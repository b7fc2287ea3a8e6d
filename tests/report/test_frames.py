"""Each captured step reaches the page with its own picture, whatever wrote it."""

import json
import shutil
import sys
from itertools import islice

import numpy as np
import pytest
import torch
from PIL import Image
from tensorboard.compat.proto.event_pb2 import Event

from isaaclab_capture import wrap_sensor_capture
from isaaclab_capture.errors import MissingDependencyError
from isaaclab_capture.storage.event_search import tagged_events
from isaaclab_capture.storage.events import EventFile, add_image, record_spans
from isaaclab_capture.storage.mp4 import Mp4Clip
from tests.report.runs import (
    FRAMES,
    MARKUP,
    capture,
    left_out,
    local_path,
    picture,
    read_capture,
    read_episodes,
    read_outline,
    read_rows,
    report,
)
from tests.scripted import ScriptedEnv, flags, run, view_colours


def colours(page, stream=0, capture=0, sequence=0):
    """The first env's (env, calls of step(), step in the episode) in each row, or None without a picture."""
    frames = [row["frames"][stream] for row in read_rows(page, capture, sequence)]
    return [view_colours(picture(page, frame["src"]), 2)[0] if "src" in frame else None for frame in frames]


def expected(steps, length=5):
    return [(0, step, step % length) for step in range(steps + 1)]


def modified(folder):
    return {path: (path.stat().st_mtime_ns, path.stat().st_ino) for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("formats", ["file", "tensorboard", "hdf5", "tensorboard,hdf5", "file,video,tensorboard,hdf5"])
def test_every_step_has_its_exact_picture(tmp_path, formats):
    capture(tmp_path, format=formats)
    made = report(tmp_path)
    assert colours(made.page) == expected(12)
    assert f"13 frames shown from {formats.split(',')[0]} 0 frames dropped" in left_out(made.page)
    assert "Nothing was dropped" in left_out(made.page)


@pytest.mark.parametrize("formats", ["file,tensorboard,hdf5", "video,tensorboard,hdf5"])
def test_what_a_browser_can_show_is_not_copied(tmp_path, formats):
    capture(tmp_path, format=formats)
    assert report(tmp_path).captures[0].frames == 13
    assert not [path for path in (tmp_path / "report").rglob("*") if path.suffix in (".png", ".mp4")]


def test_rows_hold_each_envs_own_episode_and_reward(tmp_path):
    capture(tmp_path)
    page = report(tmp_path).page
    rows = read_rows(page)
    assert rows[0]["views"] == [[0, 1, 0, None, ""], [1, 1, 0, None, ""]]
    assert rows[6]["views"] == [[0, 2, 1, 3.0, ""], [1, 3, 0, 4.0, "terminated"]]


def test_a_clip_skips_the_steps_that_were_dropped(tmp_path):
    capture(tmp_path, 4, format="video")
    index, clip = tmp_path / FRAMES / "index.jsonl", next((tmp_path / FRAMES).rglob("*.mp4"))
    lines = index.read_text().splitlines(keepends=True)
    index.write_text("".join(lines[:2] + lines[3:]))
    clip.unlink()
    shorter = Mp4Clip(clip)
    for _ in range(4):
        shorter.add(np.zeros((16, 16, 3), np.uint8))
    shorter.close()
    page = report(tmp_path).page
    rows = read_rows(page)
    assert [(row["global"], row["frames"][0]["at"]) for row in rows] == [(0, 0), (1, 1), (3, 2), (4, 3)]
    assert local_path(page, rows[0]["frames"][0]["src"]).samefile(clip)


def test_the_clips_of_the_wandb_format_are_shown(tmp_path):
    capture(tmp_path, format="wandb")
    assert "13 frames shown from wandb" in left_out(report(tmp_path).page)


def test_clips_without_pyav_name_the_extra(tmp_path, monkeypatch):
    capture(tmp_path, 2, format="video")
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(MissingDependencyError, match=r"isaaclab-capture\[video\]"):
        report(tmp_path)


def test_a_resumed_run_may_change_its_format(tmp_path):
    for formats in ("tensorboard", "file", "hdf5"):
        capture(tmp_path, 6, format=formats)
    made = report(tmp_path)
    assert colours(made.page) == expected(6) * 3
    assert [row["global"] for row in read_rows(made.page)] == [*range(7), *range(6, 13), *range(12, 19)]
    assert [episode["number"] for episode in read_episodes(made.page)] == [1, 2, 3, 4, 5, 6]


def test_ranks_share_one_page(tmp_path, monkeypatch):
    for rank, steps in ((0, 3), (10, 5), (2, 4)):
        monkeypatch.setenv("RANK", str(rank))
        capture(tmp_path, steps, format="hdf5")
    page = report(tmp_path).page
    assert [capture["rank"] for capture in read_outline(page)["captures"]] == [0, 2, 10]
    assert [colours(page, capture=number) for number in range(3)] == [expected(3), expected(4), expected(5)]


def test_a_killed_run_shows_all_that_is_whole(tmp_path):
    capture(tmp_path, format="tensorboard")
    index, events = tmp_path / FRAMES / "index.jsonl", next((tmp_path / FRAMES).glob("events.*"))
    whole = events.read_bytes()
    index.write_bytes(index.read_bytes() + b'{"global_step":13,"epis')
    events.write_bytes(whole[:-10])
    assert colours(report(tmp_path).page) == [*expected(11), None]
    events.write_bytes(whole)  # it was only slow
    assert colours(report(tmp_path).page) == expected(12)


def test_a_damaged_file_costs_only_its_own_frames(tmp_path):
    capture(tmp_path, format="hdf5")
    (tmp_path / FRAMES / "episode_00002_step_00000000.hdf5").write_bytes(b"not HDF5")
    with (tmp_path / FRAMES / "index.jsonl").open("a") as index:
        index.write('{"note": 1}\n[]\n')
    made = report(tmp_path)
    assert colours(made.page) == [None if 5 <= colour[1] < 10 else colour for colour in expected(12)]
    assert [name for name, _ in made.captures[0].unreadable] == ["index.jsonl", "episode_00002_step_00000000.hdf5"]
    assert "episode_00002_step_00000000.hdf5 unreadable" in left_out(made.page)


def test_a_damaged_record_costs_only_its_own_frame(tmp_path):
    capture(tmp_path, format="tensorboard")
    events = next((tmp_path / FRAMES).glob("events.*"))
    data = bytearray(events.read_bytes())
    data[data.index(b"IDAT") + 6] ^= 1
    events.write_bytes(data)
    made = report(tmp_path)
    assert colours(made.page) == [None, *expected(12)[1:]]
    assert "1 of its records fail their checksum" in left_out(made.page)


@pytest.mark.parametrize("formats", ["file", "tensorboard"])
def test_isaac_labs_own_capture_is_shown(tmp_path, formats):
    from torch.utils.tensorboard import SummaryWriter

    steps = [(1, 0, 0), (1, 1, 1), (1, 2, 2), (2, 0, 9), (2, 1, 10)]
    (folder := tmp_path / FRAMES / "cam" / "rgb").mkdir(parents=True)
    with SummaryWriter(tmp_path / FRAMES) as writer:
        for episode, step, global_step in steps:
            image = np.full((22, 12, 3), (episode, step, global_step), np.uint8)
            if formats == "file":
                Image.fromarray(image).save(folder / f"episode_{episode:05d}_step_{step:08d}.png")
            else:
                writer.add_image(f"cam/rgb/episode_{episode:05d}", image, global_step, dataformats="HWC")
    page = report(tmp_path).page
    assert colours(page) == steps
    known = [(global_step if formats == "tensorboard" else None, step) for _, step, global_step in steps]
    assert [(row["global"], row["views"][0][2]) for row in read_rows(page)] == known
    assert [episode["spans"] for episode in read_episodes(page)] == [[[0, 3, 0]], [[0, 2, 3]]]
    assert read_capture(page)["sequences"][0]["streams"] == ["cam/rgb"]
    assert "what was left out is not known" in left_out(page)
    capture(tmp_path, 2)  # it goes on in the same folder, now with an index
    page = report(tmp_path).page
    assert (colours(page), colours(page, sequence=1)) == (expected(2), steps)


@pytest.mark.parametrize("formats", ["video", "hdf5"])
def test_frames_whose_index_is_gone_are_still_found(tmp_path, formats):
    capture(tmp_path, format=formats)
    (tmp_path / FRAMES / "index.jsonl").unlink()
    made = report(tmp_path)
    assert made.captures[0].frames == 13
    assert [episode["spans"][0][1] for episode in read_episodes(made.page)] == [5, 5, 3]


def test_a_damaged_line_or_record_head_costs_only_its_own_step(tmp_path):
    capture(tmp_path, format="tensorboard")
    index, events = tmp_path / FRAMES / "index.jsonl", next((tmp_path / FRAMES).glob("events.*"))
    lines = index.read_text().splitlines(keepends=True)
    lines[9], lines[3] = lines[9][:40] + "\n", json.dumps(json.loads(lines[3])) + "\n"
    index.write_text("".join(lines))
    with events.open("r+b") as file:
        file.seek(list(record_spans(file))[2][0])
        file.write(b"damage")
    page = report(tmp_path).page
    assert [row["global"] for row in read_rows(page) if not any("src" in each for each in row["frames"])] == [1, 9]
    assert [episode["spans"] for episode in read_episodes(page)] == [[[0, 5, 0]], [[0, 5, 5]], [[0, 3, 10]]]


def test_any_step_is_found_in_a_long_event_file(tmp_path):
    noise = np.random.default_rng(0)
    events = EventFile(tmp_path)
    for step in range(0, 600, 2):
        for name in "ab":
            event = Event(step=step)
            # A picture may hold what looks like the head of a record.
            add_image(event, name, (1, 1, 3), b"\0" * 8 + b"\x09" + noise.bytes(noise.choice([50, 40_000])))
            events.add(event)
    with next(tmp_path.iterdir()).open("rb") as file:
        for step in range(0, 602, 7):
            first = [event[:2] for event in islice(tagged_events(file, step), 2)]
            assert first == [(step + step % 2, "a"), (step + step % 2, "b")]


class Stacked(ScriptedEnv):
    """Its observation is four grey frames, and its HDR camera is bright only in the first episode."""

    def observe(self):
        super().observe()
        ramp = torch.arange(64.0).reshape(1, 8, 8, 1)
        self.camera.contents.output = {"rgb_hdr": (ramp / 64 * (100 if self.steps < 2 else 3)).expand(2, 8, 8, 3)}
        return {"policy": (ramp + 40 * torch.arange(4) + self.steps).to(torch.uint8).expand(2, 8, 8, 4)}


def test_raw_values_are_painted_as_the_other_formats_have_them(tmp_path):
    def pictures(formats):
        args = flags(2, format=formats, source="scene,observation")
        run(wrap_sensor_capture(Stacked(2, [3, 3]), tmp_path / formats, args), 7)
        page = report(tmp_path / formats).page
        return [picture(page, frame["src"]).tolist() for row in read_rows(page) for frame in row["frames"]]

    saved = pictures("file")
    assert {np.shape(each) for each in saved} == {(22, 12, 3), (22, 36, 3)}
    assert pictures("hdf5") == saved


@pytest.mark.parametrize("formats", ["tensorboard", "hdf5"])
def test_a_second_report_copies_only_what_is_new(tmp_path, formats):
    env = capture(tmp_path, 4, format=formats, close=False)
    env.flush()
    report(tmp_path)
    before = modified(tmp_path / "report" / "cache")
    env.step(np.zeros((2, 1)))
    env.close()
    assert colours(report(tmp_path).page) == expected(5)
    after = modified(tmp_path / "report" / "cache")
    assert len([path for path in after if path.suffix == ".png" and after[path] != before.get(path)]) == 1
    before = modified(tmp_path)
    page = report(tmp_path).page
    assert {path for path, stamp in modified(tmp_path).items() if stamp != before[path]} <= {page}


@pytest.mark.parametrize("formats", ["tensorboard", "hdf5"])
def test_copies_of_a_replaced_run_are_not_reused(tmp_path, formats):
    capture(tmp_path, format=formats)
    report(tmp_path)
    shutil.rmtree(tmp_path / FRAMES)
    capture(tmp_path, 3, lengths=(2, 2), format=formats)
    assert colours(report(tmp_path).page) == expected(3, length=2)
    assert len(list((tmp_path / "report").rglob("*.png"))) == 4


@pytest.mark.parametrize("formats", ["file", "tensorboard", "hdf5"])
def test_odd_names_survive_and_the_run_can_move(tmp_path, formats):
    names = [MARKUP, "..", "前/camera"]
    capture(tmp_path / "before", 3, sensors=names, format=formats)
    report(tmp_path / "before")
    page = (tmp_path / "before").rename(tmp_path / "a #1?") / "report" / "index.html"
    assert read_capture(page)["sequences"][0]["streams"] == [f"{name}/rgb" for name in ("camera", *names)]
    assert all(colours(page, stream) == expected(3) for stream in range(4))
    assert "<img src=x" not in page.read_text()
    assert not any(str(tmp_path).encode() in path.read_bytes() for path in modified(page.parent))
