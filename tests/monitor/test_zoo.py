"""A quick slice of `benchmarks.zoo`, on envs that others wrote."""

import itertools
from dataclasses import replace

import pytest

from benchmarks.zoo.envs import ZOO
from benchmarks.zoo.faults import FAULTS, offers
from benchmarks.zoo.replay import watch
from benchmarks.zoo.traces import record
from benchmarks.zoo.trials import trial

SLICE = [
    ("Pong, through SB3", "random"),
    ("MiniGrid Empty-Random-6x6, RGB", "learning"),
    ("MiniGrid DoorKey-6x6, symbolic", "constant"),
    ("LunarLander, state", "learning"),
    ("Hopper, state", "random"),
]


@pytest.fixture(scope="module")
def traces():
    return [(ZOO[name], record(replace(ZOO[name], steps=420, num_envs=4), policy)) for name, policy in SLICE]


def test_healthy_runs_raise_no_alarm(traces):
    for entry, trace in traces:
        for noise in {False, "photo" in offers(trace)}:
            assert watch(trace, entry.stacked_by, noise=noise) == []


def test_nearly_all_faults_are_found_in_time(traces):
    cases = itertools.product(traces, FAULTS, (False, True))
    outcomes = [
        (fault, trial(trace, entry, fault, in_all=in_all, noise=in_all and FAULTS[fault].needs == "photo"))
        for (entry, trace), fault, in_all in cases
    ]
    planted = [(fault, outcome) for fault, outcome in outcomes if outcome is not None]
    assert {fault for fault, outcome in planted if outcome.found} >= set(FAULTS) - {"Stale first frames"}
    assert sum(outcome.found for _, outcome in planted) >= 0.9 * len(planted)
    assert [incident for _, outcome in planted for incident in outcome.others] == []
