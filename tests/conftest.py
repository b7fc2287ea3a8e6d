import re
import signal

import pytest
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
