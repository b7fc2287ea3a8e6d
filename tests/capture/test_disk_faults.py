import json
import resource
import shutil
import signal
from contextlib import contextmanager

import gymnasium as gym
import pytest
import torch

from isaaclab_capture import CaptureEnvSensors, wrap_sensor_capture
from tests.scripted import ScriptedEnv, flags, read_events, read_lines, read_pngs, read_summary, run

FORMATS = ["file", "tensorboard", "video", "hdf5"]


def steps(env, count):
    for _ in range(count):
        env.step(torch.zeros(4, 1))
    env.flush()


@contextmanager
def no_room():
    """The kernel refuses to let any file grow past 100 bytes, after writing what fits."""
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


def test_a_folder_that_cant_be_written_fails_at_once(tmp_path):
    (tmp_path / "taken").write_text("")
    with pytest.raises(OSError, match=r"Can't write to .*taken.*choose another folder"):
        wrap_sensor_capture(ScriptedEnv(), tmp_path / "taken", flags())


@pytest.mark.parametrize("output_format", FORMATS)
def test_a_full_disk_warns_once_is_counted_and_writing_resumes(tmp_path, frames, caplog, output_format):
    env = wrap_sensor_capture(ScriptedEnv(), tmp_path, flags(format=output_format))
    run(env, 1, close=False)
    env.flush()
    with no_room():
        steps(env, 3)
    steps(env, 2)
    env.close()
    summary = read_summary(frames)
    assert (summary["frames_written"], summary["dropped_by_cause"]) == (4, {"write_error": 3})
    assert summary["errors"] > 0
    assert len(caplog.messages) == 1
    assert not list(frames.rglob("*.part"))
    assert [line["step"] for line in read_lines(frames / "index.jsonl")] == [0, 1, 5, 6]
    if output_format == "tensorboard":
        assert [step for _, step in read_events(frames)] == [0, 1, 5, 6]


@pytest.mark.parametrize("output_format", FORMATS)
def test_a_folder_that_vanishes_is_reported_and_made_anew(tmp_path, frames, caplog, output_format):
    env = wrap_sensor_capture(ScriptedEnv(), tmp_path, flags(format=output_format))
    run(env, 1, close=False)
    env.flush()
    shutil.rmtree(tmp_path)
    steps(env, 2)
    env.close()
    assert read_summary(frames)["errors"] == len(caplog.messages) == 1
    assert [line["step"] for line in read_lines(frames / "index.jsonl")] == [2, 3]
    assert len([path for path in frames.rglob("*") if path.is_file()]) >= 3


def test_a_second_run_continues_episodes_and_steps(tmp_path, frames):
    args = flags(format="file,tensorboard", length=2)
    run(wrap_sensor_capture(ScriptedEnv(lengths=[5] * 4), tmp_path, args), 8)
    before = {path: path.read_bytes() for path in frames.rglob("*") if path.is_file() and "json" not in path.name}
    run(wrap_sensor_capture(ScriptedEnv(), tmp_path, args), 1)
    assert all(path.read_bytes() == data for path, data in before.items())
    assert [(tag[-1], step) for tag, step in sorted(read_events(frames))] == list(
        zip("112233", [0, 1, 5, 6, 8, 9], strict=True)
    )
    assert read_summary(frames)["frames_written"] == len(read_pngs(frames)) == 6


@pytest.mark.parametrize("output_format", ["file", "tensorboard"])
def test_frames_without_an_index_as_isaac_lab_leaves_them_are_continued(tmp_path, frames, output_format):
    run(wrap_sensor_capture(ScriptedEnv(), tmp_path, flags(format=output_format)), 3)
    (frames / "index.jsonl").unlink()
    (frames / "summary.json").unlink()
    env = wrap_sensor_capture(ScriptedEnv(), tmp_path, flags(format=output_format))
    steps(env, 1)
    env.close()
    assert [(line["episode"], line["global_step"]) for line in read_lines(frames / "index.jsonl")] == [(2, 4)]


def test_a_torn_index_and_a_stale_summary_are_mended(tmp_path, frames):
    env = wrap_sensor_capture(ScriptedEnv(), tmp_path, flags())
    stale = (frames / "summary.json").read_bytes()
    run(env, 2)
    (frames / "summary.json").write_bytes(stale)
    with (frames / "index.jsonl").open("a") as index:
        index.write('{"global_step":3,"epi')
    run(wrap_sensor_capture(ScriptedEnv(), tmp_path, flags()), 0)
    assert [line["episode"] for line in read_lines(frames / "index.jsonl")] == [1, 1, 1, 2]
    assert read_summary(frames)["frames_written"] == 4


def test_a_folder_from_a_later_release_is_left_alone(tmp_path):
    (tmp_path / "summary.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(OSError, match="format version 99"):
        CaptureEnvSensors(ScriptedEnv(), tmp_path, 1, 1, 1)


def test_a_second_open_capture_gets_a_folder_of_its_own(tmp_path, frames, caplog):
    first, second = (wrap_sensor_capture(ScriptedEnv(count), tmp_path, flags()) for count in (1, 4))
    run(first, 0)
    run(second, 0)
    assert [grid.shape for grid in read_pngs(frames).values()] == [(8, 8, 3)]
    assert [grid.shape for grid in read_pngs(frames.with_name("train_2")).values()] == [(22, 22, 3)]
    assert "train_2" in caplog.text


def test_wrapping_twice_captures_once(tmp_path, frames):
    inner = ScriptedEnv()
    once = gym.Wrapper(wrap_sensor_capture(inner, tmp_path, flags()))
    assert wrap_sensor_capture(once, tmp_path, flags()) is once
    run(CaptureEnvSensors(once, frames, 9, 4, 9, "file"), 1)
    assert len(read_pngs(frames)) == inner.camera.reads == 2


def test_each_rank_has_its_own_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("RANK", "2")
    for log_dir in (tmp_path, tmp_path / "rank_2"):
        run(wrap_sensor_capture(ScriptedEnv(), log_dir, flags()), 0)
    assert len(read_pngs(tmp_path / "rank_2" / "sensor_frames" / "train")) == len(read_pngs(tmp_path)) == 2
