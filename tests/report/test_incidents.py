"""Incidents reach the page with their recordings."""

import numpy as np
import pytest
import torch

from isaaclab_capture import wrap_sensor_capture
from isaaclab_capture.display.colours import INVALID
from isaaclab_capture.report.recordings.player_data import Kind, Numbers, describe_numbers
from tests.report.runs import add_incident, left_out, picture, read_capture, read_data, report
from tests.scripted import ScriptedEnv, flags, run


def recorded(folder):
    """The page, the last incident's recording, and that one's values of its first env by their keys."""
    page = report(folder).page
    recording = read_data(page, read_capture(page)["incidents"][-1]["recording"])
    values = {series["key"]: series["values"][0] for field in recording["fields"] for series in field["series"]}
    return page, recording, values


def test_a_run_with_no_frames_shows_its_incident(tmp_path):
    add_incident(tmp_path)
    page, recording, values = recorded(tmp_path)
    assert read_capture(page)["sequences"] == []
    assert (recording["marked"], recording["offenders"][0][0], values["reward"]) == (
        7,
        "reward",
        [3, 4, 5, 6, "nan", 8, 9],
    )
    assert "No frames were captured" in left_out(page)


def test_frames_that_were_sampled_in_time_say_which_step_they_are_from(tmp_path):
    add_incident(tmp_path, field="camera/rgb", kind="frozen")
    page, recording, _ = recorded(tmp_path)
    assert recording["streams"] == ["camera/rgb", "camera/depth"]
    frames = [row["frames"][0] for row in recording["rows"]]
    assert [picture(page, frame["src"])[0, 0, 0] for frame in frames] == [3, 3, 5, 5, 7, 7, 9]
    assert [frame.get("from") for frame in frames] == [None, 3, None, 5, None, 7, None]


@pytest.mark.parametrize(("field", "colour"), [("camera/depth", list(INVALID)), ("reward", [0, 0, 0])])
def test_nonfinite_pixels_are_coloured_where_they_are_the_incident(tmp_path, field, colour):
    add_incident(tmp_path, field=field)
    page, recording, _ = recorded(tmp_path)
    (frame,) = (frame for frame in recording["rows"][4]["frames"] if frame["stream"] == "camera/depth")
    assert (frame["nonfinite"], frame["marked"]) == (32, field == "camera/depth")
    assert picture(page, frame["src"])[[0, 7], 0].tolist() == [[255, 255, 255], colour]


@pytest.mark.parametrize(("element", "first"), [(550, [3, 4, 5, 6, "nan"]), (599, [0] * 5)])
def test_an_older_line_names_its_element_in_its_message_and_a_long_vector_keeps_that(tmp_path, element, first):
    add_incident(tmp_path, field="observation/policy", message=f"observation/policy[{element}] is bad, unlike [37]")
    _, recording, values = recorded(tmp_path)
    assert recording["plotted"][0] == recording["offenders"][0][0] == f"observation/policy[{element}]"
    assert values[recording["offenders"][0][0]][:5] == first
    assert len(values) < 600


@pytest.mark.parametrize("message", ["observation/policy is odd", "observation/policy[600] is odd"])
def test_no_element_is_blamed_that_the_line_does_not_name(tmp_path, message):
    add_incident(tmp_path, field="observation/policy", message=message)
    _, recording, _ = recorded(tmp_path)
    assert recording["offenders"] == [[]]
    assert "observation/policy[550]" in recording["plotted"]


def test_a_lost_recording_or_a_torn_line_hides_no_other_incident(tmp_path):
    for step in (5, 7):
        add_incident(tmp_path, step)
    (tmp_path / "incidents" / "nonfinite_5.hdf5").unlink()
    with (tmp_path / "incidents" / "incidents.jsonl").open("a") as file:
        file.write('{"version": 2}\n{"version": 1, "kind": "sp')
    page = report(tmp_path).page
    assert [bool(found["recording"]) for found in read_capture(page)["incidents"]] == [False, True]
    assert "nonfinite_5.hdf5 unreadable" in left_out(page)
    assert "a line has version 2" in left_out(page)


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
    page, recording, values = recorded(tmp_path)
    assert recording["rows"][6]["views"] == [[2, 1, 6, "nan", ""]]
    assert (values["reward"][0], values["action[0]"][0], values["observation/policy[0]"][0]) == (None, None, 0)
    pictured = [(row["global"], frame) for row in recording["rows"] for frame in row["frames"]]
    assert pictured
    for step, frame in pictured:
        assert picture(page, frame["src"])[0, 0, :2].tolist() == [2, frame.get("from", step)]
        assert frame["stride"] == 1


def test_a_reset_lies_between_two_steps(tmp_path):
    env = watched(tmp_path)
    run(env, 3, close=False)
    run(env, 4)
    assert [row["step"] for row in recorded(tmp_path)[1]["rows"]] == [0, 1, 2, 3, 3.5, 4, 5, 6, 7]


def test_a_step_that_raised_has_only_its_action_and_the_wildest_env_leads(tmp_path):
    env = watched(tmp_path)
    run(env, 3, close=False)
    with pytest.raises(RuntimeError):
        env.step(1e9 * (torch.arange(40) == 17)[:, None])
    env.close()
    _, recording, values = recorded(tmp_path)
    assert (len(recording["envs"]), recording["envs"][0]) == (8, 17)
    assert {key: series[-1] for key, series in values.items()} == {
        "reward": None,
        "action[0]": 1e9,
        "observation/policy[0]": None,
    }
    assert (recording["rows"][-1]["views"], recording["rows"][-1]["frames"]) == ([], [])


def test_of_a_large_state_those_that_moved_most_are_plotted_and_no_counter():
    steps = np.arange(40.0)
    joints = np.sin(steps[:, None, None] + np.arange(30))
    joints[30:, 0, [4, 9, 17]] += 5
    fields = [
        Numbers(f"state/{name}", Kind.STATE, values, np.ones(40, bool))
        for name, values in (("step_count", steps[:, None]), ("joints", joints))
    ]
    plotted = describe_numbers(fields, 39, None)["plotted"]
    assert {f"state/joints[{element}]" for element in (4, 9, 17)} < set(plotted)
    assert "state/step_count" not in plotted
