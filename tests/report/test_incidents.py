"""Incidents reach the page with their recordings, and in their place among the frames."""

import pytest
import torch

from isaaclab_capture import wrap_sensor_capture
from isaaclab_capture.display.colours import INVALID
from tests.report.runs import add_incident, capture, picture, read_data, read_outline, report, shown_text
from tests.scripted import ScriptedEnv, flags, run


def recorded(folder):
    page = report(folder).page
    incident = read_outline(page)["incidents"][-1]
    return page, incident["recording"], read_data(page, incident["recording"]["data"])


def test_a_run_with_no_frames_shows_its_incident(tmp_path):
    add_incident(tmp_path)
    page, recording, rows = recorded(tmp_path)
    assert read_outline(page)["reels"] == []
    assert rows[recording["at"]]["global"] == 7
    assert [row["views"][0][3] for row in rows] == [3, 4, 5, 6, "nan", 8, 9]
    assert "No frames were captured" in shown_text(page)


def test_frames_that_were_sampled_in_time_say_which_step_they_are_from(tmp_path):
    add_incident(tmp_path, field="camera/rgb", kind="frozen")
    page, recording, rows = recorded(tmp_path)
    assert recording["tiles"][0] == {"stream": "camera/rgb", "env": 3}
    frames = [row["frames"][0] for row in rows]
    assert [picture(page, frame["src"])[0, 0, 0] for frame in frames] == [3, 3, 5, 5, 7, 7, 9]
    assert [frame.get("from") for frame in frames] == [None, 3, None, 5, None, 7, None]


@pytest.mark.parametrize(("field", "colour"), [("camera/depth", list(INVALID)), ("reward", [0, 0, 0])])
def test_nonfinite_pixels_are_coloured_where_they_are_the_incident(tmp_path, field, colour):
    add_incident(tmp_path, field=field)
    page, recording, rows = recorded(tmp_path)
    frame = rows[recording["at"]]["frames"][recording["tiles"].index({"stream": "camera/depth", "env": 3})]
    assert frame["nonfinite"] == 32
    assert picture(page, frame["src"])[[0, 7], 0].tolist() == [[255, 255, 255], colour]


def test_a_long_vector_keeps_its_offending_element(tmp_path):
    add_incident(tmp_path, field="observation/policy")
    _, recording, rows = recorded(tmp_path)
    field = recording["fields"][0]
    assert (field["name"], field["size"], len(field["elements"])) == ("observation/policy", 200, 64)
    assert rows[recording["at"]]["values"][0][0][field["elements"].index(150)] == "nan"
    assert [row["plotted"] for row in rows[3:6]] == [[6], ["nan"], [8]]


def test_an_incident_is_placed_at_its_step_or_the_nearest_captured_one(tmp_path):
    capture(tmp_path, 25, lengths=(99, 99), length=3, interval=10)
    for step in (11, 14, 19, 500):
        add_incident(tmp_path, step, recording=False)
    incidents = read_outline(report(tmp_path).page)["incidents"]
    assert [(found["row"], found["captured"]) for found in incidents] == [(4, True), (5, False), (6, False), (8, False)]


def test_a_lost_recording_or_a_torn_line_hides_no_other_incident(tmp_path):
    for step in (5, 7):
        add_incident(tmp_path, step)
    (tmp_path / "incidents" / "nonfinite_5.hdf5").unlink()
    with (tmp_path / "incidents" / "incidents.jsonl").open("a") as file:
        file.write('{"version": 2}\n{"version": 1, "kind": "sp')
    page = report(tmp_path).page
    assert [bool(found["recording"]) for found in read_outline(page)["incidents"]] == [False, True]
    assert "nonfinite_5.hdf5 unreadable" in shown_text(page)
    assert "a line has version 2" in shown_text(page)


def test_a_second_report_keeps_a_recordings_pictures(tmp_path):
    add_incident(tmp_path)
    report(tmp_path)
    before = {path: path.stat().st_ino for path in (tmp_path / "report" / "cache").rglob("*")}
    report(tmp_path)
    assert before == {path: path.stat().st_ino for path in (tmp_path / "report" / "cache").rglob("*")}


class FailingEnv(ScriptedEnv):
    """The reward of env 2 is NaN at step 6, and an action above 1 makes it raise."""

    def step(self, action):
        if action.max() > 1:
            raise RuntimeError("the solver diverged")
        observation, reward, *rest = super().step(action)
        return observation, torch.where((self.ids == 2) & (self.steps == 6), torch.nan, reward), *rest


def watched(folder):
    args = flags(2)
    args.capture_anomalies = "warn"
    return wrap_sensor_capture(FailingEnv(40), folder, args)


def test_an_incident_from_training_shows_the_offending_env(tmp_path):
    run(watched(tmp_path), 12)
    page, recording, rows = recorded(tmp_path)
    assert read_outline(page)["incidents"][0]["row"] == 6
    assert rows[recording["at"]]["views"] == [[2, 1, 6, "nan", ""]]
    pictured = [(row["global"], row["frames"][0]) for row in rows if row["frames"][0]]
    assert pictured
    for step, frame in pictured:
        assert picture(page, frame["src"])[0, 0, :2].tolist() == [2, frame.get("from", step)]


def test_of_all_the_envs_in_a_crash_the_wildest_are_shown(tmp_path):
    env = watched(tmp_path)
    run(env, 3, close=False)
    with pytest.raises(RuntimeError):
        env.step(1e9 * (torch.arange(40) == 17)[:, None])
    env.close()
    page, recording, rows = recorded(tmp_path)
    assert read_outline(page)["incidents"][-1]["kind"] == "exception"
    envs = [view[0] for view in rows[recording["at"]]["views"]]
    assert len(envs) == 8
    assert rows[recording["at"]]["values"][0][envs.index(17)] == [1e9]
