"""The checks on tensors that pass for a GPU's, so that their paths for one run without it."""

import math

import pytest
import torch

from isaaclab_capture import CaptureEnvSensors
from tests.monitor.robots import Robots, brief, setting, watch
from tests.monitor.test_images import FAULTS, dimming_all


@pytest.fixture
def readbacks(monkeypatch):
    """Every tensor says that it is on CUDA, and refuses to become an array by accident. Lists those that are read."""
    read, to_numpy = [], torch.Tensor.numpy

    def numpy(tensor, *, force=False):
        assert force
        read.append(tensor.shape)
        return to_numpy(tensor, force=True).copy()

    monkeypatch.setattr(torch.Tensor, "is_cuda", True)
    monkeypatch.setattr(torch.Tensor, "numpy", numpy)
    monkeypatch.setattr(torch.Tensor, "__array__", None)
    return read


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


def test_warn_reads_back_only_between_batches(tmp_path, readbacks):
    env = CaptureEnvSensors(Robots(), tmp_path, 0, 0, 0, anomalies="warn")
    env.reset()
    reading_steps = []
    for step in range(1, 65):
        readbacks.clear()
        env.step(torch.zeros(8, 2))
        reading_steps += [step] * bool(readbacks)
    env.close()
    assert reading_steps == [9, 15, 25, 30, 40, 44, 54, 61]
