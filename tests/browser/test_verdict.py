"""The banner, which says what `isaaclab-capture status` says, and the page of a collapse."""

import shutil
from pathlib import Path

import pytest

from isaaclab_capture_entrypoints.cli import main
from tests.browser.viewing import address, click, fits_the_width, go, is_in_sight, lanes, press, settle, text, visit
from tests.monitor.test_collapse import after, jitter
from tests.monitor.test_status import script
from tests.monitor.walker import Biped, walk
from tests.report.runs import MARKUP, serving

RELEASED = Path(__file__).parents[1] / "release" / "0.2.0" / "watched"


def banner(page):
    return page.locator(".verdict:visible").get_attribute("class").split()[-1], text(page, ".verdict h2")


def test_it_is_green_only_while_all_ranks_are_well(page, tmp_path, capsys):
    walk(Biped(), tmp_path, 100)
    visit(page, tmp_path)
    assert banner(page) == ("good", "OK: the run finished after 100 steps, and the checks have found nothing wrong.")
    walk(Biped(), tmp_path / "rank_1", 10)
    visit(page, tmp_path, "incidents")
    page.reload()
    settle(page)
    capsys.readouterr()
    assert main(["status", str(tmp_path)]) == 3
    assert banner(page) == ("unknown", capsys.readouterr().out.splitlines()[0])
    assert "Not checked in rank 1, most faults, as the checks have seen only 10 steps" in text(page, ".verdict")


def test_a_crash_shows_its_error_as_text(page, tmp_path):
    with script(tmp_path, f"session = train('run'); raise ValueError({MARKUP!r})") as process:
        process.communicate()
    visit(page, tmp_path)
    assert banner(page) == ("bad", "Problem: the run crashed after 100 steps, with 1 incident.")
    assert f"It ended on ValueError: {MARKUP}" in text(page, ".verdict")


def test_a_served_page_follows_a_run_until_it_is_killed(served_page, tmp_path):
    ending = "session = train('run'); session.flush(); print('ready', flush=True); time.sleep(300)"
    with script(tmp_path, ending) as process:
        try:
            next(line for line in process.stdout if line == "ready\n")
            with serving(tmp_path) as site:
                go(served_page, site)
                assert banner(served_page)[1].startswith("OK: the run is running, at step 100")
                process.kill()
                served_page.locator(".verdict.bad").wait_for()
                assert banner(served_page)[1] == "Problem: the run was killed, after at least 100 steps."
                served_page.close()
        finally:
            process.kill()


def test_a_released_run_is_unknown_unless_it_has_incidents(page, tmp_path):
    visit(page, shutil.copytree(RELEASED, tmp_path / "with"))
    assert banner(page)[0] == "bad"
    next(shutil.copytree(RELEASED, tmp_path / "without").rglob("incidents.jsonl")).unlink()
    visit(page, tmp_path / "without")
    assert banner(page)[0] == "unknown"
    assert "Releases up to 0.2.0 kept none" in text(page, ".verdict")
    assert not page.get_by_role("link", name="Rewards").count()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("incidents.jsonl", '{"version": 2}\n'),
        ("incidents.jsonl", '{"version": 1, "kind": "spi'),
        ("summary.json", '{"run": {"sta'),
        ("summary.json", "[]"),
        ("health.json", ""),
    ],
)
def test_a_file_that_cannot_be_read_is_named_and_not_taken_for_good_news(page, tmp_path, name, content):
    walk(Biped(), tmp_path, 100)
    (tmp_path / "incidents" / name).write_text(content)
    visit(page, tmp_path)
    assert banner(page)[0] == "unknown"
    assert f"Not checked incidents/{name}, which can't be read" in text(page, ".verdict")


@pytest.fixture(scope="module")
def collapsed(tmp_path_factory):
    """Its message is gone, as the page needs only the keys."""
    folder = tmp_path_factory.mktemp("collapsed")
    save = lambda robot: robot.steps % 500 or (folder / f"model_{robot.steps}.pt").touch()  # noqa: E731
    (incident,) = walk(Biped(act=after(1400, jitter)), folder, 3000, save)
    log = folder / "incidents" / "incidents.jsonl"
    log.write_text(log.read_text().replace(incident["message"], "Gone."))
    return folder


def test_a_collapse_says_what_moved_and_plays_both_clips_on_one_scale(page, collapsed):
    visit(page, collapsed)
    assert "Last good checkpoint model_1000.pt" in text(page, ".verdict")
    click(page, "collapse of the return after step", "link")
    assert text(page, ".said").startswith("The return fell from 1.8")
    assert text(page, ".moves tbody th") == "The actions' size The reward term action_rate"
    assert is_in_sight(page, ".primary")
    before, later = page.locator(".sides > .card").all()
    assert before.locator(".value").all_text_contents() == later.locator(".value").all_text_contents()

    def steps():
        return [int(side.locator(".position").text_content().split()[-1].replace(",", "")) for side in (before, later)]

    start = steps()
    assert start[0] < 1400 < start[1]
    press(page, "ArrowRight")
    assert steps() == [start[0] + 1, start[1] + 1]

    click(page, "All values", "link")
    assert address(page).startswith("incidents?number=1&clip=before")
    press(page, "Home")
    assert text(page, ".position") == f"training step {start[0]:,}"
    assert float(lanes(page)["reward"]) > -0.01
    click(page, "Before and after", "link")
    page.set_viewport_size({"width": 360, "height": 640})
    assert steps() == start
    assert fits_the_width(page)


def test_a_collapse_whose_earlier_clip_is_gone_plays_the_other(page, collapsed, tmp_path):
    next(shutil.copytree(collapsed, tmp_path / "run").glob("incidents/*_before.hdf5")).unlink()
    visit(page, tmp_path, "incidents")
    assert "reward" in lanes(page)
    click(page, "Left out", "link")
    assert "collapse_before.hdf5 unreadable" in text(page, ".reasons")
