"""Finding one's way in a large recording, and being shown the right part of it."""

import functools
import http.server
import threading

import pytest
import torch

from isaaclab_capture.report.recordings.player_data import Kind, Numbers, describe_numbers
from tests.browser.arms import train
from tests.browser.viewing import click, colours, go, is_in_sight, lanes, press, text, visit
from tests.monitor.robots import Robots, setting, watch
from tests.report.runs import add_incident, capture, report


@pytest.fixture(scope="module")
def arms(tmp_path_factory):
    folder = tmp_path_factory.mktemp("arms")
    train(folder, setting("closeness", 5, torch.nan, [30]), steps=40)
    return folder


def test_groups_fold_a_search_finds_a_value_and_play_is_a_few_tabs_away(page, arms):
    visit(page, arms, "incidents")
    assert page.locator(".values button:visible").count() < 10
    assert "reward terms 2 1 not finite" in text(page, ".values summary")
    page.locator(".summary .facts").click()
    for _ in range(3):
        page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.title") == "Play"
    page.get_by_role("searchbox").press_sequentially("joint_vel ELBOW")
    assert text(page, ".values button small") == "[1] elbow"
    assert text(page, ".position") == "training step 30"


@pytest.mark.parametrize("width", [390, 820, 1280])
def test_each_value_takes_one_line(page, arms, width):
    page.set_viewport_size({"width": width, "height": 800})
    visit(page, arms, "incidents")
    page.get_by_role("searchbox").fill("r")
    heights = page.locator(".label b, .values button > span").evaluate_all("all => all.map(n => n.offsetHeight)")
    assert 0 < max(heights) < 22
    assert page.locator(".lane-list .chart").first.bounding_box()["width"] > 280


def test_a_long_message_shows_its_conclusion_and_folds_the_rest(page, tmp_path):
    page.set_viewport_size({"width": 390, "height": 800})
    add_incident(tmp_path, message="Training crashed: look at `grip`. Expected " + "tensor([0.1, 0.2]) " * 60)
    visit(page, tmp_path, "incidents")
    assert (text(page, ".said"), text(page, ".said code")) == ("Training crashed: look at grip.", "grip")
    assert is_in_sight(page, ".said")
    page.get_by_text("The rest of the message").click()
    assert text(page, ".said").count("tensor") == 60


class Wide(Robots):
    def observe(self):
        policy = torch.sin(self.steps + torch.arange(700.0)).repeat(8, 1)
        policy[:, 617] = 0
        if self.steps == 30:
            policy[1, 3] = policy[4, 617] = torch.nan
        return {"policy": policy}


def test_each_env_shows_its_own_nan(page, tmp_path):
    watch(Wide(pixels=False), tmp_path, 40)
    visit(page, tmp_path, "incidents")
    assert text(page, ".lane.offender h3") == "observation/policy[3]"
    click(page, "Env 4")
    assert next(iter(lanes(page).items())) == ("observation/policy[617]", "NaN")
    assert (text(page, ".lane.offender h3"), text(page, ".values .offender")) == (
        "observation/policy[617]",
        "[617] NaN",
    )


def test_what_only_a_reset_moved_is_not_plotted_in_place_of_the_joints():
    steps = torch.arange(40.0)[:, None, None]
    command = (steps >= 30).repeat(1, 1, 5).double().numpy()
    joints = torch.sin(steps + torch.arange(6.0)).double().numpy()
    joints[30:, 0, 0] += 500
    joints[36:, 0, 2:] *= 20
    present = steps.numpy().ravel() >= 0
    fields = [
        Numbers("state/command", Kind.STATE, command, present),
        Numbers("state/qvel", Kind.STATE, joints, present, list("abcdef")),
    ]
    plotted = describe_numbers(fields, 39, None, steps.numpy().ravel() == 30)["plotted"]
    assert plotted == [f"state/qvel[{element}]" for element in range(2, 6)]


def test_a_fault_of_a_camera_opens_on_a_picture_that_has_it(page, tmp_path):
    add_incident(tmp_path, 8, field="camera/rgb", kind="frozen")  # which has pictures at odd steps
    visit(page, tmp_path, "incidents")
    assert colours(page)[0] == (9, 0, 0)


def test_a_clip_shows_each_step_behind_a_server_without_ranges(served_page, tmp_path):
    capture(tmp_path, 12, lengths=(20, 20), size=32, format="video")
    report(tmp_path)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            go(served_page, f"http://127.0.0.1:{server.server_port}/report/index.html#frames")
            press(served_page, "End")
            assert colours(served_page)[0] == pytest.approx((0, 12, 12), abs=3)
        finally:
            server.shutdown()


def test_the_halves_of_compare_scroll_together(page, tmp_path):
    capture(tmp_path, 12, sensors=[f"camera_{number}" for number in range(15)])
    visit(page, tmp_path, "compare")
    page.locator(".stage").first.evaluate("stage => stage.scrollTop = 90")
    page.wait_for_function("document.querySelectorAll('.stage')[1].scrollTop === 90")
    assert page.locator(".stage").evaluate_all("all => all.map(stage => stage.scrollTop)") == [90, 90]


def test_the_keys_zoom_in_on_the_chosen_env(page, scripted):
    visit(page, scripted, "frames?env=1")
    press(page, "+")
    assert colours(page)[0][0] == 1
