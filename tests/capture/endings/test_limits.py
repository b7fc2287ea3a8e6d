"""Endings within their memory and the disk budget, and through the life of a run."""

import copy
import gc
import re
import signal
import subprocess
import sys
import threading
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
import torch

from isaaclab_capture import CaptureEnvSensors, wrap_sensor_capture
from isaaclab_capture.base import waiting
from isaaclab_capture.rollout.clip import Clip
from tests.scripted import ScriptedEnv, Sensor, read_lines, read_summary, run
from tests.stories import ManagedEnv, read_endings

BEST = {"capture_endings": "best"}


def disk_usage(*folders):
    return sum(path.stat().st_blocks * 512 for folder in folders for path in (folder, *folder.rglob("*")))


def noisy_env():
    noise = np.random.default_rng(0).integers(0, 256, (2, 32, 32, 3), np.uint8)
    return ScriptedEnv(2, [10, 10], sensors={"camera": Sensor({"rgb": noise})})


def test_as_many_envs_as_fit_are_candidates_and_the_memory_holds(tmp_path, capsys):
    run(wrap_sensor_capture(ScriptedEnv(1, [1]), tmp_path, BEST, name="imports"), 1)
    inner = ScriptedEnv(512, [20] * 512, size=32)
    env = wrap_sensor_capture(inner, tmp_path, {"capture_endings": "worst,best", "capture_endings_memory": "20MB"})
    tracemalloc.start()
    run(env, 90)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    (count,) = map(int, re.findall(r"the first (\d+) of 512 envs", capsys.readouterr().out))
    best = read_endings(tmp_path / "endings")[1]
    assert (best["env"], best["candidates"]) == (count - 1, count)
    assert best["data"]["frames/camera/rgb"].shape == (21, 1, 32, 32, 3)
    assert 16e6 < peak < 20e6


def test_a_stream_that_leaves_room_for_no_env_is_left_out_with_a_warning(tmp_path, caplog):
    run(wrap_sensor_capture(ScriptedEnv(2, [5, 5], size=64), tmp_path, BEST | {"capture_endings_memory": "100kB"}), 5)
    (line,) = read_endings(tmp_path / "endings")
    assert "observation/policy" in line["data"]
    assert "frames/camera/rgb" not in line["data"]
    assert re.search("Endings lack camera/rgb: .*--capture_endings_memory", caplog.text)


def test_a_camera_that_starts_late_and_changes_its_size_costs_only_earlier_steps(tmp_path):
    camera = Sensor({"rgb": None})
    env = wrap_sensor_capture(ScriptedEnv(2, [9, 9], sensors={"camera": camera}), tmp_path, BEST)
    env.reset()
    for step in range(1, 10):
        camera.contents.output["rgb"] = np.full((2, 4 + 4 * (step > 5), 8, 3), step, np.uint8)
        env.step(torch.zeros(2, 1))
    env.close()
    (line,) = read_endings(tmp_path / "endings")
    assert line["data"]["frames/camera/rgb"][:, 0, 7, 0, 0].tolist() == [0] * 6 + [6, 7, 8, 0]


def test_the_work_in_python_does_not_grow_with_the_envs(tmp_path):
    def count_lines(num_envs):
        env = wrap_sensor_capture(ManagedEnv(num_envs, [7] * num_envs), tmp_path / str(num_envs), BEST)
        run(env, 2, close=False)
        lines = []

        def trace(frame, event, argument):
            lines.append(event)
            return trace

        sys.settrace(trace)
        run(env, 50, close=False)
        sys.settrace(None)
        env.close()
        return len(lines)

    assert count_lines(4096) < count_lines(512) + 1000


def test_rings_of_tensors_as_on_a_gpu_work_in_any_grad_mode_and_with_any_default_device(tmp_path, readbacks):
    env = wrap_sensor_capture(ManagedEnv(300, [9] * 300), tmp_path, {"capture_endings": "fell"})
    action = torch.ones(300, 1, requires_grad=True)
    with torch.device("meta"):
        with torch.inference_mode():
            env.reset()
            env.step(action)
        for _ in range(20):
            env.step(action)
        env.close()
    (line,) = read_endings(tmp_path / "endings")
    assert line["data"]["frames/camera/rgb"][:-1, 0, 0, 0].tolist() == [[1, 9 + step, step] for step in range(9)]
    assert line["data"]["action"][:, 0, 0].tolist() == [0] + [1] * 9
    assert line["data"]["reward"].sum() == line["return"] == 9 + 126 / 2


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_on_a_gpu_a_step_within_a_block_waits_for_nothing(tmp_path):
    env = wrap_sensor_capture(ManagedEnv(3, [4, 9, 5], device="cuda"), tmp_path, {"capture_endings": "fell"})
    action = torch.zeros(3, 1, device="cuda")
    env.reset()
    env.step(action)
    torch.cuda.set_sync_debug_mode("error")
    try:
        for _ in range(10):
            env.step(action)
    finally:
        torch.cuda.set_sync_debug_mode("default")
    env.close()
    (line,) = read_endings(tmp_path / "endings")
    assert line["data"]["frames/camera/rgb"][:-1, 0, 0, 0].tolist() == [[1, step, step] for step in range(9)]


@pytest.mark.parametrize("views", [0, 2])
def test_frames_and_endings_share_the_disk_budget_across_runs(tmp_path, caplog, views):
    flags = BEST | {"capture_endings_every": 10, "capture_env_sensors": views, "capture_env_sensors_max_size": "1MB"}
    for _ in range(2):
        run(wrap_sensor_capture(noisy_env(), tmp_path, flags), 300)
    assert 400_000 < disk_usage(*tmp_path.glob("sensor_frames/*"), tmp_path / "endings") <= 10**6
    summary = read_summary(tmp_path / "endings")
    assert summary["endings_written"] == len(read_endings(tmp_path / "endings")) > 0
    assert summary["endings_written"] + summary["dropped_by_cause"]["over_budget"] == 60
    assert "of the disk budget run short" in caplog.text


def test_endings_inside_the_folder_of_frames_count_once(tmp_path):
    options = {"endings": "best", "endings_every": 10, "max_size": "2MB"}
    for _ in range(2):
        run(CaptureEnvSensors(noisy_env(), tmp_path, 5, 2, 10, "file", **options), 60)
    assert read_summary(tmp_path)["frames_written"] > 50
    assert len(read_endings(tmp_path / "endings")) > 2
    assert disk_usage(tmp_path) <= 2 * 10**6


def test_a_flush_saves_the_leader_so_far_and_a_better_one_replaces_it(tmp_path):
    env = wrap_sensor_capture(ScriptedEnv(2, [3, 3]), tmp_path, BEST)
    for steps, last in ((3, 3), (6, 9)):
        run(env, steps, close=False)
        env.flush()
        (line,) = read_endings(tmp_path / "endings")
        assert line["global_step"] == last
        assert [path.name for path in tmp_path.rglob("*.hdf5")] == [line["recording"]]
    env.close()
    assert read_summary(tmp_path / "endings")["endings_written"] == 1
    assert env.capture_session.describe() == f"Endings: 1 in {tmp_path / 'endings'}"


def test_a_second_run_goes_on_from_the_first_with_or_without_frames(tmp_path, frames):
    for views in (0, 1, 0):
        run(wrap_sensor_capture(ScriptedEnv(1, [4]), tmp_path, BEST | {"capture_env_sensors": views}), 5)
    assert [line["global_step"] for line in read_endings(tmp_path / "endings")] == [4, 9, 14]
    assert read_lines(frames / "index.jsonl")[0]["global_step"] == 5


def test_a_dropped_env_saves_its_endings_and_a_copy_or_a_second_capture_spoils_none(tmp_path):
    env = wrap_sensor_capture(ScriptedEnv(1, [4]), tmp_path, BEST)
    run(env, 5, close=False)
    run(copy.deepcopy(env), 20)
    run(wrap_sensor_capture(ScriptedEnv(1, [2]), tmp_path, BEST), 2)
    del env
    gc.collect()
    assert [line["length"] for line in read_endings(tmp_path / "endings")] == [4]
    assert [line["length"] for line in read_endings(tmp_path / "endings_2")] == [2]


@pytest.mark.parametrize(("last_words", "status"), [("pass", 0), ("signal.raise_signal(15)", -signal.SIGTERM)])
def test_a_program_that_never_closes_its_env_loses_no_ending(tmp_path, last_words, status):
    script = (
        "import signal, sys; from isaaclab_capture import wrap_sensor_capture; from tests.scripted import *\n"
        f"env = wrap_sensor_capture(ScriptedEnv(1, [4]), sys.argv[1], {BEST}); run(env, 9, close=False); {last_words}"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path], cwd=Path(__file__).parents[3]).returncode == status
    assert [line["global_step"] for line in read_endings(tmp_path / "endings")] == [8]


@pytest.mark.parametrize(("on_full", "cause"), [("wait", "stalled"), ("drop", "queue_full")])
def test_a_stalled_disk_costs_counted_endings_and_never_hangs(tmp_path, monkeypatch, on_full, cause):
    answers, save = threading.Event(), Clip.save
    monkeypatch.setattr(waiting, "STALL_SECONDS", 0.2)
    monkeypatch.setattr(Clip, "save", lambda *given, **named: answers.wait() and save(*given, **named))
    flags = BEST | {"capture_endings_every": 4, "capture_env_sensors_on_full": on_full}
    env = wrap_sensor_capture(ScriptedEnv(1, [4]), tmp_path, flags)
    run(env, 20, close=False)
    env.capture_session._end_block()
    monkeypatch.setattr(waiting, "STALL_SECONDS", 30)
    answers.set()
    env.capture_session._consumers[1]._writer._has_caught_up(5)
    env.close()
    assert len(read_endings(tmp_path / "endings")) == 1
    assert read_summary(tmp_path / "endings")["dropped_by_cause"] == {cause: 4}


def test_a_failed_write_is_counted_and_later_ones_go_on(tmp_path, monkeypatch, caplog):
    save = Clip.save

    def fail_once(*given, **named):
        monkeypatch.setattr(Clip, "save", save)
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Clip, "save", fail_once)
    run(wrap_sensor_capture(ScriptedEnv(1, [4]), tmp_path, BEST | {"capture_endings_every": 4}), 12)
    assert [line["global_step"] for line in read_endings(tmp_path / "endings")] == [8, 12]
    assert read_summary(tmp_path / "endings")["dropped_by_cause"] == {"write_error": 1}
    assert "No space left" in caplog.text
