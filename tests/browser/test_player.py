"""The player, driven by keys and clicks."""

import shutil

import numpy as np
import pytest
import torch

from isaaclab_capture import wrap_sensor_capture
from tests.browser.viewing import click, click_at, colours, fits_the_width, press, screen, settle, text, visit
from tests.report.runs import FRAMES, MARKUP, add_incident, capture, report
from tests.scripted import ScriptedEnv, Sensor, flags, run


@pytest.fixture(scope="module")
def scripted(tmp_path_factory):
    """Episodes of 20 steps, in two streams, with an incident at step 27."""
    folder = tmp_path_factory.mktemp("run")
    capture(folder, 65, lengths=(20, 8), sensors=["wrist"])
    add_incident(folder, 27)
    return folder


@pytest.mark.parametrize("formats", ["file", "tensorboard", "hdf5"])
def test_keys_step_all_streams_together_after_the_run_has_moved(page, tmp_path, formats):
    capture(tmp_path / "before", 30, lengths=(20, 8), sensors=["wrist"], format=formats)
    report(tmp_path / "before")
    moved = (tmp_path / "before").rename(tmp_path / "a #1?")
    page.goto(f"{(moved / 'report/index.html').as_uri()}#frames/0/0")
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


def test_the_player_finds_each_step_in_a_clip(page, tmp_path):
    flicker(tmp_path, 60)
    visit(page, tmp_path)
    for step in (1, 2, 29, 30, 31, 40, 41, 60, 39, 0):
        page.get_by_role("slider").fill(str(step))
        settle(page)
        assert colours(page)[0] == pytest.approx([step * 37 % 256] * 3, abs=4)


def test_a_clip_plays_to_its_end_in_the_browser(page, tmp_path):
    flicker(tmp_path, 14)
    (tmp_path / "clip.html").write_text(f'<video muted autoplay src="{next(tmp_path.rglob("*.mp4")).as_uri()}">')
    page.goto((tmp_path / "clip.html").as_uri())
    page.wait_for_function("document.querySelector('video').ended")
    facts = page.locator("video").evaluate("clip => [clip.videoWidth, clip.videoHeight, clip.duration]")
    assert facts == pytest.approx([48, 34, 0.5], abs=0.01)


def test_it_opens_at_the_last_whole_episode_and_plays_on_to_the_end(page, scripted):
    visit(page, scripted)
    assert colours(page)[0] == (0, 40, 0)
    page.get_by_label("Speed").select_option("60")
    click(page, "Play")
    page.wait_for_function("document.querySelector('.position').textContent.endsWith('65')")
    page.get_by_role("button", name="Play").wait_for()
    assert colours(page)[0] == (0, 65, 5)


def test_space_plays_and_pauses_after_a_click_on_another_button(page, scripted):
    visit(page, scripted, "frames/0/0")
    click(page, "Step on")
    press(page, "Space")
    page.wait_for_function("document.querySelector('input[type=range]').value > 3")
    press(page, "Space")
    paused = text(page, ".position")
    page.wait_for_timeout(200)
    assert text(page, ".position") == paused


def test_a_click_on_either_timeline_jumps_to_that_frame(page, scripted):
    visit(page, scripted, "frames/0/20")
    assert page.locator(".timeline .reset").count() == 3  # env 0 at step 20, and env 1 at 24 and 32
    click_at(page, ".timeline .series:not(.chosen) .reset", 0.5)
    assert colours(page)[0] == (0, 24, 4)
    assert text(page, ".envs tbody") == "0 2 4 12 1terminated 4 0 13"
    click_at(page, ".timeline .mark path", 0.3, 0.2)
    assert colours(page)[0] == (0, 27, 7)
    assert text(page, ".alerts") == "nonfinite in reward at step 27"
    click_at(page, ".overview .bars", 50.5 / 66)
    assert colours(page)[0] == (0, 50, 10)
    click_at(page, ".overview .mark path", 0.5, 0.2)
    assert colours(page)[0] == (0, 27, 7)


def test_an_episode_can_be_typed_and_a_reload_keeps_the_place(page, scripted):
    visit(page, scripted)
    for typed, step in (("2", 20), ("999", 60), ("0", 0), ("2", 20)):
        page.get_by_role("spinbutton").fill(typed)
        press(page, "Enter", "ArrowRight")
        assert colours(page)[0] == (0, step + 1, 1)
    page.wait_for_url("**#frames/0/21")
    page.reload()
    settle(page)
    assert colours(page)[0] == (0, 21, 1)


def test_zoom_is_crisp_and_shared(page, tmp_path):
    rgb = torch.arange(1, 17, dtype=torch.uint8).mul(15).reshape(1, 4, 4, 1).expand(1, 4, 4, 3)
    run(wrap_sensor_capture(ScriptedEnv(1, sensors=dict.fromkeys("ab", Sensor({"rgb": rgb}))), tmp_path, flags(1)), 1)
    visit(page, tmp_path)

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


def test_two_episodes_step_side_by_side(page, scripted):
    visit(page, scripted)
    click(page, "Compare", "link")
    press(page, "ArrowRight", "ArrowRight")
    assert colours(page) == [(0, 2, 2)] * 2 + [(0, 42, 2)] * 2
    click(page, "wrist/rgb")
    press(page, "]", "Shift+ArrowRight")
    assert colours(page)[0] == (0, 10, 10)
    assert text(page, ".position") == "step 10 · training step 10 step 5 · training step 65"
    assert page.locator(".stage.ended").count() == 1


def test_a_click_on_a_name_shows_that_stream_alone_and_then_all(page, scripted):
    visit(page, scripted)
    for shown in ("camera/rgb", "camera/rgb wrist/rgb"):
        click_at(page, ".tile .name", 0.1)
        assert text(page, ".tile .name") == text(page, ".chip[aria-pressed=true]") == shown


def test_a_rank_can_be_chosen(page, tmp_path, monkeypatch):
    capture(tmp_path, 3)
    monkeypatch.setenv("RANK", "1")
    capture(tmp_path, 3, ids="1,0")
    visit(page, tmp_path)
    page.get_by_label("Rank").select_option("Rank 1")
    press(page, "ArrowRight")
    assert colours(page) == [(1, 1, 1)]


def test_only_what_is_shown_is_loaded(page, tmp_path):
    capture(tmp_path, 1600, lengths=(100, 100), sensors=["wrist"])
    visit(page, tmp_path, "frames/0/700")
    click(page, "wrist/rgb")
    press(page, "ArrowRight")
    loaded = {address.partition("?")[0].split("/", 3)[-1] for address in page.requested}
    assert len([name for name in loaded if name.endswith(".png")]) == 3
    assert [name.rpartition("/")[2] for name in loaded if "/report/data/" in name] == ["rank0_1.js"]


def test_an_incident_shows_its_envs_frames_and_values(page, scripted):
    visit(page, scripted, "frames/0/27")
    click(page, "nonfinite in reward", "link")
    assert "reward is NaN env 3 training step 27" in text(page, ".summary")
    assert colours(page)[0] == (27, 0, 0)
    assert (text(page, ".envs .bad"), text(page, ".numbers .bad")) == ("NaN", "150 NaN")
    press(page, "ArrowLeft")
    assert colours(page)[0] == (25, 0, 0)
    assert "from step 25" in text(page, ".detail")
    assert "action of env 3 0 6.5" in text(page, ".values")
    click(page, "Show in Frames", "link")
    assert colours(page)[0] == (0, 27, 7)


def test_a_run_without_frames_opens_at_its_incidents(page, tmp_path):
    add_incident(tmp_path, 5, kind="spike", recording=False)
    add_incident(tmp_path, 9)
    visit(page, tmp_path)
    assert "This incident has no recording" in text(page, ".incident")
    page.keyboard.press("]")
    page.locator(".incident .tile").first.wait_for()
    settle(page)
    assert colours(page)[0] == (9, 0, 0)


def test_frames_with_no_index_still_play(page, tmp_path):
    capture(tmp_path)
    for name in ("index.jsonl", "summary.json"):
        (tmp_path / FRAMES / name).unlink()
    visit(page, tmp_path)
    press(page, "ArrowRight")
    assert (colours(page), text(page, ".position")) == ([(0, 6, 1)], "step 1")
    assert "No rewards were recorded" in page.locator(".timeline").text_content()


def test_files_that_are_gone_are_named(page, tmp_path):
    capture(tmp_path, 600, lengths=(100, 100))
    visit(page, tmp_path, "frames/0/0")
    shutil.rmtree(tmp_path / FRAMES)
    shutil.rmtree(tmp_path / "report" / "data")
    press(page, "ArrowRight")
    assert "Its file is gone" in text(page, ".notice")
    click_at(page, ".overview .bars", 0.95)
    assert "Run isaaclab-capture report again" in text(page, ".controls")
    assert all("ERR_FILE_NOT_FOUND" in page.errors.pop() for _ in list(page.errors))


def test_names_and_messages_stay_text(page, tmp_path):
    capture(tmp_path, sensors=[MARKUP])
    add_incident(tmp_path, field=MARKUP, message=MARKUP)
    visit(page, tmp_path)
    assert f"{MARKUP}/rgb" in text(page, ".tile .name")
    assert len(set(colours(page))) == 1
    click(page, "Incidents", "link")
    assert (text(page, ".summary").count(MARKUP), text(page, ".incident-list .name")) == (2, MARKUP)


@pytest.mark.parametrize(("width", "height", "scheme"), [(1366, 768, "light"), (360, 740, "dark")])
def test_every_view_fits_the_window_and_follows_the_colour_scheme(page, scripted, width, height, scheme):
    page.set_viewport_size({"width": width, "height": height})
    page.emulate_media(color_scheme=scheme)
    visit(page, scripted)
    for tab in ("Frames", "Compare", "Incidents", "Left out"):
        click(page, tab, "link")
        assert fits_the_width(page)
        assert (screen(page, ".top")[0].mean() > 128) == (scheme == "light")
        assert width < 760 or page.evaluate("document.documentElement.scrollHeight <= innerHeight")
