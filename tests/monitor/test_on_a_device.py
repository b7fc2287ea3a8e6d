"""The checks on tensors that pass for a GPU's, so that their paths for one run without it."""

import math

import numpy as np
import pytest
import torch

from isaaclab_capture import wrap_sensor_capture
from tests.monitor.robots import Robots, brief, setting, watch
from tests.monitor.test_images import FAULTS, dimming_all
from tests.scripted import read_lines, read_pngs


def growing(env):
    env.state[5, 1] = 1.1 ** min(max(env.steps - 100, 0), 80)


MORE_FAULTS = {
    "shift": (lambda: dimming_all, "shift", "camera/rgb", list(range(8))),
    "nan": (lambda: setting("state", (6, 1), math.nan, [21]), "nonfinite", "observation/policy", [6]),
    "spike": (lambda: setting("reward", 5, -1e6, [50]), "spike", "reward", [5]),
    "divergence": (lambda: growing, "spike", "observation/policy", [5]),
}


@pytest.mark.parametrize("memory", ["256MB", "1MB"], ids=["whole", "thumbnails"])
@pytest.mark.parametrize("name", [*FAULTS, *MORE_FAULTS])
def test_faults_are_found_as_on_the_host(tmp_path, readbacks, caplog, name, memory):
    make, *expected = (FAULTS | MORE_FAULTS)[name]
    inner = Robots(make(), lifetime=20, pixels=name in FAULTS)
    assert brief(watch(inner, tmp_path, 200, memory=memory)) == [tuple(expected)]
    assert "failed" not in caplog.text


def test_a_type_that_torch_cannot_reduce_costs_no_check(tmp_path, readbacks):
    class Counting(Robots):
        def observe(self):
            return {"policy": self.state, "count": torch.zeros((8, 2), dtype=torch.uint32)}

    inner = Counting(setting("state", 6, math.nan, [21]))
    assert brief(watch(inner, tmp_path, 40)) == [("nonfinite", "observation/policy", [6])]


def waits(readbacks, inner, folder, steps, **options):
    """How often each step has read something back."""
    env = wrap_sensor_capture(inner, folder, options)
    env.reset()
    counts = []
    for _ in range(steps):
        readbacks.clear()
        env.step(torch.rand(inner.num_envs, 2))
        counts.append(len(readbacks))
    env.close()
    return counts


NUMBERS_ONLY = {"capture_env_sensors_include": "observation/*"}
SHORT_WINDOWS = {"capture_env_sensors": 2, "capture_env_sensors_length": 2, "capture_env_sensors_format": "file"}


def test_warn_reads_back_only_at_its_looks(tmp_path, readbacks):
    counts = waits(readbacks, Robots(), tmp_path, 64, capture_anomalies="warn")
    assert [step for step, count in enumerate(counts, 1) if count and step > 1] == [15, 30, 44, 61]


@pytest.mark.parametrize(("mode", "most"), [("warn", 12), ("stop", 160)])
def test_numbers_cost_one_wait_for_each_check(tmp_path, readbacks, mode, most):
    counts = waits(readbacks, Robots(), tmp_path, 200, capture_anomalies=mode, **NUMBERS_ONLY)[40:]
    assert max(counts) == 1
    assert sum(counts) <= most


def test_a_robot_that_is_pushed_about_costs_no_further_wait(tmp_path, readbacks):
    def push(env):
        if env.steps % 16 == 5:
            env.phase = env.starts[env.steps // 16]
            env.draw(env.phase)

    inner = Robots(push, lifetime=500, speed=0.2)
    assert max(waits(readbacks, inner, tmp_path, 200, capture_anomalies="warn")[1:]) == 1


def test_endings_wait_once_in_several_steps(tmp_path, readbacks):
    counts = waits(readbacks, Robots(lifetime=500), tmp_path, 120, capture_endings="worst")
    assert max(counts[1:]) == 1
    assert sum(counts[1:]) <= 120 / 16


@pytest.mark.parametrize(
    "options",
    [
        {"capture_env_sensors_episodes": "explicit", "capture_env_sensors_interval": 150},
        {"capture_env_sensors_every": 150},
        {"capture_env_sensors_interval": 7},
        {"capture_env_sensors_length": 200, "capture_anomalies": "warn", "capture_endings": "worst"},
    ],
    ids=["explicit", "every", "short windows", "all on"],
)
def test_frames_cost_at_most_one_wait_in_a_block_and_the_same_is_saved(tmp_path, request, options):
    inner = Robots()
    inner.camera.contents.output = {"rgb": inner.rgb.numpy()}  # the copy of a frame takes a real GPU
    waits([], Robots(), tmp_path / "host", 200, **SHORT_WINDOWS | options)
    counts = waits(request.getfixturevalue("readbacks"), inner, tmp_path / "device", 200, **SHORT_WINDOWS | options)
    assert np.count_nonzero(counts[2:]) <= 200 / 16 + 3 * ("capture_anomalies" in options)
    host, device = (read_pngs(tmp_path / side / "sensor_frames") for side in ("host", "device"))
    assert [name for name in host if "/rgb/" in name] == list(device)
    for name in ("index.jsonl", "episodes.jsonl"):
        host, device = (read_lines(tmp_path / side / "sensor_frames/train" / name) for side in ("host", "device"))
        assert len(host) >= 4
        assert [line | {"streams": None} for line in device] == [line | {"streams": None} for line in host]
