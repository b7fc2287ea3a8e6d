"""A served page follows its run."""

import torch

from isaaclab_capture import wrap_sensor_capture
from isaaclab_capture.report import server
from tests.browser.viewing import address, click, colours, go, press, text
from tests.report.runs import add_incident, capture, serving
from tests.scripted import ScriptedEnv, run

FLAGS = {"capture_env_sensors": 2, "capture_endings": "worst", "capture_endings_every": 100}


def go_on(env, steps):
    for _ in range(steps):
        env.step(torch.zeros(2, 1))
    env.flush()


def test_new_episodes_incidents_and_endings_arrive_and_the_view_stays(served_page, tmp_path):
    page = served_page
    env = wrap_sensor_capture(ScriptedEnv(2, [20, 8]), tmp_path, FLAGS)
    run(env, 0, close=False)
    go_on(env, 305)
    with serving(tmp_path) as site:
        go(page, site)
        assert text(page, ".figures").startswith("305 training steps")
        go_on(env, 2)
        page.locator(".figures").get_by_text("307", exact=True).wait_for()

        go(page, f"{site}#frames?episode=16&step=2")
        assert "no end on record" in text(page, ".picker")
        page.requested.clear()
        go_on(env, 30)
        add_incident(tmp_path, 325, env=0)
        page.locator(".tabs .count.bad").wait_for()
        page.get_by_text("20 steps · terminated").wait_for()
        assert (address(page), colours(page)) == ("frames?env=0&episode=16&step=2", [(0, 302 % 256, 2)])
        assert not [requested for requested in page.requested if requested.endswith("_rows_0.js")]
        press(page, "]", "End")
        assert colours(page) == [(0, 337 % 256, 17)]

        click(page, "Endings", "link")
        assert page.locator(".ending").count() == 4
        go_on(env, 100)
        page.locator(".ending").nth(4).wait_for()
        click(page, "Incidents", "link")
        assert colours(page)[0] == (325 % 256, 0, 0)
        page.close()
    env.close()
    assert not (tmp_path / "report").exists()


def test_a_page_of_a_folder_of_runs_moves_on_to_a_newer_run(served_page, tmp_path, monkeypatch):
    monkeypatch.setattr(server, "_SEARCH_SECONDS", 0)
    capture(tmp_path / "2030-01-01_00-00-00", 1)
    with serving(tmp_path) as site:
        go(served_page, site)
        assert "2030-01-01_00-00-00" in text(served_page, ".heading")
        capture(tmp_path / "2030-01-02_00-00-00", 3)
        served_page.locator(".heading").get_by_text("2030-01-02_00-00-00").wait_for()
        assert "following" in text(served_page, ".heading")
        served_page.close()


def test_the_page_opens_only_with_its_token(served_page, scripted):
    with serving(scripted) as site:
        assert served_page.request.get(site.partition("?")[0]).status == 403
        go(served_page, site)
        assert "following" in text(served_page, ".heading")
        served_page.close()


def test_a_server_that_is_gone_is_said_to_be(served_page, scripted):
    with serving(scripted) as site:
        go(served_page, site)
        assert "following" in text(served_page, ".heading")
    served_page.get_by_text("the server does not answer").wait_for()
    served_page.close()
    assert all("net::ERR_" in served_page.errors.pop() for _ in list(served_page.errors))


def test_a_refresh_keeps_the_tooltip_the_focus_and_what_is_unfolded(served_page, tmp_path):
    page = served_page
    env = wrap_sensor_capture(ScriptedEnv(2, [20, 8]), tmp_path, FLAGS | {"capture_anomalies": "warn"})
    run(env, 0, close=False)
    go_on(env, 305)
    with serving(tmp_path) as site:
        go(page, site)
        page.get_by_text("The range of each field").click()
        page.locator(".curves").first.hover()
        before = text(page, ".tip")
        go_on(env, 100)
        page.locator(".figures").get_by_text("405", exact=True).wait_for()
        page.locator(".tip:visible").wait_for()
        assert before != text(page, ".tip") != ""  # the axis has grown under the pointer
        assert page.evaluate("document.activeElement.matches('.ranges[open] summary')")
        page.close()
    env.close()
