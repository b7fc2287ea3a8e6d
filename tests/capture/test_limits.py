"""The disk budget, and the queue."""

import re
import threading
from itertools import pairwise

import pytest
import torch

from isaaclab_capture import wrap_sensor_capture
from isaaclab_capture.capture.budget import Budget
from isaaclab_capture.capture.closing_lines import closing_lines
from isaaclab_capture.sinks.files import FileSink
from tests.scripted import ScriptedEnv, Sensor, flags, read_lines, read_pngs, read_summary, run, view_colours


def noisy():
    noise = torch.randint(0, 256, (1, 32, 32, 3), dtype=torch.uint8, generator=torch.Generator().manual_seed(0))
    return ScriptedEnv(1, sensors={"s": Sensor({"rgb": noise})})


def size(folder):
    """As `du` counts."""
    return sum(path.stat().st_blocks * 512 for path in (folder, *folder.rglob("*")))


@pytest.mark.parametrize(
    ("formats", "budget"),
    [("file", 200_000), ("tensorboard", 200_000), ("video", 100_000), ("hdf5,video,file,tensorboard", 1_500_000)],
)
def test_the_budget_holds_and_whole_windows_reach_the_end_of_the_run(tmp_path, frames, caplog, formats, budget):
    run(wrap_sensor_capture(noisy(), tmp_path, flags(format=formats, length=3, interval=10, max_size=budget)), 2999)
    assert 0.6 * budget < size(frames) <= budget
    steps = [line["global_step"] for line in read_lines(frames / "index.jsonl")]
    starts = steps[::3]
    assert steps == [start + offset for start in starts for offset in range(3)]
    gaps = [later - start for start, later in pairwise(starts)]
    assert gaps[0] == 10 < gaps[-1] == max(gaps)
    assert starts[-1] > 1000
    summary = read_summary(frames)
    assert (summary["windows_skipped"], summary["frames_dropped"]) == (300 - len(starts), 0)
    assert "ever more rarely" in caplog.text


def test_a_weeks_run_is_covered_to_its_end():
    budget, used, kept = Budget(10**10), 0, []
    for start in range(0, 7 * 86_400 * 100, 200):  # 100 steps a second, and 10 MB in each window of 200
        if start >= budget.next_step:
            used += 10**7
            kept.append(start)
            budget.window_ended(10**7, used, start + 199)
    assert used <= 10**10
    assert kept[-1] > 0.9 * start


def test_earlier_files_count_against_the_budget(tmp_path, frames):
    for _ in range(4):
        before = read_pngs(frames).keys()
        run(wrap_sensor_capture(noisy(), tmp_path, flags(length=2, interval=5, max_size="60kB")), 200)
        assert size(frames) <= 60_000
        assert before <= read_pngs(frames).keys()


def test_a_window_larger_than_the_budget_is_cut_and_counted(tmp_path, frames, caplog):
    run(wrap_sensor_capture(noisy(), tmp_path, flags(max_size="60kb")), 49)
    summary = read_summary(frames)
    assert size(frames) <= 60_000
    assert summary["dropped_by_cause"] == {"over_budget": 50 - summary["frames_written"]}
    assert "middle of a window" in caplog.text


def test_small_files_count_with_their_whole_blocks(tmp_path, frames):
    run(wrap_sensor_capture(ScriptedEnv(), tmp_path, flags(length=10**6, max_size="2MB")), 2000)
    assert 1.8e6 < size(frames) <= 2e6
    assert size(frames) <= read_summary(frames)["disk_usage"] + 4096


@pytest.mark.parametrize("share", [0.3, 0.45, 0.55, 0.8])
def test_the_room_that_a_large_window_leaves_is_used(tmp_path, frames, share):
    budget = 10**6
    length = round(share * budget / 4400)
    run(wrap_sensor_capture(noisy(), tmp_path, flags(length=length, interval=length, max_size=budget)), 30 * length)
    assert 0.85 * budget < size(frames) <= budget


def test_a_backlog_does_not_change_which_windows_are_kept(tmp_path, monkeypatch):
    def kept(folder, after_step):
        env = wrap_sensor_capture(noisy(), folder, flags(length=3, interval=10, max_size="300kB"))
        env.reset()
        for _ in range(1500):
            env.step(None)
            after_step(env)
        threading.Timer(0.1, ready.set).start()
        env.close()
        return list(read_pngs(folder)), read_summary(folder / "sensor_frames/train")["steps_skipped"]

    ready, write = threading.Event(), FileSink.write
    monkeypatch.setattr(FileSink, "write", lambda self, frame: (ready.wait(30), write(self, frame)))
    behind = kept(tmp_path / "behind", lambda env: None)
    assert behind == kept(tmp_path / "level", lambda env: env.capture_session.frames._queue.worker.wait())
    assert int(behind[0][-1][-12:-4]) > 1000


def test_the_tensorboard_command_fits_in_memory_however_much_was_saved(tmp_path):
    def images(frames, episodes, megabytes):
        summary = {"frames_written": frames, "episode": episodes, "bytes_written": megabytes * 10**6}
        summary |= {"streams": [{}], "formats": ["tensorboard"], "frames_dropped": 0, "windows_skipped": 0}
        text = closing_lines(summary, tmp_path / "a b")
        assert f"isaaclab-capture report '{tmp_path}/a b'" in text
        return int(re.search(r"images=(\d+)", text)[1])

    assert images(40, 2, 1) == 40
    assert images(6000, 30, 600) == 33  # of 100 kB, in 30 tags
    assert images(6000, 1, 600) == 200
    assert images(6000, 6000, 600) == 1


def test_sensors_rest_in_skipped_windows(tmp_path):
    inner = noisy()
    env = wrap_sensor_capture(inner, tmp_path, flags(length=2, interval=5, max_size="40kB"))
    run(env, 200, close=False)
    env.flush()
    reads = inner.scene.sensors["s"].reads
    run(env, 50)
    assert inner.scene.sensors["s"].reads == reads


@pytest.fixture
def disk(monkeypatch):
    """Writes hang until this is set."""
    ready, write = threading.Event(), FileSink.write
    monkeypatch.setattr(FileSink, "write", lambda self, frame: (ready.wait(30), write(self, frame)))
    yield ready
    ready.set()


STEP_BYTES = 4 * 32 * 32 * 4


def test_drop_never_stalls_and_counts_what_it_drops(tmp_path, frames, disk, caplog):
    env = wrap_sensor_capture(ScriptedEnv(size=32), tmp_path, flags(on_full="drop", queue_size=3 * STEP_BYTES))
    run(env, 9, close=False)
    disk.set()
    env.flush()
    env.step(None)
    env.close()
    assert [view_colours(grid, 4, 32)[0][1] for grid in read_pngs(frames).values()] == [0, 1, 2, 10]
    assert read_summary(frames)["dropped_by_cause"] == {"queue_full": 7}
    assert len(caplog.messages) == 1


def test_wait_holds_training_at_the_bound_and_loses_nothing(tmp_path, frames, disk):
    inner = ScriptedEnv(size=32)
    env = wrap_sensor_capture(inner, tmp_path, flags(queue_size=3 * STEP_BYTES))
    training = threading.Thread(target=run, args=(env, 20))
    training.start()
    training.join(0.5)
    assert inner.steps <= 3
    disk.set()
    training.join()
    assert [view_colours(grid, 4, 32)[3] for grid in read_pngs(frames).values()] == [(3, n, n) for n in range(21)]


@pytest.mark.parametrize("policy", ["wait", "drop"])
def test_a_frame_too_large_for_the_queue_gets_a_message(tmp_path, frames, caplog, policy):
    inner = ScriptedEnv(size=64)
    inner.scene.sensors["small"] = Sensor({"rgb": torch.zeros(4, 2, 2, 3, dtype=torch.uint8)})
    run(wrap_sensor_capture(inner, tmp_path, flags(queue_size="50kB", on_full=policy)), 2)
    (message,) = caplog.messages
    assert all(words in message for words in ("camera/rgb", "65.5 kB", "--capture_env_sensors_queue_size"))
    assert (read_summary(frames)["frames_written"], read_summary(frames)["frames_dropped"]) == (3, 3)


def test_numbers_that_take_a_step_past_the_queues_size_cost_no_later_step(tmp_path, frames):
    class Wide(ScriptedEnv):
        def observe(self):
            return {**super().observe(), "history": torch.zeros(1, 2000)}

    env = wrap_sensor_capture(Wide(1, size=56), tmp_path, flags(1, format="hdf5", queue_size="16kB", on_full="drop"))
    env.reset()
    for _ in range(3):
        env.flush()
        env.step(torch.zeros(1, 1))
    env.close()
    assert (read_summary(frames)["frames_written"], read_summary(frames)["frames_dropped"]) == (4, 0)


def test_the_last_quarter_of_a_run_has_a_window_while_there_is_room():
    budget, used, kept = Budget(5 * 10**6), 0, []
    for start in range(0, 3000, 10):
        if start >= budget.next_step:
            used += 170_000
            kept.append(start)
            budget.window_ended(170_000, used, start + 9)
    assert kept[-1] >= 2250
    assert used <= 5 * 10**6
