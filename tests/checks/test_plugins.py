import math

import numpy as np
import pytest

from isaaclab_capture import AnomalyError
from isaaclab_capture.buffer import check_buffer
from isaaclab_capture.checks import Check, Finding, Role, Severity
from tests.datasets.files import d4rl_tree, found, vectors, write
from tests.monitor.robots import Robots, brief, incidents, setting, watch
from tests.plugins import install_example, register

MUTING = "(To mute: --capture_anomalies_ignore parked:observation/policy)"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return install_example("writing-a-check.md", tmp_path_factory.mktemp("package"))


@pytest.fixture
def example(site, monkeypatch):
    monkeypatch.syspath_prepend(site)


def dataset(folder, value):
    tree = d4rl_tree()
    tree["observations"][12:15, 2] = value
    return write(folder / "a.hdf5", tree)


def test_the_example_makes_an_incident_with_its_evidence(example, tmp_path):
    inner = Robots(setting("state", (5, 1), -999, range(30, 50)))
    with pytest.raises(AnomalyError, match="parked"):
        watch(inner, tmp_path, 60, "stop")
    (incident,) = incidents(tmp_path)[:1]
    assert (inner.steps, incident["message"]) == (30, f"observation/policy[1] is -999 in env 5 at step 30. {MUTING}")
    assert (tmp_path / "incidents" / incident["contact_sheet"]).exists()


def test_the_example_finds_the_same_in_a_dataset(example, tmp_path):
    result = check_buffer(dataset(tmp_path, -999))
    assert (found(result), result.ok) == ([("parked", "state", 12, 3)], False)
    assert result.findings[0].message == "element [2] is -999"


class Raises(Check):
    def check(self, window):
        raise RuntimeError("oops")


class CannotStart(Raises):
    def __init__(self):
        pass


class GivesText(Check):
    def check(self, window):
        yield "bad"


class NamesNoEnv(Check):
    def check(self, window):
        yield Finding("odd", window.fields[0].spec, [99], window.steps[0], "is odd")


class NamesAPath(Check):
    def check(self, window):
        yield Finding("../odd", window.fields[0].spec, [0], window.steps[0], "is odd")


class Overwrites(Check):
    def check(self, window):
        window.numbers()[0].numpy()[...] = 0


class FailsAtTheEnd(Check):
    def check(self, window):
        return []

    def finish(self):
        raise RuntimeError("oops")


BROKEN = ["no_such_module:Check", Raises, CannotStart, GivesText, NamesNoEnv, NamesAPath, Overwrites, FailsAtTheEnd]


# They run in the order of their names, so "a" is before the built-in ones and "z" after them.
@pytest.mark.parametrize("name", ["a", "z"])
@pytest.mark.parametrize("broken", BROKEN)
def test_live_a_broken_check_costs_one_warning_and_no_others_findings(tmp_path, monkeypatch, caplog, name, broken):
    register(monkeypatch, tmp_path, "checks", **{name: broken})
    seen = watch(Robots(setting("reward", 6, math.nan, [21])), tmp_path, 40)
    assert brief(seen) == [("nonfinite", "reward", [6])]
    assert (caplog.text.count(f"The {name} check"), len(caplog.messages)) == (1, 2)


@pytest.mark.parametrize("broken", BROKEN)
def test_in_datasets_a_broken_check_costs_one_warning_and_no_others_findings(tmp_path, monkeypatch, caplog, broken):
    register(monkeypatch, tmp_path, "checks", a=broken)
    other = write(tmp_path / "b.hdf5", d4rl_tree(observations=vectors(30, start=30), actions=vectors(30, 2, start=30)))
    result = check_buffer([dataset(tmp_path, np.nan), other])
    assert (found(result), result.errors, result.total) == ([("nonfinite", "state", 12, 3)], [], 60)
    (message,) = caplog.messages
    assert "The a check" in message


class Remarks(Check):
    def check(self, window):
        for field in window.numbers(Role.REWARD):
            step = window.steps[field.rows[0]]
            yield Finding("constant", field.spec, [0], step, "never varies", term="alive", severity=Severity.NOTICE)


def test_a_notice_is_told_once_and_stops_or_fails_nothing(tmp_path, monkeypatch, capsys):
    register(monkeypatch, tmp_path, "checks", remarks=Remarks)
    assert watch(Robots(), tmp_path, 20, "stop") == []
    assert capsys.readouterr().out.count("Notice (constant): reward term `alive` never varies") == 1
    result = check_buffer(write(tmp_path / "a.hdf5", d4rl_tree()))
    assert result.ok
    assert [notice.message for notice in result.notices].count("term `alive` never varies") == 1
