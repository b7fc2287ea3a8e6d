"""Whole episodes are recorded, whether or not their steps are saved."""

from collections import Counter

import numpy as np
import pytest

from isaaclab_capture import wrap_sensor_capture
from tests.scripted import ScriptedEnv, flags, read_lines, read_summary, run
from tests.stories import ManagedEnv, play, stories


@pytest.mark.parametrize("mode", ["SameStep", "NextStep", "Disabled"])
def test_the_captured_envs_have_each_episode_and_all_envs_their_spread(tmp_path, frames, mode):
    inner, finished = stories(mode)
    env = wrap_sensor_capture(inner, tmp_path, flags(0, ids="3,1", length=1))
    play(env, 100, mode)
    env.close()
    lines = read_lines(frames / "episodes.jsonl")
    assert {(line["env"], line["episode"]): (line["length"], line["return"], line["ended_by"]) for line in lines} == {
        key: (len(story.rewards), sum(story.rewards), story.cause)
        for key, story in finished.items()
        if key[0] in (1, 3)
    }
    (period,) = read_lines(frames / "periods.jsonl")
    returns = [sum(story.rewards) for story in finished.values()]
    assert (period["first_step"], period["last_step"], period["episodes"]) == (1, 100, len(finished))
    assert period["ended_by"] == Counter(story.cause for story in finished.values())
    spread = [period["return"][key] for key in ("min", "p25", "p50", "max", "mean")]
    assert spread == pytest.approx([*np.percentile(returns, [0, 25, 50, 100]), np.mean(returns)])


def test_periods_tile_the_run_and_a_flush_adds_none(tmp_path, frames):
    arguments = vars(flags(1, length=0)) | {"capture_endings_every": 10}
    env = wrap_sensor_capture(ManagedEnv(2, [5, 10]), tmp_path, arguments)
    run(env, 15, close=False)
    env.flush()
    assert read_lines(frames / "periods.jsonl")[-1]["last_step"] == 15
    run(env, 10)
    periods = read_lines(frames / "periods.jsonl")
    assert [(each["first_step"], each["last_step"]) for each in periods] == [(1, 10), (11, 20), (21, 25)]
    assert periods[0]["ended_by"] == {"fell": 1, "strayed": 2, "terminated": 3, "truncated": 0}
    sizes = [path.stat().st_size for path in frames.iterdir() if path.name != "summary.json"]
    assert read_summary(frames)["bytes_written"] == sum(sizes)


@pytest.mark.parametrize("endings", [None, "worst"])
def test_early_periods_are_cut_into_parts_wherever_a_block_of_steps_ends(tmp_path, frames, endings):
    arguments = vars(flags(1, length=0)) | {"capture_endings": endings}
    run(wrap_sensor_capture(ScriptedEnv(2, [5, 125]), tmp_path, arguments), 4000)
    parts = read_lines(frames / "periods.jsonl")
    assert [each["last_step"] for each in parts] == [*range(125, 2001, 125), *range(2250, 4001, 250)]
    assert [each["first_step"] for each in parts[1:]] == [each["last_step"] + 1 for each in parts[:-1]]
    assert [each["episodes"] for each in parts] == [26] * 16 + [52] * 8


def test_percentiles_of_very_many_episodes_are_close_and_the_rest_is_exact(tmp_path, frames):
    run(wrap_sensor_capture(ScriptedEnv(1001, [1] * 1001), tmp_path, flags(1, length=0)), 100)
    (period,) = read_lines(frames / "periods.jsonl")
    assert (period["episodes"], period["return"]["min"], period["return"]["max"]) == (100_100, 0.5, 1050)
    assert period["return"]["p50"] == pytest.approx(525, abs=15)


def test_a_step_that_cannot_be_read_costs_the_running_episodes_and_no_more(tmp_path, frames, caplog):
    class Odd(ScriptedEnv):
        def step(self, action):
            observation, reward, *rest = super().step(action)
            return observation, {} if self.steps == 2 else reward, *rest

    run(wrap_sensor_capture(Odd(1, [4]), tmp_path, flags(1, length=0)), 8)
    assert [(line["global_step"], line["return"]) for line in read_lines(frames / "episodes.jsonl")] == [(8, 13)]
    assert "Some episodes are missing" in caplog.text


def test_lines_stay_within_the_budget_and_the_rest_are_counted(tmp_path, frames):
    run(wrap_sensor_capture(ScriptedEnv(4, [1] * 4), tmp_path, flags(length=0, max_size="60kB")), 300)
    lines = [line for path in frames.glob("*.jsonl") for line in read_lines(path)]
    assert sum(path.stat().st_blocks * 512 for path in (frames, *frames.iterdir())) <= 60_000
    assert 0 < len(lines) == 1203 - read_summary(frames)["episode_lines_dropped"] < 1200
