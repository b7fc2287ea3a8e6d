"""The rule `typical`."""

import numpy as np
import pytest
import torch

from isaaclab_capture import wrap_sensor_capture
from tests.scripted import ScriptedEnv, run
from tests.stories import read_endings

RETURNS = {
    "steady": lambda step, noise: noise,
    "skewed": lambda step, noise: np.exp(3 * noise),
    "learning": lambda step, noise: step + noise,
    "collapsing": lambda step, noise: -step + 40 * noise,
    "partly NaN": lambda step, noise: np.where(noise > 1, np.nan, noise),
}


class Paid(ScriptedEnv):
    """Pays only at the end of an episode, and lists those returns."""

    def __init__(self, pay):
        super().__init__(4, [3, 4, 5, 7])
        self.pay, self.random, self.returns = pay, np.random.default_rng(0), []

    def step(self, action):
        observation, _, done, *rest = super().step(action)
        reward = np.where(done, self.pay(self.steps, self.random.normal(size=4)), 0)
        self.returns += reward[done].tolist()
        return observation, torch.tensor(reward), done, *rest


@pytest.mark.parametrize(("name", "margin"), list(zip(RETURNS, (0.03, 0.03, 0.17, 0.17, 0.03), strict=True)))
def test_the_kept_return_is_near_the_periods_median(tmp_path, name, margin):
    inner = Paid(RETURNS[name])
    run(wrap_sensor_capture(inner, tmp_path, {"capture_endings": "typical", "capture_endings_length": 4}), 600)
    (line,) = read_endings(tmp_path / "endings")
    assert line["data"]["reward"][-1, 0] == line["return"]
    assert abs(np.mean(np.array(inner.returns) > line["return"]) - 0.5) < margin
