"""Each captured step reaches the page with its own picture, whatever wrote it."""

import json
import shutil
import sys

import numpy as np
import pytest
from PIL import Image

from isaaclab_capture.base.errors import MissingDependencyError
from isaaclab_capture.storage.mp4 import Mp4Clip
from tests.report.runs import (
    FRAMES,
    MARKUP,
    capture,
    local_path,
    picture,
    read_outline,
    read_rows,
    report,
    shown_text,
)
from tests.scripted import read_summary, view_colours


def colours(page, stream=0, reel=0):
    """The first env's (env, calls of step(), step in the episode) in each row, or None without a picture."""
    frames = [row["frames"][stream] or {} for row in read_rows(page, reel)]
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
    assert made.ranks[0].formats == {formats.split(",")[0]: 13}
    assert "Nothing was dropped or skipped" in shown_text(made.page)


@pytest.mark.parametrize("formats", ["file,tensorboard,hdf5", "video,tensorboard,hdf5"])
def test_what_a_browser_can_show_is_not_copied(tmp_path, formats):
    capture(tmp_path, format=formats)
    assert report(tmp_path).ranks[0].frames == 13
    assert not [path for path in (tmp_path / "report").rglob("*") if path.suffix in (".png", ".mp4")]


def test_rows_hold_each_envs_own_episode_and_reward(tmp_path):
    capture(tmp_path)
    page = report(tmp_path).page
    rows = read_rows(page)
    assert rows[0]["views"] == [[0, 1, 0, None, ""], [1, 1, 0, None, ""]]
    assert rows[6]["views"] == [[0, 2, 1, 3.0, ""], [1, 3, 0, 4.0, "terminated"]]
    # Env 0 earns half the step's number, and the step that ends an episode counts towards that episode.
    first, second, last = read_outline(page)["reels"][0]["segments"]
    assert (first, second, last) == ([0, 5, 1, 0, 0, 7.5, 1], [5, 5, 2, 0, 5, 20.0, 1], [10, 3, 3, 0, 10, 11.5, 1])


@pytest.mark.parametrize(
    ("length", "interval", "starts"), [(60, 100, [0, 100, 200]), (1, 10, [0])], ids=["long windows", "single frames"]
)
def test_a_long_episode_is_cut_at_its_windows(tmp_path, length, interval, starts):
    capture(tmp_path, 220, lengths=(999, 999), length=length, interval=interval, format="hdf5")
    page = report(tmp_path).page
    assert [segment[3] for segment in read_outline(page)["reels"][0]["segments"]] == starts
    assert colours(page) == [(0, step, step) for step in range(221) if step % interval < length]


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
    assert [(row["step"], row["frames"][0]["at"]) for row in rows] == [(0, 0), (1, 1), (3, 2), (4, 3)]
    assert local_path(page, rows[0]["frames"][0]["src"]).samefile(clip)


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
    assert made.ranks[0].episodes == 6


def test_ranks_share_one_page(tmp_path, monkeypatch):
    for rank, steps in ((0, 3), (10, 5), (2, 4)):
        monkeypatch.setenv("RANK", str(rank))
        capture(tmp_path, steps, format="hdf5")
    page = report(tmp_path).page
    assert [reel["rank"] for reel in read_outline(page)["reels"]] == [0, 2, 10]
    assert [colours(page, reel=reel) for reel in range(3)] == [expected(3), expected(4), expected(5)]


@pytest.mark.parametrize("formats", ["video", "hdf5"])
def test_a_live_run_lacks_its_open_window_until_it_ends(tmp_path, formats):
    env = capture(tmp_path, 7, format=formats, close=False)
    env.capture_session.frames._queue.worker.wait()  # unlike flush(), this leaves the window's file open
    live = report(tmp_path)
    assert (live.ranks[0].frames, live.ranks[0].missing, live.ranks[0].unfinished) == (5, 3, 1)
    assert "3 frames without a picture" in shown_text(live.page)
    assert "The run is live, or was killed" in shown_text(live.page)
    env.close()
    ended = report(tmp_path)
    assert (ended.ranks[0].frames, ended.ranks[0].losses) == (8, 0)


def test_a_killed_run_shows_all_that_is_whole(tmp_path):
    capture(tmp_path, format="tensorboard")
    index, events = tmp_path / FRAMES / "index.jsonl", next((tmp_path / FRAMES).glob("events.*"))
    whole = events.read_bytes()
    index.write_bytes(b"".join(index.read_bytes().splitlines(keepends=True)[:12])[:-30])
    events.write_bytes(whole[:-10])
    page = report(tmp_path).page
    assert colours(page) == expected(11)
    assert read_rows(page)[-1] | {"frames": None} == {"global": 11, "step": 1, "views": [], "frames": None}
    events.write_bytes(whole)  # it was only slow
    assert colours(report(tmp_path).page) == expected(12)


def test_a_summary_that_is_behind_is_not_taken_at_its_word(tmp_path):
    capture(tmp_path, 2)
    early = (tmp_path / FRAMES / "summary.json").read_bytes()
    capture(tmp_path, 2)
    (tmp_path / FRAMES / "summary.json").write_bytes(early)
    text = shown_text(report(tmp_path).page)
    assert "6 frames shown" in text
    assert "these counts may be low" in text
    assert "Nothing was dropped" not in text


def test_a_damaged_file_costs_only_its_own_frames(tmp_path):
    capture(tmp_path, format="hdf5")
    (tmp_path / FRAMES / "episode_00002_step_00000000.hdf5").write_bytes(b"not HDF5")
    with (tmp_path / FRAMES / "index.jsonl").open("a") as index:
        index.write('{"note": 1}\n[]\n')
    made = report(tmp_path)
    assert colours(made.page) == [None if 5 <= colour[1] < 10 else colour for colour in expected(12)]
    assert [name for name, _ in made.ranks[0].unreadable] == ["index.jsonl", "episode_00002_step_00000000.hdf5"]
    assert "episode_00002_step_00000000.hdf5 unreadable" in shown_text(made.page)


def test_a_damaged_record_costs_only_its_own_frame(tmp_path):
    capture(tmp_path, format="tensorboard")
    events = next((tmp_path / FRAMES).glob("events.*"))
    data = bytearray(events.read_bytes())
    data[data.index(b"IDAT") + 6] ^= 1
    events.write_bytes(data)
    made = report(tmp_path)
    assert colours(made.page) == [None, *expected(12)[1:]]
    assert "1 of its records fail their checksum" in shown_text(made.page)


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
    assert [(row["global"], row["step"]) for row in read_rows(page)] == known
    assert read_outline(page)["reels"][0]["tiles"] == [{"stream": "cam/rgb"}]
    assert "what was left out is not known" in shown_text(page)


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
    assert [tile["stream"] for tile in read_outline(page)["reels"][0]["tiles"]] == [
        f"{name}/rgb" for name in ("camera", *names)
    ]
    assert all(colours(page, stream) == expected(3) for stream in range(4))
    assert "<img src=x" not in page.read_text()
    assert not any(str(tmp_path).encode() in path.read_bytes() for path in modified(page.parent))


def test_what_was_left_out_is_explained(tmp_path):
    capture(tmp_path, 200, max_size="20kB")
    summary = read_summary(tmp_path / FRAMES)
    summary.update(dropped_by_cause={"queue_full": 1200}, frames_dropped=1200, errors=1, last_error="OSError: full")
    summary["skipped_outputs"] = {"lidar/points": "it is no image"}
    (tmp_path / FRAMES / "summary.json").write_text(json.dumps(summary))
    text = shown_text(report(tmp_path).page)
    assert f"{summary['windows_skipped']} windows skipped budget Once half of the disk budget" in text
    assert "1,200 frames dropped queue_full The writer was behind" in text
    assert "lidar/points skipped output it is no image" in text
    assert "The last was: OSError: full" in text
