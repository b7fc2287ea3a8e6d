"""Several captures in one run."""

import pytest
import torch

from isaaclab_capture import CaptureEnvSensors, wrap_sensor_capture
from isaaclab_capture_entrypoints.cli import main
from tests.report.runs import picture, read_capture, read_data, read_outline, report
from tests.scripted import ScriptedEnv, run

ARGS = {"capture_env_sensors": 2, "capture_env_sensors_format": "file", "capture_anomalies": "warn"}
MARKUP = "<img src=x onerror=alert(1)>\"'&#%?*"


def train(envs):
    """The nth env takes n steps, of which the last is NaN. All are open at once."""
    for steps, env in enumerate(envs, 1):
        env.reset()
        for step in range(1, steps + 1):
            env.step(torch.full((4, 1), torch.nan if step == steps else 0.0))
    for env in envs:
        env.close()


def found(folder):
    captures = read_outline(report(folder).page)["captures"]
    return [(capture["title"], capture["frames"], len(capture["incidents"])) for capture in captures]


@pytest.mark.parametrize("part", ["", "sensor_frames/eval", "incidents_eval"])
def test_every_capture_is_shown_with_its_own_incidents_and_counted(tmp_path, capsys, part):
    names = ["train", "train", "eval", "eval", MARKUP]
    train([wrap_sensor_capture(ScriptedEnv(), tmp_path, ARGS, name=name) for name in names])
    assert main(["report", str(tmp_path / part)]) == 0
    assert "Frames: 20. Incidents: 5." in capsys.readouterr().out
    page = tmp_path / "report" / "index.html"
    outline = read_outline(page)
    steps = {capture["title"]: capture["incidents"][0]["step"] for capture in outline["captures"]}
    assert steps == {name: step for step, name in enumerate(["train", "train_2", "eval", "eval_2", MARKUP], 1)}
    assert "<img src=x" not in page.read_text()


def test_captures_of_incidents_alone_and_of_other_ranks(tmp_path, monkeypatch):
    envs = [wrap_sensor_capture(ScriptedEnv(), tmp_path, {"capture_anomalies": "warn"}) for _ in range(2)]
    monkeypatch.setenv("RANK", "1")
    train([*envs, wrap_sensor_capture(ScriptedEnv(), tmp_path, ARGS, name="eval")])
    assert found(tmp_path) == [("Rank 0 · train", 0, 1), ("Rank 0 · train_2", 0, 1), ("Rank 1 · eval", 4, 1)]


def test_a_second_wrapper_of_one_output_folder_is_shown(tmp_path):
    train([CaptureEnvSensors(ScriptedEnv(), tmp_path / "out", 9, 2, 9, "file", anomalies="warn") for _ in range(2)])
    assert found(tmp_path / "out") == [("out", 2, 1), ("out_2", 3, 1)]


@pytest.mark.parametrize(("name", "part"), [("train", ""), ("train", "endings"), ("eval", "endings_eval")])
def test_a_run_of_endings_alone_has_its_endings_and_its_periods(tmp_path, name, part):
    args = {"capture_endings": "worst,best", "capture_endings_every": 10}
    run(wrap_sensor_capture(ScriptedEnv(2, [4, 5]), tmp_path, args, name=name), 20)
    page = report(tmp_path / part).page
    capture = read_capture(page)
    endings = read_data(page, capture["endings"])
    assert [(ending["rule"], ending["step"]) for ending in endings] == [
        ("worst", 4),
        ("best", 10),
        ("worst", 12),
        ("best", 20),
    ]
    assert picture(page, read_data(page, endings[1]["poster"]))[0, 0].tolist() == [1, 9, 4]
    assert [period["episodes"] for period in read_data(page, capture["periods"])] == [4, 5]
