import json

import pytest

from isaaclab_capture_entrypoints import cli
from tests.entrypoints.training.runs import LIBRARIES, STATE, short_settings, tensors, train


def status(run, capsys):
    capsys.readouterr()
    cli.main(["status", str(run), "--json"])
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize("library", LIBRARIES)
def test_a_learner_that_blows_up_is_a_crash(tmp_path, capsys, library):
    settings = short_settings(library, learning_rate=1e12)
    if library == "rsl_rl":
        settings["algorithm"]["schedule"] = "fixed"
    run = train(tmp_path, library, STATE, "--capture_auto", iterations=30, settings=settings, status=1)
    printed = capsys.readouterr().out
    assert "Problem: the run crashed" in printed
    assert "Incidents: none" not in printed
    answer = status(run, capsys)
    assert (answer["state"], answer["incidents"][-1]["kind"]) == ("crashed", "crash")


@pytest.mark.parametrize("library", LIBRARIES)
def test_the_checkpoint_of_an_incident_is_from_before_it_and_resumes(tmp_path, capsys, library):
    flags = ["--capture_auto", "--inject_fault", "nonfinite,env=1,step=47", "--capture_on_incident", "true secret"]
    run = train(tmp_path / "first", library, STATE, *flags, iterations=14, settings={"save_interval": 6}, status=1)
    printed = "".join(capsys.readouterr())
    assert "Start with the first incident." in printed
    assert f"\nView: isaaclab-capture report {run}\n" in printed
    checkpoint = status(run, capsys)["checkpoint"]
    assert "iteration_00000006" in checkpoint
    assert all(tensor.isfinite().all() for tensor in tensors(checkpoint).values())
    assert "secret" not in (run / "run.json").read_text()
    resumed = train(tmp_path / "second", library, STATE, "--capture_auto", "--checkpoint", checkpoint, iterations=10)
    assert status(resumed, capsys)["verdict"] == "ok"
