"""The reference that a run keeps."""

import json

import h5py
import numpy as np
import pytest
import torch

from isaaclab_capture import wrap_sensor_capture
from tests.scripted import ScriptedEnv


def run(folder, num_envs, steps, **options):
    """Each action says which step and env it is for, and each observation is the age of the episode."""
    inner = ScriptedEnv(num_envs, lengths=[50 + env for env in range(num_envs)], sensors={})
    inner.step_dt = 0.02
    env = wrap_sensor_capture(inner, folder, {"capture_anomalies": "warn", **options})
    env.reset()
    for step in range(1, steps + 1):
        env.step((step + torch.arange(num_envs) / 1024)[:, None])
    return env


def read(folder):
    with h5py.File(folder / "incidents/reference.hdf5") as file:
        names = ("env_ids", "global_step", "step", "action", "observation/policy")
        return {name: file[name][()] for name in names} | json.loads(file.attrs["reference"])


@pytest.mark.parametrize(
    ("num_envs", "mode", "env_ids", "rows"),
    [(4, "warn", range(4), 1024), (40, "warn", range(0, 32, 2), 256), (16, "stop", range(16), 256)],
)
def test_it_has_the_latest_steps_of_some_envs(tmp_path, num_envs, mode, env_ids, rows):
    run(tmp_path, num_envs, rows + 77, capture_anomalies=mode).close()
    found, steps = read(tmp_path), np.arange(78, rows + 78)
    assert found["env_ids"].tolist() == list(env_ids)
    assert found["global_step"].tolist() == steps.tolist()
    assert (found["action"][..., 0] == steps[:, None] + found["env_ids"] / 1024).all()
    assert (found["observation/policy"][..., 0] == steps[:, None] % (50 + found["env_ids"])).all()
    assert (found["observation/policy"][..., 0] == found["step"]).all()
    assert (found["version"], found["time_step"], found["action_scale"]) == (1, 0.02, None)


def test_each_period_replaces_it_without_a_flush(tmp_path):
    env = run(tmp_path, 16, 330, capture_endings_every=100)
    env.capture_session._monitor.worker.wait()
    assert 300 <= read(tmp_path)["global_step"][-1] <= 316
    env.close()
    assert [path.name for path in (tmp_path / "incidents").glob("*reference*")] == ["reference.hdf5"]


def test_a_few_resumed_steps_do_not_replace_it(tmp_path):
    run(tmp_path, 8, 200).close()
    run(tmp_path, 8, 10).close()
    assert read(tmp_path)["global_step"][-1] == 200


def test_a_reference_that_cannot_be_written_costs_only_a_warning(tmp_path, caplog):
    (tmp_path / "incidents/reference.hdf5").mkdir(parents=True)
    run(tmp_path, 8, 200).close()
    assert "may be missing or old, and training goes on" in caplog.text
    assert json.loads((tmp_path / "incidents/health.json").read_text())["steps"] == 200
