"""What a release stored opens whole, and is never changed by being opened or resumed."""

import json
import shutil
from pathlib import Path

import gymnasium as gym
import h5py
import numpy as np
import pytest

from isaaclab_capture import replay
from isaaclab_capture.buffer import TrainingBuffer, check_buffer, load_preset
from isaaclab_capture_entrypoints.cli import main
from tests.entrypoints.training.runs import LIBRARIES, STATE, saved_iterations
from tests.scripted import read_lines, read_summary

RUN = Path("runs/skrl", STATE, "captured")
FRAMES = RUN / "sensor_frames/train"
FILES_OF_FORMAT = {"tensorboard": "events.*", "file": "*.png", "video": "*.mp4", "hdf5": "*.hdf5"}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def train(library, *flags):
    common = ["--task", STATE, "--num_envs", "2", "--max_iterations", "1", "--device", "cpu", "--log_dir", "runs"]
    assert main(["train", "--rl_library", library, *common, *map(str, flags)]) == 0


@pytest.mark.parametrize("kept", FILES_OF_FORMAT)
def test_each_format_alone_gives_the_report_all_frames(release, kept, capsys, caplog):
    shutil.rmtree(RUN / "report")
    for name, pattern in FILES_OF_FORMAT.items():
        for path in [] if name == kept else list(FRAMES.rglob(pattern)):
            path.unlink()
    assert main(["report", "runs"]) == 0
    assert "Frames: 3. Incidents: 1." in capsys.readouterr().out
    assert not caplog.text
    assert list(RUN.glob("report/cache/*/rows.js"))  # the incident's recording


def test_an_old_report_folder_is_brought_up_to_date(release, caplog):
    before = contents(FRAMES)
    assert main(["report", str(RUN)]) == 0
    assert "is nan in env 1 at step 8" in (RUN / "report/index.html").read_text()
    assert (contents(FRAMES), caplog.text) == (before, "")


def test_a_raw_capture_gives_the_result_that_the_release_gave(release):
    old = json.loads(Path("check.json").read_text())
    assert main(["check-buffer", "--files", str(FRAMES), "--no_output", "--json", "check.json"]) == 0
    new = json.loads(Path("check.json").read_text())
    assert {key: new[key] for key in old} == {**old, "output": None}


def test_an_incidents_recording_shows_its_fault(release):
    (incident,) = read_lines(RUN / "incidents/incidents.jsonl")
    result = check_buffer(RUN / "incidents" / incident["recording"], threshold=9)
    assert [result.locate(sample).where for sample in result.abnormal] == ["env 1, global step 8"]
    assert (result.total, result.errors, result.findings) == (8, [], [])


def test_an_export_holds_the_samples_of_its_source(release):
    exported = TrainingBuffer()
    assert exported.load_from_hdf5("export.hdf5") == 4
    with h5py.File(next(FRAMES.glob("*.hdf5"))) as file:
        frames, rewards = file["frames/camera/rgb"][()], file["reward"][()]
    assert [sample["reward"] for sample in exported.samples] == rewards[1:].T.ravel().tolist()
    assert np.array_equal(exported.samples[3]["next_state"]["camera"]["rgb"], frames[2, 1])


def test_presets_keep_their_meaning(release, capsys):
    assert load_preset("presets.yaml", "custom") == {"fields": {"state": "obs", "reward": "rew"}, "bgr": True}
    assert main(["check-buffer", "--config", "presets.yaml", "--preset", "nightly"]) == 1
    assert "Abnormal samples: 4 " in capsys.readouterr().out


def test_a_captured_run_goes_on_in_its_folder(release, capsys):
    kept = {path: data for path, data in contents(RUN).items() if path.name not in ("summary.json", "health.json")}
    capture = "--capture_env_sensors 2 --capture_env_sensors_length 3 --capture_env_sensors_include camera/rgb"
    watch = "--capture_anomalies warn --inject_fault spike,env=0,step=3"
    formats = ["--capture_env_sensors_format", ",".join(FILES_OF_FORMAT)]
    train("skrl", "--run_timestamp", RUN.name, "--agent", RUN / "agent.yaml", *f"{capture} {watch}".split(), *formats)
    assert all(path.read_bytes().startswith(data) for path, data in kept.items())
    summary = read_summary(FRAMES)
    assert (summary["frames_written"], summary["episode"], summary["errors"]) == (6, 2, 0)
    assert [line["step"] for line in read_lines(RUN / "incidents/incidents.jsonl")] == [8, 11]
    assert main(["report", str(RUN)]) == 0
    assert "Frames: 6. Incidents: 2." in capsys.readouterr().out


@pytest.mark.parametrize("library", LIBRARIES)
def test_a_checkpoint_resumes_with_its_own_settings(release, library):
    old = Path("runs", library, STATE, "trained")
    train(library, "--run_timestamp", "resumed", "--checkpoint", old, "--agent", old / "agent.yaml")
    assert saved_iterations(old.with_name("resumed")) == [3]


def test_a_run_with_endings_and_checks_opens_whole(watched, capsys, caplog):
    before = contents(watched / "endings") | contents(watched / "incidents")
    shutil.rmtree(watched / "report/cache")
    assert main(["report", str(watched)]) == 0
    assert "Incidents: 1." in capsys.readouterr().out
    assert len(list(watched.glob("report/cache/*/rows.js"))) == 5  # four endings and the incident
    assert "reward term `pole_upright` is 1e+06" in (watched / "report/index.html").read_text()
    assert '"last":80' in "".join(path.read_text() for path in watched.glob("report/data/*periods.js"))
    assert (contents(watched / "endings") | contents(watched / "incidents"), caplog.text) == (before, "")


def test_a_named_incident_replays(watched):
    task = gym.make(STATE, num_envs=1, device="cpu", inject_fault="spike,step=70")
    result = replay(task, watched / "incidents/incident_0001_spike.hdf5")
    assert (result.steps[result.rewards.argmax()], result.max_error < 1e-5) == (70, True)


def test_a_run_with_endings_and_checks_goes_on_in_its_folder(watched):
    kept = {path: path.read_bytes() for path in (*watched.glob("*/*.jsonl"), *watched.glob("*/*.hdf5"))}
    place = ["--log_dir", "watched", "--run_timestamp", watched.name, "--agent", watched / "agent.yaml"]
    watch = "--capture_endings worst --capture_anomalies warn --inject_fault spike,env=0,step=40"
    train("skrl", *place, "--max_iterations", 10, *watch.split())
    assert all(path.read_bytes().startswith(data) for path, data in kept.items())
    assert [line["step"] for line in read_lines(watched / "incidents/incidents.jsonl")] == [70, 120]
    assert [line["first_step"] for line in read_lines(watched / "endings/periods.jsonl")] == [1, 41, 81]
