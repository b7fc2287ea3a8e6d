"""Keeps Isaac Lab away from its asset server. For a running env, see `live_env` in `live.py`."""

import tempfile

from tests.isaaclab.live import use_local_assets

# Before any test module is imported, and so before Isaac Lab is.
_assets = tempfile.TemporaryDirectory(prefix="isaaclab-assets-")
use_local_assets(_assets.name)


def pytest_unconfigure():
    _assets.cleanup()
