"""Using a report as a person would. Colours are read off the screen."""

import io

import numpy as np
from PIL import Image

from tests.report.runs import report


def settle(page):
    page.wait_for_function("!document.querySelector('[aria-busy=true]')")


def visit(page, run, view=""):
    page.goto(f"{report(run).page.as_uri()}#{view}")
    settle(page)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    settle(page)


def click(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()
    page.wait_for_timeout(50 if role == "link" else 0)  # hashchange comes a moment later
    settle(page)


def click_at(page, selector, across, down=0.5):
    box = page.locator(f"{selector}:visible").first.bounding_box()
    page.mouse.click(box["x"] + across * box["width"], box["y"] + down * box["height"])
    settle(page)


def screen(page, selector=".window"):
    """The pixels of each visible element."""
    whole = np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
    boxes = [element.bounding_box() for element in page.locator(f"{selector}:visible").all()]
    return [whole[int(b["y"]) + 1 :, int(b["x"]) + 1 :][: int(b["height"]) - 2, : int(b["width"]) - 2] for b in boxes]


def colours(page, down=0.25):
    """The colour of the first env in each tile: (env, calls of step(), step in the episode)."""
    return [tuple(tile[int(len(tile) * down), tile.shape[1] // 2].tolist()) for tile in screen(page)]


def text(page, selector):
    return " ".join(" ".join(page.locator(f"{selector}:visible").all_inner_texts()).split())


def fits_the_width(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
