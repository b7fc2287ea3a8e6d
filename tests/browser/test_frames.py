"""The Frames view: episodes, steps and envs as people count them."""

import numpy as np
import torch

from isaaclab_capture import wrap_sensor_capture
from tests.browser.viewing import (
    address,
    bar_heights,
    click,
    click_at,
    colours,
    press,
    screen,
    settle,
    strokes,
    text,
    visit,
)
from tests.report.runs import FRAMES, as_released, capture, improve
from tests.scripted import ScriptedEnv, Sensor, flags, run


def test_a_typed_episode_is_the_one_that_plays_even_without_enter(page, tmp_path):
    capture(tmp_path, 240, lengths=(12, 8))
    visit(page, tmp_path, "frames?episode=2")
    page.get_by_label("Speed").select_option("2")
    page.get_by_role("spinbutton").fill("12")
    click(page, "Play")
    click(page, "Pause")
    assert page.get_by_role("spinbutton").input_value() == "12"
    assert 132 <= colours(page)[0][1] < 144


def test_a_typed_episode_that_does_not_exist_is_not_left_in_the_box(page, scripted):
    visit(page, scripted, "frames")
    for typed, number in (("2", 2), ("999", 4), ("", 4), ("0", 1)):
        page.get_by_role("spinbutton").fill(typed)
        press(page, "Enter", "ArrowRight")
        assert colours(page)[0] == (0, 20 * number - 19, 1)
        assert page.get_by_role("spinbutton").input_value() == str(number)
        assert ("Nothing was captured" in text(page, ".message")) == (typed in ("999", "0"))


def test_with_the_default_flags_the_bars_rise_with_the_whole_returns(page, tmp_path):
    improve(tmp_path, [150, 250, 500, 900])
    visit(page, tmp_path, "frames")
    heights = np.array(bar_heights(page, ".bars.known"))
    assert (900 * heights / heights[-1]).round().tolist() == [150, 250, 500, 900]
    assert "return 900 · 900 steps · terminated · steps 0–199 captured" in text(page, ".picker")


def test_a_released_run_claims_no_return_that_it_did_not_capture_whole(page, tmp_path):
    improve(tmp_path, [15, 25, 50], length=20)
    as_released(tmp_path)
    visit(page, tmp_path, "frames")
    assert (len(bar_heights(page, ".bars.known")), len(bar_heights(page, ".bars.unknown"))) == (1, 3)
    assert text(page, ".picker .span") == "of env 0 · about 50 steps · steps 0–19 captured"
    click(page, "Overview", "link")
    assert "Long episodes may be missing" in text(page, ".charts")


def test_the_last_reward_of_an_episode_is_in_its_plot_and_in_brackets_at_the_next_ones_first_frame(page, scripted):
    visit(page, scripted, "frames?episode=2")
    assert text(page, ".envs .chosen") == "0reset 2 0 (10)"
    (rewards,) = strokes(page, ".rewards .chosen .line")
    assert len(rewards) == 20
    assert page.locator(".rewards .value").all_text_contents() == ["10", "25"]


def test_a_click_on_either_timeline_goes_to_that_frame(page, scripted):
    visit(page, scripted, "frames?episode=2")
    click_at(page, ".rewards .series:not(.chosen) .reset", 0.5)
    assert colours(page)[0] == (0, 24, 4)
    click_at(page, ".rewards .mark path", 0.3, 0.2)
    assert colours(page)[0] == (0, 27, 7)
    assert text(page, ".alerts .bad") == "nonfinite in reward at step 27, in env 1"
    click_at(page, ".episode-bars .known", 50 / 60)
    assert colours(page)[0] == (0, 50, 10)


def test_a_chosen_env_is_followed_by_the_timeline_and_marked_in_the_grid(page, tmp_path):
    run(wrap_sensor_capture(ScriptedEnv(4, [2, 3, 50, 7]), tmp_path, flags(4, format="tensorboard")), 1000)
    visit(page, tmp_path, "frames?episode=300&step=1")
    click(page, "Env 2")
    assert address(page) == "frames?env=2&episode=12&step=49"
    assert "each episode of env 2" in text(page, ".plot h3")
    assert len(bar_heights(page, ".bars.known")) == 20
    (cell,) = screen(page, ".cell")
    assert cell[len(cell) // 2, len(cell) // 2].tolist() == [2, 599 % 256, 49]
    assert text(page, ".detail") == "env 2"


def test_the_cell_is_marked_in_the_annotated_style_and_not_in_one_picture_for_all_envs(page, tmp_path):
    inner = ScriptedEnv(4)
    inner.render_mode, inner.render = "rgb_array", lambda: np.zeros((22, 22, 3), np.uint8)
    run(wrap_sensor_capture(inner, tmp_path, flags(4, style="annotated", source="scene,render")), 3)
    visit(page, tmp_path, "frames?env=3&step=2")
    assert text(page, ".tile .name") == "camera/rgb render/rgb"
    (cell,) = screen(page, ".cell")
    assert (cell[len(cell) // 4 : -6, 6:-6] == (3, 2, 2)).all()


def test_the_keyboard_reaches_and_chooses_each_env(page, scripted):
    visit(page, scripted, "frames?episode=2")
    page.get_by_role("button", name="Zoom in").focus()
    for keys, env in ((["Tab", "Tab", "Enter"], 1), (["Shift+Tab", "Space"], 0)):
        press(page, *keys)
        assert address(page).startswith(f"frames?env={env}&")


def test_a_number_that_a_resumed_run_uses_twice_keeps_its_place_in_the_address(page, tmp_path):
    for _ in range(2):
        capture(tmp_path, 9, lengths=(99, 2))
    visit(page, tmp_path, "frames?env=1&at=12")
    assert address(page) == "frames?env=1&episode=3&began=11&step=1"
    page.reload()
    settle(page)
    assert text(page, ".position") == "step 1 · training step 12"


def test_a_long_episode_is_played_across_the_blocks_that_it_is_loaded_in(page, tmp_path):
    capture(tmp_path, 2100, lengths=(9999, 9999), length=9999, interval=9999, format="tensorboard")
    visit(page, tmp_path, "frames?step=1999")
    for keys, step in ((["ArrowRight"], 2000), (["End"], 2100), (["Home"], 0)):
        press(page, *keys)
        assert colours(page) == [(0, step % 256, step % 256)]


def test_sky_is_no_alarm_and_a_reward_near_one_is_not_rounded(page, tmp_path):
    class NearlyPerfect(ScriptedEnv):
        def step(self, action):
            observation, _, *rest = super().step(action)
            return observation, torch.tensor([0.99996]), *rest

    depth = torch.ones(1, 900, 1200, 1)
    depth[0, 0, :832] = torch.inf
    run(wrap_sensor_capture(NearlyPerfect(1, sensors={"eye": Sensor({"depth": depth})}), tmp_path, flags(1)), 2)
    visit(page, tmp_path, "frames?step=1")
    assert text(page, ".envs tbody td:last-child") == "0.99996"
    assert "832 not finite" in text(page, ".detail")
    assert "shown at" in text(page, ".detail")
    assert text(page, ".bad") == ""


def test_a_rank_can_be_chosen(page, tmp_path, monkeypatch):
    capture(tmp_path, 3)
    monkeypatch.setenv("RANK", "1")
    capture(tmp_path, 3, ids="1,0")
    visit(page, tmp_path, "frames")
    page.get_by_label("Capture").select_option("Rank 1")
    settle(page)
    press(page, "ArrowRight")
    assert colours(page) == [(1, 1, 1)]
    assert address(page) == "frames?capture=1/train&env=0&episode=1&step=1"


def test_frames_with_no_index_still_play(page, tmp_path):
    capture(tmp_path)
    for name in ("index.jsonl", "summary.json", "episodes.jsonl", "periods.jsonl"):
        (tmp_path / FRAMES / name).unlink()
    visit(page, tmp_path, "frames")
    press(page, "ArrowRight")
    assert (colours(page), text(page, ".position")) == ([(0, 6, 1)], "step 1")
    assert "No rewards were recorded" in page.locator(".rewards").text_content()
    for tab in ("Compare", "Overview"):
        click(page, tab, "link")
        assert text(page, ".message") == ""


def test_a_frame_without_a_picture_says_why(page, tmp_path):
    capture(tmp_path)
    min((tmp_path / FRAMES).rglob("*.png")).unlink()
    visit(page, tmp_path, "frames?episode=1")
    assert text(page, ".notice") == "It was saved, but its file is gone or damaged"
    click(page, "Left out", "link")
    assert "1 frame without a picture gone" in text(page, ".reasons")
