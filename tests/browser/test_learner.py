"""The learner's curves in the overview."""

import numpy as np
import pytest

from tests.browser.viewing import text, visit
from tests.monitor.walker import Biped, walk
from tests.report.learners import learn


def test_they_share_the_axis_the_marks_and_the_cursor_of_the_returns(page, tmp_path):
    def scalars(step):
        loss = np.nan if step > 550 else 10 ** (step / 100)
        return {"Loss/value": loss, "Model/mean_policy_std": 0.5, "Optimizer/learning_rate": 1e-3}

    def fault(robot):
        robot.paid["track"][3] = np.nan if robot.steps == 530 else robot.paid["track"][3]

    learn(tmp_path, 600, scalars, Biped(pay=fault))
    visit(page, tmp_path)
    titles = page.locator(".card:has(.learner) h2").all_text_contents()
    assert titles == ["Value losslog scale", "Action spreadstandard deviation", "Learning rate"]
    returns, loss = page.locator(".curves").first, page.locator(".learner").first
    for marks in (".of-incident path", ".of-checkpoint path", ".checkpoints"):
        assert loss.locator(marks).bounding_box()["x"] == pytest.approx(returns.locator(marks).bounding_box()["x"])
    assert loss.locator(".checkpoints").get_attribute("d").count("M") == 3
    assert loss.locator(".nonfinite").count() == 1

    loss.locator(".of-checkpoint path").hover()
    assert text(page, ".tip") == "last good checkpoint: model_16.pt"
    page.locator(".learner").nth(1).hover()
    assert text(page, ".tip").endswith(" · 0.5 · after model_8.pt")
    cursors = page.locator(".training .cursor").all()
    assert {(each.get_attribute("visibility"), round(float(each.get_attribute("x")))) for each in cursors} == {
        ("visible", round(float(cursors[0].get_attribute("x"))))
    }


def test_the_entropy_stands_in_only_for_a_deviation_that_was_not_logged(page, tmp_path):
    for name, more in {"entropy": {}, "standard deviation": {"train/std": 1}}.items():
        learn(tmp_path / name, 100, lambda step, more=more: {"losses/entropy": -step, **more})
        visit(page, tmp_path / name)
        assert page.locator(".card:has(.learner) h2").all_text_contents() == [f"Action spread{name}"]


def test_without_events_the_page_does_without(page, tmp_path):
    walk(Biped(), tmp_path, 200)
    visit(page, tmp_path)
    assert page.locator(".charts h2").count() == 3
    assert "checkpoint" not in text(page, "main")
