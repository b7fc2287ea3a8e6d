"""The robot in 3D, drawn by the browser's software renderer."""

import shutil

import numpy as np
import pytest
import torch

from tests.browser.conftest import watched_page
from tests.browser.viewing import address, click, fits_the_width, go, lanes, press, screen, settle, text, visit
from tests.report.runs import report, serving
from tests.scene.carts import Carts, drive, share_of, wrap

BEST = "endings?rule=best&end=22"


@pytest.fixture(scope="module")
def carts(tmp_path_factory):
    """Env 1 has a NaN in its swivel's action at step 30, and no finite pose at steps 31 and 32."""

    def fault(env):
        if env.steps in (31, 32):
            env.poses[1, 1, 0] = torch.nan

    folder = tmp_path_factory.mktemp("carts")
    flags = {"endings": "worst,best", "endings_every": 25, "anomalies": "warn", "env_sensors_format": "file"}
    drive(wrap(Carts(fault=fault), folder, **flags), 50, nan_at=30)
    return folder


def robots(page):
    settle(page)
    return screen(page, ".robot canvas")


def middle(picture):
    """Where the green cart is, as shares of the width and the height."""
    lines, columns = np.nonzero(picture[..., 1].astype(int) > picture[..., [0, 2]].max(axis=2).astype(int) + 50)
    return np.array([columns.mean() / picture.shape[1], lines.mean() / picture.shape[0]])


def drag(page, across):
    box = page.locator(".robot canvas").first.bounding_box()
    page.mouse.move(box["x"] + 100, box["y"] + 150)
    page.mouse.down()
    page.mouse.move(box["x"] + 100 + across, box["y"] + 150)
    page.mouse.up()


def test_it_is_followed_leaves_a_trail_and_can_be_turned_and_zoomed(page, carts):
    visit(page, carts, "endings")
    page.locator(".poster img").nth(3).wait_for()
    assert all(share_of(poster, "green") > 0.05 for poster in screen(page, ".poster"))
    assert not any("three.js" in requested for requested in page.requested)

    visit(page, carts, BEST)
    (first,) = robots(page)
    assert share_of(first, "green") > 0.03
    press(page, "Shift+ArrowRight")
    (later,) = robots(page)
    assert lanes(page)["reward"] == "1.1"
    assert np.abs(middle(later) - middle(first)).max() < 0.01
    assert share_of(later, "blue") > share_of(first, "blue")

    click(page, "Follow the robot")
    press(page, "ArrowRight", "ArrowRight")
    assert middle(robots(page)[0])[0] > middle(first)[0] + 0.08
    click(page, "Reset the view")
    drag(page, 130)
    turned = share_of(robots(page)[0], "green")
    assert abs(turned / share_of(first, "green") - 1) > 0.05
    page.mouse.wheel(0, 600)
    page.wait_for_function("views.get('endings').player.panes[0].robot.orbit.back > 1.3")
    assert share_of(robots(page)[0], "green") < 0.8 * turned

    press(page, "Home", " ")
    page.get_by_role("button", name="Play", exact=True).wait_for()
    assert address(page).endswith("step=22")


def test_a_served_incident_marks_the_joints_body_and_holds_a_pose_that_is_not_finite(served_page, carts):
    page = served_page
    with serving(carts) as site:
        go(page, f"{site}#incidents")
        (marked,) = robots(page)
        assert (share_of(marked, "red") > 0.005, share_of(marked, "yellow") < 0.001) == (True, True)
        assert text(page, ".robot .notes") == "<b>mast</b>"
        press(page, "ArrowRight", "ArrowRight")
        assert text(page, ".flaw") == "This step's pose is not finite. Shown: that of training step 30."
        assert np.array_equal(robots(page)[0][:-80], marked[:-80])
        press(page, "ArrowRight")
        assert text(page, ".flaw") == ""
        page.close()


def test_two_endings_play_side_by_side_and_turn_together(page, carts):
    visit(page, carts, "endings?rule=worst&end=20")
    page.get_by_label("Play beside").select_option(label="best · step 44 · return 24.31")
    page.locator(".pair").wait_for()
    press(page, "End")
    assert text(page, ".position") == "step 20 · training step 20 · it has ended step 22 · training step 44"
    assert address(page) == "endings?rule=worst&end=20&rule2=best&end2=44&step=22"
    before = [share_of(picture, "green") for picture in robots(page)]
    drag(page, 110)
    left, right = (share_of(picture, "green") for picture in robots(page))
    assert left == pytest.approx(right, rel=0.03)
    assert right != pytest.approx(before[1], rel=0.1)
    press(page, "[")
    page.get_by_text("step 22 · training step 22").wait_for()


def test_on_a_phone_a_moved_run_shows_its_robot(browser, carts, tmp_path):
    report(carts)
    written = report(carts).page  # again, from what the first has kept
    moved = shutil.copytree(written.parent, tmp_path / "moved")
    with watched_page(browser, "file:", offline=True, has_touch=True) as page:
        page.set_viewport_size({"width": 390, "height": 800})
        for view, count in ((BEST, 1), (f"{BEST}&rule2=worst&end2=20", 2)):
            go(page, f"{(moved / 'index.html').as_uri()}#{view}")
            assert [share_of(picture, "green") > 0.03 for picture in robots(page)] == [True] * count
            assert fits_the_width(page)


def test_a_damaged_scene_is_named_once_and_the_plots_remain(page, carts, tmp_path):
    run = shutil.copytree(carts, tmp_path / "run")
    (scene,) = run.glob("scenes/*")
    scene.write_bytes(scene.read_bytes()[:2000])
    assert [name for name, _ in report(run).captures[0].unreadable] == [scene.name]
    visit(page, run, f"{BEST}&step=10")
    assert text(page, ".robot .notice").startswith("The robot can't be shown, since its scene can't be read")
    assert lanes(page)["reward"] == "1.1"


def test_without_webgl_it_says_so_and_the_plots_remain(page, carts):
    page.add_init_script(
        """const canvas = HTMLCanvasElement.prototype, own = canvas.getContext;
        canvas.getContext = function (kind) { return kind === "2d" ? own.call(this, kind) : null; }"""
    )
    visit(page, carts, f"{BEST}&step=10")
    assert "WebGL" in text(page, ".robot .notice")
    assert lanes(page)["reward"] == "1.1"
