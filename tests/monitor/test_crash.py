import math
import subprocess
import sys
from pathlib import Path

import pytest
import torch

from isaaclab_capture import wrap_sensor_capture
from tests.monitor.robots import Robots, brief, incidents, setting, watch

SCRIPT = """
import sys, torch
from isaaclab_capture import wrap_sensor_capture
from tests.monitor.robots import Robots

env = wrap_sensor_capture(Robots(), sys.argv[1], {"capture_anomalies": "warn"})
env.reset()
for _ in range(30):
    env.step(torch.zeros(8, 2))
torch.normal(torch.zeros(2), -torch.ones(2))
"""


def failing(error, at_step=90):
    def act(step, action):
        action.fill_(0.5)
        if step == at_step:
            raise error

    return act


def test_a_script_that_dies_in_its_learner_leaves_a_crash_and_its_own_exit(tmp_path):
    root = Path(__file__).parents[2]
    done = subprocess.run([sys.executable, "-c", SCRIPT, tmp_path], cwd=root, capture_output=True, text=True)
    assert done.returncode == 1
    assert "RuntimeError: normal expects all elements of std >= 0.0" in done.stderr
    (incident,) = incidents(tmp_path)
    assert (incident["kind"], incident["step"]) == ("crash", 30)
    assert "std >= 0.0. The env's actions, observations and rewards were finite and ordinary" in incident["message"]
    assert (tmp_path / "incidents" / incident["recording"]).exists()


def test_a_crash_names_what_was_growing_and_records_its_env(tmp_path):
    def creep(env):
        env.state[33, 1] = 1 + 0.3 * max(env.steps - 60, 0)

    with pytest.raises(ValueError, match="no good"):
        watch(Robots(creep, num_envs=40), tmp_path, 99, act=failing(ValueError("no good")))
    (incident,) = incidents(tmp_path)
    assert "observation/policy[1] was growing" in incident["message"]
    assert 33 in incident["env_ids"]
    assert len(incident["env_ids"]) == 8


def test_a_crash_points_to_an_earlier_incident(tmp_path):
    with pytest.raises(ValueError, match="no good"):
        watch(Robots(setting("reward", 2, math.nan, [85])), tmp_path, 99, act=failing(ValueError("no good")))
    assert "had gone wrong before: reward is nan in env 2 at step 85" in incidents(tmp_path)[1]["message"]


def test_an_error_within_reset_does_not_blame_the_learner(tmp_path):
    inner = Robots()
    env = wrap_sensor_capture(inner, tmp_path, {"capture_anomalies": "warn"})
    env.reset()
    env.step(torch.zeros(8, 2))
    inner.reset = lambda **_: 1 / 0
    with pytest.raises(ZeroDivisionError), env:
        env.reset()
    assert [(incident["kind"], incident["suspect"]) for incident in incidents(tmp_path)] == [("crash", "reset")]


class WithDepth(Robots):
    def observe(self):
        return {"depth": self.depth.clone()}


@pytest.mark.parametrize(
    ("inner", "words"),
    [
        (WithDepth(), "may take NaN or inf from the sky in observation/depth"),
        (Robots(setting("rgb", slice(None), 0, range(100)), pixels=True), "see the incidents before this one"),
    ],
)
def test_a_crash_does_not_clear_an_env_whose_pictures_may_be_the_cause(tmp_path, inner, words):
    with pytest.raises(ValueError, match="no good"):
        watch(inner, tmp_path, 99, act=failing(ValueError("no good")))
    assert words in incidents(tmp_path)[-1]["message"]


def test_a_penalty_that_was_always_there_is_not_growing(tmp_path):
    with pytest.raises(ValueError, match="no good"):
        watch(Robots(setting("reward", 2, -40, [3, 295])), tmp_path, 300, act=failing(ValueError("no good"), 300))
    assert "finite and ordinary" in incidents(tmp_path)[-1]["message"]


def test_an_exception_that_is_caught_and_comes_again_is_one_incident(tmp_path):
    env = wrap_sensor_capture(Robots(lambda env: int("x")), tmp_path, {"capture_anomalies": "warn"})
    env.reset()
    for _ in range(4):
        with pytest.raises(ValueError, match="invalid literal"):
            env.step(torch.zeros(8, 2))
    env.close()
    assert [incident["kind"] for incident in incidents(tmp_path)] == ["exception"]


class TrialPruned(Exception):
    pass


@pytest.mark.parametrize("ending", [KeyboardInterrupt, SystemExit, TrialPruned])
def test_an_ending_that_is_meant_is_no_crash(tmp_path, ending):
    with pytest.raises(ending):
        watch(Robots(), tmp_path, 99, act=failing(ending()))
    assert incidents(tmp_path) == []


def test_an_exception_from_step_is_not_a_crash_as_well(tmp_path):
    with pytest.raises(RuntimeError):
        watch(Robots(lambda env: torch.zeros(2) + torch.zeros(3)), tmp_path, 5)
    assert brief(incidents(tmp_path)) == [("exception", "step", list(range(8)))]
