import json
from pathlib import Path

import numpy as np
import pytest

from isaaclab_capture.buffer import TrainingBuffer, check_buffer
from isaaclab_capture.datasets import DatasetFormat, episode_track
from tests.datasets.files import d4rl_tree, found, pictures, vectors, write
from tests.plugins import install_example, register


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return install_example("writing-a-dataset-format.md", tmp_path_factory.mktemp("package"))


@pytest.fixture
def demos(site, monkeypatch):
    """Two episodes of ten steps. The second has a black frame at step 4, and a reward at step 7."""
    monkeypatch.syspath_prepend(site)
    folder = Path("datasets/lift")
    for number in range(2):
        rgb, reward = pictures(11, seed=number), np.eye(10)[7] * number
        rgb[4] *= not number
        (folder / f"demo{number}").mkdir(parents=True)
        for name, values in {"rgb": rgb, "qpos": vectors(11), "action": vectors(10), "reward": reward}.items():
            np.save(folder / f"demo{number}" / name, values)
    (folder / "steps.json").write_text(json.dumps({"demo0": 10, "demo1": 10}))
    return folder


def test_the_example_is_found_in_a_folder_checked_exported_and_reported(demos, command):
    write("datasets/other.hdf5", d4rl_tree())
    status, text = command("--files", "datasets", "--output", "out.hdf5", "--images", "images", "--report", "page")
    assert status == 0
    assert "datasets/lift: 20 samples, npy folders layout" in text
    assert "blank: sample #14, state/camera" in text
    assert "(datasets/lift: demo1, step 7)" in text
    assert check_buffer("out.hdf5").total == 50
    assert Path("images/sample_000017/000017_state_camera.png").exists()
    assert "demo1, step 4" in Path("page/index.html").read_text()


def test_the_example_fills_a_training_buffer(demos):
    buffer = TrainingBuffer()
    assert buffer.load_from_hdf5(demos) == 20
    assert buffer.samples[9]["next_state"]["joints"][0] == 10


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda demos: (demos / "demo1/qpos.npy").unlink(), "qpos.npy"),
        (lambda demos: np.save(demos / "demo1/action", vectors(3)), "10 steps, but its action has the shape (3, 3)"),
    ],
)
def test_a_dataset_that_fails_part_of_the_way_costs_no_other(demos, damage, words):
    damage(demos)
    result = check_buffer([demos, write("other.hdf5", d4rl_tree())])
    (error,) = result.errors
    assert words in error
    assert result.total == 40


class Unsure(DatasetFormat):
    @classmethod
    def recognises(cls, path):
        raise RuntimeError("no licence")


@pytest.mark.parametrize("broken", ["no_such_module:Format", Unsure])
def test_a_broken_format_costs_one_warning(tmp_path, monkeypatch, caplog, command, broken):
    register(monkeypatch, tmp_path, "datasets", broken=broken)
    write("a.hdf5", d4rl_tree())
    status, text = command("--files", ".")
    assert (status, "Total samples: 30" in text) == (0, True)
    (message,) = caplog.messages
    assert "The broken dataset plugin" in message


class Preferred(DatasetFormat):
    @classmethod
    def recognises(cls, path):
        return path.name == "special.hdf5"

    def read_tracks(self):
        def load():
            self.flag("missing", "video", "is not there", 1)
            return {"action": vectors(3, 2)}

        return [episode_track("only", 3, load)]


def test_an_outside_format_comes_before_hdf5_and_may_flag_faults(tmp_path, monkeypatch):
    register(monkeypatch, tmp_path, "datasets", preferred=Preferred)
    result = check_buffer([write("special.hdf5", d4rl_tree()), write("other.hdf5", d4rl_tree())])
    assert [file.layout for file in result.files] == ["Preferred", "D4RL"]
    assert found(result) == [("missing", "video", 1, 1)]
