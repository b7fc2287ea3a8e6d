"""`isaaclab-capture train --task Mjlab-...`."""

import subprocess
import sys

import mjlab.scripts.train as their_script
import pytest
import yaml

from isaaclab_capture_entrypoints.cli import main
from tests.mjlab.bugs import DIVERGING_LEARNER, nan_reward
from tests.mjlab.live import CARTPOLE, register, run_folder, train, with_camera
from tests.monitor.robots import incidents
from tests.scripted import read_pngs
from tests.stories import read_endings

EVERYTHING = [
    *("--capture_env_sensors", "2", "--capture_env_sensors_format", "file,tensorboard"),
    *("--capture_anomalies", "stop", "--capture_endings", "worst,pole_fell"),
]


def test_training_is_bit_identical_to_mjlabs_own(tmp_path, monkeypatch):
    task = register("Mjlab-with_camera", with_camera)
    theirs, ours = tmp_path / "theirs", tmp_path / "ours"
    their_flags = ["--log-root", f"{theirs}/rsl_rl", "--gpu-ids", "None", "--agent.max-iterations", "3"]
    monkeypatch.setattr(sys, "argv", ["train", task, *their_flags])
    their_script.main()
    assert train(task, ours, *EVERYTHING, iterations=3) == 0

    theirs, ours = run_folder(theirs), run_folder(ours)
    for name in ("model_2.pt", "params/env.yaml", "params/agent.yaml"):
        assert (ours / name).read_bytes() == (theirs / name).read_bytes()
    assert len(read_pngs(ours / "sensor_frames/train/front/rgb")) == 97
    assert [ending["rule"] for ending in read_endings(ours / "endings")] == ["worst", "pole_fell"]
    assert incidents(ours) == []
    assert main(["report", str(ours)]) == 0


def test_our_flags_and_mjlabs_reach_its_trainer(tmp_path):
    flags = ["--num_envs", "3", "--seed", "7", "--device", "cpu", "--agent.algorithm.gamma", "0.5"]
    assert train(register("Mjlab-healthy"), tmp_path, *flags, iterations=1) == 0
    params = run_folder(tmp_path) / "params"
    agent, env = (yaml.load((params / name).read_text(), yaml.BaseLoader) for name in ("agent.yaml", "env.yaml"))
    assert (agent["seed"], agent["max_iterations"], agent["algorithm"]["gamma"]) == ("7", "1", "0.5")
    assert env["scene"]["num_envs"] == "3"
    assert not (run_folder(tmp_path) / "sensor_frames").exists()


def test_a_crash_in_the_learner_leaves_an_incident_and_passes_on(tmp_path):
    command = ["isaaclab-capture", "train", "--task", CARTPOLE, "--num_envs", "8", "--max_iterations", "3"]
    command += ["--capture_anomalies", "warn", "--agent.logger", "tensorboard", *DIVERGING_LEARNER]
    process = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=600)

    assert process.returncode == 1
    assert process.stderr.splitlines()[-1] == "RuntimeError: normal expects all elements of std >= 0.0"
    (crash,) = incidents(run_folder(tmp_path / "logs"))
    assert crash["kind"] == "crash"
    assert "look at the learner" in crash["message"]


def test_an_incident_names_the_checkpoint_from_before_it_and_that_resumes(tmp_path):
    assert (
        train(register("Mjlab-nan_reward", nan_reward), tmp_path, "--capture_auto", "--agent.save-interval", "1") == 0
    )
    run = run_folder(tmp_path)
    assert [incident["checkpoint"] for incident in incidents(run)] == [str(run / "model_0.pt")]
    assert main(["status", str(run)]) == 1
    resume = ["--agent.resume", "True", "--agent.load-run", run.name, "--agent.load-checkpoint", "model_0.pt"]
    assert train(register("Mjlab-healthy"), tmp_path, "--capture_auto", *resume, iterations=2) == 0
    assert main(["status", str(tmp_path)]) == 0


def test_cuda_is_not_started_before_mjlab_has_chosen_its_gpus(monkeypatch):
    passed = []
    monkeypatch.setattr("torch.cuda.is_available", lambda: pytest.fail("it fixes the visible devices"))
    monkeypatch.setattr("torch.cuda.device_count", lambda: 2)
    monkeypatch.setattr("isaaclab_capture_entrypoints.mjlab_trainer.train", lambda _, flags, args: passed.extend(flags))
    assert main(["train", "--task", CARTPOLE, "--gpu-ids", "[1]"]) == 0
    assert passed[-2:] == ["--gpu-ids", "[1]"]


def test_an_unknown_task_gets_the_near_names(tmp_path, capsys):
    assert train("Mjlab-Cartpole-Balanse", tmp_path) == 1
    assert CARTPOLE in capsys.readouterr().err


@pytest.mark.parametrize(
    ("flags", "told"),
    [
        (["--checkpoint", "model.pt"], "--agent.resume"),
        (["--device", "cuda:99"], "--device cuda:99 doesn't exist"),
        (["--device", "mps"], "Give cpu, cuda or cuda:N"),
        (["--capture_anomaly", "warn"], "no flag --capture_anomaly"),
        (["--capture_endings", "pole_fel"], "time_out, pole_fell"),
    ],
)
def test_a_bad_flag_is_explained(tmp_path, capsys, flags, told):
    assert train(register("Mjlab-healthy"), tmp_path, *flags) == 1
    assert told in capsys.readouterr().err
