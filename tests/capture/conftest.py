import pytest

from tests.capture.faulty import Disk


@pytest.fixture
def faulty_disk(monkeypatch):
    disk = Disk(monkeypatch.setattr)
    yield disk
    disk.heal()
