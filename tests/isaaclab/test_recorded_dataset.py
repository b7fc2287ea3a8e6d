"""A dataset written by Isaac Lab's own recorder."""

import h5py
import numpy as np
import torch

from isaaclab_capture.buffer import TrainingBuffer, check_buffer, format_result
from tests.isaaclab.live import MANAGER, live_env


def test_the_recorders_file_is_recognised_healthy_and_has_no_rewards(tmp_path):
    def record(cfg):
        from isaaclab.envs.mdp.recorders.recorders_cfg import ActionStateRecorderManagerCfg

        cfg.recorders = ActionStateRecorderManagerCfg(dataset_export_dir_path=str(tmp_path), dataset_filename="demos")
        cfg.episode_length_s = 9.5 * cfg.sim.dt * cfg.decimation

    with live_env(MANAGER, num_envs=4, edit=record) as env:
        env.reset()
        for step in range(30):
            env.step(torch.full(env.action_space.shape, 0.1 if step % 2 else -0.2))

    path = tmp_path / "demos.hdf5"
    result = check_buffer(path, output=tmp_path / "export.hdf5")
    assert (result.errors, result.files[0].layout, result.findings) == ([], "Isaac Lab", [])
    assert "Abnormal samples: N/A (no rewards to check)" in format_result(result)

    buffer = TrainingBuffer()
    buffer.load_from_hdf5(result.output)
    with h5py.File(path) as file:
        demos = [file[f"data/demo_{number}"] for number in range(len(file["data"]))]
        assert len(demos) > 10  # so that sorting by name would be wrong
        assert result.total == file["data"].attrs["total"]
        for stored, field in (("actions", "action"), ("obs", "state")):
            expected = np.concatenate([demo[stored] for demo in demos])
            np.testing.assert_array_equal([sample[field] for sample in buffer.samples], expected)
