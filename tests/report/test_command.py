"""`isaaclab-capture report`: which run it takes, where it writes, and what it refuses."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from isaaclab_capture import CaptureEnvSensors
from isaaclab_capture.report import find
from isaaclab_capture_entrypoints.cli import main
from tests.report.runs import FRAMES, add_incident, capture, local_path, read_outline, read_rows, shown_text
from tests.scripted import ScriptedEnv, run


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        capsys.readouterr()
        status = main(["report", *map(str, arguments)])
        output = capsys.readouterr()
        return status, output.err if status else output.out.splitlines()

    return call


@pytest.mark.parametrize("named", [[], ["logs"], ["logs/skrl/"], ["logs/skrl/Task"], ["."]])
def test_a_folder_of_runs_gives_the_latest(command, tmp_path, named):
    latest = tmp_path / "logs/skrl/Task/2026-03-02_09-00-00"
    for folder in (latest, latest.with_name("2026-03-01_23-00-00"), tmp_path / "logs/sb3/Z/2025-12-31_10-00-00_name"):
        capture(folder, 1)
    status, lines = command(*named)
    assert (status, lines[-1]) == (0, str(latest / "report" / "index.html"))


def test_runs_with_no_time_in_their_names_go_by_their_files(command, tmp_path):
    for name, seconds in (("a", 2e9), ("b", 1e9)):
        capture(tmp_path / "logs" / name, 1)
        os.utime(tmp_path / "logs" / name / FRAMES, (seconds, seconds))
    assert command()[1][-1] == str(tmp_path / "logs/a/report/index.html")


def test_a_later_run_that_captured_nothing_is_named(command, tmp_path):
    capture(tmp_path / "logs/2026-01-01_00-00-00", 1)
    (later := tmp_path / "logs/2026-01-02_00-00-00").mkdir()
    (later / "run.json").write_text("{}")
    assert f"{later}, captured nothing" in command()[1][0]
    status, error = command(later)
    assert status == 1
    assert "captured nothing. Train with --capture_env_sensors" in error


@pytest.mark.parametrize("part", ["sensor_frames", "sensor_frames/train", "incidents", "rank_1", "rank_1/incidents"])
def test_a_part_of_a_run_stands_for_the_run(command, tmp_path, part):
    capture(tmp_path / "run", 1)
    add_incident(tmp_path / "run", recording=False)
    add_incident(tmp_path / "run/rank_1", recording=False)
    lines = command(f"run/{part}")[1]
    assert "Frames: 2. Incidents: 2." in lines[0]
    assert lines[-1] == str(tmp_path / "run/report/index.html")


def test_other_tools_files_are_not_taken_for_a_run(command, tmp_path):
    capture(tmp_path / "logs/run", 1)
    for name in ("incidents/outage.md", "logs/eval/index.jsonl", "logs/eval/summary.json"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("[]")
    assert command(".")[1][-1] == str(tmp_path / "logs/run/report/index.html")


def test_a_run_behind_a_link_is_found(command, tmp_path):
    capture(tmp_path / "scratch/run", 1)
    (tmp_path / "logs").mkdir()
    (tmp_path / "logs/linked").symlink_to(tmp_path / "scratch")
    page = Path(command()[1][-1])
    assert page == tmp_path / "scratch/run/report/index.html"
    assert read_rows(page)[0]["frames"][0]["src"].startswith("../sensor_frames/")


@pytest.mark.parametrize("records", [True, False], ids=["ours", "Isaac Lab's"])
def test_the_wrappers_own_folder_is_a_run(command, tmp_path, records):
    run(CaptureEnvSensors(ScriptedEnv(), str(tmp_path / "frames"), 10, 2, 100, "file"), 3)
    for name in () if records else ("index.jsonl", "summary.json"):
        (tmp_path / "frames" / name).unlink()
    for _ in range(2):
        assert "Frames: 4." in command("frames")[1][0]


def test_the_page_names_the_task(command, tmp_path):
    capture(tmp_path / "run", 1)
    (tmp_path / "run/run.json").write_text(json.dumps({"version": 1, "task": "Reach-<b>", "library": "sb3"}))
    page = Path(command("run")[1][-1])
    (run,) = read_outline(page)["runs"]
    assert (run["name"], run["task"], run["library"]) == ("run", "Reach-<b>", "sb3")
    assert "Reach-&lt;b&gt; · run" in shown_text(page)


def test_several_runs_share_a_page_under_names_that_tell_them_apart(command, tmp_path):
    capture(tmp_path / "ppo/seed_1", 1)
    capture(tmp_path / "sac/seed_1", 2)
    lines = command("ppo", "--output", "both", "sac")[1]
    assert "Frames: 5." in lines[0]
    page = Path(lines[-1])
    assert [capture["title"] for capture in read_outline(page)["captures"]] == ["ppo/seed_1", "sac/seed_1"]
    assert [len(read_rows(page, capture)) for capture in (0, 1)] == [2, 3]


def test_the_report_can_go_elsewhere(command, tmp_path):
    capture(tmp_path / "a run", 1)
    page = Path(command("a run", "--output", "pages/one")[1][-1])
    assert page == tmp_path / "pages/one/index.html"
    assert local_path(page, read_rows(page)[0]["frames"][0]["src"]).is_file()
    assert not (tmp_path / "a run/report").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing"], "missing does not exist"),
        (["notes/mine.txt"], "is a file"),
        (["notes"], "There is no captured run in"),
        (["run", "--output", "notes"], "holds files that are not a report"),
        (["run", "--output", "notes/mine.txt"], "is not a folder"),
        (["run", "--output", "notes/mine.txt/under"], "Can't write"),
        (["run", "notes"], "belongs in none of their folders. Add --output DIR"),
        (["run", "run/sensor_frames", "--output", "both"], "are both the run"),
        (["run", "--serve", "--output", "notes"], "--serve writes nothing"),
        (["run", "--port", "8000"], "Add --serve"),
        (["run", "--serve", "--port", "70000"], "a port is a number from 0 to 65535"),
    ],
)
def test_a_wrong_folder_is_refused_and_left_alone(command, tmp_path, arguments, message):
    capture(tmp_path / "run", 1)
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes/mine.txt").write_text("mine")
    status, error = command(*arguments)
    assert status == 1
    assert message in error
    assert [path.read_text() for path in (tmp_path / "notes").iterdir()] == ["mine"]


def test_a_search_of_too_many_folders_is_given_up(command, tmp_path, monkeypatch):
    monkeypatch.setattr(find, "_MOST_FOLDERS", 3)
    (tmp_path / "logs/a/b/c/d").mkdir(parents=True)
    assert "more than 3 folders" in command()[1]


def test_the_command_does_not_wait_for_torch(tmp_path):
    capture(tmp_path, 1, format="hdf5,tensorboard")
    add_incident(tmp_path)
    script = "import sys; from isaaclab_capture_entrypoints.cli import main; main(); print('torch' in sys.modules)"
    output = subprocess.run([sys.executable, "-c", script, "report", tmp_path], capture_output=True, text=True)
    assert output.stdout.splitlines()[-2:] == [str(tmp_path / "report/index.html"), "False"]


def test_runs_of_different_tasks_are_named_with_their_tasks(command, tmp_path):
    for name in ("Ant/monday", "Hopper/tuesday"):
        capture(tmp_path / name, 2)
    command(tmp_path / "Ant", tmp_path / "Hopper", "--output", tmp_path / "both")
    runs = read_outline(tmp_path / "both" / "index.html")["runs"]
    assert [run["name"] for run in runs] == ["Ant/monday", "Hopper/tuesday"]
