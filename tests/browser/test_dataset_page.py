"""The page of a checked dataset."""

import json

import numpy as np
import pytest

from isaaclab_capture.display.colours import INVALID
from isaaclab_capture_entrypoints.cli import main
from tests.browser.viewing import address, click, colours, fits_the_width, go, lanes, press, settle, text
from tests.datasets.files import demo, pictures, vectors, walk, write
from tests.report.runs import make_dataset


def check(path):
    assert main(["check-buffer", "--files", str(path), "--no_output", "--report", str(path.parent / "page")]) == 0
    return (path.parent / "page" / "index.html").as_uri()


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    """Every fifth of 300 samples is abnormal."""
    return check(make_dataset(tmp_path_factory.mktemp("dataset") / "<b>#1.hdf5", [0.0, 0.0, 0.0, 0.0, 5.0] * 60))


def camera(seed):
    """Of 41 steps, whose red is the step."""
    frames = pictures(41, seed=seed)
    frames[..., 0] = np.arange(41)[:, None, None]
    return frames


@pytest.fixture(scope="module")
def demos(tmp_path_factory):
    """The first demo has a freeze and a reward at step 5, the second NaN pixels, and the third a discontinuity."""
    episodes = {}
    for number in range(3):
        obs = {"joints": vectors(41, start=number), "left_image": camera(number), "right_image": camera(number + 9)}
        obs["float_image"] = camera(number + 5).astype(np.float32) / 255
        if number == 0:
            obs["right_image"][10:30] = obs["right_image"][10]
        if number == 1:
            obs["float_image"][20, :8] = np.nan
        following = {name: values[1:].copy() for name, values in obs.items()}
        following["joints"][20, 1] += 50 * (number == 2)
        own = {name: values[:-1] for name, values in obs.items()}
        rewards = 1.0 * (np.arange(40) == 5) * (number == 0)
        episodes[f"demo_{number}"] = demo(40, obs=own, next_obs=following, rewards=rewards)
    return check(write(tmp_path_factory.mktemp("demos") / "demos.hdf5", {"data": episodes}))


def play(page, kind):
    page.locator(".exhibit", has=page.get_by_text(kind, exact=True)).first.get_by_role("link", name="Play").click()
    settle(page)


@pytest.mark.parametrize("width", [1366, 360])
def test_it_fits_the_window_and_loads_frames_as_they_come_near(page, export, width):
    page.set_viewport_size({"width": width, "height": 740})
    go(page, export)
    assert text(page, "h1") == "<b>#1.hdf5"
    assert fits_the_width(page)
    assert sum(requested.endswith(".png") for requested in page.requested) < 150


def test_a_frame_opens_in_the_player_and_the_way_back_leads_to_its_sample(page, export):
    go(page, export)
    click(page, "#108 state", "link")
    for key, sample in (("+", 108), ("ArrowRight", 109), ("End", 111), ("]", 114)):
        press(page, key)
        assert colours(page)[0][0] == sample
    click(page, "Back to the list", "link")
    assert 0 <= page.locator("#sample-114").bounding_box()["y"] < 100


def test_a_freeze_is_shown_before_in_and_after(page, demos):
    go(page, demos)
    play(page, "frozen")
    assert text(page, ".tile .name").split()[0] == "state/right_image"
    for keys, red in ((["Home", "ArrowRight"], range(10)), (["Shift+ArrowRight"], [10]), (["End"], range(30, 40))):
        press(page, *keys)
        assert colours(page)[0][0] in red
    assert page.locator(".lane-list .lane:first-child rect.gap").count() == 1


def test_pixels_that_are_not_finite_are_marked(page, demos):
    go(page, demos)
    play(page, "nonfinite")
    assert colours(page)[0] == INVALID
    assert text(page, ".detail .bad") == "576 non-finite, in pink"
    press(page, "ArrowRight")
    assert colours(page)[0][0] == 21


def test_a_discontinuity_plots_what_was_promised_beside_what_followed(page, demos):
    go(page, demos)
    play(page, "discontinuity")
    assert next(iter(lanes(page).items())) == ("next_state/joints[1]", "73")
    press(page, "ArrowRight")
    assert lanes(page)["state/joints[1]"] == "23"
    assert text(page, ".position") == "sample 101 · demo_2, step 21"
    assert address(page).startswith("evidence?of=finding-")
    page.reload()
    settle(page)
    assert lanes(page)["state/joints[1]"] == "23"


def test_each_camera_has_a_row_through_time(page, demos):
    go(page, demos)
    rows = [" ".join(row.split()) for row in page.locator("#sample-5 .strip").all_inner_texts()]
    assert rows == [f"state/{name}_image #3 #4 #5 #6 #7" for name in ("float", "left", "right")]


def test_an_episode_leads_to_its_first_finding(page, demos):
    go(page, demos)
    page.locator(".episodes tr", has_text="demo_1").get_by_role("link", name="nonfinite").click()
    assert text(page, ".exhibit:target h3") == "nonfinite state/float_image"


def test_on_a_phone_each_fields_numbers_are_beside_its_name(page, demos):
    page.set_viewport_size({"width": 360, "height": 740})
    go(page, demos)
    boxes = [cell.bounding_box() for cell in page.locator("#fields tbody tr:first-child > *").all()]
    assert all(box["x"] + box["width"] <= 360 for box in boxes)
    assert boxes[-1]["y"] - boxes[0]["y"] < 100


def test_an_unknown_finding_in_the_address_gets_a_message(page, demos):
    go(page, f"{demos}#evidence?of=finding-99")
    assert "nothing called finding-99" in text(page, ".message")


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    """Of 30 demos, 1 to 13 have NaNs, 14 is upside down, 15 a copy, 16 has a NaN reward, and 17 two stuck joints."""
    scene = np.linspace(0, 200, 24, dtype=np.uint8)[:, None, None] + np.zeros((24, 24, 3), np.uint8)
    episodes = [
        {"actions": walk(20, 2, n), "rewards": np.zeros(20), "obs": {"joints": walk(20, 9, n)}} for n in range(30)
    ]
    for number, episode in enumerate(episodes):
        episode["obs"]["view"] = scene[:: -1 if number == 14 else 1] + pictures(20, (24, 24, 3), number) // 6
    for episode in episodes[1:14]:
        episode["obs"]["joints"][5, 7] = episode["obs"]["joints"][6, 2] = np.nan
    episodes[15] = episodes[0]
    episodes[16]["rewards"][3] = np.nan
    episodes[17]["obs"]["joints"][:, [4, 8]] = 0.5
    tree = {"data": {f"demo_{number}": episode for number, episode in enumerate(episodes)}}
    return check(write(tmp_path_factory.mktemp("many") / "many.hdf5", tree))


@pytest.mark.parametrize("width", [1366, 360])
def test_all_episodes_to_drop_are_in_sight_and_the_rest_can_be_copied(page, many, width):
    page.set_viewport_size({"width": width, "height": 740})
    go(page, many)
    assert (page.locator(".episodes td.bad:visible").count(), fits_the_width(page)) == (16, True)
    hides = "box => box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1"
    assert not any(page.locator(box).evaluate(hides) for box in ("#episodes", ".tabs"))
    assert text(page, "#episodes summary") == "14 more episodes to keep"
    click(page, "Copy", "button")
    page.evaluate("document.body.append(Object.assign(document.createElement('textarea'), {id: 'script'}))")
    page.locator("#script").press("Control+V")
    assert json.loads(page.locator("#script").input_value()) == [f"demo_{number}" for number in (0, *range(17, 30))]


@pytest.mark.parametrize(
    ("episode", "kind", "target"),
    [
        ("demo_9", "nonfinite", "demo_9, step 5"),
        ("demo_16", "nonfinite", "demo_16, step 3"),
        ("demo_17", "constant", "demo_17"),
    ],
)
def test_each_reason_and_notice_of_an_episode_leads_to_its_evidence(page, many, episode, kind, target):
    go(page, many)
    page.locator("#episodes summary").click()
    page.locator(".episodes tr", has_text=episode).get_by_role("link", name=kind).click()
    assert target in text(page, ".exhibit:target .facts")
    assert page.locator(".exhibit:target").is_visible()


@pytest.mark.parametrize(("kind", "joints"), [("nonfinite", [7, 2]), ("constant", [4, 8])])
def test_the_joints_of_a_finding_are_plotted_first(page, many, kind, joints):
    go(page, many)
    page.locator(".exhibit", has=page.locator(".badge", has_text=kind), has_text="joints").first.get_by_role(
        "link", name="Play"
    ).click()
    settle(page)
    assert list(lanes(page))[:2] == [f"state/joints[{joint}]" for joint in joints]


@pytest.mark.parametrize(("kind", "other"), [("flipped", "demo_"), ("duplicate", "demo_0")])
def test_another_episode_stands_beside_a_spoiled_or_copied_one(page, many, kind, other):
    go(page, many)
    compared = page.locator(".exhibit", has=page.get_by_text(kind, exact=True)).locator(".compared")
    assert compared.inner_text().strip().startswith(other)
    assert "demo_14" not in compared.inner_text()
