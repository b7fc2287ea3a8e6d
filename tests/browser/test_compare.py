"""Two episodes side by side, and several runs on one page."""

from isaaclab_capture_entrypoints.cli import main
from tests.browser.viewing import address, click, colours, go, press, settle, strokes, text, visit
from tests.report.runs import FRAMES, capture, improve


def drop(folder, global_steps):
    """As if the queue had been full at those steps."""
    index = folder / FRAMES / "index.jsonl"
    lines = index.read_text().splitlines(keepends=True)
    index.write_text("".join(line for step, line in enumerate(lines) if step not in global_steps))


def test_it_opens_on_whole_episodes_and_keeps_them_at_one_step(page, tmp_path):
    capture(tmp_path, 85, lengths=(20, 8))
    drop(tmp_path, {*range(7), *range(62, 65)})
    visit(page, tmp_path, "compare")
    assert address(page) == "compare?env=0&episode=2&env2=0&episode2=4&step=0"
    press(page, "ArrowRight", "ArrowRight")
    assert colours(page)[0] == (0, 22, 2)
    assert text(page, ".notice") == "Step 2 was not captured"
    assert [len(stroke) for stroke in strokes(page, ".half + .half .line")] == [1, 16]
    assert page.locator(".half + .half rect.gap").count() == 1
    press(page, *["ArrowRight"] * 3)
    assert colours(page) == [(0, 25, 5), (0, 65, 5)]


def test_with_one_episode_it_opens_on_two_envs(page, tmp_path):
    capture(tmp_path, 4, lengths=(20, 8))
    visit(page, tmp_path, "compare")
    assert address(page) == "compare?env=0&episode=1&env2=1&episode2=1&step=0"


def test_stubs_are_marked_and_an_episode_that_has_ended_says_so(page, tmp_path):
    improve(tmp_path, [10, 30])
    drop(tmp_path, {0, 1, 2})
    visit(page, tmp_path, "compare?episode=1&episode2=3")
    assert text(page, ".picker .badge") == "fragment no end on record"
    press(page, "[", "Shift+ArrowRight", "ArrowRight")
    assert text(page, ".notice") == "This episode ended after 10 steps"
    assert colours(page)[1] == (0, 24, 14)  # from step 3, which [ has kept


def test_it_does_not_open_on_an_episode_that_a_restart_cut_off(page, tmp_path):
    capture(tmp_path, 3, lengths=(20, 8))
    capture(tmp_path, 45, lengths=(20, 8))
    visit(page, tmp_path, "compare")
    assert address(page) == "compare?env=0&episode=2&env2=0&episode2=3&step=0"


def test_the_windows_of_an_episode_stay_at_their_own_steps(page, tmp_path):
    improve(tmp_path, [45, 45], length=3, interval=20)
    visit(page, tmp_path, "compare")
    press(page, *["ArrowRight"] * 4)
    assert colours(page) == [(0, 21, 21), (0, 66, 21)]
    assert page.locator(".half:first-child rect.gap").count() == 3


def test_its_address_comes_back_to_both_sides(page, scripted):
    visit(page, scripted, "compare")
    page.get_by_label("Env").last.select_option("Env 1")
    settle(page)
    press(page, "]", "ArrowRight", "ArrowRight")
    assert address(page) == "compare?env=0&episode=1&env2=1&episode2=7&step=2"
    page.reload()
    settle(page)
    assert text(page, ".position") == "step 2 · training step 2 step 2 · training step 50"


def test_several_runs_are_compared_in_curves_and_in_episodes(page, tmp_path):
    improve(tmp_path / "slow", [10, 10, 10])
    improve(tmp_path / "quick", [10, 20, 30])
    assert main(["report", str(tmp_path / "slow"), str(tmp_path / "quick"), "--output", str(tmp_path / "both")]) == 0
    go(page, (tmp_path / "both/index.html").as_uri())
    assert text(page, ".runs tbody") == "slow 31 3 10 10 10 not checked quick 61 3 20 20 20 not checked"
    slow, quick = (strokes(page, f".curves >> nth=0 >> .mean >> nth={run}")[0][0] for run in (0, 1))
    assert quick > slow
    click(page, "quick", "link")
    assert text(page, ".runs .chosen th") == "quick"
    click(page, "Compare", "link")
    press(page, "ArrowRight")
    assert colours(page) == [(0, 21, 1), (0, 31, 1)]
    assert (
        address(page) == "compare?capture=slow/0/train&env=0&episode=3&capture2=quick/0/train&env2=0&episode2=3&step=1"
    )


def test_a_click_anywhere_on_a_row_chooses_the_run_that_frames_opens(page, tmp_path):
    improve(tmp_path / "slow", [10, 10, 10])
    improve(tmp_path / "quick", [10, 20, 30])
    assert main(["report", str(tmp_path / "slow"), str(tmp_path / "quick"), "--output", str(tmp_path / "both")]) == 0
    go(page, (tmp_path / "both/index.html").as_uri())
    assert page.locator(".verdict .badge").all_text_contents() == ["slow", "quick"]
    for name in ("quick", "slow"):
        page.locator(".runs tr", has_text=name).get_by_text("not checked").click()
        settle(page)
        click(page, "Frames", "link")
        assert address(page).startswith(f"frames?capture={name}/0/train&")
        press(page, "[", "ArrowRight")
        place = address(page)
        click(page, "Overview", "link")
        assert text(page, ".runs .chosen th") == name
        click(page, "Frames", "link")
        assert address(page) == place
        click(page, "Overview", "link")
