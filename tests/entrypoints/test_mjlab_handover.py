"""What needs no mjlab. The rest is in tests/mjlab."""

import sys

from isaaclab_capture_entrypoints.cli import main


def test_without_mjlab_the_error_says_how_to_get_it(capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "mjlab", None)
    assert main(["train", "--task", "Mjlab-Cartpole-Balance"]) == 1
    assert "pip install mjlab" in capsys.readouterr().err
