import pytest


@pytest.fixture(autouse=True)
def _no_check_fails(caplog):
    """The monitor survives its own errors, which would otherwise pass for a healthy run."""
    yield
    assert not [
        record.message for record in caplog.get_records("call") if "check for anomalies failed" in record.message
    ]
