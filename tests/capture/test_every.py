"""The schedule in training time, and the forecast that advises it."""

import re

import pytest

from isaaclab_capture import wrap_sensor_capture
from tests.scripted import ScriptedEnv, flags, read_lines, read_summary, run


def saved_steps(frames):
    return [line["global_step"] for line in read_lines(frames / "index.jsonl")]


@pytest.mark.parametrize(("every", "starts"), [(0, [0, 4, 8, 12, 16]), (8, [0, 8, 16]), (9, [0, 12])])
def test_a_window_that_opens_too_soon_is_passed_over_and_is_no_loss(tmp_path, frames, caplog, every, starts):
    inner = ScriptedEnv(1, [4])
    run(wrap_sensor_capture(inner, tmp_path, flags(1, length=2, every=every)), 18)
    assert saved_steps(frames) == [start + step for start in starts for step in (0, 1)]
    assert inner.camera.reads == 2 * len(starts)
    summary = read_summary(frames)
    assert summary["windows_skipped"] == summary["steps_skipped"] == summary["frames_dropped"] == 0
    assert not caplog.records


def test_it_spaces_the_windows_of_one_long_episode_and_of_two_runs(tmp_path, frames):
    for _ in range(2):
        run(wrap_sensor_capture(ScriptedEnv(1), tmp_path, flags(1, length=1, interval=3, every=7)), 10)
    assert saved_steps(frames) == [0, 9, 16]


def test_the_forecast_comes_once_and_early_and_its_advice_holds(tmp_path, capsys):
    def train(name, **options):
        arguments = flags(1, length=10, max_size="2MB", **options)
        env = wrap_sensor_capture(ScriptedEnv(1, [10]), tmp_path, arguments, name=name)
        env.capture_session._expect_steps(3000)
        run(env, 3000)
        return tmp_path / "sensor_frames" / name

    steps = saved_steps(train("greedy"))
    ((when, every),) = re.findall(r"step ([\d,]+),.*--capture_env_sensors_every (\d+)", capsys.readouterr().out)
    first_gap = next(step for step, saved in enumerate(steps) if step != saved)
    assert int(when) == pytest.approx(first_gap, rel=0.25)

    summary = read_summary(train("advised", every=every))
    assert summary["windows_skipped"] == 0
    assert summary["disk_usage"] > 500_000
    assert not capsys.readouterr().out


@pytest.mark.parametrize(("max_size", "is_told"), [("10GB", False), ("0", False), ("50MB", True)])
def test_a_run_of_unknown_length_is_held_against_a_usual_one(tmp_path, capsys, max_size, is_told):
    run(wrap_sensor_capture(ScriptedEnv(1, [10]), tmp_path, flags(1, max_size=max_size)), 250)
    assert ("a run of 100,000 steps" in capsys.readouterr().out) == is_told
