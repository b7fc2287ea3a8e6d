"""A disk that is slow, or that stops answering."""

import threading

import h5py
import pytest

from isaaclab_capture import wrap_sensor_capture
from isaaclab_capture.base import growing_file, waiting
from isaaclab_capture.rollout.clip import Clip
from tests.capture.faulty import our_threads, readable, shorten_waits, until
from tests.capture.signalled import LostFile
from tests.scripted import ScriptedEnv, Sensor, flags, read_lines, read_summary, run

THREE_STEPS = 3 * 4096


@pytest.fixture(autouse=True)
def _short_waits(monkeypatch):
    shorten_waits(monkeypatch.setattr)


def test_training_outlives_a_stall_and_writing_resumes(tmp_path, frames, faulty_disk, caplog, monkeypatch):
    env = wrap_sensor_capture(ScriptedEnv(), tmp_path, flags(queue_size=THREE_STEPS))
    faulty_disk.answers.clear()
    run(env, 49, close=False)
    assert sum("has stalled" in message for message in caplog.messages) == 1
    until(lambda: read_summary(frames)["dropped_by_cause"] == {"stalled": 50})  # without being asked to flush

    monkeypatch.setattr(waiting, "STALL_SECONDS", 30)
    faulty_disk.heal()
    until(lambda: readable(frames)["file"] == 3)
    for _ in range(20):
        env.step(None)
    env.close()
    assert [line["step"] for line in read_lines(frames / "index.jsonl")] == [0, 1, 2, *range(50, 70)]
    assert read_summary(frames)["dropped_by_cause"] == {"stalled": 47}


def test_a_stall_is_reported_before_the_queue_is_full(tmp_path, faulty_disk, caplog):
    env = wrap_sensor_capture(ScriptedEnv(), tmp_path, flags())
    faulty_disk.answers.clear()
    run(env, 1, close=False)
    until(lambda: "has stalled" in caplog.text)
    faulty_disk.heal()


def test_close_gives_up_and_the_folder_stays_the_writers(tmp_path, frames, faulty_disk, caplog):
    before = our_threads()
    env = wrap_sensor_capture(ScriptedEnv(), tmp_path, flags())
    faulty_disk.answers.clear()
    run(env, 4)
    assert env.unwrapped.closed
    assert read_summary(frames)["dropped_by_cause"] == {"stalled": 5}
    assert "5 frames in all have not been written" in caplog.text
    second = wrap_sensor_capture(ScriptedEnv(), tmp_path, flags())
    assert frames.with_name("train_2").is_dir()
    second.close()

    faulty_disk.heal()
    until(lambda: our_threads() <= before)
    assert (read_summary(frames)["frames_written"], read_summary(frames)["frames_dropped"]) == (5, 0)


def test_close_waits_while_there_is_progress_and_shows_it(tmp_path, frames, faulty_disk, monkeypatch, capsys):
    monkeypatch.setattr(waiting, "QUIET_SECONDS", 0.1)
    monkeypatch.setattr(waiting, "STALL_SECONDS", 1.0)
    inner = ScriptedEnv()
    inner.scene.sensors = {str(number): Sensor(inner.camera.contents.output) for number in range(60)}
    faulty_disk.delay = 0.02  # so that the one step takes longer than a stall
    run(wrap_sensor_capture(inner, tmp_path, flags()), 0)
    assert (read_summary(frames)["frames_written"], read_summary(frames)["frames_dropped"]) == (60, 0)
    assert f"Waiting to write frames to {frames}" in capsys.readouterr().err


def test_a_stalled_window_file_leaves_h5py_to_the_program(tmp_path, monkeypatch):
    stuck, released = threading.Event(), threading.Event()

    class Stalling(LostFile):
        def write(self, data):
            stuck.set()
            released.wait(30)
            released.set()
            return super(LostFile, self).write(data)

    monkeypatch.setattr(growing_file, "io", type("io", (), {"FileIO": Stalling}))
    env = wrap_sensor_capture(ScriptedEnv(), tmp_path, flags(format="hdf5"))
    run(env, 1, close=False)
    assert stuck.wait(30)
    h5py.File(tmp_path / "checkpoint.hdf5", "w").close()
    assert not released.is_set()
    released.set()
    env.close()


def test_a_stalled_incident_does_not_hold_the_program(tmp_path, monkeypatch, caplog):
    answers = threading.Event()
    monkeypatch.setattr(Clip, "save", lambda *_: answers.wait(30))
    env = wrap_sensor_capture(ScriptedEnv(), tmp_path, {"capture_anomalies": "warn"})
    env.reset()
    env.step(env.unwrapped.ids[:, None] / 0)
    env.close()
    assert "has stalled" in caplog.text
    answers.set()
