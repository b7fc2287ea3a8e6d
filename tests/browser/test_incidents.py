"""An incident leads from its symptom to its cause."""

import pytest
import torch

from tests.browser.arms import train
from tests.browser.viewing import address, click, colours, is_in_sight, lanes, press, settle, strokes, text, visit
from tests.monitor.robots import Robots, freezing, incidents, setting, watch
from tests.monitor.test_crash import failing
from tests.report.runs import add_incident


def test_the_offending_term_leads_the_other_terms_the_applied_action_and_the_state(page, tmp_path):
    def fault(env):
        setting("speed_of_joints", (5, 1), 40.0, [98, 99, 100])(env)
        setting("closeness", 5, torch.inf, [100])(env)

    train(tmp_path, fault)
    visit(page, tmp_path)
    click(page, "nonfinite in reward term closeness at step 100", "link")
    plotted = lanes(page)
    assert next(iter(plotted.items())) == ("reward term closeness", "inf")
    assert plotted["reward term alive"] == "0.25"
    assert plotted["applied action torque[1]"] == "1"
    assert plotted["state/arm/joint_vel[elbow]"] == "40"
    press(page, "ArrowLeft", "ArrowLeft")
    assert lanes(page)["state/arm/joint_vel[elbow]"] == "40"
    assert 0.5 <= float(lanes(page)["reward term closeness"]) <= 1.5


@pytest.mark.parametrize(
    ("name", "index", "key"),
    [("scan", (2, 201), "observation/policy[201]"), ("table", (2, 3, 1), "observation/table[3, 1]")],
)
def test_the_element_of_the_message_is_plotted_and_in_sight_and_a_click_plots_any(page, tmp_path, name, index, key):
    train(tmp_path, setting(name, index, torch.nan, [100]))
    visit(page, tmp_path, "incidents")
    assert text(page, ".said").startswith(f"{key} is nan")
    assert next(iter(lanes(page).items())) == (key, "NaN")
    assert text(page, ".values .offender") == f"{key[key.index('[') :]} NaN"
    assert is_in_sight(page, ".values .offender")
    low, high = map(float, page.locator(".offender .value").all_text_contents())
    assert -1 <= low < high <= 1, "element 0 is far larger at most steps"

    page.get_by_role("searchbox").fill("policy[77")
    click(page, "Plot observation/policy[77]")
    click(page, "Remove reward term alive")
    plotted = lanes(page)
    assert list(plotted)[1] == "observation/policy[77]"
    assert "reward term alive" not in plotted
    assert "plot=observation/policy[77]" in address(page)
    page.reload()
    settle(page)
    assert lanes(page) == plotted


def test_the_two_labels_of_an_axis_differ(page, tmp_path):
    def fault(env):
        env.closeness[:] = 1.2345 + env.steps % 2 / 1e4
        setting("closeness", 5, torch.nan, [100])(env)

    train(tmp_path, fault)
    visit(page, tmp_path, "incidents")
    assert len(set(page.locator(".offender .value").all_text_contents())) == 2


def test_a_step_that_raised_has_no_values_but_its_action(page, tmp_path):
    def fault(env):
        if env.steps == 20:
            raise RuntimeError("the solver diverged")

    with pytest.raises(RuntimeError):
        train(tmp_path, fault)
    visit(page, tmp_path, "incidents")
    assert "step() raised" in text(page, ".position")
    assert set(lanes(page).values()) == {"–"}
    assert set(page.locator(".numbers span").all_text_contents()) == {"–", "0.02"}
    assert len(strokes(page, ".lane .line")[0]) == 19
    assert text(page, ".envs .chosen td:last-child") == "–"


def test_a_fault_that_spreads_has_each_envs_onset_and_says_which_were_recorded(page, tmp_path):
    faults = [freezing(5, 60), freezing(2, 160), freezing(3, 200)]
    train(tmp_path, lambda env: [fault(env) for fault in faults], steps=300)
    visit(page, tmp_path, "incidents")
    (incident,) = incidents(tmp_path)
    second, third, first = incident["first_steps"]
    assert first < second < third
    assert page.locator(".onsets li").all_text_contents() == [
        f"env 5 from step {first}",
        f"env 2 from step {second}, not recorded",
        f"env 3 from step {third}, not recorded",
    ]


def test_a_thumbnail_is_marked_as_one(page, tmp_path):
    train(tmp_path, setting("closeness", 5, torch.nan, [30]), 40, size=128, capture_anomalies_memory="8MB")
    visit(page, tmp_path, "incidents")
    width = int(page.locator("canvas").first.get_attribute("width"))
    assert width < 128
    assert f"shrunk to 1/{round(128 / width)}" in text(page, ".detail")


def test_it_leads_to_the_frames_of_its_own_env_and_back(page, scripted):
    visit(page, scripted, "incidents")
    assert colours(page)[0] == (27, 0, 0)
    press(page, "ArrowLeft")
    assert colours(page)[0] == (25, 0, 0)
    assert "from step 25" in text(page, ".detail")
    click(page, "Show in Frames", "link")
    assert address(page) == "frames?env=1&episode=4&step=3"
    click(page, "nonfinite in reward at step 27", "link")
    assert lanes(page)["reward"] == "NaN"


def test_an_env_that_was_not_captured_gets_a_note_and_no_red_badge_under_healthy_envs(page, scripted):
    visit(page, scripted, "incidents")
    press(page, "]")
    assert "Frames does not have env 3" in text(page, ".summary")
    assert page.get_by_role("link", name="Show in Frames").count() == 0
    visit(page, scripted, "frames?at=45")
    assert text(page, ".alerts .bad") == ""
    click(page, "in env 3, which these frames don't show", "link")
    assert colours(page)[0] == (45, 0, 0)


def test_one_without_a_recording_says_so(page, tmp_path):
    add_incident(tmp_path, 5, kind="spike", recording=False)
    add_incident(tmp_path, 9)
    visit(page, tmp_path, "incidents")
    assert "It has no recording" in text(page, "div.incident")
    press(page, "]")
    assert colours(page)[0] == (9, 0, 0)


def test_a_crash_blames_none_of_the_envs_that_were_recorded(page, tmp_path):
    with pytest.raises(ValueError, match="no good"):
        watch(Robots(), tmp_path, 99, act=failing(ValueError("no good")))
    visit(page, tmp_path, "incidents")
    assert "look at the learner" in text(page, ".summary")
    assert text(page, ".onsets") == ""
    assert page.locator(".envs tbody tr").count() == 8
