import re
import signal

import pytest
import torch
from hypothesis import HealthCheck, settings

from isaaclab_capture.base import shutdown

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=40, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def frames(tmp_path):
    """Where capture writes when `tmp_path` is the log folder."""
    return tmp_path / "sensor_frames" / "train"


@pytest.fixture(scope="session", autouse=True)
def _ctrl_c_interrupts():
    """A shell starts background jobs with SIGINT ignored, which would void the tests of Ctrl-C."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="module", autouse=True)
def _no_capture_outlives_its_module():
    """Some tests leave one open on purpose. Its signal handlers and warnings must not reach the others."""
    yield
    shutdown._close_all()


@pytest.fixture(autouse=True)
def _no_check_fails(caplog):
    """The drivers survive their checks' errors, which would otherwise pass for healthy data."""
    yield
    failure = re.compile(
        "(A|The (blank|duplicate|frozen|nonfinite|outlier|spike|stale_reset)) check for anomalies failed"
    )
    assert not [record.message for record in caplog.get_records("call") if failure.search(record.message)]


@pytest.fixture
def readbacks(monkeypatch):
    """Every tensor says that it is on CUDA, and refuses to become an array by accident. Lists those that are read."""
    read, to_numpy = [], torch.Tensor.numpy

    def numpy(tensor, *, force=False):
        assert force
        read.append(tensor.shape)
        return to_numpy(tensor, force=True).copy()

    def counted(method):
        def read_back(tensor, *arguments):
            read.append(tensor.shape)
            return method(tensor, *arguments)

        return read_back

    for name in ("tolist", "item", "cpu", "nonzero", "__bool__", "__float__", "__int__"):
        monkeypatch.setattr(torch.Tensor, name, counted(getattr(torch.Tensor, name)))
    monkeypatch.setattr(torch.Tensor, "is_cuda", True)
    monkeypatch.setattr(torch.Tensor, "numpy", numpy)
    monkeypatch.setattr(torch.Tensor, "__array__", None)
    return read
