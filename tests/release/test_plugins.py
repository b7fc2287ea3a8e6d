"""The plugins that a release's manual showed still work, all at once and as they were written."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from isaaclab_capture import wrap_sensor_capture
from isaaclab_capture.buffer import check_buffer
from tests.datasets.files import found, pictures, vectors
from tests.monitor.robots import brief, incidents
from tests.scripted import flags
from tests.simulators.test_plugins import World, drive


@pytest.fixture(autouse=True)
def _installed(watched, monkeypatch):
    info = Path("plugins/released-1.0.dist-info")
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: released\nVersion: 1.0\n")
    shutil.copy("plugins/entry_points.txt", info)
    monkeypatch.syspath_prepend(info.parent.absolute())


class ParkedWorld(World):
    __module__ = World.__module__

    def step(self, action):
        observation, *rest = super().step(action)
        observation[2, 1] = -999 * (self.steps == 5)
        return observation, *rest


def test_the_simulator_the_check_and_the_sink(tmp_path, frames):
    drive(wrap_sensor_capture(ParkedWorld(), tmp_path, vars(flags(format="npy")) | {"capture_anomalies": "warn"}), 8)
    assert brief(incidents(tmp_path)) == [("parked", "observation/policy", [2])]
    assert np.load(frames / "front/rgb/2_1.npy")[3, 4, 4].tolist() == [3, 4, 0]
    assert "is -999 in env 2 at step 5" in (frames / "incidents.txt").read_text()


def test_the_dataset_format_and_the_check():
    joints = vectors(11)
    joints[4, 1] = -999
    Path("lift/demo").mkdir(parents=True)
    for name, values in {"rgb": pictures(11), "qpos": joints, "action": vectors(10), "reward": np.zeros(10)}.items():
        np.save(f"lift/demo/{name}", values)
    Path("lift/steps.json").write_text(json.dumps({"demo": 10}))
    assert ("parked", "state/joints", 4, 1) in found(check_buffer("lift"))
