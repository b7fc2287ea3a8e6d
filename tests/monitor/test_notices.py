"""Each bug of a task gets its notice and no other, and tasks that only look like them get none."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from gymnasium.envs.classic_control import CartPoleEnv

from isaaclab_capture import wrap_sensor_capture
from tests.monitor.legged import LeggedEnv, wrapped
from tests.monitor.real_envs import batch, health, watch_real
from tests.monitor.robots import Robots
from tests.monitor.task_bugs import BUGS, EARLY, HEALTHY, Task, seeing, time_out_terminates
from tests.monitor.walker import walk
from tests.report.runs import read_capture, report


def named(folder):
    return {(notice["kind"], notice["term"]) for notice in health(folder)["notices"]}


@pytest.mark.parametrize("name", [*BUGS, *HEALTHY])
def test_a_task_gets_exactly_its_notices(tmp_path, caplog, name):
    expected, steps, make = (BUGS | HEALTHY)[name]
    assert walk(make(0), tmp_path, steps) == []
    assert named(tmp_path) == expected
    assert "failed" not in caplog.text


@pytest.mark.parametrize(
    "name", ["a history holds one buffer", "a reward term stops", "a reset restores the first state"]
)
def test_blocks_of_one_step_give_the_same(tmp_path, name):
    expected, steps, make = BUGS[name]
    walk(make(0), tmp_path, steps, anomalies="stop")
    assert named(tmp_path) == expected


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("some envs start below a limit", "episodes of envs 3-8 end within 5 steps"),
        ("two reward terms call one function", "reward term `smoothness` is 0.3 times `action_rate`"),
        ("the same in a bare vector", "observation/critic has [15:21] equal to [3:9]"),
        ("the motors are at their limits", "`motor_0`"),
    ],
)
def test_a_notice_says_where_to_look(tmp_path, name, words):
    walk(BUGS[name][2](0), tmp_path, 100)
    (notice,) = health(tmp_path)["notices"]
    assert words in notice["message"]
    assert notice.get("env_ids") == ([3, 4, 5, 6, 7, 8] if "envs" in name else None)


def test_a_time_limit_that_is_meant_as_an_end_gets_no_notice(tmp_path):
    task = Task(finish=time_out_terminates)
    task.cfg = type("Config", (), {"is_finite_horizon": True})
    walk(task, tmp_path, 200)
    assert named(tmp_path) == set()


def test_motors_that_cannot_be_read_cost_no_other_check(tmp_path, caplog):
    class Mismatched(Task):
        def terms(self):
            return replace(super().terms(), effort_limit={"legs": np.ones(2)})

    walk(Mismatched(finish=time_out_terminates), tmp_path, 200)
    assert named(tmp_path) == {("timeout_as_failure", "time_out")}
    assert caplog.text.count("Not checked for anomalies: the motors' limits") == 1


def test_a_bare_vector_may_hold_the_commands_that_are_fixed(tmp_path):
    task = seeing({"has_names": False, "groups": ["critic"]}, command=lambda env: env.command)(0)
    task.command[:, 1:] = 0
    walk(task, tmp_path, 100)
    assert named(tmp_path) == set()


def test_starts_are_told_from_the_observation_where_there_is_no_state(tmp_path):
    class Reseeding(CartPoleEnv):
        def reset(self, *, seed=None, options=None):
            self.own_seed = getattr(self, "own_seed", seed)
            return super().reset(seed=self.own_seed)

    watch_real(batch(Reseeding, 4), tmp_path, EARLY, ignore="constant")
    assert named(tmp_path) == {("same_starts", None)}


def test_motors_and_starts_cost_no_further_wait(tmp_path, readbacks):
    inner = LeggedEnv()
    env, counts = wrapped(inner, tmp_path), []
    for _ in range(200):
        readbacks.clear()
        env.step(30 * torch.randn(inner.num_envs, inner.num_actions))
        counts.append(len(readbacks) - 1)  # the env's own, for the envs to reset
    env.close()
    assert max(counts[40:]) == 1
    assert sum(counts[40:]) <= 12
    assert ("saturated", None) in named(tmp_path)


def test_the_ranges_of_commands_are_in_the_report(tmp_path):
    task = Task()
    walk(task, tmp_path, 50)
    low, high = task.command.min(axis=0).tolist(), task.command.max(axis=0).tolist()
    assert health(tmp_path)["commands"] == {"command": {"field": "state/command", "min": low, "max": high}}
    shown = read_capture(report(tmp_path).page)["health"]["commands"]
    assert [name for name, *_ in shown] == ["command[0]", "command[1]", "command[2]"]
    assert np.allclose([bounds for _, *bounds in shown], np.transpose([low, high]), atol=1e-3)


def test_a_run_without_commands_lists_none(tmp_path):
    with wrap_sensor_capture(Robots(), tmp_path, {"capture_anomalies": "warn"}) as env:
        env.reset()
        env.step(torch.zeros(8, 2))
    assert health(tmp_path)["commands"] == {}
