"""One fault is one incident, whose first sentence says where to look."""

import math
import re
from dataclasses import replace

import numpy as np
import pytest

from isaaclab_capture import AnomalyError
from isaaclab_capture.base import waiting
from isaaclab_capture.checks import Check, Finding, Role, Severity
from isaaclab_capture.monitor import sheet
from tests.monitor.real_envs import health, notices
from tests.monitor.robots import Robots, incidents, setting, watch
from tests.monitor.task_bugs import Task
from tests.monitor.walker import Biped, session_of, walk
from tests.plugins import register

START = 200


def thrown(speed):
    def move(robot):
        if robot.steps >= START and robot.steps % 20 == 0:
            robot.velocity[robot.steps // 20 % 32] = speed * np.array([0.3, -0.5, 1 + robot.steps / 1000])

    return {"move": move}


def runaway(gain, envs):
    def act(robot):
        if robot.steps >= START:
            robot.next_action[envs] += (gain - 0.5) * robot.action[envs]
            np.clip(robot.next_action, -1e30, 1e30, out=robot.next_action)

    return {"act": act}


def at(hook, change, steps=(START,)):
    return {hook: lambda robot: robot.steps in steps and change(robot)}


def bad_start(robot):
    if robot.steps >= START:
        robot.angles[robot.done, 2] = 4000


FAULTS = {
    "thrown at 15 m/s": (thrown(15), "physics", "state `velocity[2]`"),
    "thrown at 500 m/s": (thrown(500), "physics", "state `velocity["),
    "physics gives nan": (at("move", lambda robot: robot.velocity[3].fill(math.nan)), "physics", "state `velocity[0]`"),
    **{
        f"a gain of {gain} in {name}": (runaway(gain, envs), "policy", "loop through its last action")
        for gain in (1.3, 2)
        for name, envs in (("one env", [5]), ("all", slice(None)))
    },
    "all actions leap": (
        at("act", lambda robot: np.multiply(robot.next_action, 300, out=robot.next_action), range(24, 999)),
        "learner",
        "look at the learner",
    ),
    "all actions are nan": (
        at("act", lambda robot: robot.next_action.fill(math.nan), range(24, 999)),
        "learner",
        "nan",
    ),
    "a reset": ({"restart": bad_start}, "reset", "look at how the env is reset"),
    "a reward term": (at("pay", lambda robot: robot.paid["collision"][4:5].fill(-30)), "term", "`collision` is -30"),
    "an observation": (at("see", lambda robot: robot.seen["angles"][4, 1:2].fill(900)), "term", "`policy/angles[1]`"),
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_one_incident_with_its_suspect(tmp_path, name):
    hooks, suspect, words = FAULTS[name]
    (incident,) = walk(Biped(**hooks), tmp_path, 600)
    first_sentence = re.split(r"\. ", incident["message"])[0]
    assert (incident["suspect"], words in first_sentence, "look at" in first_sentence) == (suspect, True, True)
    assert len(first_sentence) < 200


def test_a_fault_that_recurs_has_its_count_and_its_worst(tmp_path):
    (incident,) = walk(Biped(**thrown(15)), tmp_path, 590)
    assert (incident["step"], incident["count"], len(incident["env_ids"])) == (START, 20, 20)
    assert "The worst was state `velocity[2]` at 23.7" in incident["message"]


@pytest.mark.filterwarnings("ignore")
def test_a_runaway_is_told_against_the_scale_from_before_it(tmp_path):
    (incident,) = walk(Biped(**runaway(1.3, slice(None))), tmp_path, 600)
    assert float(re.search(r"usually within ±([\d.]+)\.", incident["message"])[1]) < 3
    assert "observation term `policy/last_action[" in incident["message"]


def test_the_contact_sheet_follows_a_runaway_up_to_its_worst(tmp_path, monkeypatch):
    tables, draw = [], sheet._table
    monkeypatch.setattr(sheet, "_table", lambda columns: tables.append(columns) or draw(columns))
    (incident,) = walk(Biped(**runaway(1.3, slice(None))), tmp_path, 600)
    steps, actions, *_ = tables[0]
    assert f"> {incident['step']}" in steps.cells
    assert abs(float(actions.cells[0])) < 3
    assert abs(float(actions.cells[-1])) > 50


def test_a_term_is_first_seen_at_its_first_spike(tmp_path):
    sizes = dict(zip(range(START, 600, 55), [7840, 151, 1800, 793, 262, 32, 23200], strict=False))
    (incident,) = walk(
        Biped(**at("pay", lambda robot: robot.paid["collision"][4:5].fill(-sizes[robot.steps]), sizes)), tmp_path, 600
    )
    assert (incident["step"], incident["count"], incident["term"]) == (START, 7, "collision")


@pytest.mark.parametrize("mode", ["warn", "stop"])
def test_a_fault_in_every_span_from_the_start_does_not_become_usual(tmp_path, mode):
    def move(robot):
        if robot.steps % 10 == 3:
            robot.velocity[robot.steps % 32] = [5, -8, 15]

    (incident,) = walk(Biped(move=move), tmp_path, 200, anomalies=mode)
    assert (incident["suspect"], incident["count"] >= 18) == ("physics", True)


def test_a_penalty_in_every_span_that_leaves_the_state_ordinary_is_usual(tmp_path):
    assert (
        walk(Biped(**at("pay", lambda robot: robot.paid["collision"][4:5].fill(-10), range(3, 200, 10))), tmp_path, 200)
        == []
    )


@pytest.mark.parametrize(
    ("value", "is_final", "count"), [(-7840, False, 1), (-7840, True, 0), (-100, False, 0), (25_000, False, 0)]
)
def test_a_term_that_was_always_0_is_judged_as_a_sparse_reward(tmp_path, value, is_final, count):
    def pay(robot):
        robot.paid["collision"][:] = 0
        if robot.steps == 100:
            robot.paid["collision"][4], robot.age[4] = value, 150 * is_final

    assert len(walk(Biped(pay=pay), tmp_path, 130)) == count


def test_a_term_that_two_groups_share_has_one_incident(tmp_path):
    class TwoGroups(Task):
        def observe(self):
            groups = super().observe()
            if group := {60: "critic", 120: "policy"}.get(self.steps):
                groups[group][4, 1] = 900
            return groups

    (incident,) = walk(TwoGroups(), tmp_path, 150)
    assert incident["count"] == 2


def test_a_term_whose_weight_a_curriculum_raises_is_no_spike(tmp_path):
    assert walk(Biped(**at("move", lambda robot: robot.weights.update(action_rate=-50))), tmp_path, 400) == []


def test_a_second_spike_excuses_no_first_and_raises_no_bar(tmp_path):
    sizes = {400: 1500, 900: 900, 1200: 6e4, 1500: 2e6}
    inner = Robots(lambda env: env.steps in sizes and env.state[3].fill_(sizes[env.steps]))
    del inner.scene
    with pytest.raises(AnomalyError, match="It began as this"):
        watch(inner, tmp_path, 1600, "stop")
    (incident,) = incidents(tmp_path)
    assert (incident["step"], incident["count"], inner.steps) == (400, 3, 1200)


def test_rewards_that_blow_up_to_like_sizes_are_a_spike(tmp_path):
    sizes = {100: -15_000, 160: -9000, 220: -12_000}
    (incident,) = watch(Robots(lambda env: env.steps in sizes and env.reward[3].fill_(sizes[env.steps])), tmp_path, 240)
    assert (incident["kind"], incident["count"]) == ("spike", 3)


def test_a_later_nan_in_another_field_of_the_env_is_named(tmp_path):
    def fault(env):
        setting("state", 3, math.nan, [20])(env)
        setting("reward", 3, math.nan, [80])(env)

    assert [incident["field"] for incident in watch(Robots(fault), tmp_path, 90)] == ["observation/policy", "reward"]


@pytest.mark.parametrize(("name", "value"), [("state", 6000), ("state", -1e8), ("reward", 25_000)])
def test_stop_goes_on_past_a_leap_of_what_had_never_moved(tmp_path, name, value):
    def fault(env):
        getattr(env, name).fill_(value * (env.steps >= 100))

    inner = Robots(fault)
    watch(inner, tmp_path, 200, "stop")
    assert inner.steps == 200


@pytest.mark.parametrize(("rate", "expected"), [(400 ** (1 / 1500), [("growing_actions", "action")]), (1, [])])
def test_actions_that_keep_growing_are_noticed(tmp_path, rate, expected):
    def act(robot):
        robot.next_action = robot.random.normal(0, 0.05 * rate**robot.steps, robot.action.shape)

    assert walk(Biped(act=act), tmp_path, 1500) == []
    assert list(notices(tmp_path)) == expected


def test_only_a_term_that_is_never_earned_is_constant(tmp_path):
    def pay(robot):
        robot.paid.update({"alive": np.ones(32), "unmet": np.zeros(32), "lifted": np.zeros(32)})

    robot = Biped(pay=pay)
    robot.terms = lambda terms=robot.terms: replace(terms(), weight={"alive": 1, "unmet": -1, "lifted": 5})
    walk(robot, tmp_path, 2010)
    assert next(iter(notices(tmp_path).values())).startswith("reward term `lifted` has never been earned")
    assert len(health(tmp_path)["notices"]) == 1


class Doubts(Check):
    def check(self, window):
        if window.steps[0] <= 20 <= window.steps[-1]:
            yield Finding("odd", window.numbers(Role.REWARD)[0].spec, [1], 20, "is odd", severity=Severity.DOUBTFUL)


def test_what_a_check_holds_back_is_written_at_a_signal(tmp_path, monkeypatch):
    register(monkeypatch, tmp_path, "checks", odd=Doubts)
    robot = Biped()
    session = session_of(robot, tmp_path)
    session.on_reset(robot.observe())
    for _ in range(60):
        session.on_step(*session.run_step(action := robot.policy(), lambda: robot.step(action)))
    session.flush()
    assert incidents(tmp_path) == []
    with waiting.hurrying():
        session.flush()
    assert [(each["kind"], each["step"]) for each in incidents(tmp_path)] == [("odd", 20)]
    session.close()
