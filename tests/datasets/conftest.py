import pytest

from isaaclab_capture_entrypoints.cli import main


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
