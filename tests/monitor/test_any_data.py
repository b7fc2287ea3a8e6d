"""Whatever an env hands over, the checks neither fail nor change it."""

import json
import logging
import tempfile
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from isaaclab_capture import wrap_sensor_capture

SHAPES = [(), (1,), (7,), (3, 4), (1, 1, 3), (2, 40, 1), (9, 9), (33, 33, 3), (4, 32, 32), (2, 16, 16, 3), (16, 16, 4)]
DTYPES = ["uint8", "float32", "float64", "float16", "int32", "uint16", "bool"]
fields = st.dictionaries(
    st.sampled_from(["policy", "depth", "left_image", "right_image", "mask"]),
    st.tuples(st.sampled_from(SHAPES), st.sampled_from(DTYPES)),
    min_size=1,
    max_size=3,
)


class Erratic(gym.vector.VectorEnv):
    """For stretches of steps its values are random, held, zero, alike in all envs, growing, or not finite."""

    def __init__(self, num_envs, forms, seed):
        self.num_envs, self.forms, self.random = num_envs, forms, np.random.default_rng(seed)
        self.mood, self.last = "random", {}

    def draw(self, name, shape, dtype):
        values = self.random.uniform(0, 200, (self.num_envs, *shape))
        last = self.last.get(name, values)
        spoiled = np.where(values > 100, self.random.choice([np.nan, np.inf, -1e300]), values)
        by_mood = {"held": last, "zero": 0 * values, "alike": values[[0] * self.num_envs], "bad": spoiled}
        with np.errstate(all="ignore"):
            self.last[name] = (by_mood | {"growing": last * 1.5}).get(self.mood, values)
            result = self.last[name].astype(dtype)
        result.flags.writeable = False
        return result

    def observe(self):
        if self.random.random() < 0.04:
            self.mood = self.random.choice(["random", "held", "zero", "alike", "growing", "bad"])
        return {name: self.draw(name, *form) for name, form in self.forms.items()}

    def reset(self, *, seed=None, options=None):
        return self.observe(), {}

    def step(self, action):
        done = self.random.random(self.num_envs) < 0.05
        return self.observe(), self.draw("reward", (), "float32"), done, done[::-1], {}


@pytest.mark.filterwarnings("error")
@settings(max_examples=40, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.sampled_from([1, 2, 9]), fields, st.sampled_from(["256MB", "300kB", "20kB"]), st.integers(0, 999))
def test_no_check_fails(caplog, num_envs, forms, memory, seed):
    inner = Erratic(num_envs, forms, seed)
    with tempfile.TemporaryDirectory() as folder:
        env = wrap_sensor_capture(inner, folder, {"capture_anomalies": "warn", "capture_anomalies_memory": memory})
        for step in range(150):
            if step % (20 + seed) == seed % 2:
                env.reset()
            env.step(inner.draw("action", (2,), DTYPES[seed % 5]))
        env.close()
        json.loads(Path(folder, "incidents", "health.json").read_text(), parse_constant=pytest.fail)
    warnings = [record.getMessage() for record in caplog.records if record.levelno >= logging.WARNING]
    assert [text for text in warnings if "Incident (" not in text and "too large for recordings" not in text] == []
