"""The project's own hexapod, recorded once by a real session."""

import pytest

from benchmarks.deployment import hexapod
from benchmarks.deployment.loop import Conditions, Loop
from isaaclab_capture.deployment.diagnosis import Checker
from isaaclab_capture.deployment.reference import find_reference, read_reference

WIDTH = 339


@pytest.fixture(scope="session")
def hexapod_run(tmp_path_factory):
    run = tmp_path_factory.mktemp("logs") / "hexapod"
    hexapod.record(run, num_envs=6, steps=250)
    return run


@pytest.fixture(scope="session")
def checker(hexapod_run):
    return Checker(read_reference(find_reference(hexapod_run), WIDTH))


@pytest.fixture(scope="session")
def deploy():
    """Gives the log of a loop with some `code`, in random conditions."""
    robot = hexapod.hexapod()
    return lambda code=None, seed=0, steps=100: Loop(robot, Conditions.random(robot, seed), code).run(steps)
