"""The Rewards view."""

import numpy as np
import pytest

from isaaclab_capture_entrypoints.cli import main
from tests.browser.viewing import address, click, fits_the_width, go, settle, text, visit
from tests.monitor.walker import Biped, walk
from tests.report.runs import MARKUP


def rows(page, side=0):
    """The cells after the bar, by term."""
    lines = page.locator(".terms tbody").nth(side).locator("tr").all()
    return {line.locator("th").text_content(): line.locator("td:not(.bar)").all_text_contents() for line in lines}


class Paying(Biped):
    """Each term pays an amount, or what a function of the robot gives. A number is also its weight, unless `stated`."""

    def __init__(self, amounts, stated=(), floor=-np.inf):
        super().__init__()
        self.amounts, self.stated, self.floor, self.now = amounts, dict(stated), floor, {}

    def step(self, action):
        observation, _, *rest = super().step(action)
        self.now = {name: amount(self) if callable(amount) else amount for name, amount in self.amounts.items()}
        self.paid = {name: np.full(self.num_envs, amount, float) for name, amount in self.now.items()}
        return observation, np.fmax(sum(self.paid.values()), self.floor), *rest

    def terms(self):
        terms = super().terms()
        terms.weight = {name: amount for name, amount in self.now.items() if np.isscalar(amount)} | self.stated
        return terms


def test_it_says_what_is_paid_for_and_how_that_has_changed(page, tmp_path):
    amounts = {"track": 0.6, "effort": lambda robot: -0.2 if robot.steps <= 550 else -0.4, "off": 0, "jump": 0}
    walk(Paying(amounts | {MARKUP: 0.2}, stated={"jump": 2}), tmp_path, 1000)
    visit(page, tmp_path, "rewards")
    assert text(page, ".answers b") == "track effort loses reward"
    assert rows(page) == {
        "track": ["+0.6", "60%", "50%", "0.6", "yes"],
        MARKUP: ["+0.2", "20%", "17%", "0.2", "yes"],
        "jump": ["0", "0%", "0%", "2", "never"],
        "effort": ["−0.4", "20%", "33%", "-0.2 → -0.4", "yes"],
        "off": ["0", "0%", "0%", "0", "off"],
    }
    zero = page.locator(".zero").bounding_box()["y"]
    gain, penalty = (page.locator(f"path[data-term={name}]").bounding_box() for name in ("track", "effort"))
    assert gain["y"] + gain["height"] == pytest.approx(zero, abs=2)
    assert penalty["y"] == pytest.approx(zero, abs=2)
    assert gain["height"] / penalty["height"] == pytest.approx(1.5, rel=0.02)

    page.locator(".of-weight path").hover()
    assert text(page, ".tip") == "weight of effort -0.2 → -0.4 in steps 501–625"
    page.mouse.move(penalty["x"] + penalty["width"] - 5, zero + 5)
    assert text(page, ".tip") == "steps 876–1,000 · effort −0.4 · reward +0.4"
    assert text(page, ".terms .pointed th") == "effort"


@pytest.mark.parametrize(
    ("amount", "per_step", "words"),
    [
        (0.0, 0.1, "loses reward Lately a step earns +0.1."),
        (0.0, -0.1, "may pay Lately a step earns −0.1. No term was seen to charge for ending."),
        (-4.0, -0.1, "may pay Lately a step earns −0.1. death gives −4 for an ending, as much as 40 steps."),
        (-90.0, 0.1, "loses reward Lately a step earns +0.1. death gives −90 for an ending, as much as 900 steps."),
        (5.0, 0.1, "may pay Lately a step earns +0.1. death gives +5 for an ending, as much as 50 steps."),
    ],
)
def test_whether_ending_early_pays(page, tmp_path, amount, per_step, words):
    robot = Paying({"living": per_step, "death": lambda robot: amount * robot.ended["fell"]})
    walk(robot, tmp_path, 750, anomalies="off", endings="worst")
    visit(page, tmp_path, "rewards")
    assert text(page, ".ending-early") == f"Ending early {words}"


def test_a_floor_a_nan_and_a_blow_up_are_told_and_spoil_no_other_figure(page, tmp_path):
    amounts = {
        "track": lambda robot: np.nan if robot.steps == 300 else 0.1,
        "effort": lambda robot: -1e9 if robot.steps == 500 else -0.3,
    }
    walk(Paying(amounts, stated={"track": 1, "effort": -1}, floor=0), tmp_path, 1000)
    visit(page, tmp_path, "rewards")
    assert rows(page)["track"] == ["+0.1", "25%", "25%", "1", "not finite"]
    assert "A few far values are cut off. Lately the terms sum to −0.2, but the reward is 0." in text(page, "main")
    assert page.locator(".stacked .value").first.text_content() == "-0.3"


def test_two_runs_stand_side_by_side_on_one_scale_with_the_same_rows(page, tmp_path):
    runs = {
        "old": {"track": 1.0, "effort": -0.5},
        "new": {"track": 1.0, "effort": -2.0, "slip": -0.1},
        "third": {"a": 1},
    }
    for name, amounts in runs.items():
        walk(Paying(amounts), tmp_path / name, 250)
    assert main(["report", *(str(tmp_path / name) for name in runs), "--output", str(tmp_path / "all")]) == 0
    go(page, (tmp_path / "all/index.html").as_uri() + "#rewards")
    assert address(page) == "rewards?capture=old/0/train&capture2=new/0/train"
    assert list(rows(page, 0)) == list(rows(page, 1)) == ["track", "effort", "slip"]
    assert rows(page, 0)["slip"] == ["not in this run"]
    assert text(page, "mark") == "-0.5 -2 -0.1"
    old, new = (area.bounding_box() for area in page.locator("path[data-term=effort]").all())
    assert (new["y"], new["height"]) == pytest.approx((old["y"], 4 * old["height"]), abs=1)
    assert text(page, ".ending-early b") == "loses reward may pay"

    page.get_by_label("Beside").select_option("Nothing beside it")
    settle(page)
    page.reload()
    settle(page)
    assert page.locator(".terms").count() == 1
    click(page, "Overview", "link")
    click(page, "third", "link")
    click(page, "Rewards", "link")
    assert address(page) == "rewards?capture=third/0/train&capture2=old/0/train"
    page.set_viewport_size({"width": 360, "height": 640})
    assert fits_the_width(page)
    assert text(page, ".side-name") == "third old"


def test_periods_that_are_damaged_cost_only_themselves(page, tmp_path):
    walk(Paying({"track": 1.0}), tmp_path, 375)
    path = tmp_path / "incidents" / "periods.jsonl"
    first, *others = path.read_text().splitlines(keepends=True)
    path.write_text("".join([first.replace('"mean_abs":1.0', '"mean_abs":[]'), *others, '{"version":1,"fir']))
    visit(page, tmp_path, "rewards")
    assert rows(page) == {"track": ["+1", "100%", "100%", "1", "yes"]}
    assert "Early is up to step 250" in text(page, ".terms")
