"""A captured env that is copied, dropped, named or opened twice."""

import copy
import gc
import pickle
import threading
import weakref

import cloudpickle
import pytest
import torch

from isaaclab_capture import CaptureEnvSensors, wrap_sensor_capture
from isaaclab_capture.base import shutdown, waiting
from isaaclab_capture.base.worker import Worker
from isaaclab_capture.errors import ConfigError
from isaaclab_capture.rollout.clip import Clip
from tests.capture.faulty import our_threads, readable, until
from tests.capture.test_disk_faults import no_room
from tests.scripted import ScriptedEnv, flags, read_lines, read_pngs, read_summary, run

BOTH = {"capture_env_sensors": 4, "capture_env_sensors_format": "tensorboard,hdf5", "capture_anomalies": "warn"}
NAN = torch.full((4, 1), torch.nan)
COPIES = {
    "deepcopy": copy.deepcopy,
    "pickle": lambda env: pickle.loads(pickle.dumps(env)),
    "cloudpickle": lambda env: cloudpickle.loads(cloudpickle.dumps(env)),
}


@pytest.mark.parametrize("make_copy", COPIES.values(), ids=COPIES)
def test_a_copy_works_captures_nothing_and_says_so_once(tmp_path, frames, caplog, make_copy):
    env = wrap_sensor_capture(ScriptedEnv(), tmp_path, BOTH)
    run(env, 2, close=False)
    for twin in (make_copy(env), make_copy(make_copy(env))):
        run(twin, 5)
        assert (twin.unwrapped.steps, twin.unwrapped.closed) == (7, True)
    env.step(torch.zeros(4, 1))
    env.close()
    (message,) = caplog.messages
    assert "copy" in message
    assert readable(frames)["hdf5"] == read_summary(frames)["frames_written"] == 4


def test_a_copy_can_be_wrapped_again(tmp_path, frames):
    env = wrap_sensor_capture(ScriptedEnv(), tmp_path, flags())
    run(wrap_sensor_capture(copy.deepcopy(env), tmp_path, flags(), name="eval"), 1)
    run(env, 0)
    assert (len(read_pngs(frames)), len(read_pngs(frames.with_name("eval")))) == (1, 2)


@pytest.mark.parametrize("in_a_cycle", [False, True])
def test_dropped_envs_flush_and_end(tmp_path, in_a_cycle):
    before, inners = our_threads(), []
    for trial in range(8):
        env = wrap_sensor_capture(ScriptedEnv(), tmp_path / str(trial), BOTH)
        if in_a_cycle:
            env.itself = env
        run(env, 3, close=False)
        inners.append(weakref.ref(env.unwrapped))
        del env

    def all_are_gone():
        gc.collect()
        return our_threads() <= before and not any(inner() for inner in inners)

    until(all_are_gone)
    assert [readable(folder)["hdf5"] for folder in tmp_path.glob("*/sensor_frames/train")] == [4] * 8


def test_dropping_does_not_wait_for_a_backlog_but_the_exit_does(tmp_path, frames, faulty_disk, monkeypatch):
    monkeypatch.setattr(waiting, "DROPPED_SECONDS", 0.01)
    faulty_disk.answers.clear()
    run(wrap_sensor_capture(ScriptedEnv(), tmp_path, flags()), 5, close=False)
    assert not read_pngs(frames)
    threading.Timer(0.2, faulty_disk.heal).start()
    shutdown._close_all()
    assert len(read_pngs(frames)) == read_summary(frames)["frames_written"] == 6


def test_an_env_that_is_collected_on_a_writers_thread_is_closed_by_the_program(tmp_path, frames):
    envs = [wrap_sensor_capture(ScriptedEnv(), tmp_path, BOTH)]
    run(envs[0], 3, close=False)
    errors = []
    worker = Worker(errors.append)
    worker.submit(envs.clear)
    worker.stop()
    gc.collect()
    until(lambda: readable(frames)["hdf5"] == 4)
    assert not errors


def test_a_name_has_its_own_folders(tmp_path):
    env = wrap_sensor_capture(ScriptedEnv(), tmp_path, BOTH, name="eval $(1)")
    env.reset()
    env.step(NAN)
    env.close()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["incidents_eval $(1)", "sensor_frames"]
    assert read_summary(tmp_path / "sensor_frames" / "eval $(1)")["frames_written"] == 2
    assert len(read_lines(tmp_path / "incidents_eval $(1)" / "incidents.jsonl")) == 1


@pytest.mark.parametrize("name", ["", "..", "../up", "/root", "a\\b", "a\0", "a\x1b[2J", "x" * 300, None, 2])
def test_a_name_that_is_no_folders_is_refused(tmp_path, name):
    with pytest.raises(ConfigError, match=r"The capture's name .* Give a plain folder name"):
        wrap_sensor_capture(ScriptedEnv(), tmp_path, flags(), name=name)
    assert not list(tmp_path.iterdir())


def test_a_second_captures_two_folders_have_one_number(tmp_path):
    first = wrap_sensor_capture(ScriptedEnv(), tmp_path, flags())
    run(wrap_sensor_capture(ScriptedEnv(), tmp_path, BOTH), 0)
    run(first, 0)
    assert (tmp_path / "sensor_frames" / "train_2").is_dir()
    assert [path.name for path in tmp_path.glob("incidents*")] == ["incidents_2"]


@pytest.mark.parametrize("by_itself", [False, True])
def test_an_incident_on_a_full_disk_is_written_once_there_is_room(tmp_path, monkeypatch, caplog, by_itself):
    env = wrap_sensor_capture(ScriptedEnv(), tmp_path, {"capture_anomalies": "warn"})
    log = tmp_path / "incidents" / "incidents.jsonl"
    env.reset()
    with no_room():
        env.step(NAN)
        env.flush()
    assert not log.exists()
    assert "could not be saved" in caplog.text
    if by_itself:
        monkeypatch.setattr("isaaclab_capture.base.worker._RETRY_SECONDS", 0)
        until(log.exists)
    env.close()
    (incident,) = read_lines(log)
    assert (log.parent / incident["recording"]).is_file()
    assert (log.parent / incident["contact_sheet"]).is_file()


def test_an_incident_whose_recording_is_broken_keeps_its_line(tmp_path, monkeypatch):
    monkeypatch.setattr(Clip, "save", lambda *_: 1 / 0)
    env = wrap_sensor_capture(ScriptedEnv(), tmp_path, {"capture_anomalies": "warn"})
    env.reset()
    env.step(NAN)
    env.close()
    assert [line["recording"] for line in read_lines(tmp_path / "incidents" / "incidents.jsonl")] == [None]
    assert any((tmp_path / "incidents").glob("events.*"))


def test_incidents_that_are_sent_to_the_frames_folder_get_one_inside_it(tmp_path):
    run(CaptureEnvSensors(ScriptedEnv(), tmp_path, 10, 1, 100, "file", anomalies="warn", incidents_dir=tmp_path), 2)
    assert len(read_pngs(tmp_path)) == 3
    assert (tmp_path / "incidents" / "health.json").exists()
