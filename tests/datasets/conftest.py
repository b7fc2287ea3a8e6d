import shutil
from pathlib import Path

import pytest

from isaaclab_capture_entrypoints.cli import main
from tests.datasets.write_fixtures import WRITTEN


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command(capsys):
    """Runs check-buffer, and gives its status and all that it printed."""

    def run(*arguments):
        status = main(["check-buffer", *map(str, arguments)])
        return status, "".join(capsys.readouterr())

    return run


@pytest.fixture
def written(tmp_path):
    """Gives a copy of a dataset that its real writer made."""

    def copy(name):
        source = WRITTEN / name
        (shutil.copytree if source.is_dir() else shutil.copyfile)(source, tmp_path / name)
        return Path(name)

    return copy
