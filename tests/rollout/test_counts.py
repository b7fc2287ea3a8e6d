"""Every stored count, return and percentile is the env's own, whatever is switched on."""

import itertools
import json
import signal
import subprocess
import sys
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from isaaclab_capture import wrap_sensor_capture
from isaaclab_capture.rollout import windows
from tests.monitor.robots import Robots, watch
from tests.scripted import ScriptedEnv, read_lines, read_summary, run

MODES = {
    "frames": {"capture_env_sensors": 2, "capture_env_sensors_length": 1, "capture_env_sensors_format": "file"},
    "endings": {"capture_endings": "worst,best", "capture_endings_length": 4},
    "checks": {"capture_anomalies": "warn"},
}
FOLDERS = {"frames": "sensor_frames/train", "endings": "endings", "checks": "incidents"}


class Lottery(gym.vector.VectorEnv):
    """Seeded episodes, of which it keeps its own list: (global step, env, length, return)."""

    def __init__(self, num_envs, mode, dtype, seed, global_step):
        self.num_envs, self.mode, self.dtype, self.global_step = num_envs, mode, dtype, global_step
        self.metadata = {"autoreset_mode": gym.vector.AutoresetMode(mode)}
        self.random = np.random.default_rng(seed)
        self.ages, self.returns, self.is_done = np.zeros(num_envs, int), np.zeros(num_envs), np.zeros(num_envs, bool)
        self.finished, self.rewards = [], []

    def observe(self):
        return self.random.integers(0, 255, (self.num_envs, 8, 8, 3), np.uint8)

    def restart(self, mask):
        self.ages[mask], self.returns[mask], self.is_done[mask] = 0, 0, False

    def reset(self, *, seed=None, options=None):
        self.restart((options or {}).get("reset_mask", slice(None)))
        return self.observe(), {}

    def step(self, action):
        self.global_step += 1
        only_resets = self.is_done & (self.mode == "NextStep")
        rewards = (self.random.uniform(0, 2000, self.num_envs) * ~only_resets).astype(self.dtype)
        self.rewards.append(rewards.astype(float).mean())
        self.ages += 1
        self.returns += rewards
        ends = (self.random.random(self.num_envs) < 0.1) & ~self.is_done
        self.finished += [(self.global_step, env, self.ages[env], self.returns[env]) for env in np.flatnonzero(ends)]
        self.is_done |= ends
        self.restart(self.is_done.copy() if self.mode == "SameStep" else only_resets)
        done = self.is_done.copy() if self.mode == "Disabled" else ends  # which goes on saying so until its reset
        return self.observe(), rewards, done & (self.ages % 2 == 0), done & (self.ages % 2 == 1), {}


@given(
    modes=st.sets(st.sampled_from(list(MODES)), min_size=1),
    autoreset=st.sampled_from(["SameStep", "NextStep", "Disabled"]),
    dtype=st.sampled_from(["float16", "float32", "float64", "int32"]),
    num_envs=st.integers(2, 9),
    runs=st.lists(st.integers(1, 150), min_size=1, max_size=3),
    period=st.sampled_from([7, 40, 2000]),
    seed=st.integers(0, 99),
)
def test_all_counts_are_the_envs_own(tmp_path_factory, modes, autoreset, dtype, num_envs, runs, period, seed):
    folder, random = tmp_path_factory.mktemp("run"), np.random.default_rng(seed)
    flags = {"capture_endings_every": period} | {key: value for mode in modes for key, value in MODES[mode].items()}
    finished, rewards = [], []
    for steps in runs:
        inner = Lottery(num_envs, autoreset, dtype, seed + len(rewards), len(rewards))
        env = wrap_sensor_capture(inner, folder, flags)
        env.reset()
        for _ in range(steps):
            env.step(np.zeros((num_envs, 1), np.float32))
            if random.random() < 0.15:
                env.reset(options={"reset_mask": random.random(num_envs) < 0.4})
            if random.random() < 0.02:
                env.flush()
        env.close()
        finished += inner.finished
        rewards += inner.rewards

    home = folder / next(FOLDERS[mode] for mode in MODES if mode in modes)
    lines = read_lines(home / "periods.jsonl")
    assert [line["first_step"] for line in lines] == [1, *(line["last_step"] + 1 for line in lines[:-1])]
    assert lines[-1]["last_step"] == sum(runs)
    for line in lines:
        own = [episode for episode in finished if line["first_step"] <= episode[0] <= line["last_step"]]
        assert line["episodes"] == sum(line["ended_by"].values()) == len(own)
        assert line["reward_per_step"] == pytest.approx(np.mean(rewards[line["first_step"] - 1 : line["last_step"]]))
        for key, values in zip(("length", "return"), np.array(own).T[2:], strict=False):
            figures = [values.min(), values.mean(), values.max(), *np.percentile(values, [5, 25, 50, 75, 95])]
            assert list(line[key].values()) == pytest.approx(figures)
    if "frames" in modes and (own := [episode for episode in finished if episode[1] < 2]):
        logged = read_lines(home / "episodes.jsonl")
        assert [(each["global_step"], each["env"], each["length"], each["return"]) for each in logged] == own
    if "endings" in modes:
        for each in read_lines(folder / "endings/endings.jsonl"):
            assert (each["global_step"], each["env"], each["length"], each["return"]) in finished
    if "checks" in modes:
        episodes = json.loads((folder / "incidents/health.json").read_text())["episodes"]
        assert episodes["count"] == len(inner.finished)
        if inner.finished:
            assert episodes["returns"]["mean"] == pytest.approx(np.mean([each[3] for each in inner.finished]))


@pytest.mark.filterwarnings("ignore:.*calling 'step")
def test_an_env_that_is_stepped_on_past_its_end_has_one_episode(tmp_path):
    env = wrap_sensor_capture(gym.make("CartPole-v1"), tmp_path, MODES["checks"])
    for seed in range(10):
        env.reset(seed=seed)
        for _ in range(100):
            env.step(1)
    env.close()
    assert json.loads((tmp_path / "incidents/health.json").read_text())["episodes"]["count"] == 10
    assert sum(line["episodes"] for line in read_lines(tmp_path / "incidents/periods.jsonl")) == 10


class Paying(ScriptedEnv):
    def __init__(self, pay, *arguments):
        super().__init__(*arguments, sensors={})
        self.pay = pay

    def step(self, action):
        observation, _, *rest = super().step(action)
        return observation, self.pay(self), *rest


def test_a_block_that_cannot_be_summarised_costs_no_episode(tmp_path, monkeypatch, caplog):
    def counts(folder):
        watch(Robots(lifetime=10), folder, 90)
        (line,) = read_lines(folder / "incidents/periods.jsonl")
        return line["episodes"], line["length"], line["return"]

    def failing_once(*arguments):
        if next(calls) == 2:
            raise MemoryError
        return measure(*arguments)

    whole, measure, calls = counts(tmp_path / "whole"), windows.measure, itertools.count()
    monkeypatch.setattr(windows, "measure", failing_once)
    assert counts(tmp_path / "failing") == whole
    # One from each consumer. So no check fails on the gap, and none finds a fault in it.
    assert ["MemoryError" in warning for warning in caplog.messages] == [True] * 3
    caplog.clear()


def test_returns_that_are_no_numbers_are_counted(tmp_path):
    run(wrap_sensor_capture(Paying(lambda env: 1 / env.ids, 4, [5] * 4), tmp_path, MODES["checks"]), 10)
    (line,) = read_lines(tmp_path / "incidents/periods.jsonl")
    health = json.loads((tmp_path / "incidents/health.json").read_text())["episodes"]
    assert (line["episodes"], line["nonfinite_returns"]) == (health["count"], health["nonfinite_returns"]) == (8, 2)


def test_percentiles_of_envs_that_end_together(tmp_path):
    run(wrap_sensor_capture(Paying(lambda env: 1 + env.ids % 2 * 100, 4096, [1] * 4096), tmp_path, MODES["endings"]), 9)
    (line,) = read_lines(tmp_path / "endings/periods.jsonl")
    assert (line["return"]["p25"], line["return"]["p75"]) == (1, 101)


def test_an_episode_that_the_trainer_started_late_counts_only_if_it_fails(tmp_path):
    class Timed(ScriptedEnv):
        episode_length_buf = property(lambda self: self.ages)

        def step(self, action):
            observation, _, done, _, info = super().step(action)
            return observation, torch.ones(3), done & (self.ids == 2), done & (self.ids != 2), info

    inner = Timed(3, [50] * 3)
    env = wrap_sensor_capture(inner, tmp_path, MODES["endings"])
    env.reset()
    inner.ages[1:] = torch.tensor([38, 20])  # as RSL-RL does
    for _ in range(70):
        env.step(torch.zeros(3, 1))
    env.close()
    (line,) = read_lines(tmp_path / "endings/periods.jsonl")
    assert (line["episodes"], line["length"]["min"], line["ended_by"]) == (3, 30, {"terminated": 1, "truncated": 2})


def test_a_line_has_the_actions_size_and_each_terms_mean(tmp_path):
    class Parts(ScriptedEnv):
        def step(self, action):
            observation, _, terminated, truncated, _ = super().step(action)
            info = {"reward_ahead": torch.tensor([2.0, -1.0]), "reward_ctrl": torch.full((2,), -0.25)}
            return observation, sum(info.values()), terminated, truncated, info

    env = wrap_sensor_capture(Parts(2), tmp_path, MODES["checks"])
    env.reset()
    for action in itertools.islice(itertools.cycle([3.0, -1.0]), 40):
        env.step(torch.full((2, 1), action))
    env.close()
    (line,) = read_lines(tmp_path / "incidents/periods.jsonl")
    assert (line["reward_per_step"], line["action"]) == (0.25, {"mean_abs": 2, "mean_change": 4})
    assert list(line["terms"].values()) == [{"mean": 0.5, "mean_abs": 1.5}, {"mean": -0.25, "mean_abs": 0.25}]


KILLED = """
import json, os, signal, sys, time
from isaaclab_capture import wrap_sensor_capture
from tests.scripted import ScriptedEnv, run
env = wrap_sensor_capture(ScriptedEnv(2, [3, 3], sensors={}), sys.argv[1], json.loads(sys.argv[2]))
run(env, 1510, close=False)
time.sleep(0.5)
os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.mark.parametrize("mode", ["endings", "checks"])
def test_steps_go_on_after_a_kill(tmp_path, mode):
    command = [sys.executable, "-c", KILLED, tmp_path, json.dumps(MODES[mode])]
    assert subprocess.run(command, cwd=Path(__file__).parents[2]).returncode == -signal.SIGKILL
    run(wrap_sensor_capture(ScriptedEnv(2, [30, 30], sensors={}), tmp_path, MODES[mode]), 200)
    folder = tmp_path / FOLDERS[mode]
    lines = read_lines(folder / "periods.jsonl")
    assert all(earlier["last_step"] < later["first_step"] for earlier, later in itertools.pairwise(lines))
    assert 1400 + 200 < lines[-1]["last_step"] <= 1510 + 200
    assert read_summary(folder)["kills"] == 1
    if mode == "checks":
        assert "short_episodes" in [
            each["kind"] for each in json.loads((folder / "health.json").read_text())["notices"]
        ]
