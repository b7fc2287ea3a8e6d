"""An env that can't be read is refused at once. One that turns unreadable later trains on, and is not called well."""

import gymnasium as gym
import pytest
import torch

from isaaclab_capture import wrap_sensor_capture
from isaaclab_capture.errors import ConfigError
from isaaclab_capture_entrypoints.cli import main
from tests.monitor.legged import LeggedEnv, wrapped

WARN = {"capture_anomalies": "warn"}


class Altered(gym.Wrapper):
    def __init__(self, alter, since=1):
        super().__init__(gym.make("Pendulum-v1"))
        self.alter, self.since, self.steps = alter, since, 0

    def step(self, action):
        self.steps += 1
        result = self.env.step(action)
        return self.alter(*result) if self.steps >= self.since else result


FORMS = {
    r"expected Gymnasium's \(observation, .* got \(ndarray \(3,\), float64, bool, dict\)": lambda o, r, a, b, i: (
        (o, r, a or b, i)
    ),
    "expected the reward to be a number for the env, and got None": lambda o, r, a, b, i: (o, None, r, a, i),
    r"expected the flag `truncated` .* got ndarray \(3,\)": lambda o, r, a, b, i: (o, r, a, o, i),
    "expected the observation to be an array of numbers": lambda o, *rest: (object(), *rest),
}


@pytest.mark.parametrize("words", FORMS)
def test_a_first_step_that_cannot_be_read_is_refused_each_time(tmp_path, words):
    with wrap_sensor_capture(Altered(FORMS[words]), tmp_path, WARN) as env:
        env.reset()
        for _ in range(2):
            with pytest.raises(ConfigError, match=rf"Altered.step\(\) returns: {words}"):
                env.step(env.action_space.sample())


@pytest.mark.parametrize("words", list(FORMS)[:3])
def test_a_later_one_ends_nothing_and_the_verdict_is_unknown(tmp_path, caplog, words):
    with wrap_sensor_capture(Altered(FORMS[words], since=50), tmp_path, WARN) as env:
        env.reset()
        for _ in range(100):
            env.step(env.action_space.sample())
    caplog.clear()
    assert main(["status", str(tmp_path)]) == 3


def test_a_reset_without_its_info_is_refused(tmp_path):
    inner = gym.make("Pendulum-v1")
    reset = inner.reset
    inner.reset = lambda: reset()[0]
    with wrap_sensor_capture(inner, tmp_path, WARN) as env, pytest.raises(ConfigError, match=r"\(observation, info\)"):
        env.reset()


@pytest.mark.parametrize(
    ("alter", "words"),
    [
        (lambda result: result[1:4], "or legged_gym's"),
        (lambda result: (result[0], result[2], result[3], result[3], result[4]), "or legged_gym's"),
        (lambda result: (result[0].T, *result[2:]), r"a row for each of 8 envs.* got Tensor \(12, 8\)"),
        (lambda result: (result[0], result[2], result[3][:2], result[4]), "a time-out for each of 2 done flags"),
    ],
    ids=["three values", "Gymnasium's five", "envs last", "too few flags"],
)
def test_the_adapter_says_what_it_expected(tmp_path, alter, words):
    class Odd(LeggedEnv):
        def step(self, actions):
            return alter(super().step(actions))

    env = wrapped(Odd(), tmp_path)
    with pytest.raises(ConfigError, match=words):
        env.step(torch.zeros(8, 3))
    env.close()
