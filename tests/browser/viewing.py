"""Using a report as a person would. Colours are read off the screen."""

import io
import re
from urllib.parse import unquote

import numpy as np
from PIL import Image

from tests.report.runs import report


def settle(page):
    """Until the address and the view agree, and nothing is loading."""
    page.wait_for_function("() => addressBar.own === location.hash && !document.querySelector('[aria-busy=true]')")


def go(page, address):
    page.goto(address)
    settle(page)


def visit(page, run, view=""):
    go(page, f"{report(run).page.as_uri()}#{view}")


def address(page):
    """What follows the #, once the page has written it."""
    page.wait_for_function("() => addressBar.timer === null")
    return unquote(page.evaluate("location.hash")[1:])


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    settle(page)


def click(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()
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


def is_in_sight(page, selector):
    """Whether its middle is on the screen, with nothing over it."""
    return page.locator(f"{selector}:visible").first.evaluate(
        """node => {
            const box = node.getBoundingClientRect();
            return node.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
        }"""
    )


def bar_heights(page, selector):
    """In pixels, from left to right."""
    path = page.locator(f"{selector}:visible").first.get_attribute("d")
    return [float(bottom) - float(top) for top, bottom in re.findall(r"M\S+ ([\d.]+)H[\d.]+V([\d.]+)", path)]


def strokes(page, selector):
    """How high a line's points lie, in a list for each unbroken stroke."""
    path = page.locator(selector).first.get_attribute("d")
    return [[-float(y) for y in re.findall(r" ([\d.]+)", stroke)] for stroke in path.split("M")[1:]]


def lanes(page):
    """The value at the current step of each plotted series, by its name."""
    labels = page.locator(".lane .label:visible").all()
    return {label.locator("h3").text_content(): label.locator("b").text_content() for label in labels}
