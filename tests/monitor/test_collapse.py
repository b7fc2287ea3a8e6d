import time

import h5py
import numpy as np
import pytest

from benchmarks.collapse import collapses
from isaaclab_capture.monitor.learning_curve import ENDING, REWARD, LearningCurve, Point
from tests.monitor.walker import Biped, walk


def curve(*corners, noise=0.03):
    """Returns by iteration, along straight lines through (iteration, return)."""
    iterations, returns = zip(*corners, strict=True)
    line = np.interp(np.arange(iterations[-1]), iterations, returns)
    return line + np.random.default_rng(0).normal(0, noise * np.ptp(returns), len(line))


def count(returns, length=lambda iteration: 24):
    found = LearningCurve(0)
    points = (
        Point(24 * (at + 1), 0, 8, value, length(at), {REWARD: value / length(at)}) for at, value in enumerate(returns)
    )
    return sum(map(found.add, points))


@pytest.mark.parametrize(
    ("returns", "expected"),
    [
        (curve((0, 0), (200, 40), (300, 40), (900, 8)), 1),
        (curve((0, -200), (200, -100), (300, -100), (310, -200), (500, -200)), 1),
        (curve((0, 0), (200, 40), (300, 40), (301, 2), (400, 2), (450, 40), (500, 40), (501, 2), (600, 2)), 2),
        (curve((0, 0), (200, 40), (300, 40), (320, 20), (900, 20)), 0),
        (curve((0, 0), (40, 1), (100, 0.3), (200, 0.3), (600, 40), noise=0.001), 0),
        (curve((0, 20), (60, 190), (120, 190), (121, 25), (400, 25)), 1),
        (curve((0, -2), (30, -1), (100, -30), (200, -30), (600, 10)), 0),
        (curve((0, 0), (200, 40), (300, 40), (301, -3e7), (302, 40), (600, 40), noise=0), 0),
        (curve((0, 0), (200, 40), (300, 40), (301, 2), (320, 2), (321, 40), (600, 40)), 0),
        (np.random.default_rng(0).normal(0, 1, 3000), 0),
    ],
    ids=[
        "slow",
        "below 0",
        "twice",
        "halved",
        "early hump",
        "early, for good",
        "longer episodes",
        "outlier",
        "dip",
        "noise",
    ],
)
def test_which_curves_collapse(returns, expected):
    assert count(returns) == expected


@pytest.mark.parametrize("seed", range(3))
def test_a_single_env_that_wins_now_and_then_has_no_collapse(seed):
    wins = np.random.default_rng(seed).random(3000) < np.linspace(0, 2, 3000).clip(max=0.4)
    found = LearningCurve(0)
    assert not any(found.add(Point(50 * (at + 1), 0, 1, float(win), 50, {})) for at, win in enumerate(wins))


def test_what_was_learned_counts_from_the_first_level_also_after_a_resume():
    assert count(curve((0, 100), (200, 200), (300, 200), (310, 100), (500, 100))) == 1
    resumed = LearningCurve(10_000, first_level=-1200)
    returns = curve((0, -150), (50, -150), (51, -1200), (200, -1200))
    assert sum(resumed.add(Point(10_024 + 24 * at, 0, 8, value, 24, {})) for at, value in enumerate(returns)) == 1


def test_a_way_of_ending_does_not_move_before_the_return_does():
    found = LearningCurve(0)
    for at, value in enumerate(curve((0, 0), (200, 40), (300, 40), (301, 2), (400, 2), noise=0)):
        share = 1 if at > 300 else 0.6 if at > 240 else 0.4
        if found.add(Point(24 * (at + 1), 0, 8, value - 1e-3 * at, 24, {(ENDING, "fell"): share})):
            break
    assert [move.step for move in found.moves()] == [24 * 301]


def test_reaching_a_goal_sooner_is_no_collapse():
    returns = curve((0, 0), (200, 100), (300, 100), (400, 20), (600, 20), noise=0.001)
    assert count(returns, length=lambda at: int(np.interp(at, [300, 400], [200, 20]))) == 0


def test_the_few_that_fail_between_two_common_time_outs_are_no_collapse():
    found = LearningCurve(0)
    for step in range(25, 30_000, 25):
        if step % 1000 == 0:
            assert not found.add(Point(step, 0, 4000, 50, 1000, {}))
        elif step > 10_000:
            assert not found.add(Point(step, 0, 2, 3, 60, {}))


def test_a_fall_from_190_to_1_is_one_incident():
    (incident,) = collapses(np.r_[np.full(60, 190.0), np.full(125, 1.0)])
    assert incident["message"].startswith("The return fell from 190 to 1 after step 14")
    assert incident["returns"]["best"] == pytest.approx(190)


def after(step, change):
    return lambda robot: change(robot) if robot.steps > step else None


def jitter(robot):
    robot.next_action = robot.next_action * 0 + robot.random.normal(0, 2.5, robot.action.shape)


def stumble(robot):
    robot.velocity[robot.age > 5, 1] = 5.5


@pytest.mark.parametrize(
    ("hooks", "first", "words"),
    [
        ({"move": lambda robot: robot.weights.update(bounce=-20.0)}, ("weight", "bounce"), "look at the curriculum"),
        ({"act": jitter}, ("action", None), "the actions' size moved first"),
        ({"move": stumble}, ("ending", "fell"), "endings by `fell` moved first"),
        ({"pay": lambda robot: robot.paid["track"].__imul__(0.2)}, ("term", "track"), "`track` moved first"),
    ],
)
def test_a_collapse_says_what_moved_first_and_keeps_both_sides(tmp_path, hooks, first, words):
    def save(robot):
        if robot.steps % 400 == 0:
            (tmp_path / f"model_{robot.steps}.pt").touch()
            time.sleep(0.01)

    robot = Biped(**{name: after(1400, change) for name, change in hooks.items()})
    (incident,) = walk(robot, tmp_path, 3000, save)
    assert incident["kind"] == "collapse"
    assert (incident["moved"][0]["kind"], incident["moved"][0]["name"]) == first
    assert words in incident["message"]
    assert len(incident["message"].partition(". ")[0]) < 200
    assert incident["checkpoint"] == str(tmp_path / "model_1200.pt")
    with (
        h5py.File(tmp_path / "incidents" / incident["recording_before"]) as before,
        h5py.File(tmp_path / "incidents" / incident["recording"]) as later,
    ):
        assert 500 < before["global_step"][-1] < 1450 < later["global_step"][0]


@pytest.mark.parametrize(("options", "kinds"), [({"anomalies": "stop"}, ["collapse"]), ({"ignore": "collapse"}, [])])
def test_a_collapse_never_stops_training_and_can_be_muted(tmp_path, options, kinds):
    assert [line["kind"] for line in walk(Biped(move=after(700, stumble)), tmp_path, 2200, **options)] == kinds
