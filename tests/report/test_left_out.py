"""What was left out, each with its true cause."""

import json
import shutil

import pytest

from tests.report.runs import FRAMES, capture, left_out, report
from tests.scripted import read_lines, read_summary


def account(folder):
    return left_out(report(folder).page)


def copy_as_killed(env, folder, copy):
    """What a kill would leave of a run that is open, once its writer has caught up."""
    env.capture_session.frames._queue.worker.wait()  # unlike flush(), this leaves the window's file open
    shutil.copytree(folder, copy)
    env.close()


@pytest.mark.parametrize("formats", ["video", "hdf5"])
def test_a_live_run_lacks_its_open_window_until_it_ends(tmp_path, formats):
    env = capture(tmp_path, 7, format=formats, close=False)
    env.capture_session.frames._queue.worker.wait()
    live = account(tmp_path)
    assert "5 frames shown" in live
    assert "3 frames without a picture unfinished" in live
    assert "The run is live, or was killed" in live
    env.close()
    assert "8 frames shown" in account(tmp_path)
    assert "Nothing was dropped" in account(tmp_path)


@pytest.mark.parametrize("formats", ["file", "hdf5"])
def test_a_kill_is_not_forgotten_by_the_run_that_resumes(tmp_path, formats):
    env = capture(tmp_path / "live", 7, format=formats, close=False)
    copy_as_killed(env, tmp_path / "live", tmp_path / "killed")
    for _ in range(2):
        capture(tmp_path / "killed", 2, format=formats)
        text = account(tmp_path / "killed")
        assert "Killed 1 time, and resumed" in text
        assert "Nothing was dropped" not in text
    assert ("3 frames dropped killed" in text) == (formats == "hdf5")
    assert "deleted" not in text


def test_a_run_that_was_closed_and_resumed_has_lost_nothing(tmp_path):
    capture(tmp_path, 2)
    capture(tmp_path, 2)
    assert "Nothing was dropped" in account(tmp_path)


def test_a_summary_that_is_behind_is_not_taken_at_its_word(tmp_path):
    capture(tmp_path, 2)
    early = (tmp_path / FRAMES / "summary.json").read_bytes()
    capture(tmp_path, 2)
    (tmp_path / FRAMES / "summary.json").write_bytes(early)
    text = account(tmp_path)
    assert "6 frames shown" in text
    assert "these counts may be low" in text
    assert "Nothing was dropped" not in text


def test_a_budget_that_ran_out_is_said_to_and_where_the_frames_end(tmp_path):
    capture(tmp_path, 300, lengths=(100, 100), max_size="100kB")
    last = read_lines(tmp_path / FRAMES / "index.jsonl")[-1]["global_step"]
    assert f"The disk budget ran out. The last frame is of training step {last} of 300." in account(tmp_path)


def test_a_budget_that_is_being_stretched_is_not_said_to_have_run_out(tmp_path):
    capture(tmp_path, 200, lengths=(2, 2), max_size="400kB")
    assert "windows skipped budget Once half of the disk budget is used" in account(tmp_path)


def test_deleted_pictures_are_not_called_unfinished(tmp_path):
    capture(tmp_path)
    report(tmp_path)
    for path in sorted((tmp_path / FRAMES).rglob("*.png"))[-2:]:
        path.unlink()
    text = account(tmp_path)
    assert "2 frames without a picture gone They were saved, but no file" in text
    assert "finished" not in text


def test_each_count_of_the_summary_is_explained(tmp_path):
    capture(tmp_path, 2)
    summary = read_summary(tmp_path / FRAMES)
    summary.update(dropped_by_cause={"queue_full": 1200}, frames_dropped=1200, errors=1, last_error="OSError: full")
    summary.update(skipped_outputs={"lidar/points": "it is no image"}, episode_lines_dropped=3)
    (tmp_path / FRAMES / "summary.json").write_text(json.dumps(summary))
    text = account(tmp_path)
    assert "1,200 frames dropped queue_full The writer was behind" in text
    assert "3 records of episodes dropped" in text
    assert "lidar/points skipped output it is no image" in text
    assert "The last was: OSError: full" in text
