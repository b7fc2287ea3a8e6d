"""The overview, the gallery of endings, and how every view fits a window."""

import json
import re

import pytest
import torch

from isaaclab_capture import wrap_sensor_capture
from tests.browser.arms import train
from tests.browser.viewing import (
    address,
    click,
    colours,
    fits_the_width,
    is_in_sight,
    lanes,
    press,
    screen,
    settle,
    strokes,
    text,
    visit,
)
from tests.monitor.robots import setting
from tests.monitor.walker import Biped, walk
from tests.report.runs import Improving, capture
from tests.scripted import ScriptedEnv, Sensor, flags, run

EVERYTHING = {"capture_env_sensors": 4, "capture_endings": "worst,fell", "capture_endings_every": 100}


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    train(folder, setting("closeness", 2, torch.nan, [150]), 300, **EVERYTHING)
    return folder


@pytest.fixture(scope="module")
def walked(tmp_path_factory):
    walk(Biped(), folder := tmp_path_factory.mktemp("walked"), 500)
    return folder


def test_it_opens_on_curves_over_all_envs_and_not_only_the_captured_ones(page, tmp_path):
    args = {"capture_env_sensors": 1, "capture_env_sensors_ids": "1", "capture_endings_every": 100}
    run(wrap_sensor_capture(Improving([25] * 4 + [50] * 2 + [100], others=(100,)), tmp_path, args), 300)
    visit(page, tmp_path)
    assert "Not checked everything, as the checks were off" in text(page, ".verdict")
    assert "10 episodes ended in all envs 100 mean return since step 200; 40 at first" in text(page, ".figures")
    (means,) = strokes(page, ".curves .mean")
    assert (means[1] - means[0]) / (means[2] - means[0]) == pytest.approx((200 / 3 - 40) / (100 - 40))
    assert text(page, ".causes") == "terminated 100% truncated 0% of 10 episodes"


def test_a_short_run_has_a_curve_which_one_last_episode_does_not_bend(page, tmp_path):
    lengths = [5] * 25 + [10] * 25 + [3]
    run(wrap_sensor_capture(Improving(lengths, others=(1000,)), tmp_path, flags(1, length=0)), sum(lengths))
    visit(page, tmp_path)
    (means,) = strokes(page, ".curves .mean")
    assert len(means) == 3
    assert means[0] < means[2] < means[1]
    assert means[2] - means[0] > 0.8 * (means[1] - means[0])


def test_periods_without_an_episode_add_no_cause_and_blank_no_mean(page, tmp_path):
    train(tmp_path, steps=100)
    path = tmp_path / "incidents" / "periods.jsonl"
    empty = {"first_step": 101, "last_step": 2000, "episodes": 0, "return": None, "length": None}
    last = json.loads(path.read_text().splitlines()[-1]) | empty | {"ended_by": {"terminated": 0, "truncated": 0}}
    path.write_text(path.read_text() + json.dumps(last) + "\n")
    visit(page, tmp_path)
    assert text(page, ".causes") == "fell 100% of 16 episodes"
    assert text(page, ".figures").endswith("42.63 mean length since step 0")


def test_it_has_the_incidents_the_causes_and_the_ranges(page, trained):
    visit(page, trained)
    assert text(page, ".verdict h2") == "Problem: the run finished after 300 steps, with 1 incident."
    assert text(page, ".causes").startswith("fell 100% of")
    assert "Not finite, and so not drawn: 1 return." in text(page, ".charts")
    assert "reward · closeness step 150 suspect: term nonfinite" in text(page, ".reasons")
    page.get_by_text("The range of each field").click()
    assert "reward/alive 0.25 0.25" in text(page, ".ranges")
    page.locator(".curves .mark path").first.click()
    settle(page)
    assert address(page).startswith("incidents?number=1")


def test_a_run_of_the_checks_alone_has_its_totals(page, tmp_path):
    train(tmp_path, steps=100)
    visit(page, tmp_path)
    assert "16 episodes ended in all envs" in text(page, ".figures")
    assert "42.63 mean length since step 0" in text(page, ".figures")
    assert len(strokes(page, ".curves .mean")) == 1


def test_a_released_run_of_the_checks_alone_has_its_totals_without_periods(page, tmp_path):
    train(tmp_path, steps=100)
    (tmp_path / "incidents" / "periods.jsonl").unlink()
    visit(page, tmp_path)
    assert "42.63 mean length over the whole run" in text(page, ".figures")


def test_endings_lie_in_a_row_for_each_rule_and_each_plays(page, tmp_path):
    args = {"capture_endings": "worst,best", "capture_endings_every": 10}
    run(wrap_sensor_capture(ScriptedEnv(2, [4, 5]), tmp_path, args), 20)
    visit(page, tmp_path, "endings")
    assert [title.split()[0] for title in text(page, ".stack h2").split("period ")] == ["worstthe", "bestthe"]
    page.wait_for_function("() => [...document.querySelectorAll('.poster img')].filter(i => i.complete).length == 4")
    assert [poster[9, 9].tolist() for poster in screen(page, ".poster")] == [
        [0, 3, 3],
        [0, 11, 3],
        [1, 9, 4],
        [1, 19, 4],
    ]
    click(page, "step 10", "link")
    assert "Return 25 in 5 steps, terminated" in text(page, ".summary")
    press(page, "]")
    press(page, "ArrowRight")
    assert (colours(page), lanes(page)["reward"]) == ([(1, 16, 1)], "9")
    assert address(page) == "endings?rule=best&end=20&step=1"
    click(page, "Play")
    page.get_by_text("from step 4").wait_for()  # the last step's own frame is of the next episode
    assert (lanes(page)["reward"], lanes(page)["observation/policy[0]"]) == ("11", "–")


def test_a_run_in_which_no_episode_has_ended_says_why_it_has_no_endings(page, tmp_path):
    run(wrap_sensor_capture(ScriptedEnv(2, [50, 50]), tmp_path, {"capture_endings": "worst"}), 5)
    visit(page, tmp_path, "endings")
    assert text(page, ".stack").startswith("No ending is on record. Only an episode that has ended")


@pytest.mark.parametrize(("width", "height", "scheme"), [(1366, 768, "light"), (360, 640, "dark")])
def test_every_view_fits_the_window_with_play_in_sight(page, trained, width, height, scheme):
    page.set_viewport_size({"width": width, "height": height})
    page.emulate_media(color_scheme=scheme)
    visit(page, trained)
    for link in ("Rewards", "Frames", "Compare", "Incidents", "Endings", "return", "Left out", "Overview"):
        click(page, link, "link")
        assert fits_the_width(page)
        assert (screen(page, ".top")[0].mean() > 128) == (scheme == "light")
        if link in ("Frames", "Compare", "Incidents", "return"):
            assert is_in_sight(page, ".primary")
            assert width < 760 or page.evaluate("document.documentElement.scrollHeight <= innerHeight")


@pytest.mark.parametrize("width", [1366, 360])
def test_long_names_are_shown_whole(page, tmp_path, width):
    page.set_viewport_size({"width": width, "height": 768})
    outputs = {name: torch.ones(1, 8, 8, 1) for name in ("distance_to_image_plane", "distance_to_camera")}
    sensors = {f"robot0_agentview_{side}_image": Sensor(outputs) for side in ("left", "right")}
    run(wrap_sensor_capture(ScriptedEnv(1, sensors=sensors), tmp_path, flags(1)), 2)
    for view in ("frames", "compare"):
        visit(page, tmp_path, view)
        names = page.locator(".tile .name:visible, .chip:visible")
        assert len(set(names.all_text_contents())) == 4
        assert names.evaluate_all("all => all.every(n => n.scrollWidth <= n.clientWidth)")
        assert names.evaluate_all("all => all.every(n => n.scrollHeight <= n.clientHeight + 1)")


def test_left_out_shows_each_captures_account(page, tmp_path):
    capture(tmp_path)
    visit(page, tmp_path, "left-out")
    assert "13 frames shown from file" in text(page, ".figures")
    assert text(page, ".note") == "Nothing was dropped or skipped."


def test_ticks_are_round_and_a_time_out_has_a_calm_colour(page, walked):
    visit(page, walked)
    returns, lengths, causes = (chart.locator(".value").all_text_contents() for chart in page.locator(".curves").all())
    assert returns == ["0", "0.5", "1", "1.5", "2", "2.5"]
    assert lengths == ["0", "50", "100", "150"]
    assert causes == ["0%", "20%", "40%", "60%", "80%", "100%"]
    for name, is_warm in (("time_out", False), ("fell", True)):
        colour = page.locator(".causes li", has_text=name).locator(".dot").evaluate("n => getComputedStyle(n).color")
        red, green, blue = map(int, re.findall(r"\d+", colour))
        assert (red > max(green, blue)) == is_warm


@pytest.mark.parametrize(
    ("call", "labels"),
    [
        ("linearTicks([0, 266.8], 5)", "0 100 200 300"),
        ("linearTicks([-0.31, 0.7], 6)", "-0.4 -0.2 0 0.2 0.4 0.6 0.8"),
        ("linearTicks([0, 0.0013], 4)", "0 0.0005 0.001 0.0015"),
        ("linearTicks([-0.43, 266.8], 1)", "-100 300"),
        ("linearTicks([1.2345, 1.2346], 1)", "1.2345 1.2346"),
        ("linearTicks([0, 3e30], 4)", "0 1e30 2e30 3e30"),
        ("linearTicks([0.123456, 0.123456], 4)", "0.1235"),
        ("logarithmicTicks([0.0042, 5.3], 0.00042, 4)", "0.004 0.1 1 6"),
    ],
)
def test_the_ticks_of_a_range(page, scripted, call, labels):
    visit(page, scripted)
    assert page.evaluate(f"tickLabels({call})") == labels.split()


def test_names_in_incidents_and_notices_are_code_and_not_backticks(page, trained, tmp_path):
    walk(Biped(see=lambda robot: robot.seen["velocity"].fill(0)), tmp_path, 600)
    for folder, kind, name in ((trained, "nonfinite", "closeness"), (tmp_path, "constant", "velocity")):
        visit(page, folder)
        assert kind in text(page, ".reasons .badge")
        assert name in text(page, ".reasons code")
        assert "`" not in text(page, "main")
    assert "1 notice" in text(page, ".verdict")


def test_a_run_that_is_named_by_its_time_is_titled_by_its_experiment(page, tmp_path):
    capture(folder := tmp_path / "go1_velocity" / "2026-03-01_10-00-00")
    visit(page, folder)
    assert text(page, ".heading").startswith("go1_velocity 2026-03-01_10-00-00")


def test_all_tabs_are_in_sight_on_a_phone(page, trained):
    page.set_viewport_size({"width": 360, "height": 640})
    visit(page, trained)
    boxes = [tab.bounding_box() for tab in page.locator(".tabs a:visible").all()]
    assert len(boxes) == 7
    assert all(0 <= box["x"] <= 360 - box["width"] for box in boxes)
