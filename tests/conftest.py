import signal

import pytest
from hypothesis import HealthCheck, settings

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
