import math
import shutil
import tracemalloc
from contextlib import contextmanager

import gymnasium as gym
import h5py
import numpy as np
import pytest
import torch
from PIL import Image
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from isaaclab_capture.monitor import incident_files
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


def test_past_the_disk_limit_an_incident_is_logged_without_a_recording_but_a_crash_has_room(
    tmp_path, monkeypatch, caplog
):
    def fault(env):
        setting("reward", 1, math.nan, [5])(env)
        setting("state", 1, math.nan, [150])(env)
        if env.steps == 100:
            monkeypatch.setattr(incident_files, "DISK_LIMIT", 10**4)
        if env.steps == 200:
            raise FloatingPointError("solver diverged")

    with pytest.raises(FloatingPointError):
        watch(Robots(fault), tmp_path, 200)
    first, second, last = incidents(tmp_path)
    assert last["recording"]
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


class Crowd(gym.Env):
    """Thousands of envs that hand out the same buffers at every step, so that all new memory is the recorder's."""

    def __init__(self, num_envs, groups, fault_step=None, raises=False):
        self.num_envs, self.fault_step, self.raises, self.device, self.steps = num_envs, fault_step, raises, "cpu", 0
        generator = torch.Generator().manual_seed(0)
        self.observation = {name: torch.rand((num_envs, 235), generator=generator) for name in groups if name != "rgb"}
        if "rgb" in groups:
            self.observation["rgb"] = torch.randint(256, (num_envs, 64, 64, 3), dtype=torch.uint8, generator=generator)
        self.reward, self.done = torch.zeros(num_envs), torch.zeros(num_envs, dtype=torch.bool)

    def reset(self, *, seed=None, options=None):
        return self.observation, {}

    def step(self, action):
        self.steps += 1
        if self.steps == self.fault_step and self.raises:
            raise FloatingPointError("solver diverged")
        self.observation["policy"][77, 3] = math.nan if self.steps == self.fault_step else 0.5
        return self.observation, self.reward, self.done, self.done, {}


@contextmanager
def within_default_memory():
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < 256e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("fault_step", [39, 40, 41])
@pytest.mark.parametrize(("num_envs", "groups"), [(4096, ["policy"]), (4096, ["policy", "critic"]), (8192, ["policy"])])
def test_thousands_of_envs_have_24_steps_of_all_fields_before_a_fault(tmp_path, num_envs, groups, fault_step):
    inner = Crowd(num_envs, groups, fault_step)
    with within_default_memory():
        (incident,) = watch(inner, tmp_path, 60)
    with h5py.File(tmp_path / "incidents" / incident["recording"]) as file:
        assert file["global_step"][0] <= fault_step - 24
        assert (set(file["observation"]), file["action"].shape[1:]) == (set(groups), (1, 2))


def test_an_exception_among_thousands_of_envs_keeps_to_the_memory_and_marks_its_row(tmp_path):
    def act(step, action):
        action[3001] = 50

    inner = Crowd(4096, ["policy", "rgb"], fault_step=45, raises=True)
    with within_default_memory(), pytest.raises(FloatingPointError):
        watch(inner, tmp_path, 60, act=act)
    (incident,) = incidents(tmp_path)
    path = tmp_path / "incidents" / incident["recording"]
    with h5py.File(path) as file:
        assert 3001 in file["env_ids"]
        assert f"recording has the {len(file['env_ids'])} envs with the wildest numbers" in incident["message"]
        assert np.flatnonzero(~file["has_result"][()]).tolist() == [len(file["action"]) - 1]
