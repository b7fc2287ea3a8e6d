"""The player, driven by keys and clicks."""

import shutil
from urllib.parse import quote

import numpy as np
import pytest
import torch

from isaaclab_capture import wrap_sensor_capture
from tests.browser.viewing import address, click, click_at, colours, go, press, screen, settle, text, visit
from tests.report.runs import FRAMES, MARKUP, add_incident, capture, report, serving
from tests.scripted import ScriptedEnv, Sensor, flags, run


@pytest.mark.parametrize("formats", ["file", "tensorboard", "hdf5"])
def test_keys_step_all_streams_together_after_the_run_has_moved(page, tmp_path, formats):
    capture(tmp_path / "before", 30, lengths=(20, 8), sensors=["wrist"], format=formats)
    report(tmp_path / "before")
    moved = (tmp_path / "before").rename(tmp_path / "a #1?")
    go(page, f"{(moved / 'report/index.html').as_uri()}#frames?episode=1")
    for keys, step in [
        ([], 0),
        (["ArrowLeft", "ArrowRight", "ArrowRight"], 2),
        (["Shift+ArrowRight"], 12),
        (["End", "ArrowRight"], 20),
        (["End", "ArrowRight"], 30),
        (["[", "ArrowRight", "Home"], 0),
    ]:
        press(page, *keys)
        assert colours(page) == [(0, step, step % 20)] * 2
        assert text(page, ".position") == f"step {step % 20} · training step {step}"


def flicker(folder, steps):
    """Greys far enough apart to tell the steps of a lossy clip by."""
    rgb = torch.zeros(1, 33, 47, 3, dtype=torch.uint8)
    env = wrap_sensor_capture(
        ScriptedEnv(1, sensors={"camera": Sensor({"rgb": rgb})}), folder, flags(1, format="video")
    )
    env.reset()
    for step in range(1, steps + 1):
        rgb.fill_(step * 37 % 256)
        env.step(torch.zeros(1, 1))
        if step == 40:
            env.flush()  # the window goes on in a second clip
    env.close()


def test_the_player_finds_each_step_in_a_clip_on_disk_and_served(page, served_page, tmp_path):
    flicker(tmp_path, 60)
    with serving(tmp_path) as site:
        visit(page, tmp_path, "frames")
        go(served_page, f"{site}#frames")
        for tab in (page, served_page):
            for step in (1, 29, 30, 40, 41, 60, 39, 0):
                tab.get_by_role("slider").fill(str(step))
                settle(tab)
                assert colours(tab)[0] == pytest.approx([step * 37 % 256] * 3, abs=4)
        served_page.close()


def test_a_clip_plays_to_its_end_in_the_browser(page, tmp_path):
    flicker(tmp_path, 14)
    (tmp_path / "clip.html").write_text(f'<video muted autoplay src="{next(tmp_path.rglob("*.mp4")).as_uri()}">')
    page.goto((tmp_path / "clip.html").as_uri())
    page.wait_for_function("document.querySelector('video').ended")
    facts = page.locator("video").evaluate("clip => [clip.videoWidth, clip.videoHeight, clip.duration]")
    assert facts == pytest.approx([48, 34, 0.5], abs=0.01)


def test_it_opens_at_the_last_whole_episode_and_plays_on_to_the_end(page, scripted):
    visit(page, scripted, "frames")
    assert colours(page)[0] == (0, 40, 0)
    page.get_by_label("Speed").select_option("60")
    click(page, "Play")
    page.wait_for_function("document.querySelector('.position').textContent.endsWith('65')")
    page.get_by_role("button", name="Play").wait_for()
    assert colours(page)[0] == (0, 65, 5)


def test_space_plays_and_pauses_after_a_click_on_another_button(page, scripted):
    visit(page, scripted, "frames?episode=1")
    click(page, "Step on")
    press(page, "Space")
    page.wait_for_function("document.querySelector('input[type=range]').value > 3")
    press(page, "Space")
    paused = text(page, ".position")
    page.wait_for_timeout(200)
    assert text(page, ".position") == paused


def test_zoom_is_crisp_and_shared(page, tmp_path):
    rgb = torch.arange(1, 17, dtype=torch.uint8).mul(15).reshape(1, 4, 4, 1).expand(1, 4, 4, 3)
    run(wrap_sensor_capture(ScriptedEnv(1, sensors=dict.fromkeys("ab", Sensor({"rgb": rgb}))), tmp_path, flags(1)), 1)
    visit(page, tmp_path, "frames")

    def greys():
        first, second = (np.unique(tile[4:-4, 4:-4]).tolist() for tile in screen(page))
        assert first == second
        return first

    assert greys() == list(range(15, 241, 15))
    click(page, "Zoom in")
    assert greys() == [90, 105, 150, 165]
    page.locator(".window").first.hover()
    page.mouse.down()
    page.mouse.move(1300, 760)
    page.mouse.up()
    assert greys() == [15, 30, 75, 90]
    press(page, "0")
    assert len(greys()) == 16


def test_a_click_on_a_name_shows_that_stream_alone_and_then_all(page, scripted):
    visit(page, scripted, "frames")
    for shown in ("camera/rgb", "camera/rgb wrist/rgb"):
        click_at(page, ".tile .name", 0.1)
        assert text(page, ".tile .name") == text(page, ".chip[aria-pressed=true]") == shown


def test_only_what_is_shown_is_loaded(page, tmp_path):
    capture(tmp_path, 1600, lengths=(100, 100), sensors=["wrist"])
    visit(page, tmp_path, "frames?episode=7")
    click(page, "wrist/rgb")
    press(page, "ArrowRight")
    loaded = {address.partition("?")[0].split("/", 3)[-1] for address in page.requested}
    assert len([name for name in loaded if name.endswith(".png")]) == 3
    assert [name.rpartition("_")[2] for name in loaded if "_rows_" in name] == ["2.js"]


def test_files_that_are_gone_are_named(page, tmp_path):
    capture(tmp_path, 600, lengths=(100, 100))
    visit(page, tmp_path, "frames?episode=1")
    shutil.rmtree(tmp_path / FRAMES)
    shutil.rmtree(tmp_path / "report" / "data")
    press(page, "ArrowRight")
    assert "Its file is gone" in text(page, ".notice")
    click_at(page, ".episode-bars .known", 0.95)
    assert "Run isaaclab-capture report again" in text(page, ".controls")
    assert all("ERR_FILE_NOT_FOUND" in page.errors.pop() for _ in list(page.errors))


def test_names_and_messages_stay_text(page, tmp_path):
    capture(tmp_path, sensors=[MARKUP])
    add_incident(tmp_path, field=MARKUP, message=MARKUP)
    visit(page, tmp_path, "frames")
    assert f"{MARKUP}/rgb" in text(page, ".tile .name")
    assert len(set(colours(page))) == 1
    click(page, "Incidents", "link")
    assert (text(page, ".summary").count(MARKUP), text(page, ".incident-list .name")) == (2, MARKUP)
    click(page, "Overview", "link")
    assert text(page, ".reasons").count(MARKUP) == 2
    visit(page, tmp_path, f"frames?capture={quote(MARKUP)}")
    assert MARKUP in text(page, ".message")


def test_the_address_keeps_up_during_play(page, scripted):
    visit(page, scripted, "frames?episode=1")
    click(page, "Play")
    page.wait_for_function("() => document.querySelector('input[type=range]').value > 8")
    shown, copied = page.evaluate("[document.querySelector('.position b').textContent, location.hash]")
    assert int(copied.rpartition("=")[2]) >= int(shown.split()[1]) - 3
    click(page, "Pause")
    assert address(page).endswith(f"step={text(page, '.position b').split()[1]}")


def test_the_address_has_the_whole_view(page, scripted):
    visit(page, scripted, "frames?episode=2&step=7")
    for name in ("Env 1", "wrist/rgb", "Zoom in"):
        click(page, name)
    page.get_by_label("Speed").select_option("30")
    settle(page)
    assert address(page) == "frames?env=1&episode=4&step=3&hide=wrist/rgb&zoom=2_0.25_0.4773&fps=30"
    page.mouse.move(0, 0)  # off the button, which it would tint
    before = screen(page, ".screen")[0]
    page.reload()
    settle(page)
    assert (screen(page, ".screen")[0] != before).mean() < 0.001


@pytest.mark.parametrize(
    ("view", "words"),
    [
        ("frames?episode=99", "Nothing was captured of an episode 99. The nearest is 4."),
        ("frames?episode=2&step=500", "There is no step 500 here, only 0 to 20."),
        ("frames?env=7", "Env 7 was not captured."),
        ("frames?episode=two", "episode=two, which is no number"),
        ("frames?at=900", "Training step 900 was not captured."),
        ("compare?episode2=99", "Nothing was captured of an episode 99."),
        ("incidents?number=9", "There is no incident 9."),
        ("incidents?number=1&env=5&plot=grip", "This recording has no env 5. This recording has no grip."),
        ("endings", "This report has no view called endings."),
        ("frames/0/27", "This report has no view called frames/0/27."),
    ],
)
def test_an_address_that_is_out_of_range_gets_a_message(page, scripted, view, words):
    visit(page, scripted, view)
    assert words in text(page, ".message")
    click(page, "Left out", "link")
    assert text(page, ".message") == ""
