"""`isaaclab-capture check-deployment`."""

import json
import shutil
import subprocess
import sys

import h5py
import numpy as np
import pytest

from benchmarks.deployment.hexapod import hexapod
from benchmarks.deployment.mistakes import mistakes
from isaaclab_capture.deployment.reference import read_reference
from isaaclab_capture_entrypoints.cli import main


@pytest.fixture
def command(hexapod_run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(log, *flags, where=hexapod_run):
        np.savez("log.npz", **log)
        return main(["check-deployment", str(where), "log.npz", *flags])

    return run


def test_it_needs_no_torch_and_no_simulator(hexapod_run, deploy, tmp_path):
    np.savez(tmp_path / "log.npz", **deploy())
    script = (
        "import sys; sys.modules.update(torch=None, mujoco=None, gymnasium=None); "
        "from isaaclab_capture_entrypoints.cli import main; sys.exit(main())"
    )
    arguments = ["check-deployment", hexapod_run.parent, tmp_path / "log.npz"]
    result = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr) == (0, "")
    assert "FITS" in result.stdout


def test_a_mismatch_has_its_json_and_a_page_on_which_names_stay_text(command, deploy, hexapod_run, tmp_path):
    shutil.copy(hexapod_run / "incidents/reference.hdf5", "copy.hdf5")
    with h5py.File("copy.hdf5", "r+") as file:
        file.attrs["reference"] = file.attrs["reference"].replace("dof_vel", "<b>vel")
    log = deploy(mistakes(hexapod(), 0)["speed scaled"].code)
    assert command(log, "--json", "out/result.json", "--report", "page", where="copy.hdf5") == 1
    result = json.loads((tmp_path / "out/result.json").read_text())
    assert (result["version"], result["verdict"]) == (1, "mismatch")
    assert [(cause["kind"], cause["terms"]) for cause in result["causes"]] == [("scale", ["<b>vel"])]
    assert "Multiply it by 0.05" in result["causes"][0]["message"]
    page = (tmp_path / "page/index.html").read_text()
    assert "<code>&lt;b&gt;vel</code>" in page
    assert "<b>vel" not in page
    assert page.count("<svg") == 3 * 10  # training, the log and the mend, for nine terms and the action


def test_an_empty_log_is_unknown_and_a_page_of_the_users_is_kept(command, deploy, tmp_path, capsys):
    log = {name: values[:0] for name, values in deploy(steps=1).items()}
    assert command(log, "--report") == 3
    assert (tmp_path / "deployment_report/index.html").exists()
    (tmp_path / "index.html").write_text("mine")
    assert command(log, "--report", ".") == 1
    assert "is not a page of check-deployment" in capsys.readouterr().err
    assert (tmp_path / "index.html").read_text() == "mine"


def test_errors_say_what_to_do(command, deploy, tmp_path, capsys):
    log = deploy(steps=5)
    for status, text in (
        (lambda: command(log | {"observation": log["observation"][:, :113]}), "has 339 in `policy` (lin_vel 9, gyro 9"),
        (lambda: command(log | {"action": log["action"][:, :12]}), "action has 12 values, and training's has 18"),
        (lambda: command(log, "--group", "critic"), "Choose from: policy."),
        (lambda: command(log, where=tmp_path), "keeps one with --capture_anomalies warn"),
        (lambda: command(log, where="log.npz"), "is not a reference"),
        (lambda: command(log, "--json", "log.npz"), "would overwrite"),
    ):
        assert status() == 1
        assert text in capsys.readouterr().err


def test_the_reference_states_what_turns_actions_into_targets(hexapod_run):
    reference, robot = read_reference(hexapod_run / "incidents/reference.hdf5", 339), hexapod()
    assert reference.time_step == pytest.approx(0.02)
    assert reference.default_pose == dict(zip(robot.joints, robot.pose, strict=True))
    assert reference.action_scale == pytest.approx(robot.action_scale, abs=1e-5)
    assert reference.action_offset == pytest.approx(robot.pose, abs=1e-5)
    answers = np.array([robot.policy(observation) for observation in reference.observation])
    assert (reference.action - answers).std() == pytest.approx(0.3, abs=0.01)  # only the exploration, so rows line up
