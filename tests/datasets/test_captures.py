from argparse import Namespace

import h5py
import numpy as np

from isaaclab_capture import CaptureEnvSensors, wrap_sensor_capture
from isaaclab_capture.buffer import TrainingBuffer, check_buffer
from tests.datasets.files import found
from tests.scripted import ScriptedEnv, run


class TexturedEnv(ScriptedEnv):
    def observe(self):
        observation = super().observe()
        self.rgba[:, 0, 0, :3] = 255
        return observation


def capture(folder, lengths, steps, frame_count=100, interval=1000):
    env = CaptureEnvSensors(
        TexturedEnv(len(lengths), lengths),
        str(folder),
        frame_count=frame_count,
        interval=interval,
        capture_num_envs=len(lengths),
        output_format="hdf5",
    )
    run(env, steps)
    return sorted(folder.glob("*.hdf5"))


def test_each_step_of_each_env_is_a_sample(tmp_path):
    (path,) = capture(tmp_path, [100, 5], 6)
    result = check_buffer(path, threshold=4)
    assert (result.files[0].layout, result.total, found(result)) == ("capture", 12, [])
    assert [result.locate(i)[1:] for i in (10, *result.abnormal)] == [
        ("1 of env 1", "env 1, global step 5"),
        ("2 of env 1", "env 1, global step 6"),
    ]
    buffer = TrainingBuffer()
    buffer.load_from_hdf5(path)
    sample = buffer.samples[8]
    assert sample["state"]["camera"]["rgb"][4, 4].tolist() == [1, 2, 2]
    assert sample["next_state"]["camera"]["rgb"][4, 4].tolist() == [1, 3, 3]
    assert (sample["reward"], sample["done"], buffer.samples[10]["done"]) == (2.5, False, True)


def test_a_window_that_opens_on_a_step_has_no_state_for_it(tmp_path):
    paths = capture(tmp_path, [100], 12, frame_count=3, interval=10)
    buffer = TrainingBuffer()
    buffer.load_from_hdf5(paths[1])
    assert ["state" in sample for sample in buffer.samples] == [False, True, True]
    assert found(check_buffer(tmp_path)) == []


def test_a_bad_frame_is_blamed_on_its_own_step_and_an_unsampled_one_is_not_blank(tmp_path):
    (path,) = capture(tmp_path, [100, 100], 8)
    with h5py.File(path, "a") as file:
        file["frames/camera/rgb"][3] = 0
        file["present/camera/rgb"] = np.arange(9) != 3
        file["frames/camera/rgb"][6, 1] = 0
    (finding,) = check_buffer(path).findings
    assert (finding.kind, finding.field, finding.where) == ("blank", "next_state/camera/rgb", "env 1, global step 6")


def test_an_incident_recording_shows_the_step_that_went_wrong(tmp_path):
    class Diverging(TexturedEnv):
        def step(self, action):
            observation, reward, *rest = super().step(action)
            if self.steps == 7:
                observation["policy"][1] = reward[1] = np.nan
            return observation, reward, *rest

    run(wrap_sensor_capture(Diverging(2), str(tmp_path), Namespace(capture_anomalies="warn")), 30)
    result = check_buffer(tmp_path, threshold=1000)
    assert [result.locate(i).where for i in result.abnormal] == ["env 1, global step 7"]
    assert [(f.field, f.where) for f in result.findings] == [("next_state/observation/policy", "env 1, global step 7")]
