import math
import shutil
import tracemalloc

import h5py
import numpy as np
import pytest
from PIL import Image
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from isaaclab_capture.monitor import evidence
from isaaclab_capture_entrypoints.cli import main
from tests.monitor.robots import Robots, incidents, setting, watch


def test_the_recording_holds_the_culprit_before_and_after(tmp_path, capsys):
    seen = {}

    def fault(env):
        env.reward[37] = math.nan if env.steps == 130 else env.reward[37]
        seen[env.steps] = env.rgb[37].clone(), env.state[37].clone(), bool(env.done[37])

    (incident,) = watch(Robots(fault, num_envs=40), tmp_path, 200)
    folder = tmp_path / "incidents"
    with h5py.File(folder / incident["recording"]) as file:
        steps = file["global_step"][()].tolist()
        assert file["env_ids"][()].tolist() == [37]
        assert steps == list(range(steps[0], steps[-1] + 1))
        assert steps[0] < 130 - 64 < 130 + 4 <= steps[-1]
        assert np.flatnonzero(np.isnan(file["reward"])).tolist() == [steps.index(130)]
        assert file["action"][:, 0, 0].tolist() == pytest.approx([step / 1000 for step in steps])
        assert (
            file["terminated"][:, 0].tolist() == [seen[step][2] for step in steps] == (file["step"][:, 0] == 0).tolist()
        )
        assert np.array_equal(file["observation/policy"][:, 0], [seen[step][1] for step in steps])
        present = np.flatnonzero(file["present/camera/rgb"])
        assert set(range(120, 135)) <= {steps[row] for row in present}
        assert all(np.array_equal(file["frames/camera/rgb"][row, 0], seen[steps[row]][0]) for row in present)
    assert len(np.unique(Image.open(folder / incident["contact_sheet"]))) > 10
    events = EventAccumulator(str(folder)).Reload()
    (text,) = events.Tensors("incidents/nonfinite")
    assert (text.step, text.tensor_proto.string_val[0].decode().strip()) == (130, incident["message"])
    assert (
        main(["check-buffer", "--files", str(folder / incident["recording"]), "--no_output", "--threshold", "9"]) == 0
    )
    assert "Abnormal samples: 1 " in capsys.readouterr().out


def test_an_exception_saves_the_ring_and_passes_on(tmp_path):
    def crash(env):
        if env.steps == 11:
            raise FloatingPointError("solver diverged")

    with pytest.raises(FloatingPointError):
        watch(Robots(crash, num_envs=12), tmp_path, 20)
    (incident,) = incidents(tmp_path)
    assert (incident["kind"], incident["step"]) == ("exception", 11)
    assert "solver diverged" in incident["message"]
    with h5py.File(tmp_path / "incidents" / incident["recording"]) as file:
        assert file["action"].shape == (12, 12, 2)
        assert file["action"][-1, 0, 0] == pytest.approx(0.011)


def test_memory_stays_under_the_cap_by_keeping_thumbnails(tmp_path):
    inner = Robots(setting("reward", 1, math.nan, [40]), num_envs=32, size=64)
    held = []
    tracemalloc.start()
    try:
        act = lambda step, action: held.append(tracemalloc.get_traced_memory()[0])  # noqa: E731
        (incident,) = watch(inner, tmp_path, 45, act=act, memory="4MB")
    finally:
        tracemalloc.stop()
    assert max(held[:39]) < 4e6
    with h5py.File(tmp_path / "incidents" / incident["recording"]) as file:
        assert 8 < file["frames/camera/rgb"].shape[2] < 64


def test_too_little_memory_is_refused_with_what_it_takes(tmp_path):
    with pytest.raises(ValueError, match=r"--capture_anomalies_memory to 12\.4 kB"):
        watch(Robots(), tmp_path, 1, memory="1kB")


def test_past_the_disk_limit_an_incident_is_logged_without_a_recording(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(evidence, "DISK_LIMIT", 5 * 10**6)
    first, second = watch(Robots(setting("reward", 1, math.nan, [5, 150])), tmp_path, 160)
    assert first["recording"]
    assert second["recording"] is None
    assert "not recorded" in caplog.text


def test_a_folder_that_cant_be_written_any_more_doesnt_end_training(tmp_path, caplog):
    def fault(env):
        if env.steps == 5:
            shutil.rmtree(tmp_path / "incidents")
            (tmp_path / "incidents").touch()
            env.reward[0] = math.nan

    inner = Robots(fault)
    watch(inner, tmp_path, 30)
    assert inner.steps == 30
    assert "reward is nan" in caplog.text
    assert "could not be saved" in caplog.text
