"""Several captures in one run."""

import pytest
import torch

from isaaclab_capture import CaptureEnvSensors, wrap_sensor_capture
from isaaclab_capture_entrypoints.cli import main
from tests.report.runs import read_outline, report, shown_text
from tests.scripted import ScriptedEnv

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


@pytest.mark.parametrize("part", ["", "sensor_frames/eval", "incidents_eval"])
def test_every_capture_is_shown_with_its_own_incidents_and_counted(tmp_path, capsys, part):
    names = ["train", "train", "eval", "eval", MARKUP]
    train([wrap_sensor_capture(ScriptedEnv(), tmp_path, ARGS, name=name) for name in names])
    assert main(["report", str(tmp_path / part)]) == 0
    assert "Frames: 20. Incidents: 5." in capsys.readouterr().out
    page = tmp_path / "report" / "index.html"
    outline = read_outline(page)
    titles = {reel["rank"]: reel["title"] for reel in outline["reels"]}
    assert [titles[incident["rank"]] for incident in outline["incidents"]] == [
        "train",
        "train_2",
        "eval",
        "eval_2",
        MARKUP,
    ]
    assert "5 captures" in shown_text(page)
    assert "<img src=x" not in page.read_text()


def test_captures_of_incidents_alone_and_of_other_ranks(tmp_path, monkeypatch):
    envs = [wrap_sensor_capture(ScriptedEnv(), tmp_path, {"capture_anomalies": "warn"}) for _ in range(2)]
    monkeypatch.setenv("RANK", "1")
    train([*envs, wrap_sensor_capture(ScriptedEnv(), tmp_path, ARGS, name="eval")])
    found = [(each.number, each.title, each.frames, len(each.incidents)) for each in report(tmp_path).ranks]
    assert found == [(0, "Rank 0 · train", 0, 1), (2, "Rank 0 · train_2", 0, 1), (1, "Rank 1 · eval", 4, 1)]


def test_a_second_wrapper_of_one_output_folder_is_shown(tmp_path):
    train([CaptureEnvSensors(ScriptedEnv(), tmp_path / "out", 9, 2, 9, "file", anomalies="warn") for _ in range(2)])
    found = [(each.title, each.frames, len(each.incidents)) for each in report(tmp_path / "out").ranks]
    assert found == [("out", 2, 1), ("out_2", 3, 1)]
