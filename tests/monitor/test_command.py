"""--capture_on_incident."""

import argparse
import json
import shlex
import time

import numpy as np
import pytest

from isaaclab_capture import add_capture_args
from isaaclab_capture.config import CaptureConfig
from isaaclab_capture.errors import ConfigError
from isaaclab_capture.monitor import command
from tests.monitor.walker import Biped, walk
from tests.scripted import read_lines


def spoiling(name):
    def pay(robot):
        robot.paid[name] = np.where(np.arange(robot.num_envs) == 3, np.nan if robot.steps == 40 else 0, 0)

    return Biped(pay=pay)


def test_each_incident_and_the_crash_come_on_standard_input_and_no_shell_runs(tmp_path, monkeypatch):
    def crash(robot):
        if robot.steps == 90:
            raise ValueError("no good")

    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError, match="no good"):
        walk(spoiling("$(touch a)"), tmp_path / "run", 99, crash, on_incident="tee -a 'told $HOME' ; touch b")
    told = sorted(read_lines(tmp_path / "told $HOME"), key=lambda line: line["step"])
    assert [line["kind"] for line in told] == ["nonfinite", "crash"]
    assert told[1] == read_lines(tmp_path / "run/incidents/incidents.jsonl")[1]
    assert (tmp_path / "b").stat().st_size  # a file of tee's
    assert not (tmp_path / "a").exists()


def test_training_goes_on_beside_a_command_that_hangs_and_ends_it_at_last(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(command, "_SECONDS_AT_EXIT", 0.2)
    robot = spoiling("term")
    assert len(walk(robot, tmp_path, 99, on_incident="sleep 3600 0.123")) == 1
    assert robot.steps == 99
    assert "sleep, of --capture_on_incident, had not ended" in caplog.text
    assert "0.123" not in caplog.text


def test_a_failure_is_a_warning(tmp_path, caplog):
    walk(spoiling("term"), tmp_path, 99, on_incident="false")
    assert "failed with exit status 1" in caplog.text


def test_a_storm_runs_it_a_bounded_number_of_times(tmp_path, monkeypatch):
    def pay(robot):
        for number in range(6):
            robot.paid[f"term{number}"] = np.full(robot.num_envs, np.nan if robot.steps == 40 * (number + 1) else 0)

    monkeypatch.setattr(command, "_MOST_RUNS", 3)
    told = tmp_path / "told"
    assert len(walk(Biped(pay=pay), tmp_path, 260, on_incident=f"tee -a {shlex.quote(str(told))}")) == 6
    assert len(read_lines(told)) == 3


def test_the_command_learns_the_folder(tmp_path):
    walk(spoiling("term"), tmp_path, 99, on_incident="""sh -c 'cat > "$CAPTURE_INCIDENTS_FOLDER/told"'""")
    line = json.loads((tmp_path / "incidents/told").read_text())
    assert (tmp_path / "incidents" / line["contact_sheet"]).exists()
    assert abs(line["time"] - time.time()) < 60


@pytest.mark.parametrize(("text", "cause"), [("no-such-program x", "no program"), ("tee 'x", "quotes"), (" ", "empty")])
def test_a_bad_command_is_refused_at_the_start(text, cause, capsys):
    with pytest.raises(ConfigError, match=cause):
        CaptureConfig.from_args({"capture_on_incident": text})
    parser = argparse.ArgumentParser()
    add_capture_args(parser)
    with pytest.raises(SystemExit):
        parser.parse_args(["--capture_on_incident", text])
    assert cause in capsys.readouterr().err


def test_it_switches_the_checks_on_unless_they_are_refused():
    assert CaptureConfig.from_args({"capture_on_incident": "true"}).anomalies == "warn"
    with pytest.raises(ConfigError, match="would never run"):
        CaptureConfig.from_args({"capture_on_incident": "true", "capture_anomalies": "off"})
