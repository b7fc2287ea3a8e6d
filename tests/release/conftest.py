import shutil
from pathlib import Path

import pytest

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/surface.json"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request, tmp_path, monkeypatch):
    """The working directory: a copy of what one release recorded."""
    folder = shutil.copytree(request.param, tmp_path / "release")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture(params=[folder for folder in RELEASES if (folder / "watched").exists()], ids=lambda folder: folder.name)
def watched(request, tmp_path, monkeypatch):
    """A copy of one release's run with endings and checks. The working directory has that release's plugins."""
    monkeypatch.chdir(shutil.copytree(request.param, tmp_path / "release"))
    (run,) = Path("watched").glob("*/*/*")
    return run
