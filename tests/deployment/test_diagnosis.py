"""A seeded slice of `benchmarks.deployment`, and the verdicts that are no mistake."""

import re
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.deployment.hexapod import hexapod
from benchmarks.deployment.loop import Code, Conditions, Loop
from benchmarks.deployment.mistakes import is_named, mistakes
from isaaclab_capture.deployment.diagnosis import Checker
from isaaclab_capture.deployment.log import Log

ROBOT = hexapod()
MISTAKES = mistakes(ROBOT, 0)
SPEEDS = slice(90, 144)


def check(checker, log, **more):
    return checker.check(Log(log["observation"].astype(float), log["action"].astype(float), **more))


def causes(result):
    return [(cause.kind, *cause.terms) for cause in result.causes]


@pytest.mark.parametrize("seed", range(3))
def test_correct_code_fits(checker, deploy, seed):
    result = check(checker, deploy(seed=seed))
    assert (result.verdict, result.causes, result.fixed) == ("fits", [], None)


@pytest.mark.parametrize(
    "name",
    [
        "joints shuffled, observed",
        "pose not subtracted",
        "action doubled",
        "last action scaled",
        "gravity's sign",
        "linear and angular swapped",
        "speed left at 0",
        "quaternion as x, y, z, w",
        "rate doubled",
        "actions 3 steps late",
        "history reversed",
        "history of one frame",
        "scan's offset left out",
    ],
)
def test_a_mistake_is_named_first_and_alone(checker, deploy, name):
    result = check(checker, deploy(MISTAKES[name].code))
    assert result.verdict == "mismatch"
    assert is_named(ROBOT, MISTAKES[name], result.causes[0])
    assert all(cause.is_alternative for cause in result.causes[1:])


@pytest.mark.parametrize("side", ["observed", "sent"])
def test_the_printed_order_mends_the_code(checker, deploy, side):
    wrong = MISTAKES[f"joints by type, {side}"].code
    first = check(checker, deploy(wrong)).causes[0]
    order = [int(index) for index in re.search(r"with \[(.*?)\]", first.message)[1].split(",")]
    if side == "sent":
        mended = Code(act=lambda action: wrong.act(action[order]))
    else:
        assert "slot 1 holds `LM_coxa`, where training has `LF_femur`" in first.message
        mended = Code(read=lambda *given: {role: values[order] for role, values in wrong.read(*given).items()})
    assert (deploy(mended, steps=20)["observation"] == deploy(steps=20)["observation"]).all()


def test_two_mistakes_are_both_named(checker, deploy):
    code = Code(read=lambda readings, _: {"speed": readings["speed"] * 20, "gravity": -readings["gravity"]})
    assert sorted(causes(check(checker, deploy(code)))) == [("scale", "dof_vel"), ("sign", "down")]


def test_what_no_mistake_explains_gets_no_guess(checker, deploy):
    code = Code(read=lambda _, loop: {"speed": loop.rng.normal(0, 0.05, 18)})
    assert causes(check(checker, deploy(code))) == [("unexplained", "dof_pos", "dof_vel")]


def test_joints_that_are_shuffled_both_ways_do_not_pass_for_right(checker, deploy):
    result = check(checker, deploy(MISTAKES["joints shuffled, both ways"].code))
    assert result.verdict == "unknown"
    assert "compare the joints' order" in result.summary


def test_a_reference_of_short_episodes_passes_no_log_but_shows_what_is_exact(checker, deploy):
    doubter = Checker(replace(checker.reference, age=checker.reference.age % 20))
    assert "ended at once" in check(doubter, deploy()).summary
    assert causes(check(doubter, deploy(MISTAKES["gravity's sign"].code)))[0][0] == "sign"


def test_terms_without_names_are_found_by_how_they_move(checker, deploy):
    nameless = Checker(replace(checker.reference, terms=(), action_names=()))
    result = check(nameless, deploy(MISTAKES["speed scaled"].code))
    assert causes(result) == [("scale", f"observation[{SPEEDS.start}:{SPEEDS.stop}]")]


def test_a_clock_that_the_motion_contradicts_is_only_mentioned(checker, deploy):
    result = check(checker, deploy(), time=np.arange(100) * 4.0)  # the wall's, in ms, of a fast simulation
    assert result.verdict == "fits"
    assert "steps are 0.2 times training's" in result.unchecked[-1]


def test_a_clock_gives_the_exact_rate(checker, deploy):
    result = check(checker, deploy(Code(period=1.25)), time=1.7e18 + np.arange(100) * 25e6)
    assert "about 40 Hz, and training at 50 Hz" in result.causes[0].message


def test_too_few_steps_or_no_motion_tell_nothing(checker, deploy):
    assert "too short" in check(checker, deploy(steps=20)).summary
    standing = Loop(replace(ROBOT, policy=lambda observation: np.zeros(18)), Conditions(noise=1)).run(100)
    result = check(checker, standing)
    assert (result.verdict, "hardly moves" in result.summary) == ("unknown", True)


def test_a_value_that_is_no_number_is_named(checker, deploy):
    log = deploy(steps=30)
    log["observation"][25, SPEEDS.start] = np.nan
    assert check(checker, log).causes[0].message == "`dof_vel` is NaN, infinite or huge in row 25."
