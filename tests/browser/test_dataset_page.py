"""The page of a checked dataset."""

import pytest

from isaaclab_capture_entrypoints.cli import main
from tests.browser.viewing import click, colours, fits_the_width, text
from tests.report.runs import make_dataset


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """Every fifth of 300 samples is abnormal."""
    folder = tmp_path_factory.mktemp("dataset")
    path = make_dataset(folder / "<b>#1.hdf5", [0.0, 0.0, 0.0, 0.0, 5.0] * 60)
    assert main(["check-buffer", "--files", str(path), "--no_output", "--report", str(folder / "page")]) == 0
    return (folder / "page" / "index.html").as_uri()


@pytest.mark.parametrize("width", [1366, 360])
def test_it_fits_the_window_and_loads_frames_as_they_come_near(page, address, width):
    page.set_viewport_size({"width": width, "height": 740})
    page.goto(address)
    assert text(page, "h1") == "<b>#1.hdf5"
    assert fits_the_width(page)
    assert sum(requested.endswith(".png") for requested in page.requested) < 150


def test_a_frame_enlarges_and_keys_step_through_its_neighbours(page, address):
    page.goto(address)
    click(page, "#9 state")
    for key, sample in ((None, 9), ("ArrowRight", 10), ("+", 10), ("ArrowRight", 11), ("ArrowRight", 11)):
        if key:
            page.keyboard.press(key)
        page.locator(".viewer").get_by_text(f"#{sample} state").wait_for()
        assert colours(page)[0][0] == sample
    assert text(page, ".level") == "2×"
    page.keyboard.press("Escape")
    assert not page.locator(".viewer").is_visible()
