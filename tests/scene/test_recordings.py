"""Poses in endings and incidents, and what they may cost."""

import threading

import numpy as np
import pytest
import torch
from PIL import Image

from isaaclab_capture.buffer import check_buffer
from isaaclab_capture.scene.painter import RobotPainter
from isaaclab_capture.simulators import Scene, Shape
from tests.scene.carts import SPEED, Carts, CartSimulator, drive, share_of, wrap
from tests.scripted import read_lines
from tests.stories import read_datasets, read_endings

NO_CLIPS = {"env_sensors_format": "file"}


@pytest.mark.parametrize("anomalies", ["off", "warn"])
@pytest.mark.parametrize("length", [8, 120])
@pytest.mark.parametrize("device", ["host", "gpu"])
def test_an_ending_has_its_own_episodes_poses_from_its_reset_to_its_last_step(
    tmp_path, request, anomalies, length, device
):
    if device == "gpu":
        request.getfixturevalue("readbacks")
    flags = {"endings": "worst,best", "endings_length": length, "endings_every": 25, "anomalies": anomalies}
    drive(wrap(Carts(), tmp_path, **flags, **NO_CLIPS), 75)
    lines = read_endings(tmp_path / "endings")
    assert len(lines) == 6
    for line in lines:
        data = line["data"]
        steps = np.arange(line["length"] + 1)[-length:]
        assert data["bodies/position"].dtype == data["bodies/quaternion"].dtype == np.float32
        assert data["bodies/position"][:, 0, 0, :2].tolist() == [[SPEED * step, line["env"]] for step in steps]
        assert data["bodies/quaternion"].tolist() == [[[[1, 0, 0, 0]] * 2]] * len(steps)
        assert data["names/bodies"].tolist() == [b"cart", b"<b>mast</b>"]
        assert not [path for path in data if "poses" in path]


def test_an_incident_shares_the_scene_and_its_sheet_marks_the_joints_body(tmp_path):
    drive(wrap(Carts(), tmp_path, anomalies="warn", endings="best", **NO_CLIPS), 40, nan_at=30)
    (incident,) = read_lines(tmp_path / "incidents/incidents.jsonl")
    data = read_datasets(tmp_path / "incidents" / incident["recording"])
    ages = [step if step <= 21 else step - 21 for step in data["global_step"]]  # 21 is from before the reset
    assert data["bodies/position"][:, 0, 0, 0].tolist() == [SPEED * age for age in ages]
    assert len(list((tmp_path / "scenes").iterdir())) == 1
    robots = np.asarray(Image.open(tmp_path / "incidents" / incident["contact_sheet"]))[-180:]
    assert (share_of(robots, "green") > 0.05, share_of(robots, "red") > 0.01) == (True, True)
    assert share_of(robots, "yellow") < 0.001
    assert check_buffer(str(next(tmp_path.glob("endings/*.hdf5")))).total > 10


class WithoutScene(CartSimulator):
    def scene(self):
        return None


def test_poses_wait_for_no_gpu(tmp_path, readbacks):
    counts = []
    for simulator in (CartSimulator, WithoutScene):
        env = wrap(Carts(), tmp_path / simulator.__name__, simulator, anomalies="warn", endings="best", **NO_CLIPS)
        drive_for(env, 30)
        readbacks.clear()
        drive_for(env, 64)
        counts.append(len(readbacks))
        env.close()
    assert abs(counts[0] - counts[1]) <= 1


def drive_for(env, steps):
    if not env.capture_session.started:
        env.reset()
    for _ in range(steps):
        env.step(torch.zeros(env.unwrapped.num_envs, 2))


@pytest.mark.parametrize(("memory", "has_poses"), [("12MB", True), ("2MB", False)])
def test_poses_stay_within_the_memory_flags(tmp_path, caplog, memory, has_poses):
    flags = {"anomalies": "warn", "anomalies_memory": memory, "endings": "typical", "endings_memory": "4MB"}
    env = wrap(Carts(512, spare_bodies=28), tmp_path, **flags, **NO_CLIPS)
    drive_for(env, 45)
    rollout = env.capture_session._rollout
    assert rollout.rings.recent.nbytes + rollout.rings.poses.nbytes <= int(memory[:-2]) * 10**6
    assert rollout.rings.history.nbytes <= 4 * 10**6
    assert bool(rollout.rings.poses.columns) == has_poses
    assert caplog.text.count("Incidents lack the robot") == (not has_poses)
    assert 0 < rollout.rings.plan.candidates < 512
    drive(env, 10, nan_at=3)
    assert ("bodies/position" in read_datasets(next(tmp_path.glob("incidents/incident_*.hdf5")))) == has_poses
    assert read_endings(tmp_path / "endings")[0]["data"]["bodies/position"].shape[2:] == (30, 3)


class Raising(CartSimulator):
    def scene(self):
        raise KeyError("stage")


class OfNoBody(CartSimulator):
    def scene(self):
        return Scene(bodies=["cart", "mast"], shapes=[Shape("box", 7)])


class Miscounted(CartSimulator):
    def scene(self):
        return Scene(bodies=["cart"], shapes=[Shape("box", 0)])


@pytest.mark.parametrize(
    ("simulator", "cause"), [(Raising, "KeyError"), (OfNoBody, "belongs to no body"), (Miscounted, "calls for")]
)
def test_a_scene_that_cannot_be_read_costs_one_warning(tmp_path, caplog, simulator, cause):
    drive(wrap(Carts(), tmp_path, simulator, anomalies="warn", endings="worst,best", endings_every=25), 60, nan_at=30)
    (warning,) = [record.message for record in caplog.records if "Incident" not in record.message]
    assert "can't be shown in 3D" in warning
    assert cause in warning
    recordings = [read_datasets(path) for path in tmp_path.glob("*/*_*.hdf5")]
    assert len(recordings) > 4
    assert all("action" in data and "bodies/position" not in data for data in recordings)
    assert list(tmp_path.glob("incidents/*.png"))


def test_nothing_is_painted_on_the_training_thread(tmp_path, monkeypatch):
    threads = []
    paint = RobotPainter.paint
    monkeypatch.setattr(
        RobotPainter, "paint", lambda *given: threads.append(threading.current_thread()) or paint(*given)
    )
    drive(wrap(Carts(length=6), tmp_path, anomalies="warn", endings="best"), 20, nan_at=10)
    assert len(set(threads)) == 2
    assert threading.current_thread() not in threads
