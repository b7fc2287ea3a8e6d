"""A package from outside adds a library, with no change to this one."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.entrypoints.training.runs import CAPTURE, STATE, checkpoints, same_tensors, saved_iterations, toy, train
from tests.scripted import read_pngs


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--quiet"]
    package = Path(__file__).with_name("fifth_library")
    subprocess.run([sys.executable, "-m", "pip", "install", *offline, "--target", site, package], check=True)
    return site


@pytest.fixture(autouse=True)
def on_the_path(installed, monkeypatch):
    monkeypatch.syspath_prepend(installed)


def test_it_trains_captures_and_resumes(tmp_path):
    first = train(tmp_path, "tinyrl", STATE, *CAPTURE, settings={"steps": 3})
    assert len(read_pngs(first / "sensor_frames/train/camera/rgb")) == 7
    second = train(tmp_path, "tinyrl", STATE, "--checkpoint", first)
    assert saved_iterations(second) == [4]
    assert not same_tensors(checkpoints(first)[0], checkpoints(second)[0])


def test_a_broken_trainer_is_named_and_affects_no_other(tmp_path, capsys):
    train(tmp_path, "broken", toy(), status=1)
    assert "The broken trainer (tinyrl_capture:no_such_name) failed to load" in capsys.readouterr().err
    assert saved_iterations(train(tmp_path, "sb3", toy())) == [2]
